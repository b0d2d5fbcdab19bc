//! Finding every occurrence of each pattern in a text. A match's position is where it starts.

mod solvers;

use std::any::TypeId;
use std::ops::ControlFlow;

use bytemuck::cast_slice;

use super::dictionary::Dictionary;
use super::{Input, InputFile, Lengths, Match, Spelling, Task, Visit, numbered, pick};
use crate::symbol::Symbol;

pub const BYTES: Task = task::<u8>("U8", "bytes", " on bytes", &[1]);

pub const TASKS: [Task; 4] = [
    BYTES,
    task::<u16>("U16", "U16 symbols", " on U16 symbols", &[1 << 8]),
    task::<u32>("U32", "U32 symbols", " on U32 symbols", &[0x0101_0101]),
    task::<u64>("U64", "U64 symbols", " on U64 symbols", &[1 << 56, 1]),
];

const fn task<S: Symbol + Ord + Default + TryFrom<u64>>(
    alphabet: &'static str,
    label: &'static str,
    suffix: &'static str,
    multipliers: &'static [u64],
) -> Task {
    Task {
        name: "find",
        alphabet,
        label,
        suffix,
        input: TypeId::of::<Words<S>>,
        own_axes: &["pieces"],
        shortest_pattern: 1,
        complete: |_| Ok(()),
        spelling: Some(Spelling {
            spell: |letters| Box::new(letters.map(|code| S::try_from(code).unwrap_or_default())),
            largest_letter: u64::MAX >> (64 - 8 * size_of::<S>()),
            padding: 0,
            multipliers,
            remark: "",
        }),
        sketch: None,
        model: None,
        prepares_text: false,
    }
}

/// A text and the patterns to find in it. The text may be divided into pieces, such as the records of a
/// FASTA file, which are searched separately.
pub struct Words<S> {
    pub text: Vec<S>,
    /// Where each piece of the text starts, except the first. No match crosses into the next piece.
    pub breaks: Vec<u32>,
    pub patterns: Vec<Vec<S>>,
}

impl<S> Words<S> {
    /// With the text in one piece.
    pub fn new(text: Vec<S>, patterns: Vec<Vec<S>>) -> Self {
        Self { text, breaks: Vec::new(), patterns }
    }

    /// Each piece, as its offset in the text and its symbols.
    #[inline]
    pub fn pieces(&self) -> impl ExactSizeIterator<Item = (usize, &[S])> {
        let mut next = 0;
        (0..self.breaks.len() + 1).map(move |number| {
            let end = self.breaks.get(number).map_or(self.text.len(), |&end| end as usize);
            let start = std::mem::replace(&mut next, end);
            (start, &self.text[start..end])
        })
    }
}

/// Words that are not yet spelt in a task's alphabet.
pub enum Letters {
    Narrow(Words<u8>),
    Wide(Words<u64>),
}

impl Letters {
    pub fn map<T>(&self, symbol: impl Fn(u64) -> T) -> Words<T> {
        fn map<L: Symbol, T>(words: &Words<L>, symbol: impl Fn(u64) -> T) -> Words<T> {
            let map = |word: &Vec<L>| word.iter().map(|letter| symbol(letter.code())).collect();
            let patterns = words.patterns.iter().map(map).collect();
            Words { text: map(&words.text), breaks: words.breaks.clone(), patterns }
        }
        match self {
            Self::Narrow(words) => map(words, symbol),
            Self::Wide(words) => map(words, symbol),
        }
    }
}

impl<S: Symbol + Ord + Default> Input for Words<S> {
    fn lengths(&self) -> Lengths {
        Lengths {
            texts: self.pieces().map(|(_, piece)| piece.len()).collect(),
            patterns: self.patterns.iter().map(Vec::len).collect(),
        }
    }

    fn pattern_count(&self) -> usize {
        self.patterns.len()
    }

    fn reference(&self, visit: Visit) -> ControlFlow<()> {
        let mut dictionary = Dictionary::new(&self.patterns, self.text.len());
        self.pieces().try_for_each(|(offset, piece)| {
            let as_byte = |symbol: S| symbol.code().try_into().ok();
            dictionary.search(piece, as_byte, |pattern, at| visit(occurrence(pattern, offset + at)))
        })
    }

    fn describe(&self, found: Match) -> String {
        format!("pattern {} at {}", found.pattern, found.position)
    }

    fn is_ordered(&self) -> bool {
        true
    }

    fn memory(&self) -> Vec<&[u8]> {
        vec![cast_slice(&self.text)]
    }

    fn files(&self) -> Vec<InputFile<'_>> {
        let names = (0..).map(|index| numbered("pattern", index, "bin"));
        let words = [("text.bin".into(), &self.text)].into_iter().chain(names.zip(&self.patterns));
        let files = words.map(|(name, word)| -> InputFile {
            (name, Box::new(|out| out.write_all(cast_slice(word))))
        });
        let starts: InputFile = (
            "pieces.txt".into(),
            Box::new(|out| self.pieces().try_for_each(|(offset, _)| writeln!(out, "{offset}"))),
        );
        files.chain((!self.breaks.is_empty()).then_some(starts)).collect()
    }

    fn cut_patterns(&mut self, places: &[(usize, usize)], m: usize) {
        let pieces: Vec<&[S]> = self.pieces().map(|(_, piece)| piece).collect();
        let cut = |&(piece, start): &(usize, usize)| pieces[piece][start..start + m].to_vec();
        self.patterns = places.iter().map(cut).collect();
    }

    fn cut_into_pieces(&mut self, len: usize) {
        let starts = |(offset, piece): (usize, &[S])| (offset..offset + piece.len()).step_by(len);
        self.breaks = self.pieces().flat_map(starts).skip(1).map(|start| start as u32).collect();
    }

    fn with_patterns(&self, numbers: &[usize]) -> Option<Box<dyn Input>> {
        let (text, breaks) = (self.text.clone(), self.breaks.clone());
        Some(Box::new(Self { text, breaks, patterns: pick(&self.patterns, numbers) }))
    }
}

#[inline(always)]
fn occurrence(pattern: usize, start: usize) -> Match {
    Match { pattern: pattern as u32, position: start, detail: 0 }
}
