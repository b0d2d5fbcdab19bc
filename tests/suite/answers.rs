//! Counting and locating in one run, whose numbers must never be mixed.

use crate::plugin_tasks::variant;
use crate::stored_runs::{set_time, store};
use crate::support::{Row, Sandbox};

const BOTH: &str = r#"answer: [Count, Positions], algorithms: ["kmp", "z"],
    workloads: [(family: Random(sigma: 2), n: [400, 800, 1600], m: [4], patterns: [2])]"#;

/// Changes each `ok` row of the run in `dir`.
pub fn rewrite(sandbox: &Sandbox, dir: &str, change: impl Fn(&mut Row)) {
    let mut rows = sandbox.rows(dir);
    rows.iter_mut().filter(|row| row["status"] == "ok").for_each(change);
    store(sandbox, dir, &rows);
}

/// Counting is linear and kmp takes half of z's time. Locating is quadratic and kmp takes twice z's time.
fn opposed() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.experiment(BOTH).run("run e.ron --out run").ok();
    rewrite(&sandbox, "run", |row| {
        let (n, counts) = (row["n"].parse::<f64>().unwrap(), row["answer"] == "Count");
        let factor = if counts == (row["algorithm"] == "kmp") { 1.0 } else { 2.0 };
        set_time(row, factor * n * if counts { 10.0 } else { n });
    });
    sandbox
}

#[test]
fn both_answers_are_of_one_input_and_survive_shards_and_resuming() {
    let sandbox = Sandbox::new();
    sandbox.experiment(BOTH).run("run e.ron --out whole").ok();
    let rows = sandbox.untimed_rows("whole");
    let (counted, located) = rows.split_at(6);
    assert_eq!(counted[0]["case"], "Random(sigma: 2)/U8/n=400/m=4/k=2/answer=Count");
    for (count, positions) in counted.iter().zip(located) {
        assert_eq!([&count["answer"], &count["note"]], ["Count", "checked by count alone"]);
        assert_eq!([&positions["answer"], &positions["note"]], ["Positions", ""]);
        assert_eq!(count["matches"], positions["matches"]);
    }
    for shard in 1..=2 {
        sandbox.run(&format!("run e.ron --shard {shard}/2 --out {shard}")).ok();
    }
    sandbox.run("report 1 2 --out merged").ok();
    assert_eq!(sandbox.untimed_rows("merged"), rows);

    let start = String::from_iter(sandbox.read("whole/results.csv").split_inclusive('\n').take(7));
    sandbox.write("whole/results.csv", start).run("run e.ron --out whole --resume").ok();
    assert_eq!(sandbox.untimed_rows("whole"), rows);
}

#[test]
fn a_workload_replaces_the_answer_and_one_answer_has_one_form() {
    let sandbox = Sandbox::new();
    let experiment = |usual: &str, first: &str, second: &str| {
        sandbox.experiment(&format!(
            r#"{usual} algorithms: ["kmp"], workloads: [(family: AllEqual, n: 9, m: 2, {first}),
            (family: AllEqual, n: 9, m: 3, {second})]"#
        ))
    };
    let cases = experiment("answer: Count,", "", "answer: Positions").run("run e.ron --dry-run");
    assert_eq!(
        cases.ok(),
        "AllEqual/U8/n=9/m=2/k=1/answer=Count\tkmp\nAllEqual/U8/n=9/m=3/k=1/answer=Positions\tkmp\n"
    );

    experiment("answer: Count,", "", "").run("run e.ron --out run").ok();
    assert_eq!(sandbox.column("run", "case")[0], "AllEqual/U8/n=9/m=2/k=1");
    assert!(!sandbox.rows("run")[0].contains_key("answer"));
    experiment("", "answer: Count", "answer: [Count]").run("run e.ron --out run --resume").ok();
    experiment("", "answer: Count", "").run("run e.ron --out run --resume").refuses(&["`answer`"]);

    experiment("answer: [],", "", "").run("run e.ron").refuses(&["`answer` is an empty list"]);
    let repeated = experiment("", "", "answer: [Count, Positions, Count]").run("run e.ron");
    repeated.refuses(&["e.ron:2:", "`answer` lists Count twice"]);
}

