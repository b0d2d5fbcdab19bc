//! The ways to solve the task: any searcher on the turns, and a baseline that does without them.

use std::borrow::Cow;
use std::ops::ControlFlow::{self, Continue};

use bytemuck::{cast_slice, cast_vec};

use super::{Snakes, to_match};
use crate::lab::searcher::{
    Lookup, MatchBuffer, Recorder, Searcher, Searchers, Tables, Texts, Watch, with_probe,
};
use crate::lab::task::{Input, Lengths, Preparation, Prepared, Reduction, Specialist};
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
    /// For each shape, what is searched and its index.
    texts: Vec<(Cow<'a, [Turn]>, Tables)>,
}

fn prepare<'a>(
    searchers: &'a Searchers,
    input: &'a dyn Input,
    mut recorder: Option<&mut Recorder>,
) -> Preparation<'a> {
    let (searcher, snakes) = (searchers.on(), input.of_type::<Snakes>());
    let (insides, words) = Insides::of(&snakes.patterns, snakes.mirror)?;
    let words = Vec::from_iter(words.into_iter().map(cast_vec));
    let tables = searcher.prepare(&words, 0)?;
    let mut texts = Vec::with_capacity(snakes.shapes.len());
    for shape in &snakes.shapes {
        let text = insides.text(shape);
        let index = searcher.index(Texts::one(cast_slice(&text)), recorder.as_deref_mut())?;
        texts.push((text, index));
    }
    Ok(Box::new(OnTurns { searcher, snakes, insides, words, tables, texts }))
}

impl Prepared for OnTurns<'_> {
    fn search(&self, watch: &mut Watch, found: &mut MatchBuffer) -> ControlFlow<()> {
        let delivery = found.delivery();
        for ((offset, shape), (text, index)) in self.snakes.shapes_with_offsets().zip(&self.texts) {
            let lookup = &Lookup {
                patterns: &self.words,
                errors: 0,
                tables: &*self.tables,
                text: Texts::one(cast_slice(text)),
                index: &**index,
                memory: &[shape.turns(), text].map(cast_slice),
            };
            let mut ends = self.insides.on(shape);
            ends.find_corners(
                || watch.announce(lookup.memory),
                |at| found.push(to_match(offset, at)),
            )?;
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
            texts: self.texts.iter().map(|(text, _)| text.len()).collect(),
            patterns: self.words.iter().map(Vec::len).collect(),
        })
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
