//! Running experiments.

use crate::support::Sandbox;

const SMALL: &str = r#"algorithms: ["kmp", "suffix-array"], workloads: [(family: Random(sigma: 2), n: [300, 600], m: [4, 8], patterns: [3])]"#;

#[test]
fn a_run_writes_its_results_and_report() {
    let sandbox = Sandbox::new();
    sandbox.experiment(
        r#"algorithms: ["kmp", "rolling-hash-unchecked", "eight-pass-kmp", "memchr", "hash-q(q: 8)"], workloads: [
            (family: ThueMorse, n: [2048], m: [4, 1024]), (family: UnevenEnds, n: [100], m: [20])]"#,
    );
    sandbox.run("run e.ron").exits(0).says(&[
        "Ranking on bytes",
        "Ranking on snakes",
        "not ranked: wrong",
    ]);
    let statuses = sandbox.column("reports/e", "status").join(" ");
    assert_eq!(
        statuses,
        "ok ok unsupported ok unsupported ok wrong unsupported ok ok ok ok ok unsupported ok"
    );
    let rows = sandbox.rows("reports/e");
    let (kmp, memchr, wrong) = (&rows[0], &rows[3], &rows[6]);
    let time = |column: &str| kmp[column].parse::<u64>().unwrap();
    assert!(time("total_ns_low") <= time("total_ns") && time("total_ns") <= time("total_ns_high"));
    assert_eq!(kmp["search_samples_ns"].split(' ').count() as u64, time("samples"));
    assert_eq!(
        (&*memchr["comparisons"], &*wrong["total_ns"], &rows[10]["matches"]),
        ("", "", &"82".into())
    );

    let manifest: serde_json::Value =
        serde_json::from_str(&sandbox.read("reports/e/run.json")).unwrap();
    assert_eq!(
        (&manifest["format"], &manifest["experiment"]["timeout_ms"]),
        (&1.into(), &2000.into())
    );
    assert_eq!(manifest["cpu"], kmp["cpu"]);
    assert!(!cfg!(target_arch = "x86_64") || kmp["cpu"].contains(" model "));
    let page = sandbox.read("reports/e/index.html");
    assert!(
        page.contains("rolling-hash-unchecked was wrong on 1 case")
            && page.contains("restarted after each match")
            && page.contains("a small snake")
    );
    assert!(
        !page.contains("src=")
            && sandbox.read("reports/e/tables/ranking-snakes.tex").contains("\\textbf")
    );
    assert!(sandbox.path("reports/e/plots/thuemorse-on-bytes-time-m.png").exists());

    sandbox.run("run reports/e/wrong/case-2/replay.ron --out again").exits(0);
    assert_eq!(sandbox.column("again", "matches"), [wrong["matches"].clone()]);
}

#[test]
fn all_that_apply_run_on_every_alphabet_with_equal_counts_each_time() {
    let sandbox = Sandbox::new();
    sandbox.write("data/words", "the cat sat on the mat ".repeat(20)).experiment(
        r#"workloads: [(family: Corpus("words"), alphabet: U16, m: [5], patterns: [4]), (family: Random(sigma: 3), alphabet: Turns, n: [300], m: [6], patterns: [4]),
            (family: QueueRandom, n: [50], m: [20])]"#,
    );
    for out in ["one", "two"] {
        sandbox.run(&format!("run e.ron --data data --out {out}")).ok();
    }
    assert_eq!(sandbox.column("one", "status"), vec!["ok"; 30 + 31 + 3]);
    assert_eq!(sandbox.untimed_rows("one"), sandbox.untimed_rows("two"));
}

#[test]
fn bad_experiments_are_refused_before_anything_is_written() {
    let workloads = [
        ("(family: AllEqual, n: [9], m: [3], size: 4)", "e.ron:2:"),
        ("(family: Stairs, n: [9], m: [3])", "Staircase"),
        ("(family: AllEqual, n: [], m: [3])", "`n` is an empty list"),
        ("(family: AllEqual, n: [9])", "`m` is missing"),
        (
            "(family: AllEqual, n: [9], m: [10])",
            "line 2: workload 1 (AllEqual): m = 10 is more than n = 9",
        ),
        ("(family: AllEqual, n: [9], m: [0])", "too small"),
        ("(family: AllEqual, n: [9, 9], m: [3])", "listed twice"),
        ("(family: AllEqual, n: [9], m: [3], patterns: [0])", "`patterns` must be"),
        ("(family: AllEqual, n: [999999999999], m: [3])", "over the limit"),
        ("(family: Staircase, n: [9], m: [2])", "at least 3"),
        ("(family: Staircase, alphabet: U8, n: [9], m: [3])", "always Turns"),
        ("(family: Random(sigma: 257), n: [9], m: [3])", "from 1 to 256"),
        ("(family: Corpus(\"gone.txt\"), m: [3])", "gone.txt"),
        ("", "nothing to measure"),
    ];
    let sandbox = Sandbox::new();
    for (workload, cause) in workloads {
        sandbox
            .experiment(&format!("workloads: [\n{workload}]"))
            .run("run e.ron")
            .refuses(&[cause]);
    }
    sandbox
        .experiment(&SMALL.replace("\"kmp\"", "\n\n\"kpm\""))
        .run("run e.ron")
        .refuses(&["line 3", "kmp"]);
    sandbox
        .experiment(SMALL)
        .run("run e.ron --only queue-bfs")
        .refuses(&["none of the chosen algorithms applies"]);
    sandbox.run("run e.ron --shard 0/2").refuses(&["from 1 to N"]);
    sandbox.run("run e.ron --shard 1/5").refuses(&["4 cases"]);
    sandbox.run("run e.ron --plugin e.ron").refuses(&["plugin", "e.ron"]);
    assert!(!sandbox.path("reports").exists());
}

