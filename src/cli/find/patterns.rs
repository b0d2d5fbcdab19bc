//! Reading the patterns, as the text that they are for needs them.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::{Args, iupac};
use crate::approximate::Errors;
use crate::cli::io::{Reader, say};
use crate::lab::formats::contents::without_mark;
use crate::lab::formats::excerpt;
use crate::lab::formats::pattern_list::{Doubt, Layout, PatternList, looks_like_lines};
use crate::lab::formats::sequences::{are_records, is_residue};
use crate::structures::MAX_INDEXED;

pub struct Patterns {
    /// Its patterns have been moved to `searched`.
    pub list: PatternList,
    /// On both strands, each pattern is followed by its reverse complement.
    pub searched: Vec<Vec<u8>>,
    pub strands: usize,
    /// The name of `--patterns`.
    list_name: Option<String>,
}

impl Patterns {
    pub fn read(args: &Args) -> Result<Self> {
        let (list, list_name) = match (&args.patterns, &args.pattern_file) {
            (Some(path), _) => {
                let input = Reader::open(Some(path))?;
                let name = input.name.clone();
                (input.parse(|source| PatternList::read(source, layout(args)))?, Some(name))
            }
            (_, Some(path)) => (read_one(path, args.raw)?, None),
            _ => {
                let typed = args.pattern.clone().unwrap_or_default();
                (PatternList::of_one(typed.into_encoded_bytes()), None)
            }
        };
        Ok(Self { list, searched: Vec::new(), strands: 1, list_name })
    }

    /// Makes those that are searched for.
    pub fn fit(&mut self, args: &Args, has_records: bool) -> Result<()> {
        if has_records {
            self.fit_to_records()?
        } else {
            self.fit_to_text(args)?
        }
        if let Some(option) = args.option_for_bases() {
            self.require_codes(option)?;
        }
        self.searched = std::mem::take(&mut self.list.patterns);
        if args.iupac {
            self.searched.iter_mut().for_each(|pattern| iupac::normalise(pattern));
        }
        if args.both_strands {
            let both = |own: &Vec<u8>| [own.clone(), iupac::reverse_complement(own)];
            (self.searched, self.strands) = (self.searched.iter().flat_map(both).collect(), 2);
        }
        Ok(())
    }

    pub fn is_complement(&self, index: usize) -> bool {
        index % self.strands == 1
    }

    /// What a message calls the one that is searched for at `index`.
    pub fn name(&self, index: usize) -> String {
        let in_list =
            |name| format!("the pattern in {} of {name}", self.list.place(index / self.strands));
        let name = self.list_name.as_ref().map_or("the pattern".into(), in_list);
        if self.is_complement(index) { format!("the reverse complement of {name}") } else { name }
    }

    /// The patterns as text, if they are UTF-8, so that errors can count characters.
    pub fn as_characters(&self) -> Result<Option<Vec<&str>>> {
        let texts = Vec::from_iter(self.searched.iter().map_while(|own| str::from_utf8(own).ok()));
        if texts.len() == self.searched.len() {
            return Ok(Some(texts));
        }
        ensure!(
            self.searched.iter().all(|own| str::from_utf8(own).is_err()),
            "{} is not UTF-8 and others are, so an error would be a byte in one and a character in \
             the others; save the list as UTF-8, or --raw counts errors in bytes",
            self.name(texts.len())
        );
        Ok(None)
    }

    /// With as many errors as it has symbols, a pattern would match everywhere.
    pub fn require_longer<S>(
        &self,
        spelt: &[Vec<S>],
        errors: Option<Errors>,
        k: usize,
    ) -> Result<()> {
        if let Some((errors, index)) = errors.zip(spelt.iter().position(|own| own.len() <= k)) {
            let in_list = |name| format!("{name}: {}: ", self.list.place(index / self.strands));
            let (place, m) =
                (self.list_name.as_ref().map(in_list).unwrap_or_default(), spelt[index].len());
            bail!("{place}--{} {k} must be less than the pattern's length, {m}", errors.name());
        }
        Ok(())
    }

    fn require_codes(&self, option: &str) -> Result<()> {
        for (index, pattern) in self.list.patterns.iter().enumerate() {
            if let Some(at) = pattern.iter().position(|&letter| !iupac::is_code(letter)) {
                let letter =
                    String::from_utf8_lossy(&pattern[at..]).chars().next().unwrap_or_default();
                bail!(
                    "{} has {letter:?}, which is no IUPAC code; {option} takes only ACGTU and RYSWKMBDHVN",
                    self.name(index)
                );
            }
        }
        Ok(())
    }

    /// Records have only letters, in upper case.
    fn fit_to_records(&mut self) -> Result<()> {
        for index in 0..self.list.patterns.len() {
            let pattern = &mut self.list.patterns[index];
            pattern.retain(|byte| !byte.is_ascii_whitespace());
            if !pattern.iter().all(is_residue) {
                let shown = excerpt(&String::from_utf8_lossy(pattern));
                bail!(
                    "{} is {shown}, and a sequence has only letters; --raw searches the file's \
                     bytes, headers too{}",
                    self.name(index),
                    if self.list_name.is_some() { ", and --column C reads a table" } else { "" }
                );
            }
            pattern.make_ascii_uppercase();
        }
        if self.list_name.is_some() {
            self.list.drop_empty();
        }
        Ok(())
    }

    /// In a text every byte counts, so a list must be sure of each.
    fn fit_to_text(&self, args: &Args) -> Result<()> {
        if let (Some(name), Layout::Detected) = (&self.list_name, layout(args))
            && !args.literal
            && let Some(Doubt { cause, is_table }) = self.list.doubt()
        {
            let mend = match is_table {
                true => "--column C takes one column, without its quotes and blanks",
                false => "save the list as UTF-8",
            };
            bail!("{name}: {cause}; {mend}, or --literal takes each line as it is");
        }
        if let Some(path) = args.pattern_file.as_ref().filter(|_| !args.raw)
            && looks_like_lines(&self.list.patterns[0])
        {
            say(format_args!(
                "note: {}: the whole file is one pattern, line ends included; \
                 for one on each line, give --patterns",
                path.display()
            ));
        }
        Ok(())
    }
}

fn layout(args: &Args) -> Layout<'_> {
    match &args.column {
        Some(column) => Layout::Column(column),
        None if args.raw => Layout::Lines,
        None => Layout::Detected,
    }
}

fn read_one(path: &Path, is_raw: bool) -> Result<PatternList> {
    if is_raw {
        return Ok(PatternList::of_one(Reader::raw(Some(path))?.read_all(MAX_INDEXED)?));
    }
    let input = super::open_contents(Some(path))?;
    let (name, bytes) = (input.name.clone(), input.read_all(MAX_INDEXED)?);
    if !are_records(&bytes) {
        let unmarked = Some(without_mark(&bytes)).filter(|rest| !rest.is_empty());
        return Ok(PatternList::of_one(unmarked.unwrap_or(&bytes).into()));
    }
    let list = PatternList::of_records(&bytes).context(name.clone())?;
    let count = list.patterns.len();
    ensure!(count == 1, "{name}: it holds {count} records; to find them all, give --patterns");
    Ok(list)
}
