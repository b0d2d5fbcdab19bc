//! The plain API for many patterns with errors.

use std::fmt;
use std::io::{self, Read};
use std::ops::ControlFlow::{self, Continue};

use super::minima::Minima;
use super::{Alignment, ApproximateSetMatcher, Errors, SymbolSets, Texts, starts};
use crate::matcher::hit::{best_at_first_start, closest_disjoint};
use crate::matcher::lazy::{Block, Lazy};
use crate::matcher::stream::for_each_block;
use crate::matcher::texts::Batch;
use crate::matcher::{Hit, Unsupported};
use crate::probe::{Off, Probe};
use crate::symbol::Symbol;

/// Patterns and a number of errors, prepared by an [`ApproximateSetMatcher`]. The patterns are numbered
/// from 0, may differ in length, and may be equal.
///
/// With edits, working out a [`Hit`]'s start takes O(md) time for a distance d, which neighbouring hits
/// share. Counting and [`search`](Self::search) do without it.
///
/// ```
/// use needlework::{algorithms::AutoEdits, approximate::ApproximateSetFinder};
///
/// let finder = ApproximateSetFinder::new(AutoEdits::default(), ["needle", "thread"], 1)?;
/// let best = finder.find_best(b"a thred and a needle");
/// assert_eq!(Vec::from_iter(best.iter().map(|hit| (hit.range(), hit.pattern, hit.distance))), [(2..7, 1, 1), (14..20, 0, 0)]);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
pub struct ApproximateSetFinder<S: Symbol, M: ApproximateSetMatcher<S>> {
    pub(super) matcher: M,
    pub(super) patterns: Vec<Vec<S>>,
    sets: SymbolSets<S>,
    pub(super) k: usize,
    /// The most symbols in a match.
    longest: usize,
    tables: M::Tables,
}

impl<S: Symbol, M: ApproximateSetMatcher<S>> ApproximateSetFinder<S, M> {
    /// Prepares `patterns` for up to `k` errors each. Fails if one has no more than `k` symbols, or if
    /// the matcher declines them.
    pub fn new(
        matcher: M,
        patterns: impl IntoIterator<Item: AsRef<[S]>>,
        k: usize,
    ) -> Result<Self, Unsupported> {
        Self::with_sets(matcher, patterns, SymbolSets::new(), k)
    }

    /// The same, for patterns whose letters may stand for sets of symbols.
    ///
    /// ```
    /// use needlework::algorithms::AutoMismatches;
    /// use needlework::approximate::{ApproximateSetFinder, SymbolSets};
    ///
    /// let digits = SymbolSets::new().with(b'#', b"0123456789");
    /// let finder = ApproximateSetFinder::with_sets(AutoMismatches::default(), ["##:##"], digits, 0)?;
    /// assert_eq!(finder.count(b"from 09:30 to 17:00"), 2);
    /// # Ok::<(), needlework::Unsupported>(())
    /// ```
    pub fn with_sets(
        matcher: M,
        patterns: impl IntoIterator<Item: AsRef<[S]>>,
        sets: SymbolSets<S>,
        k: usize,
    ) -> Result<Self, Unsupported> {
        let patterns =
            Vec::from_iter(patterns.into_iter().map(|pattern| pattern.as_ref().to_vec()));
        let tables = super::prepare_set(&matcher, &patterns, &sets, k)?;
        let longest = patterns.iter().map(|own| M::ERRORS.lengths(own.len(), k).1).max();
        Ok(Self { matcher, patterns, sets, k, longest: longest.unwrap_or(0), tables })
    }

    /// Of the matches that start first, the one with the fewest errors, and then the longest.
    pub fn find(&self, text: &[S]) -> Option<Hit> {
        best_at_first_start(self.lazy(text).first_block())
    }

    /// Of the matches that start last, the one with the fewest errors, and then the longest.
    pub fn rfind(&self, text: &[S]) -> Option<Hit> {
        best_at_first_start(self.lazy(text).last_block())
    }

