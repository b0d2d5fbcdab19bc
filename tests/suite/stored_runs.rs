//! Reports and differences of stored results. The fixture is format 1, which must always open: never regenerate it.

use crate::support::{Row, Sandbox, fixture};

pub fn store(sandbox: &Sandbox, dir: &str, rows: &[Row]) {
    let mut table = csv::Writer::from_path(sandbox.path(dir).join("results.csv")).unwrap();
    table.write_record(rows[0].keys()).unwrap();
    for row in rows {
        table.write_record(row.values()).unwrap();
    }
}

/// Copies the fixture to `dir`, with each row edited.
pub fn copy(sandbox: &Sandbox, dir: &str, edit: impl FnMut(&mut Row)) {
    sandbox.write(&format!("{dir}/run.json"), std::fs::read(fixture("format-1/run.json")).unwrap());
    let mut rows = sandbox.rows(fixture("format-1").to_str().unwrap());
    rows.iter_mut().for_each(edit);
    store(sandbox, dir, &rows);
}

/// A time that is known to within 1%.
pub fn set_time(row: &mut Row, ns: f64) {
    row.insert("calm_ns".into(), "2000".into());
    if row.contains_key("sampled_over") {
        row.insert("prepare_samples_ns".into(), ["0"; 6].join(" "));
        row.insert("search_samples_ns".into(), vec![format!("{ns:.0}"); 6].join(" "));
    }
    for (column, factor) in
        [("total_ns", 1.0), ("search_ns", 1.0), ("total_ns_low", 0.99), ("total_ns_high", 1.01)]
    {
        row.insert(column.into(), format!("{:.0}", ns * factor));
    }
}

#[test]
fn format_1_opens_whole() {
    let sandbox = Sandbox::new();
    let stored = fixture("format-1");
    let stored = stored.to_str().unwrap();
    let run = |command: &str, arguments: [&str; 2]| {
        assert!(sandbox.command(command).args(arguments).output().unwrap().status.success())
    };
    run("report --out", ["out", stored]);
    run("diff", [stored, "out"]);
    assert_eq!(sandbox.rows("out"), sandbox.rows(stored));
    let summary = sandbox.read("out/summary.md");
    for finding in [
        "naive went quadratic on LastDiffers on bytes",
        "rolling-hash-unchecked was wrong on 1 case",
        "suffix-array pays for itself",
    ] {
        assert!(summary.contains(finding), "{finding}: {summary}");
    }
    assert!(!summary.contains("kmp went quadratic"));
}

#[test]
fn the_stored_experiment_still_gives_the_same_inputs() {
    let sandbox = Sandbox::new();
    sandbox
        .write("e.ron", std::fs::read(fixture("format-1/experiment.ron")).unwrap())
        .run("run e.ron --out out")
        .ok();
    for column in ["case", "algorithm", "status", "matches"] {
        assert_eq!(
            sandbox.column("out", column),
            sandbox.column(fixture("format-1").to_str().unwrap(), column)
        );
    }
}

#[test]
fn damaged_and_future_results_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.run("report nowhere").refuses(&["run.json"]);
    copy(&sandbox, "bad", |row| drop(row.insert("n".into(), "many".into())));
    sandbox.run("report bad").refuses(&["results.csv", "line 2, column n"]);
    sandbox.write("bad/run.json", r#"{"format": 2}"#).run("diff bad bad").refuses(&["format 2"]);
}

