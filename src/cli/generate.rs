use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, bail};

use super::io::say;

use crate::lab::experiment::Workload;
use crate::lab::registry::Registry;
use crate::lab::task::save_files;

/// Write a workload's input, exactly as an experiment with the same seed would have it
#[derive(clap::Args)]
#[command(after_help = "\
Words are written as text.bin and pattern.bin; snakes and queues in the judge formats. With --out,
answer.txt has the right count or cost for each pattern.

Examples:
  needlework generate Staircase -n 500000 -m 250000 > stairs.in
  needlework generate 'Random(sigma: 4)' -n 1000000 -m 16 --out dna")]
pub struct Args {
    /// A family, as it is written in an experiment
    family: String,
    /// The text's length; for a snake, its points
    #[arg(short, long)]
    n: Option<usize>,
    /// The pattern's length; for a snake, its points
    #[arg(short, long)]
    m: Option<usize>,
    /// U8, U16, U32, U64 or Turns [default: the family's own]
    #[arg(long)]
    alphabet: Option<String>,
    /// Exact, Mismatches or Edits, or for snakes Scaled or Tolerant [default: Exact]
    #[arg(long)]
    model: Option<String>,
    /// The most errors in a match, for the models Mismatches and Edits
    #[arg(long, value_name = "K")]
    errors: Option<usize>,
    /// How far a length may be off, for the model Tolerant
    #[arg(long, value_name = "T")]
    tolerance: Option<usize>,
    /// How many [default: 1, or all in their file]
    #[arg(long)]
    patterns: Option<usize>,
    /// Absent, File("words.txt") or Lines("words.txt") [default: the family's own, or cut from the text]
    #[arg(long, value_name = "SOURCE")]
    patterns_from: Option<String>,
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Where the family's data files are
    #[arg(long, value_name = "DIR", default_value = ".")]
    data: PathBuf,
    /// The folder to write to [default: standard output, for one snake or queue]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(args: Args, registry: &Registry, out: &mut impl Write) -> anyhow::Result<()> {
    let mut workload = Workload::of_family(&args.family, registry)?;
    let sizes = [
        ("n", args.n),
        ("m", args.m),
        ("patterns", args.patterns),
        ("errors", args.errors),
        ("tolerance", args.tolerance),
    ];
    workload.sweeps.extend(sizes.into_iter().filter_map(|(axis, size)| Some((axis, vec![size?]))));
    (workload.alphabet, workload.model) = (args.alphabet, args.model);
    if let Some(source) = &args.patterns_from {
        workload.patterns_from = ron::from_str(source).context("--patterns-from")?;
    }
    let [case] = &workload.cases(registry, args.seed, &args.data)?[..] else {
        bail!("give each of the family's parameters one value");
    };
    for note in case.notes(registry.get_family(&case.family.name)?) {
        say(format_args!("note: {note}"));
    }
    let input = registry.generate(case)?;
    match (args.out, &input.files()[..]) {
        (Some(dir), _) => {
            let files = input.files().into_iter().chain([input.answer_file()]).collect();
            save_files(files, &dir)?
                .iter()
                .try_for_each(|path| writeln!(out, "{}", path.display()))?
        }
        (None, [(_, write)]) => write(out)?,
        (None, _) => bail!("this input is several files, so give --out DIR"),
    }
    Ok(())
}
