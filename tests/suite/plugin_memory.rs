//! What `check` sees of a plugin's use of memory.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

use crate::plugin_tasks::variant;
use crate::plugins::counting;
use crate::support::{Output, Sandbox};

fn check(source: String) -> Output {
    Sandbox::new().write("p.c", source).run("check --plugin p.c --max-m 4")
}

#[test]
fn a_file_for_smart_is_told_how_far_it_steps_outside() {
    let steps =
        "volatile unsigned char *t = y, *p = x; t[n + 40]; t[n + 1] = 0; t[-1]; t[-3]; p[2 * m]";
    let verdict = check(counting(steps, "")).ok();
    let remarks = [
        "reads up to 41 bytes past the end of the text (m = ",
        "writes up to 2 bytes past the end of the text (m = ",
        "reads up to 5 bytes past the end of the pattern (m = 4)",
        "reads up to 3 bytes before the start of the text (m = ",
    ];
    assert!(remarks.iter().all(|remark| verdict.contains(remark)), "{verdict}");
    assert_eq!(verdict.matches(" up to ").count(), 4, "{verdict}");
    assert!(check(counting("", "")).ok().ends_with(" declined)\n"));
}

#[test]
fn a_file_that_needs_aligned_texts_is_surveyed_too() {
    let source = counting("if ((size_t)y % 32) __builtin_trap(); ((volatile char *)y)[n + 9]", "");
    check(source).exits(0).says(&["reads at least 10 bytes past the end of the text"]);
}

#[test]
fn a_file_for_smart_may_not_leave_its_padding() {
    check(counting("((volatile char *)y)[n + 5000]", "")).exits(1).says(&["leaves its padding"]);
}

#[test]
fn any_other_plugin_must_stay_inside_its_input() {
    for (file, fault, verdict) in [
        (
            "naive.c",
            "SEARCHING ((volatile char *)text)[n + 40]",
            "reads 41 bytes past the end of the text",
        ),
        (
            "naive.c",
            "SEARCHING ((char *)pattern)[-2] = 0",
            "writes 2 bytes before the start of the pattern",
        ),
        ("naive.c", "SEARCHING if (n > m) *(char *)text ^= 1", "changes the text"),
        (
            "naive.c",
            "FREEING **(char **)((Set *)prepared)->patterns ^= 1; free(prepared)",
            "changes a pattern",
        ),
        ("index.c", "BUILDING text[n] = 0", "writes 1 byte past the end of the text"),
        (
            "index.c",
            "QUERYING if (!starts) ((volatile char *)pattern)[m]",
            "reads 1 byte past the end of the pattern",
        ),
    ] {
        let verdict = format!("p: wrong: it {verdict}\n  pattern:  ");
        check(variant(file, &[fault])).exits(1).says(&[&verdict]);
    }
}

#[test]
fn a_leak_is_named_however_large_it_is() {
    let leaks = |bytes: usize| {
        let leak = format!("*(volatile char *)malloc({bytes}) = 1");
        format!("#include <stdlib.h>\n{}", counting(&leak, ""))
    };
    check(leaks(24)).exits(0).says(&["p: pass", "leaks memory, from 32 bytes in each search"]);
    let large = Sandbox::new().write("p.c", leaks(9_000_000)).run("check --plugin p.c --max-m 1");
    large.exits(0).says(&["p: pass", "leaks memory, from 9,000,016 bytes"]);
    check(variant("naive.c", &["FREEING"]))
        .exits(1)
        .says(&["answers are right, but it leaks memory"]);

    let once = "static char *volatile table; if (!table) table = malloc(1 << 20)";
    let verdict = check(format!("#include <stdlib.h>\n{}", counting(once, ""))).ok();
    assert!(!verdict.contains("leak"), "{verdict}");

    let sandbox = Sandbox::new();
    sandbox.experiment(
        "algorithms: [], workloads: [(family: AllEqual, n: [9], m: [3], patterns: [99])]",
    );
    sandbox.write("p.c", leaks(100_000_000)).run("run e.ron --out out --plugin p.c").exits(1);
    assert!(sandbox.column("out", "note")[0].contains("ran out of memory"));
}
