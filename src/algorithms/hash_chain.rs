use super::gram_length::{GramLength, Q, for_gram_length, head, skip_absent_grams};
use super::prelude::*;
use crate::structures::grams::gram_hash;

/// Hash Chain: reads the window backwards, gram by gram, while a table of hashes says that each
/// gram may come right before the previous one in the pattern. A window that passes is verified.
///
/// Linking adjacent grams filters better than [`Wfr`](super::Wfr) in a smaller table. It suits long
/// patterns, and is quadratic at worst.
///
/// **Departures.** The hash is not the paper's, but multiplicative with 12 bits, and by default q
/// is chosen for each pattern. A pattern of over 4,096 symbols is found by its first 4,096 and then
/// verified.
///
/// **Source.** M. N. Palmer, S. Faro and S. Scafiti, "Efficient exact online string matching
/// through linked weak factors", *Symposium on Experimental Algorithms*, LIPIcs 301, 2024,
/// 24:1–24:14. <https://doi.org/10.4230/LIPIcs.SEA.2024.24>
///
/// ```
/// use needlework::{Finder, algorithms::HashChain};
///
/// let matcher = HashChain::with_q(2)?;
/// assert_eq!(Finder::new(matcher, b"GATA")?.find_all(b"AGATAGATAC"), [1, 5]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct HashChain {
    q: GramLength,
}

impl Algorithm for HashChain {
    const ABOUT: About = About::new("hash-chain")
        .family("hashed and packed")
        .cost("O(nm)", "O(1)")
        .source("Palmer, Faro and Scafiti, 2024")
        .departures(
            "The hash is not the paper's, but multiplicative with 12 bits, and by default q is \
             chosen for each pattern. A pattern of over 4,096 symbols is found by its first 4,096 \
             and then verified.",
        )
        .parameters(GramLength::PARAMETERS)
        .bound(Bound::reads("2m(n - m + 1)", |n, m| 2 * m * (n - m + 1)));

    fn set(&mut self, name: &str, value: u64) -> Result<(), BadParameter> {
        self.q.set(name, value)
    }
}

const HASH_BITS: u32 = 12;

#[derive(Clone)]
pub struct Tables {
    q: usize,
    /// For each hash, the [`link_bit`] of every gram that comes right before a gram with that hash.
    /// Zero if no gram has that hash.
    predecessors: Box<[u32; 1 << HASH_BITS]>,
    /// The hash of the last gram that is read when the window matches.
    leftmost_gram: usize,
}

#[inline(always)]
fn hash<S: Symbol>(gram: &[S]) -> usize {
    (gram_hash(gram) >> (64 - HASH_BITS)) as usize
}

#[inline(always)]
fn link_bit(hash: usize) -> u32 {
    1 << (hash % 32)
}

impl<S: Symbol> Matcher<S> for HashChain {
    type Tables = Tables;

    fn prepare(&self, pattern: &[S]) -> Result<Tables, Unsupported> {
        let pattern = head(pattern);
        let q = self.q.for_pattern(pattern)?;
        let mut predecessors = Box::new([0; 1 << HASH_BITS]);
        for pair in pattern.windows(2 * q) {
            predecessors[hash(&pair[q..])] |= link_bit(hash(&pair[..q]));
        }
        // The first q grams have no predecessor, but must not look absent.
        for gram in pattern.windows(q).take(q) {
            predecessors[hash(gram)] = predecessors[hash(gram)].max(1);
        }
        Ok(Tables { q, predecessors, leftmost_gram: hash(&pattern[pattern.len() % q..][..q]) })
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

#[inline(never)]
fn scan<S: Symbol>(
    q: impl Q,
    tables: &Tables,
    pattern: &[S],
    text: &[S],
    probe: &mut impl Probe,
    found: &mut impl FnMut(usize) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let q = q.get();
    let predecessors = &*tables.predecessors;
    let in_pattern = |gram: &[S]| Some(hash(gram)).filter(|&hash| predecessors[hash] != 0);
    let mut next = 0;
    'windows: while let Some((window, mut gram)) =
        skip_absent_grams(q, pattern, text, next, probe, in_pattern)
    {
        let mut unread = head(pattern).len() - q;
        while unread >= q {
            let allowed = predecessors[gram];
            unread -= q;
            gram = hash(probe.read_slice(text, window + unread, q));
            if allowed & link_bit(gram) == 0 {
                probe.why(|| "The last two grams read are not neighbours in the pattern, so it moves past their start.");
                next = window + unread + 1;
                continue 'windows;
            }
        }
        if gram == tables.leftmost_gram && verify(pattern, text, window, probe) {
            found(window)?;
        }
        probe.why(|| reason(gram == tables.leftmost_gram));
        next = window + 1;
    }
    Continue(())
}

/// For a window in which no link of the chain failed.
fn reason(was_compared: bool) -> &'static str {
    if was_compared {
        "The chain of grams held to its end, which rules out no later window."
    } else {
        "The last gram read lacks the hash of the pattern's in that place, which rules out only this window."
    }
}
