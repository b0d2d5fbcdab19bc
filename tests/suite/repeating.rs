//! A run's folder repeats the run.
#![cfg(unix)]

use std::process::Command;

use crate::plugins::counting;
use crate::support::{Output, Sandbox};

fn repeat(sandbox: &Sandbox, dir: &str, arguments: &[&str]) -> Output {
    let mut script = Command::new("sh");
    script.arg(sandbox.path(dir).join("repeat.sh")).args(arguments).current_dir(sandbox.path(""));
    Output::of(script, "")
}

#[test]
fn a_copy_of_the_folder_repeats_the_run_after_the_originals_are_gone() {
    let sandbox = Sandbox::new();
    let workload = r#"(family: Corpus("t.txt"), m: [2, 5], patterns: [3])"#;
    sandbox.write(
        "my work/e.ron",
        format!("Experiment(sample_ms: 0, seed: 1, workloads: [{workload}])"),
    );
    sandbox.write("my work/t.txt", "abracadabra, abracadabra");
    sandbox.write("my work/src/it's.c", "#include \"lib/body.h\"\n#include \"../end.h\"");
    sandbox
        .write("my work/inc/lib/body.h", counting("count = START", ""))
        .write("my work/end.h", "");
    let mut run = sandbox.command(
        "run my~work/e.ron --out out --seed 7 --only kmp,it's,b --plugin my~work/src/it's.c --plugin b=my~work/src/it's.c",
    );
    run.env("CFLAGS", "-O1 -DSTART=0 '-Imy work/inc'");
    Output::of(run, "").ok();
    assert!(sandbox.read("out/experiment.ron").contains("seed: 7,"));
    assert_eq!(sandbox.read("out/sources/end.h"), "");

    sandbox.write("texts/t.txt", sandbox.read("my work/t.txt"));
    std::fs::remove_dir_all(sandbox.path("my work")).unwrap();
    sandbox.run("report out --out a~$copy").ok();
    let rows = sandbox.untimed_rows("out");
    std::fs::remove_dir_all(sandbox.path("out")).unwrap();
    repeat(&sandbox, "a $copy", &[]).refuses(&["t.txt"]);
    repeat(&sandbox, "a $copy", &["--data", "texts"]).ok();
    assert_eq!(sandbox.untimed_rows("a $copy/repeat"), rows);
    assert_eq!(sandbox.column("a $copy/repeat", "status"), ["ok"; 6]);
    repeat(&sandbox, "a $copy", &["--data", "texts", "--out", "other", "--seed", "1"]).ok();
    assert_ne!(sandbox.untimed_rows("other"), rows);
}

#[test]
fn an_earlier_source_can_be_raced_against_todays() {
    let sandbox = Sandbox::new();
    sandbox.experiment("algorithms: [], workloads: [(family: AllEqual, n: [99], m: [3])]");
    for version in ["/* 1 */", "/* 2 */"] {
        sandbox
            .write("mine.c", counting(version, ""))
            .run("run e.ron --out out --plugin mine.c")
            .ok();
    }
    assert!(sandbox.read("out/earlier/1/sources/mine.c").contains("/* 1 */"));
    // The second of these is itself set aside by this run.
    let plugins = "--plugin mine.c --plugin old=out/earlier/1/sources/mine.c --plugin last=out/sources/mine.c";
    sandbox.run(&format!("run e.ron --out out {plugins}")).ok();
    sandbox.run("compare out mine old").says(&["verdict: "]).ok();
    repeat(&sandbox, "out", &[]).ok();
    assert_eq!(sandbox.column("out/repeat", "algorithm"), ["mine", "old", "last"]);
}

#[test]
fn a_users_own_files_of_those_names_stay_as_they_are() {
    let sandbox = Sandbox::new();
    let own = r#"/* mine */ Experiment(sample_ms: 0, algorithms: [], workloads: [(family: AllEqual, n: [9], m: [3])])"#;
    sandbox.write("experiment.ron", own).write("sources/p.c", counting("", ""));
    for _ in 0..2 {
        sandbox.run("run experiment.ron --out . --plugin sources --program sh=sh~-c~'echo~7'").ok();
    }
    assert_eq!(
        (sandbox.read("experiment.ron"), sandbox.read("sources/p.c")),
        (own.into(), counting("", ""))
    );
    repeat(&sandbox, "earlier/1/as-run", &["--out", "again"]).ok();
    assert_eq!(sandbox.column("again", "algorithm"), ["sh", "p"]);
}
