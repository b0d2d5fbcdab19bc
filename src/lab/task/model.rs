//! Tasks that loosen another one's idea of a match.

use std::any::Any;
use std::ops::ControlFlow;

use super::{Input, InputFile, Lengths, Task, Visit};
use crate::lab::random::Random;
use crate::lab::searcher::Match;

/// A looser kind of match, such as one with errors. Its inputs come from the families of the `exact`
/// task. Its *slack* is how far off a match may be.
#[derive(Clone, Copy)]
pub struct Model {
    /// As experiments write it.
    pub name: &'static str,
    pub exact: &'static Task,
    /// The axis that gives the slack, if it has one.
    pub slack_axis: Option<&'static str>,
    /// Converts the exact task's input, given the slack. It gets random numbers if the patterns were cut
    /// from the text, so that it can plant errors in them.
    pub adapt: Adapt,
    /// [`Input::reference`], given what `adapt` made and the slack.
    pub reference: fn(&dyn Input, usize, Visit) -> ControlFlow<()>,
    pub describe: fn(&dyn Input, Match) -> String,
    /// [`Input::shortest_match`], given m and the slack.
    pub shortest_match: fn(usize, usize) -> usize,
}

type Adapt = fn(Box<dyn Input>, usize, Option<Random>) -> Box<dyn Input>;

impl Model {
    /// A model that differs from `exact` only in its right answer.
    pub const fn new(
        name: &'static str,
        exact: &'static Task,
        reference: fn(&dyn Input, usize, Visit) -> ControlFlow<()>,
    ) -> Self {
        Self {
            name,
            exact,
            slack_axis: None,
            adapt: |input, _, _| input,
            reference,
            describe: |input, found| input.describe(found),
            shortest_match: |m, _| m,
        }
    }
}

impl Task {
    /// The task whose inputs the families make for this one.
    pub fn exact(&'static self) -> &'static Self {
        self.model.map_or(self, |model| model.exact)
    }

    pub fn slack_axis(&self) -> Option<&'static str> {
        self.model?.slack_axis
    }

    /// Makes this task's input from the exact task's. For `random`, see [`Model::adapt`].
    pub fn loosen(
        &self,
        exact: Box<dyn Input>,
        slack: usize,
        random: Option<Random>,
    ) -> Box<dyn Input> {
        let Some(model) = self.model else { return exact };
        Box::new(Loosened { inner: (model.adapt)(exact, slack, random), slack, model })
    }
}

struct Loosened {
    inner: Box<dyn Input>,
    slack: usize,
    model: Model,
}

impl Input for Loosened {
    fn data(&self) -> &dyn Any {
        self.inner.data()
    }

    fn lengths(&self) -> Lengths {
        self.inner.lengths()
    }

    fn pattern_count(&self) -> usize {
        self.inner.pattern_count()
    }

    fn slack(&self) -> usize {
        self.slack
    }

    fn shortest_match(&self, m: usize) -> usize {
        (self.model.shortest_match)(m, self.slack)
    }

    fn reference(&self, visit: Visit) -> ControlFlow<()> {
        (self.model.reference)(&*self.inner, self.slack, visit)
    }

    fn describe(&self, found: Match) -> String {
        (self.model.describe)(&*self.inner, found)
    }

    fn is_ordered(&self) -> bool {
        self.inner.is_ordered()
    }

    fn memory(&self) -> Vec<&[u8]> {
        self.inner.memory()
    }

    fn files(&self) -> Vec<InputFile<'_>> {
        let mut files = self.inner.files();
        if let Some(axis) = self.model.slack_axis {
            files.push((format!("{axis}.txt"), Box::new(|out| writeln!(out, "{}", self.slack))));
        }
        files
    }

    fn with_patterns(&self, numbers: &[usize]) -> Option<Box<dyn Input>> {
        Some(Box::new(Self { inner: self.inner.with_patterns(numbers)?, ..*self }))
    }
}
