//! One query over stored results. Its [`Grid`] is drawn as a figure or set as a table.

mod captions;
mod data;
mod evaluate;
mod grid;
mod lineup;
mod measure;
mod tunings;

use std::collections::HashSet;

use anyhow::{Result, ensure};

pub use self::data::{Data, Record, values};
pub use self::evaluate::Ambiguous;
pub use self::grid::{Block, Dimension, Grid, NOT_RUN, Point, Series};
pub use self::measure::Measure;
use super::units::{distinct, listed};
use crate::lab::names::{self, pair};
use crate::lab::results::ratio::Margin;

/// How many choices an error lists.
const CHOICES: usize = 40;

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Selection")]
pub struct Query {
    /// Show only these algorithms, in this order. A name may be a glob
    #[arg(short = 'a', long, visible_alias = "algorithm", value_name = "A,B")]
    pub only: Vec<String>,
    /// Leave out these algorithms
    #[arg(long, value_name = "A,B")]
    pub without: Vec<String>,
    /// Keep the rows with this value, glob, list or range. For one column, any of several will do
    #[arg(long = "where", value_name = "COLUMN=VALUE", value_parser = pair)]
    pub conditions: Vec<(String, String)>,
    /// Make a panel or block for each value of this column
    #[arg(long, value_name = "COLUMN")]
    pub facet: Option<String>,
    /// Divide by this algorithm's value on the same case
    #[arg(long, value_name = "A")]
    pub relative_to: Option<String>,
    /// Replace the matching algorithms by one series: the best of them in each cell
    #[arg(long, value_name = "NAME=GLOB", value_parser = pair)]
    pub best: Vec<(String, String)>,
    /// Times within this count as equal
    #[arg(long, value_name = "PERCENT", default_value_t)]
    pub margin: Margin,
    /// Show a series, a panel or a value under another name
    #[arg(long, value_name = "OLD=NEW", value_parser = pair)]
    pub rename: Vec<(String, String)>,
}

/// Those of the `names` that `wanted` stands for. It is an error if there is none.
fn matching<'n>(option: &str, wanted: &str, names: &[&'n str]) -> Result<Vec<&'n str>> {
    let found = names::matching(wanted, names);
    let choices = || listed(names, CHOICES);
    ensure!(!found.is_empty(), "{option} {wanted} selects nothing; choose from {}", choices());
    Ok(found)
}

impl Query {
    pub fn with(mut self, column: &str, value: &str) -> Self {
        self.conditions.push((column.into(), value.into()));
        self
    }

    /// The rows that meet the conditions.
    pub fn select<'r>(&self, data: &Data<'r>) -> Result<Vec<Record<'r>>> {
        let mut records = data.records.clone();
        ensure!(!records.is_empty(), "there are no results yet");
        for column in distinct(self.conditions.iter().map(|(column, _)| &**column).collect()) {
            data.require_column(column)?;
            let present = values(records.iter().copied(), column);
            let stored: HashSet<&str> = records.iter().map(|record| record.get(column)).collect();
            let mut allowed = HashSet::new();
            for (_, wanted) in self.conditions.iter().filter(|(own, _)| own == column) {
                if let Some(&value) = stored.get(&**wanted) {
                    allowed.insert(value);
                } else {
                    allowed.extend(matching(&format!("--where {column} ="), wanted, &present)?);
                }
            }
            records.retain(|record| allowed.contains(record.get(column)));
        }
        Ok(records)
    }

    fn renamed(&self, name: &str) -> Option<String> {
        self.rename.iter().find(|(old, _)| old == name).map(|(_, new)| new.clone())
    }

    /// The options `--where` and `--facet` of this query. A report's own queries use no others.
    pub fn arguments(&self) -> Vec<String> {
        let conditions =
            self.conditions.iter().map(|(column, value)| ("--where", format!("{column}={value}")));
        let facet = self.facet.clone().map(|column| ("--facet", column));
        conditions.chain(facet).flat_map(|(option, value)| [option.into(), value]).collect()
    }
}
