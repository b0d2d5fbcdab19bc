//! The tables of a report.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::analysis::ranking::{Loss, Ranking, basis, contenders, contest, ranked_column};
use super::analysis::sweeps::{by_sizes, describe_sizes};
use super::analysis::{by_algorithm, by_case, by_family, family_label, growth, payoff};
use super::analysis::{operations, per_symbol};
use super::flags::{Flag, Flags};
use super::table::{Cell, Table};
use super::units::{listed, plural, significant, slug, span, times, whole};
use crate::lab::results::ratio::{Margin, Ratio};
use crate::lab::results::{BoundInfo, Column, Row, Run, Status, TIMING, Unit};

/// Tables that are shown together. The long ones come after the plots.
pub struct Section {
    pub title: &'static str,
    pub tables: Vec<Table>,
    pub is_long: bool,
}

pub fn all(run: &Run, rankings: &[Ranking]) -> Vec<Section> {
    let section = |title, mut tables: Vec<Table>, is_long| {
        tables.retain(|table| !table.lines.is_empty());
        Section { title, tables, is_long }
    };
    let mut sections = vec![
        section("Ranking", rankings.iter().map(|one| ranking_table(run, one)).collect(), false),
        section("Losses", vec![losses(run, rankings)], false),
        section("Winners", vec![winner_map(run)], false),
        section("Correctness", vec![correctness(run), faults(run)], false),
        section("Bounds", vec![bounds(run)], true),
        section("Growth", vec![growth(run)], true),
        section("Indexes", vec![payoffs(run)], true),
        section("All results", vec![results(run)], true),
    ];
    sections.retain(|section| !section.tables.is_empty());
    sections
}

fn quantity(value: Option<u64>, unit: Unit) -> Cell {
    match unit {
        Unit::Plain => Cell::count(value),
        _ => Cell::number(value.map(|value| value as f64), |value| unit.show(value)),
    }
}

pub fn ranking_table(run: &Run, ranking: &Ranking) -> Table {
    let has_building = run.manifest.has_only_indexes();
    let what = match ranking.are_processes {
        true => "Starting the program, reading the input and searching together",
        false if has_building => "Search time without building",
        false => "Preparation and search together",
    };
    let what = [vec![what], run.manifest.conditions()].concat().join(", ");
    let mut caption = format!(
        "{what}, relative to the leader: the geometric mean over {}, with its 95% interval. Times that are shown to be within {} share a rank, and ? marks a rank that is undecided. Wins include ties.",
        plural(ranking.ranked_on, "case"),
        Margin::default()
    );
    let mut columns = vec!["rank", "algorithm"];
    columns.extend(if has_building { &["search time", "building"][..] } else { &["time"] });
    columns.extend(["wins", "ok"]);
    columns.extend(ranking.common.map(|_| "in common"));
    columns.extend(["interval of time", "remark"]);
    if let Some(cases) = ranking.common.map(|count| plural(count, "case")) {
        caption += &format!(" \"In common\" compares all on the {cases} that they all finished.");
    }
    if has_building {
        caption += " \"Building\" is the time to build the index, relative to the leader's.";
    }
    let name = format!("ranking-{}", slug(&ranking.domain));
    let mut table =
        Table::new(&name, &format!("Ranking on {}", ranking.domain), &caption, &columns);
    for place in &ranking.places {
        let standing = match (place.rank, place.relative) {
            _ if place.failed => "not ranked: wrong or crashed",
            (None, Some(_)) => "not ranked: its time covers only the cases it finished",
            (None, None) => "not ranked: it did not finish every case",
            _ if !run.manifest.is_exact(place.algorithm) => "not exact",
            _ => "",
        };
        let undecided = place.undecided_against.map(|other| format!("undecided against {other}"));
        let remarks = undecided.iter().map(String::as_str).chain([standing]);
        let rank = place.rank.map_or(Cell::text("-"), |rank| Cell::count(rank as u64));
        let interval = place.relative.filter(|ratio| ratio.low < ratio.high);
        let mut cells = vec![
            rank.undecided_if(undecided.is_some()),
            Cell::text(place.algorithm).bold_if(place.rank == Some(1)),
            Cell::number(place.relative.map(|ratio| ratio.value), times)
                .bold_if(place.rank == Some(1)),
        ];
        cells.extend(has_building.then(|| Cell::number(place.building, times)));
        cells.push(Cell::count(place.wins as u64));
        cells.push(Cell::number(Some(place.finished as f64), |ok| {
            format!("{ok}/{}", ranking.cases)
        }));
        cells.extend(ranking.common.map(|_| Cell::number(place.on_common, times)));
        cells.push(interval.map_or(Cell::default(), interval_of));
        cells.push(Cell::text(listed(remarks.filter(|remark| !remark.is_empty()), usize::MAX)));
        table.push(cells);
    }
    table
}

/// It is sorted by its low end.
fn interval_of(ratio: Ratio) -> Cell {
    Cell::number(Some(ratio.low), |_| span(ratio.low, ratio.high))
}

