//! Reading and writing `results.csv`, which its owner may have saved again from another program.

use std::collections::HashSet;

use anyhow::{Context, bail, ensure};

use super::{ANSWER, Manifest, Row, Run, SAMPLED_OVER, Status, TIMING};

/// The columns that every run has. All but the texts, the status and [`SAMPLES`] hold whole numbers.
const STANDARD: &str = "case,family,alphabet,n,m,patterns,algorithm,status,matches,prepare_ns,\
    search_ns,total_ns,total_ns_low,total_ns_high,samples,comparisons,reads,peak_bytes,note,bound,\
    host,cpu,unlearned_ns,calm_ns";
/// Every new run has these too, but a stored one need not.
const OPTIONAL: [&str; 2] = ["calm_branches_ns", SAMPLED_OVER];
/// These columns come last, because a truncated line is recognised by its samples.
const SAMPLES: [&str; 2] = ["prepare_samples_ns", "search_samples_ns"];

impl Run {
    /// A run with no rows yet, and with the columns that it will write.
    pub fn empty(manifest: Manifest) -> Self {
        let declared = manifest.axes.iter().chain(&manifest.parameters).chain(&manifest.metrics);
        let mut names = Vec::from_iter(STANDARD.split(',').chain(OPTIONAL));
        names.extend(manifest.has_both_answers().then_some(ANSWER));
        names.extend(declared.map(|column| &*column.name));
        if manifest.algorithms.iter().any(|info| info.is_program()) {
            names.push(TIMING);
        }
        names.extend(SAMPLES);
        let mut seen = HashSet::new();
        names.retain(|&name| seen.insert(name));
        let columns = names.into_iter().map(String::from).collect();
        Self { manifest, columns, rows: Vec::new(), notes: Vec::new() }
    }
}

/// Fills an empty run. Returns the number of a last line that a crash or a full disk has cut off.
pub fn read(text: &str, run: &mut Run) -> anyhow::Result<Option<u64>> {
    let (header, rest) = text.split_once('\n').unwrap_or((text, ""));
    if rest.is_empty() && run.columns.join(",").starts_with(header) {
        return Ok(None);
    }
    let mut table = csv::ReaderBuilder::new().flexible(true).from_reader(text.as_bytes());
    let columns = table.headers()?.iter().map(|name| name.trim().into()).collect();
    let expected = std::mem::replace(&mut run.columns, columns);
    let holds_text =
        |name: &str| [ANSWER, TIMING, SAMPLED_OVER].contains(&name) || SAMPLES.contains(&name);
    let numeric = HashSet::<_>::from_iter(expected.into_iter().filter(|name| !holds_text(name)));
    check_header(header, run)?;

    let (mut record, mut seen) = (csv::StringRecord::new(), HashSet::new());
    while table.read_record(&mut record)? {
        if record.iter().all(|cell| cell.trim().is_empty()) {
            continue;
        }
        let line = record.position().map_or(0, csv::Position::line);
        let (cells, wanted) = (record.len(), run.columns.len());
        let lacks_line_end = table.position().byte() == text.len() as u64 && !text.ends_with('\n');
        if lacks_line_end && (cells < wanted || ends_in_cut_samples(&record, &run.columns)) {
            return Ok(Some(line));
        }
        ensure!(cells == wanted, "line {line}: it has {cells} cells, and the header has {wanted}");
        let mut row = Row::default();
        for (column, cell) in run.columns.iter().zip(&record) {
            set_cell(&mut row, column, cell, numeric.contains(column))
                .with_context(|| format!("line {line}, column {column}"))?;
        }
        let is_new = seen.insert((row.case.clone(), row.algorithm.clone()));
        ensure!(is_new, "line {line}: a second row for {} on {}", row.algorithm, row.case);
        run.rows.push(row);
    }
    Ok(None)
}

fn check_header(line: &str, Run { columns, manifest, .. }: &Run) -> anyhow::Result<()> {
    if let ([_], Some(separator)) = (&columns[..], line.chars().find(|c| ";\t|".contains(*c))) {
        bail!("line 1: its cells are separated by {separator:?}; save it with commas");
    }
    for wanted in STANDARD.split(',').chain(manifest.has_both_answers().then_some(ANSWER)) {
        let is_there = columns.iter().any(|column| column == wanted);
        ensure!(is_there, "line 1: it is not a header of results: there is no column `{wanted}`");
    }
    let mut seen = HashSet::new();
    for column in columns {
        ensure!(seen.insert(column), "line 1: there are two columns `{column}`");
    }
    Ok(())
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

fn set_cell(row: &mut Row, column: &str, cell: &str, is_numeric: bool) -> anyhow::Result<()> {
    // R writes NA in every empty cell. An algorithm may be called that.
    let cell = if cell == "NA" && column != "algorithm" { "" } else { cell };
    let text = || cell.strip_prefix('\'').unwrap_or(cell).to_owned();
    match column {
        "case" => row.case = text(),
        "family" => row.family = text(),
        "alphabet" => row.alphabet = text(),
        "algorithm" => row.algorithm = text(),
        "note" => row.note = text(),
        "host" => row.host = text(),
        "cpu" => row.cpu = text(),
        "status" => {
            let status = Status::ALL.into_iter().find(|status| status.name() == cell.trim());
            row.status = status.with_context(|| format!("`{cell}` is not a status"))?;
        }
        _ if cell.trim().is_empty() => {}
        _ if is_numeric => {
            let number = whole_number(cell.trim());
            let number =
                number.with_context(|| format!("`{cell}` is not a whole number in full"))?;
            row.cells.insert(column.into(), number.to_string());
        }
        _ => _ = row.cells.insert(column.into(), cell.into()),
    }
    Ok(())
}

/// pandas writes 800.0 in a column that has empty cells. R writes 1e+05 where that loses no digit,
/// unlike a spreadsheet with its 1.5E+04.
fn whole_number(cell: &str) -> Option<u64> {
    let in_full = if cell.contains("e+") { &cell.parse::<f64>().ok()?.to_string() } else { cell };
    in_full.trim_end_matches(".0").parse().ok()
}

pub fn write(columns: &[String], rows: &[Row], with_header: bool) -> anyhow::Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    if with_header {
        table.write_record(columns)?;
    }
    for row in rows {
        // A user's own cells stay as they were written.
        let cell = |name: &String| row.cells.get(name).cloned().unwrap_or(guard(row.get(name)));
        table.write_record(columns.iter().map(cell))?;
    }
    Ok(table.into_inner()?)
}

/// Keeps a spreadsheet from running a cell as a formula, by a leading apostrophe. Reading removes it.
pub fn guard(text: &str) -> String {
    let is_risky =
        text.starts_with(['\'', '\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_risky { format!("'{text}") } else { text.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_column_is_found_in_a_wide_header() {
        let manifest = include_str!("../../../tests/fixtures/format-1/run.json");
        let mut run = Run::empty(Manifest::parse(manifest).unwrap());
        let own = String::from_iter((0..200_000).map(|number| format!("c{number},")));
        let error = read(&format!("{STANDARD},{own}c7\n"), &mut run).unwrap_err();
        assert_eq!(error.to_string(), "line 1: there are two columns `c7`");
    }
}
