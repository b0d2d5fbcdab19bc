//! Plugins with needlework's own interface and with that of Pizza&Chili, on every task.
#![cfg(unix)]

use std::env::consts::DLL_EXTENSION;
use std::process::Command;

use crate::support::{Sandbox, fixture};

/// The source of a plugin in `fixtures/plugins`, after these definitions of macros.
pub fn variant(file: &str, macros: &[&str]) -> String {
    let definitions = String::from_iter(macros.iter().map(|line| format!("#define {line}\n")));
    definitions + &std::fs::read_to_string(fixture("plugins").join(file)).unwrap()
}

/// The plugin passes `check`, and gives the built-in rival's answers in a run. With the fault it is wrong in
/// both, and `check` shows these lines.
fn races(
    file: &str,
    macros: &[&str],
    fault: &str,
    (rival, workload): (&str, &str),
    shown: &[&str],
) {
    let sandbox = Sandbox::new();
    sandbox.write("good.c", variant(file, macros));
    sandbox.write("bad.c", variant(file, &[macros, &[fault]].concat()));
    let passed = sandbox.run("check --plugin good.c --max-m 12").ok();
    assert!(
        passed.starts_with("good: pass (") && passed.ends_with("searches; 0 declined)\n"),
        "{passed}"
    );
    let task = if workload.contains("Snake") { "--task snake" } else { "" };
    let failed = sandbox.run(&format!("check --plugin bad.c --max-m 4 {task}"));
    failed.exits(1).says(&["bad: wrong: "]).says(shown);

    sandbox.experiment(&format!(r#"algorithms: ["{rival}"], workloads: [({workload})]"#));
    sandbox.run("run e.ron --out out --plugin good.c --plugin bad.c").exits(1);
    assert_eq!(sandbox.column("out", "status"), ["ok", "ok", "wrong"]);
    let rows = sandbox.rows("out");
    assert_eq!(rows[1]["matches"], rows[0]["matches"]);
    assert!(!rows[1]["prepare_ns"].is_empty() && rows[1]["note"].is_empty(), "{:?}", rows[1]);
}

const WORDS: &str = "family: Random(sigma: 2), n: [400], m: [5], patterns: [7], pieces: [150]";

#[test]
fn a_set_matcher_races() {
    let fault = "REPORTING if (number == 1) continue";
    let shown =
        ["misses pattern 1 at 0", "pattern:  \"a\"\n  pattern:  \"a\"\n  text:     \"a\"\n"];
    races("naive.c", &[], fault, ("aho-corasick", WORDS), &shown);
}

#[test]
fn a_matcher_with_mismatches_races() {
    let workload = format!("{WORDS}, model: Mismatches, errors: [1]");
    let shown = ["falsely reports pattern 0 at 0 with distance 0", "mismatches: at most 1"];
    races(
        "naive.c",
        &["ERRORS 1", "MOST 1"],
        "REPORTING distance = 0",
        ("shift-add", &workload),
        &shown,
    );
}

#[test]
fn a_matcher_with_edits_races_with_a_few_patterns_at_a_time() {
    let workload = format!("{WORDS}, model: Edits, errors: [1]");
    let shown = ["pattern 0 ending at 0", "pattern:  \"a\"\n  text:     \"a\"\n"];
    races("naive.c", &["ERRORS 2", "MOST 3"], "REPORTING at--", ("myers", &workload), &shown);
}

#[test]
fn a_matcher_of_wide_symbols_races_on_snakes() {
    let workload = "family: RandomSnake(lengths: 2), n: [400], m: [5], patterns: [3]";
    let shown = ["  input:\n4 4\n"];
    races("naive.c", &["Symbol uint32_t", "MOST 1"], "REPORTING at++", ("kmp", workload), &shown);
}

#[test]
fn an_index_races() {
    let shown = ["pattern:  \"a\"\n  text:     \"a\"\n"];
    races("index.c", &[], "REPORTING at++", ("suffix-array", WORDS), &shown);
}

#[test]
fn a_plugin_runs_on_its_own_width_alone_in_c_or_cpp() {
    let sandbox = Sandbox::new();
    sandbox.write("two.c", variant("naive.c", &["Symbol uint16_t"]));
    // Rust needs only a C compiler.
    let has_cpp = Command::new("c++").arg("--version").output().is_ok();
    let extension = if has_cpp { "cpp" } else { "c" };
    sandbox.write(&format!("eight.{extension}"), variant("naive.c", &["Symbol uint64_t"]));
    sandbox.write(&format!("one.{extension}"), variant("index.c", &[]));
    let workloads = ["U8", "U16", "U64"].map(|own| format!("({WORDS}, alphabet: {own})")).join(",");
    sandbox.experiment(&format!("algorithms: [], workloads: [{workloads}]"));
    sandbox.run("run e.ron --out out --plugin .").ok();
    let rows = sandbox.rows("out").into_iter().filter(|row| row["status"] == "ok");
    let ran = Vec::from_iter(rows.map(|row| format!("{} {}", row["algorithm"], row["alphabet"])));
    assert_eq!(ran, ["one U8", "two U16", "eight U64"]);
}

#[test]
fn a_plugin_that_breaks_its_interface_is_told_how() {
    let sandbox = Sandbox::new();
    sandbox.experiment("algorithms: [], workloads: [(family: AllEqual, n: [9], m: [3])]");
    for (file, fault, status, note) in [
        ("naive.c", "REPORTING found(context, 5, at, 0)", "wrong", "its last pattern is number 0"),
        ("naive.c", "REPORTING at = -1", "wrong", "at -1, but no match fits there"),
        ("naive.c", "REPORTING distance = 1", "wrong", "the distance 1 is over 0"),
        ("naive.c", "REPORTING found(context, 0, at, 0)", "wrong", "repeats pattern 0 at 0"),
        ("index.c", "QUERYING return 3", "wrong", "returns error 3 from `locate`: unknown"),
        ("index.c", "BUILDING if (n < 10) return 7", "unsupported", "`build_index`: too short"),
    ] {
        sandbox.write("p.c", variant(file, &[fault])).run("run e.ron --out out --plugin p.c");
        let row = &sandbox.rows("out")[0];
        assert!(row["status"] == status && row["note"].contains(note), "{row:?}");
    }
    let right = variant("naive.c", &[]);
    for (source, cause) in [
        (right.replace("\"find\"", "\"regex\""), "`nw_task` is `regex`"),
        (right.replace("= sizeof(Symbol)", "= 3"), "must be 1, 2, 4 or 8"),
        (right.replace("void nw_free", "void other"), "no function `nw_free`"),
        (variant("naive.c", &["MOST 0"]), "`nw_max_patterns` is 0"),
    ] {
        sandbox.write("p.c", source).run("run e.ron --plugin p.c").refuses(&[cause]);
    }
}

#[test]
fn check_tries_high_bytes_and_every_function_and_shows_snakes_as_text() {
    let low_half = variant("naive.c", &["Symbol uint32_t"])
        .replace("pattern[i] != text[at + i]", "(uint16_t)pattern[i] != (uint16_t)text[at + i]");
    let no_size =
        variant("index.c", &[]).replace("->more;\n    return 0;", "->more;\n    return 3;");
    for (source, options, verdict) in [
        (low_half, "--task find --max-m 2", "times 0x1000000"),
        (no_size, "--max-m 2", "returns error 3 from `index_size`"),
        (
            variant(
                "naive.c",
                &["ERRORS 1", "Symbol uint32_t", "REPORTING if (pattern[0] == 5) continue"],
            ),
            "--max-m 4",
            "\n  errors: 0\n",
        ),
    ] {
        let sandbox = Sandbox::new();
        let check = sandbox.write("p.c", source).run(&format!("check --plugin p.c {options}"));
        assert!(!check.exits(1).says(&[verdict]).stdout.contains('\0'));
    }
}

#[test]
fn a_plugin_with_errors_is_hunted() {
    let sandbox = Sandbox::new();
    sandbox.write("p.c", variant("naive.c", &["ERRORS 2", "REPORTING if (m > 6) continue"]));
    let hunt = |options: &str| sandbox.run(&format!("hunt --plugin p.c -a p --out out {options}"));
    hunt("-m 5 --errors 2 --steps 2").exits(0).says(&["ns per symbol"]);
    hunt("--by wrong -m 6 --steps 2").exits(0).says(&["no wrong answer"]);
    hunt("--by wrong -m 9 --steps 2").exits(1).says(&["pattern:  \"aaaaaaa\""]);
}

#[test]
fn an_index_has_its_size_and_its_own_measures() {
    let sandbox = Sandbox::new();
    let writes_a_file = r#"BUILDING fclose(fopen("litter", "w"))"#;
    sandbox.write("index.c", variant("index.c", &[writes_a_file]));
    sandbox.write("counts.c", variant("index.c", &["ONLY_COUNTS"]));
    let library = format!("built.{DLL_EXTENSION}");
    let mut cc = Command::new("cc");
    cc.args(["-shared", "-fPIC", "index.c", "-o", &library]).current_dir(sandbox.path(""));
    assert!(cc.status().unwrap().success());
    sandbox.experiment(
        r#"algorithms: ["kmp", "suffix-array", "suffix-automaton"],
           workloads: [(family: Random(sigma: 2), n: [4000], m: [5], patterns: [50])]"#,
    );
    sandbox
        .run(&format!(
            "run e.ron --out out --plugin counts.c --plugin {library}(extra=[1000,4000])"
        ))
        .ok();
    assert!(!sandbox.path("litter").exists());
    let rows = sandbox.rows("out");
    let number = |row: usize, column: &str| rows[row][column].parse::<f64>().unwrap();
    assert_eq!(rows[0]["index_bytes"], "");
    assert!((20_000.0..20_200.0).contains(&number(1, "index_bytes")));
    assert!(number(2, "index_bytes") > 20_200.0);
    assert_eq!(sandbox.column("out", "index_bytes")[3..], ["", "5000", "8000"]);
    assert_eq!(rows[3]["note"], "it only counts, which takes `answer: Count`");

    let value = |measure: &str, algorithm: &str| {
        let table = format!(
            "table out --columns m --format csv --value {measure} --only {algorithm},suffix-array"
        );
        let table = sandbox.run(&table).ok();
        table.lines().nth(1).unwrap().rsplit(',').next().unwrap().parse::<f64>().ok()
    };
    let is = |value: Option<f64>, right: f64| (value.unwrap() / right - 1.0).abs() < 0.01;
    assert_eq!(value("bits", "built(extra=1000)"), Some(10.0));
    assert!(is(value("prepare", "suffix-automaton"), number(2, "prepare_ns")));
    assert!(is(value("prepare", "kmp"), number(0, "prepare_ns") / 50.0));
    assert!(is(value("build", "suffix-automaton"), number(2, "prepare_ns") / 4000.0));
    assert!(is(value("occurrence", "kmp"), number(0, "search_ns") / number(0, "matches")));
    assert_eq!([value("build", "kmp"), value("occurrence", "counts")], [None, None]);

    // All the pieces go into one index, with a byte between each two.
    sandbox.experiment(
        "algorithms: [], answer: Count,
         workloads: [(family: Random(sigma: 2), n: [4000], m: [5], patterns: [50], pieces: [100])]",
    );
    sandbox.run("run e.ron --out counted --plugin counts.c").ok();
    assert_eq!(sandbox.column("counted", "index_bytes"), ["4039"]);
}
