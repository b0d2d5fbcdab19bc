//! A query as a figure. The command `plot` and the report both ask for theirs with a [`Request`].

mod curves;
mod leaders;
mod look;
mod pareto;
mod winners;

use anyhow::{Context, Result, ensure};

pub use self::look::{Look, length};
use super::plot::Figure;
use super::query::{Data, Query};
use crate::lab::formats::quoted;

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
    /// total, search, prepare, throughput, comparisons, reads, operations, memory, bits, build, occurrence, index_bytes, or a hardware counter [default: total]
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

    /// The figure, and notes on what it leaves out.
    pub fn figure(&self, data: &Data) -> Result<(Figure, Vec<String>)> {
        let is_map = self.kind == Kind::Winners;
        ensure!(self.rows.is_some() == is_map, "--kind winners and --rows go together");
        let mut axes = Vec::new();
        if self.kind != Kind::Pareto {
            axes.push(self.x.as_deref().context("give --x, the column to plot along")?);
        }
        axes.extend(self.rows.as_deref());
        let grid = self.query.grid(data, self.measure(), &axes)?;
        let panels = grid.blocks.len();
        ensure!(panels <= MAX_PANELS, "that is {panels} panels, and the most is {MAX_PANELS}");
        grid.require_values()?;
        let figure = match self.kind {
            Kind::Curves => curves::figure(&grid, &self.look)?,
            Kind::Winners => winners::figure(&grid, &self.look),
            Kind::Pareto => {
                ensure!(
                    self.query.best.is_empty(),
                    "--best chooses by one measure, so it does not suit --kind pareto"
                );
                let across = self.query.grid(data, self.x.as_deref().unwrap_or("memory"), &[])?;
                across.require_values()?;
                pareto::figure(&across, &grid, &self.look)?
            }
        };
        Ok((figure, grid.notes))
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
        format!("{command} --out {}", quoted(file))
    }
}
