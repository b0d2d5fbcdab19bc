//! Choosing the report's figures. Each is a request that the command `plot` could make.

use std::collections::HashSet;

use super::analysis::sweeps::{Sweep, sweeps};
use super::analysis::{answer_suffix, family_label, input_label};
use super::figure::{Kind, Request};
use super::query::{Ambiguous, Data, Measure, Query, Record};
use super::units::slug;
use super::view::{Chart, NARROW, View};
use crate::lab::results::{ANSWER, INDEX_BYTES, Row, Run, Sketch};
use crate::lab::sorting::sort_by_key;

/// How many sweeps along one size are plotted.
const MAX_SWEEPS: usize = 4;

pub struct Group<'r> {
    pub label: String,
    pub sketch: Option<&'r Sketch>,
    /// One chart for each axis that varies, and in a run of indexes one of time against space.
    pub main: Vec<Chart>,
    /// The trade-offs on the largest case, and the sweeps at other sizes.
    pub more: Vec<Chart>,
}

pub struct Charts<'r> {
    /// The opening figure of each answer.
    pub leads: Vec<Chart>,
    pub groups: Vec<Group<'r>>,
}

pub fn groups<'r>(run: &'r Run, data: &Data<'r>) -> Vec<Group<'r>> {
    let (mut stems, mut families) = (HashSet::new(), Vec::new());
    for own in data.split(&|Record { row, .. }| format!("{}/{}", row.family, row.alphabet)) {
        families.push(family(run, &own, &mut stems));
    }
    let answers = data.each_answer();
    let mut groups =
        Vec::from_iter(answers.iter().flat_map(|own| across_families(run, own, &mut stems)));
    groups.extend(families);
    groups
}

/// Selects the rows that have the answer of `row`.
pub fn with_answer_of(row: &Row) -> Query {
    match row.answer() {
        "" => Query::default(),
        answer => Query::default().with(ANSWER, answer),
    }
}

/// A stem for files' names that is not among those `taken`, and is added to them.
fn new_stem(label: &str, taken: &mut HashSet<String>) -> String {
    let mut stem = slug(label);
    while !taken.insert(stem.clone()) {
        stem = format!("{}-{}", slug(label), taken.len() + stem.len());
    }
    stem
}

/// In the time that the run is ranked by.
pub fn curves(run: &Run, x: &str, query: Query) -> Request {
    let y = run.manifest.has_only_indexes().then(|| "search".into());
    Request { x: Some(x.into()), y, query, ..Request::default() }
}

pub fn pareto(x: &str, y: &str, query: Query) -> Request {
    Request {
        kind: Kind::Pareto,
        x: Some(x.into()),
        y: Some(y.into()),
        query,
        ..Request::default()
    }
}

fn has_several_indexes(data: &Data) -> bool {
    data.subset(&|record| record.is_index()).values("algorithm").len() > 1
}

/// Time against bits per symbol, in each time that has values. The first is saved as `name`.
pub fn against_space(data: &Data, query: &Query, name: &str) -> Option<Chart> {
    let view = |y| View::in_measure(data, &pareto("bits", y, query.clone()), y, name);
    let mut chart = Vec::from_iter(["occurrence", "search", "build"].into_iter().filter_map(view));
    chart.first_mut()?.save_as(name.into());
    Some(chart)
}

/// One view for each measure that has values, if any has. The request's own is saved as `name`, and the
/// others' names start with `stem`.
pub fn in_each_measure(data: &Data, request: &Request, name: &str, stem: &str) -> Option<Chart> {
    let mut chart = Vec::from_iter(View::saved(data, request.clone(), name.into()));
    if request.kind == Kind::Curves && request.query.facet.is_none() {
        let (mut narrow, both) = (request.clone(), format!("{},reads", request.measure()));
        narrow.look.width = Some(NARROW);
        chart.extend(View::in_measure(data, &narrow, &both, stem));
    }
    let has_indexes = has_several_indexes(data);
    let is_offered =
        |own: &Measure| own.name != request.measure() && (has_indexes || !own.is_for_indexes());
    for measure in Measure::all(data).into_iter().filter(is_offered) {
        chart.extend(View::in_measure(data, request, &measure.name, stem));
    }
    (!chart.is_empty()).then_some(chart)
}

/// Selects the rows of a `family` that have the sizes of `row`, apart from those that are `varying`.
fn at_sizes_of(run: &Run, family: &[&Row], row: &Row, varying: &[&str]) -> Query {
    let mut query = with_answer_of(row).with("family", &row.family).with("alphabet", &row.alphabet);
    for axis in run.manifest.axes.iter().map(|axis| axis.name.as_str()) {
        let size = row.cells.get(axis);
        if !varying.contains(&axis) && family.iter().any(|other| other.cells.get(axis) != size) {
            query = query.with(axis, size.map_or("", String::as_str));
        }
    }
    query
}

fn family<'r>(run: &'r Run, data: &Data, stems: &mut HashSet<String>) -> Group<'r> {
    let first = data.records[0].row;
    let is_own = |own: &&Sketch| own.family == first.family && own.alphabet == first.alphabet;
    let sketch = run.manifest.sketches.iter().find(is_own);
    let mut group = Group { label: input_label(run, first), sketch, main: vec![], more: vec![] };
    for own in data.each_answer() {
        add_charts(&mut group, run, &own, stems);
    }
    group
}

