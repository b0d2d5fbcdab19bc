//! Choosing plugins with globs, sweeping them, and linking them.
#![cfg(unix)]

use std::process::Command;

use crate::plugins::counting;
use crate::support::{Output, Sandbox};

fn with_files(names: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for name in names {
        sandbox.write(name, counting("", ""));
    }
    sandbox.experiment(r#"algorithms: ["kmp"], workloads: [(family: AllEqual, n: [99], m: [3])]"#);
    sandbox
}

fn repeats(sandbox: &Sandbox) {
    let mut script = Command::new("sh");
    script.arg(sandbox.path("out/repeat.sh"));
    Output::of(script, "").ok();
    assert_eq!(sandbox.untimed_rows("out/repeat"), sandbox.untimed_rows("out"));
}

#[test]
fn globs_and_numbers_choose_files_and_name_them() {
    let sandbox = with_files(&["d2/hc3.c", "d2/hc10.c", "d2/hcx.c", "d2/wfr2q2.c", "d2/wfr_4.c"]);
    sandbox.write("d2/hc3.h", "");
    for (options, algorithms) in [
        ("--plugin d2/hc*", "kmp hc10 hc3 hcx"),
        ("--plugin my=d?/w*.c", "kmp my-wfr2q2 my-wfr_4"),
        ("--plugin ./d2/hc{q}.c", "kmp hc(q=3) hc(q=10)"),
        ("--plugin chain=d2/hc{q}.c --only chain(q=4..20),z", "chain(q=10) z"),
        ("--plugin d2/wfr2q{q}.c --plugin d2/wfr{a}q{b}.c", "kmp wfr2q(q=2) wfrq(a=2,b=2)"),
        ("--plugin d2/hc{q}.c --only hc(q=[10,13])", "hc(q=10)"),
        ("--plugin d2/wfr_{q}.c --only wfr", "wfr(q=4)"),
        ("--plugin d2 --only hc?,hc1*,*-bm", "hc3 hcx hc10 turbo-bm"),
    ] {
        let plan = sandbox.run(&format!("run e.ron --dry-run {options}")).ok();
        assert_eq!(plan.trim_end().split('\t').nth(1), Some(algorithms), "{options}");
    }
    for (options, cause) in [
        ("--plugin d2/x*.c", "no .c, .cpp or"),
        ("--plugin d2/x{q}.c", "file matches it"),
        ("--plugin d2/x.c", "No such file"),
        ("--plugin d2/hc3.c(BITS=8..2)", "the range 8..2 is empty"),
        ("--plugin d2/hc3.c(-o=2)", "not the name of a macro"),
        ("--plugin d2/hc3.c --only zz*", "unknown algorithm `zz*`"),
    ] {
        sandbox.run(&format!("run e.ron --dry-run {options}")).refuses(&[cause]);
    }
}

#[test]
fn what_is_left_out_is_named_and_not_built() {
    let sandbox = with_files(&["d/a.c"]);
    sandbox.write("d/broken.c", "int search(");
    sandbox.run("run e.ron --dry-run --plugin d --only a").exits(0).says(&["left out: broken"]);
    sandbox
        .run("run e.ron --dry-run --plugin d")
        .exits(2)
        .says(&["do not compile or load: broken"]);
}

#[test]
fn each_value_of_a_macro_is_a_build_and_an_axis() {
    let sandbox = with_files(&[]);
    sandbox.write("p7.c", counting("if (BITS == 9) return -1", ""));
    sandbox.run("run e.ron --out out --plugin p{q}.c(BITS=8..10)").ok();
    assert_eq!(sandbox.column("out", "algorithm")[1], "p(q=7,BITS=8)");
    assert_eq!(sandbox.column("out", "BITS"), ["", "8", "9", "10"]);
    assert_eq!(sandbox.column("out", "status"), ["ok", "ok", "unsupported", "ok"]);
    assert!(sandbox.run("table out --columns BITS").ok().contains("| p(q=7) "));
    repeats(&sandbox);
}

#[test]
fn ldlibs_links_libraries_and_further_sources() {
    let sandbox = with_files(&[]);
    sandbox.write("p.c", counting("extern int zero(void); count = zero()", ""));
    sandbox.write("more/zero.c", "#include \"zero.h\"\nint zero(void) { return ZERO; }");
    sandbox.write("more/zero.h", "#define ZERO 0");
    sandbox.run("run e.ron --plugin p.c").refuses(&["does not compile"]);
    let mut run = sandbox.command("run e.ron --out out --plugin p.c");
    run.env("LDLIBS", "more/zero.c -lm");
    Output::of(run, "").ok();
    std::fs::remove_dir_all(sandbox.path("more")).unwrap();
    repeats(&sandbox);
}

#[cfg(target_os = "linux")]
#[test]
fn an_index_links_a_library_by_a_relative_path_and_gets_its_settings() {
    let sandbox = with_files(&["lib/zero.c"]);
    sandbox.write(
        "p.c",
        crate::plugin_tasks::variant(
            "index.c",
            &["BUILDING int search(uchar *, int, uchar *, int); search(text, 1, text, 0)"],
        ),
    );
    let mut cc = Command::new("cc");
    cc.args(["-shared", "-fPIC", "lib/zero.c", "-o", "lib/zero.so"]).current_dir(sandbox.path(""));
    assert!(cc.status().unwrap().success());
    let mut run = sandbox.command("run e.ron --out out --plugin p.c(extra=1)");
    run.env("LDLIBS", "lib/zero.so");
    Output::of(run, "").ok();
    assert_eq!(sandbox.column("out", "index_bytes"), ["", "100"]);
    sandbox.run("run e.ron --plugin lib/zero.so(a=1)").refuses(&["only if it is an index"]);
}

#[test]
fn a_run_resumes_in_any_order_or_says_what_has_changed() {
    let sandbox = with_files(&["a.c", "b.c"]);
    let resume = |options: &str| sandbox.run(&format!("run e.ron --out out --resume {options}"));
    resume("--plugin a.c --plugin b.c").ok();
    let rows = sandbox.read("out/results.csv");
    resume("--plugin b.c --plugin a.c").ok();
    assert_eq!(sandbox.read("out/results.csv"), rows);
    resume("--plugin b.c --plugin c=a.c").refuses(&["`a` is missing; `c` is added"]);
    resume("--plugin a.c --plugin b.c --seed 5").refuses(&["run: the experiment's `seed`. "]);
    let mut flagged = sandbox.command("run e.ron --out out --resume --plugin a.c --plugin b.c");
    flagged.env("CFLAGS", "-O1");
    Output::of(flagged, "").refuses(&["the command or flags of `a`"]);
    sandbox.write("b.c", counting("n += 0", ""));
    resume("--plugin a.c --plugin b.c").refuses(&["run: the files of `b`. "]);
}
