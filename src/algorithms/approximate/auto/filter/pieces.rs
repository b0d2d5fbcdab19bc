//! The filter on exact pieces: of k + 1 pieces of a pattern, one has no error, as in
//! [`Pigeonhole`](crate::algorithms::Pigeonhole).
//!
//! More is true. If the pieces are taken in pairs, then one pair has at most one error, or else a last piece
//! that has no partner has none. So most occurrences of a piece are ruled out by a look at the text beside
//! them. This is the first step of G. Navarro and R. Baeza-Yates's hierarchical verification, "Very fast
//! and simple approximate string matching", *Information Processing Letters* 72, 1999, 65–70.

use super::super::super::pigeonhole::piece;
use super::super::super::prelude::*;
use super::super::costs::{AUTO_SET_UNIT, OCCURRENCE};
use super::super::{Pattern, Problem};
use super::Candidates;
use crate::algorithms::AutoSet;
use crate::matcher::SetMatcher;
use crate::probe::Event;
use crate::symbol::narrow;

/// The symbols that are looked at beside a piece, with a byte for each in one word.
const BESIDE: usize = 8;
/// The most of its units that `auto-set` may spend for each charge that is allowed. The bound on reads counts
/// on it.
const UNITS_PER_CHARGE: usize = 24;

#[derive(Clone)]
pub struct ExactPieces<S: Symbol> {
    tables: <AutoSet as SetMatcher<S>>::Tables,
    pieces: Vec<Piece>,
}

#[derive(Clone)]
struct Piece {
    pattern: usize,
    /// Its candidate has `len` symbols, and ends `reach` after the piece's start.
    reach: usize,
    len: usize,
    /// From its start to the first of the symbols that are looked at. It is negative if they come before it.
    beside: isize,
    partner: Partner,
}

/// The symbols of a piece's partner, from the piece outwards, with the nearest in the lowest byte.
#[derive(Clone, Copy)]
struct Partner {
    bytes: u64,
    /// The bits of those bytes. They are one fewer than are looked at, as the text may have an insertion.
    bits: u64,
}

impl Partner {
    fn new<'a, S: Symbol>(outwards: impl Iterator<Item = &'a S>) -> Self {
        let (mut bytes, mut bits) = ([0; BESIDE], [0; BESIDE]);
        for (i, &symbol) in outwards.take(BESIDE - 1).enumerate() {
            (bytes[i], bits[i]) = (narrow(symbol), u8::MAX);
        }
        Self { bytes: u64::from_le_bytes(bytes), bits: u64::from_le_bytes(bits) }
    }

    /// Whether `text` starts with these bytes, but for one edit. That may as well be at the first difference.
    #[inline(always)]
    fn is_near(self, text: u64) -> bool {
        let Self { bytes, bits } = self;
        let first_difference = ((bytes ^ text) | !bits).trailing_zeros() / 8;
        let from_there = bits & u64::MAX << (8 * first_difference);
        let after_it = bits & from_there << 8;
        let is_replaced = (bytes ^ text) & after_it == 0;
        let is_deleted = (bytes ^ text << 8) & after_it == 0;
        let is_inserted = (bytes ^ text >> 8) & from_there == 0;
        is_replaced | is_deleted | is_inserted
    }
}

impl<S: Symbol> ExactPieces<S> {
    /// The patterns are plain.
    pub fn new(
        problem: Problem,
        matcher: AutoSet,
        patterns: &[Pattern<S>],
    ) -> Result<Self, Unsupported> {
        let (count, drift) = (problem.k + 1, problem.drift());
        let (mut words, mut pieces) = (Vec::new(), Vec::new());
        for (pattern, Pattern { symbols, .. }) in patterns.iter().enumerate() {
            let m = symbols.len();
            for number in 0..count {
                let own = piece(m, count, number);
                // A last piece with no partner gets an empty one, which passes everywhere.
                let partner = symbols.get(piece(m, count, number ^ 1)).unwrap_or_default().iter();
                let (beside, partner) = match number % 2 {
                    0 => (own.len() as isize, Partner::new(partner)),
                    _ => (-(BESIDE as isize), Partner::new(partner.rev())),
                };
                let (reach, len) = (m - own.start + drift, m + 2 * drift);
                pieces.push(Piece { pattern, reach, len, beside, partner });
                words.push(&symbols[own]);
            }
        }
        Ok(Self { tables: matcher.prepare(&words)?, pieces })
    }

    pub fn select(
        &self,
        text: &[S],
        candidates: &mut Candidates,
        probe: &mut impl Probe,
    ) -> ControlFlow<()> {
        let part = candidates.part.clone();
        let (probe, text) = (&mut InPart { probe, offset: part.start }, &text[part]);
        let mut occurrences = Vec::new();
        let units = (UNITS_PER_CHARGE * candidates.charges)
            .min((candidates.budget / AUTO_SET_UNIT) as usize);
        let spent = self.tables.search_within(units, text, probe, &mut |piece, start| {
            occurrences.push((piece, start));
            candidates.charge(OCCURRENCE)
        });
        let Some(spent) = spent else { return ControlFlow::Break(()) };
        candidates.charge(AUTO_SET_UNIT * spent as f64)?;
        for (piece, start) in occurrences {
            let Piece { pattern, reach, len, beside, partner } = self.pieces[piece];
            let first =
                start.checked_add_signed(beside).filter(|first| first + BESIDE <= text.len());
            let may_match = first.is_none_or(|first| {
                let symbols = probe.read_slice(text, first, BESIDE);
                let word = u64::from_le_bytes(std::array::from_fn(|i| narrow(symbols[i])));
                partner.is_near(if beside < 0 { word.swap_bytes() } else { word })
            });
            if may_match {
                candidates.add(pattern, start + reach, len)?;
            }
        }
        Continue(())
    }
}

/// A probe for a search in the part of the text from `offset` on. It passes on only comparisons and
/// reads, with their positions in the whole text.
struct InPart<'p, P> {
    probe: &'p mut P,
    offset: usize,
}

impl<P: Probe> Probe for InPart<'_, P> {
    const IS_OFF: bool = P::IS_OFF;

    #[inline(always)]
    fn record(&mut self, mut event: Event) {
        if let Event::Compare { text, .. } | Event::Filter { text, .. } | Event::Read { text, .. } =
            &mut event
        {
            *text += self.offset;
            self.probe.record(event);
        }
    }
}
