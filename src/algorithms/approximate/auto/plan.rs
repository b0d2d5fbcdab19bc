//! Choosing the groups and their filters, by expected cost.

use std::sync::OnceLock;

use super::super::prelude::*;
use super::costs::{Cost, Costs};
use super::filter::{
    ExactPieces, Filter, Keys, Method, Neighbours, PatternLanes, Samples, Sampling,
};
use super::{Pattern, Problem, Settings};
use crate::algorithms::AutoSet;
use crate::approximate::SymbolSets;
use crate::symbol::narrow;

/// A group has the cheapest filter of each of these kinds, if that may pay. They are tried in this order:
/// each passes less than the one before it on a text that is unlike what was expected.
const KINDS: [&[Method]; 3] =
    [&[Method::Samples], &[Method::Pieces, Method::Neighbours], &[Method::Lanes]];
pub const MAX_FILTERS: usize = KINDS.len();
/// The most errors in a piece. With more, the neighbours are too many.
const MAX_PIECE_ERRORS: usize = 2;
/// Degenerate letters may make the keys this many times as numerous.
const MAX_KEY_GROWTH: f64 = 16.0;
/// A filter is tried if its candidates, at this share of their expected cost, leave it the cheapest. The
/// text then shows whether it pays. A scan for mismatches is too quick for such a gamble.
const HOPE: f64 = 0.1;
/// Samples often fail on natural text, and then two filters are built. So they go before another only if their
/// pass is this many times cheaper.
const SAMPLES_LEAD: f64 = 2.0;

/// Patterns that are searched for together.
#[derive(Clone)]
pub struct Group<S: Symbol> {
    /// By ascending length.
    pub patterns: Vec<Pattern<S>>,
    /// In the order in which they are tried. If all fail, each pattern is scanned for.
    pub filters: Vec<Attempt<S>>,
}

#[derive(Clone)]
pub struct Attempt<S: Symbol> {
    choice: Choice,
    /// A group's later filters are built only when the first has failed. `None` if it would be too large.
    filter: OnceLock<Option<Filter<S>>>,
    /// What its candidates may cost for each end, before the next way of searching is cheaper.
    pub allowance: f64,
}

impl<S: Symbol> Attempt<S> {
    pub fn filter(
        &self,
        planner: &Planner,
        patterns: &[Pattern<S>],
        sets: &SymbolSets<S>,
    ) -> Option<&Filter<S>> {
        self.filter.get_or_init(|| planner.filter(self.choice, patterns, sets)).as_ref()
    }
}

/// A filter that is not yet built.
#[derive(Clone, Copy)]
enum Choice {
    Pieces,
    Neighbours(Keys),
    /// With the bytes in a lane.
    Lanes(usize),
    Samples(Sampling),
}

impl Choice {
    fn method(self) -> Method {
        match self {
            Self::Pieces => Method::Pieces,
            Self::Neighbours(_) => Method::Neighbours,
            Self::Lanes(_) => Method::Lanes,
            Self::Samples(_) => Method::Samples,
        }
    }
}

/// What the costs depend on. Each pattern counts as the group's shortest.
#[derive(Clone, Copy)]
struct Outline {
    m: usize,
    count: usize,
    is_plain: bool,
}

impl Outline {
    fn of<S: Symbol>(group: &[Pattern<S>]) -> Self {
        Self { m: group[0].len(), count: group.len(), is_plain: group[0].is_plain }
    }
}

#[derive(Clone)]
pub struct Planner {
    problem: Problem,
    settings: Settings,
    /// Of the bytes in the patterns.
    frequencies: Box<[u32; 256]>,
    pub costs: Costs,
}

impl Planner {
    pub fn new<S: Symbol>(
        problem: Problem,
        settings: Settings,
        patterns: &[&[S]],
        sets: &SymbolSets<S>,
    ) -> Self {
        let mut frequencies = Box::new([0; 256]);
        for letter in patterns.iter().copied().flatten() {
            if let [symbol] = sets.of(letter) {
                frequencies[usize::from(narrow(*symbol))] += 1;
            }
        }
        let costs = Costs::new(problem, size_of::<S>(), &frequencies);
        Self { problem, settings, frequencies, costs }
    }

    pub fn groups<S: Symbol>(
        &self,
        mut patterns: Vec<Pattern<S>>,
        sets: &SymbolSets<S>,
    ) -> Result<Vec<Group<S>>, Unsupported> {
        patterns.sort_unstable_by_key(|own| (own.is_plain, own.len(), own.number));
        let mut groups = Vec::new();
        while !patterns.is_empty() {
            let patterns = patterns.split_off(patterns.len() - self.last_group(&patterns));
            let filters = self.attempts(Outline::of(&patterns));
            let first = filters.first().and_then(|first| first.filter(self, &patterns, sets));
            if first.is_none() && self.settings.method.is_some_and(|own| own != Method::Scan) {
                return Err(Unsupported::new("that filter cannot take these patterns and errors"));
            }
            groups.push(Group { patterns, filters });
        }
        Ok(groups)
    }

