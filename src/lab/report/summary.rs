//! The report in brief, as Markdown.

use std::collections::BTreeSet;

use super::cautions::cautions;
use super::charts::{Chart, Charts};
use super::findings::findings;
use super::table::markdown;
use super::tables::rankings;
use crate::lab::results::{AlgorithmInfo, Machine, Run};

/// How many families have their first plot shown.
const FAMILIES_SHOWN: usize = 4;

/// Where and how a run was made, with one line for each machine, compiler and program.
pub fn provenance(run: &Run) -> Vec<String> {
    let seed = run.manifest.seed;
    let line = |m: &Machine| {
        format!(
            "needlework {}, {}, {} on {} ({}), seed {seed}, {}.",
            m.version,
            m.compiler,
            m.os,
            m.cpu,
            m.cpu_features.join(" "),
            m.date
        )
    };
    let build = |info: &AlgorithmInfo| match (&info.command, &info.compiler) {
        (Some(command), _) if info.is_program() => Some(format!("{} is `{command}`.", info.name)),
        (Some(command), Some(compiler)) => {
            Some(format!("Plugins were compiled by {compiler}, as `{command}`."))
        }
        _ => None,
    };
    let builds: BTreeSet<String> = run.manifest.algorithms.iter().filter_map(build).collect();
    run.manifest.machines().map(line).chain(builds).collect()
}

fn markdown_list(items: &[String]) -> String {
    items.iter().map(|item| format!("- {}\n", markdown(item))).collect()
}

pub fn document(run: &Run, charts: &Charts) -> String {
    let mut parts = vec![format!("# {}\n", markdown(&run.manifest.title))];
    parts.extend(charts.lead.iter().filter_map(picture));
    parts.extend(provenance(run).iter().map(|line| markdown(line) + "\n"));
    for (title, items) in [("Findings", findings(run)), ("Cautions", cautions(run))] {
        if !items.is_empty() {
            parts.push(format!("## {title}\n\n{}", markdown_list(&items)));
        }
    }
    parts.extend(
        rankings(run)
            .iter()
            .map(|table| format!("## {}\n\n{}", markdown(&table.title), table.to_markdown())),
    );
    parts.push("## Main plots\n".into());
    // The last main sweep is over m or a parameter if there is one, which says more than n does.
    parts.extend(
        charts.groups.iter().take(FAMILIES_SHOWN).filter_map(|group| picture(group.main.last()?)),
    );
    parts.join("\n")
}

fn picture(chart: &Chart) -> Option<String> {
    let view = chart.first()?;
    Some(format!("![{}](plots/{}.svg)\n", markdown(&view.scene.title), view.file.as_ref()?))
}
