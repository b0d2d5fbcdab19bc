//! `results.csv` as other programs save it. No row is ever lost.

use crate::support::{Sandbox, fixture, utf16};

const RESUME: &str = "run experiment.ron --out out --resume";

/// The sandbox, and the first `rows` rows of the stored run.
fn stored(rows: usize) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    let read = |name: &str| std::fs::read_to_string(fixture("format-1").join(name)).unwrap();
    sandbox.write("experiment.ron", read("experiment.ron")).write("out/run.json", read("run.json"));
    (sandbox, read("results.csv").split_inclusive('\n').take(rows + 1).collect())
}

#[test]
fn every_row_survives_resuming_and_the_file_is_kept() {
    let (sandbox, clean) = stored(17);
    let rows = sandbox.write("clean/results.csv", &clean).rows("clean");
    let from_pandas = clean.replace(",ok,247,", ",ok,247.0,").replace(",20,", ",20.0,");
    let from_r = clean.replace(",,", ",NA,").replace(",,", ",NA,").replace(",20,", ",2e+01,");
    assert!(from_r.contains(",NA,") && from_r.contains("e+01"));
    let numbered = clean.lines().enumerate().map(|(index, line)| match index {
        0 => format!(",{line},mine\n"),
        _ => format!("{index},{line},-1.5\n"),
    });
    let variants: [Vec<u8>; 8] = [
        clean.replace('\n', "\r").into(),
        format!("\u{FEFF}{}", clean.replace('\n', "\r\n")).into(),
        clean.trim_end().into(),
        format!("{clean}{}\n\n", ",".repeat(25)).into(),
        utf16(&clean),
        from_pandas.into(),
        from_r.into(),
        numbered.collect::<String>().trim_end().into(),
    ];
    for (number, variant) in (1..).zip(variants) {
        let copy = format!("results-before-resume-{number}.csv");
        sandbox.write("out/results.csv", &variant).run(RESUME).exits(0).says(&[&copy]);
        assert_eq!(std::fs::read(sandbox.path("out").join(copy)).unwrap(), variant);
        let resumed = sandbox.rows("out");
        assert_eq!(resumed.len(), 20);
        for (row, before) in resumed.iter().zip(&rows) {
            assert!(before.iter().all(|(column, cell)| row[column] == *cell), "{number}: {row:?}");
        }
    }
    assert_eq!(sandbox.column("out", "mine")[16..18], ["-1.5", ""]);
}

#[test]
fn a_last_line_without_its_end_is_kept_only_if_it_is_whole() {
    let (sandbox, clean) = stored(20);
    let report = |cut: usize| {
        sandbox.write("out/results.csv", &clean[..clean.len() - cut]).run("report out").exits(0)
    };
    assert!(!report(1).stderr.contains("cut off"));
    for cut in [2, 5, 6, 150, 300] {
        report(cut).says(&["line 21 is cut off", "it lacks 1 row"]);
    }
}

#[test]
fn what_cannot_be_read_is_refused_untouched_with_its_cause() {
    let (sandbox, clean) = stored(3);
    for (damaged, cause) in [
        (clean.replace(',', ";"), "separated by ';'"),
        (clean.replace(',', "\t"), "separated by '\\t'"),
        (clean.replace(",14998,", ",1.5E+04,"), "line 2, column total_ns: `1.5E+04`"),
        (clean.replace(",kmp,ok,0,", ",kmp,ok,"), "line 3: it has 25 cells"),
        (clean.replace("status", "state"), "no column `status`"),
        ("my notes".into(), "not a header"),
    ] {
        sandbox.write("out/results.csv", &damaged).run(RESUME).refuses(&[cause]);
        assert_eq!(sandbox.read("out/results.csv"), damaged);
    }
}
