//! Choosing the groups and their filters, by expected cost.

use fearless_simd::Level;

use super::chains::Chains;
use super::filter::{Filter, Grams, Layout, Letters, Shuffles, Skip};
use super::group::Group;
use super::patterns::{Tail, last_word};
use crate::symbol::Symbol;

/// A group may start at these lengths. The bound on reads counts on there being three.
const CUTS: [usize; 3] = [2, 4, Skip::SHORTEST];
/// For each byte of a wide symbol.
const NARROWING_COST: f64 = 0.15;

/// A filter whose large tables are not yet built.
#[derive(Clone)]
enum Choice {
    Shuffles(Shuffles),
    Grams(Layout),
    Skip,
}

#[derive(Clone)]
struct Plan<'a> {
    cost: f64,
    choice: Choice,
    buckets: Vec<&'a [Tail]>,
}

/// The groups for the patterns that have these `numbers`.
pub fn groups<S: Symbol>(level: Level, patterns: &[&[S]], numbers: Vec<u32>) -> Vec<Group> {
    let tails = numbers.into_iter().map(|number| Tail::new(patterns[number as usize], number));
    let mut tails = Vec::from_iter(tails);
    sort(&mut tails);
    let planner = Planner { level, width: size_of::<S>(), letters: Letters::of(&tails) };
    let build = |Plan { choice, buckets, .. }| {
        let filter = match choice {
            Choice::Shuffles(shuffles) => Filter::Shuffles(shuffles),
            Choice::Grams(layout) => Filter::Grams(Grams::new(layout, &buckets)),
            Choice::Skip => {
                let own = buckets[0].iter().map(|tail| patterns[tail.number as usize]);
                Filter::Skip(Skip::new(&Vec::from_iter(own)))
            }
        };
        Group { filter, chains: Chains::new(&buckets) }
    };
    planner.in_groups(&tails).into_iter().map(build).collect()
}

/// By length, as far as a tail knows it. Among few patterns, those that end alike come together, so
/// that they share a bucket.
fn sort(tails: &mut [Tail]) {
    if tails.len() <= Shuffles::MAX_PATTERNS {
        tails.sort_unstable_by_key(|tail| (tail.known(), last_word(&tail.bytes)));
    } else {
        tails.sort_unstable_by_key(Tail::known);
    }
}

struct Planner {
    level: Level,
    /// The size of a symbol in bytes.
    width: usize,
    letters: Letters,
}

impl Planner {
    /// The cheapest way to cut `tails` into groups.
    fn in_groups<'a>(&self, tails: &'a [Tail]) -> Vec<Plan<'a>> {
        let mut cuts = vec![0];
        cuts.extend(CUTS.map(|cut| tails.partition_point(|tail| tail.known() < cut)));
        cuts.push(tails.len());
        cuts.dedup();
        // For each cut, the cheapest groups of the tails before it.
        let mut best: Vec<Vec<Plan>> = vec![Vec::new()];
        for &end in &cuts[1..] {
            let ways = best
                .iter()
                .zip(&cuts)
                .map(|(earlier, &start)| (earlier, self.in_one_group(&tails[start..end])));
            let cost = |(earlier, last): &(&Vec<Plan>, Plan)| {
                last.cost + earlier.iter().map(|plan| plan.cost).sum::<f64>()
            };
            let (earlier, last) =
                ways.min_by(|a, b| cost(a).total_cmp(&cost(b))).expect("one starts at 0");
            best.push(earlier.iter().cloned().chain([last]).collect());
        }
        best.pop().expect("it was never empty")
    }

    fn in_one_group<'a>(&self, tails: &'a [Tail]) -> Plan<'a> {
        let narrowing = if self.width > 1 { NARROWING_COST * self.width as f64 } else { 0.0 };
        let (cost, layout, buckets) = Layout::choose(tails, &self.letters);
        let mut best = Plan { cost: cost + narrowing, choice: Choice::Grams(layout), buckets };
        if let Some(cost) = Skip::cost(tails, self.width).filter(|&cost| cost < best.cost) {
            best = Plan { cost, choice: Choice::Skip, buckets: vec![tails] };
        }
        let cheaper = Shuffles::choose(self.level, tails, &self.letters, best.cost - narrowing);
        cheaper.map_or(best, |(cost, shuffles, buckets)| Plan {
            cost: cost + narrowing,
            choice: Choice::Shuffles(shuffles),
            buckets,
        })
    }
}
