//! Joining many texts into one, so that any index can hold them all.

use crate::symbol::{Symbol, is_byte};

/// Where the texts meet in their joined form, which has a *separator* between each two.
#[derive(Clone)]
pub struct Joints<S> {
    separator: S,
    /// The texts have every symbol that was tried, so a pattern with the separator may still occur.
    pub is_ambiguous: bool,
    /// The separators' positions in the joined text.
    places: Vec<u32>,
}

impl<S: Symbol> Joints<S> {
    /// Also returns the joined text. It must be shorter than 2³².
    pub fn join<'t>(texts: impl Iterator<Item = &'t [S]> + Clone, len: usize) -> (Self, Vec<S>) {
        let separator = rarest(texts.clone(), len);
        let is_ambiguous = texts.clone().any(|text| text.contains(&separator));
        let (mut joined, mut places) = (Vec::with_capacity(len), Vec::new());
        for (number, text) in texts.enumerate() {
            if number > 0 {
                places.push(joined.len() as u32);
                joined.push(separator);
            }
            joined.extend_from_slice(text);
        }
        places.shrink_to_fit();
        (Self { separator, is_ambiguous, places }, joined)
    }

    /// Whether the pattern could match across a joint.
    #[inline]
    pub fn may_cross(&self, pattern: &[S]) -> bool {
        pattern.contains(&self.separator)
    }

    /// For a match of m symbols in the joined text, where it starts without the separators. `None` if it
    /// crosses one.
    #[inline]
    pub fn offset(&self, start: usize, m: usize) -> Option<usize> {
        let before = self.places.partition_point(|&place| (place as usize) < start);
        let crosses = self.places.get(before).is_some_and(|&next| (next as usize) - start < m);
        (!crosses).then_some(start - before)
    }

    /// The number of the text that has the symbol at this [`offset`](Self::offset), and where that text
    /// starts.
    pub fn text_at(&self, offset: usize) -> (usize, usize) {
        let start =
            |number: usize| number.checked_sub(1).map_or(0, |k| self.places[k] as usize - k);
        let (mut low, mut high) = (0, self.places.len());
        while low < high {
            let middle = (low + high).div_ceil(2);
            (low, high) = if start(middle) <= offset { (middle, high) } else { (low, middle - 1) };
        }
        (low, start(low))
    }
}

/// The least frequent symbol of those with a small code, which keeps an index's tables small. It is never
/// zero, as some indexes end their text with that.
fn rarest<'t, S: Symbol>(texts: impl Iterator<Item = &'t [S]>, len: usize) -> S {
    // Of more codes than there are symbols, one is unused.
    let codes = (len + 2).min(if is_byte::<S>() { 1 << 8 } else { 1 << 16 });
    let mut counts = vec![0u32; codes];
    for code in texts.flatten().map(|symbol| symbol.code()).filter(|&code| code < codes as u64) {
        counts[code as usize] += 1;
    }
    let code = (1..counts.len()).min_by_key(|&code| counts[code]).unwrap_or(1) as u64;
    bytemuck::pod_read_unaligned(&code.to_le_bytes()[..size_of::<S>()])
}
