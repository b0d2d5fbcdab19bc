//! The LCP array: the longest common prefix of each suffix and the one before it in sorted order.

/// Each suffix's place in the suffix array `sorted`.
pub fn ranks(sorted: &[u32]) -> Vec<u32> {
    let mut ranks = vec![0; sorted.len()];
    (0..).zip(sorted).for_each(|(rank, &suffix)| ranks[suffix as usize] = rank);
    ranks
}

/// The LCP array, by rank. Going through the suffixes from long to short, the shared length falls by
/// at most one a step, so it takes O(n) time (Kasai and others, 2001).
pub fn shared_prefixes<S: Eq>(text: &[S], sorted: &[u32], ranks: &[u32]) -> Vec<u32> {
    let (mut shared, mut len) = (vec![0; text.len()], 0);
    for (suffix, &rank) in ranks.iter().enumerate() {
        let Some(before) = rank.checked_sub(1).map(|rank| sorted[rank as usize] as usize) else {
            len = 0;
            continue;
        };
        let pairs = text[suffix + len..].iter().zip(&text[before + len..]);
        len += pairs.take_while(|(a, b)| a == b).count();
        shared[rank as usize] = len as u32;
        len = len.saturating_sub(1);
    }
    shared
}
