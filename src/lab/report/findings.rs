//! What else a run shows, after its answer. Each sentence is computed from the rows.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::analysis::ranking::{Ranking, basis, contenders, contest};
use super::analysis::sweeps::describe_sizes;
use super::analysis::{answer_suffix, by_algorithm, by_answer, by_case, family_label, group_by};
use super::analysis::{growth, input_label, payoff};
use super::units::{listed, plural, times, times_in_full, whole};
use crate::lab::results::{Row, Run};
use crate::lab::sorting::sort_by_key;

/// How many examples a sentence names.
const EXAMPLES: usize = 4;

pub fn findings(run: &Run, rankings: &[Ranking]) -> Vec<String> {
    let unranked = rankings.iter().flat_map(unranked).collect();
    let wins =
        by_answer(contenders(run)).iter().flat_map(|rows| outright_wins(run, rows)).collect();
    [unranked, wins, quadratics(run), payoffs(run)].concat()
}

/// What a ranking hides of those that did not finish every case.
fn unranked(Ranking { domain, places, common, on_common, .. }: &Ranking) -> Vec<String> {
    let mut findings = Vec::new();
    for place in places {
        if let Some(ratio) = place.hidden_lead().map(times_in_full) {
            let (name, cases) = (place.algorithm, plural(place.finished, "case"));
            findings.push(format!(
                "{name} finished only {cases} on {domain} and is not ranked, but there it takes {ratio} the leader's time."
            ));
        }
    }
    if let Some(cases) = common.map(|count| plural(count, "case")) {
        let names = listed(on_common.candidates(), EXAMPLES);
        let lead = if on_common.undecided.is_empty() { "goes to" } else { "is undecided between" };
        findings.push(format!(
            "On the {cases} on {domain} that all finished, the lead {lead} {names}."
        ));
    }
    findings
}

/// Where each algorithm wins outright, and by how much at most. The `contenders` are of one answer.
fn outright_wins(run: &Run, contenders: &[&Row]) -> Vec<String> {
    let when = [basis(run), answer_suffix(contenders[0])].concat();
    let (mut contested, mut wins, mut undecided) = (HashSet::new(), Vec::<(&Row, f64)>::new(), 0);
    for case in by_case(contenders.to_vec()).iter().filter(|case| case.len() > 1) {
        contested.insert(&*case[0].case);
        let contest = contest(run, case);
        if let (&[only], Some((_, lead))) = (contest.winners(), contest.lead) {
            wins.push((only, lead));
        }
        undecided += usize::from(!contest.undecided.is_empty());
    }
    let mut leaders = by_algorithm(wins.iter().map(|&(row, _)| row));
    sort_by_key(&mut leaders, |rows| (Reverse(rows.len()), &rows[0].algorithm));
    let sentence = |rows: &Vec<&Row>| {
        let (name, count) = (&rows[0].algorithm, rows.len());
        let own = wins.iter().filter(|(row, _)| row.algorithm == *name);
        let &(widest, lead) = own.max_by(|a, b| a.1.total_cmp(&b.1))?;
        // In an experiment with several models, an algorithm is entered for only some of the cases.
        let entered = run.rows.iter().filter(|row| row.algorithm == *name);
        let all = plural(entered.filter(|row| contested.contains(&*row.case)).count(), "case");
        let (family, sizes) = (input_label(run, widest), describe_sizes(run, widest, &[]));
        Some(format!(
            "{name} wins {count} of {all} outright{when}. Its widest lead over the next is {}, on {family} ({sizes}).",
            times(lead)
        ))
    };
    let open = format!(
        "The winner is undecided in {undecided} of {}{when}.",
        plural(contested.len(), "case")
    );
    leaders.iter().filter_map(sentence).chain((undecided > 0).then_some(open)).collect()
}

fn quadratics(run: &Run) -> Vec<String> {
    let (growths, mut findings) = (growth::all(run), Vec::new());
    for name in run.manifest.algorithms.iter().map(|info| &info.name) {
        let own = growths.iter().filter(|growth| growth.row.algorithm == *name);
        let places = Vec::from_iter(own.filter_map(|growth| {
            Some(format!("{} ({})", family_label(run, growth.row), growth.quadratic.as_ref()?))
        }));
        if !places.is_empty() {
            findings.push(format!("{name} went quadratic on {}.", listed(places, EXAMPLES)));
        }
    }
    findings
}

/// For each text index, how many patterns it takes to beat the fastest scan for each, as a range over the inputs.
fn payoffs(run: &Run) -> Vec<String> {
    let (mut payoffs, mut findings) = (payoff::all(run), Vec::new());
    payoffs.dedup_by_key(|payoff| payoff.index.key());
    let of_each_index = run.manifest.algorithms.iter().flat_map(|info| {
        let own = payoffs.iter().filter(|payoff| payoff.index.algorithm == info.name);
        group_by(own.collect(), &|payoff| payoff.index.answer().into())
    });
    for own in of_each_index {
        let (name, when) = (&own[0].index.algorithm, answer_suffix(own[0].index));
        let paying = Vec::from_iter(own.iter().filter_map(|payoff| payoff.patterns));
        let mut share = format!("{} of {}", whole(paying.len() as u64), plural(own.len(), "input"));
        if let (Some(&least), Some(&most)) = (paying.iter().min(), paying.iter().max()) {
            let from = if least < most { whole(least) + " to " } else { String::new() };
            share += &format!(", from an estimated {from}{}", plural(most as usize, "pattern"));
        }
        findings
            .push(format!("Against the fastest scan for one pattern at a time{when}, {name} pays for itself on {share}."));
    }
    findings
}
