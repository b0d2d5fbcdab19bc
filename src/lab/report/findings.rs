//! The sentences that open a report. Each is computed from the rows.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::analysis::ranking::{Ranking, basis, contenders, contest, rankings};
use super::analysis::sweeps::describe_sizes;
use super::analysis::{answer_suffix, by_algorithm, by_answer, by_case, family_label, group_by};
use super::analysis::{growth, input_label, payoff};
use super::units::{listed, plural, span, times, whole};
use crate::lab::results::ratio::{Margin, Ratio, Verdict};
use crate::lab::results::{Row, Run, Status};
use crate::lab::sorting::sort_by_key;

/// How many examples a sentence names.
const EXAMPLES: usize = 4;

pub fn findings(run: &Run) -> Vec<String> {
    let leaders = rankings(run).iter().flat_map(|ranking| leaders(run, ranking)).collect();
    let wins =
        by_answer(contenders(run)).iter().flat_map(|rows| outright_wins(run, rows)).collect();
    [leaders, wins, failures(run), quadratics(run), payoffs(run)].concat()
}

/// A ratio with its interval.
fn in_full(ratio: Ratio) -> String {
    format!("{} ({})", times(ratio.value), span(ratio.low, ratio.high))
}

fn leaders(
    run: &Run,
    Ranking { domain, places, ranked_on, common, on_common, overall, .. }: &Ranking,
) -> Vec<String> {
    let (cases, first) = (plural(*ranked_on, "case"), overall.candidates());
    let mut fastest = format!("fastest{} by the geometric mean over {cases}", basis(run));
    let next =
        places.iter().find(|place| place.rank.is_some() && !first.contains(&place.algorithm));
    if let Some((name, ratio)) = next.and_then(|next| Some((next.algorithm, next.relative?))) {
        fastest += &format!("; next is {name}, which takes {} as long", in_full(ratio));
    }
    let mut findings = vec![match overall.winners() {
        _ if *ranked_on == 0 => return Vec::new(),
        _ if first.is_empty() => {
            format!("On {domain}, no algorithm finished all {cases}, so none is ranked.")
        }
        [] => {
            format!("On {domain}, it is undecided which of {} is {fastest}.", first.join(" and "))
        }
        [one] if next.is_none() => {
            format!("On {domain}, only {one} could be ranked, over {cases}.")
        }
        [one] => format!("On {domain}, {one} is {fastest}."),
        all => format!("On {domain}, {} tie for {fastest}.", all.join(" and ")),
    }];
    for place in places.iter().filter(|place| place.rank.is_none()) {
        let is_faster = |ratio: &Ratio| ratio.verdict(Margin::default()) == Verdict::Faster;
        if let Some(ratio) = place.relative.filter(is_faster).map(in_full) {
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
        if let (&[only], Some(lead)) = (contest.winners(), contest.lead) {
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

fn failures(run: &Run) -> Vec<String> {
    let mut findings = Vec::new();
    for (status, verb) in
        [(Status::Wrong, "was wrong"), (Status::Crashed, "crashed"), (Status::Timeout, "timed out")]
    {
        for rows in by_algorithm(run.rows.iter().filter(|row| row.status == status)) {
            let (name, cases) = (&rows[0].algorithm, plural(rows.len(), "case"));
            let families = listed(rows.iter().map(|row| family_label(run, row)), EXAMPLES);
            let is_excused = status == Status::Wrong && !run.manifest.is_exact(name);
            let excuse = if is_excused { " It does not claim to be exact." } else { "" };
            findings.push(format!("{name} {verb} on {cases}: {families}.{excuse}"));
        }
    }
    if run.rows.iter().all(|row| !row.status.is_fault()) {
        let checked = run.rows.iter().filter(|row| row.status == Status::Ok).count();
        let cells = plural(checked, "checked cell");
        findings.push(format!("No algorithm was wrong or crashed, in {cells}."));
    }
    findings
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

/// For each text index, how many patterns it takes to beat the fastest scan, as a range over the inputs.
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
            .push(format!("Against the fastest scan{when}, {name} pays for itself on {share}."));
    }
    findings
}
