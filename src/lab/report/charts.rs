//! Choosing the report's figures. Each is a request that the command `plot` could make.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::analysis::sweeps::{Sweep, sweeps};
use super::analysis::{by_case, by_family, family_label};
use super::figure::{Kind, Request};
use super::plot::Scene;
use super::query::{Ambiguous, Data, Measure, Query, Record, values};
use super::units::slug;
use crate::lab::results::{Row, Run, Sketch};

/// How many sweeps along one size are plotted.
const MAX_SWEEPS: usize = 4;
/// With more families than this, the report opens with a map of the winners, and not a panel for each.
const MAX_LEAD_PANELS: usize = 9;

/// One figure in one measure.
pub struct View {
    pub measure: String,
    pub scene: Scene,
    pub command: String,
    /// The stem of its files under `plots/`, if it has any.
    pub file: Option<String>,
}

/// The views of a figure that a page can switch between.
pub type Chart = Vec<View>;

pub struct Group<'r> {
    pub label: String,
    pub sketch: Option<&'r Sketch>,
    /// One chart for each axis that varies.
    pub main: Vec<Chart>,
    /// The trade-offs on the largest case, and the sweeps at other sizes.
    pub more: Vec<Chart>,
}

pub struct Charts<'r> {
    pub lead: Option<Chart>,
    pub groups: Vec<Group<'r>>,
}

pub fn all<'r>(run: &'r Run, data: &Data<'r>) -> Charts<'r> {
    let mut by_key: HashMap<(&str, &str), Vec<Record>> = HashMap::new();
    for record in &data.records {
        by_key.entry((&record.row.family, &record.row.alphabet)).or_default().push(*record);
    }
    let mut stems = HashSet::new();
    let mut stem = |label: &str| {
        let mut stem = slug(label);
        while !stems.insert(stem.clone()) {
            stem = format!("{}-{}", slug(label), stems.len() + stem.len());
        }
        stem
    };
    let mut groups = Vec::new();
    for rows in by_family(&run.rows) {
        let own = data
            .with_only(by_key.remove(&(&*rows[0].family, &*rows[0].alphabet)).unwrap_or_default());
        groups.push(family(run, &own, &rows, &stem(&family_label(run, rows[0]))));
    }
    let across = across_families(data, &mut stem);
    Charts { lead: lead(data), groups: across.into_iter().chain(groups).collect() }
}

fn curves(x: &str, query: Query) -> Request {
    Request { x: Some(x.into()), query, ..Request::default() }
}

/// `None` if there is nothing to draw.
fn view(data: &Data, request: &Request, file: Option<String>) -> Option<View> {
    let (figure, _) = request.figure(data).ok()?;
    let command = request.command(&format!("{}.pdf", file.as_deref().unwrap_or("figure")));
    Some(View {
        measure: request.y.clone().unwrap_or("total".into()),
        scene: figure.scene(),
        command,
        file,
    })
}

/// One view for each measure that has values. `file` gives a measure's file stem, if it is to be saved.
fn in_each_measure(data: &Data, request: &Request, file: impl Fn(&str) -> Option<String>) -> Chart {
    let one = |Measure { name, .. }: Measure| {
        view(
            data,
            &Request { y: Some(name.clone()).filter(|name| name != "total"), ..request.clone() },
            file(&name),
        )
    };
    Measure::all(data).into_iter().filter_map(one).collect()
}

