//! Who is best among several, by the verdict on each against the one with the best value.

use crate::lab::results::ratio::{Margin, Ratio, Verdict};

pub struct Contest<T> {
    /// The one with the best value, and then those that are equal to it.
    pub best: Vec<T>,
    /// Those that are shown to be neither equal to it nor worse.
    pub undecided: Vec<T>,
    /// The first that is worse, and the factor by which it is.
    pub lead: Option<(T, f64)>,
}

impl<T: Copy> Contest<T> {
    /// `field` is sorted best first. `cost_over` gives its first argument's cost over its second's.
    pub fn new(field: &[T], cost_over: impl Fn(T, T) -> Ratio, margin: Margin) -> Self {
        let best = Vec::from_iter(field.first().copied());
        let mut contest = Self { best, undecided: Vec::new(), lead: None };
        for &entrant in field.iter().skip(1) {
            let ratio = cost_over(entrant, field[0]);
            match ratio.verdict(margin) {
                Verdict::Equal => contest.best.push(entrant),
                Verdict::Slower => _ = contest.lead.get_or_insert((entrant, ratio.value)),
                Verdict::Faster | Verdict::Undecided => contest.undecided.push(entrant),
            }
        }
        contest
    }

    /// The best, unless another is undecided.
    pub fn winners(&self) -> &[T] {
        if self.undecided.is_empty() { &self.best } else { &[] }
    }

    /// All that may be the best.
    pub fn candidates(&self) -> Vec<T> {
        [&self.best[..], &self.undecided].concat()
    }
}
