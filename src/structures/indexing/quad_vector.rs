//! Digits from 0 to 3, with a rank that reads one cache line.
//!
//! A line has 224 digits, and for each of the four values its rank at the line's *middle*. A query counts
//! from there, forwards or backwards, so it looks at one half of the line at most. The stored ranks take
//! only 16 bits, as they count from the start of a block of lines. That is 2.29 bits for each digit.
//!
//! Counts and digits in one line, at that size, are the idea of R. Groot Koerkamp, "QuadRank: engineering a high
//! throughput rank", 2026. <https://doi.org/10.48550/arXiv.2602.04103>

use std::hint::select_unpredictable;

use crate::structures::prefetch::prefetch;

const HALF: usize = 112;
const LINE: usize = 2 * HALF;
/// The lines in a block.
const BLOCK: usize = 256;

/// The low and the high bits of the first half's digits, and then those of the second half. Above its
/// 112 bits, word number d has the rank of the digit d.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Line([u128; 4]);

/// For each place in a line, the bits of its half that lie between it and the middle.
static TO_MIDDLE: [u128; LINE] = {
    let (mut masks, mut place) = ([0; LINE], 0);
    while place < HALF {
        masks[place] = (1 << HALF) - (1 << place);
        masks[HALF + place] = (1 << place) - 1;
        place += 1;
    }
    masks
};

#[derive(Clone)]
pub struct QuadVector {
    lines: Vec<Line>,
    /// The ranks at the start of each block.
    blocks: Vec<[u32; 4]>,
}

impl QuadVector {
    /// There must be fewer than 2³² digits.
    pub fn new(digits: &[u8]) -> Self {
        let len = digits.len() / LINE + 1;
        let mut halves = digits.chunks(HALF).map(bit_planes);
        let mut lines = Vec::with_capacity(len);
        let (mut blocks, mut ranks) = (Vec::with_capacity(len.div_ceil(BLOCK)), [0; 4]);
        for number in 0..len {
            if number % BLOCK == 0 {
                blocks.push(ranks);
            }
            let [first, second] = [(); 2].map(|()| halves.next().unwrap_or_default());
            let mut words = [first[0], first[1], second[0], second[1]];
            for (digit, rank) in ranks.iter_mut().enumerate() {
                *rank += count(digit, first, TO_MIDDLE[0]);
                words[digit] |= u128::from(*rank - blocks[number / BLOCK][digit]) << HALF;
                *rank += count(digit, second, TO_MIDDLE[0]);
            }
            lines.push(Line(words));
        }
        Self { lines, blocks }
    }

    #[inline(always)]
    fn spot(&self, position: u32) -> Spot<'_> {
        let (line, place) = (position as usize / LINE, position as usize % LINE);
        Spot { line: &self.lines[line], block: &self.blocks[line / BLOCK], place }
    }

    /// How often the digit occurs before `position`, which may be the length.
    #[inline(always)]
    pub fn rank(&self, digit: usize, position: u32) -> u32 {
        self.spot(position).rank(digit)
    }

    /// The ranks of both ends of a range. A short one mostly lies in one half of a line.
    #[inline(always)]
    pub fn ranks(&self, digit: usize, [start, end]: [u32; 2]) -> [u32; 2] {
        let first = self.spot(start);
        let (rank, last_place) = (first.rank(digit), first.place + (end - start) as usize);
        let end_of_half = select_unpredictable(first.place < HALF, HALF, LINE);
        match TO_MIDDLE.get(last_place).filter(|_| last_place < end_of_half) {
            Some(mask) => [rank, rank + count(digit, first.half(), TO_MIDDLE[first.place] ^ mask)],
            None => [rank, self.rank(digit, end)],
        }
    }

    /// The digit at `position`, and its rank there.
    #[inline(always)]
    pub fn get(&self, position: u32) -> (usize, u32) {
        let spot = self.spot(position);
        let [low, high] = spot.half().map(|bits| bits >> (spot.place % HALF) & 1);
        let digit = (2 * high + low) as usize;
        (digit, spot.rank(digit))
    }

    #[inline(always)]
    pub fn prefetch(&self, position: u32) {
        prefetch(&self.lines, position as usize / LINE);
    }
}

/// Where a position is.
#[derive(Clone, Copy)]
struct Spot<'v> {
    block: &'v [u32; 4],
    line: &'v Line,
    place: usize,
}

impl Spot<'_> {
    #[inline(always)]
    fn half(self) -> [u128; 2] {
        self.line.0.as_chunks().0[usize::from(self.place >= HALF)]
    }

    #[inline(always)]
    fn rank(self, digit: usize) -> u32 {
        let at_middle = self.block[digit] + (self.line.0[digit] >> HALF) as u32;
        let between = count(digit, self.half(), TO_MIDDLE[self.place]);
        at_middle.wrapping_add(select_unpredictable(
            self.place < HALF,
            between.wrapping_neg(),
            between,
        ))
    }
}

/// How many of a half's digits under the mask equal `digit`.
#[inline(always)]
fn count(digit: usize, [low, high]: [u128; 2], mask: u128) -> u32 {
    // It inverts the bits if `bit` is 0, without a branch.
    let equal_to = |bits: u128, bit: usize| bits ^ (bit as i64 - 1) as u128;
    (equal_to(low, digit & 1) & equal_to(high, digit >> 1) & mask).count_ones()
}

/// The low bits and the high bits of up to 112 digits.
fn bit_planes(digits: &[u8]) -> [u128; 2] {
    let mut padded = [0; 128];
    padded[..digits.len()].copy_from_slice(digits);
    [0, 1].map(|plane| {
        // The product gathers one bit of each of eight bytes in its top byte.
        let gather = |eight: [u8; 8]| {
            let bits = u64::from_le_bytes(eight) >> plane & 0x0101_0101_0101_0101;
            (bits.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
        };
        u128::from_le_bytes(bytemuck::cast::<_, [[u8; 8]; 16]>(padded).map(gather))
    })
}
