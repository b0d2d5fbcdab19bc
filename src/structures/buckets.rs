//! Items sorted into numbered buckets by counting.

/// Given the bucket of each item, bucket `b` fills `bounds[b]..bounds[b + 1]` of the sorted order.
pub fn bucket_bounds(items: impl Iterator<Item = usize>, buckets: usize) -> Vec<u32> {
    let mut bounds = vec![0; buckets + 1];
    items.for_each(|bucket| bounds[bucket + 1] += 1);
    for bucket in 0..buckets {
        bounds[bucket + 1] += bounds[bucket];
    }
    bounds
}

/// Where parts of these lengths start if they stand end to end, and where the last one ends.
pub fn starts(lengths: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut starts = vec![0];
    lengths.for_each(|len| starts.push(starts[starts.len() - 1] + len));
    starts
}

/// All the buckets in one array. Within a bucket, a later item comes first.
#[derive(Clone)]
pub struct Buckets<T> {
    items: Vec<T>,
    bounds: Vec<u32>,
}

impl<T: Clone + Default> Buckets<T> {
    /// `placed` gives pairs of a bucket, which is below `buckets`, and an item.
    pub fn new(placed: impl Iterator<Item = (usize, T)> + Clone, buckets: usize) -> Self {
        let mut bounds = vec![0u32; buckets + 1];
        placed.clone().for_each(|(bucket, _)| bounds[bucket] += 1);
        (1..=buckets).for_each(|bucket| bounds[bucket] += bounds[bucket - 1]);
        // Each bucket is filled from its end, which leaves its bound at its start.
        let mut items = vec![T::default(); bounds[buckets] as usize];
        for (bucket, item) in placed {
            bounds[bucket] -= 1;
            items[bounds[bucket] as usize] = item;
        }
        Self { items, bounds }
    }

    /// All the items, and where each bucket starts among them.
    #[inline(always)]
    pub fn items_and_starts(&self) -> (&[T], &[u32]) {
        (&self.items, &self.bounds)
    }

    #[inline(always)]
    pub fn get(&self, bucket: usize) -> &[T] {
        &self.items[self.bounds[bucket] as usize..self.bounds[bucket + 1] as usize]
    }
}
