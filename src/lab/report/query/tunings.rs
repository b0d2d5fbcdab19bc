//! Joining the algorithms that differ only in one parameter, which a Pareto figure draws as one curve.

use std::collections::HashMap;

use super::lineup::Lineup;
use crate::lab::names::{parameters, stem};

/// Gives the lineups of one curve one name, such as `wfr(q=*)`, and each its own value of the parameter.
pub fn join(mut lineups: Vec<&mut Lineup>) {
    let mut curves: HashMap<String, Vec<u64>> = HashMap::new();
    for (curve, value) in lineups.iter().flat_map(|lineup| candidates(&lineup.name)) {
        curves.entry(curve).or_default().push(value);
    }
    // Of two curves that are equally long, that with the larger values is less likely along a switch.
    let merit = |curve: &String| (curves[curve].len(), curves[curve].iter().max());
    let choices =
        Vec::from_iter(lineups.iter().map(|lineup| {
            candidates(&lineup.name).into_iter().max_by_key(|(curve, _)| merit(curve))
        }));
    for (lineup, choice) in lineups.iter_mut().zip(&choices) {
        if let Some((curve, value)) = choice
            && choices.iter().flatten().filter(|(other, _)| other == curve).count() > 1
        {
            (lineup.name, lineup.tuning) = (curve.clone(), Some(*value));
        }
    }
}

/// For each parameter of an algorithm, the name of the curve along it and the algorithm's value.
fn candidates(name: &str) -> Vec<(String, u64)> {
    let along = |(swept, value): (&str, &str)| {
        let setting = |(key, own)| format!("{key}={}", if key == swept { "*" } else { own });
        let settings = Vec::from_iter(parameters(name).map(setting)).join(",");
        Some((format!("{}({settings})", stem(name)), value.parse().ok()?))
    };
    parameters(name).filter_map(along).collect()
}
