//! Names that have parameters, such as `wfr(q=3)`, and the ways to choose among them.

pub mod values;

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};

/// A name without its brackets.
pub fn stem(name: &str) -> &str {
    name.split_once('(').map_or(name, |(stem, _)| stem)
}

/// The numeric parameters in a name such as `hash-q(q=4)` or `Random(sigma: 4)`.
pub fn parameters(name: &str) -> impl Iterator<Item = (&str, &str)> {
    let inside = name.split_once('(').and_then(|(_, rest)| rest.split(')').next());
    let settings = inside.filter(|inside| !inside.starts_with('"')).unwrap_or_default().split(',');
    let pairs = settings.filter_map(|setting| setting.split_once(['=', ':']));
    let trimmed = pairs.map(|(key, value)| (key.trim(), value.trim()));
    trimmed.filter(|(_, value)| value.parse::<u64>().is_ok())
}

/// The same, with their values as numbers.
pub fn numbers(name: &str) -> Vec<(String, u64)> {
    parameters(name).filter_map(|(key, value)| Some((key.into(), value.parse().ok()?))).collect()
}

/// The name of an algorithm that has these parameters, if there are any.
pub fn with_parameters(stem: &str, parameters: &[(impl AsRef<str>, u64)]) -> String {
    let settings = parameters.iter().map(|(name, value)| format!("{}={value}", name.as_ref()));
    match Vec::from_iter(settings).join(",") {
        none if none.is_empty() => stem.into(),
        settings => format!("{stem}({settings})"),
    }
}

/// Each combination of the values in `settings`, such as `q=2..4, bits=[8, 12]`.
pub fn sweep(settings: &str) -> Result<Vec<Vec<(&str, u64)>>> {
    let (mut sweeps, mut names, mut combinations) = (Vec::new(), HashSet::new(), 1);
    for setting in values::split_list(settings).filter(|setting| !setting.is_empty()) {
        let example =
            "write a parameter with a whole number, as in `hash-q(q=4)` or `hash-q(q=[2, 4])`";
        let (name, values) = setting.split_once(['=', ':']).context(example)?;
        let (name, values) = (name.trim(), values::parse(values)?);
        ensure!(
            names.insert(name),
            "`{name}` is given twice; for several values, write {name}=[2, 4]"
        );
        combinations *= values.len();
        ensure!(combinations <= values::MAX_VALUES, "it is over {} algorithms", values::MAX_VALUES);
        sweeps.push(values.into_iter().map(|value| (name, value)).collect());
    }
    Ok(values::combinations(sweeps))
}

/// Splits at the first `=` that is outside brackets.
pub fn pair(text: &str) -> Result<(String, String), &'static str> {
    let is_closed = |start: &str| start.matches('(').count() == start.matches(')').count();
    let mut signs = text.match_indices('=').map(|(at, _)| at);
    let at = signs.find(|&at| is_closed(&text[..at])).ok_or("it lacks its `=`")?;
    Ok((text[..at].trim().into(), text[at + 1..].trim().into()))
}

/// Those of the `names` that `wanted` stands for: itself, or else the matches of a glob, of a
/// range such as `wfr(q=2..4)`, or of a name without its brackets.
pub fn matching<'n>(wanted: &str, names: &[&'n str]) -> Vec<&'n str> {
    // A glob would take the list in `hc(q=[10, 12])` for a set of characters.
    let glob = glob::Pattern::new(wanted).ok().filter(|_| !wanted.contains("=["));
    let numbers = values::parse(wanted).unwrap_or_default();
    let tests: [&dyn Fn(&str) -> bool; 6] = [
        &|name| name == wanted,
        &|name| name.replace(' ', "") == wanted.replace(' ', ""),
        &|name| name.parse().is_ok_and(|number| numbers.contains(&number)),
        &|name| glob.as_ref().is_some_and(|glob| glob.matches(name)),
        &|name| is_in_ranges(name, wanted),
        &|name| stem(name) == wanted,
    ];
    let passing = |test: &&dyn Fn(&str) -> bool| {
        Vec::from_iter(names.iter().copied().filter(|name| test(name)))
    };
    tests.iter().map(passing).find(|found| !found.is_empty()).unwrap_or_default()
}

/// As `wfr(q=3)` is in `wfr(q=2..4)`.
fn is_in_ranges(name: &str, wanted: &str) -> bool {
    let call = wanted.strip_suffix(')').and_then(|call| call.split_once('('));
    let Some((wanted_stem, settings)) = call else { return false };
    let holds = |setting: &str| {
        let (key, range) = setting.split_once(['=', ':']).unwrap_or_default();
        let range = values::parse(range).unwrap_or_default();
        let mut own = parameters(name).filter(|&(own, _)| own == key.trim());
        own.any(|(_, value)| value.parse().is_ok_and(|value| range.contains(&value)))
    };
    stem(name) == wanted_stem && values::split_list(settings).all(holds)
}
