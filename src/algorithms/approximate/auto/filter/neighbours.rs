//! The filter on pieces with errors. Longer pieces than exact ones are rarer, which a large set needs.
//!
//! If a pattern is cut into ⌊k / (e + 1)⌋ + 1 pieces, one of them has at most e errors. The text there is
//! a *neighbour* of that piece: a word within e errors of it. Each symbol has a *code* of a few bits, and
//! the codes of a neighbour's last symbols make its *key*. One look into a bitmap of all the keys then
//! tests a position of the text for all the patterns.

use std::cmp::Reverse;
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use super::super::super::pigeonhole::piece;
use super::super::{Pattern, Problem};
use super::Candidates;
use crate::approximate::{Errors, SymbolSets};
use crate::structures::buckets::Buckets;
use crate::symbol::{Symbol, narrow};

/// The positions that are looked up before their hits are followed.
const BLOCK: usize = 64;
const BITMAP_WORDS: usize = (1 << Keys::MAX_BITS) / 64;

/// How the keys are made.
#[derive(Clone, Copy)]
pub struct Keys {
    /// How many pieces a pattern has, and how many errors one may have.
    pub pieces: usize,
    pub errors: usize,
    /// The symbols in a key, and the bits in a symbol's code.
    pub len: usize,
    pub code_bits: usize,
}

impl Keys {
    /// The bitmap then has 512 KiB, and stays in the cache.
    const MAX_BITS: usize = 22;
    /// They then take 128 MiB.
    pub const MAX_COUNT: usize = 1 << 24;

    /// For patterns of at least m symbols. `None` if a piece could vanish.
    pub fn new(problem: Problem, m: usize, errors: usize, code_bits: usize) -> Option<Self> {
        let pieces = problem.k / (errors + 1) + 1;
        let shortest = (m / pieces).saturating_sub(errors.min(problem.drift()));
        let len = shortest.min(Self::MAX_BITS / code_bits);
        (len > 0).then_some(Self { pieces, errors, len, code_bits })
    }

    fn bits(self) -> usize {
        self.len * self.code_bits
    }
}

/// The candidate that a piece's neighbour gives: it has `len` symbols, and ends `reach` after the key.
#[derive(Clone)]
struct Piece {
    pattern: usize,
    reach: usize,
    len: usize,
}

#[derive(Clone)]
pub struct Neighbours {
    keys: Keys,
    /// Of each byte.
    codes: [u8; 256],
    bitmap: Box<[u64; BITMAP_WORDS]>,
    /// Pairs of a key and a piece's number, by the key's low bits.
    owners: Buckets<(u32, u32)>,
    bucket_mask: usize,
    pieces: Vec<Piece>,
}

impl Neighbours {
    /// `frequencies` has those of the bytes in the patterns. `None` if there are over `most` keys.
    pub fn new<S: Symbol>(
        problem: Problem,
        (keys, most): (Keys, usize),
        frequencies: &[u32; 256],
        patterns: &[Pattern<S>],
        sets: &SymbolSets<S>,
    ) -> Option<Self> {
        let (codes, drift) = (codes(frequencies, keys.code_bits), problem.drift());
        let code_set = |letter: &S| {
            let own = sets.of(letter).iter().map(|&symbol| codes[usize::from(narrow(symbol))]);
            own.fold(0, |set, code| set | 1 << code)
        };
        let (mut pieces, mut owners) = (Vec::new(), Vec::new());
        let mut walk = Walk { keys, errors: problem.errors, found: Vec::new(), most };
        for (number, pattern) in patterns.iter().enumerate() {
            let (m, letters) =
                (pattern.len(), Vec::from_iter(pattern.symbols.iter().map(code_set)));
            for index in 0..keys.pieces {
                let Range { start, end } = piece(m, keys.pieces, index);
                // If each earlier piece has more than its share, this is all that the last can have.
                let errors = keys.errors.min(problem.k - index * (keys.errors + 1));
                walk.extend(&letters[start..end], errors, (0, 0)).continue_value()?;
                walk.found.sort_unstable();
                walk.found.dedup();
                walk.most -= walk.found.len();
                owners.extend(walk.found.drain(..).map(|key| (key, pieces.len() as u32)));
                pieces.push(Piece { pattern: number, reach: m - end + drift, len: m + 2 * drift });
            }
        }
        let mut bitmap: Box<[u64; BITMAP_WORDS]> = vec![0; BITMAP_WORDS].try_into().ok()?;
        owners.iter().for_each(|&(key, _)| bitmap[key as usize / 64] |= 1 << (key % 64));
        let bucket_mask = (owners.len() / 2).next_power_of_two() - 1;
        let placed = owners.iter().map(|&owner| (owner.0 as usize & bucket_mask, owner));
        let owners = Buckets::new(placed, bucket_mask + 1);
        Some(Self { keys, codes, bitmap, owners, bucket_mask, pieces })
    }

