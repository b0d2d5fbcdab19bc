use std::io::Write;

use anyhow::Context;

use crate::lab::experiment::{Experiment, bundled};
use crate::lab::registry::{Registry, nearest};

/// List the bundled experiments, or print one to edit
#[derive(clap::Args)]
#[command(after_help = "Example:\n  needlework experiments quick > mine.ron")]
pub struct Args {
    name: Option<String>,
}

pub fn run(args: Args, registry: &Registry, out: &mut impl Write) -> anyhow::Result<()> {
    if let Some(name) = args.name {
        let text = bundled::get(&name).with_context(|| {
            format!("unknown experiment `{name}`; {}", nearest(&name, bundled::names()))
        })?;
        return Ok(write!(out, "{text}")?);
    }
    for (name, text) in bundled::all() {
        let needs = if bundled::needs_data(name) { " (needs --data)" } else { "" };
        writeln!(out, "{name:<18} {}{needs}", Experiment::parse(text, name, registry)?.title)?;
    }
    Ok(())
}
