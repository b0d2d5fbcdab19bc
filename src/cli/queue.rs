use std::io::Write;
use std::path::PathBuf;

use anyhow::Context;

use super::io::Reader;
use crate::lab::competitor::Job;
use crate::lab::formats::judge;
use crate::lab::registry::Registry;
use crate::lab::task::queue::{TASK, to_rotation};
use crate::queue::Rotation;

/// Print the least number of rotations that takes given elements from a circular queue
#[derive(clap::Args)]
#[command(after_help = "\
The input is `N M` and then M distinct elements from 1 to N, with N up to 250,000,000.

Example:
  echo 10 3  2 9 5 | needlework queue --moves")]
pub struct Args {
    #[arg(short, long, default_value = "queue-fenwick")]
    algorithm: String,
    /// Also print an optimal plan, with one line for each element, such as `left 1 take 2`
    #[arg(long)]
    moves: bool,
    /// [default: standard input]
    file: Option<PathBuf>,
}

pub fn run(args: Args, registry: &Registry, out: &mut impl Write) -> anyhow::Result<()> {
    let entry = registry.get(&args.algorithm)?;
    let solver = entry.on(&TASK).ok().with_context(|| {
        format!("{} does not solve the queue; the solvers' names start with queue-", entry.name)
    })?;
    let order =
        Reader::open(args.file.as_deref())?.parse(|mut source| judge::read_queue(&mut source))?;
    let mut plan = Vec::new();
    solver.answer(&order, Job::Positions, &mut || (), &mut |finding| {
        plan.extend(finding.as_match().map(to_rotation));
        std::ops::ControlFlow::Continue(())
    })?;
    writeln!(out, "{}", plan.iter().map(|rotation| rotation.steps()).sum::<u64>())?;
    for (rotation, element) in plan.iter().zip(order.elements()).filter(|_| args.moves) {
        let side = if matches!(rotation, Rotation::Left(_)) { "left" } else { "right" };
        writeln!(out, "{side} {} take {element}", rotation.steps())?;
    }
    Ok(())
}
