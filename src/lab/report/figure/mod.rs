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
    /// total, search, prepare, throughput, comparisons, reads, operations, memory, or a hardware counter [default: total]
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
    /// The figure, and notes on what it leaves out.
    pub fn figure(&self, data: &Data) -> Result<(Figure, Vec<String>)> {
        let (query, measure) = (&self.query, self.y.as_deref().unwrap_or("total"));
        let x = || self.x.as_deref().context("give --x, the column to plot along");
        ensure!(
            self.rows.is_some() == (self.kind == Kind::Winners),
            "--kind winners and --rows go together"
        );
        let grid = match self.kind {
            Kind::Curves => query.grid(data, measure, &[x()?])?,
            Kind::Winners => {
                query.grid(data, measure, &[x()?, self.rows.as_deref().unwrap_or_default()])?
            }
            Kind::Pareto => query.grid(data, measure, &[])?,
        };
        ensure!(
            grid.blocks.len() <= MAX_PANELS,
            "that is {} panels, and the most is {MAX_PANELS}",
            grid.blocks.len()
        );
        grid.require_values()?;
        let figure = match self.kind {
            Kind::Curves => curves::figure(&grid, &self.look)?,
            Kind::Winners => winners::figure(&grid, &self.look),
            Kind::Pareto => {
                ensure!(
                    query.best.is_empty(),
                    "--best chooses by one measure, so it does not suit --kind pareto"
                );
                let across = query.grid(data, self.x.as_deref().unwrap_or("memory"), &[])?;
                across.require_values()?;
                pareto::figure(&across, &grid, &self.look)?
            }
        };
        Ok((figure, grid.notes))
    }

    /// The command that draws this figure from within the run's folder. It has only the options that a
    /// report's own requests use.
    pub fn command(&self, file: &str) -> String {
        let kind =
            clap::ValueEnum::to_possible_value(&self.kind).filter(|_| self.kind != Kind::Curves);
        let kind = kind.map(|value| value.get_name().to_owned());
        let mut words = Vec::from(["needlework", "plot", "."].map(String::from));
        for (option, value) in
            [("--kind", &kind), ("--x", &self.x), ("--rows", &self.rows), ("--y", &self.y)]
        {
            words.extend(value.iter().flat_map(|value| [option.into(), value.clone()]));
        }
        words.extend(self.query.arguments().into_iter().chain(["--out".into(), file.into()]));
        Vec::from_iter(words.iter().map(|word| quoted(word))).join(" ")
    }
}

/// Quotes `word`, if need be, so that a shell reads it as one argument.
pub fn quoted(word: &str) -> String {
    let is_plain =
        !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "=-_./".contains(c));
    if is_plain {
        word.into()
    } else {
        shlex::Quoter::new().allow_nul(true).quote(word).unwrap_or_default().into_owned()
    }
}
