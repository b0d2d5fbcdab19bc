//! Stable sorting that is compiled once.
//!
//! The standard library compiles a sort anew for each closure, and each copy is as large as a search
//! algorithm. These are for everything that is not timed and has no millions of items.

use std::cmp::Ordering;

pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    for (a, b) in swaps_that_sort(items.len(), &|a, b| compare(&items[a], &items[b])) {
        items.swap(a, b);
    }
}

pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |a, b| key(a).cmp(&key(b)));
}

fn swaps_that_sort(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let mut sources = Vec::from_iter(0..len);
    sources.sort_by(|&a, &b| compare(a, b));
    for place in 0..len {
        // An item that stood at an earlier place has been swapped to where that place's own item was.
        while sources[place] < place {
            sources[place] = sources[sources[place]];
        }
    }
    sources.into_iter().enumerate().collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_agrees_with_the_standard_stable_sort() {
        for len in 0..60 {
            let mut items = Vec::from_iter((0..len).map(|i| ((i * i * 7 + len) % 11, i)));
            let mut expected = items.clone();
            expected.sort();
            super::sort_by_key(&mut items, |item| item.0);
            assert_eq!(items, expected);
        }
    }
}
