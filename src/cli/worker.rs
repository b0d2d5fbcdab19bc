use std::path::PathBuf;

use crate::lab::competitor::{plugin, program};
use crate::lab::experiment::service;
use crate::lab::registry::Registry;
use crate::lab::study::{check, hunt};

/// Serve another needlework process. The protocol is private.
#[derive(clap::Args)]
pub struct Args {
    service: String,
    #[arg(long)]
    library: Option<PathBuf>,
    #[arg(long, default_value = "")]
    name: String,
    #[arg(long)]
    options: Option<String>,
    #[arg(long)]
    folder: Option<PathBuf>,
    #[arg(long)]
    program: Option<String>,
    #[arg(long)]
    task: Option<String>,
}

pub fn run(args: Args, mut registry: Registry) -> anyhow::Result<()> {
    if let Some(library) = &args.library {
        registry.add(plugin::load(&args.name, library, args.options.as_deref())?)?;
    }
    // Only now, as the plugin may link a library by a relative path.
    args.folder.map(std::env::set_current_dir).transpose()?;
    if let Some(argument) = &args.program {
        registry.add(program::entry(argument, args.task.as_deref())?)?;
    }
    match args.service.as_str() {
        service::NAME => service::serve(&registry),
        check::SERVICE => check::serve(&registry),
        check::fuzz::SERVICE => check::fuzz::serve(&registry),
        check::survey::SERVICE => check::survey::serve(&registry),
        hunt::SERVICE => hunt::serve(&registry),
        unknown => anyhow::bail!("there is no service `{unknown}`"),
    }
}
