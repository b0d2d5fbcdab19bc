//! Saying in words what a query shows.

use super::data::{Data, values};
use crate::lab::report::units::whole;

/// A number with its thousands marked, or a family as a caption would name it.
pub fn readable(column: &str, value: &str) -> String {
    if column != "family" {
        return value.parse().map_or(value.into(), whole);
    }
    let (family, patterns) = value.split_once(", patterns_from: ").unwrap_or((value, ""));
    let file = |call: &str| Some(call.split_once("(\"")?.1.strip_suffix("\")")?.to_owned());
    let family = file(family).unwrap_or(family.replace("(sigma: ", "(σ = "));
    match patterns {
        "" => family,
        "Absent" => family + ", absent patterns",
        list => format!("{family}, patterns from {}", file(list).unwrap_or(list.into())),
    }
}

/// What all the cases share, apart from the columns that are `shown`.
pub fn context(data: &Data, shown: &[&str]) -> String {
    let (first, all) =
        (data.records[0], |column: &str| values(data.records.iter().copied(), column));
    let domain =
        first.run.manifest.domain(&first.row.alphabet).filter(|_| all("alphabet").len() == 1);
    let mut parts = match (&all("family")[..], domain) {
        ([family], _) => {
            vec![readable("family", family) + domain.map_or("", |domain| &domain.suffix)]
        }
        (_, domain) => Vec::from_iter(domain.map(|domain| format!("On {}", domain.label))),
    };
    for axis in first.run.manifest.axes.iter().filter(|axis| !shown.contains(&&*axis.name)) {
        match (&*axis.name, &all(&axis.name)[..]) {
            (_, []) | ("patterns", ["1"]) => {}
            ("m", _)
                if shown.contains(&"n")
                    && data.records.iter().all(|one| one.get("m") == one.get("n")) =>
            {
                parts.push("m = n".into())
            }
            ("patterns", [count]) => parts.push(format!("{} patterns", readable("", count))),
            (_, [value]) => parts.push(format!("{} = {}", axis.label, readable("", value))),
            (_, several) => {
                let [low, high] =
                    [several[0], several[several.len() - 1]].map(|value| readable("", value));
                parts.push(format!("{} from {low} to {high}", axis.label));
            }
        }
    }
    let conditions = Vec::from_iter(data.runs.iter().map(|run| run.manifest.conditions()));
    match conditions.iter().all(|own| *own == conditions[0]) {
        true => parts.extend(conditions[0].iter().map(|&one| one.to_owned())),
        false => parts.push("the runs DIFFER in `answer` or `cache`".into()),
    }
    let mixes_cpus = |run: usize| {
        values(data.records.iter().copied().filter(|one| one.run_number == run), "cpu").len() > 1
    };
    parts.extend((0..data.runs.len()).any(mixes_cpus).then(|| "measured on DIFFERENT CPUs".into()));
    parts.join(", ")
}
