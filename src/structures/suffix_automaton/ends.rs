//! The positions at which each state's factors end.
//!
//! Those positions are the lengths of the text's prefixes in the state's subtree of suffix links. The
//! prefixes are stored in depth-first order of that tree, so each state's positions form one span. A
//! prefix longer than every repeated factor is a *leaf*, which needs no span: it ends only at its own
//! length. The other states are *inner*.

use super::dawg::{Dawg, FIRST_CLONE, Factors};
use crate::structures::buckets::bucket_bounds;
use crate::structures::prefetch::prefetch;
use crate::structures::transitions::State;
use crate::symbol::Symbol;

/// How many states ahead a pass prefetches. Chosen by the experiment `indexes`.
const AHEAD: usize = 16;

#[derive(Clone, Debug)]
pub struct Ends {
    positions: Vec<u32>,
    /// The part of `positions` for each inner prefix, and then for each clone.
    spans: Vec<Span>,
    inner_prefixes: State,
}

/// The `len` entries before index `stop`.
#[derive(Clone, Copy, Debug, Default)]
struct Span {
    stop: u32,
    len: u32,
}

impl Ends {
    pub fn new<S: Symbol>(dawg: &Dawg<S>) -> Self {
        let links = (1..=dawg.last()).map(|prefix| dawg.factors(prefix).link);
        let longest_repeat = (links.filter(|&link| link < FIRST_CLONE))
            .chain(dawg.clones().map(|clone| dawg.factors(clone).longest))
            .max();
        let inner_prefixes = longest_repeat.unwrap_or(0) + 1;
        let index = |state: State| span_index(state, inner_prefixes);
        let inner = by_length(dawg, inner_prefixes);
        let parent = |leaf: State| index(dawg.factors(leaf.min(dawg.last())).link);
        let prefetch_pair = |spans: &[Span], k: usize| {
            let (state, link) = inner[k.min(inner.len() - 1)];
            prefetch(spans, index(state));
            prefetch(spans, index(link));
        };

        // Count the prefixes in each subtree, children first.
        let mut spans = vec![Span::default(); inner.len()];
        spans[..inner_prefixes as usize].iter_mut().for_each(|span| span.len = 1);
        for leaf in inner_prefixes..=dawg.last() {
            prefetch(&spans, parent(leaf + AHEAD as State));
            spans[parent(leaf)].len += 1;
        }
        for (k, &(state, link)) in inner.iter().enumerate().skip(1).rev() {
            prefetch_pair(&spans, k.saturating_sub(AHEAD));
            spans[index(link)].len += spans[index(state)].len;
        }
        // Lay the spans out, parents first. Until all of a span is placed, `stop` is its first free
        // index. `positions[0]` is the empty prefix, which belongs to the initial state.
        let mut positions = vec![0; dawg.last() as usize + 1];
        spans[0].stop = 1;
        for (k, &(state, link)) in inner.iter().enumerate().skip(1) {
            prefetch_pair(&spans, k + AHEAD);
            let (own, parent) = (index(state), index(link));
            spans[own].stop = spans[parent].stop;
            spans[parent].stop += spans[own].len;
            if state < FIRST_CLONE {
                positions[spans[own].stop as usize] = state;
                spans[own].stop += 1;
            }
        }
        for leaf in inner_prefixes..=dawg.last() {
            prefetch(&spans, parent(leaf + 2 * AHEAD as State));
            prefetch(&positions, spans[parent(leaf + AHEAD as State)].stop as usize);
            let stop = &mut spans[parent(leaf)].stop;
            positions[*stop as usize] = leaf;
            *stop += 1;
        }
        Self { positions, spans, inner_prefixes }
    }

    /// The ends of a state's factors, or none if there is no state.
    pub fn of(&self, state: Option<State>) -> impl ExactSizeIterator<Item = u32> + use<'_> {
        let leaf = state.filter(|state| (self.inner_prefixes..FIRST_CLONE).contains(state));
        let Span { stop, len } = match state {
            None => Span::default(),
            Some(_) if leaf.is_some() => Span { stop: 1, len: 1 },
            Some(state) => self.spans[span_index(state, self.inner_prefixes)],
        };
        let ends = &self.positions[(stop - len) as usize..stop as usize];
        ends.iter().map(move |&end| leaf.unwrap_or(end))
    }
}

#[inline(always)]
fn span_index(state: State, inner_prefixes: State) -> usize {
    state.checked_sub(FIRST_CLONE).map_or(state, |clone| inner_prefixes + clone) as usize
}

/// The inner states with their links, by ascending length, so each comes after its link. A counting
/// sort.
fn by_length<S: Symbol>(dawg: &Dawg<S>, inner_prefixes: State) -> Vec<(State, State)> {
    let inner = || (0..inner_prefixes).chain(dawg.clones());
    let lengths = inner().map(|state| dawg.factors(state).longest as usize);
    let mut next_slot = bucket_bounds(lengths, inner_prefixes as usize);
    let mut order = vec![(0, 0); next_slot[inner_prefixes as usize] as usize];
    inner().for_each(|state| {
        let Factors { longest, link } = dawg.factors(state);
        order[next_slot[longest as usize] as usize] = (state, link);
        next_slot[longest as usize] += 1;
    });
    order
}
