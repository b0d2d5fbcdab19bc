//! The task's input and its right answer.

use std::any::Any;
use std::ops::ControlFlow;

use bytemuck::cast_slice;

use crate::lab::searcher::{Match, Texts};
use crate::lab::task::dictionary::Dictionary;
use crate::lab::task::input::{Input, InputFile, Lengths, Visit, numbered, pick};
use crate::symbol::Symbol;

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

    pub fn texts(&self) -> Texts<'_, S> {
        Texts { symbols: &self.text, breaks: &self.breaks }
    }

    /// Each piece, as its offset in the text and its symbols.
    pub fn pieces(&self) -> impl ExactSizeIterator<Item = (usize, &[S])> {
        self.texts().pieces()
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
    fn data(&self) -> &dyn Any {
        self
    }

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
            dictionary
                .search(piece, as_byte, |pattern, at| visit(Match::new(pattern, offset + at, 0)))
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
