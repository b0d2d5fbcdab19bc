//! What an index needs around it: many texts as one, and the patterns that it must never be asked for.

use std::ops::ControlFlow::{self, Continue};

use smallvec::SmallVec;

use super::joints::Joints;
use super::sinks::with_sink;
use super::{TextIndex, Unsupported};
use crate::probe::Probe;
use crate::symbol::Symbol;

/// The index of one text or of many. Positions count through all the texts, as if they lay end to end.
#[derive(Clone)]
pub struct Built<S, Index> {
    pub(crate) index: Index,
    /// The length of what was indexed.
    pub(super) len: usize,
    pub(super) joints: Option<Joints<S>>,
    /// The joined texts, if there are several and queries read them.
    joined: Vec<S>,
}

/// Those patterns of a batch that go to the index, and their numbers in the batch.
type Asked<'p, S> = (SmallVec<[&'p [S]; 64]>, SmallVec<[usize; 64]>);

impl<S: Symbol, Index> Built<S, Index> {
    pub(crate) fn new<'t, I: TextIndex<S, Index = Index>>(
        algorithm: &I,
        mut texts: impl ExactSizeIterator<Item = &'t [S]> + Clone,
        probe: &mut impl Probe,
    ) -> Result<Self, Unsupported> {
        if texts.len() < 2 {
            let text = texts.next().unwrap_or_default();
            let index = algorithm.build(text, probe)?;
            return Ok(Self { index, len: text.len(), joints: None, joined: Vec::new() });
        }
        let len = texts.clone().map(|text| text.len() + 1).sum::<usize>() - 1;
        if u32::try_from(len).is_err() {
            return Err(Unsupported::new("the texts are too long for one index"));
        }
        let (joints, joined) = Joints::join(texts, len);
        if joints.is_ambiguous && !algorithm.locates() {
            return Err(Unsupported::new(
                "it only counts, so it needs a symbol that none of the texts has, to keep them apart",
            ));
        }
        let index = algorithm.build(&joined, probe)?;
        let joined = if I::NEEDS_TEXT { joined } else { Vec::new() };
        Ok(Self { index, len, joints: Some(joints), joined })
    }

    /// What queries read: the text that the caller has, the joined one, or none.
    fn text<'a, I: TextIndex<S>>(&'a self, given: &'a [S]) -> &'a [S] {
        if I::NEEDS_TEXT && self.joints.is_none() { given } else { &self.joined }
    }

    /// Passes the pattern's number in the batch and the start of every occurrence to `found`, until it breaks.
    pub(crate) fn locate<I: TextIndex<S, Index = Index>, P: Probe>(
        &self,
        (algorithm, text): (&I, &[S]),
        batch: &[impl AsRef<[S]>],
        probe: &mut P,
        found: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let joints = self.joints.as_ref();
        let mut report = |number: usize, m: usize, start: usize| {
            let offset = joints.map_or(Some(start), |joints| joints.offset(start, m));
            offset.map_or(Continue(()), |offset| found(number, offset))
        };
        let (mut patterns, mut numbers) = Asked::default();
        for (number, pattern) in batch.iter().map(AsRef::as_ref).enumerate() {
            if pattern.is_empty() {
                (0..self.len + 1).try_for_each(|start| report(number, 0, start))?;
            } else if pattern.len() <= self.len {
                patterns.push(pattern);
                numbers.push(number);
            }
        }
        let (patterns, numbers, text) = (&*patterns, &*numbers, self.text::<I>(text));
        let found = &mut |own: usize, start| report(numbers[own], patterns[own].len(), start);
        with_sink!(
            P,
            found as FnMut(usize, usize),
            algorithm.query_each(&self.index, patterns, text, probe, found)
        )
    }

    /// Passes a pattern's number in the batch and a count to `counted`, such that each pattern's counts add up
    /// to its occurrences.
    pub(crate) fn count<I: TextIndex<S, Index = Index>>(
        &self,
        (algorithm, text): (&I, &[S]),
        batch: &[impl AsRef<[S]>],
        probe: &mut impl Probe,
        counted: &mut impl FnMut(usize, usize),
    ) {
        let (mut patterns, mut numbers) = Asked::default();
        let text = self.text::<I>(text);
        for (number, pattern) in batch.iter().map(AsRef::as_ref).enumerate() {
            match self.joints.as_ref().filter(|joints| joints.may_cross(pattern)) {
                _ if pattern.is_empty() => counted(number, self.len + 1),
                _ if pattern.len() > self.len => {}
                // Only its position tells whether a match is within a text.
                Some(joints) if joints.is_ambiguous => {
                    let _ = algorithm.query(&self.index, pattern, text, probe, &mut |start| {
                        counted(number, joints.offset(start, pattern.len()).is_some().into());
                        Continue(())
                    });
                }
                Some(_) => {}
                None => {
                    patterns.push(pattern);
                    numbers.push(number);
                }
            }
        }
        let counted = &mut |own: usize, count| counted(numbers[own], count);
        algorithm.count_each(&self.index, &patterns, text, probe, counted);
    }
}

/// The patterns in the algorithm's batches, each with the number of its first pattern.
pub(crate) fn batches<'p, S: Symbol, P>(
    algorithm: &impl TextIndex<S>,
    patterns: &'p [P],
) -> impl Iterator<Item = (usize, &'p [P])> {
    let len = algorithm.batch_len().max(1);
    (0..).step_by(len).zip(patterns.chunks(len))
}
