//! The plain API for text indexes.

use std::borrow::Cow;
use std::iter::once;
use std::ops::ControlFlow::{self, Continue};
use std::{fmt, vec};

use super::built::{Built, batches};
use super::hit::{Hit, disjoint};
use super::{TextIndex, Unsupported};
use crate::probe::Off;
use crate::symbol::Symbol;

/// A text, or many, prepared by a [`TextIndex`].
///
/// The methods that take many patterns can be several times as fast as a call for each, as the queries share
/// their waits for memory.
///
/// ```
/// use needlework::{IndexedText, algorithms::AutoIndex};
///
/// let text = IndexedText::new(AutoIndex::default(), b"banana")?;
/// assert_eq!(text.find_all(b"ana"), [1, 3]);
/// assert_eq!(text.count(b"a"), 3);
/// assert_eq!(text.find(b"n"), Some(2));
/// assert_eq!(text.count_each(["a", "nab", "ban"]), [3, 0, 1]);
/// # Ok::<(), needlework::Unsupported>(())
/// ```
pub struct IndexedText<'t, S: Symbol, I: TextIndex<S>> {
    algorithm: I,
    /// Empty unless queries read it.
    text: Cow<'t, [S]>,
    built: Built<S, I::Index>,
}

impl<'t, S: Symbol, I: TextIndex<S>> IndexedText<'t, S, I> {
    /// Indexes `text`, unless it is too long for the algorithm.
    pub fn new(algorithm: I, text: &'t [S]) -> Result<Self, Unsupported> {
        Self::of(algorithm, text.into())
    }

    /// The same, but it can outlive the caller. It keeps the text only if the algorithm needs that.
    pub fn owning(algorithm: I, text: Vec<S>) -> Result<Self, Unsupported> {
        Self::of(algorithm, text.into())
    }

    fn of(algorithm: I, text: Cow<'t, [S]>) -> Result<Self, Unsupported> {
        let built = Built::new(&algorithm, once(&*text), &mut Off)?;
        Ok(Self { text: if I::NEEDS_TEXT { text } else { Cow::default() }, algorithm, built })
    }

    /// One index for many texts, with no match across them. Positions count through all the texts, as if they
    /// lay end to end, and [`place`](Self::place) takes them apart.
    ///
    /// ```
    /// use needlework::{IndexedText, algorithms::FmIndex};
    ///
    /// let reads = IndexedText::of_texts(FmIndex::default(), &["GAT", "TACA", "CATT"])?;
    /// assert_eq!(reads.find_all(b"ATT"), [8]);
    /// assert_eq!(reads.place(8), (2, 1));
    /// # Ok::<(), needlework::Unsupported>(())
    /// ```
    pub fn of_texts(algorithm: I, texts: &[impl AsRef<[S]>]) -> Result<Self, Unsupported> {
        if let [one] = texts {
            return Self::owning(algorithm, one.as_ref().to_vec());
        }
        let built = Built::new(&algorithm, texts.iter().map(AsRef::as_ref), &mut Off)?;
        Ok(Self { algorithm, text: Cow::default(), built })
    }

    /// The number, from 0, of the text that has the symbol at `position`, and the offset in that text.
    pub fn place(&self, position: usize) -> (usize, usize) {
        let (number, start) =
            self.built.joints.as_ref().map_or((0, 0), |own| own.text_at(position));
        (number, position - start)
    }

    /// Passes the pattern's number and the start of every occurrence to `found`, in any order, until it breaks.
    pub fn search(
        &self,
        patterns: &[impl AsRef<[S]>],
        mut found: impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        batches(&self.algorithm, patterns).try_for_each(|(first, batch)| {
            let found = &mut |own, start| found(first + own, start);
            self.built.locate((&self.algorithm, &self.text), batch, &mut Off, found)
        })
    }

    /// The starts of all occurrences, overlapping ones too, in ascending order.
    pub fn find_all(&self, pattern: &[S]) -> Vec<usize> {
        self.find_each([pattern]).remove(0)
    }

    /// [`find_all`](Self::find_all) for each pattern.
    pub fn find_each(&self, patterns: impl IntoIterator<Item: AsRef<[S]>>) -> Vec<Vec<usize>> {
        let patterns = Vec::from_iter(patterns);
        let mut starts = vec![Vec::new(); patterns.len()];
        let _ = self.search(&patterns, |number, start| {
            starts[number].push(start);
            Continue(())
        });
        starts.iter_mut().for_each(|own| own.sort_unstable());
        starts
    }

    /// The occurrences of all the patterns, in ascending order.
    pub fn hits(&self, patterns: impl IntoIterator<Item: AsRef<[S]>>) -> vec::IntoIter<Hit> {
        let (patterns, mut hits) = (Vec::from_iter(patterns), Vec::new());
        let _ = self.search(&patterns, |number, start| {
            hits.push(Hit::exact(number, start, patterns[number].as_ref().len()));
            Continue(())
        });
        hits.sort_unstable();
        hits.into_iter()
    }

    /// The start of the first occurrence. An index has them in no order, so this locates them all.
    pub fn find(&self, pattern: &[S]) -> Option<usize> {
        self.chosen(pattern, usize::min)
    }

    /// The start of the last occurrence.
    pub fn rfind(&self, pattern: &[S]) -> Option<usize> {
        self.chosen(pattern, usize::max)
    }

    fn chosen(&self, pattern: &[S], choose: impl Fn(usize, usize) -> usize) -> Option<usize> {
        let mut chosen = None;
        let _ = self.search(&[pattern], |_, start| {
            chosen = Some(choose(chosen.unwrap_or(start), start));
            Continue(())
        });
        chosen
    }

    /// [`find_all`](Self::find_all), as an iterator.
    pub fn find_iter(&self, pattern: &[S]) -> vec::IntoIter<usize> {
        self.find_all(pattern).into_iter()
    }

    /// The starts of occurrences that do not overlap, taken from the left.
    pub fn find_disjoint(&self, pattern: &[S]) -> vec::IntoIter<usize> {
        Vec::from_iter(disjoint(self.find_iter(pattern), |&start| start..start + pattern.len()))
            .into_iter()
    }

    /// The number of occurrences, overlapping ones too.
    pub fn count(&self, pattern: &[S]) -> usize {
        let mut count = [0];
        self.add_counts(&[pattern], &mut count);
        count[0]
    }

    /// [`count`](Self::count) for each pattern.
    pub fn count_each(&self, patterns: impl IntoIterator<Item: AsRef<[S]>>) -> Vec<usize> {
        let patterns = Vec::from_iter(patterns);
        let mut counts = vec![0; patterns.len()];
        self.add_counts(&patterns, &mut counts);
        counts
    }

    fn add_counts(&self, patterns: &[impl AsRef<[S]>], counts: &mut [usize]) {
        for (first, batch) in batches(&self.algorithm, patterns) {
            let add = &mut |own, count| counts[first + own] += count;
            self.built.count((&self.algorithm, &self.text), batch, &mut Off, add);
        }
    }
}

impl<S: Symbol, I: TextIndex<S, Index: Clone> + Clone> Clone for IndexedText<'_, S, I> {
    fn clone(&self) -> Self {
        Self {
            algorithm: self.algorithm.clone(),
            text: self.text.clone(),
            built: self.built.clone(),
        }
    }
}

impl<S: Symbol, I: TextIndex<S> + fmt::Debug> fmt::Debug for IndexedText<'_, S, I> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("IndexedText")
            .field("algorithm", &self.algorithm)
            .field("len", &self.built.len)
            .finish_non_exhaustive()
    }
}
