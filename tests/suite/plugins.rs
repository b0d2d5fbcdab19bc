//! Plugins in C. On Unix, Rust links with `cc`, so these need nothing more than Rust does.
#![cfg(unix)]

use std::env::consts::DLL_EXTENSION;
use std::process::Command;

use crate::support::{Output, Sandbox, fixture};

const SMALL: &str = r#"algorithms: ["kmp"], workloads: [(family: Random(sigma: 2), n: [300], m: [3], patterns: [2])]"#;

pub fn counting(before: &str, after: &str) -> String {
    format!(
        "#include <string.h>
        int search(unsigned char *x, int m, unsigned char *y, int n) {{
            int count = 0; {before};
            for (int i = 0; i + m <= n; i++) count += memcmp(x, y + i, m) == 0;
            {after}; return count;
        }}"
    )
}

#[test]
fn a_folder_in_smarts_conventions_runs_with_its_phases_apart() {
    let sandbox = Sandbox::new();
    let prebuilt = sandbox.path("prebuilt").with_extension(DLL_EXTENSION);
    let mut cc = Command::new("cc");
    cc.args(["-w", "-shared", "-fPIC", "-o"]).arg(&prebuilt).arg(fixture("smart/classic.c"));
    assert!(cc.status().unwrap().success());
    let mut run = sandbox.experiment(SMALL).command("run e.ron --out out --plugin");
    run.arg(fixture("smart")).arg("--plugin").arg(prebuilt).env("CFLAGS", "-O1 -DRECORDED");
    Output::of(run, "").exits(0).says(&["broken.c: it does not compile", "no function `search`"]);

    let rows = sandbox.rows("out");
    let verdicts = rows.iter().map(|row| format!("{} {}", row["algorithm"], row["status"]));
    assert_eq!(
        Vec::from_iter(verdicts).join(", "),
        "kmp ok, broken unsupported, classic ok, helper unsupported, rewrite ok, prebuilt ok"
    );
    assert!(rows[1]["note"].contains("undeclared"));
    for row in [&rows[2], &rows[4], &rows[5]] {
        let ns = |column: &str| row[column].parse::<u64>().unwrap();
        assert!(ns("prepare_ns") >= 5_900_000 && ns("search_ns") >= 1_900_000, "{row:?}");
    }
    assert!(sandbox.read("out/run.json").contains("-O1 -DRECORDED -shared"));
    assert!(sandbox.read("out/summary.md").contains("Plugins were compiled by"));
}

#[test]
fn a_plugin_takes_the_name_that_it_is_given() {
    let sandbox = Sandbox::new();
    sandbox.write("a=b.c", counting("", "")).write("dir/x.c", counting("", "")).experiment(SMALL);
    let run = sandbox.run("run e.ron --out out --plugin kmp=a=b.c --plugin a=b.c --plugin p=dir");
    run.exits(0).says(&["your `kmp` takes the place"]);
    assert_eq!(sandbox.column("out", "algorithm"), ["kmp", "a=b", "p-x"]);
    assert_eq!(sandbox.column("out", "prepare_ns"), ["", "", ""]);

    sandbox.write("bad.c", "int search(").write("empty/notes.txt", "");
    sandbox.run("run e.ron --plugin bad.c").refuses(&["bad.c", "does not compile"]);
    sandbox.run("run e.ron --plugin empty").refuses(&["has no .c"]);
    sandbox
        .run("check --plugin bad.c --plugin dir --max-m 2")
        .exits(0)
        .says(&["bad: not checked", "x: pass"]);
}

#[test]
fn a_changed_header_is_another_plugin() {
    let sandbox = Sandbox::new();
    sandbox.write("p.c", "#include \"my body.h\"").write("my body.h", counting("", ""));
    let run = "run e.ron --out out --resume --plugin p.c";
    sandbox.experiment(SMALL).run(run).ok();
    sandbox.run(run).ok();
    sandbox.write("my body.h", counting("n += 0", "")).run(run).refuses(&["have changed"]);
}

/// The long text is copied only once, and the pieces share one buffer.
#[test]
fn every_call_gets_the_text_as_new() {
    let clean = "count += y[-1] + y[n] + y[n + m] + x[m] + (int)((size_t)y % 64)";
    let plugins = [
        ("margins", counting(clean, "y[-1] = y[n + m] = x[m] = 1; memcpy(y + n, x, m)"), "ok"),
        ("ends", counting("", "memset(y + n - m, 0, m); y[0] = x[0] = 0"), "ok"),
        ("middle", counting("", "memset(y, 0, n)"), "ok"),
        ("wild", counting("", "*(volatile int *)8 = 0"), "crashed"),
    ];
    let (sandbox, mut run) = (Sandbox::new(), String::from("run e.ron --out out"));
    for (name, source, _) in &plugins {
        sandbox.write(&format!("{name}.c"), source);
        run += &format!(" --plugin {name}.c");
    }
    let workload = "(family: Random(sigma: 2), n: [200000], m: [3], patterns: [3], pieces: [1000, 70000, 200000])";
    sandbox.experiment(&format!(r#"algorithms: [], workloads: [{workload}]"#)).run(&run).exits(1);
    assert_eq!(sandbox.column("out", "status"), plugins.map(|(.., status)| status).repeat(3));
}

#[test]
fn check_saves_the_smallest_failure_up_to_a_length() {
    let sandbox = Sandbox::new();
    sandbox.write("short.c", counting("if (m > 4) return 0", ""));
    sandbox.run("check --plugin short.c --max-m 4").exits(0).says(&["short: pass"]);
    sandbox.run("check --plugin short.c --out out").exits(1);
    let saved =
        ["pattern.bin", "text.bin", "answer.txt"].map(|name| sandbox.read(&format!("out/{name}")));
    assert_eq!(saved, ["aaaaa", "aaaaa", "1\n"]);
}

#[test]
fn a_hunt_for_a_wrong_answer_keeps_to_m() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.c", counting("", "count += m > 2"));
    let hunt = |m: usize| {
        sandbox.run(&format!("hunt --plugin mine.c -a mine --by wrong -m {m} --steps 40 --out out"))
    };
    hunt(2).exits(0).says(&["no wrong answer"]);
    hunt(3).exits(1);
}

#[test]
fn a_hunt_by_time_ends_in_a_verdict_against_the_family() {
    let sandbox = Sandbox::new();
    let hunt = sandbox
        .write("mine.c", counting("", ""))
        .run("hunt --plugin mine.c -a mine -m 4 --steps 2 --out out");
    hunt.says(&["over that on the family's:\nratio: ", "\nverdict: "]).ok();
}

#[test]
fn a_fault_sets_the_exit_code_though_nobody_reads_of_it() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.c", counting("", "count++")).experiment(SMALL);
    for command in ["check", "run e.ron --out out", "hunt -a mine --by wrong --steps 2 --out found"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(&format!("{command} --plugin mine.c")).stdout(writer).output();
        assert_eq!(output.unwrap().status.code(), Some(1), "{command}");
    }
}
