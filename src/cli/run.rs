use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use indicatif::HumanDuration;

use super::Exit;
use super::io::{Reader, is_stdin, say};
use super::progress::progress_bar;
use super::rivals::Rivals;
use crate::lab::experiment::{self, Experiment, Plan, Shard, bundled, repeat};
use crate::lab::formats::{contents, one_line};
use crate::lab::registry::{Registry, nearest};
use crate::lab::report::units::listed;
use crate::lab::results::{Folder, Manifest, Row, Run, Status, merge};

const MAX_FILE_BYTES: usize = 16 << 20;

/// Run an experiment: check, count and time each algorithm, and write a report
#[derive(clap::Args)]
#[command(
    args_override_self = true,
    after_help = "\
Examples:
  needlework run quick
  needlework run mine.ron --only kmp,auto --out results
  needlework run mine.ron --plugin HashChain/src/HashChain --program 'py=python3 count.py'
  needlework run mine.ron --shard 2/8 --resume"
)]
pub struct Args {
    /// A RON file, or the name of a bundled experiment
    experiment: PathBuf,
    /// Where to write [default: reports/<file stem>, and under that shard-I-of-N for a shard]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Where the experiment's data files are [default: beside it]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Run these algorithms instead of the experiment's. A name may be a glob
    #[arg(short = 'a', long, visible_alias = "algorithm", value_name = "A,B")]
    only: Vec<String>,
    /// Use this seed instead of the experiment's
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Complete the run in the folder, if there is one
    #[arg(long)]
    resume: bool,
    /// Like --resume, and also measure again the cells that a busy machine disturbed
    #[arg(long)]
    repeat_disturbed: bool,
    /// Run only share I of N, counted from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// List the cases and their algorithms, and measure nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    rivals: Rivals,
    /// Give the programs only the cases of this problem [default: all that have no model]
    #[arg(long, value_parser = super::task_names(), requires = "programs")]
    task: Option<String>,
}

pub fn run(args: Args, registry: Registry, out: &mut impl Write) -> anyhow::Result<Exit> {
    let only = super::names(&args.only);
    let registry = args.rivals.add_to(registry, &only, args.task.as_deref())?;
    let path = &args.experiment;
    let stem = path.file_stem().filter(|_| !is_stdin(Some(path))).unwrap_or("experiment".as_ref());
    let mut experiment = load(path, &registry)?;
    if experiment.title.is_empty() {
        experiment.title = stem.to_string_lossy().into_owned();
    }
    experiment.seed = args.seed.unwrap_or(experiment.seed);
    let as_run = experiment.to_ron(&only);
    let beside = path.parent().filter(|parent| !parent.as_os_str().is_empty());
    let data = args.data.as_deref().or(beside).unwrap_or(Path::new("."));
    let shard = args.shard.unwrap_or(Shard::WHOLE);
    let mut dir = Path::new("reports").join(stem);
    dir.extend(args.shard.map(|Shard { index, count }| format!("shard-{index}-of-{count}")));
    let (dir, resumes) = (args.out.unwrap_or(dir), args.resume || args.repeat_disturbed);
    // If it cannot be read, resuming says why.
    let earlier = resumes.then(|| Manifest::load(&dir).ok()).flatten();
    let plan = Plan::new(experiment, &registry, data, &only, shard, earlier.as_ref())?;
    plan.notes.iter().for_each(|note| say(format_args!("note: {note}")));
    if args.dry_run {
        for (_, case, entries) in plan.own_cases() {
            let names: Vec<&str> = entries.iter().map(|entry| entry.name.as_str()).collect();
            writeln!(out, "{}\t{}", case.id(), names.join(" "))?;
        }
        let unusable = listed(plan.unusable_plugins(), usize::MAX);
        ensure!(unusable.is_empty(), "these plugins do not compile or load: {unusable}");
        return Ok(Exit::Fine);
    }

    let folder = Folder::lock(&dir)?;
    let mut run = if resumes && folder.holds_a_run() {
        experiment::resume(&plan, &folder, args.repeat_disturbed)?
    } else {
        let run = Run::empty(plan.manifest.clone());
        super::report::say_where(folder.begin(&run, &repeat::kit(&plan, as_run)?)?);
        run
    };
    run.notes.drain(..).for_each(say);

    let bar = progress_bar(1000);
    // One step, such as building an index, may take minutes.
    bar.enable_steady_tick(Duration::from_secs(1));
    experiment::complete(&plan, &folder, &mut run, args.repeat_disturbed, |case, done| {
        bar.set_position((1000.0 * done) as u64);
        bar.set_message(time_left(bar.elapsed(), done) + &one_line(case));
    })?;
    drop(bar);
    if args.repeat_disturbed {
        merge::restore_order(&mut run);
        folder.write_rows(&run)?;
    }

    super::report::publish(&run, &folder, out)?;
    let was_tried = |row: &Row| !matches!(row.status, Status::Unsupported | Status::Skipped);
    if shard.count == 1 && !run.rows.iter().any(was_tried) {
        bail!("nothing was measured: {}", run.rows.first().map_or("", |row| &row.note));
    }
    let faults = run.faults().count();
    if faults > 0 {
        say(format_args!(
            "error: an exact algorithm was wrong, or an algorithm crashed, in {faults} of the cells"
        ));
    }
    Ok(Exit::faulty_if(faults > 0))
}

/// An estimate of the time left. It is empty for the first two seconds.
fn time_left(elapsed: Duration, done: f64) -> String {
    let left = Duration::try_from_secs_f64(elapsed.as_secs_f64() * (1.0 - done) / done).ok();
    let left = left.filter(|_| elapsed.as_secs() >= 2);
    left.map_or(String::new(), |left| format!("about {} left; ", HumanDuration(left)))
}

/// A file wins over a bundled experiment of the same name.
fn load(path: &Path, registry: &Registry) -> anyhow::Result<Experiment> {
    let name = path.to_string_lossy();
    if !path.is_file()
        && let Some(text) = bundled::get(&name)
    {
        return Experiment::parse(text, &name, registry);
    }
    if !path.exists() && !is_stdin(Some(path)) {
        bail!("{name}: no such file or bundled experiment; {}", nearest(&name, bundled::names()));
    }
    let input = Reader::open(Some(path))?;
    let name = input.name.clone();
    let text = contents::into_text(input.read_all(MAX_FILE_BYTES)?).context(name.clone())?;
    Experiment::parse(&text, &name, registry)
}
