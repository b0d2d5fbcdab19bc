//! The sentences that open a report. Each is computed from the rows.

use std::collections::HashSet;

use super::analysis::ranking::{Ranking, TIE, contenders, rankings, winners};
use super::analysis::sweeps::describe_sizes;
use super::analysis::{by_algorithm, by_case, family_label, growth, payoff};
use super::units::{plural, significant, whole};
use crate::lab::results::{AlgorithmInfo, Row, Run, Status};

/// How many examples a sentence names.
const EXAMPLES: usize = 4;

fn listed(items: impl IntoIterator<Item = String>) -> String {
    super::units::listed(items, EXAMPLES)
}

pub fn findings(run: &Run) -> Vec<String> {
    let mut findings: Vec<String> = rankings(run)
        .iter()
        .flat_map(|ranking| {
            leader(ranking).into_iter().chain(partial_leaders(ranking)).chain(on_common(ranking))
        })
        .collect();
    findings.extend(outright_wins(run));
    findings.extend(failures(run));
    let growths = growth::all(run);
    for info in &run.manifest.algorithms {
        let own = growths.iter().filter(|growth| growth.row.algorithm == info.name);
        let places = listed(own.filter_map(|growth| {
            Some(format!("{} ({})", family_label(run, growth.row), growth.quadratic.as_ref()?))
        }));
        if !places.is_empty() {
            findings.push(format!("{} went quadratic on {places}.", info.name));
        }
    }
    findings.extend(payoffs(run));
    findings
}

fn leader(ranking: &Ranking) -> Option<String> {
    let first: Vec<&str> = ranking
        .places
        .iter()
        .filter(|place| place.rank == Some(1))
        .map(|place| place.algorithm)
        .collect();
    let (domain, cases) = (&ranking.domain, plural(ranking.ranked_on, "case"));
    let next = ranking
        .places
        .iter()
        .find(|place| place.rank > Some(1))
        .and_then(|next| Some((next.algorithm, next.relative?)));
    let lead = next.map_or(String::new(), |(name, ratio)| {
        format!("; next is {name}, which takes {}× as long", significant(ratio))
    });
    match first[..] {
        [] => (ranking.ranked_on > 0)
            .then(|| format!("On {domain}, no algorithm finished all {cases}, so none is ranked.")),
        [only] if next.is_none() => {
            Some(format!("On {domain}, only {only} could be ranked, over {cases}."))
        }
        [one] => {
            Some(format!("On {domain}, {one} is fastest by the geometric mean over {cases}{lead}."))
        }
        _ => Some(format!(
            "On {domain}, {} tie for fastest by the geometric mean over {cases}{lead}.",
            first.join(" and ")
        )),
    }
}

/// A sentence for each unranked algorithm that beat the leader on the cases that it did finish.
fn partial_leaders(ranking: &Ranking) -> impl Iterator<Item = String> {
    ranking.places.iter().filter(|place| place.rank.is_none()).filter_map(|place| {
        let ratio = significant(place.relative.filter(|&ratio| ratio < 1.0)?);
        let (name, cases) = (place.algorithm, plural(place.finished, "case"));
        Some(format!("{name} finished only {cases} on {} and is not ranked, but there it takes {ratio}× the leader's time.", ranking.domain))
    })
}

/// The fastest on the cases that all finished, where those are not all the cases.
fn on_common(ranking: &Ranking) -> Option<String> {
    let fastest = ranking.places.iter().filter(|place| place.on_common.is_some_and(|t| t <= TIE));
    (1..ranking.ranked_on).contains(&ranking.common).then(|| {
        let (cases, domain) = (plural(ranking.common, "case"), &ranking.domain);
        let names = listed(fastest.map(|place| place.algorithm.to_owned()));
        format!("On the {cases} on {domain} that all finished, the lead goes to {names}.")
    })
}

/// Where each algorithm wins outright, and by how much at most.
fn outright_wins(run: &Run) -> Vec<String> {
    let cases = by_case(contenders(run));
    let contested: HashSet<&str> =
        cases.iter().filter(|case| case.len() > 1).map(|case| &*case[0].case).collect();
    let outright = cases.iter().map(|case| winners(case)).filter(|won| won.rows.len() == 1);
    let wins: Vec<(&Row, f64)> =
        outright.filter_map(|won| Some((won.rows[0], won.margin?))).collect();
    let mut leaders = by_algorithm(wins.iter().map(|&(row, _)| row));
    leaders.sort_by_key(|rows| (std::cmp::Reverse(rows.len()), &rows[0].algorithm));
    let sentence = |rows: &Vec<&Row>| {
        let name = &rows[0].algorithm;
        let (widest, margin) = wins
            .iter()
            .filter(|(row, _)| row.algorithm == *name)
            .max_by(|a, b| a.1.total_cmp(&b.1))?;
        // In an experiment with several models, an algorithm is entered for only some of the cases.
        let entered = run.rows.iter().filter(|row| row.algorithm == *name);
        let entered = entered.filter(|row| contested.contains(&*row.case)).count();
        let (count, all) = (rows.len(), plural(entered, "case"));
        Some(format!(
            "{name} wins {count} of {all} outright. Its widest lead over the next is {}×, on {} ({}).",
            significant(*margin),
            family_label(run, widest),
            describe_sizes(run, widest, &[])
        ))
    };
    leaders.iter().filter_map(sentence).collect()
}

fn failures(run: &Run) -> Vec<String> {
    let mut findings = Vec::new();
    for (status, verb) in
        [(Status::Wrong, "was wrong"), (Status::Crashed, "crashed"), (Status::Timeout, "timed out")]
    {
        for rows in by_algorithm(run.rows.iter().filter(|row| row.status == status)) {
            let name = &rows[0].algorithm;
            let inexact = status == Status::Wrong
                && run.manifest.algorithm(name).is_some_and(|info| !info.exact);
            let cases = plural(rows.len(), "case");
            let families = listed(rows.iter().map(|row| family_label(run, row)));
            findings.push(format!(
                "{name} {verb} on {cases}: {families}.{}",
                if inexact { " It does not claim to be exact." } else { "" }
            ));
        }
    }
    if run.rows.iter().all(|row| !row.status.is_fault()) {
        let checked = run.rows.iter().filter(|row| row.status == Status::Ok).count();
        findings.push(format!(
            "No algorithm was wrong or crashed, in {}.",
            plural(checked, "checked cell")
        ));
    }
    findings
}

/// For each text index, how many patterns it takes to beat the fastest scan, as a range over the inputs.
fn payoffs(run: &Run) -> Vec<String> {
    let mut all = payoff::all(run);
    all.dedup_by_key(|payoff| payoff.index.key());
    let sentence = |info: &AlgorithmInfo| {
        let estimates: Vec<Option<u64>> = all
            .iter()
            .filter(|payoff| payoff.index.algorithm == info.name)
            .map(|payoff| payoff.patterns())
            .collect();
        let (name, paying) = (&info.name, estimates.iter().flatten());
        let share = format!(
            "on {} of {}",
            whole(paying.clone().count() as u64),
            plural(estimates.len(), "input")
        );
        let from = match paying.clone().min().zip(paying.max()) {
            None => String::new(),
            Some((&least, &most)) if least == most => {
                format!(", from an estimated {}", plural(most as usize, "pattern"))
            }
            Some((&least, &most)) => {
                format!(", from an estimated {} to {} patterns", whole(least), whole(most))
            }
        };
        (!estimates.is_empty())
            .then(|| format!("Against the fastest scan, {name} pays for itself {share}{from}."))
    };
    run.manifest.algorithms.iter().filter_map(sentence).collect()
}
