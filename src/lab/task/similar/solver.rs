//! The ways to find scaled and near copies.

use std::ops::ControlFlow::{self, Continue};

use bytemuck::cast_slice;

use crate::lab::searcher::{
    Delivery, Lookup, MatchBuffer, Recorder, Searcher, Searchers, Tables, Texts, Watch, with_probe,
};
use crate::lab::task::snake::{Snakes, to_match};
use crate::lab::task::{Input, Lengths, Preparation, Prepared, Reduction, Specialist};
use crate::matcher::{About, Unsupported};
use crate::snake::naive::EveryRun;
use crate::snake::{Occurrence, Proportions, Ratios, Shape, TolerantFinder};

/// Any searcher finds the ratios of neighbouring lengths, which scaling does not change. Computing the
/// ratios is timed as preparation.
pub const ON_RATIOS: Reduction = Reduction { symbol_bytes: 8, errors: None, prepare };

pub const NAIVE_SCALED: Specialist = Specialist {
    about: about("naive-scaled", "O(nm)"),
    prepare: |input| every_run(input.of_type(), None),
};

pub const NAIVE_TOLERANT: Specialist = Specialist {
    about: about("naive-tolerant", "O(nm)"),
    prepare: |input| every_run(input.of_type(), Some(input.slack() as u32)),
};

pub const AUTO_TOLERANT: Specialist = Specialist {
    about: about("auto-tolerant", "O(n log n + nm/64)").uncounted(),
    prepare: |input| {
        let (snakes, tolerance) = (input.of_type::<Snakes>(), input.slack() as u32);
        let finder = |pattern: &[Shape]| TolerantFinder::new(pattern, snakes.mirror, tolerance);
        OneByOne::prepare(snakes, finder, |finder, shape, _| finder.find_all(shape))
    },
};

const fn about(name: &'static str, time: &'static str) -> About {
    About::new(name).family("snakes only").cost(time, "O(n + m)")
}

struct OnRatios<'a> {
    searcher: &'a dyn Searcher<u64>,
    snakes: &'a Snakes,
    proportions: Proportions,
    words: Vec<Vec<u64>>,
    tables: Tables,
    /// For each shape, its ratios and their index.
    texts: Vec<(Ratios, Tables)>,
}

fn prepare<'a>(
    searchers: &'a Searchers,
    input: &'a dyn Input,
    mut recorder: Option<&mut Recorder>,
) -> Preparation<'a> {
    let (searcher, snakes) = (searchers.on(), input.of_type::<Snakes>());
    let (proportions, words) = Proportions::of(&snakes.patterns, snakes.mirror)?;
    let tables = searcher.prepare(&words, 0)?;
    let mut texts = Vec::with_capacity(snakes.shapes.len());
    for shape in &snakes.shapes {
        let ratios = proportions.ratios(shape);
        let index = searcher.index(Texts::one(&ratios.text), recorder.as_deref_mut())?;
        texts.push((ratios, index));
    }
    Ok(Box::new(OnRatios { searcher, snakes, proportions, words, tables, texts }))
}

impl Prepared for OnRatios<'_> {
    fn search(&self, watch: &mut Watch, found: &mut MatchBuffer) -> ControlFlow<()> {
        for ((offset, shape), (ratios, index)) in self.snakes.shapes_with_offsets().zip(&self.texts)
        {
            let lookup = &Lookup {
                patterns: &self.words,
                errors: 0,
                tables: &*self.tables,
                text: Texts::one(&ratios.text),
                index: &**index,
                memory: &[cast_slice(&ratios.segments), cast_slice(&ratios.text)],
            };
            let mut runs = Vec::new();
            let search = |words: &mut MatchBuffer| self.searcher.search(lookup, watch, words);
            MatchBuffer::run(Delivery::InBulk, search, &mut |words| {
                runs.extend(words.iter().filter_map(|word| {
                    self.proportions.occurrence(shape, ratios, word.pattern as usize, word.position)
                }));
                Continue(())
            })?;
            let mut runs = self.proportions.each_once(runs).into_iter();
            runs.try_for_each(|at| found.push(to_match(offset, at)))?;
        }
        Continue(())
    }

    fn searched(&self) -> Option<Lengths> {
        Some(Lengths {
            texts: self.texts.iter().map(|(ratios, _)| ratios.text.len()).collect(),
            patterns: self.words.iter().map(Vec::len).collect(),
        })
    }
}

fn every_run(snakes: &Snakes, tolerance: Option<u32>) -> Preparation<'_> {
    let finder = |pattern: &[Shape]| EveryRun::new(pattern, snakes.mirror, tolerance);
    OneByOne::prepare(snakes, finder, |finder, shape, watch| {
        with_probe!(watch.recorder, |probe| finder.find_all(shape, probe))
    })
}

/// A finder for each pattern. As with a matcher, each gets its own time limit and its own cold cache.
struct OneByOne<'a, F> {
    snakes: &'a Snakes,
    finders: Vec<F>,
    find_all: fn(&F, &Shape, &mut Watch) -> Vec<Occurrence>,
}

impl<'a, F: 'static> OneByOne<'a, F> {
    fn prepare(
        snakes: &'a Snakes,
        finder: impl Fn(&[Shape]) -> Result<F, Unsupported>,
        find_all: fn(&F, &Shape, &mut Watch) -> Vec<Occurrence>,
    ) -> Preparation<'a> {
        let finders = snakes.patterns.chunks(1).map(finder).collect::<Result<_, _>>()?;
        Ok(Box::new(Self { snakes, finders, find_all }))
    }
}

impl<F> Prepared for OneByOne<'_, F> {
    fn search(&self, watch: &mut Watch, found: &mut MatchBuffer) -> ControlFlow<()> {
        for (offset, shape) in self.snakes.shapes_with_offsets() {
            for (pattern, finder) in self.finders.iter().enumerate() {
                watch.announce(&[cast_slice(shape.turns())]);
                for at in (self.find_all)(finder, shape, watch) {
                    found.push(to_match(offset, Occurrence { pattern, ..at }))?;
                }
            }
        }
        Continue(())
    }
}