#[test]
fn diff_tells_changes_from_noise() {
    let sandbox = Sandbox::new();
    copy(&sandbox, "old", |row| set_time(row, 1e6));
    let diff = |edit: &dyn Fn(&mut Row)| {
        copy(&sandbox, "new", |row| {
            set_time(row, 1e6);
            edit(row);
        });
        sandbox.run("diff old new")
    };
    let scaled = |column: &'static str, value: &'static str, factor: f64| {
        move |row: &mut Row| set_time(row, if row[column] == value { 1e6 * factor } else { 1e6 })
    };
    diff(&scaled("algorithm", "kmp", 1.3)).exits(1).says(&["kmp", "+30% slower"]);
    diff(&scaled("status", "ok", 1.3)).exits(1);
    diff(&scaled("algorithm", "kmp", 0.5)).exits(0).says(&["-50% faster"]);
    diff(&scaled("algorithm", "kmp", 1.02)).exits(0).says(&["0 changes"]);
    diff(&scaled("algorithm", "kmp", 1.08)).exits(1).says(&["+8% slower", "one process"]);
    sandbox.run("diff old new --threshold 20").exits(0).says(&["0 changes", "0 undecided"]);
    // Shared code slows all the algorithms of a case alike.
    diff(&scaled("family", "Staircase", 1.3)).exits(1).says(&["4 changes"]);
    diff(&|row| drop(row.insert("peak_bytes".into(), "999999999".into())))
        .exits(1)
        .says(&["peak_bytes"]);
    diff(&|row| drop(row.insert("status".into(), "timeout".into()))).exits(1);

    let busy = |row: &mut Row| {
        set_time(row, 1.6e6);
        row.insert("calm_ns".into(), "3000".into());
    };
    diff(&busy).exits(0).says(&["could not be judged"]);

    let sampled_once = |ns: f64| {
        move |row: &mut Row| {
            set_time(row, ns);
            row.insert("samples".into(), "1".into());
        }
    };
    diff(&sampled_once(1.6e6)).exits(0).says(&["could not be judged"]);
    diff(&sampled_once(4e6)).exits(1);

    diff(&|_| ()).exits(0);
    sandbox.write(
        "new/run.json",
        sandbox.read("new/run.json").replace("\"cpu\":\"", "\"cpu\":\"Other "),
    );
    sandbox.run("diff old new").exits(0).says(&["the machines differ"]);
}

#[test]
fn diff_does_not_judge_a_cell_that_was_disturbed_in_both_runs() {
    let sandbox = Sandbox::new();
    for (dir, ns) in [("old", 1e6), ("new", 1.3e6), ("far", 4e6)] {
        copy(&sandbox, dir, |row| {
            set_time(row, 1e6);
            if row["algorithm"] == "kmp" {
                set_time(row, ns);
                row.insert("calm_ns".into(), "3600".into());
            }
        });
    }
    sandbox.run("diff old new").exits(0).says(&["0 changes", "could not be judged"]);
    sandbox.run("diff new old").exits(0).says(&["0 changes", "could not be judged"]);
    sandbox.run("diff old far").exits(1).says(&["+300% slower"]);
}

#[test]
fn ties_are_ties_and_the_wrong_do_not_win() {
    let sandbox = Sandbox::new();
    copy(&sandbox, "run", |row| {
        let ns = [("rolling-hash-unchecked", 1.0), ("kmp", 3000.0), ("naive", 3030.0)]
            .iter()
            .find(|(name, _)| row["algorithm"] == *name)
            .map_or(8000.0, |time| time.1);
        set_time(row, ns);
    });
    sandbox.run("report run").ok();
    let (winners, ranking) =
        (sandbox.read("run/tables/winners.md"), sandbox.read("run/tables/ranking-bytes.md"));
    assert!(winners.contains("tie: kmp, naive") && !winners.contains("unchecked"), "{winners}");
    assert!(
        ranking.contains("| 1 | **naive** | **1.01×** |")
            && ranking.contains("| 3 | suffix-array | 2.67× |"),
        "{ranking}"
    );
    assert!(ranking.contains("| - | rolling-hash-unchecked | n/a |"), "{ranking}");
}

#[test]
fn a_loss_is_measured_against_the_fastest_rival() {
    let sandbox = Sandbox::new();
    copy(&sandbox, "run", |row| {
        let ns = match (&*row["algorithm"], &*row["m"]) {
            ("kmp", _) => 6000.0,
            ("naive", "64") => 2000.0,
            ("suffix-array", "64") => 4000.0,
            _ => 90_000.0,
        };
        set_time(row, ns);
    });
    sandbox.run("report run").ok();
    let losses = sandbox.read("run/tables/losses.md");
    assert!(losses.contains("| kmp | naive | 3.00× |"), "{losses}");
}

