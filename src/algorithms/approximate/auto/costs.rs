//! What each way of searching is expected to cost, in nanoseconds on a CPU with 512-bit vectors.
//!
//! The text is taken to be random, with letters as varied as the patterns'. Only the costs' ratios
//! matter. The constants were fitted to inputs like those of the experiments `error-sweep` and `barcodes`.

use super::Problem;
use super::filter::{Keys, Sampling};
use super::scan::{edits, mismatches};
use crate::approximate::Errors;
use crate::structures::masks::WORD_BITS;
use crate::structures::vectors::{BLOCK_BYTES, shuffle_bytes};

/// An occurrence of an exact piece, with the look beside it, and a unit of what `auto-set` spends.
pub const OCCURRENCE: f64 = 14.0;
pub const AUTO_SET_UNIT: f64 = 0.05;
/// Finding a candidate, and sorting it among the others.
pub const CANDIDATE: f64 = 40.0;
/// Starting a scan, and starting to verify.
const SCAN_START: f64 = 60.0;
const VERIFY_START: f64 = 15.0;
/// Verifying one block of a column with edits, and one window with mismatches.
const VERIFIED_BLOCK: f64 = 3.0;
const VERIFIED_WINDOW: f64 = 8.0;
/// While a scan needs fewer rows, verifying mostly stays within the first block.
const ROWS_IN_FIRST_BLOCK: f64 = 45.0;
/// For each end, a scan's fixed work and its row with edits, and its comparing one byte with the text.
const SCANNED_END: f64 = 0.04;
const SCANNED_ROW: f64 = 0.011;
const COMPARED_BYTE: f64 = 0.005;
/// Picking a match out of a scan with edits.
const SCANNED_MATCH: f64 = 80.0;
/// For each end, a step in one vector of patterns, and a look into the bitmap of keys.
const LANES_STEP: f64 = 1.3;
const KEY_LOOKUP: f64 = 0.8;
/// For each end, `auto-set` on a few pieces, on each further one, and on very many.
const FEW_PIECES: f64 = 0.045;
const FURTHER_PIECE: f64 = 0.002;
const MANY_PIECES: f64 = 0.5;
/// Over σ², what its own false candidates add.
const SMALL_ALPHABET: f64 = 0.5;
/// Over its step, which is a piece less a gram, what it costs where it skips.
const SKIPPING: f64 = 3.0;
const SKIPPED_GRAM: usize = 16;
const LONGEST_SKIP: usize = 128;
/// Looking up one sample.
const SAMPLE: f64 = 1.2;
/// Making a key, and entering a gram for samples, spread over the million symbols that a text is taken to have.
const KEY: f64 = 15.0 / 1e6;
const GRAM: f64 = 5.0 / 1e6;

/// For each end.
#[derive(Clone, Copy)]
pub struct Cost {
    /// Of going over the text.
    pub pass: f64,
    /// With the candidates or the matches.
    pub total: f64,
}

#[derive(Clone, Copy)]
pub struct Costs {
    problem: Problem,
    /// The number of equally likely letters that the patterns seem to be written in.
    sigma: f64,
    /// How many instructions do the work of one on 512 bits.
    narrowness: f64,
    /// The bytes in a symbol.
    width: f64,
    /// The rows that a scan needs until all its windows or cells are over k.
    rows: f64,
}

impl Costs {
    /// `frequencies` has those of the bytes in the patterns.
    pub fn new(problem: Problem, width: usize, frequencies: &[u32; 256]) -> Self {
        let pairs = |count: u64| (count * count.saturating_sub(1) / 2) as f64;
        let counts = frequencies.iter().map(|&count| u64::from(count));
        // With σ such letters, one pair in σ is equal. The added terms pull the estimate for a very short
        // pattern towards 8.
        let equal_pairs: f64 = counts.clone().filter(|&count| count > 1).map(pairs).sum();
        let sigma = ((pairs(counts.sum()) + 8.0) / (equal_pairs + 1.0)).max(1.5);
        let rows_for_an_error = match problem.errors {
            Errors::Edits => 1.0 + 2.0 / sigma.sqrt(),
            Errors::Mismatches => sigma / (sigma - 1.0),
        };
        let rows = (problem.k + 4) as f64 * rows_for_an_error;
        let narrowness = (BLOCK_BYTES / shuffle_bytes(problem.level).max(16)) as f64;
        Self { problem, sigma, narrowness, width: width as f64, rows }
    }