    pub fn select(&self, text: &[u8], candidates: &mut Candidates) -> ControlFlow<()> {
        let (mut key, mut keys) = (0, [0; BLOCK]);
        for (block, first) in text.chunks(BLOCK).zip((0..).step_by(BLOCK)) {
            let mut hits = match self.keys.code_bits {
                2 => self.look_up(block, 2, key, &mut keys),
                bits => self.look_up(block, bits, key, &mut keys),
            };
            key = keys[BLOCK - 1];
            while hits != 0 {
                let at = block.len() - 1 - hits.trailing_zeros() as usize;
                self.add_owners(keys[at], first + at + 1, candidates)?;
                hits &= hits - 1;
            }
        }
        Continue(())
    }

    /// Fills in the `keys` that end in `block`, and returns a bit for each that is in the bitmap, with the
    /// last one's lowest. `recent` is the key before them. No branch depends on the text.
    #[inline(always)]
    fn look_up(
        &self,
        block: &[u8],
        code_bits: usize,
        mut recent: u32,
        keys: &mut [u32; BLOCK],
    ) -> u64 {
        let (key_mask, mut hits) = ((1 << self.keys.bits()) - 1, 0);
        for (key, &byte) in keys.iter_mut().zip(block) {
            recent = (recent << code_bits) + u32::from(self.codes[usize::from(byte)]);
            *key = recent & key_mask;
            hits = 2 * hits + (self.bitmap[*key as usize / 64 % BITMAP_WORDS] >> (*key % 64) & 1);
        }
        hits
    }

    fn add_owners(&self, key: u32, end: usize, candidates: &mut Candidates) -> ControlFlow<()> {
        for &(own, piece) in self.owners.get(key as usize & self.bucket_mask) {
            if own == key {
                let Piece { pattern, reach, len } = self.pieces[piece as usize];
                candidates.add(pattern, end + reach, len)?;
            }
        }
        Continue(())
    }
}

/// Deals out the codes from the commonest byte down, so that all are about equally common.
fn codes(frequencies: &[u32; 256], code_bits: usize) -> [u8; 256] {
    let (mut bytes, mut codes): ([usize; 256], _) = (std::array::from_fn(|byte| byte), [0; 256]);
    bytes.sort_unstable_by_key(|&byte| (Reverse(frequencies[byte]), byte));
    for (rank, byte) in bytes.into_iter().enumerate() {
        codes[byte] = (rank % (1 << code_bits)) as u8;
    }
    codes
}

/// Lists the keys of a piece's neighbours, from its end backwards.
struct Walk {
    keys: Keys,
    errors: Errors,
    found: Vec<u32>,
    /// It breaks rather than find more.
    most: usize,
}

impl Walk {
    /// Completes a `key` that has its last `len` codes. `piece` has the letters that are not yet used,
    /// each as a bit for every code that it matches, and `allowed` the errors that are left.
    fn extend(
        &mut self,
        piece: &[u16],
        allowed: usize,
        (key, len): (u32, usize),
    ) -> ControlFlow<()> {
        if len == self.keys.len {
            self.found.push(key);
            return if self.found.len() <= self.most { Continue(()) } else { Break(()) };
        }
        let (&letter, rest) = piece.split_last().expect("no neighbour is shorter than a key");
        let code_bits = self.keys.code_bits;
        let with = |code: u32| (key | code << (len * code_bits), len + 1);
        if allowed == 0 {
            let mut codes = letter;
            while codes != 0 {
                self.extend(rest, 0, with(codes.trailing_zeros()))?;
                codes &= codes - 1;
            }
            return Continue(());
        }
        for code in 0..1 << code_bits {
            let is_mismatch = letter >> code & 1 == 0;
            self.extend(rest, allowed - usize::from(is_mismatch), with(code))?;
            // An inserted symbol that the letter matches may as well be the letter's.
            if self.errors == Errors::Edits && is_mismatch {
                self.extend(piece, allowed - 1, with(code))?;
            }
        }
        match self.errors {
            Errors::Edits => self.extend(rest, allowed - 1, (key, len)),
            Errors::Mismatches => Continue(()),
        }
    }
}
