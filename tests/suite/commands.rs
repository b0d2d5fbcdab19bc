//! The small commands, and what all commands share.

use std::io::Read;
use std::process::Stdio;

use crate::support::Sandbox;

#[test]
fn the_help_lists_every_command_once() {
    let sandbox = Sandbox::new();
    let (help, script) = (sandbox.run("--help").ok(), sandbox.run("completions fish").ok());
    let offers = script.lines().filter_map(|line| line.split_once("needs_command\" -f -a \""));
    let mut names = Vec::from_iter(offers.map(|(_, rest)| rest.split('"').next().unwrap()));
    names.retain(|name| !["worker", "help"].contains(name));
    assert!(names.contains(&"run"));
    for name in names {
        assert_eq!(help.matches(&format!("\n  {name} ")).count(), 1, "{name}");
    }
}

#[test]
fn find_prints_ascending_offsets() {
    let sandbox = Sandbox::new();
    sandbox.write("text", "banana").write("pattern", "ana");
    for algorithm in ["auto", "suffix-automaton", "suffix-array", "aho-corasick", "memchr"] {
        assert_eq!(sandbox.run(&format!("find -a {algorithm} ana text")).ok(), "1\n3\n");
        assert_eq!(
            sandbox
                .pipe(&format!("find -a {algorithm} --count --pattern-file pattern -"), "banana")
                .ok(),
            "2\n"
        );
        assert_eq!(sandbox.run(&format!("find -a {algorithm} bananas text")).ok(), "");
    }
    assert_eq!(
        sandbox.run("find -a memchr --stats ana text").ok(),
        "matches: 2\ncomparisons: n/a\nreads: n/a\n"
    );
}

#[test]
fn find_streams_across_blocks() {
    let sandbox = Sandbox::new();
    sandbox.write("empty", "").write("long", vec![b'a'; 300_000]);
    let text = vec![b'a'; 2_000_000];
    assert_eq!(sandbox.pipe("find --count aaa", text.clone()).ok(), "1999998\n");
    assert_eq!(sandbox.pipe("find --count --pattern-file long", text.clone()).ok(), "1700001\n");
    assert_eq!(sandbox.pipe("find --count --pattern-file empty", text).ok(), "2000001\n");
    assert_eq!(sandbox.pipe("find --pattern-file empty", "ab").ok(), "0\n1\n2\n");
    assert_eq!(sandbox.run("find --pattern-file empty").ok(), "0\n");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new();
    sandbox.write("text", vec![b'a'; 1 << 20]);
    let mut child = sandbox
        .command("find a text")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 2]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn bad_names_and_declined_patterns() {
    let sandbox = Sandbox::new();
    sandbox.run("find -a kpm x").refuses(&["unknown algorithm `kpm`", "kmp"]);
    sandbox.run("find -a horsepool x").refuses(&["are horspool"]);
    sandbox.run("find -a queue-bfs x").refuses(&["does not search bytes"]);
    sandbox.run("find -a hash-q(q=0) x").refuses(&["from 1 to 8"]);
    sandbox.run("snake -a memchr").refuses(&["does not search snakes"]);
    sandbox.run("run quik").refuses(&["are quick"]);
    sandbox.run("find -a hash-q(q=2,q=3) x").refuses(&["`q` is given twice"]);
    sandbox.run("find x .").exits(2);
    sandbox.run("find -a hash-q(q=4) abc").exits(3).says(&["fewer than q = 4"]);
}

#[test]
fn inspect_prints_the_structures() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.pipe("inspect z", "abacaba").ok(), "7 0 1 0 3 0 1\n");
    assert_eq!(sandbox.pipe("inspect prefix", "abacaba").ok(), "0 0 1 0 1 2 3\n");
    assert_eq!(
        sandbox.pipe("inspect automaton", "abcbc").ok(),
        "states: 8\ntransitions: 9\ndistinct_substrings: 12\n"
    );
    sandbox
        .pipe("inspect automaton --dot", "a\"")
        .exits(0)
        .says(&["digraph", r#"0 -> 2 [label="\\\""];"#]);
    sandbox
        .pipe("inspect automaton --dot", "a".repeat(500))
        .exits(0)
        .says(&["cut to the first 100"]);
}

#[test]
fn the_catalogue_says_what_each_algorithm_is() {
    let catalogue: Vec<serde_json::Value> =
        serde_json::from_str(&Sandbox::new().run("list --json").ok()).unwrap();
    let entry = |name: &str| catalogue.iter().find(|entry| entry["name"] == name).unwrap();
    assert_eq!(
        (&entry("rolling-hash-unchecked")["exact"], &entry("memchr")["peer"]),
        (&false.into(), &true.into())
    );
    for (name, kind) in [
        ("kmp", "pattern"),
        ("suffix-array", "index"),
        ("aho-corasick", "set"),
        ("eight-pass-kmp", "snake"),
        ("queue-bfs", "queue"),
    ] {
        assert_eq!(entry(name)["kind"], kind);
    }
    for entry in catalogue.iter().filter(|entry| {
        entry["peer"] == false
            && !["queue", "scaled", "tolerant"].contains(&entry["kind"].as_str().unwrap())
    }) {
        assert!(
            entry["bound"].is_string() && entry["source"] != "" && entry["time"] != "",
            "{entry}"
        );
    }
}

/// Stored results name their inputs by seed, so these bytes must never change.
#[test]
fn generated_inputs_are_fixed_by_their_seed() {
    let sandbox = Sandbox::new();
    sandbox.run("generate Random(sigma:4) -n 24 -m 5 --seed 7 --out .").ok();
    assert_eq!(
        (sandbox.read("text.bin"), sandbox.read("pattern.bin")),
        ("cbdadcacccdbccbabcaadbaa".into(), "ccdbc".into())
    );
    assert_eq!(sandbox.run("generate QueueRandom -n 6 --seed 7").ok(), "6 6\n2 1 4 3 5 6\n");
}

#[test]
fn completions_and_bundled_experiments_are_printed() {
    let sandbox = Sandbox::new();
    sandbox.run("completions bash").exits(0).says(&["--pattern-file"]);
    sandbox.run("experiments").exits(0).says(&["quick", "index-payoff"]);
    assert_eq!(sandbox.run("experiments quick").ok(), include_str!("../../experiments/quick.ron"));
}

#[cfg(all(target_os = "linux", feature = "heap-meter"))]
#[test]
fn running_out_of_memory_is_an_error_and_a_hopeless_pattern_costs_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("long", vec![b'a'; 20_000_000]).write("short", "twelve bytes");
    let capped = |arguments: &str| sandbox.run_under("ulimit -v 400000", arguments);
    for command in ["find -a suffix-automaton a long", "inspect automaton long"] {
        capped(command).refuses(&["out of memory"]);
    }
    for algorithm in ["bdm", "aho-corasick", "suffix-automaton"] {
        let find = format!("find -a {algorithm} --pattern-file long short");
        assert_eq!(capped(&format!("{find} --count")).ok(), "0\n");
        assert!(capped(&format!("{find} --stats")).ok().starts_with("matches: 0"));
    }
}