    /// The bits of a code that tell the letters apart about as well as the symbols do.
    pub fn code_bits(&self) -> usize {
        (self.sigma.log2().round() as usize).clamp(1, 4)
    }

    /// Scanning for a pattern of m, for each end.
    #[inline]
    fn scan_per_end(&self, m: usize) -> f64 {
        let rows = self.rows.min(m as f64);
        let compared = COMPARED_BYTE * self.width;
        self.narrowness
            * match self.problem.errors {
                Errors::Edits => SCANNED_END + SCANNED_ROW * rows + compared * rows.min(self.sigma),
                Errors::Mismatches => SCANNED_END / 2.0 + 1.5 * compared * rows,
            }
    }

    /// Searching a stretch of `len` symbols for a pattern of m, in the better of the two ways.
    #[inline]
    pub fn stretch(&self, m: usize, len: usize) -> f64 {
        if self.prefers_scan(m, len) { self.scan(m, len) } else { self.verify(m, len) }
    }

    #[inline]
    pub fn prefers_scan(&self, m: usize, len: usize) -> bool {
        // The bound on reads needs a third of the windows that a scan tries to be wanted.
        let has_few_windows =
            self.problem.errors == Errors::Mismatches && len < m + mismatches::MAX_WINDOWS / 2;
        !has_few_windows && self.scan(m, len) < self.verify(m, len)
    }

    /// Scanning a stretch of `len` symbols that has a match.
    #[inline]
    fn scan(&self, m: usize, len: usize) -> f64 {
        let (more_ends, match_cost) = match self.problem.errors {
            // Along a match, the rows that are needed grow to m.
            Errors::Edits => (edits::overhead(m, self.problem.k), 4.0 * SCANNED_ROW * m as f64),
            Errors::Mismatches => (mismatches::MAX_WINDOWS, 256.0 * COMPARED_BYTE),
        };
        let ends = len.saturating_sub(m) + more_ends;
        SCAN_START + ends as f64 * self.scan_per_end(m) + match_cost * m as f64
    }

    /// Verifying a stretch of `len` symbols, which stops when a match no longer fits.
    #[inline]
    fn verify(&self, m: usize, len: usize) -> f64 {
        let (k, spare) = (self.problem.k, len.saturating_sub(m));
        VERIFY_START
            + match self.problem.errors {
                Errors::Edits if m <= WORD_BITS => VERIFIED_BLOCK * (spare + k + m / 2) as f64,
                Errors::Edits if self.rows < ROWS_IN_FIRST_BLOCK => {
                    VERIFIED_BLOCK * 1.5 * (spare + k + WORD_BITS) as f64
                }
                Errors::Edits => {
                    let blocks = (1.5 + self.rows / 32.0).min(m.div_ceil(WORD_BITS) as f64);
                    VERIFIED_BLOCK * blocks * (spare + m.min(WORD_BITS + 4 * k)) as f64
                }
                Errors::Mismatches => VERIFIED_WINDOW * ((spare + 1) * (1 + k / 16)) as f64,
            }
    }

    /// What the candidates of one match may be charged.
    pub fn one_match(&self, m: usize) -> f64 {
        (self.problem.k + 1) as f64 * (3.0 * OCCURRENCE + 2.0 * CANDIDATE) + self.verify(m, 2 * m)
    }