    /// All matches in ascending order, found as they are asked for, from either end of the text.
    pub fn find_iter(&self, text: &[S]) -> impl DoubleEndedIterator<Item = Hit> {
        self.lazy(text)
    }

    fn lazy(&self, text: &[S]) -> Lazy<Hit, impl FnMut(&mut Block<Hit>) -> ControlFlow<()>> {
        Lazy::new(text.len(), self.longest, move |block: &mut Block<Hit>| {
            let (own, window) = (block.starts.clone(), block.window(text, self.longest));
            self.search(window, &mut Off, &mut |pattern, end, distance| {
                block.add(self.hit(pattern, own.start + end, distance))
            })?;
            // A match that starts before the block has too high a distance here. Its true start rules it out.
            self.set_starts(text, &mut block.matches);
            block.matches.retain(|hit| own.contains(&hit.start));
            Continue(())
        })
    }

    /// Matches that do not overlap, by ascending start. Of two that overlap, the one with fewer errors is
    /// kept, or else the leftmost, or else the longest. It searches the whole text first.
    pub fn find_disjoint(&self, text: &[S]) -> impl Iterator<Item = Hit> {
        closest_disjoint(self.find_all(text))
    }

    /// All matches, in ascending order.
    pub fn find_all(&self, text: &[S]) -> Vec<Hit> {
        self.completed(text, self.endings(Texts::one(text)))
    }

    /// The number of matches of all the patterns.
    pub fn count(&self, text: &[S]) -> usize {
        let mut count = 0;
        self.for_each(Texts::one(text), |_| count += 1);
        count
    }

    /// The number of matches of each pattern.
    pub fn count_each(&self, text: &[S]) -> Vec<usize> {
        let mut counts = vec![0; self.patterns.len()];
        self.for_each(Texts::one(text), |hit| counts[hit.pattern] += 1);
        counts
    }

    /// Each pattern's [best matches](super::ApproximateFinder::find_best), in ascending order.
    pub fn find_best(&self, text: &[S]) -> Vec<Hit> {
        let (mut hits, mut minima) = (self.endings(Texts::one(text)), Minima::new());
        hits.sort_unstable_by_key(|hit| (hit.pattern, hit.end));
        let mut best = Vec::new();
        for own in hits.chunk_by(|a, b| a.pattern == b.pattern) {
            best.extend(
                own.iter().filter_map(|&hit| minima.push(hit.end as u64, hit.distance, hit)),
            );
            best.extend(minima.finish());
        }
        self.completed(text, best)
    }

    /// How a match's pattern lies against `text`, as in
    /// [`ApproximateFinder::align`](super::ApproximateFinder::align).
    pub fn align(&self, text: &[S], hit: Hit) -> Alignment {
        Alignment::new(M::ERRORS, &self.patterns[hit.pattern], &self.sets, &text[..hit.end])
    }

    /// Passes the pattern's number, the end and the distance of every match to `found`, in any order,
    /// until it breaks. It spends no time on their starts.
    pub fn search(
        &self,
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize, usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.matcher.search(&self.tables, Texts::one(text), probe, found)
    }

