//! The four things that a reader asks first. Each sentence is computed from the rows.

use std::cmp::Reverse;
use std::slice::from_ref;

use super::analysis::ranking::{Ranking, basis};
use super::analysis::sweeps::describe_sizes;
use super::analysis::{by_algorithm, family_label};
use super::flags::{Flag, Flags};
use super::units::{listed, plural, times, times_in_full, whole};
use crate::lab::results::{BUSY_MACHINE, Row, Run, Status};
use crate::lab::sorting::sort_by_key;

/// How many examples a sentence names.
const EXAMPLES: usize = 3;
/// A flag on more than this share of the timed cells speaks for the run.
const MANY: f64 = 0.2;
const UNSEEN_BY_INTERVALS: [Flag; 5] =
    [Flag::Disturbed, Flag::OneProcess, Flag::FewSamples, Flag::Estimate, Flag::Learned];

pub struct Answer {
    /// For each ranking, who is fastest and by how much. Those of more cases come first.
    pub fastest: Vec<String>,
    /// For each ranking that has a leader, where that loses and to whom.
    pub losses: Vec<String>,
    pub faults: Vec<String>,
    /// Whether the times can be trusted.
    pub trust: String,
}

impl Answer {
    pub fn of(run: &Run, rankings: &[Ranking]) -> Self {
        let mut rankings = Vec::from_iter(rankings.iter().filter(|ranking| ranking.ranked_on > 0));
        sort_by_key(&mut rankings, |ranking| Reverse(ranking.ranked_on));
        Self {
            fastest: rankings
                .iter()
                .map(|ranking| {
                    fastest(run, ranking) + &unranked(ranking) + &quickest_built(run, ranking)
                })
                .collect(),
            losses: rankings.iter().filter_map(|ranking| losses(run, ranking)).collect(),
            faults: faults(run),
            trust: trust(run),
        }
    }

    pub fn sentences(&self) -> Vec<String> {
        [&self.fastest[..], &self.losses, &self.faults, from_ref(&self.trust)].concat()
    }
}

fn fastest(run: &Run, Ranking { domain, places, ranked_on, overall, .. }: &Ranking) -> String {
    let (cases, first) = (plural(*ranked_on, "case"), overall.candidates());
    let mut fastest = format!("fastest{} by the geometric mean over {cases}", basis(run));
    let next =
        places.iter().find(|place| place.rank.is_some() && !first.contains(&place.algorithm));
    if let Some((name, ratio)) = next.and_then(|next| Some((next.algorithm, next.relative?))) {
        fastest += &format!("; next is {name}, which takes {} as long", times_in_full(ratio));
    }
    match overall.winners() {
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
    }
}

/// Indexes are ranked by their queries, which says nothing of building them.
fn quickest_built(run: &Run, Ranking { places, .. }: &Ranking) -> String {
    let ranked =
        places.iter().filter(|place| place.rank.is_some() && run.manifest.has_only_indexes());
    let built = ranked.filter_map(|place| Some((place.algorithm, place.building?)));
    match built.min_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((name, share)) if share < 1.0 => {
            format!(" {name} is built in {} the leader's time.", times(share))
        }
        _ => String::new(),
    }
}

/// A ranking leaves out those that did not finish every case, however fast they are on the rest.
fn unranked(Ranking { places, .. }: &Ranking) -> String {
    let faster = places.iter().filter(|place| place.hidden_lead().is_some());
    match listed(faster.map(|place| place.algorithm), EXAMPLES) {
        names if names.is_empty() => names,
        names => format!(" Not ranked, for lack of some cases, but faster on the rest: {names}."),
    }
}

