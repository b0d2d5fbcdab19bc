use super::gram_length::{GramLength, Q, for_gram_length};
use super::prelude::*;
use crate::structures::grams::gram_hash;

/// [`Horspool`](super::Horspool)'s shift, taken from a hash of the window's last q symbols. A window is
/// verified if that hash equals the hash of the pattern's last q symbols.
///
/// Grams make a small alphabet behave like a large one. It is quadratic at worst.
///
/// **Departures.** The hash is not the paper's: it is multiplicative with 12 bits, not a shifted
/// sum with 8. Chooses q for each pattern by default.
///
/// **Source.** T. Lecroq, "Fast exact string matching algorithms", *Information Processing Letters*
/// 102(6), 2007, 229–235. <https://doi.org/10.1016/j.ipl.2007.01.002>
///
/// ```
/// use needlework::{Finder, algorithms::HashQ};
///
/// let matcher = HashQ::with_q(3)?;
/// assert_eq!(Finder::new(matcher, b"GATA")?.find_all(b"AGATAGATAC"), [1, 5]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct HashQ {
    q: GramLength,
}

impl Algorithm for HashQ {
    const ABOUT: About = About::new("hash-q")
        .family("hashed and packed")
        .cost("O(nm)", "O(1)")
        .source("Lecroq, 2007")
        .departures(
            "The hash is not the paper's: it is multiplicative with 12 bits, not a shifted sum \
             with 8. Chooses q for each pattern by default.",
        )
        .parameters(GramLength::PARAMETERS)
        .bound(Bound::EVERY_WINDOW);

    fn set(&mut self, name: &str, value: u64) -> Result<(), BadParameter> {
        self.q.set(name, value)
    }
}

const HASH_BITS: u32 = 12;

#[derive(Clone)]
pub struct Tables {
    q: usize,
    /// For each hash, the distance from the last gram with that hash to the pattern's end.
    shifts: Box<[u32; 1 << HASH_BITS]>,
    /// The same for the hash of the pattern's last gram, not counting that gram.
    shift_after_candidate: usize,
}

#[inline(always)]
fn bucket<S: Symbol>(gram: &[S]) -> usize {
    (gram_hash(gram) >> (64 - HASH_BITS)) as usize
}

impl<S: Symbol> Matcher<S> for HashQ {
    type Tables = Tables;

    fn prepare(&self, pattern: &[S]) -> Result<Tables, Unsupported> {
        let q = self.q.for_pattern(pattern)?;
        let grams = pattern.len() - q + 1;
        let capped = |shift: usize| u32::try_from(shift).unwrap_or(u32::MAX);
        let mut shifts = Box::new([capped(grams); 1 << HASH_BITS]);
        let mut replaced = 0;
        for (i, gram) in pattern.windows(q).enumerate() {
            replaced = std::mem::replace(&mut shifts[bucket(gram)], capped(grams - 1 - i));
        }
        Ok(Tables { q, shifts, shift_after_candidate: replaced as usize })
    }

    fn search(
        &self,
        tables: &Tables,
        pattern: &[S],
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for_gram_length!(tables.q, scan(tables, pattern, text, probe, found))
    }
}

fn scan<S: Symbol>(
    q: impl Q,
    tables: &Tables,
    pattern: &[S],
    text: &[S],
    probe: &mut impl Probe,
    found: &mut impl FnMut(usize) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let q = q.get();
    let m = pattern.len();
    let mut window = 0;
    while window <= text.len() - m {
        probe.window(window);
        let shift = tables.shifts[bucket(probe.read_slice(text, window + m - q, q))];
        if shift > 0 {
            probe.why(|| by_last_gram(q, shift as usize));
            window += shift as usize;
            continue;
        }
        probe.note(|| Note::Text("That gram has the hash of the pattern's last.".into()));
        if verify(pattern, text, window, probe) {
            found(window)?;
        }
        probe.why(|| by_last_gram(q, tables.shift_after_candidate));
        window += tables.shift_after_candidate;
    }
    Continue(())
}

/// The reason for a `shift` that was looked up by a hash.
pub(super) fn by_last_gram(q: usize, shift: usize) -> String {
    format!(
        "The window ended in a {q}-gram, and no shift shorter than {shift} brings one with the same hash under it."
    )
}
