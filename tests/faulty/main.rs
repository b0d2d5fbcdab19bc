//! The runner and `check` against faulty matchers and plugins, and the commands of the manual.
//!
//! This executable is also a command line over those matchers, as a user's own would be.

#[cfg(unix)]
#[path = "../../examples/own_algorithm.rs"]
mod example;
mod extensions;
#[cfg(unix)]
mod manual;
mod matchers;
mod studies;
#[path = "../suite/support.rs"]
mod support;

use std::env::consts::DLL_EXTENSION;
use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;

use extensions::*;
use libtest_mimic::{Arguments, Trial};
#[cfg(unix)]
use manual::{the_manuals_commands_work, the_manuals_links_lead_to_its_headings};
use studies::*;
use support::{AS_CLI, Sandbox};

fn main() -> ExitCode {
    #[cfg(unix)]
    if std::env::var_os(manual::AS_EXAMPLE).is_some() {
        return example::main();
    }
    if std::env::var_os(AS_CLI).is_some() {
        return needlework::cli::main(extensions::add_to(matchers::registry()));
    }
    macro_rules! trials {
        ($($test:ident),*) => { vec![$(Trial::test(stringify!($test), || Ok::<fn(), _>($test).map(|test| test()))),*] };
    }
    let mut trials = trials![
        each_failure_is_a_row_and_the_run_goes_on,
        a_timeout_skips_larger_cases_in_shards_too,
        time_and_memory_are_not_missed,
        cell_ms_caps_a_slow_cell_and_the_row_says_so,
        a_wrong_count_is_caught,
        check_shrinks_each_planted_fault,
        check_shrinks_a_hang,
        check_works_as_a_function,
        a_hunt_stops_at_a_crash,
        a_hunt_checks_its_find,
        plugins_are_judged_and_kept_apart,
        check_finds_faults_at_zero_bytes,
        check_finds_a_limit_on_the_length,
        check_shows_each_kind_of_failure,
        check_tries_the_lengths_that_a_matcher_takes,
        a_bound_needs_the_probe,
        a_hunt_breaks_unverified_hashes,
        a_hunt_does_not_count_the_text_that_is_declined,
        hidden_state_is_refused_and_carried_state_is_not,
        an_own_matcher_can_add_notes_to_a_trace,
        own_families_and_bytes_only_algorithms_run,
        an_own_matcher_with_errors_is_checked_hunted_and_run,
        a_matcher_with_errors_that_fails_only_on_long_patterns_gets_a_counterexample,
        a_match_across_two_texts_is_caught_by_check_and_by_hunt,
        an_own_algorithm_takes_over_a_built_in_name
    ];
    #[cfg(unix)]
    trials.extend(trials![the_manuals_commands_work, the_manuals_links_lead_to_its_headings]);
    if cfg!(target_os = "linux") {
        trials.extend(trials![
            no_worker_outlives_a_killed_runner,
            a_runaway_allocation_is_a_crash,
            a_memory_limit_is_never_raised,
            pauses_and_kills_are_not_the_algorithms_fault
        ]);
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn sandbox() -> Sandbox {
    Sandbox::of(std::env::current_exe().unwrap())
}

const ONE_CASE: &str = "workloads: [(family: AllEqual, n: [200], m: [4])]";

fn each_failure_is_a_row_and_the_run_goes_on() {
    let expected = [
        ("aborts", "crashed", ""),
        ("panics", "crashed", "index out of bounds"),
        ("overflows-stack", "crashed", "stack overflow"),
        ("loops", "timeout", "more than 1000 ms"),
        ("stops-early", "wrong", "misses pattern 0 at 1"),
        ("off-by-one", "wrong", "misses pattern 0 at 0"),
        ("tires", "wrong", "a later one was not"),
        ("boasts", "wrong", "over its declared bound"),
        ("chatters", "ok", ""),
        ("kmp", "ok", ""),
        ("unlucky", "ok", "over its expected bound"),
        ("crashes-once", "ok", "once, but not again, it crashed"),
    ];
    let sandbox = sandbox();
    let only = expected.map(|(name, ..)| name).join(",");
    sandbox
        .experiment(&format!("timeout_ms: 1000, {ONE_CASE}"))
        .run(&format!("run e.ron --out out --only {only}"))
        .exits(1);
    let rows = sandbox.rows("out");
    assert_eq!(rows.len(), expected.len());
    for (row, (name, status, note)) in rows.iter().zip(expected) {
        assert!(
            row["algorithm"] == name && row["status"] == status && row["note"].contains(note),
            "{row:?}"
        );
        assert_eq!(row["total_ns"].is_empty(), status != "ok");
    }
    assert!(sandbox.read("out/tables/ranking-bytes.md").contains("| - | stops-early | n/a |"));
    // It never used the probe, so its counts are unknown and not zero.
    assert_eq!(rows[8]["reads"], "");
    assert_eq!(sandbox.read("out/wrong/case-1/pattern.bin"), "aaaa");
    sandbox.run("run out/wrong/case-1/replay.ron --only stops-early").exits(1);
}

fn a_runaway_allocation_is_a_crash() {
    let sandbox = sandbox();
    sandbox
        .experiment(ONE_CASE)
        .run("run e.ron --out out --only hoards,kmp")
        .exits(1)
        .says(&["memory allocation"]);
    assert_eq!(sandbox.column("out", "status"), ["crashed", "ok"]);
}

fn a_memory_limit_is_never_raised() {
    let sandbox = sandbox();
    let run = "run e.ron --out out --only reserves,kmp";
    sandbox.experiment(ONE_CASE).run(run).exits(0);
    sandbox.run_under("ulimit -Sv 512000", run).exits(1).says(&["memory allocation"]);
    assert_eq!(sandbox.column("out", "status"), ["crashed", "ok"]);
}

fn a_timeout_skips_larger_cases_in_shards_too() {
    let sandbox = sandbox();
    sandbox.experiment(r#"timeout_ms: 100, algorithms: ["loops"], workloads: [(family: AllEqual, n: [300, 100, 200], m: [4]), (family: Cole, n: [300], m: [5, 300])]"#);
    sandbox.run("run e.ron --out whole").ok();
    assert_eq!(
        sandbox.column("whole", "status"),
        ["timeout", "skipped", "skipped", "timeout", "timeout"]
    );
    for shard in 1..=3 {
        sandbox.run(&format!("run e.ron --shard {shard}/3 --out s{shard}")).ok();
    }
    sandbox.run("report s1 s2 s3 --out merged").ok();
    assert_eq!(sandbox.untimed_rows("merged"), sandbox.untimed_rows("whole"));
}

fn time_and_memory_are_not_missed() {
    let sandbox = sandbox();
    sandbox.experiment(ONE_CASE).run("run e.ron --out out --only sleeps,allocates,kmp").ok();
    let rows = sandbox.rows("out");
    let value = |row: usize, column: &str| rows[row][column].parse::<u64>().unwrap();
    let mut samples = rows[0]["search_samples_ns"].split(' ').map(|ns| ns.parse::<u64>().unwrap());
    assert!(value(0, "search_ns") >= 5_000_000 && samples.all(|ns| ns >= 5_000_000));
    assert!(value(1, "peak_bytes") >= 1 << 20 && (1..200).contains(&value(2, "peak_bytes")));
}

fn cell_ms_caps_a_slow_cell_and_the_row_says_so() {
    let sandbox = sandbox();
    let workload = "(family: Random(sigma: 2), n: [200], m: [4], patterns: [1, 1000])";
    for job in ["Positions", "Count"] {
        sandbox.experiment(&format!("answer: {job}, cell_ms: 20, workloads: [{workload}]"));
        sandbox
            .run("run e.ron --out out --only sleeps")
            .exits(0)
            .says(&["Estimate:", "Few samples:"]);
        let [one, many] = &sandbox.rows("out")[..] else { panic!("two rows") };
        assert!(one["note"].contains("of 6 samples") && one["total_ns_low"].is_empty());
        assert!(many["note"].contains("1 of the 1000 patterns") && many["matches"].is_empty());
        assert!(many["total_ns"].parse::<u64>().unwrap() >= 5_000_000_000);
    }
    // Here there is time for several patterns, which must be held to their own answers.
    sandbox.experiment(&format!("cell_ms: 1000, workloads: [{workload}]"));
    sandbox.run("run e.ron --out out --only sleeps").ok();
    assert!(sandbox.rows("out")[1]["patterns_measured"].parse::<u64>().unwrap() < 100);
}

fn eventually<T>(what: &str, mut poll: impl FnMut() -> Option<T>) -> T {
    let mut tries = (0..6000).inspect(|_| std::thread::sleep(Duration::from_millis(10)));
    tries.find_map(|_| poll()).unwrap_or_else(|| panic!("{what} never happened"))
}

fn pauses_and_kills_are_not_the_algorithms_fault() {
    let sandbox = sandbox();
    sandbox.write("disturb", "").experiment(&format!("timeout_ms: 1500, {ONE_CASE}"));
    let mut runner = sandbox.command("run e.ron --out out --only waits");
    let mut runner = runner.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    // Each falls into the same cell, and each pause is longer than the timeout.
    for signal in ["STOP", "STOP", "KILL", "KILL", "TERM"] {
        let worker: u32 = eventually("a search", || sandbox.read("disturb").parse().ok());
        let both = format!("{worker} {}", runner.id());
        let script = match signal {
            "STOP" => format!("kill -STOP {both}; : > disturb; sleep 2; kill -CONT {both}"),
            _ => format!(": > disturb; kill -{signal} {worker}"),
        };
        Command::new("sh").args(["-c", &script]).current_dir(sandbox.path("")).status().unwrap();
    }
    eventually("the end", || {
        let _ = std::fs::remove_file(sandbox.path("disturb"));
        runner.try_wait().unwrap()
    });
    let row = &sandbox.rows("out")[0];
    assert_eq!((&*row["status"], &*row["note"]), ("ok", ""));
}

fn no_worker_outlives_a_killed_runner() {
    let sandbox = sandbox();
    sandbox.experiment(&format!("timeout_ms: 100000, {ONE_CASE}"));
    let mut runner =
        sandbox.command("run e.ron --only loops").stderr(Stdio::null()).spawn().unwrap();
    let worker: u32 = eventually("the search", || {
        std::fs::read_to_string(sandbox.path("spinning.pid")).ok()?.parse().ok()
    });
    let second = sandbox.run("run e.ron --only kmp");
    runner.kill().unwrap();
    runner.wait().unwrap();
    second.refuses(&["another run is writing here"]);
    let is_alive = || {
        std::fs::read_to_string(format!("/proc/{worker}/stat"))
            .is_ok_and(|stat| !stat.contains(") Z "))
    };
    eventually("the worker's end", || (!is_alive()).then_some(()));
}

fn check_shrinks_each_planted_fault() {
    let faults: [(&str, &[&str]); 12] = [
        (
            "word-overflow",
            &[
                "wrong",
                "expected: [0]",
                "actual:   []",
                &format!("text:     \"{}\"", "a".repeat(64)),
            ],
        ),
        ("underflow", &["crashed", "pattern:  \"a\"", "text:     \"a\""]),
        ("sentinel", &["pattern:  \"a\"", "text:     \"\\xffa\""]),
        ("past-the-end", &["pattern:  \"\\x00\"", "text:     \"a\"", "actual:   [1]"]),
        ("drops-tail", &["pattern:  \"a\"", "at 32"]),
        ("trusts-filter", &["falsely reports", "actual:   [0]"]),
        (
            "skips-borders",
            &["pattern:  \"aa\"", "text:     \"aaa\"", "expected: [0, 1]", "actual:   [0]"],
        ),
        ("bad-turbo", &["misses", "actual:   []"]),
        ("stops-early", &["pattern:  \"a\"", "text:     \"aa\""]),
        ("aborts", &["crashed", "pattern:  \"a\"", "text:     \"a\""]),
        ("boasts", &["over its declared bound"]),
        ("peeks", &["does not report to the probe"]),
    ];
    for (name, parts) in faults {
        sandbox().run(&format!("check -a {name}")).exits(1).says(parts);
    }
    sandbox().run("check -a kmp").exits(0).says(&["kmp: pass"]);
}

fn check_shrinks_a_hang() {
    sandbox().run("check -a small-shift").exits(1).says(&["hung", "symbols)", "no answer"]);
}

fn check_works_as_a_function() {
    let failure =
        |name: &str| needlework::check(&matchers::registry(), name).unwrap_err().to_string();
    assert!(failure("skips-borders").contains("text:     \"aaa\""));
    assert!(failure("kpm").contains("unknown algorithm"));
}

fn a_hunt_stops_at_a_crash() {
    let sandbox = sandbox();
    sandbox
        .run("hunt -a aborts -m 8 --steps 5 --out out")
        .exits(1)
        .says(&["the algorithm crashed"]);
    assert_eq!(sandbox.read("out/pattern.bin").len(), 8);
}

fn a_hunt_checks_its_find() {
    let hunt = |name: &str| sandbox().run(&format!("hunt -a {name} -m 4 --steps 20 --out out"));
    hunt("boasts").exits(1).says(&["wrong: it makes", "over its declared bound"]);
    hunt("invents").exits(1).says(&["wrong: it falsely reports"]);
}

/// They are written in Rust, so that the tests need no C compiler.
fn plugins_are_judged_and_kept_apart() {
    let plugins = [
        ("right", "count", "ok"),
        (
            "scribbles",
            "*text.sub(9) += 1; *text.add(n + m) += 1; text.write_bytes(0, n); *pattern = 0; count + *text.sub(9) as i32 - 1",
            "ok",
        ),
        ("wrong", "count + 1", "wrong"),
        ("segfaults", "(8 as *mut i32).read_volatile()", "crashed"),
        ("hangs", "loop { std::thread::park() }", "timeout"),
        ("declines", "-1", "unsupported"),
    ];
    let sandbox = sandbox();
    let mut flags = String::new();
    for (name, body, _) in plugins {
        let source = format!(
            "#![allow(unused)]
            #[no_mangle] pub unsafe extern \"C\" fn search(pattern: *mut u8, m: i32, text: *mut u8, n: i32) -> i32 {{
                let (m, n) = (m as usize, n as usize);
                let needle = std::slice::from_raw_parts(pattern, m);
                let count = std::slice::from_raw_parts(text, n).windows(m).filter(|window| *window == needle).count() as i32;
                {body}
            }}"
        );
        sandbox.write("plugin.rs", source);
        let library = format!("{name}.{DLL_EXTENSION}");
        let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
        rustc
            .args(["--crate-type", "cdylib", "-O"])
            .arg(sandbox.path("plugin.rs"))
            .arg("-o")
            .arg(sandbox.path(&library));
        assert!(rustc.status().unwrap().success());
        flags += &format!(" --plugin {library}");
    }
    sandbox.experiment(r#"timeout_ms: 1000, algorithms: ["kmp"], workloads: [(family: Random(sigma: 2), n: [500], m: [3], patterns: [3])]"#);
    sandbox.run(&format!("run e.ron --out out {flags}")).exits(1).says(&["checked by count alone"]);
    assert_eq!(sandbox.column("out", "status")[1..], plugins.map(|(.., status)| status));
    assert_eq!(sandbox.column("out", "matches")[1], sandbox.column("out", "matches")[0]);

    let with = |command: &str, name: &str| {
        sandbox.run(&format!("{command} --plugin {name}.{DLL_EXTENSION}"))
    };
    with("check", "scribbles").exits(0).says(&["scribbles: pass"]);
    with("check", "wrong").exits(1).says(&["expected: a count of", "actual:   a count of"]);
    with("check", "declines").exits(1).says(&["declined every pattern"]);
    with("hunt -a right -m 4 --steps 1 --out hunt", "right").exits(0).says(&["ns per symbol"]);
}
