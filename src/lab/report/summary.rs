//! The report in brief, as Markdown.

use std::collections::BTreeSet;

use super::charts::Charts;
use super::prose::Prose;
use super::table::{Table, markdown};
use super::view::Chart;
use crate::lab::results::{AlgorithmInfo, Machine, Run};

/// How many families have their first plot shown.
const FAMILIES_SHOWN: usize = 4;

/// Where and how a run was made, with one line for each machine, compiler and program.
pub fn provenance(run: &Run) -> Vec<String> {
    let seed = run.manifest.seed;
    let line = |Machine {
                    version, commit, compiler, flags, os, cpu, cpu_features, date, ..
                }: &Machine| {
        let features = cpu_features.join(" ");
        let [tool, compiler] = [[version, commit], [compiler, flags]]
            .map(|[name, detail]| format!("{name} {detail}").trim_end().to_owned());
        format!("needlework {tool}, {compiler}, {os} on {cpu} ({features}), seed {seed}, {date}.")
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

pub fn document(run: &Run, prose: &Prose, rankings: &[Table], charts: &Charts) -> String {
    let mut parts = vec![format!("# {}\n", markdown(&run.manifest.title))];
    parts.extend(charts.leads.iter().filter_map(picture));
    parts.extend(provenance(run).iter().map(|line| markdown(line) + "\n"));
    let findings = [prose.answer.sentences(), prose.findings.clone()].concat();
    for (title, items) in [("Findings", &findings), ("Cautions", &prose.cautions)] {
        if !items.is_empty() {
            let list: String = items.iter().map(|item| format!("- {}\n", markdown(item))).collect();
            parts.push(format!("## {title}\n\n{list}"));
        }
    }
    for table in rankings {
        parts.push(format!("## {}\n\n{}", markdown(&table.title), table.to_markdown()));
    }
    parts.push("## Main plots\n".into());
    // The last main sweep is over m or a parameter if there is one, which says more than n does.
    let groups = charts.groups.iter().take(FAMILIES_SHOWN);
    parts.extend(groups.filter_map(|group| picture(group.main.last()?)));
    parts.join("\n")
}

fn picture(chart: &Chart) -> Option<String> {
    let view = chart.first().filter(|view| view.is_saved)?;
    Some(format!("![{}](plots/{}.svg)\n", markdown(&view.scene.title), view.name))
}
