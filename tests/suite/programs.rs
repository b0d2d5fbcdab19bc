//! Whole programs as competitors. They are shell scripts around needlework's own commands.
#![cfg(unix)]

use crate::support::{Row, Sandbox};

fn with_script(script: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "p.sh",
        script.replace("needlework", &format!("'{}'", env!("CARGO_BIN_EXE_needlework"))),
    );
    sandbox
}

const PROGRAM: &str = "--program p=sh~p.sh";
const SNAKE: &str =
    r#"algorithms: ["kmp"], workloads: [(family: Staircase, n: [50], m: [5], patterns: [2])]"#;

fn row_of(script: &str, fields: &str) -> (Row, Sandbox) {
    let sandbox = with_script(script);
    sandbox.experiment(fields).run(&format!("run e.ron --out out {PROGRAM}"));
    (sandbox.rows("out").pop().unwrap(), sandbox)
}

#[test]
fn programs_solve_every_task_and_are_ranked_apart() {
    for (script, family, rival, domain) in [
        (
            r#"needlework find --count --pattern-file "$1" "$2""#,
            "Random(sigma: 2), patterns: [2]",
            "kmp",
            "bytes",
        ),
        ("needlework snake", "Comb, patterns: [2]", "kmp", "snakes"),
        ("needlework queue", "QueueRandom", "queue-deque", "queues"),
    ] {
        let fields =
            format!(r#"algorithms: ["{rival}"], workloads: [(family: {family}, n: [40], m: [4])]"#);
        let (row, sandbox) = row_of(script, &fields);
        assert_eq!((&*row["status"], &*row["timing"]), ("ok", "whole process"), "{row:?}");
        assert_eq!(row["matches"], sandbox.column("out", "matches")[0]);
        let ranking = |name: &str| sandbox.read(&format!("out/tables/ranking-{domain}{name}.md"));
        assert!(!ranking("").contains("| p |") && !ranking("").contains("**p**"));
        assert!(ranking("-as-whole-processes").contains("**p**"));
        assert!(sandbox.read("out/index.html").contains("p (whole process)"));
    }
}

#[test]
fn a_program_solves_the_model_that_it_is_named_for() {
    let find = r#"needlework find --raw --count --TASK "$3" --pattern-file "$1" "$2""#;
    for (task, script, model) in [
        ("edits", find, "Random(sigma: 2), model: Edits, errors: [2]"),
        ("mismatches", find, "Random(sigma: 2), model: Mismatches, errors: [1]"),
        ("scaled", "needlework snake --scale", "Zoom, model: Scaled"),
        (
            "tolerant",
            r#"needlework snake --tolerance "$1""#,
            "Jitter, model: Tolerant, tolerance: [2]",
        ),
    ] {
        let sandbox = with_script(&script.replace("TASK", task));
        let workload = format!("(family: {model}, n: [90], m: [5], patterns: [2])");
        sandbox.experiment(&format!("algorithms: [], workloads: [{workload}]"));
        sandbox.run(&format!("run e.ron --out out {PROGRAM} --task {task}")).ok();
        assert_eq!(sandbox.column("out", "status"), ["ok"]);
        sandbox.run(&format!("run e.ron {PROGRAM}")).refuses(&["name it with --task"]);
    }
    let sandbox = with_script(&find.replace("--TASK", "--mismatches"));
    let check = sandbox.run(&format!("check --task edits --max-m 2 {PROGRAM}"));
    check.exits(1).says(&["p: wrong", "edits: at most 1"]);
}

#[test]
fn a_program_may_time_itself() {
    let (row, sandbox) = row_of("printf 'time_ns: 700\\r\\n\\r\\n'; needlework snake", SNAKE);
    assert_eq!((&*row["total_ns"], &*row["timing"]), ("1400", "own clock"));
    assert!(sandbox.read("out/summary.md").contains("report their own times"));
    sandbox.run("report out").ok();
}

#[test]
fn a_bad_program_gets_its_status_and_cause() {
    for (script, status, cause) in [
        ("echo 1", "wrong", "answers 1 for pattern 0"),
        ("echo The answer is 46", "wrong", "prints `The answer is 46`"),
        ("echo 46; echo 46", "wrong", "prints `46`, but"),
        ("echo 46; echo time_ns: -1", "wrong", "time_ns: -1"),
        ("true", "wrong", "prints no count"),
        ("exec yes", "wrong", "prints `y`"),
        ("echo 46; echo it broke >&2; exit 3", "crashed", "it broke (exit status: 3)"),
    ] {
        let (row, _) = row_of(script, SNAKE);
        assert!(row["status"] == status && row["note"].contains(cause), "{row:?}");
    }
    let (row, sandbox) = row_of("needlework snake", &format!("cache: Cold, {SNAKE}"));
    assert!(row["status"] == "unsupported" && row["note"].contains("cold"));
    for (program, cause) in [
        ("p=no-such-program", "no such program"),
        ("p=./p.sh", "not executable"),
        ("p=", "command is empty"),
        ("p=sh~'p.sh", "quote"),
        ("sh", "NAME=COMMAND"),
    ] {
        sandbox.run(&format!("run e.ron --program {program}")).refuses(&[cause]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_programs_children_end_with_it() {
    let eventually = |holds: &dyn Fn() -> bool| {
        let started = std::time::Instant::now();
        while !holds() {
            assert!(started.elapsed().as_secs() < 60, "it never happened");
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
    };
    let have_ended = |sandbox: &Sandbox| {
        let is_alive = |pid: &str| {
            std::fs::read_to_string(format!("/proc/{pid}/stat"))
                .is_ok_and(|stat| !stat.contains(") Z "))
        };
        !sandbox.read("children").lines().any(is_alive)
    };
    let child = "sleep 600 & echo $! >> children";
    for (rest, timeout_ms, status) in [("needlework snake", 20_000, "ok"), ("wait", 300, "timeout")]
    {
        let (row, sandbox) =
            row_of(&format!("{child}; {rest}"), &format!("timeout_ms: {timeout_ms}, {SNAKE}"));
        assert_eq!(row["status"], status);
        eventually(&|| have_ended(&sandbox));
    }
    let sandbox = with_script(&format!("{child}; wait"));
    sandbox.write("children", "").experiment(&format!("timeout_ms: 100000, {SNAKE}"));
    let mut runner = sandbox.command(&format!("run e.ron {PROGRAM}")).spawn().unwrap();
    eventually(&|| !sandbox.read("children").is_empty());
    runner.kill().and_then(|()| runner.wait()).unwrap();
    eventually(&|| have_ended(&sandbox));
}

#[test]
fn check_gives_the_smallest_valid_input_with_its_answer() {
    let big_only = "cat > in; read n m < in; [ $n -gt 20 ] && echo 99999 || needlework snake in";
    for (task, script, header) in [
        ("snake", "needlework snake --mirror", "3 3"),
        ("snake", big_only, "21 3"),
        ("queue", "cat > in; read n m < in; [ $n -gt 6 ] && echo 99 || needlework queue in", "7 1"),
    ] {
        let sandbox = with_script(script);
        let check =
            sandbox.run(&format!("check --task {task} --max-m 5 {PROGRAM} --out out")).exits(1);
        let (input, answer) = (sandbox.read("out/input.txt"), sandbox.read("out/answer.txt"));
        assert_eq!(input.lines().next(), Some(header));
        check.says(&[&input, &format!("expected: {answer}")]);
        let strict = if task == "snake" { "--strict" } else { "" };
        assert_eq!(sandbox.run(&format!("{task} {strict} out/input.txt")).ok(), answer);
    }
    let sandbox = with_script(r#"grep -aoFf "$1" "$2" | wc -l"#);
    sandbox.run(&format!("check --max-m 2 {PROGRAM}")).exits(1).says(&["p: wrong", "expected:"]);
}

#[test]
fn right_solutions_pass_the_judges_suites() {
    let sandbox = with_script("needlework queue");
    sandbox.run(&format!("check --task queue --max-m 2 {PROGRAM}")).exits(0).says(&["p: pass"]);
    sandbox.run("check --task snake -a auto,eight-pass-kmp,suffix-array").ok();
    sandbox.run("check --task queue").exits(0).says(&["queue-bfs: pass"]);
    sandbox.run("check --task queue -a kmp").refuses(&["kmp does not solve"]);
}
