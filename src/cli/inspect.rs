use std::io::Write;
use std::path::PathBuf;

use anyhow::ensure;

use super::io::Reader;
use crate::lab::study::dot;
use crate::structures::{MAX_INDEXED, SuffixAutomaton, prefix_function, z_array};

/// Show a structure over a file's bytes, of which there may be 256 MiB
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  printf abacaba | needlework inspect z
  printf abcbc | needlework inspect automaton --dot | dot -Tsvg > automaton.svg")]
pub struct Args {
    structure: Structure,
    /// [default: standard input]
    file: Option<PathBuf>,
    /// Draw the automaton of the first 100 bytes for Graphviz
    #[arg(long)]
    dot: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Structure {
    /// The Z array.
    Z,
    /// The prefix function.
    Prefix,
    /// The size of the suffix automaton.
    Automaton,
}

pub fn run(args: Args, out: &mut impl Write) -> anyhow::Result<()> {
    ensure!(!args.dot || args.structure == Structure::Automaton, "--dot draws only the automaton");
    let word = Reader::raw(args.file.as_deref())?.read_all(MAX_INDEXED)?;
    let array = match args.structure {
        Structure::Z => z_array(&word),
        Structure::Prefix => prefix_function(&word),
        Structure::Automaton if args.dot => {
            return Ok(write!(out, "{}", dot::suffix_automaton(&word)?)?);
        }
        Structure::Automaton => {
            let automaton = SuffixAutomaton::new(&word)?;
            writeln!(out, "states: {}", automaton.states())?;
            writeln!(out, "transitions: {}", automaton.transitions())?;
            return Ok(writeln!(out, "distinct_substrings: {}", automaton.distinct_substrings())?);
        }
    };
    for (index, value) in array.iter().enumerate() {
        write!(out, "{}{value}", if index == 0 { "" } else { " " })?;
    }
    Ok(writeln!(out)?)
}