    /// Passes every match in many texts to `found`, with its text's number from 0, in ascending order, until
    /// it breaks. Short texts are searched together, which is quicker than a call for each.
    ///
    /// ```
    /// use needlework::{algorithms::AutoMismatches, approximate::ApproximateSetFinder};
    /// use std::ops::ControlFlow;
    ///
    /// let finder = ApproximateSetFinder::new(AutoMismatches::default(), ["needle"], 1)?;
    /// let mut found = Vec::new();
    /// let _ = finder.search_texts(["a nee", "dle", "a noodle", "a neadle"], |text, hit| {
    ///     found.push((text, hit.range()));
    ///     ControlFlow::Continue(())
    /// });
    /// assert_eq!(found, [(3, 2..8)]);
    /// # Ok::<(), needlework::Unsupported>(())
    /// ```
    pub fn search_texts(
        &self,
        texts: impl IntoIterator<Item: AsRef<[S]>>,
        mut found: impl FnMut(usize, Hit) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        // The number of the next text to be searched.
        let mut first = 0;
        let mut search = |texts: Texts<S>, count: usize| {
            let mut hits = self.endings(texts);
            hits.sort_unstable_by_key(|hit| hit.end);
            let number_of = |hit: &Hit| texts.number_at(hit.end - 1);
            for own in hits.chunk_by(|a, b| number_of(a) == number_of(b)) {
                let number = number_of(&own[0]);
                let range = texts.range(number);
                let moved = |hit: &Hit| self.hit(hit.pattern, hit.end - range.start, hit.distance);
                let own = own.iter().map(moved).collect();
                for hit in self.completed(&texts.symbols()[range], own) {
                    found(first + number, hit)?;
                }
            }
            first += count;
            Continue(())
        };
        let mut batch = Batch::new();
        for text in texts {
            let text = text.as_ref();
            if !batch.has_room(text) {
                search(batch.texts(), batch.len())?;
                batch.clear();
            }
            if batch.has_room(text) {
                batch.add(text);
            } else {
                search(Texts::one(text), 1)?;
            }
        }
        search(batch.texts(), batch.len())
    }

    /// Its start is right only for mismatches, until [`set_starts`](Self::set_starts).
    fn hit(&self, pattern: usize, end: usize, distance: usize) -> Hit {
        Hit { start: end.saturating_sub(self.patterns[pattern].len()), pattern, end, distance }
    }

    fn for_each(&self, texts: Texts<S>, mut visit: impl FnMut(Hit)) {
        let _ =
            self.matcher.search(&self.tables, texts, &mut Off, &mut |pattern, end, distance| {
                visit(self.hit(pattern, end, distance));
                Continue(())
            });
    }

    fn endings(&self, texts: Texts<S>) -> Vec<Hit> {
        let mut hits = Vec::new();
        self.for_each(texts, |hit| hits.push(hit));
        hits
    }

    fn set_starts(&self, text: &[S], hits: &mut [Hit]) {
        if M::ERRORS == Errors::Edits {
            hits.sort_unstable_by_key(|hit| (hit.pattern, hit.end));
            for own in hits.chunk_by_mut(|a, b| a.pattern == b.pattern) {
                starts::set_starts(own, &self.patterns[own[0].pattern], &self.sets, text);
            }
        }
    }

    /// The hits with their starts, in ascending order.
    fn completed(&self, text: &[S], mut hits: Vec<Hit>) -> Vec<Hit> {
        self.set_starts(text, &mut hits);
        hits.sort_unstable();
        hits
    }
}

impl<M: ApproximateSetMatcher<u8>> ApproximateSetFinder<u8, M> {
    /// Passes the pattern's number, the end and the distance of every match in a stream to `found`, in
    /// any order, until it breaks.
    pub fn search_reader(
        &self,
        reader: impl Read,
        mut found: impl FnMut(usize, u64, usize) -> ControlFlow<()>,
    ) -> io::Result<()> {
        for_each_block(reader, self.longest, |block| {
            self.search(block.symbols, &mut Off, &mut |pattern, end, distance| {
                block.own_end(end).map_or(Continue(()), |end| found(pattern, end, distance))
            })
        })
    }
}

impl<S: Symbol, M: ApproximateSetMatcher<S, Tables: Clone> + Clone> Clone
    for ApproximateSetFinder<S, M>
{
    fn clone(&self) -> Self {
        Self {
            matcher: self.matcher.clone(),
            patterns: self.patterns.clone(),
            sets: self.sets.clone(),
            k: self.k,
            longest: self.longest,
            tables: self.tables.clone(),
        }
    }
}

impl<S: Symbol, M: ApproximateSetMatcher<S> + fmt::Debug> fmt::Debug
    for ApproximateSetFinder<S, M>
{
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("ApproximateSetFinder")
            .field("matcher", &self.matcher)
            .field("patterns", &self.patterns)
            .field("sets", &self.sets)
            .field("k", &self.k)
            .finish_non_exhaustive()
    }
}
