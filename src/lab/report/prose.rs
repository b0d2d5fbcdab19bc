//! What a report says in sentences. The page and the summary say the same.

use super::analysis::ranking::Ranking;
use super::answer::Answer;
use super::cautions::cautions;
use super::findings::findings;
use crate::lab::results::Run;

pub struct Prose {
    pub answer: Answer,
    pub findings: Vec<String>,
    pub cautions: Vec<String>,
}

impl Prose {
    pub fn of(run: &Run, rankings: &[Ranking]) -> Self {
        Self {
            answer: Answer::of(run, rankings),
            findings: findings(run, rankings),
            cautions: cautions(run),
        }
    }
}