fn losses(run: &Run, rankings: &[Ranking]) -> Table {
    let caption = format!(
        "Each case on which a ranking's leader is shown to be slower{} than a rival. It gives the fastest such rival, and the leader's time over that one's with its 95% interval.",
        basis(run)
    );
    let columns = ["family", "sizes", "leader", "loses to", "by", "interval"];
    let mut table = Table::new("losses", "Where the leader loses", &caption, &columns);
    for &Loss { leader, ref rivals, ratio } in rankings.iter().flat_map(|one| &one.losses) {
        let (family, sizes) = (family_label(run, leader), describe_sizes(run, leader, &[]));
        let figures = [Cell::number(Some(ratio.value), times), interval_of(ratio)];
        table.push_labelled(&[&family, &sizes, &leader.algorithm, &rivals[0].algorithm], &figures);
    }
    table
}

fn winner_map(run: &Run) -> Table {
    let caption = &format!(
        "The fastest algorithm{}, and its lead over the next. Times tie if they are shown to be within {}. \
         A case is undecided if another's time is shown to be neither that nor longer.",
        basis(run),
        Margin::default()
    );
    let mut table =
        Table::new("winners", "The winner by family and m", caption, &["family", "sizes"]);
    let contenders = contenders(run);
    let lengths: BTreeSet<u64> = contenders.iter().map(|row| row.size("m")).collect();
    table.columns.extend(lengths.iter().map(|&m| format!("m = {}", whole(m))));
    for rows in by_sizes(run, contenders, &["m"]) {
        let mut cases = BTreeMap::from_iter(lengths.iter().map(|&m| (m, Vec::new())));
        for &row in &rows {
            cases.entry(row.size("m")).or_default().push(row);
        }
        let cells = Vec::from_iter(cases.values().map(|case| winner_cell(run, case)));
        let (family, sizes) = (family_label(run, rows[0]), describe_sizes(run, rows[0], &["m"]));
        table.push_labelled(&[&family, &sizes], &cells);
    }
    table
}

fn winner_cell(run: &Run, case: &[&Row]) -> Cell {
    let contest = contest(run, case);
    let names = listed(contest.candidates().iter().map(|row| &row.algorithm), usize::MAX);
    match contest.winners() {
        _ if case.is_empty() => Cell::default(),
        [] => Cell::text(format!("undecided: {names}")),
        [_] => {
            let lead =
                contest.lead.map(|(next, by)| format!("{} over {}", times(by), next.algorithm));
            let text = format!("{names} ({})", lead.as_deref().unwrap_or("unopposed"));
            Cell { tint: Some(names), bold: true, ..Cell::text(text) }
        }
        _ => Cell::text(format!("tie: {names}")),
    }
}

fn correctness(run: &Run) -> Table {
    let caption = "The number of cases with each status. Answers are checked against an independent reference.";
    let mut table = Table::new("correctness", "Statuses", caption, &["algorithm", "checked by"]);
    table.columns.extend(Status::ALL.map(|status| status.to_string()));
    for rows in by_algorithm(&run.rows) {
        let name = &rows[0].algorithm;
        let is_plugin = run.manifest.algorithm(name).is_some_and(|info| info.plugin);
        let by = match run.manifest.has_both_answers() {
            _ if is_plugin || run.manifest.only_counts() => "count alone",
            true => "positions when locating",
            false => "positions",
        };
        let count =
            |status| Cell::count(rows.iter().filter(|row| row.status == status).count() as u64);
        table.push_labelled(&[name, by], &Status::ALL.map(count));
    }
    table
}

pub fn faults(run: &Run) -> Table {
    let caption = "Every wrong answer, crash and timeout. Paths start from the run's folder.";
    let columns = ["algorithm", "status", "case", "note"];
    let mut table = Table::new("faults", "Faults", caption, &columns);
    for row in &run.rows {
        if row.status.is_fault() || row.status == Status::Timeout {
            let mut cells = columns.map(|column| Cell::text(row.get(column)));
            cells[3].file = row.replay().map(String::from);
            table.push(cells);
        }
    }
    table
}

fn bounds(run: &Run) -> Table {
    let caption = "For each algorithm and family, the case that comes nearest to the declared worst-case bound. On snakes, counts and bounds add up over the directions searched.";
    let columns =
        ["algorithm", "bound", "family", "nearest case", "per symbol", "share of the bound"];
    let mut table = Table::new("bounds", "How near each family comes", caption, &columns);
    let share = |row: &Row| {
        Some(operations(run, row)? as f64 / row.number("bound").filter(|&bound| bound > 0)? as f64)
    };
    for rows in by_algorithm(&run.rows).into_iter().flat_map(by_family) {
        let name = &rows[0].algorithm;
        let shares = rows.iter().filter_map(|&row| Some((row, share(row)?)));
        let Some((row, share)) = shares.max_by(|a, b| a.1.total_cmp(&b.1)) else { continue };
        let bound = run.manifest.algorithm(name).and_then(|info| info.bound.as_ref());
        let Some(BoundInfo { formula, unit }) = bound else { continue };
        let bound = format!("{formula} {unit}");
        let (family, sizes) = (family_label(run, row), describe_sizes(run, row, &[]));
        let figures = [
            Cell::number(operations(run, row).map(|count| per_symbol(row, count)), significant),
            Cell::number(Some(share), |share| format!("{:.1}%", 100.0 * share)),
        ];
        table.push_labelled(&[name, &bound, &family, &sizes], &figures);
    }
    table
}