/// `data` is of one family and one answer.
fn add_charts(group: &mut Group, run: &Run, data: &Data, stems: &mut HashSet<String>) {
    let rows = &Vec::from_iter(data.records.iter().map(|record| record.row));
    let (first, axes) = (rows[0], &run.manifest.axes);
    let size = |row: &&Row| ["n", "patterns", "m"].map(|axis| row.size(axis));
    let largest =
        at_sizes_of(run, rows, rows.iter().copied().max_by_key(size).unwrap_or(first), &[]);

    let (stem, mut more) = (new_stem(&family_label(run, first), stems), Vec::new());
    let space = run.manifest.has_only_indexes().then(|| format!("{stem}-space"));
    let space = space.and_then(|file| against_space(data, &largest, &file));

    // The columns to plot along, each with a query for each of its sweeps.
    let mut along: Vec<(&str, Vec<Query>)> = Vec::new();
    for axis in axes {
        let mut all = sweeps(run, rows, axis);
        let Some(longest) = all.first().map(Sweep::points) else { continue };
        // Beside a real curve, a line between two points adds nothing.
        all.retain(|sweep| sweep.points() > 2 || longest < 4);
        let query = |sweep: &Sweep| at_sizes_of(run, rows, sweep.rows[0], &sweep.varying());
        along.push((&axis.name, all.iter().take(MAX_SWEEPS).map(query).collect()));
    }
    // The chart of space shows a lone case, and the algorithms' parameters too.
    if along.is_empty() && space.is_none() {
        along.push((&axes[0].name, vec![largest.clone()]));
    }
    for &column in data.sweepable.iter().filter(|_| space.is_none()) {
        let tuned = data.subset(&|record| record.algorithm_parameter(column).is_some());
        let is_a_switch = tuned.values(column) == ["0", "1"];
        if tuned.values(column).len() > 1 && !is_a_switch {
            along.push((column, vec![largest.clone()]));
        }
    }

    let or_first = |axis| if along.iter().any(|own| own.0 == axis) { axis } else { along[0].0 };
    for (axis, queries) in &along {
        let time = format!("{stem}-time-{}", slug(axis));
        for (number, query) in queries.iter().enumerate().skip(1) {
            let file = format!("{time}-{}", number + 1);
            more.extend(View::saved(data, curves(run, axis, query.clone()), file));
        }
        let request = curves(run, axis, queries[0].clone());
        let others = format!("{stem}-by-{}", slug(axis));
        let Some(mut chart) = in_each_measure(data, &request, &time, &others) else { continue };
        for view in &mut chart {
            let saved_along = match view.request.measure() {
                "total" | "search" | "prepare" | "throughput" | "comparisons" | "reads" => continue,
                "total,reads" | "search,reads" | "build" | "occurrence" | INDEX_BYTES => continue,
                "operations" => or_first("m"),
                _ => or_first("n"),
            };
            if *axis == saved_along {
                view.save_as(format!("{stem}-{}", slug(view.request.measure())));
            }
        }
        group.main.push(chart);
    }
    let mut trade_offs = vec![("phases", "prepare", "search"), ("trade-off", "memory", "total")];
    if space.is_none() && has_several_indexes(data) {
        trade_offs.push(("space", "bits", "search"));
    }
    group.main.extend(space);
    for (name, x, y) in trade_offs {
        more.extend(View::saved(data, pareto(x, y, largest.clone()), format!("{stem}-{name}")));
    }
    group.more.extend(more.into_iter().map(|view| vec![view]));
}

/// The family's name with this parameter's value left out, or `None` if it has no such parameter.
pub fn without_parameter(record: &Record, column: &str) -> Option<String> {
    let setting = format!("{}: {}", column.trim_start_matches("family_"), record.get(column));
    let is_own = !record.get(column).is_empty() && record.row.family.contains(&setting);
    is_own.then(|| record.row.family.replacen(&setting, column, 1))
}

/// The sweeps over a family's own parameter, such as sigma. `data` is of one answer.
fn across_families<'r>(run: &Run, data: &Data, stems: &mut HashSet<String>) -> Vec<Group<'r>> {
    let (first, mut groups) = (data.records[0].row, Vec::new());
    for &column in &data.sweepable {
        let name = |own: &Record| without_parameter(own, column).unwrap_or_default();
        let swept = data.subset(&|record| !name(record).is_empty());
        let mut sweeps = swept.split(&|own| format!("{}/{}", name(&own), own.row.alphabet));
        sort_by_key(&mut sweeps, |data| (name(&data.records[0]), data.records[0].get("alphabet")));
        for data in sweeps {
            let (name, alphabet) = (name(&data.records[0]), data.records[0].get("alphabet"));
            let families = data.values("family");
            if families.len() < 2 {
                continue;
            }
            let query =
                families.iter().fold(with_answer_of(first), |query, one| query.with("family", one));
            let request = settle(&data, curves(run, column, query.with("alphabet", alphabet)));
            let label = name
                + run.manifest.domain(alphabet).map_or("", |own| &own.suffix)
                + answer_suffix(first);
            let (stem, axis) = (new_stem(&label, stems), slug(column));
            let (time, others) = (format!("{stem}-time-{axis}"), format!("{stem}-by-{axis}"));
            if let Some(chart) = in_each_measure(&data, &request, &time, &others) {
                groups.push(Group { label, sketch: None, main: vec![chart], more: Vec::new() });
            }
        }
    }
    groups
}

/// Adds conditions until no cell holds several cases. Each fixes a column at its commonest value, or at
/// the last of several that are equally common.
pub fn settle(data: &Data, mut request: Request) -> Request {
    let mut left = data.clone();
    while let Err(error) = request.figure(data)
        && let Some(Ambiguous { column, .. }) = error.downcast_ref()
    {
        let counts = left.counts(column);
        let commonest = left.values(column).into_iter().max_by_key(|value| counts[value]);
        let Some(value) = commonest else { break };
        left = left.having(column, value);
        request.query.conditions.retain(|(own, _)| own != column);
        request.query = request.query.with(column, value);
    }
    request
}