fn family<'r>(run: &'r Run, data: &Data, rows: &[&'r Row], stem: &str) -> Group<'r> {
    let (first, axes) = (rows[0], &run.manifest.axes);
    let at_sizes_of = |row: &Row, varying: &[&str]| {
        let query =
            Query::default().with("family", &first.family).with("alphabet", &first.alphabet);
        let varies =
            |axis: &str| rows.iter().any(|other| other.cells.get(axis) != first.cells.get(axis));
        let fixed =
            axes.iter().filter(|axis| !varying.contains(&&*axis.name) && varies(&axis.name));
        fixed.fold(query, |query, axis| {
            query.with(&axis.name, row.cells.get(&axis.name).map_or("", String::as_str))
        })
    };
    let size = |case: &Vec<&Row>| ["n", "patterns", "m"].map(|axis| case[0].size(axis));
    let largest =
        by_case(rows.iter().copied()).into_iter().max_by_key(size).map_or(first, |case| case[0]);

    let mut along: Vec<(&str, Vec<Request>)> = Vec::new();
    for axis in axes {
        let request =
            |sweep: &Sweep| curves(&axis.name, at_sizes_of(sweep.rows[0], &sweep.varying()));
        let mut all = sweeps(run, rows, axis);
        // Beside a real curve, a line between two points adds nothing.
        let longest = all.first().map_or(0, Sweep::points);
        all.retain(|sweep| sweep.points() > 2 || longest < 4);
        along.push((&axis.name, all.iter().take(MAX_SWEEPS).map(request).collect()));
    }
    along.retain(|(_, requests)| !requests.is_empty());
    if along.is_empty() {
        along.push((&axes[0].name, vec![curves(&axes[0].name, at_sizes_of(largest, &[]))]));
    }
    for &column in &data.sweepable {
        let tuned = data
            .records
            .iter()
            .copied()
            .filter(|record| record.algorithm_parameter(column).is_some());
        along.extend(
            (values(tuned, column).len() > 1)
                .then(|| (column, vec![curves(column, at_sizes_of(largest, &[]))])),
        );
    }

    let preferred = |wanted: &str| {
        along.iter().map(|(axis, _)| *axis).find(|&axis| axis == wanted).unwrap_or(along[0].0)
    };
    let (mut main, mut more) = (Vec::new(), Vec::new());
    for (axis, requests) in &along {
        let time = format!("{stem}-time-{}", slug(axis));
        main.push(in_each_measure(data, &requests[0], |measure| match measure {
            "total" => Some(time.clone()),
            "search" | "prepare" | "throughput" | "comparisons" | "reads" => None,
            "operations" => (*axis == preferred("m")).then(|| format!("{stem}-operations")),
            metric => (*axis == preferred("n")).then(|| format!("{stem}-{}", slug(metric))),
        }));
        more.extend(
            requests
                .iter()
                .zip(1..)
                .skip(1)
                .map(|(request, number)| view(data, request, Some(format!("{time}-{number}")))),
        );
    }
    for (name, x, y) in [("phases", "prepare", "search"), ("trade-off", "memory", "total")] {
        let request = Request {
            kind: Kind::Pareto,
            y: Some(y.into()),
            ..curves(x, at_sizes_of(largest, &[]))
        };
        more.push(view(data, &request, Some(format!("{stem}-{name}"))));
    }
    main.retain(|chart| !chart.is_empty());
    let sketch = run
        .manifest
        .sketches
        .iter()
        .find(|sketch| sketch.family == first.family && sketch.alphabet == first.alphabet);
    Group {
        label: family_label(run, first),
        sketch,
        main,
        more: more.into_iter().flatten().map(|view| vec![view]).collect(),
    }
}

/// The family's name with this parameter's value left out, or `None` if it has no such parameter.
fn without_parameter(record: &Record, column: &str) -> Option<String> {
    let setting = format!("{}: {}", column.trim_start_matches("family_"), record.get(column));
    let is_own = !record.get(column).is_empty() && record.row.family.contains(&setting);
    is_own.then(|| record.row.family.replacen(&setting, column, 1))
}

/// The sweeps over a family's own parameter, such as sigma.
fn across_families<'r>(data: &Data<'r>, stem: &mut impl FnMut(&str) -> String) -> Vec<Group<'r>> {
    let mut groups = Vec::new();
    for &column in &data.sweepable {
        let key =
            |record: &Record<'r>| Some((without_parameter(record, column)?, &record.row.alphabet));
        for own in BTreeSet::from_iter(data.records.iter().filter_map(key)) {
            let records = Vec::from_iter(
                data.records.iter().copied().filter(|record| key(record).as_ref() == Some(&own)),
            );
            let families = values(records.iter().copied(), "family");
            let query = families
                .iter()
                .fold(Query::default(), |query, family| query.with("family", family));
            let suffix = records[0].run.manifest.domain(own.1).map_or("", |domain| &domain.suffix);
            let (data, label) = (data.with_only(records), own.0.clone() + suffix);
            if families.len() > 1 {
                let request = settle(&data, curves(column, query.with("alphabet", own.1)));
                let file = format!("{}-time-{}", stem(&label), slug(column));
                let chart = in_each_measure(&data, &request, |measure| {
                    (measure == "total").then(|| file.clone())
                });
                groups.extend((!chart.is_empty()).then(|| Group {
                    label,
                    sketch: None,
                    main: vec![chart],
                    more: Vec::new(),
                }));
            }
        }
    }
    groups
}

/// Adds conditions until no cell holds several cases. Each fixes a column at its commonest value, or at
/// the last of several that are equally common.
fn settle(data: &Data, mut request: Request) -> Request {
    let mut records = data.records.clone();
    while let Some(Ambiguous { column, .. }) =
        request.figure(data).err().and_then(|error| error.downcast().ok())
    {
        let count =
            |value: &&str| records.iter().filter(|record| record.get(&column) == *value).count();
        let Some(value) = values(records.iter().copied(), &column).into_iter().max_by_key(count)
        else {
            break;
        };
        records.retain(|record| record.get(&column) == value);
        request.query.conditions.retain(|(own, _)| *own != column);
        request.query = request.query.with(&column, value);
    }
    request
}

/// The report's opening figure: the families of the alphabet with the most rows, along
/// the axis that has the most values.
fn lead(data: &Data) -> Option<Chart> {
    let all = || data.records.iter().copied();
    let rows_on = |alphabet: &&str| all().filter(|record| record.row.alphabet == *alphabet).count();
    let alphabet = values(all(), "alphabet").into_iter().rev().max_by_key(rows_on)?;
    let own = data.with_only(all().filter(|record| record.row.alphabet == alphabet).collect());
    let families = values(own.records.iter().copied(), "family");
    let points = |column: &&str| {
        let in_family = |family: &&str| {
            values(
                own.records.iter().copied().filter(|record| record.row.family == *family),
                column,
            )
            .len()
        };
        let across = values(
            own.records
                .iter()
                .copied()
                .filter(|record| without_parameter(record, column).is_some()),
            column,
        )
        .len();
        // A sweep across families shows less at once, so it is chosen only if nothing else is swept.
        (families.iter().map(in_family).max(), across, *column == "m")
    };
    let x = own.sweepable.iter().copied().max_by_key(points)?;
    let mut request = curves(x, Query::default().with("alphabet", alphabet));
    match (points(&x), families.len()) {
        (_, 1) | ((Some(..2), 2.., _), _) => {}
        ((Some(..2), ..), _) => request.x = Some("family".into()),
        (_, ..=MAX_LEAD_PANELS) => request.query.facet = Some("family".into()),
        _ => (request.kind, request.rows) = (Kind::Winners, Some("family".into())),
    }
    let chart = in_each_measure(&own, &settle(&own, request), |measure| {
        (measure == "total").then(|| "overview".into())
    });
    (!chart.is_empty()).then_some(chart)
}
