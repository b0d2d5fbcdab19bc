//! `hunt` and `trace`.

use std::cmp::Ordering;

use crate::support::Sandbox;

#[test]
fn a_hunt_is_repeatable_and_its_files_bear_it_out() {
    let sandbox = Sandbox::new();
    let hunt = |out: &str| {
        sandbox
            .run(&format!("hunt -a boyer-moore -m 16 --seed 3 --steps 900 --out {out}"))
            .ok()
            .replace(out, "")
    };
    let found = hunt("first");
    assert_eq!(hunt("second"), found);
    assert!(
        found.contains("declared bound: 3n") && found.contains("best built-in family: Cole"),
        "{found}"
    );

    let n = sandbox.read("first/text.bin").len();
    let stats = sandbox
        .run("find -a boyer-moore --stats --pattern-file first/pattern.bin first/text.bin")
        .ok();
    let per_symbol =
        stats.lines().nth(1).unwrap()["comparisons: ".len()..].parse::<f64>().unwrap() / n as f64;
    assert!(
        n >= 16_000
            && per_symbol > 2.3
            && found.contains(&format!("found: {per_symbol:.3} comparisons")),
        "{found}"
    );
    sandbox.run("run first/replay.ron --out replay").ok();
    assert_eq!(sandbox.column("replay", "n"), [n.to_string()]);
}

#[test]
fn a_hunt_falls_back_on_time_and_refuses_the_impossible() {
    let sandbox = Sandbox::new();
    sandbox.run("hunt -a memchr -m 4 --steps 2 --out out").exits(0).says(&["ns per symbol"]);
    sandbox.run("hunt -a kmp -m 1 --steps 20 --out out").exits(0).says(&["found: 1.000"]);
    sandbox.run("hunt -a memchr -m 4 --by reads --out out").refuses(&["reports no reads"]);
    sandbox.run("hunt -a wfr(q=8) -m 4 --out out").exits(3);
    sandbox.run("hunt -a kmp -m 0 --out out").exits(2);
}

#[test]
fn a_trace_shows_windows_comparisons_shifts_and_matches() {
    let trace = Sandbox::new().run("trace -a kmp aba abbaba").ok();
    let expected = "
kmp
window  abbaba
     0  aba
        ==x     3 compared
     3     aba
           ===  shift 3, match at 3, 3 compared
matches: 1 [3]
comparisons: 6
";
    assert!(trace.contains(expected), "{trace}");
}

#[test]
fn a_trace_page_holds_several_algorithms_and_only_text() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&format!(
            "trace -a kmp,auto -a suffix-array </script> {} --html t.html",
            "</script>".repeat(50)
        ))
        .ok();
    let page = sandbox.read("t.html");
    assert_eq!(
        (page.matches("</script>").count(), page.matches("&quot;algorithm&quot;").count()),
        (1, 3)
    );
    assert!(page.contains("cut to the first 200"));
    sandbox.run("trace -a memchr a a").refuses(&["does not report its steps"]);
}

#[test]
fn a_hunt_on_snakes_gives_a_valid_snake_that_is_costly() {
    let sandbox = Sandbox::new();
    let found = sandbox.run("hunt -a naive --task snake -m 12 --steps 300 --out out").ok();
    let rate = found.lines().find_map(|line| line.strip_prefix("found: ")?.split(' ').next());
    // In each of two directions, every other window matches all nine inner segments.
    assert!(rate.unwrap().parse::<f64>().unwrap() > 9.0, "{found}");
    assert!(sandbox.read("out/input.txt").starts_with("65536 12\n"));
    sandbox.run("snake --strict out/input.txt").ok();
    sandbox.run("hunt -a kmp --task snake -m 3 --by time --steps 2 --out out").ok();
    sandbox.run("hunt -a kmp --task snake -m 2 --out out").refuses(&["at least 3"]);
    sandbox
        .run("hunt -a kmp --task snake --by wrong --steps 3 --out out")
        .exits(0)
        .says(&["no wrong"]);
}

#[test]
fn a_hunt_takes_every_task() {
    let sandbox = Sandbox::new();
    for (options, solve) in [
        ("-a kmp --task scaled", "snake --strict --scale"),
        ("-a naive-tolerant --tolerance 2", "snake --strict --tolerance 2"),
        ("-a queue-deque", "queue"),
    ] {
        sandbox
            .run(&format!("hunt {options} -m 6 --steps 3 --out out"))
            .exits(0)
            .says(&["found: "]);
        let size = if solve == "queue" { "6 6\n" } else { "65536 6\n" };
        assert!(sandbox.read("out/input.txt").starts_with(size));
        sandbox.run(&format!("{solve} out/input.txt")).ok();
        let for_faults = format!("hunt {options} --by wrong --steps 2 --out out");
        sandbox.run(&for_faults).exits(0).says(&["no wrong answer"]);
    }
    assert_eq!(sandbox.read("out/tolerance.txt"), "2\n");
    sandbox.run("hunt -a kmp -m 4 --tolerance 1 --out out").refuses(&["has no --tolerance"]);
    sandbox.run("hunt -a myers -m 4 --errors 4 --out out").refuses(&["must be less than"]);
    sandbox.run("hunt -a kmp --task queue -m 4 --out out").refuses(&["does not solve"]);
}

#[test]
fn a_trace_tells_what_each_core_algorithm_knows() {
    let trace = |name: &str| Sandbox::new().run(&format!("trace -a {name} aba ababba")).exits(0);
    trace("kmp")
        .says(&["failure table: [-1, 0, -1, 1]", "window 0: With 3 matched, the table says 1"]);
    trace("z").says(&["Z array: [3, 0, 1]", "Z box: text[0..3]", "Z[1] is 0"]);
    trace("suffix-automaton").says(&["pattern[2]: to state 3", "state 0: a to 1, b to 6", "clone"]);
    trace("rolling-hash").says(&["pattern's hash", "window 3: window's hash"]);
}