fn growth(run: &Run) -> Table {
    let caption = "The k for which cost grows as size^k, fitted by least squares on log axes over each algorithm's longest sweep, up to m = n/2. A linear search has 1 in n and 0 in m.";
    let columns =
        ["family", "algorithm", "time in n", "reads in n", "time in m", "reads in m", "quadratic"];
    let mut table = Table::new("growth", "Fitted growth exponents", caption, &columns);
    let show = |k: f64| format!("{k:.2}").replace("-0.00", "0.00");
    for growth::Growth { row, exponents, quadratic } in growth::all(run) {
        let mut cells = Vec::from_iter(exponents.iter().map(|&k| Cell::number(k, show)));
        cells.push(Cell::text(quadratic.unwrap_or_default()));
        table.push_labelled(&[&family_label(run, row), &row.algorithm], &cells);
    }
    table
}

fn payoffs(run: &Run) -> Table {
    let caption = "The build time over what each query saves, against the fastest scans for one pattern at a time. A set matcher may beat both. It is an estimate, from the case with the most patterns.";
    let columns =
        ["family", "sizes", "index", "against", "build", "a query", "a scan", "pays from patterns"];
    let mut table = Table::new("index-payoff", "When an index pays for itself", caption, &columns);
    for payoff::Payoff { index, rival, times, patterns } in payoff::all(run) {
        let (family, sizes) = (family_label(run, index), describe_sizes(run, index, &[]));
        let mut cells = times.map(|ns| quantity(Some(ns as u64), Unit::Nanoseconds)).to_vec();
        cells.push(patterns.map_or(Cell::text("never"), Cell::count));
        let name = &index.algorithm;
        table.push_labelled(&[&family, &sizes, name, &rival.algorithm], &cells);
    }
    table
}

fn results(run: &Run) -> Table {
    let caption = "Medians for all of a case's patterns together, with the 95% interval of the total. Each case's best time is bold, with those equal to it, and ? marks those that are undecided against it.";
    let (axes, mut metrics) = (&run.manifest.axes, run.manifest.metrics.clone());
    let is_measured =
        |metric: &Column| run.rows.iter().any(|row| row.cells.contains_key(&metric.name));
    metrics.retain(|metric| !metric.varies || is_measured(metric));
    let mut columns = vec!["family"];
    columns.extend(axes.iter().map(|axis| &*axis.label));
    columns.extend([
        "algorithm",
        "status",
        "flags",
        "total",
        "interval",
        "prepare",
        "search",
        "matches",
    ]);
    columns.extend(metrics.iter().map(|metric| &*metric.label));
    let mut table = Table::new("results", "Every cell", caption, &columns);

    let (mut best, mut undecided) = (HashSet::new(), HashSet::new());
    for contest in by_case(contenders(run)).iter().map(|case| contest(run, case)) {
        best.extend(contest.best.into_iter().map(Row::key));
        undecided.extend(contest.undecided.into_iter().map(Row::key));
    }
    let flags = Flags::new(run);
    let several_hosts = run.rows.iter().any(|row| row.host != run.rows[0].host);
    let show = |ns: f64| Unit::Nanoseconds.show(ns);
    for row in &run.rows {
        let mut remarks = flag_names(&flags, row);
        remarks.extend(row.cells.get(TIMING).cloned());
        remarks.extend(several_hosts.then(|| format!("on {}", row.host)));
        let is_best = best.contains(&row.key());
        let value = |column: &Column| quantity(row.number(&column.name), column.unit);
        let duration = |column: &str| {
            let is_ranked = column == ranked_column(run);
            let cell =
                quantity(row.number(column), Unit::Nanoseconds).bold_if(is_ranked && is_best);
            cell.undecided_if(is_ranked && undecided.contains(&row.key()))
        };
        let (low, high) = row.interval().unzip();
        let interval =
            Cell::number(low, |low| format!("{} – {}", show(low), show(high.unwrap_or(low))));
        let mut cells = Vec::from_iter(axes.iter().map(value));
        cells.extend([
            Cell::text(&row.algorithm).bold_if(is_best),
            Cell::text(row.status.name()),
            Cell::text(remarks.join(", ")),
            duration("total_ns"),
            interval,
            duration("prepare_ns"),
            duration("search_ns"),
            Cell::count(row.number("matches")),
        ]);
        cells.extend(metrics.iter().map(value));
        table.push_labelled(&[&family_label(run, row)], &cells);
    }
    table
}

fn flag_names(flags: &Flags, row: &Row) -> Vec<String> {
    let name = |flag: Flag| match (flag, row.number("unlearned_ns")) {
        (Flag::Learned, Some(ns)) => {
            format!("learned (unlearned: {})", Unit::Nanoseconds.show(ns as f64))
        }
        _ => flag.name().to_lowercase(),
    };
    Flag::ALL.into_iter().filter(|&flag| flags.has(row, flag)).map(name).collect()
}
