//! A query as a figure. The command `plot` and the report both ask for theirs with a [`Request`].

mod curves;
mod leaders;
mod legend;
mod look;
mod pareto;
mod track;
mod winners;

use anyhow::{Context, Result, ensure};

pub use self::look::{CENTIMETRE, Look, length};
use super::plot::Figure;
use super::query::{Data, Grid, Query};
use super::units::short;
use crate::lab::formats::quoted;
use crate::lab::names::values::split_list;

const MAX_PANELS: usize = 48;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Kind {
    /// The measure along an axis, with a curve for each algorithm
    #[default]
    Curves,
    /// The best algorithm in each cell of two axes, --x and --rows
    Winners,
    /// Two measures against each other on one case, with the Pareto front
    Pareto,
}

#[derive(Clone, Default, clap::Args)]
pub struct Request {
    #[arg(long, value_enum, default_value_t)]
    pub kind: Kind,
    /// A column that varies, such as n, m, patterns, sigma, q or pieces. For pareto it is a measure [default there: memory]
    #[arg(long, value_name = "AXIS")]
    pub x: Option<String>,
    /// total, search, prepare, throughput, comparisons, reads, operations, memory, bits, build, occurrence, index_bytes, or a hardware counter. Several stand side by side, as in total,reads [default: total]
    #[arg(long, value_name = "MEASURE")]
    pub y: Option<String>,
    /// The second axis of a map of winners
    #[arg(long, value_name = "AXIS")]
    pub rows: Option<String>,
    #[command(flatten)]
    pub query: Query,
    #[command(flatten)]
    pub look: Look,
}

impl Request {
    pub fn measure(&self) -> &str {
        self.y.as_deref().unwrap_or("total")
    }

    /// The figure, and the grid of each measure in it.
    pub fn figure(&self, data: &Data) -> Result<(Figure, Vec<Grid>)> {
        let mut grids = self.grids(data)?;
        let figure = match self.kind {
            Kind::Curves => curves::figure(&grids, &self.look)?,
            Kind::Winners => winners::figure(&grids[0], &self.look),
            Kind::Pareto => {
                ensure!(
                    self.query.best.is_empty(),
                    "--best chooses by one measure, so it does not suit --kind pareto"
                );
                grids.push(self.query.grid(data, self.x.as_deref().unwrap_or("memory"), &[])?);
                grids[1].require_values()?;
                pareto::figure(&grids[1], &grids[0], &self.look)?
            }
        };
        Ok((figure, grids))
    }

    /// One for each measure of --y.
    fn grids(&self, data: &Data) -> Result<Vec<Grid>> {
        let is_map = self.kind == Kind::Winners;
        ensure!(self.rows.is_some() == is_map, "--kind winners and --rows go together");
        let measures = Vec::from_iter(split_list(self.measure()));
        if measures.len() > 1 {
            ensure!(self.kind == Kind::Curves, "only --kind curves takes several measures");
            ensure!(!self.look.is_for_one_measure(), "--y-label and --y-limits need one measure");
        }
        let mut axes = Vec::new();
        if self.kind != Kind::Pareto {
            axes.push(self.x.as_deref().context("give --x, the column to plot along")?);
        }
        axes.extend(self.rows.as_deref());
        let mut grids = Vec::new();
        for measure in &measures {
            let grid = self.query.grid(data, measure, &axes)?;
            let panels = grid.blocks.len() * measures.len();
            ensure!(panels <= MAX_PANELS, "that is {panels} panels, and the most is {MAX_PANELS}");
            grid.require_values()?;
            grids.push(grid);
        }
        Ok(grids)
    }

    /// The command that draws this figure from within the run's folder. It has only the options that a
    /// report's own requests use.
    pub fn command(&self, file: &str) -> String {
        let mut command = String::from(match self.kind {
            Kind::Curves => "needlework plot .",
            Kind::Winners => "needlework plot . --kind winners",
            Kind::Pareto => "needlework plot . --kind pareto",
        });
        for (option, value) in [("--x", &self.x), ("--rows", &self.rows), ("--y", &self.y)] {
            if let Some(value) = value {
                command += &format!(" {option} {}", quoted(value));
            }
        }
        for word in self.query.arguments() {
            command += &format!(" {}", quoted(&word));
        }
        if let Some(width) = self.look.width {
            command += &format!(" --width {}cm", short(width / CENTIMETRE));
        }
        format!("{command} --out {}", quoted(file))
    }
}
