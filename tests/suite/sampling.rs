//! Where the samples come from, and what is done so that nothing is timed for free.
#![cfg(unix)]

use std::collections::HashSet;

use crate::plugins::counting;
use crate::support::Sandbox;

const CASE: &str = "workloads: [(family: Random(sigma: 4), n: [300], m: [3])]";

/// Each call adds a line to the file `calls`, with its process and the start of its text.
fn logging() -> String {
    let log = r#"FILE *f = fopen("calls", "a"); fprintf(f, "%d %.40s\n", getpid(), y); fclose(f)"#;
    format!("#include <stdio.h>\n#include <unistd.h>\n{}", counting(log, ""))
}

fn distinct_in_calls(sandbox: &Sandbox, column: usize) -> usize {
    let calls =
        String::from_utf8_lossy(&std::fs::read(sandbox.path("calls")).unwrap()).into_owned();
    HashSet::<_>::from_iter(calls.lines().map(|line| line.split(' ').nth(column))).len()
}

#[test]
fn each_sample_has_a_process_of_its_own() {
    let sandbox = Sandbox::new();
    sandbox.write("p.c", logging()).experiment(&format!("algorithms: [], {CASE}"));
    sandbox.run("run e.ron --out out --plugin p.c").ok();
    let row = &sandbox.rows("out")[0];
    assert_eq!([&row["samples"], &row["sampled_over"]], ["6", "processes"]);
    assert!(distinct_in_calls(&sandbox, 0) > 6);
    assert_eq!(distinct_in_calls(&sandbox, 1), 1);
}