#[test]
fn disturbed_cells_are_flagged_against_their_own_cpu() {
    let sandbox = Sandbox::new();
    copy(&sandbox, "run", |row| {
        set_time(row, 1e6);
        if row["family"] == "Staircase" {
            row.insert("cpu".into(), "A slower one".into());
            row.insert(
                "calm_ns".into(),
                if row["algorithm"] == "kmp" { "9000" } else { "6000" }.into(),
            );
        }
    });
    sandbox.run("report run").exits(0).says(&["Disturbed: in 1 of"]);
    let table = sandbox.read("run/tables/results.md");
    let flagged: Vec<&str> = table.lines().filter(|line| line.contains("disturbed")).collect();
    assert!(matches!(flagged[..], [line] if line.contains("Staircase") && line.contains("kmp")));
}

#[test]
fn awkward_values_still_give_a_labelled_plot() {
    let sandbox = Sandbox::new();
    copy(&sandbox, "run", |row| {
        set_time(row, if row["m"] == "8" { 3000.0 } else { 8000.0 });
        row.insert("peak_bytes".into(), if row["algorithm"] == "kmp" { "64" } else { "0" }.into());
    });
    sandbox.run("report run").ok();
    let plot = |name: &str| sandbox.read(&format!("run/plots/{name}.svg"));
    assert!(
        ["3 µs", "5 µs", "7 µs"]
            .iter()
            .all(|label| plot("lastdiffers-on-bytes-time-m").contains(label))
    );
    assert!(plot("staircase-on-snakes-time-n").matches(" µs").count() >= 2);
    assert!(plot("lastdiffers-on-bytes-memory").contains("not drawn: zero"));
}

#[test]
fn a_fast_algorithm_that_declines_a_case_is_not_hidden() {
    let sandbox = Sandbox::new();
    copy(&sandbox, "run", |row| {
        set_time(row, if row["algorithm"] == "naive" { 1000.0 } else { 4000.0 });
        if row["algorithm"] == "naive" && row["m"] == "64" {
            row.insert("status".into(), "unsupported".into());
        }
    });
    sandbox.run("report run").exits(0).says(&["do not claim to be exact"]);
    assert!(sandbox.read("run/summary.md").contains(
        "naive finished only 3 cases on bytes and is not ranked, but there it takes 0.250×"
    ));
}

#[test]
fn a_ranking_treats_all_alike_whatever_their_order() {
    let sandbox = Sandbox::new();
    let mut reports = Vec::new();
    for is_reversed in [false, true] {
        // Each times out on another case, and `naive` is the slowest wherever it finishes.
        copy(&sandbox, "run", |row| {
            set_time(row, if row["algorithm"] == "naive" { 9000.0 } else { 3000.0 });
            let cell = (&*row["algorithm"], &*row["m"]);
            if matches!(cell, ("naive", "64") | ("kmp" | "suffix-array", "4")) {
                row.insert("status".into(), "timeout".into());
            }
        });
        if is_reversed {
            let text = sandbox.read("run/results.csv");
            let mut lines: Vec<&str> = text.lines().collect();
            lines[1..].chunks_mut(4).for_each(<[_]>::reverse);
            sandbox.write("run/results.csv", lines.join("\n"));
        }
        sandbox.run("report run").ok();
        let tables = ["ranking-bytes", "ranking-snakes", "winners"];
        reports.push(tables.map(|name| sandbox.read(&format!("run/tables/{name}.md"))));
        let summary = sandbox.read("run/summary.md");
        assert!(summary.contains("no algorithm finished all 4 cases"), "{summary}");
        assert!(
            summary.contains("2 cases on bytes that all finished, the lead goes to kmp, suffix")
        );
    }
    assert_eq!(reports[0], reports[1]);
    assert!(reports[0][0].contains("| - | naive | n/a | 1 | 3/4 | 3.00× |"), "{}", reports[0][0]);
}

