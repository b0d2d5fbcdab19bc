//! From stored results to figures, tables and a page. Nothing here runs an algorithm.
//!
//! A [`query`] selects values, which become a [`figure`] or a [`table`]. [`plot`] draws the figures.
//! The report is a choice of such figures ([`charts`]), with the [`analysis`] of the whole run.

mod analysis;
mod answer;
pub mod cautions;
mod charts;
pub mod figure;
mod findings;
mod flags;
mod html;
mod lead;
pub mod plot;
mod prose;
pub mod query;
mod summary;
pub mod table;
mod tables;
pub mod units;
mod view;

use std::path::Path;
use std::slice::from_ref;

use self::prose::Prose;
use self::query::Data;
use self::table::{Table, latex};
use crate::lab::formats::write_file;
use crate::lab::results::Run;

/// What a command prints of a report.
pub struct Brief {
    pub rankings: Vec<Table>,
    pub faults: Table,
    pub cautions: Vec<String>,
}

/// Writes `index.html`, `summary.md`, `plots/` and `tables/` into `dir`.
pub fn write(run: &Run, dir: &Path) -> anyhow::Result<Brief> {
    let rankings = analysis::ranking::rankings(run);
    let (tables, prose) = (tables::all(run, &rankings), Prose::of(run, &rankings));
    for table in tables.iter().flat_map(|section| &section.tables) {
        write_file(&dir.join(format!("tables/{}.md", table.name)), table.to_markdown())?;
        let tex = latex::document(from_ref(table), "", latex::COLUMN_CHARACTERS);
        write_file(&dir.join(format!("tables/{}.tex", table.name)), tex)?;
    }
    let data = Data::new(&[("", run)]);
    let charts =
        charts::Charts { leads: lead::charts(run, &data), groups: charts::groups(run, &data) };
    let in_groups = charts.groups.iter().flat_map(|group| group.main.iter().chain(&group.more));
    for view in charts.leads.iter().chain(in_groups).flatten().filter(|view| view.is_saved) {
        view.scene.save(&dir.join(format!("plots/{}.svg", view.name)))?;
        view.scene.save(&dir.join(format!("plots/{}.png", view.name)))?;
    }
    let rankings = Vec::from_iter(rankings.iter().map(|one| tables::ranking_table(run, one)));
    write_file(&dir.join("summary.md"), summary::document(run, &prose, &rankings, &charts))?;
    write_file(&dir.join("index.html"), html::report(run, &data, &prose, &tables, &charts, dir))?;
    Ok(Brief { rankings, faults: tables::faults(run), cautions: prose.cautions })
}