#[test]
fn every_bundled_experiment_is_valid() {
    let sandbox = Sandbox::new();
    for name in "bible ecoli hs prose code logs table cholera yeast".split(' ') {
        sandbox.write(&format!("{name}.txt"), vec![b'a'; 2_000_000]);
    }
    sandbox.write("gf180-outlines.wkt", "POLYGON((0 0, 1 0, 1 1, 0 1, 0 0))\n".repeat(2));
    for line in sandbox.run("experiments").ok().lines() {
        // Planning comes to the shards only when all else is sound.
        let only = if line.contains("needs --data") { "--only kmp,myers" } else { "" };
        sandbox
            .run(&format!("run {} --shard 1/99999 {only}", line.split(' ').next().unwrap()))
            .refuses(&["cannot be split"]);
    }
}

#[test]
fn resuming_from_any_cut_loses_and_doubles_nothing() {
    let sandbox = Sandbox::new();
    sandbox.experiment(SMALL).run("run e.ron --out out --resume").ok();
    let (whole, rows) = (sandbox.read("out/results.csv"), sandbox.untimed_rows("out"));
    for cut in [0, 20, whole.len() / 2, whole.len() - 1, whole.len()] {
        sandbox.write("out/results.csv", &whole[..cut]).run("run e.ron --out out --resume").ok();
        assert_eq!(sandbox.untimed_rows("out"), rows);
        assert!(
            sandbox
                .read("out/results.csv")
                .starts_with(&whole[..whole[..cut].rfind('\n').unwrap_or(0)])
        );
    }
    sandbox.run("run e.ron --out out --resume --only kmp").refuses(&["changed"]);
    sandbox.run("run e.ron --out out --resume --shard 1/2").refuses(&["another share"]);
    sandbox
        .experiment(&format!("seed: 1, {SMALL}"))
        .run("run e.ron --out out --resume")
        .refuses(&["changed"]);
}

