//! The searcher of a text index. It builds one index for all the pieces, and asks it in batches.

use std::ops::ControlFlow;

use super::recorder::build_sized;
use super::{
    Kind, Lookup, Match, MatchBuffer, Recorder, Searcher, Tables, Texts, Watch, own, with_probe,
};
use crate::lab::heap;
use crate::lab::results::Prepares;
use crate::matcher::built::{Built, batches};
use crate::matcher::{TextIndex, ThroughIndex, Unsupported};
use crate::structures::TooLong;
use crate::symbol::Symbol;

/// A text this short fits anywhere, and asking the system about its memory would add to the building time.
const ALWAYS_FITS: usize = 1 << 20;

impl<S: Symbol, I: TextIndex<S> + Send + Sync + 'static> Searcher<S> for ThroughIndex<I> {
    fn kind(&self) -> Kind {
        Kind { prepares: Prepares::Text, errors: None }
    }

    fn locates(&self) -> bool {
        self.0.locates()
    }

    fn capacity(&self) -> usize {
        (heap::limit() / bytes_per_symbol::<S, I>()).try_into().unwrap_or(usize::MAX)
    }

    fn prepare(&self, _: &[Vec<S>], _: usize) -> Result<Tables, Unsupported> {
        Ok(Box::new(()))
    }

    fn index(
        &self,
        text: Texts<S>,
        recorder: Option<&mut Recorder>,
    ) -> Result<Tables, Unsupported> {
        // There is a separator between each two pieces.
        let n = text.symbols.len() + text.breaks.len();
        TooLong::check(n)?;
        if n > ALWAYS_FITS && n > self.capacity() {
            let [needed, limit] = [n as u64 * bytes_per_symbol::<S, I>(), heap::limit()];
            return Err(Unsupported::new(format!(
                "it would run out of memory: indexing takes about {} MiB, and the system allows {} MiB",
                needed >> 20,
                limit >> 20
            )));
        }
        // An index of several pieces has its own copy of them.
        let is_borrowed = I::NEEDS_TEXT && text.breaks.is_empty();
        let text_bytes = if is_borrowed { size_of_val(text.symbols) } else { 0 };
        build_sized(recorder, text_bytes, &mut |mut recorder| {
            let pieces = text.pieces().map(|(_, piece)| piece);
            let built = with_probe!(recorder, |probe| Built::new(&self.0, pieces, probe))?;
            let size = recorder.and_then(|_| self.0.size(&built.index));
            Ok((Box::new(built), size))
        })
    }

    fn search(
        &self,
        lookup: &Lookup<S>,
        watch: &mut Watch,
        found: &mut MatchBuffer,
    ) -> ControlFlow<()> {
        let built: &Built<S, I::Index> = own(lookup.index);
        batches(&self.0, lookup.patterns).try_for_each(|(first, batch)| {
            watch.announce(lookup.memory);
            let found = &mut |own, start| found.push(Match::new(first + own, start, 0));
            with_probe!(watch.recorder, |probe| {
                built.locate((&self.0, lookup.text.symbols), batch, probe, found)
            })
        })
    }

    fn count(&self, lookup: &Lookup<S>, watch: &mut Watch, counts: &mut [u64]) {
        let built: &Built<S, I::Index> = own(lookup.index);
        for (first, batch) in batches(&self.0, lookup.patterns) {
            watch.announce(lookup.memory);
            // A faulty index may give any number, and is judged later.
            let add = &mut |own: usize, count: usize| {
                counts[first + own] = counts[first + own].wrapping_add(count as u64);
            };
            with_probe!(watch.recorder, |probe| {
                built.count((&self.0, lookup.text.symbols), batch, probe, add)
            });
        }
    }
}

/// What building needs, with the text and a joined copy of it.
fn bytes_per_symbol<S: Symbol, I: TextIndex<S>>() -> u64 {
    (I::BUILDING_BYTES + 2 * size_of::<S>()) as u64
}
