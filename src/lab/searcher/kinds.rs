//! How each kind of algorithm goes through the patterns and the pieces.
//!
//! A set matcher searches each piece for all the patterns at once, and one with errors gets all the pieces
//! too. The others search all the pieces for one pattern before they start on the next. Indexes are in `index.rs`.

use std::ops::ControlFlow::{self, Continue};

use super::{Kind, Lookup, Match, MatchBuffer, Searcher, Tables, Watch, own, with_probe};
use crate::approximate::{self, ApproximateMatcher, ApproximateSetMatcher, Errors, SymbolSets};
use crate::lab::results::Prepares;
use crate::matcher::{AllAtOnce, EachPattern, Engine, Matcher, SetMatcher, Unsupported};
use crate::symbol::Symbol;

impl<S: Symbol, M: Matcher<S> + Send + Sync + 'static> Searcher<S> for EachPattern<M> {
    fn kind(&self) -> Kind {
        Kind { prepares: Prepares::EachPattern, errors: None }
    }

    fn prepare(&self, patterns: &[Vec<S>], _: usize) -> Result<Tables, Unsupported> {
        Ok(Box::new(Engine::prepare(self, patterns)?))
    }

    fn search(
        &self,
        lookup: &Lookup<S>,
        watch: &mut Watch,
        found: &mut MatchBuffer,
    ) -> ControlFlow<()> {
        let tables: &Vec<Option<M::Tables>> = own(lookup.tables);
        for (number, pattern) in lookup.patterns.iter().enumerate() {
            watch.announce(lookup.memory);
            let tables = tables[number].as_ref();
            for (offset, piece) in lookup.text.pieces() {
                let found = &mut *found;
                let found = &mut move |start| found.push(Match::new(number, offset + start, 0));
                with_probe!(watch.recorder, |probe| {
                    self.search_one(tables, pattern, piece, probe, found)
                })?;
            }
        }
        Continue(())
    }

    fn count(&self, lookup: &Lookup<S>, watch: &mut Watch, counts: &mut [u64]) {
        let tables: &Vec<Option<M::Tables>> = own(lookup.tables);
        for (number, pattern) in lookup.patterns.iter().enumerate() {
            watch.announce(lookup.memory);
            let tables = tables[number].as_ref();
            for (_, piece) in lookup.text.pieces() {
                counts[number] += with_probe!(watch.recorder, |probe| {
                    self.count_one(tables, pattern, piece, probe)
                }) as u64;
            }
        }
    }
}

impl<S: Symbol, A: SetMatcher<S> + Send + Sync + 'static> Searcher<S> for AllAtOnce<A> {
    fn kind(&self) -> Kind {
        Kind { prepares: Prepares::AllPatterns, errors: None }
    }

    fn prepare(&self, patterns: &[Vec<S>], _: usize) -> Result<Tables, Unsupported> {
        Ok(Box::new(Engine::prepare(self, patterns)?))
    }

    fn search(
        &self,
        lookup: &Lookup<S>,
        watch: &mut Watch,
        found: &mut MatchBuffer,
    ) -> ControlFlow<()> {
        let patterns = (lookup.patterns, own(lookup.tables));
        // Not `announce`, as the engine records `Event::Begin` itself.
        (watch.begin)(lookup.memory);
        for (offset, piece) in lookup.text.pieces() {
            let found = &mut |number, start| found.push(Match::new(number, offset + start, 0));
            with_probe!(watch.recorder, |probe| {
                Engine::search(self, patterns, (piece, &()), probe, found)
            })?;
        }
        Continue(())
    }

    fn count(&self, lookup: &Lookup<S>, watch: &mut Watch, counts: &mut [u64]) {
        let tables = own(lookup.tables);
        let add = &mut |number: usize, count: usize| counts[number] += count as u64;
        (watch.begin)(lookup.memory);
        for (_, piece) in lookup.text.pieces() {
            with_probe!(watch.recorder, |probe| {
                self.count_all(lookup.patterns, tables, piece, probe, add)
            });
        }
    }
}

/// The searcher of an [`ApproximateMatcher`].
#[derive(Clone)]
pub struct WithErrors<M>(pub M);

impl<S: Symbol, M: ApproximateMatcher<S> + Send + Sync + 'static> Searcher<S> for WithErrors<M> {
    fn kind(&self) -> Kind {
        Kind { prepares: Prepares::EachPattern, errors: Some(M::ERRORS) }
    }

    fn prepare(&self, patterns: &[Vec<S>], errors: usize) -> Result<Tables, Unsupported> {
        let mut tables = Vec::with_capacity(patterns.len());
        for pattern in patterns {
            approximate::refuse_too_many_errors(pattern.len(), errors)?;
            tables.push(self.0.prepare(pattern, errors)?);
        }
        Ok(Box::new(tables))
    }

    fn search(
        &self,
        lookup: &Lookup<S>,
        watch: &mut Watch,
        found: &mut MatchBuffer,
    ) -> ControlFlow<()> {
        let tables: &Vec<M::Tables> = own(lookup.tables);
        for (number, pattern) in lookup.patterns.iter().enumerate() {
            watch.announce(lookup.memory);
            let matcher = (&self.0, &tables[number]);
            for (offset, piece) in lookup.text.pieces() {
                let found = &mut *found;
                let found = &mut move |end: usize, distance| {
                    found.push(Match::new(
                        number,
                        position(M::ERRORS, pattern, offset + end),
                        distance,
                    ))
                };
                with_probe!(watch.recorder, |probe| {
                    approximate::search(matcher, pattern, lookup.errors, piece, probe, found)
                })?;
            }
        }
        Continue(())
    }
}

/// The searcher of an [`ApproximateSetMatcher`].
#[derive(Clone)]
pub struct SetWithErrors<M>(pub M);

impl<S: Symbol, M: ApproximateSetMatcher<S> + Send + Sync + 'static> Searcher<S>
    for SetWithErrors<M>
{
    fn kind(&self) -> Kind {
        Kind { prepares: Prepares::AllPatterns, errors: Some(M::ERRORS) }
    }

    fn prepare(&self, patterns: &[Vec<S>], errors: usize) -> Result<Tables, Unsupported> {
        self.prepare_with(patterns, &SymbolSets::new(), errors)
    }

    fn prepare_with(
        &self,
        patterns: &[Vec<S>],
        sets: &SymbolSets<S>,
        errors: usize,
    ) -> Result<Tables, Unsupported> {
        Ok(Box::new(approximate::prepare_set(&self.0, patterns, sets, errors)?))
    }

    fn search(
        &self,
        lookup: &Lookup<S>,
        watch: &mut Watch,
        found: &mut MatchBuffer,
    ) -> ControlFlow<()> {
        let patterns = lookup.patterns;
        let found = &mut move |number: usize, end, distance| {
            // A faulty matcher's answer is judged later.
            let pattern = patterns.get(number).map_or(&[][..], Vec::as_slice);
            found.push(Match::new(number, position(M::ERRORS, pattern, end), distance))
        };
        watch.announce(lookup.memory);
        with_probe!(watch.recorder, |probe| self.0.search(
            own(lookup.tables),
            lookup.text,
            probe,
            found
        ))
    }
}

/// The lab names a match with mismatches by its start.
#[inline(always)]
fn position<S>(errors: Errors, pattern: &[S], end: usize) -> usize {
    if errors == Errors::Mismatches { end.wrapping_sub(pattern.len()) } else { end }
}
