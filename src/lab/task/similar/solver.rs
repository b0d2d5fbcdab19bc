//! The ways to find scaled and near copies.

use std::any::Any;
use std::mem::take;
use std::ops::ControlFlow::{self, Continue};

use bytemuck::cast_slice;

use crate::lab::searcher::{
    Delivery, Lookup, MatchBuffer, Recorder, Searcher, Searchers, Tables, Texts, Watch, with_probe,
};
use crate::lab::task::snake::{Snakes, to_match};
use crate::lab::task::solving::{index_together, require_positions};
use crate::lab::task::{Input, Lengths, Preparation, Prepared, Reduction, Specialist};
use crate::matcher::texts::Batch;
use crate::matcher::{About, Unsupported};
use crate::snake::naive::EveryRun;
use crate::snake::{Occurrence, Proportions, Ratios, Shape, TolerantFinder, each_once};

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
    /// Of each shape.
    ratios: Vec<Ratios>,
    /// Of all the ratios, if the searcher is an index.
    index: Option<(Batch<u64>, Tables)>,
}

fn prepare<'a>(
    searchers: &'a Searchers,
    input: &'a dyn Input,
    recorder: Option<&mut Recorder>,
) -> Preparation<'a> {
    require_positions(searchers)?;
    let (searcher, snakes) = (searchers.on(), input.of_type::<Snakes>());
    let (proportions, words) = Proportions::of(&snakes.patterns, snakes.mirror)?;
    let tables = searcher.prepare(&words, 0)?;
    let ratios = Vec::from_iter(snakes.shapes.iter().map(|shape| proportions.ratios(shape)));
    let texts = Vec::from_iter(ratios.iter().map(|own| &own.text[..]));
    let index =
        searchers.is_index().then(|| index_together(searcher, &texts, recorder)).transpose()?;
    Ok(Box::new(OnRatios { searcher, snakes, proportions, words, tables, ratios, index }))
}

impl OnRatios<'_> {
    /// Adds the runs on each of `text`'s shapes to that shape's list. The first has the number `first`.
    fn find_runs(
        &self,
        first: usize,
        text: Texts<u64>,
        index: &dyn Any,
        watch: &mut Watch,
        runs: &mut [Vec<Occurrence>],
    ) {
        let (shapes, ratios) = (&self.snakes.shapes[first..], &self.ratios[first..]);
        let memory = &[cast_slice(&ratios[0].segments), cast_slice(text.symbols())];
        let (patterns, tables) = (&self.words, &*self.tables);
        let lookup = &Lookup { patterns, errors: 0, tables, text, index, memory };
        let search = |words: &mut MatchBuffer| self.searcher.search(lookup, watch, words);
        let _ = MatchBuffer::run(Delivery::InBulk, search, &mut |words| {
            for word in words {
                let own = text.number_at(word.position);
                let (number, at) = (word.pattern as usize, word.position - text.range(own).start);
                let run = self.proportions.occurrence(&shapes[own], &ratios[own], number, at);
                runs[own].extend(run);
            }
            Continue(())
        });
    }
}

impl Prepared for OnRatios<'_> {
    fn search(&self, watch: &mut Watch, found: &mut MatchBuffer) -> ControlFlow<()> {
        let mut runs = vec![Vec::new(); self.ratios.len()];
        if let Some((all, index)) = &self.index {
            self.find_runs(0, all.texts(), &**index, watch, &mut runs);
        }
        for (number, (offset, _)) in self.snakes.shapes_with_offsets().enumerate() {
            if self.index.is_none() {
                let text = Texts::one(&self.ratios[number].text);
                self.find_runs(number, text, &(), watch, &mut runs[number..]);
            }
            let own = each_once(take(&mut runs[number]));
            own.into_iter().try_for_each(|at| found.push(to_match(offset, at)))?;
        }
        Continue(())
    }

    fn searched(&self) -> Option<Lengths> {
        Some(Lengths {
            texts: self.ratios.iter().map(|own| own.text.len()).collect(),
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
