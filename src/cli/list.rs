use std::io::Write;

use serde_json::{Value, json};

use crate::lab::competitor::Entry;
use crate::lab::registry::Registry;
use crate::lab::report::table::{Cell, Table};

/// List the algorithms
#[derive(clap::Args)]
#[command(after_help = "Example:\n  needlework list --json")]
pub struct Args {
    /// Print JSON, with parameters too
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, registry: &Registry, out: &mut impl Write) -> anyhow::Result<()> {
    if args.json {
        let all = Value::from_iter(registry.entries().iter().map(to_json));
        return Ok(writeln!(out, "{all:#}")?);
    }
    let mut table = Table::new("", "", "", &["name", "kind", "family", "time", "memory", "source"]);
    let mut departures = String::new();
    for Entry { name, kind, about, .. } in registry.entries() {
        let kind = format!("{kind}{}", if about.exact { "" } else { ", not exact" });
        let cells = [name, &kind, about.family, about.time, about.memory, about.source];
        table.push(cells.map(Cell::text));
        if !about.departures.is_empty() {
            departures += &format!("  {name}: {}\n", about.departures);
        }
    }
    let table = table.to_text();
    Ok(write!(out, "{table}\nWhere an algorithm differs from its source:\n{departures}")?)
}

fn to_json(entry: &Entry) -> Value {
    let about = entry.about;
    let bound = about.bound.map(|bound| {
        let remark = if bound.is_expected { ", expected" } else { "" };
        format!("{} {}{remark}", bound.formula, bound.unit())
    });
    json!({
        "name": entry.name, "kind": entry.kind, "exact": about.exact, "peer": entry.is_peer(),
        "family": about.family, "time": about.time, "memory": about.memory, "bound": bound,
        "parameters": about.parameters, "source": about.source, "departures": about.departures,
    })
}