#[test]
fn resuming_notices_changed_data() {
    let sandbox = Sandbox::new();
    sandbox
        .write("t", "abab")
        .write("p", "ab")
        .experiment(r#"algorithms: ["z"], workloads: [(family: Given(text: "t", pattern: "p"))]"#);
    sandbox.run("run e.ron").ok();
    sandbox.write("t", "abba").run("run e.ron --resume").refuses(&["changed"]);
    sandbox.run("run e.ron --out new").ok();
    sandbox.run("diff reports/e new --threshold 1e9").exits(0).says(&["data files differ"]);
}

#[test]
fn a_new_run_sets_the_old_one_aside() {
    let sandbox = Sandbox::new();
    sandbox
        .write("out/notes.txt", "mine")
        .experiment(SMALL)
        .run("run e.ron --out out --only z")
        .ok();
    let first = sandbox.read("out/results.csv");
    sandbox.run("run e.ron --out out").exits(0).says(&["earlier"]);
    assert_eq!(
        (sandbox.read("out/earlier/1/results.csv"), sandbox.read("out/notes.txt")),
        (first, "mine".into())
    );
    sandbox.run("report out/earlier/1").exits(0);
}

#[cfg(unix)]
#[test]
fn a_disk_that_takes_no_more_is_a_clear_error() {
    let sandbox = Sandbox::new();
    sandbox.experiment(SMALL);
    sandbox.run_under("ulimit -f 4", "run e.ron").refuses(&["cannot write"]);
    sandbox.run("run e.ron --resume").ok();
    assert_eq!(sandbox.rows("reports/e").len(), 8);
}

#[test]
fn three_merged_shards_equal_the_whole() {
    let sandbox = Sandbox::new();
    sandbox.experiment(SMALL).run("run e.ron --out whole").ok();
    for shard in 1..=3 {
        sandbox
            .run(&format!("run e.ron --shard {shard}/3 --out s{shard}"))
            .exits(0)
            .says(&["only part"]);
    }
    sandbox.run("report s3 s1 s2 --out merged").ok();
    assert_eq!(sandbox.untimed_rows("merged"), sandbox.untimed_rows("whole"));

    sandbox.run("report s1 s3 --out x").refuses(&["missing shards: 2/3"]);
    sandbox.run("report s1 s2 s3 s2 --out x").refuses(&["shard 2/3 is doubled"]);
    sandbox.run("report s1 whole --out x").refuses(&["split differently"]);
    sandbox.run("run e.ron --shard 3/3 --only z --out other").ok();
    sandbox.run("report s1 s2 other --out x").refuses(&["different experiments"]);

    let cpu = &sandbox.column("s2", "cpu")[0];
    sandbox.write("s2/results.csv", sandbox.read("s2/results.csv").replace(cpu, "Abacus"));
    sandbox.run("report s1 s2 s3 --out mixed").exits(0).says(&["different CPUs"]);
    assert!(sandbox.read("mixed/index.html").contains("measured on DIFFERENT CPUs"));

    sandbox
        .write("s2/results.csv", "")
        .run("report s1 s2 s3 --out x")
        .refuses(&["unfinished shards: 2/3"]);
    sandbox.run("report s1 s2 s3 --out x --partial").exits(0).says(&["unfinished"]);
}

#[test]
fn merging_into_a_shard_keeps_every_replay() {
    let sandbox = Sandbox::new();
    sandbox.experiment(r#"algorithms: ["rolling-hash-unchecked"], workloads: [(family: ThueMorse, n: [2048, 3072], m: [1024])]"#);
    for shard in 1..=2 {
        sandbox.run(&format!("run e.ron --shard {shard}/2 --out s{shard}")).ok();
    }
    sandbox.run("report s1 s2 --out s1").ok();
    for (case, n) in [(1, 2048), (2, 3072)] {
        assert_eq!(sandbox.read(&format!("s1/wrong/case-{case}/text.bin")).len(), n);
    }
}

#[cfg(unix)]
#[test]
fn users_text_stays_text() {
    let sandbox = Sandbox::new();
    let hostile = "<img x=1>&\\input{x}_|[a](b)";
    sandbox.write(hostile, "abcabc").experiment(&format!(r#"title: {hostile:?}, algorithms: ["kmp"], workloads: [(family: Corpus({hostile:?}), m: [2, 3])]"#));
    assert!(
        sandbox
            .command("run e.ron --out out")
            .env("NEEDLEWORK_HOST", "=1+1")
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(sandbox.column("out", "host"), ["'=1+1"; 2]);
    sandbox.run("report out --out copy").ok();
    assert_eq!(sandbox.read("copy/results.csv"), sandbox.read("out/results.csv"));
    for file in [
        "index.html",
        "summary.md",
        "tables/results.md",
        "plots/corpus-img-x-1-input-x-a-b-on-bytes-time-m.svg",
    ] {
        let text = sandbox.read(&format!("out/{file}"));
        assert!(!text.contains("<img") && text.contains("&lt;img"), "{file}");
    }
    assert!(
        sandbox
            .read("out/tables/results.tex")
            .contains(r"\&\textbackslash{}\textbackslash{}input\{x\}\_\textbar{}")
    );
}

#[test]
fn findings_and_plots_survive_a_pattern_as_long_as_the_text() {
    let sandbox = Sandbox::new();
    sandbox.experiment(r#"algorithms: ["naive"], workloads: [(family: AllEqual, n: [400], m: [8, 100, 400]), (family: AllEqual, n: [100], m: [100])]"#);
    sandbox.run("run e.ron --out out").ok();
    assert!(
        sandbox
            .read("out/summary.md")
            .contains("naive went quadratic on AllEqual on bytes (75 reads per symbol at m = 100)")
    );
    let plot = sandbox.read("out/plots/allequal-on-bytes-time-n.svg");
    assert!(plot.contains("m = 100") && plot.contains("\n100\n") && plot.contains("\n400\n"));
}

#[test]
fn a_run_in_which_every_case_is_declined_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.experiment(
        r#"algorithms: ["wfr(q=8)"], workloads: [(family: AllEqual, n: [40], m: [4])]"#,
    );
    sandbox.run("run e.ron").refuses(&["nothing was measured", "fewer than q = 8"]);
}

#[test]
fn any_sweep_that_shows_quadratic_growth_is_called_so() {
    let sandbox = Sandbox::new();
    for (n, lengths) in
        [(5000, "100, 200, 300, 400, 500"), (5000, "400, 500"), (600, "50, 60, 290, 300")]
    {
        sandbox.experiment(&format!(
            r#"algorithms: ["naive", "kmp", "auto"], workloads: [(family: AllEqual, n: [{n}], m: [{lengths}])]"#
        ));
        sandbox.run("run e.ron --out out").ok();
        let summary = sandbox.read("out/summary.md");
        assert!(summary.contains("naive went quadratic"), "{summary}");
        assert_eq!(summary.matches("went quadratic").count(), 1, "{summary}");
    }
}

#[test]
fn a_dry_run_lists_the_cases_and_writes_nothing() {
    let sandbox = Sandbox::new();
    let listed = sandbox.experiment(SMALL).run("run e.ron --dry-run").ok();
    assert!(listed.starts_with("Random(sigma: 2)/U8/n=300/m=4/k=3\tkmp suffix-array\n"));
    assert!(listed.lines().count() == 4 && !sandbox.path("reports").exists());
}

#[cfg(unix)]
#[test]
fn the_slurm_script_asks_for_whole_nodes_and_refuses_too_many_shards() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = Sandbox::new();
    sandbox.experiment(SMALL).write("sbatch", "#!/bin/sh\necho \"$@\" >> submitted; echo 7\n");
    std::fs::set_permissions(sandbox.path("sbatch"), PermissionsExt::from_mode(0o755)).unwrap();
    let submit = |shards: &str| {
        let mut bash = std::process::Command::new("bash");
        bash.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/slurm-array.sh"))
            .args(["e.ron", shards, "out"])
            .env("PATH", format!(".:{}", std::env::var("PATH").unwrap()))
            .env("NEEDLEWORK", env!("CARGO_BIN_EXE_needlework"))
            .current_dir(sandbox.path(""));
        crate::support::Output::of(bash, "")
    };
    submit("5").refuses(&["4 cases cannot be split into 5 shards"]);
    assert!(!sandbox.path("submitted").exists());
    submit("4").exits(0);
    assert!(sandbox.read("submitted").contains("--array=1-4 --exclusive --mem=0"));
}

#[test]
fn typing_slips_in_an_experiment_are_named() {
    let sandbox = Sandbox::new();
    let workload = |n: &str| format!("workloads: [(family: AllEqual, n: [{n}], m: [4])]");
    for (fields, cause) in [
        (format!("title: “Mine”, {}", workload("9")), "straight double quotes"),
        (format!("algorithms: ['kmp'], {}", workload("9")), "straight double quotes"),
        ("workloads: [(family: Corpus(“a.txt”), m: [4])]".into(), "straight double quotes"),
        (workload("1000, 10,000"), "e.ron:1:70: a number cannot start with 0; write thousands as"),
        (workload("1..10,000"), "cannot start with 0"),
        (format!("timeout_ms: 2,000, {}", workload("9")), "e.ron:1:40: a comma ends a number"),
        (format!("algorithms: [], {}", workload("9")), "`algorithms` is empty"),
        ("workloads: [(family: Random, n: [9], m: [4])]".into(), "needs its `sigma`"),
        ("workloads: [(family: AllEqual, n: [9], n: [8], m: [4])]".into(), "`n` is given twice"),
    ] {
        sandbox.experiment(&fields).run("run e.ron").refuses(&[cause]);
    }
    for sizes in ["8,640,10_000", "8, // was 10,000\n 640, /* 1,000 */ 10_000"] {
        let listed = sandbox.experiment(&workload(sizes)).run("run e.ron --dry-run").exits(0);
        assert_eq!((listed.stdout.lines().count(), &*listed.stderr), (3, ""));
    }
    let refused = sandbox.experiment(&workload("9 9")).run("run e.ron").exits(2);
    assert!(refused.stderr.contains("e.ron:1:") && !refused.stderr.contains("column"));
}

#[test]
fn the_reference_takes_many_patterns_in_one_pass() {
    let sandbox = Sandbox::new();
    // One pass for each pattern would take hours.
    sandbox.experiment(
        r#"timeout_ms: 60000, algorithms: ["aho-corasick"], workloads: [
            (family: Random(sigma: 4), n: [400000], m: [12], patterns: [50000]),
            (family: RandomSnake(lengths: 50), n: [200000], m: [8], patterns: [10000])]"#,
    );
    sandbox.run("run e.ron --out out").ok();
    assert_eq!(sandbox.column("out", "status"), ["ok"; 2]);
}

#[test]
fn the_ratios_of_a_snake_are_not_scaled_up_with_the_patterns() {
    let sandbox = Sandbox::new();
    let workload =
        "(family: RandomSnake(lengths: 4), model: Scaled, n: [20000], m: [8], patterns: [200])";
    sandbox.experiment(&format!(r#"cell_ms: 1, algorithms: ["kmp"], workloads: [{workload}]"#));
    sandbox.run("run e.ron --out out").ok();
    assert_eq!(sandbox.column("out", "patterns_measured"), ["200"]);
}