    /// Scanning for `count` patterns of m symbols.
    pub fn unfiltered(&self, m: usize, count: usize) -> Cost {
        let pass = count as f64 * self.scan_per_end(m);
        // With edits, real texts need more rows than random ones. The chance of a match is only a rough guess.
        let more = match self.problem.errors {
            Errors::Edits => SCANNED_END + SCANNED_MATCH * self.chance(m, self.problem.k),
            Errors::Mismatches => 0.0,
        };
        Cost { pass, total: pass + (count as f64 * more).min(2.0 * pass) }
    }

    /// The filters, for `count` patterns of m symbols.
    pub fn pieces(&self, m: usize, count: usize) -> Cost {
        let k = self.problem.k;
        let (pieces, len) = ((count * (k + 1)) as f64, m / (k + 1));
        // Some pieces have one symbol more than the others.
        let longer = (m % (k + 1)) as f64 / (k + 1) as f64;
        let occurrences = pieces * self.chance(len, 0) * (1.0 - longer + longer / self.sigma);
        let without_partner = ((k + 1) % 2) as f64 / (k + 1) as f64;
        let passed = (without_partner + self.chance(len.min(7), 1)).min(1.0);
        let pass =
            self.width * (self.narrowness * (FEW_PIECES + FURTHER_PIECE * pieces)).min(MANY_PIECES);
        let skipping = SKIPPING / len.saturating_sub(SKIPPED_GRAM).min(LONGEST_SKIP) as f64;
        let finding = (pass + SMALL_ALPHABET / self.sigma.powi(2)).min(skipping);
        let total = self.filter(m, finding + OCCURRENCE * occurrences, occurrences * passed).total;
        Cost { pass: pass.min(skipping), total }
    }

    pub fn samples(&self, m: usize, count: usize, Sampling { gram, step }: Sampling) -> Cost {
        let pass = count as f64 * (SAMPLE * self.width.sqrt() / step as f64 + GRAM * m as f64);
        let candidates = (count * m) as f64 * self.chance(gram, 0) / step as f64;
        let each = CANDIDATE + self.stretch(m, 2 * m);
        Cost { pass, total: pass + candidates * each }
    }

    pub fn neighbours(&self, m: usize, count: usize, keys: Keys) -> Cost {
        let (all, codes) = (self.key_count(count, keys), (1 << keys.code_bits) as f64);
        self.filter(m, KEY_LOOKUP + KEY * all, all / codes.min(self.sigma).powi(keys.len as i32))
    }

    pub fn lanes(&self, m: usize, count: usize, width: usize) -> Cost {
        let vectors = ((count * width) as f64 / BLOCK_BYTES as f64 * self.narrowness).ceil();
        // They are the last resort, so they must hold on natural text too, whose grams are less varied than
        // its letters suggest.
        let natural = Self { sigma: self.sigma.min(2.0 * self.sigma.sqrt()), ..*self };
        let chance = natural.chance(m.min(8 * width), self.problem.k);
        self.filter(m, LANES_STEP * vectors, count as f64 * chance)
    }

    /// About how many keys `count` plain patterns have.
    pub fn key_count(&self, count: usize, keys: Keys) -> f64 {
        let others = ((1 << keys.code_bits) - 1) as f64;
        let ways = if self.problem.errors == Errors::Edits { 2.0 * others } else { others };
        (count * keys.pieces) as f64 * log_choices(keys.len, keys.errors, ways).exp()
    }

    fn filter(&self, m: usize, pass: f64, candidates: f64) -> Cost {
        let each = CANDIDATE + self.verify(m, m + 2 * self.problem.drift());
        Cost { pass, total: pass + candidates * each }
    }

    /// That `len` letters match at a given end with up to k edits. An edit may be a deletion too, but
    /// many choices of edits give the same word.
    fn chance(&self, len: usize, k: usize) -> f64 {
        (log_choices(len, k, 1.5 * self.sigma) - len as f64 * self.sigma.ln()).exp().min(1.0)
    }
}

/// The logarithm of the number of choices of `errors` among `len` places, with `ways` for each.
fn log_choices(len: usize, errors: usize, ways: f64) -> f64 {
    (0..errors.min(len)).map(|made| ((len - made) as f64 / (made + 1) as f64 * ways).ln()).sum()
}
