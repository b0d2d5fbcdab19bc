//! The one rule for verdicts, in every command that gives one. The samples are made up, so nothing is timed.

use crate::stored_runs::copy;
use crate::support::{Row, Sandbox};

/// Six processes' samples, with their median and their range.
fn set_samples(row: &mut Row, samples: [f64; 6]) {
    let mut sorted = samples;
    sorted.sort_by(f64::total_cmp);
    let median = (sorted[2] + sorted[3]) / 2.0;
    for (column, value) in [
        ("total_ns", format!("{median:.0}")),
        ("search_ns", format!("{median:.0}")),
        ("total_ns_low", format!("{:.0}", sorted[0])),
        ("total_ns_high", format!("{:.0}", sorted[5])),
        ("prepare_samples_ns", "0 0 0 0 0 0".into()),
        ("search_samples_ns", samples.map(|ns| format!("{ns:.0}")).join(" ")),
        ("samples", "6".into()),
        ("calm_ns", "2000".into()),
        ("sampled_over", "processes".into()),
    ] {
        row.insert(column.into(), value);
    }
}

/// The machine's speed halves during the run, which only pairing can see through.
const DRIFT: [f64; 6] = [1e6, 1.2e6, 1.4e6, 1.6e6, 1.8e6, 2e6];

/// `kmp` takes `DRIFT`, `naive` takes these multiples of it, and the others are far behind.
fn stored(naive: [f64; 6]) -> Sandbox {
    let sandbox = Sandbox::new();
    copy(&sandbox, "run", |row| {
        let factors = match &*row["algorithm"] {
            "kmp" => [1.0; 6],
            "naive" => naive,
            _ => [50.0; 6],
        };
        set_samples(row, std::array::from_fn(|round| factors[round] * DRIFT[round]));
    });
    sandbox
}

const SLOWER: [f64; 6] = [1.07, 1.08, 1.08, 1.08, 1.08, 1.09];
const EQUAL: [f64; 6] = [0.99, 1.0, 1.01, 1.01, 1.02, 1.0];
const WILD: [f64; 6] = [0.01, 14.0, 14.0, 14.0, 14.0, 14.0];
const TABLE: &str = "table run --columns n --where family=Staircase";

#[test]
fn compare_prints_a_line_for_each_case_and_then_the_mean() {
    let sandbox = stored(SLOWER);
    let all = sandbox.run("compare run naive kmp").ok();
    assert_eq!(all.lines().count(), sandbox.rows("run").len() / 4 + 3);
    assert!(all.ends_with("ratio: 1.080\ninterval: 1.076 1.084\nverdict: slower\n"), "{all}");
    let one = "--where family=LastDiffers --where m=64";
    let lines = sandbox.run(&format!("compare run kmp naive {one}")).ok();
    assert!(
        lines.ends_with("faster\nratio: 0.926\ninterval: 0.917 0.935\nverdict: faster\n"),
        "{lines}"
    );
    sandbox.run("compare run naive kmp --margin 10").says(&["verdict: equal"]).ok();
    sandbox.run("compare run naive kmp --margin 8.2%").says(&["verdict: undecided"]).ok();
    stored(EQUAL).run("compare run naive kmp").says(&["verdict: equal"]).ok();

    sandbox.run("compare run naive kpm").refuses(&["kpm", "choose from"]);
    sandbox.run("compare run * kmp").refuses(&["several algorithms"]);
    sandbox.run("compare run naive kmp --margin=-1").refuses(&["at least 0"]);
}

#[test]
fn compare_takes_the_best_of_a_group_and_one_phase() {
    let sandbox = stored(SLOWER);
    let against_kmp = sandbox.run("compare run naive kmp").ok();
    let against_best = sandbox.run("compare run naive best --best best=roll*,kmp").ok();
    assert_eq!(against_best.matches("  best is kmp\n").count(), 5);
    assert_eq!(against_best.replace("   best is kmp", ""), against_kmp);
    assert_eq!(sandbox.run("compare run naive kmp --value search").ok(), against_kmp);
    // A group leaves out the algorithm that it is compared with, and needs a name of its own.
    let against_rest = sandbox.run("compare run kmp rest --best rest=*").ok();
    assert_eq!(against_rest.matches("  rest is naive\n").count(), 5);
    sandbox.run("compare run naive kmp --best kmp=roll*").refuses(&["a name of its own"]);

    copy(&sandbox, "phases", |row| {
        let is_naive = row["algorithm"] == "naive";
        set_samples(row, DRIFT);
        row.insert("prepare_ns".into(), if is_naive { "300" } else { "100" }.into());
        row.insert("prepare_samples_ns".into(), format!("{} ", row["prepare_ns"]).repeat(6));
    });
    sandbox.run("compare phases naive kmp --value prepare").says(&["ratio: 3.000"]).ok();
}