/// `None` if there is no leader, or it has no rival.
fn losses(run: &Run, ranking: &Ranking) -> Option<String> {
    let Ranking { domain, places, overall, losses, .. } = ranking;
    let (leader, cases) = (overall.best.first()?, plural(ranking.ranked_on, "case"));
    let Some(worst) = losses.first() else {
        let has_rival = places.iter().filter(|place| place.relative.is_some()).count() > 1;
        return has_rival
            .then(|| format!("On {domain}, no rival is shown to beat {leader} on any case."));
    };
    let mut winners = by_algorithm(losses.iter().flat_map(|loss| loss.rivals.clone()));
    sort_by_key(&mut winners, |rows| (Reverse(rows.len()), &rows[0].algorithm));
    let winners = winners.iter().map(|rows| format!("{} ({})", rows[0].algorithm, rows.len()));
    Some(format!(
        "On {domain}, {leader} loses {} of {cases}, to {}. At worst it takes {} as long as {}, on {} with {}.",
        whole(losses.len() as u64),
        listed(winners, EXAMPLES),
        times_in_full(worst.ratio),
        worst.rivals[0].algorithm,
        worst.leader.family,
        describe_sizes(run, worst.leader, &[]),
    ))
}

fn faults(run: &Run) -> Vec<String> {
    let mut faults = Vec::new();
    for (status, verb) in
        [(Status::Wrong, "was wrong"), (Status::Crashed, "crashed"), (Status::Timeout, "timed out")]
    {
        for rows in by_algorithm(run.rows.iter().filter(|row| row.status == status)) {
            let (name, cases) = (&rows[0].algorithm, plural(rows.len(), "case"));
            let families = listed(rows.iter().map(|row| family_label(run, row)), EXAMPLES);
            let is_excused = status == Status::Wrong && !run.manifest.is_exact(name);
            let excuse = if is_excused { " It does not claim to be exact." } else { "" };
            faults.push(format!("{name} {verb} on {cases}: {families}.{excuse}"));
        }
    }
    let checked = run.rows.iter().filter(|row| row.status == Status::Ok).count();
    if checked > 0 && run.rows.iter().all(|row| !row.status.is_fault()) {
        let cells = plural(checked, "checked cell");
        faults.push(format!("No algorithm was wrong or crashed, in {cells}."));
    }
    faults
}

fn trust(run: &Run) -> String {
    let timed = Vec::from_iter(run.rows.iter().filter(|row| row.time().is_some()));
    let flags = Flags::new(run);
    let (counts, cells) = (flags.counts(&timed), plural(timed.len(), "timed cell"));
    let is_common = |&&(flag, count): &&(Flag, usize)| {
        UNSEEN_BY_INTERVALS.contains(&flag) && count as f64 > MANY * timed.len() as f64
    };
    let common = counts.iter().find(is_common);
    let share = |count: usize| format!("{} of {cells}", whole(count as u64));
    let verdict = match common {
        _ if timed.is_empty() => return "Nothing was timed.".into(),
        _ if run.manifest.machines().any(|machine| !machine.optimised) => {
            "Do not quote these times: a debug build measured them".into()
        }
        Some(&(Flag::Disturbed, count)) => {
            format!("Do not quote these times: a busy machine disturbed {}", share(count))
        }
        _ if run.manifest.notes.iter().any(|note| note.starts_with(BUSY_MACHINE)) => {
            "Do not quote these times: the machine was busy during the run".into()
        }
        Some(&(flag, count)) => {
            format!("These times are rough: in {}, {}", share(count), flag.meaning())
        }
        _ if counts.is_empty() => {
            format!("These times can be trusted: none of {cells} is noisy or disturbed")
        }
        _ => {
            let flagged = |&(flag, count): &(Flag, usize)| {
                format!("{} ({})", flag.name().to_lowercase(), whole(count as u64))
            };
            let is_clean = |row: &&&Row| Flag::ALL.iter().all(|&flag| !flags.has(row, flag));
            let clean = share(timed.iter().filter(is_clean).count());
            let others = listed(counts.iter().map(flagged), usize::MAX);
            format!("{clean} can be trusted; the others are flagged as {others}")
        }
    };
    let is_whole = run.missing_shards().is_none() && run.rows_missing() == 0;
    verdict + if is_whole { "." } else { "; the run is incomplete." }
}