    /// How many of the last patterns make a group. It takes in those of the next shorter length as long as
    /// that is cheaper than giving them a group of their own.
    fn last_group<S: Symbol>(&self, patterns: &[Pattern<S>]) -> usize {
        let runs = patterns.chunk_by(|a, b| (a.is_plain, a.len()) == (b.is_plain, b.len()));
        let mut runs = runs.rev().map(Outline::of);
        let mut group = runs.next().expect("there is a pattern");
        for run in runs.take_while(move |run| run.is_plain == group.is_plain) {
            let joined = Outline { count: group.count + run.count, ..run };
            if self.least_cost(joined) > 1.01 * (self.least_cost(group) + self.least_cost(run)) {
                break;
            }
            group = joined;
        }
        group.count
    }

    fn least_cost(&self, group: Outline) -> f64 {
        let scan = self.costs.unfiltered(group.m, group.count);
        self.choices(group).map(|(_, cost)| cost.total).fold(scan.total, f64::min)
    }

    /// The filters that can take a group.
    fn choices(&self, group: Outline) -> impl Iterator<Item = (Choice, Cost)> {
        let (problem, costs, Outline { m, count, is_plain }) = (self.problem, self.costs, group);
        let pieces = is_plain.then(|| (Choice::Pieces, costs.pieces(m, count)));
        let neighbours = (0..=problem.k.min(MAX_PIECE_ERRORS))
            .filter_map(move |errors| Keys::new(problem, m, errors, costs.code_bits()))
            .filter(move |&keys| costs.key_count(count, keys) <= Keys::MAX_COUNT as f64)
            .map(move |keys| (Choice::Neighbours(keys), costs.neighbours(m, count, keys)));
        let lanes = [1, 2, 4, 8].into_iter().filter(move |width| problem.k < 8 * width);
        let lanes = lanes.map(move |width| (Choice::Lanes(width), costs.lanes(m, count, width)));
        let sampling = Sampling::new(problem, m).filter(|_| is_plain);
        let samples = sampling.map(|own| (Choice::Samples(own), costs.samples(m, count, own)));
        pieces.into_iter().chain(samples).chain(neighbours).chain(lanes)
    }

    fn cheapest(&self, group: Outline, methods: &[Method]) -> Option<(Choice, Cost)> {
        let own = self.choices(group).filter(|(choice, _)| methods.contains(&choice.method()));
        own.min_by(|(_, a), (_, b)| a.total.total_cmp(&b.total))
    }

    fn attempts<S: Symbol>(&self, group: Outline) -> Vec<Attempt<S>> {
        let attempt = |choice, allowance| Attempt { choice, filter: OnceLock::new(), allowance };
        if let Some(method) = self.settings.method {
            let only = self.cheapest(group, &[method]);
            return Vec::from_iter(only.map(|(choice, _)| attempt(choice, f64::INFINITY)));
        }
        let scan = self.costs.unfiltered(group.m, group.count);
        let hope = if self.problem.errors == Errors::Edits { HOPE } else { 1.0 };
        let (mut attempts, mut next_cost) = (Vec::new(), scan.total);
        for methods in KINDS.into_iter().rev() {
            let needs_lead = methods == [Method::Samples] && !attempts.is_empty();
            let lead = if needs_lead { SAMPLES_LEAD } else { 1.0 };
            if let Some((choice, Cost { pass, total })) = self.cheapest(group, methods)
                && pass < scan.pass
                && lead * pass + hope * (total - pass) < next_cost
            {
                attempts.insert(0, attempt(choice, next_cost - pass));
                next_cost = next_cost.min(total);
            }
        }
        attempts
    }

    /// `None` if its tables would be too large.
    fn filter<S: Symbol>(
        &self,
        choice: Choice,
        patterns: &[Pattern<S>],
        sets: &SymbolSets<S>,
    ) -> Option<Filter<S>> {
        let Self { problem, settings: Settings { instructions, .. }, .. } = *self;
        Some(match choice {
            Choice::Pieces => {
                let pieces = ExactPieces::new(problem, AutoSet { instructions }, patterns);
                Filter::Pieces(Box::new(pieces.ok()?))
            }
            Choice::Neighbours(keys) => {
                let most = MAX_KEY_GROWTH * self.costs.key_count(patterns.len(), keys);
                let most = (most as usize).clamp(1 << 16, Keys::MAX_COUNT);
                let own = Neighbours::new(problem, (keys, most), &self.frequencies, patterns, sets);
                Filter::Neighbours(Box::new(own?))
            }
            Choice::Samples(sampling) => Filter::Samples(Samples::new(problem, sampling, patterns)),
            Choice::Lanes(width) => {
                Filter::Lanes(PatternLanes::new(problem, width, patterns, sets))
            }
        })
    }
}
