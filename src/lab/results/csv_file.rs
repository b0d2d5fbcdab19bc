//! Reading and writing `results.csv`, which its owner may have saved again from another program.

use std::collections::HashSet;

use anyhow::{Context, bail, ensure};

use super::{Manifest, Row, Status, TIMING};

/// The columns that every run has. All but the texts, the status and [`SAMPLES`] hold whole numbers.
const STANDARD: &str = "case,family,alphabet,n,m,patterns,algorithm,status,matches,prepare_ns,\
    search_ns,total_ns,total_ns_low,total_ns_high,samples,comparisons,reads,peak_bytes,note,bound,\
    host,cpu,unlearned_ns,calm_ns";
/// Every new run has these too, but a stored one need not.
const OPTIONAL: [&str; 1] = ["calm_branches_ns"];
/// These columns come last, because a truncated line is recognised by its samples.
const SAMPLES: [&str; 2] = ["prepare_samples_ns", "search_samples_ns"];

/// The columns that a run writes.
pub fn columns(manifest: &Manifest) -> Vec<String> {
    let declared = manifest.axes.iter().chain(&manifest.parameters).chain(&manifest.metrics);
    let has_program = manifest.algorithms.iter().any(|info| info.is_program());
    let declared = declared.map(|column| &*column.name).chain(has_program.then_some(TIMING));
    let mut seen = HashSet::new();
    let all = STANDARD.split(',').chain(OPTIONAL).chain(declared).chain(SAMPLES);
    all.filter(|&name| seen.insert(name)).map(String::from).collect()
}

#[derive(Default)]
pub struct Contents {
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
    /// The number of a last line that a crash or a full disk has cut off.
    pub cut_line: Option<u64>,
}

pub fn read(text: &str, manifest: &Manifest) -> anyhow::Result<Contents> {
    let own = columns(manifest);
    let (header, rest) = text.split_once('\n').unwrap_or((text, ""));
    if rest.is_empty() && own.join(",").starts_with(header) {
        return Ok(Contents { columns: own, ..Contents::default() });
    }
    let mut table = csv::ReaderBuilder::new().flexible(true).from_reader(text.as_bytes());
    let columns: Vec<String> = table.headers()?.iter().map(|name| name.trim().into()).collect();
    check_header(header, &columns)?;

    let mut contents = Contents { columns, ..Contents::default() };
    let (mut record, mut seen) = (csv::StringRecord::new(), HashSet::new());
    while table.read_record(&mut record)? {
        if record.iter().all(|cell| cell.trim().is_empty()) {
            continue;
        }
        let line = record.position().map_or(0, csv::Position::line);
        let (cells, wanted) = (record.len(), contents.columns.len());
        let lacks_line_end = table.position().byte() == text.len() as u64 && !text.ends_with('\n');
        if lacks_line_end && (cells < wanted || ends_in_cut_samples(&record, &contents.columns)) {
            contents.cut_line = Some(line);
            break;
        }
        ensure!(cells == wanted, "line {line}: it has {cells} cells, and the header has {wanted}");
        let mut row = Row::default();
        for (column, cell) in contents.columns.iter().zip(&record) {
            set_cell(&mut row, column, cell, own.contains(column) && column != TIMING)
                .with_context(|| format!("line {line}, column {column}"))?;
        }
        let is_new = seen.insert((row.case.clone(), row.algorithm.clone()));
        ensure!(is_new, "line {line}: a second row for {} on {}", row.algorithm, row.case);
        contents.rows.push(row);
    }
    Ok(contents)
}

fn check_header(line: &str, columns: &[String]) -> anyhow::Result<()> {
    if let ([_], Some(separator)) = (columns, line.chars().find(|c| ";\t|".contains(*c))) {
        bail!("line 1: its cells are separated by {separator:?}; save it with commas");
    }
    for wanted in STANDARD.split(',') {
        let is_there = columns.iter().any(|column| column == wanted);
        ensure!(is_there, "line 1: it is not a header of results: there is no column `{wanted}`");
    }
    let mut seen = HashSet::new();
    match columns.iter().find(|&column| !seen.insert(column)) {
        Some(column) => bail!("line 1: there are two columns `{column}`"),
        None => Ok(()),
    }
}

/// Whether the line seems truncated: it has fewer search samples than preparation samples, or its last
/// sample is under a quarter of every other, as when it has lost a digit.
fn ends_in_cut_samples(record: &csv::StringRecord, columns: &[String]) -> bool {
    let samples = |from_end: usize| -> Vec<u64> {
        let cell = record.get(columns.len() - from_end).unwrap_or_default();
        cell.split_whitespace().filter_map(|sample| sample.parse().ok()).collect()
    };
    let (prepare, search) = (samples(2), samples(1));
    let has_short_end = search.split_last().is_some_and(|(last, others)| {
        others.iter().min().is_some_and(|&least| last.saturating_mul(4) < least)
    });
    columns.ends_with(&SAMPLES.map(String::from)) && (search.len() < prepare.len() || has_short_end)
}

fn set_cell(row: &mut Row, column: &str, cell: &str, is_own: bool) -> anyhow::Result<()> {
    if let Some(text) = text_cell(row, column) {
        *text = cell.strip_prefix('\'').unwrap_or(cell).to_owned();
    } else if column == "status" {
        let status = Status::ALL.into_iter().find(|status| status.to_string() == cell.trim());
        row.status = status.with_context(|| format!("`{cell}` is not a status"))?;
    } else if is_own && !SAMPLES.contains(&column) && !cell.trim().is_empty() {
        // pandas writes 800.0 in a column that has empty cells.
        let number: Option<u64> = cell.trim().trim_end_matches(".0").parse().ok();
        let number = number.with_context(|| format!("`{cell}` is not a whole number in full"))?;
        row.cells.insert(column.into(), number.to_string());
    } else if !cell.trim().is_empty() {
        row.cells.insert(column.into(), cell.into());
    }
    Ok(())
}

fn text_cell<'r>(row: &'r mut Row, column: &str) -> Option<&'r mut String> {
    match column {
        "case" => Some(&mut row.case),
        "family" => Some(&mut row.family),
        "alphabet" => Some(&mut row.alphabet),
        "algorithm" => Some(&mut row.algorithm),
        "note" => Some(&mut row.note),
        "host" => Some(&mut row.host),
        "cpu" => Some(&mut row.cpu),
        _ => None,
    }
}

pub fn write(columns: &[String], rows: &[Row], with_header: bool) -> anyhow::Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    if with_header {
        table.write_record(columns)?;
    }
    for mut row in rows.iter().cloned() {
        row.cells.insert("status".into(), row.status.to_string());
        table.write_record(columns.iter().map(|column| match text_cell(&mut row, column) {
            Some(text) => guard(text),
            None => row.cells.remove(column).unwrap_or_default(),
        }))?;
    }
    Ok(table.into_inner()?)
}

/// Keeps a spreadsheet from running a cell as a formula, by a leading apostrophe. Reading removes it.
pub fn guard(text: &str) -> String {
    let is_risky =
        text.starts_with(['\'', '\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_risky { format!("'{text}") } else { text.to_owned() }
}
