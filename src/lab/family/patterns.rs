//! Where a case's patterns come from.

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::data::with_contents;
use super::{Case, Random, absent};
use crate::lab::formats::pattern_list::{Doubt, Layout, PatternList};
use crate::lab::task::Input;
use crate::lab::task::find::Words;
use crate::symbol::Symbol;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum PatternsFrom {
    /// The family's own, or else cut from the text at random.
    #[default]
    Family,
    /// Patterns that resemble the text, but do not occur in it.
    Absent,
    /// A file with one pattern on each line, or in each record.
    File(String),
    /// A file whose lines are the patterns, whatever they look like.
    Lines(String),
}

impl PatternsFrom {
    pub fn file(&self) -> Option<&str> {
        if let Self::File(name) | Self::Lines(name) = self { Some(name) } else { None }
    }
}

/// Why a case cannot be measured, as when its text has no pattern of the kind that is asked for. It is
/// skipped, and the run goes on.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unmeasurable(pub String);

impl Case {
    /// `None` unless the patterns come from a file.
    fn pattern_list(&self) -> Result<Option<PatternList>> {
        let Some(name) = self.patterns_from.file() else { return Ok(None) };
        with_contents(&self.data.join(name), |source| {
            if matches!(self.patterns_from, PatternsFrom::Lines(_)) {
                return PatternList::read(source, Layout::Lines).map(Some);
            }
            let list = PatternList::read(source, Layout::Detected)?;
            let Some(Doubt { cause, .. }) = list.doubt() else { return Ok(Some(list)) };
            bail!(
                "{cause}; save only the patterns, one on each line and as UTF-8, or write \
                 `patterns_from: Lines(..)` to take each line as it is"
            )
        })
    }

    /// If the patterns come from a file, sets `patterns` and m from it. `patterns` is the number of its
    /// patterns that are used, from the first on, and m is the length of the longest of those.
    pub(super) fn take_sizes_from_list(&mut self) -> Result<()> {
        let Some(PatternList { patterns: all, .. }) = self.pattern_list()? else { return Ok(()) };
        let most = all.len();
        let wanted = *self.sizes.entry("patterns".into()).or_insert(most);
        ensure!(wanted <= most, "`patterns` can be at most {most}, the number in the file");
        let longest = all[..wanted].iter().map(Vec::len).max().unwrap_or(0);
        let m = *self.sizes.entry("m".into()).or_insert(longest);
        ensure!(m == longest, "leave out `m`: the patterns' lengths come from their file");
        Ok(())
    }

    /// Replaces the patterns of `words` if the case asks for absent ones, or for those of a file.
    pub(super) fn choose_patterns<S: Symbol + Ord + Default + From<u8>>(
        &self,
        words: &mut Words<S>,
        in_upper_case: bool,
    ) -> Result<()> {
        if self.patterns_from == PatternsFrom::Absent {
            words.patterns = absent::patterns(words, self.m(), self.patterns(), &mut self.cuts())?;
        } else if let Some(list) = self.pattern_list()? {
            let symbol =
                |&byte: &u8| S::from(if in_upper_case { byte.to_ascii_uppercase() } else { byte });
            let spell = |line: &Vec<u8>| line.iter().map(symbol).collect();
            words.patterns = list.patterns[..self.patterns()].iter().map(spell).collect();
        }
        Ok(())
    }

    /// Cuts the patterns from the texts at random. Every place in every text is equally likely.
    pub(super) fn cut_patterns(&self, input: &mut dyn Input) -> Result<()> {
        let (m, mut random) = (self.sizes["m"], self.cuts());
        // The places are numbered through all the texts, and `firsts` has each text's first number.
        let (mut firsts, mut total) = (Vec::new(), 0);
        for places in input.places(m) {
            firsts.push(total);
            total += places;
        }
        let too_short = format!("no record or shape is long enough to cut m = {m} from");
        ensure!(total > 0, Unmeasurable(too_short));
        let place = |_| {
            let number = random.below(total);
            let text = firsts.partition_point(|&first| first <= number) - 1;
            (text, number - firsts[text])
        };
        input.cut_patterns(&Vec::from_iter((0..self.patterns()).map(place)), m);
        Ok(())
    }

    /// The random numbers for choosing patterns, and for planting errors in them.
    pub(super) fn cuts(&self) -> Random {
        Random::new(self.seed, &format!("cuts/{}/{}", self.sizes["n"], self.sizes["m"]))
    }
}
