//! The BWT and the suffix array, in a few numbers for each run.
//!
//! LF takes a run's rows to adjacent rows, so it is enough to know where it takes the first. For the same
//! reason, the neighbours in the suffix array of two adjacent starts are adjacent starts, except at a run's
//! first row. So those neighbours, too, are stored only once for each run.

use super::bit_vector::BitVector;
use super::packed::Packed;
use super::sorted_numbers::SortedNumbers;
use super::{Alphabet, Rows, letter_before};
use crate::structures::buckets::starts;
use crate::structures::vectors::with_bit_instructions;
use crate::symbol::Symbol;

/// The runs are numbered by letter, and then by row. The text's own row is a run, and comes first.
#[derive(Clone)]
pub struct Runs {
    /// For each run, the [`key`] of its letter and its first row.
    keys: SortedNumbers,
    /// Where LF takes each run's first row. A last entry has the number of rows.
    targets: Packed,
    /// Where the suffix in each run's last row starts.
    last_starts: Packed,
    /// Where the suffixes in the runs' first rows start, in the text's order.
    first_starts: SortedNumbers,
    /// For each of those, where the suffix in the row before starts.
    neighbours: Packed,
    rows: u32,
}

/// Where the suffix in the last of some rows starts: `back` symbols before that in the last row of `run`.
#[derive(Clone, Copy, Default)]
pub struct Toehold {
    run: u32,
    back: u32,
}

impl Runs {
    pub fn new<S: Symbol>(
        text: &[S],
        suffixes: &[u32],
        (alphabet, counts): (&Alphabet<S>, &[u32]),
    ) -> Self {
        let (n, rows) = (text.len(), text.len() as u32 + 1);
        let start = |row: usize| row.checked_sub(1).map_or(n, |index| suffixes[index] as usize);
        let group = |row: usize| match row.checked_sub(1) {
            Some(index) => group(letter_before(text, suffixes, index, alphabet)),
            None => group(text.last().and_then(|&last| alphabet.letter(last))),
        };

        let (mut runs_of, mut last_group) = (vec![0; counts.len() + 1], None);
        let begins_run = |&row: &usize| {
            let own = group(row);
            let is_new = last_group.replace(own) != Some(own);
            runs_of[own] += u32::from(is_new);
            is_new
        };
        let first_rows = BitVector::new(n + 1, (0..n + 1).filter(begins_run));
        let len = first_rows.rank(n + 1);

        let mut next_run = starts(runs_of.into_iter());
        let mut next_target = starts([1].into_iter().chain(counts.iter().copied()));
        let largest_key = key(counts.len(), rows, rows);
        let mut keys = Packed::zeros(len, largest_key);
        let [mut targets, mut last_starts, mut neighbours] =
            [len + 1, len, len].map(|len| Packed::zeros(len, rows.into()));
        for (first, end) in first_rows.ones().zip(first_rows.ones().skip(1).chain([n + 1])) {
            let own = group(first);
            let run = next_run[own] as usize;
            keys.set(run, key(own, first as u32, rows));
            targets.set(run, next_target[own].into());
            last_starts.set(run, start(end - 1) as u64);
            next_run[own] += 1;
            next_target[own] += (end - first) as u32;
        }
        targets.set(len, rows.into());

        let in_text_order = BitVector::new(n + 1, first_rows.ones().map(start));
        let mut first_starts = Packed::zeros(len, n as u64);
        for (index, start) in in_text_order.ones().enumerate() {
            first_starts.set(index, start as u64);
        }
        with_bit_instructions(
            #[inline(always)]
            || {
                for row in first_rows.ones().skip(1) {
                    neighbours.set(in_text_order.rank(start(row)), start(row - 1) as u64);
                }
            },
        );
        let keys = SortedNumbers::new(keys, len, largest_key);
        let first_starts = SortedNumbers::new(first_starts, len, rows.into());
        Self { keys, targets, last_starts, first_starts, neighbours, rows }
    }

    pub fn all_rows(&self) -> Rows {
        [0, self.rows]
    }

    /// The rows of the suffixes that are `letter` and then one of those in `rows`.
    #[inline(always)]
    pub fn prepend(&self, letter: u32, rows: Rows, toehold: &mut Toehold) -> Rows {
        let own = group(Some(letter));
        let (start, end) = (key(own, rows[0], self.rows), key(own, rows[1], self.rows));
        let last = self.run_before(end);
        let first = if start >= last.key { last } else { self.run_before(start) };
        // If the last row lacks the letter, the new last row comes from the end of a run.
        *toehold = match last.target(end) < last.end {
            true => Toehold { back: toehold.back + 1, ..*toehold },
            false => Toehold { run: last.number, back: 1 },
        };
        [first.target(start), last.target(end)]
    }

    #[inline(always)]
    fn run_before(&self, key: u64) -> Run {
        let (number, key) = self.keys.last_below(key);
        let (start, end) = (self.targets.get(number) as u32, self.targets.get(number + 1) as u32);
        Run { number: number as u32, key, start, end }
    }

    #[inline(always)]
    pub fn start(&self, Toehold { run, back }: Toehold) -> u32 {
        self.last_starts.get(run as usize) as u32 - back
    }

    /// Where the suffix starts that is one row before the suffix at `start`. It is called φ.
    #[inline(always)]
    pub fn neighbour(&self, start: u32) -> u32 {
        let (index, known) = self.first_starts.last_below(u64::from(start) + 1);
        self.neighbours.get(index) as u32 + (start - known as u32)
    }

    #[inline(always)]
    pub fn prefetch_prepend(&self, letter: u32, rows: Rows) {
        self.keys.prefetch(key(group(Some(letter)), rows[1], self.rows));
    }

    #[inline(always)]
    pub fn prefetch_neighbour(&self, start: u32) {
        self.first_starts.prefetch(u64::from(start) + 1);
    }
}

#[derive(Clone, Copy)]
struct Run {
    number: u32,
    key: u64,
    /// The rows that LF takes it to.
    start: u32,
    end: u32,
}

impl Run {
    /// Where LF takes the row with this key. For a key past the run, that is the end of its rows.
    #[inline(always)]
    fn target(self, key: u64) -> u32 {
        (u64::from(self.start) + (key - self.key)).min(self.end.into()) as u32
    }
}

/// Numbers the letters from 1, so that the lack of one can be 0.
#[inline(always)]
fn group(letter: Option<u32>) -> usize {
    letter.map_or(0, |letter| letter as usize + 1)
}

/// One number that orders by group, and then by row.
#[inline(always)]
fn key(group: usize, row: u32, rows: u32) -> u64 {
    group as u64 * u64::from(rows) + u64::from(row)
}
