//! The BWT in a wavelet tree, and the two steps that an FM-index takes on it.
//!
//! Suffixes that start with one letter are in the order of what follows it. So the k-th c of the BWT is
//! the first letter of the k-th suffix that starts with c, and LF is a rank.

use super::wavelet_tree::{Descent, WaveletTree};
use super::{Alphabet, letter_before};
use crate::symbol::Symbol;

/// The first row of a range, and the row after its last. In the middle of a [`Descent`] they are
/// positions in a node.
pub type Rows = [u32; 2];

#[derive(Clone)]
pub struct Bwt {
    tree: WaveletTree,
    /// The row of the whole text. No letter precedes that, so the tree leaves the row out, and four
    /// letters need only one node.
    text_row: u32,
    rows: u32,
}

impl Bwt {
    /// The letters take the place of the suffix array, so building needs little more memory than that.
    pub fn new<S: Symbol>(
        text: &[S],
        mut suffixes: Vec<u32>,
        (alphabet, counts): (&Alphabet<S>, &[u32]),
    ) -> Self {
        let mut text_row = 0;
        for index in 0..suffixes.len() {
            match letter_before(text, &suffixes, index, alphabet) {
                Some(letter) => suffixes[index] = letter,
                None => text_row = index + 1,
            }
        }
        // The suffix array lacks the empty suffix, for which the text's row makes room.
        if let Some(letter) = text.last().and_then(|&last| alphabet.letter(last)) {
            suffixes[..text_row].rotate_right(1);
            suffixes[0] = letter;
        }
        let tree = WaveletTree::new(&suffixes, counts);
        Self { tree, text_row: text_row as u32, rows: text.len() as u32 + 1 }
    }

    pub fn all_rows(&self) -> Rows {
        [0, self.rows]
    }

    #[inline(always)]
    fn position(&self, row: u32) -> u32 {
        row - u32::from(row > self.text_row)
    }

    /// Begins to put a letter in front of the suffixes in `rows`. [`narrow`](Self::narrow) goes on.
    #[inline(always)]
    pub fn begin(&self, letter: u32, rows: &mut Rows) -> Descent {
        *rows = rows.map(|row| self.position(row));
        self.tree.towards(letter)
    }

    /// Once the descent is over, it returns the rows of the longer suffixes.
    #[inline(always)]
    pub fn narrow(&self, descent: &mut Descent, rows: Rows) -> Rows {
        // The sorted letters start the rows after that of the empty suffix.
        self.tree.narrow(descent, rows).map(|position| position + u32::from(descent.is_over()))
    }

    /// All the steps of one letter at once.
    #[inline(always)]
    pub fn prepend(&self, letter: u32, mut rows: Rows) -> Rows {
        let mut descent = self.begin(letter, &mut rows);
        loop {
            rows = self.narrow(&mut descent, rows);
            if descent.is_over() {
                return rows;
            }
        }
    }

    /// One step of LF from any row but the text's. Once the descent is over, it returns a row again.
    #[inline(always)]
    pub fn follow(&self, descent: &mut Descent, row: u32) -> u32 {
        let position = if descent.is_over() { self.position(row) } else { row };
        self.tree.follow(descent, position) + u32::from(descent.is_over())
    }

    /// Asks for what the next step from this row reads. That it may be one position off seldom matters.
    #[inline(always)]
    pub fn prefetch(&self, row: u32) {
        self.tree.prefetch(row);
    }
}
