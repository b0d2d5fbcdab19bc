use std::path::PathBuf;

use super::io::say;
use super::runs::Runs;
use crate::lab::report::figure::Request;
use crate::lab::report::plot::{Format, needs_another_font};

/// Draw a figure from stored results
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  needlework plot reports/quick --x m --where n=30000 --facet family --out time.pdf
  needlework plot reports/quick --x m --y total,reads --where family=Staircase --where n=30000 --out why.pdf
  needlework plot reports/alphabets --kind winners --x m --rows sigma --where alphabet=U8 --out map.svg
  needlework plot old new --x m --y throughput --only auto --width 8.5cm --no-title --out both.tex")]
pub struct Args {
    #[command(flatten)]
    runs: Runs,
    /// F.svg, F.png, F.pdf, or F.tex for pgfplots (may be repeated)
    #[arg(long, value_name = "F", required = true)]
    out: Vec<PathBuf>,
    #[command(flatten)]
    request: Request,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    for path in &args.out {
        Format::of(path)?;
    }
    args.runs.with_data(|data| {
        let (figure, grids) = args.request.figure(data)?;
        let scene = figure.scene();
        if scene.svg(false).contains(needs_another_font) {
            say("note: some letters need a font from the system, and are boxes without one; --rename replaces them");
        }
        args.out.iter().try_for_each(|path| scene.save(path))?;
        Ok(grids)
    })
}
