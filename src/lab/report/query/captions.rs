//! Saying in words what a query shows.

use super::data::{Data, values};
use crate::lab::report::units::whole;
use crate::lab::results::{ANSWER, Column};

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
    let (first, mut parts) = (data.records[0], Vec::new());
    let manifest = &first.run.manifest;
    let domain =
        manifest.domain(&first.row.alphabet).filter(|_| data.values("alphabet").len() == 1);
    if let [family] = data.values("family")[..] {
        parts.push(readable("family", family) + domain.map_or("", |domain| &domain.suffix));
    } else if let Some(domain) = domain {
        parts.push(format!("On {}", domain.label));
    }
    if let [answer] = data.values(ANSWER)[..] {
        parts.push(format!("answer: {answer}"));
    }
    let m_is_n = data.records.iter().all(|record| record.get("m") == record.get("n"));
    let number = |value: &str| readable("", value);
    for Column { name, label, .. } in
        manifest.axes.iter().filter(|axis| !shown.contains(&&*axis.name))
    {
        parts.push(match (&**name, &data.values(name)[..]) {
            (_, []) | ("patterns", ["1"]) => continue,
            ("m", _) if m_is_n && shown.contains(&"n") => "m = n".into(),
            ("patterns", [count]) => format!("{} patterns", number(count)),
            (_, [value]) => format!("{label} = {}", number(value)),
            (_, [low, .., high]) => format!("{label} from {} to {}", number(low), number(high)),
        });
    }
    if data.runs.iter().all(|(_, run)| run.manifest.conditions() == manifest.conditions()) {
        parts.extend(manifest.conditions().into_iter().map(String::from));
    } else {
        parts.push("the runs DIFFER in `answer` or `cache`".into());
    }
    let in_run =
        |label| data.records.iter().copied().filter(move |record| record.run_label == label);
    if data.runs.iter().any(|&(label, _)| values(in_run(label), "cpu").len() > 1) {
        parts.push("measured on DIFFERENT CPUs".into());
    }
    parts.join(", ")
}