#[test]
fn compare_warns_of_a_failed_member_on_whichever_case_it_stands_for_its_group() {
    let sandbox = Sandbox::new();
    copy(&sandbox, "run", |row| {
        set_samples(row, DRIFT);
        if row["algorithm"] == "naive" && row["family"] == "LastDiffers" {
            row.insert("status".into(), "timeout".into());
        }
    });
    sandbox.run("compare run B kmp --best B=naive,roll*").exits(0).says(&[
        "B is naive",
        "B is rolling-hash-unchecked",
        "rolling-hash-unchecked was wrong or crashed",
    ]);
}

#[test]
fn a_table_of_two_runs_says_that_their_machines_differ() {
    let sandbox = stored(SLOWER);
    copy(&sandbox, "other", |row| set_samples(row, DRIFT));
    let table = "table run other --columns n --where family=Staircase";
    assert!(!sandbox.run(table).exits(0).stderr.contains("differ"));
    sandbox.write("other/run.json", sandbox.read("other/run.json").replace("linux", "other"));
    sandbox.run(table).exits(0).says(&["the machines differ"]);
}

#[test]
fn compare_says_what_its_verdict_leaves_out() {
    let sandbox = stored(SLOWER);
    let compare = sandbox.run("compare run rolling-hash-unchecked kmp").exits(0);
    compare.says(&["not compared", "leaves out 1 case", "was wrong or crashed"]);
    copy(&sandbox, "old", |_| ());
    sandbox.run("compare old naive kmp").says(&["One process: in 10 of 10"]).ok();
    sandbox.run("report old").says(&["One process"]).ok();
    assert!(!sandbox.run("compare run naive kmp").stderr.contains("One process"));
}

#[test]
fn what_is_undecided_is_never_a_tie() {
    let sandbox = stored(WILD);
    sandbox.run("compare run naive kmp").says(&["verdict: undecided"]).ok();
    let table = sandbox.run(TABLE).ok();
    assert!(table.contains("| naive | 21.0? |") && table.contains("| kmp | **1.50** |"), "{table}");
    sandbox.run("report run").ok();
    let read = |name: &str| sandbox.read(&format!("run/{name}.md"));
    assert!(read("tables/winners").contains("undecided: kmp, naive"));
    assert!(!read("tables/winners").contains("tie:"));
    assert!(read("tables/ranking-bytes").contains("| 2? | naive | 14.0× | 0 |"));
    assert!(read("summary").contains("it is undecided which of kmp and naive is fastest"));
    assert!(read("summary").contains("The winner is undecided in 5 of 5 cases"));
}

#[test]
fn tables_and_the_report_agree_with_compare() {
    for (naive, cell, winner, rank) in [
        (SLOWER, "| naive | 1.08 (1.07–1.09) |", "kmp (1.08× over naive)", "| 2 | naive | 1.08× |"),
        (
            EQUAL,
            "| naive | **1.01 (0.990–1.02)** |",
            "tie: kmp, naive",
            "| 1 | **naive** | **1.01×** |",
        ),
    ] {
        let sandbox = stored(naive);
        sandbox.run(&format!("{TABLE} --relative-to kmp")).says(&[cell, "| kmp | **1.00** |"]).ok();
        sandbox.run("report run").ok();
        assert!(sandbox.read("run/tables/winners.md").contains(winner));
        assert!(sandbox.read("run/tables/ranking-bytes.md").contains(rank));
    }
    let sandbox = stored(SLOWER);
    sandbox.run(&format!("{TABLE} --margin 10")).says(&["| naive | **1.62** |", "within 10%"]).ok();
    let throughput = format!("{TABLE} --value throughput --relative-to kmp");
    sandbox.run(&throughput).says(&["| naive | 0.926 (0.917–0.935) |"]).ok();
    let best = sandbox.run(&format!("{TABLE} --best B=naive,kmp --format csv"));
    assert!(best.stdout.contains("\nB,1500000,kmp\n"), "{best:?}");
    assert!(!best.stderr.contains("intervals"), "{best:?}");
    let ratios = sandbox.run(&format!("{TABLE} --relative-to kmp --format csv"));
    assert!(ratios.stderr.contains("naive has the 95% intervals 1.07–1.09 at n = "), "{ratios:?}");
    assert!(!ratios.stderr.contains("kmp has the"), "{ratios:?}");
}

