//! The ways to solve the task: any searcher on the turns, and a baseline that does without them.

use std::borrow::Cow;
use std::iter::once;
use std::ops::ControlFlow::{self, Continue};

use bytemuck::{cast_slice, cast_vec};

use super::{Snakes, to_match};
use crate::lab::searcher::{
    Lookup, MatchBuffer, Recorder, Searcher, Searchers, Tables, Texts, Watch, with_probe,
};
use crate::lab::task::solving::{index_together, require_positions};
use crate::lab::task::{Input, Lengths, Preparation, Prepared, Reduction, Specialist};
use crate::matcher::texts::Batch;
use crate::snake::eight_pass::{self, EightPasses};
use crate::snake::{Insides, Occurrence, Turn};

/// The time includes both directions of each pattern, and the test of the end segments.
pub const ON_TURNS: Reduction = Reduction { symbol_bytes: 4, errors: None, prepare };

/// KMP on the segments' vectors, once for each rotation and direction of a pattern.
pub const EIGHT_PASS_KMP: Specialist = Specialist {
    about: eight_pass::ABOUT,
    prepare: |input| {
        let snakes: &Snakes = input.of_type();
        let [_, patterns] = snakes.paths();
        let passes = patterns.iter().map(|pattern| EightPasses::new(pattern, snakes.mirror));
        Ok(Box::new(OnVectors { snakes, passes: passes.collect::<Result<_, _>>()? }))
    },
};

/// A searcher sees only a symbol's bits, so it gets the turns as their 32-bit codes.
struct OnTurns<'a> {
    searcher: &'a dyn Searcher<u32>,
    snakes: &'a Snakes,
    insides: Insides,
    words: Vec<Vec<u32>>,
    tables: Tables,
    /// What is searched of each shape.
    texts: Vec<Cow<'a, [Turn]>>,
    /// Of all those, if the searcher is an index.
    index: Tables,
}

fn prepare<'a>(
    searchers: &'a Searchers,
    input: &'a dyn Input,
    recorder: Option<&mut Recorder>,
) -> Preparation<'a> {
    require_positions(searchers)?;
    let (searcher, snakes) = (searchers.on(), input.of_type::<Snakes>());
    let (insides, words) = Insides::of(&snakes.patterns, snakes.mirror)?;
    let words = Vec::from_iter(words.into_iter().map(cast_vec));
    let tables = searcher.prepare(&words, 0)?;
    let texts = Vec::from_iter(snakes.shapes.iter().map(|shape| insides.text(shape)));
    let mut reduced =
        OnTurns { searcher, snakes, insides, words, tables, texts, index: Box::new(()) };
    if !searchers.is_index() {
        return Ok(Box::new(reduced));
    } else if let [only] = &reduced.texts[..] {
        reduced.index = searcher.index(Texts::one(cast_slice(only)), recorder)?;
        return Ok(Box::new(reduced));
    }
    let texts = Vec::from_iter(reduced.texts.iter().map(|text| cast_slice(text)));
    let (turns, index) = index_together(searcher, &texts, recorder)?;
    Ok(Box::new(InOneIndex { reduced: OnTurns { index, ..reduced }, turns }))
}

impl OnTurns<'_> {
    fn lookup<'l>(&'l self, text: Texts<'l, u32>, memory: &'l [&'l [u8]]) -> Lookup<'l, u32> {
        let (tables, index) = (&*self.tables, &*self.index);
        Lookup { patterns: &self.words, errors: 0, tables, text, index, memory }
    }
}