#[test]
fn a_snake_trace_has_both_directions_and_the_ends() {
    let sandbox = Sandbox::new();
    let snake = "R2,U1,R2,U1,R2,U3,R1";
    for pattern in ["R1,U1,R2,U1", "R1,U1,R2,U2", "R1,U1", "R1,U1,R1", "R1,U1,L1,D1"] {
        let count = sandbox.pipe(&format!("snake --pattern {pattern}"), snake).ok();
        for name in ["kmp", "suffix-automaton", "aho-corasick"] {
            let trace = sandbox.run(&format!("trace --task snake -a {name} {pattern} {snake}"));
            trace.exits(0).says(&[&format!("matches: {} ", count.trim()), "2L 1R 2L 1R 2L 3R 1"]);
        }
    }
    let trace =
        sandbox.write("snake.txt", snake).run("trace --task snake -a kmp R1,U1,R2,U2 snake.txt");
    trace.exits(0).says(&[
        "inside, forwards",
        "inside, backwards",
        "The first needs at least 1 and a left turn, and has 2 and a left turn: it fits.",
        "The last needs at least 2, and has 1: too short. No match.",
        "The last needs at least 2, and has 3: it fits. Both fit.",
    ]);
    sandbox.run(&format!("trace -a kmp R1,U1 {snake}")).exits(0).says(&["give --task snake"]);
    sandbox.run("trace --task snake -a kmp R1 R1,U1").refuses(&["needs a corner"]);
}

/// The pairs of windows between which a terminal trace of one word shifts.
fn shifts(trace: &str) -> Vec<(usize, usize)> {
    let rows = trace.lines().take_while(|line| !line.starts_with("matches: "));
    let windows = Vec::from_iter(rows.filter_map(|row| row.get(..6)?.trim().parse().ok()));
    windows.windows(2).map(|pair| (pair[0], pair[1])).collect()
}

#[test]
fn every_shift_of_every_algorithm_has_a_reason() {
    let sandbox = Sandbox::new();
    let inputs = [
        "GCAGAGAG GCATCGCAGAGAGTATACAGTACGGCAGCGAGTCAGAGAGGCAGAGAGTT".into(),
        "abaab abaabaababbaaabaabbbabaab".into(),
        "b abbab".into(),
        format!("{} {}", "a".repeat(12), format!("{}b", "a".repeat(60)).repeat(3)),
        format!("{}c {}c{}", "ab".repeat(35), "ab".repeat(45), "ba".repeat(50)),
    ];
    let list = sandbox.run("list").ok();
    let names = list.lines().skip(1).map_while(|line| line.split_whitespace().next());
    let mut traced = 0;
    for name in names.filter(|name| sandbox.run(&format!("trace -a {name} a a")).code == 0) {
        traced += 1;
        for input in &inputs {
            let trace = sandbox.run(&format!("trace -a {name} {input}")).ok();
            let mut lines = trace.lines();
            for (from, to) in shifts(&trace) {
                let shift = match to.cmp(&from) {
                    Ordering::Greater => format!(". Shift by {}, to {to}.", to - from),
                    Ordering::Less => format!(". Shift back by {}, to {to}.", from - to),
                    Ordering::Equal => format!(". The window stays at {to}."),
                };
                let place = format!("  window {from}: ");
                let has_reason =
                    lines.any(|line| line.starts_with(&place) && line.ends_with(&shift));
                assert!(has_reason, "no reason to go from {from} to {to} in {trace}");
            }
        }
    }
    assert!(traced >= 30, "only {traced} algorithms were traced");
}

#[test]
fn a_trace_gives_the_table_entry_behind_a_shift() {
    let trace = Sandbox::new().run("trace -a horspool GCAGAGAG GCATCGCAGAGAGTATACAGTACG").exits(0);
    assert_eq!(shifts(&trace.stdout), [(0, 1), (1, 3), (3, 5), (5, 7), (7, 8), (8, 16)]);
    trace.says(&[
        "shift table: A 1, C 6, G 2, other 8",
        "window 7: For the symbol that ended the window, the shift table says 1:",
    ]);
}

#[test]
fn a_reason_accounts_for_the_whole_shift_and_for_a_window_that_is_not_compared() {
    let sandbox = Sandbox::new();
    sandbox.run("trace -a auto aaaaa aaaaaaaaaaaaaaaaaaaabaaaaa").exits(0).says(&[
        "outcome recurs, 13 more in all",
        "skips those 13 × 1 symbols, and then KMP goes on.",
        "moves by 5 − 4. Shift by 14, to 16.",
    ]);
    sandbox
        .run("trace -a hash-chain abab abbababxabab")
        .exits(0)
        .says(&["window 2: The last gram read lacks"]);
}

#[test]
fn characters_show_as_themselves_in_aligned_columns() {
    let expected = "
window  é 한 👍  é 
     0  é 
        ==           match at 0, 2 compared
";
    let sandbox = Sandbox::new();
    sandbox.run("trace -a kmp é é한👍é").exits(0).says(&[expected, "\n     9           é \n"]);
    sandbox
        .run(&format!("trace -a kmp 한 {}", "한".repeat(70)))
        .exits(0)
        .says(&["the first 198 of its 210 bytes", "matches: 66 "]);
    sandbox
        .run_under("true", r#"trace -a kmp b "$(printf 'a\377\033\nb')""#)
        .exits(0)
        .says(&["window  a  FF 1B \\n b  \n", "     4              b  \n"]);
}
