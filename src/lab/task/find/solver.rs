//! Words are searched as they are.

use std::ops::ControlFlow;

use bytemuck::cast_slice;

use super::Words;
use crate::approximate::Errors;
use crate::lab::searcher::{Lookup, MatchBuffer, Recorder, Searcher, Searchers, Tables, Watch};
use crate::lab::task::{Input, Preparation, Prepared, Reduction};
use crate::symbol::Symbol;

pub const fn reduction<S: Symbol>(errors: Option<Errors>) -> Reduction {
    Reduction { symbol_bytes: size_of::<S>(), errors, prepare: prepare::<S> }
}

struct PreparedWords<'a, S> {
    searcher: &'a dyn Searcher<S>,
    words: &'a Words<S>,
    errors: usize,
    tables: Tables,
    index: Tables,
}

fn prepare<'a, S: Symbol>(
    searchers: &'a Searchers,
    input: &'a dyn Input,
    recorder: Option<&mut Recorder>,
) -> Preparation<'a> {
    let (searcher, words, errors) = (searchers.on(), input.of_type::<Words<S>>(), input.slack());
    let tables = searcher.prepare(&words.patterns, errors)?;
    let index = searcher.index(words.texts(), recorder)?;
    Ok(Box::new(PreparedWords { searcher, words, errors, tables, index }))
}

impl<S: Symbol> PreparedWords<'_, S> {
    fn with_lookup<T>(&self, search: impl FnOnce(&Lookup<S>) -> T) -> T {
        search(&Lookup {
            patterns: &self.words.patterns,
            errors: self.errors,
            tables: &*self.tables,
            text: self.words.texts(),
            index: &*self.index,
            memory: &[cast_slice(&self.words.text)],
        })
    }
}

impl<S: Symbol> Prepared for PreparedWords<'_, S> {
    fn search(&self, watch: &mut Watch, found: &mut MatchBuffer) -> ControlFlow<()> {
        self.with_lookup(|lookup| self.searcher.search(lookup, watch, found))
    }

    fn count(&self, watch: &mut Watch, counts: &mut [u64]) {
        self.with_lookup(|lookup| self.searcher.count(lookup, watch, counts));
    }
}