#[test]
fn diff_does_not_pass_what_it_could_not_compare() {
    let sandbox = Sandbox::new();
    copy(&sandbox, "whole", |_| ());
    copy(&sandbox, "part", |_| ());
    let first_row: String =
        sandbox.read("part/results.csv").split_inclusive('\n').take(2).collect();
    sandbox.write("part/results.csv", first_row);
    for runs in ["whole part", "part whole", "part part"] {
        sandbox.run(&format!("diff {runs}")).exits(1).says(&["of 1 shared", "--partial"]);
        sandbox.run(&format!("diff {runs} --partial")).exits(0);
    }
}

#[test]
fn one_lucky_calm_time_does_not_make_the_others_disturbed() {
    let sandbox = Sandbox::new();
    sandbox.experiment(
        r#"algorithms: ["kmp", "z"], workloads: [(family: AllEqual, n: [99], m: [2, 3, 4])]"#,
    );
    sandbox.run("run e.ron --out out").ok();
    let mut rows = sandbox.rows("out");
    for (row, branches) in rows.iter_mut().zip(["100", "115", "118", "125", "130", "200"]) {
        row.insert("calm_branches_ns".into(), branches.into());
    }
    store(&sandbox, "out", &rows);
    sandbox.run("report out").says(&["Disturbed: in 1 of 6"]).ok();
}

#[test]
fn only_the_disturbed_cells_are_measured_again() {
    let sandbox = Sandbox::new();
    sandbox.experiment(
        r#"algorithms: ["kmp", "z"], workloads: [(family: AllEqual, n: [99], m: [2, 3])]"#,
    );
    sandbox.run("run e.ron --out out").ok();
    let mut rows = sandbox.rows("out");
    // The last row is calm: a search can itself slow the loop of stores.
    let times = [("13", "26"), ("10", "25"), ("12", "24"), ("19", "20")];
    for (row, (stores, branches)) in rows.iter_mut().zip(times) {
        row.insert("calm_ns".into(), stores.into());
        row.insert("calm_branches_ns".into(), branches.into());
    }
    store(&sandbox, "out", &rows);
    sandbox.run("run e.ron --out out --repeat-disturbed").says(&["to measure again: 2"]).ok();
    let again = sandbox.rows("out");
    assert_eq!(again[2..], rows[2..]);
    assert_eq!([&again[0]["case"], &again[0]["algorithm"]], [&rows[0]["case"], "kmp"]);
    assert_ne!(again[0]["calm_ns"], "13");
    assert_ne!(again[1]["calm_branches_ns"], "25");
    assert!(sandbox.read("out/results-before-resume-1.csv").contains(",13,"));
}

#[test]
fn quadratic_growth_is_seen_in_the_times_where_the_larger_case_has_no_counts() {
    let sandbox = Sandbox::new();
    sandbox
        .experiment(
            r#"algorithms: ["naive"], workloads: [(family: AllEqual, n: [5000], m: [10, 400])]"#,
        )
        .run("run e.ron --out run")
        .ok();
    let mut rows = sandbox.rows("run");
    set_time(&mut rows[0], 5e4);
    set_time(&mut rows[1], 2e6);
    rows[1].insert("reads".into(), String::new());
    store(&sandbox, "run", &rows);
    sandbox.run("report run").ok();
    assert!(sandbox.read("run/summary.md").contains("400 ns per symbol at m = 400"));
}

#[test]
fn a_series_is_shown_even_if_its_first_member_is_only_the_baseline() {
    let sandbox = Sandbox::new();
    sandbox.experiment(
        r#"algorithms: ["wfr(q=2..3)"], workloads: [(family: AllEqual, n: [99], m: [8])]"#,
    );
    sandbox.run("run e.ron --out run").ok();
    let mut rows = sandbox.rows("run");
    set_time(&mut rows[0], 1000.0);
    set_time(&mut rows[1], 3000.0);
    store(&sandbox, "run", &rows);
    let query = "--columns q --only wfr(q=3) --relative-to wfr(q=2)";
    assert_eq!(
        sandbox.run(&format!("table run {query} --format csv")).ok(),
        "algorithm,2,3\nwfr,1,3\n"
    );
}