#[test]
fn seeds_draw_each_case_anew_and_keep_the_first_draws_counts() {
    let sandbox = Sandbox::new();
    sandbox.write("p.c", logging()).experiment(&format!(r#"algorithms: ["kmp"], {CASE}"#));
    sandbox.run("run e.ron --out one").ok();
    sandbox.experiment(&format!(r#"algorithms: ["kmp"], seeds: 8, {CASE}"#));
    sandbox.run("run e.ron --out out --plugin p.c").says(&["8 or more draws"]).ok();
    assert_eq!(sandbox.column("out", "samples"), ["8", "8"]);
    assert_eq!(sandbox.column("out", "sampled_over"), ["seeds", "seeds"]);
    assert_eq!(distinct_in_calls(&sandbox, 1), 8);
    assert_eq!(sandbox.rows("out")[0]["reads"], sandbox.rows("one")[0]["reads"]);
    for bad in ["seeds: 0", "seeds: 1001", "precision: 2", "precision: 0.0"] {
        let field = bad.split(':').next().unwrap();
        sandbox.experiment(&format!("{bad}, {CASE}")).run("run e.ron").refuses(&[field, "must be"]);
    }
}

#[test]
fn a_wrong_answer_on_a_later_draw_is_replayed_with_that_draw() {
    let sandbox = Sandbox::new();
    sandbox.experiment(&format!("algorithms: [], {CASE}")).write("p.c", logging());
    sandbox.run("run e.ron --out first --plugin p.c").ok();
    let calls = sandbox.read("calls");
    let start = calls.lines().next().unwrap().split(' ').nth(1).unwrap();
    let start = String::from_iter(start.bytes().map(|byte| format!("\\{byte:03o}")));
    sandbox.write("p.c", counting(&format!(r#"count = !!memcmp(y, "{start}", 40)"#), ""));
    sandbox.run("run e.ron --out first --plugin p.c").ok();

    sandbox.experiment(&format!("algorithms: [], seeds: 3, {CASE}"));
    sandbox.run("run e.ron --out out --plugin p.c").exits(1).says(&["wrong/case-1-seed-"]);
    let note = &sandbox.rows("out")[0]["note"];
    let replay = note.rsplit(' ').next().unwrap();
    sandbox.run(&format!("run out/{replay} --out again --plugin p.c")).exits(1);
}

/// A program's own clock makes the times known in advance.
#[test]
fn precision_samples_until_it_is_reached_or_says_that_it_was_not() {
    let sandbox = Sandbox::new();
    // Its times go round from 1,000 to 1,390 in steps of 170, less what runs over.
    let script = "echo >> ticks; echo 297; echo time_ns: $((1000 + $(wc -l < ticks) * 170 % 400))";
    sandbox.write("clock.sh", script);
    let samples = |fields: &str| {
        let case = "workloads: [(family: AllEqual, n: [299], m: [3])]";
        sandbox.experiment(&format!("algorithms: [], {fields}, {case}"));
        let output = sandbox.run("run e.ron --out out --program p=sh~clock.sh").exits(0);
        let row = sandbox.rows("out").remove(0);
        let [low, median, high] = ["total_ns_low", "total_ns", "total_ns_high"]
            .map(|name| row[name].parse::<f64>().unwrap());
        (
            row["samples"].parse::<usize>().unwrap(),
            (high - median).max(median - low) / median,
            output,
        )
    };
    assert_eq!(samples("precision: 0.5, cell_ms: 200000").0, 20);
    let (count, reach, output) = samples("precision: 0.08, cell_ms: 200000");
    assert!(count > 20 && reach <= 0.08 && !output.stderr.contains("Imprecise"), "{count} {reach}");
    samples("precision: 0.0001, cell_ms: 100").2.says(&["Imprecise: in 1 of 1"]);
}

#[test]
fn an_interval_allows_for_the_clock_unless_a_precision_is_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.write("steady.sh", "echo 297; echo time_ns: 2100");
    for (fields, ends) in [("", ["2000", "2205"]), ("precision: 0.01,", ["2100", "2100"])] {
        let case = "workloads: [(family: AllEqual, n: [299], m: [3])]";
        sandbox.experiment(&format!("algorithms: [], {fields} {case}"));
        let output = sandbox.run("run e.ron --out out --program p=sh~steady.sh").exits(0);
        let row = sandbox.rows("out").remove(0);
        assert_eq!([&row["total_ns_low"], &row["total_ns_high"]], ends);
        assert!(!output.stderr.contains("Noisy"), "{output:?}");
    }
}

/// Sleeping stands for building an index. It never ends early, so a lower bound cannot fail by noise.
#[cfg(target_os = "linux")]
#[test]
fn a_plugin_pays_for_work_that_it_keeps_for_later_calls() {
    let sandbox = Sandbox::new();
    let keeping = |variable: &str| {
        let build = format!("{variable} int is_built; if (!is_built) usleep(30000); is_built = 1");
        format!("#include <unistd.h>\n{}", counting(&build, ""))
    };
    let marks = "double _pre_time, _search_time;\n";
    sandbox.write("p/global.c", keeping("static")).write("p/local.c", keeping("static __thread"));
    sandbox.write("p/marked.c", marks.to_owned() + &keeping("static"));
    sandbox.write("p/stateless.c", counting("", ""));
    for seeds in [1, 2] {
        sandbox.experiment(&format!("algorithms: [], seeds: {seeds}, {CASE}"));
        sandbox.run("run e.ron --out out --plugin p").says(&["First calls: in 3 of 4"]).ok();
        for row in &sandbox.rows("out")[..3] {
            let samples = row["search_samples_ns"].split(' ').map(|ns| ns.parse::<u64>().unwrap());
            assert!(samples.min() >= Some(29_000_000), "{row:?}");
        }
    }
}

#[test]
fn the_build_is_recorded_and_its_code_is_aligned() {
    let sandbox = Sandbox::new();
    let output =
        sandbox.experiment(&format!(r#"algorithms: ["kmp"], {CASE}"#)).run("run e.ron --out out");
    let manifest: serde_json::Value = serde_json::from_str(&sandbox.read("out/run.json")).unwrap();
    assert!(manifest["flags"].as_str().unwrap().starts_with("-Copt-level="));
    let commit = manifest["commit"].as_str().unwrap().trim_end_matches("-modified");
    assert!(commit.len() == 40 || commit == "unknown", "{commit}");
    // The build script aligns with the linkers that Rust chooses on Linux.
    let has_own_flags = manifest["flags"].as_str().unwrap().contains("link");
    if cfg!(target_os = "linux") && !has_own_flags {
        assert!(!output.stderr.contains("did not align"), "{output:?}");
    }
}