#[test]
fn diff_gives_an_overall_ratio_and_lists_what_it_could_not_judge() {
    let sandbox = Sandbox::new();
    let steady = [0.998e6, 1e6, 1e6, 1e6, 1e6, 1.002e6];
    let with_kmp = |dir: &str, kmp: [f64; 6]| {
        copy(&sandbox, dir, |row| {
            set_samples(row, if row["algorithm"] == "kmp" { kmp } else { steady })
        })
    };
    with_kmp("old", steady);
    sandbox.run("diff old old").exits(0).says(&["0 undecided\nratio: 1.000\n", "verdict: equal"]);
    with_kmp("slow", steady.map(|ns| 1.6 * ns));
    sandbox.run("diff old slow").exits(1).says(&["5 changes", "ratio: 1.132", "verdict: slower"]);
    with_kmp("noisy", [0.9e6, 1.6e6, 1.6e6, 1.6e6, 1.6e6, 3e6]);
    let noisy = sandbox.run("diff old noisy").exits(0);
    noisy.says(&["+60% undecided", "5 cells could not be judged", "verdict: undecided"]);
}

#[test]
fn diff_sees_slower_queries_behind_the_building_of_an_index() {
    let sandbox = Sandbox::new();
    for (dir, search) in [("old", 1e3), ("new", 2e3)] {
        copy(&sandbox, dir, |row| {
            set_samples(row, [1e7 + search; 6]);
            row.insert("prepare_ns".into(), "10000000".into());
            row.insert("prepare_samples_ns".into(), ["10000000"; 6].join(" "));
            row.insert("search_ns".into(), search.to_string());
            row.insert("search_samples_ns".into(), vec![search.to_string(); 6].join(" "));
        });
    }
    let diff = sandbox.run("diff old new").exits(1).says(&["verdict: equal"]).stdout;
    let changes = Vec::from_iter(diff.lines().filter(|line| line.contains("regression")));
    assert!(!changes.is_empty());
    for line in changes {
        assert!(
            line.contains("suffix-array  search time") && line.contains("+100% slower"),
            "{line}"
        );
    }
    sandbox
        .run("compare old suffix-array suffix-array")
        .says(&["--value search compares their queries"]);
}

#[test]
fn diff_tells_a_slower_clock_from_slower_code() {
    let sandbox = Sandbox::new();
    let store = |dir: &str, ns: f64, calm_ns: &str| {
        copy(&sandbox, dir, |row| {
            set_samples(row, [0.998, 1.0, 1.0, 1.0, 1.0, 1.002].map(|share| share * ns));
            row.insert("total_ns_low".into(), (ns / 1.05).ceil().to_string());
            row.insert("total_ns_high".into(), (ns * 1.05).floor().to_string());
            row.insert("calm_ns".into(), calm_ns.into());
        })
    };
    store("old", 1e6, "2000");
    store("slower-clock", 1.05e6, "2100");
    store("slower-code", 1.05e6, "2000");
    store("both", 1.1e6, "2100");
    sandbox.run("diff old old").exits(0).says(&["verdict: equal"]);
    sandbox.run("diff old slower-clock").exits(0).says(&["0 changes", "verdict: undecided"]);
    sandbox.run("diff slower-clock old").exits(0).says(&["0 changes", "verdict: undecided"]);
    sandbox.run("diff old slower-code").exits(1).says(&["verdict: slower"]);
    sandbox.run("diff old both").exits(1).says(&["verdict: slower"]);
}