impl Prepared for OnTurns<'_> {
    fn search(&self, watch: &mut Watch, found: &mut MatchBuffer) -> ControlFlow<()> {
        let delivery = found.delivery();
        for ((offset, shape), text) in self.snakes.shapes_with_offsets().zip(&self.texts) {
            let memory = &[shape.turns(), text].map(cast_slice);
            let lookup = &self.lookup(Texts::one(cast_slice(text)), memory);
            let mut ends = self.insides.on(shape);
            ends.find_corners(|| watch.announce(memory), |at| found.push(to_match(offset, at)))?;
            let search = |insides: &mut MatchBuffer| self.searcher.search(lookup, watch, insides);
            MatchBuffer::run(delivery, search, &mut |insides| {
                for same in insides.chunk_by(|a, b| a.pattern == b.pattern) {
                    let segments = same.iter().map(|inside| inside.position);
                    for occurrences in ends.take(same[0].pattern as usize, segments) {
                        found.extend(occurrences.map(|at| to_match(offset, at)))?;
                    }
                }
                Continue(())
            })?;
            ends.finish().try_for_each(|at| found.push(to_match(offset, at)))?;
        }
        Continue(())
    }

    fn searched(&self) -> Option<Lengths> {
        Some(Lengths {
            texts: self.texts.iter().map(|text| text.len()).collect(),
            patterns: self.words.iter().map(Vec::len).collect(),
        })
    }
}

/// Several shapes, whose turns are searched all at once.
struct InOneIndex<'a> {
    reduced: OnTurns<'a>,
    turns: Batch<u32>,
}

impl Prepared for InOneIndex<'_> {
    fn search(&self, watch: &mut Watch, found: &mut MatchBuffer) -> ControlFlow<()> {
        let (reduced, texts, delivery) = (&self.reduced, self.turns.texts(), found.delivery());
        let (memory, mut shapes) = (&[cast_slice(texts.symbols())], Vec::new());
        for (offset, shape) in reduced.snakes.shapes_with_offsets() {
            let ends = reduced.insides.on(shape);
            // All the shapes together are one pass.
            let begin = || {
                if offset == 0 {
                    watch.announce(memory)
                }
            };
            ends.find_corners(begin, |at| found.push(to_match(offset, at)))?;
            shapes.push((offset, ends));
        }
        let lookup = &reduced.lookup(texts, memory);
        let search = |insides: &mut MatchBuffer| reduced.searcher.search(lookup, watch, insides);
        MatchBuffer::run(delivery, search, &mut |insides| {
            insides.iter().try_for_each(|inside| {
                let number = texts.number_at(inside.position);
                let (offset, ends) = &mut shapes[number];
                let segment = once(inside.position - texts.range(number).start);
                let mut occurrences = ends.take(inside.pattern as usize, segment).flatten();
                occurrences.try_for_each(|at| found.push(to_match(*offset, at)))
            })
        })?;
        shapes.into_iter().try_for_each(|(offset, ends)| {
            ends.finish().try_for_each(|at| found.push(to_match(offset, at)))
        })
    }

    fn searched(&self) -> Option<Lengths> {
        self.reduced.searched()
    }
}

struct OnVectors<'a> {
    snakes: &'a Snakes,
    passes: Vec<EightPasses>,
}

impl Prepared for OnVectors<'_> {
    fn search(&self, watch: &mut Watch, found: &mut MatchBuffer) -> ControlFlow<()> {
        let [paths, _] = self.snakes.paths();
        for ((offset, _), path) in self.snakes.shapes_with_offsets().zip(paths) {
            for (pattern, passes) in self.passes.iter().enumerate() {
                watch.announce(&[cast_slice(&path.steps)]);
                let found = &mut |at| found.push(to_match(offset, Occurrence { pattern, ..at }));
                with_probe!(watch.recorder, |probe| passes.search(path, probe, found))?;
            }
        }
        Continue(())
    }

    fn searched(&self) -> Option<Lengths> {
        let [paths, _] = self.snakes.paths();
        Some(Lengths {
            texts: paths.iter().map(|path| path.steps.len().saturating_sub(2)).collect(),
            patterns: self.passes.iter().flat_map(EightPasses::inside_lengths).collect(),
        })
    }
}