#[test]
fn the_report_keeps_the_answers_apart() {
    let sandbox = opposed();
    sandbox.run("report run").ok();
    let summary = sandbox.read("run/summary.md");
    for part in [
        "On bytes when counting, kmp is fastest by the geometric mean over 3 cases",
        "On bytes when locating, z is fastest by the geometric mean over 3 cases",
        "kmp wins 3 of 3 cases outright when counting",
        "plots/overview.svg",
        "plots/overview-when-locating.svg",
    ] {
        assert!(summary.contains(part), "{part} in {summary}");
    }
    let growth = sandbox.read("run/tables/growth.md");
    for part in ["when counting | kmp | 1.00 |", "when locating | kmp | 2.00 |"] {
        assert!(growth.contains(part), "{part} in {growth}");
    }
    assert!(sandbox.read("run/tables/winners.md").contains("**z (2.00× over kmp)**"));
}

#[test]
fn the_answer_is_an_axis_that_no_curve_or_mean_crosses() {
    let sandbox = opposed();
    let table = |more: &str| sandbox.run(&format!("table run --format csv --only kmp {more}"));
    let by_answer = table("--columns answer --where n=400").ok();
    assert_eq!(by_answer, "algorithm,Count,Positions\nkmp,2000,160000\n");
    assert!(table("--columns n --facet answer").ok().contains("\nCount,kmp,2000,4000,8000\n"));
    assert!(table("--columns answer --where n=400 --value occurrence").ok().contains("kmp,,"));
    // Here no cell has two cases.
    let apart = "--columns n --where case=*n=400/*Count --where case=*n=800/*Positions";
    table(apart).refuses(&["--where answer=VALUE"]);

    let compared = sandbox.run("compare run kmp z").exits(0);
    compared.says(&["answer: Count\nratio: 0.5", "answer: Positions\nratio: 2"]);
    assert!(!sandbox.run("compare run kmp z --where answer=Count").ok().contains("Positions"));

    sandbox.run("report run --out new").ok();
    rewrite(&sandbox, "new", |row| {
        let factor = if row["answer"] == "Count" { 0.25 } else { 4.0 };
        set_time(row, factor * row["total_ns"].parse::<f64>().unwrap());
    });
    let changed = sandbox.run("diff run new").exits(1);
    changed.says(&["answer: Count\nratio: 0.25", "answer: Positions\nratio: 4"]);
}

#[test]
fn a_failure_in_locating_leaves_counting_alone() {
    let sandbox = Sandbox::new();
    sandbox
        .write("hangs.c", variant("index.c", &["QUERYING for (volatile int on = !!starts; on;)"]));
    sandbox.experiment(
        "answer: [Positions, Count], timeout_ms: 500, workloads: [(family: AllEqual, n: [9, 20], m: 2)]",
    );
    sandbox.run("run e.ron --plugin hangs.c --only hangs --out slow").ok();
    assert_eq!(sandbox.column("slow", "status"), ["timeout", "skipped", "ok", "ok"]);

    sandbox.write("wrong.c", variant("index.c", &["REPORTING if (!starts) continue"]));
    sandbox.run("run e.ron --plugin wrong.c --only wrong --out run").exits(1);
    assert_eq!(sandbox.column("run", "status")[2], "wrong");
    assert!(sandbox.read("run/wrong/case-3/replay.ron").contains("answer: Count,"));
    sandbox.run("run run/wrong/case-3/replay.ron --plugin wrong.c --out again").exits(1);
}

#[test]
fn shared_passes_and_counts_of_zero_are_named_as_such() {
    let sandbox = Sandbox::new();
    sandbox.experiment("workloads: [(family: Random(sigma: 4), n: 500, m: [4, 8], patterns: 3)]");
    sandbox.run("run e.ron --out run --only shift-o*,shift-or,kmp,auto-set").ok();
    let table = "table run --columns m --value throughput";
    sandbox.run(table).exits(0).says(&["GB/s × patterns"]);
    assert!(!sandbox.run(&format!("{table} --only kmp")).ok().contains("× patterns"));
    sandbox.run("plot run --kind winners --x m --rows n --y comparisons --only shift-or,kmp --out w.svg").ok();
    assert!(sandbox.read("w.svg").contains("\nzero\n"));
}
