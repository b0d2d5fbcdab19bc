//! Sweeps, sources of patterns, texts in pieces, and the ways to time them.

use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::{Row, Sandbox, gzip, seeded, utf16};

const EACH_KIND: &str =
    r#"algorithms: ["auto", "kmp", "aho-corasick", "suffix-array", "suffix-automaton"]"#;

fn run(sandbox: &Sandbox, fields: &str) -> Vec<Row> {
    sandbox.experiment(fields).run("run e.ron --out out").ok();
    sandbox.rows("out")
}

/// Each case's number of matches, which every kind of algorithm must give for both jobs.
#[track_caller]
fn matches(sandbox: &Sandbox, workloads: &str) -> Vec<u64> {
    let [positions, counts] = ["Positions", "Count"].map(|job| {
        let rows = run(sandbox, &format!("answer: {job}, {EACH_KIND}, workloads: [{workloads}]"));
        assert!(rows.iter().all(|row| row["status"] == "ok"), "{rows:#?}");
        Vec::from_iter(rows.chunks(5).map(|case| case[0]["matches"].parse().unwrap()))
    });
    assert_eq!(positions, counts);
    positions
}

#[test]
fn ranges_and_lists_become_rows_with_columns_of_their_own() {
    let sandbox = Sandbox::new();
    let rows = run(
        &sandbox,
        r#"algorithms: ["hash-q(q=1..2)", "sbndm-q(q=[2, 4])"],
        workloads: [(family: Random(sigma: [2, 15..16]), n: [100], m: 8..9)]"#,
    );
    assert_eq!(rows.len(), 4 * 3 * 2);
    assert_eq!(
        sandbox.column("out", "algorithm")[..4],
        ["hash-q(q=1)", "hash-q(q=2)", "sbndm-q(q=2)", "sbndm-q(q=4)"]
    );
    assert_eq!(sandbox.column("out", "q")[..4], ["1", "2", "2", "4"]);
    assert_eq!(
        (&*rows[8]["case"], &*rows[8]["sigma"]),
        ("Random(sigma: 15)/U8/n=100/m=8/k=1", "15")
    );
    assert_eq!(
        sandbox.run("run e.ron --dry-run --only wfr(q=[1,3]),kmp").ok().lines().next().unwrap(),
        "Random(sigma: 2)/U8/n=100/m=8/k=1\twfr(q=1) wfr(q=3) kmp"
    );
}

#[test]
fn a_bad_workload_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("t", "abcabc").write("blank", "\n \r\n").write("p", "ab\nc\n");
    for (algorithm, workload, cause) in [
        ("hash-q(q=4..1)", "Cole, n: [9], m: [4]", "4..1 is empty"),
        ("hash-q(q=[])", "Cole, n: [9], m: [4]", "list is empty"),
        ("hash-q(q=1..99999999999)", "Cole, n: [9], m: [4]", "at most 10000 values"),
        ("hash-q(q=1..99)", "Cole, n: [9], m: [4]", "`q` must be from"),
        ("kmp", "Random(sigma: []), n: [9], m: [4]", "`sigma` is an empty list"),
        ("kmp", "Random(sigma: 4..2), n: [9], m: [4]", "4..2 is empty"),
        ("kmp", "Cole, n: [9], m: [4], pieces: [0]", "cannot be 0"),
        ("kmp", "Cole, n: [9], m: [4], pieces: [3]", "more than a piece"),
        ("kmp", "Comb, n: [9], m: [4], pieces: [5]", "snakes have no `pieces`"),
        ("kmp", "Comb, n: [9], m: [4], patterns_from: Absent", "no `patterns_from`"),
        ("kmp", r#"Corpus("t"), patterns_from: File("blank")"#, "holds no pattern"),
        ("kmp", r#"Corpus("t"), patterns_from: File("p"), m: [5]"#, "leave out `m`"),
        ("kmp", r#"Corpus("t"), patterns_from: File("p"), patterns: [3]"#, "at most 2"),
        ("kmp", r#"Sequences("t"), m: [2]"#, "not FASTA or FASTQ"),
    ] {
        sandbox.experiment(&format!(
            r#"algorithms: ["{algorithm}"], workloads: [(family: {workload})]"#
        ));
        sandbox.run("run e.ron").refuses(&[cause]);
    }
}

#[test]
fn no_match_crosses_a_piece_or_a_record() {
    let sandbox = Sandbox::new();
    assert_eq!(
        matches(&sandbox, "(family: AllEqual, n: [10], m: [3], pieces: [3, 4, 99])"),
        [3, 4, 8]
    );
    assert_eq!(sandbox.column("out", "pieces")[5], "4");
    sandbox
        .write("s.fa", ">a\naA\nAa\n>empty\n>b\nA\n>c\nAAA\n")
        .write("p", "aa\r\n\r\nAAAA\r\nAAAAAAAAAAAA");
    let workloads = r#"(family: Sequences("s.fa"), m: [3], n: [7, 8]), (family: Sequences("s.fa"), m: [2], pieces: [3]),
        (family: Sequences("s.fa"), patterns_from: File("p")), (family: Sequences("s.fa"), patterns_from: File("p"), patterns: [1])"#;
    assert_eq!(matches(&sandbox, workloads), [2, 3, 4, 6, 5]);
}

#[test]
fn absent_patterns_are_found_wherever_there_are_any() {
    let sandbox = Sandbox::new();
    // Of the 16 words of four letters, only bbbb is missing.
    sandbox.write("t", "aaaabaabbababbbaaa");
    let workloads = r#"(family: Corpus("t"), m: [4, 18], patterns: [3], patterns_from: Absent),
        (family: Random(sigma: 4), n: [5000], m: [5, 6, 40], patterns: [20], patterns_from: Absent)"#;
    assert_eq!(matches(&sandbox, workloads), [0; 5]);
    sandbox.run(r#"generate Corpus("t") -m 4 --patterns-from Absent --out g"#).ok();
    assert_eq!([sandbox.read("g/pattern.bin"), sandbox.read("g/answer.txt")], ["bbbb", "0\n"]);

    let rows = run(
        &sandbox,
        r#"algorithms: ["kmp"], workloads: [(family: Corpus("t"), m: [3, 4], patterns_from: Absent)]"#,
    );
    assert!(
        rows[0]["status"] == "skipped" && rows[0]["note"].contains("no pattern of 3 is absent")
    );
    assert_eq!(rows[1]["status"], "ok");
}

#[test]
fn generate_writes_the_answer() {
    let sandbox = Sandbox::new();
    for (family, command) in [
        ("Random(sigma:2)", "find --count --pattern-file g/pattern.bin g/text.bin"),
        ("Comb", "snake g/snake.in"),
        ("QueueFarthest", "queue g/queue.in"),
    ] {
        sandbox.run(&format!("generate {family} -n 90 -m 4 --out g")).ok();
        assert_eq!(sandbox.read("g/answer.txt"), sandbox.run(command).ok());
    }
}

/// An outline that goes east along its top and back along its bottom, an open snake, or a line.
fn shape() -> impl Strategy<Value = String> {
    (vec((1..3, 1..4), 1..5), 0..4).prop_map(|(columns, kind)| {
        let (mut x, mut points) = (0, vec!["0 0".to_owned()]);
        for (width, height) in columns {
            points.extend([format!("{x} {height}"), format!("{} {height}", x + width)]);
            x += width;
        }
        match kind {
            0 => format!("LINESTRING (0 0, {x} 0)"),
            1 => format!("LINESTRING ({})", points.join(", ")),
            _ => format!("POLYGON (({}, {x} 0, 0 0))", points.join(", ")),
        }
    })
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn the_reference_agrees_with_the_matchers_on_files_of_shapes(shapes in vec(shape(), 60)) {
        let sandbox = Sandbox::new();
        sandbox.write("s.wkt", shapes.join("\n"));
        let rows = run(&sandbox, r#"algorithms: ["kmp", "eight-pass-kmp", "aho-corasick", "suffix-array"],
            workloads: [(family: Shapes("s.wkt"), m: 3..7, patterns: [30])]"#);
        for row in rows {
            prop_assert!(row["status"] == "ok" && row["matches"].parse::<u64>().unwrap() >= 30, "{row:?}");
        }
    }
}

#[test]
fn a_cold_run_says_so_and_is_not_compared_silently() {
    let sandbox = Sandbox::new();
    let fields = r#"algorithms: ["kmp", "aho-corasick"], workloads: [(family: Cole, n: [300], m: [5], patterns: [2]), (family: Comb, n: [300], m: [5])]"#;
    sandbox.experiment(fields).run("run e.ron --out warm").ok();
    sandbox
        .experiment(&format!("cache: Cold, {fields}"))
        .run("run e.ron --out cold")
        .exits(0)
        .says(&["cold cache"]);
    assert_eq!(sandbox.untimed_rows("cold"), sandbox.untimed_rows("warm"));
    sandbox.run("diff warm cold").says(&["`answer` or `cache` differs"]);
}

#[test]
fn hardware_counters_are_there_or_explained_once() {
    let sandbox = Sandbox::new();
    let row =
        &run(&sandbox, r#"algorithms: ["kmp"], workloads: [(family: Cole, n: [3000], m: [5])]"#)[0];
    let lacks_any = ["cycles", "instructions", "branch_misses", "cache_misses"]
        .iter()
        .any(|&name| row[name].is_empty());
    assert_eq!(
        sandbox.read("out/summary.md").matches("cache misses are empty").count(),
        usize::from(lacks_any)
    );
}

#[test]
fn raw_bytes_that_look_like_a_mistake_get_a_note() {
    let sandbox = Sandbox::new();
    sandbox.write("p", "GATC\n").write("s.wkt", "POLYGON ((0 0, 1 0, 1 1, 0 1, 0 0))");
    for (workload, option) in [
        (r#"Corpus("s.wkt"), m: [5], alphabet: Turns"#, "family Shapes"),
        (r#"Given(text: "s.wkt", pattern: "p")"#, "patterns_from"),
    ] {
        run(&sandbox, &format!(r#"algorithms: ["kmp"], workloads: [(family: {workload})]"#));
        assert!(sandbox.read("out/index.html").contains(option));
    }
}

#[test]
fn keywords_have_four_letters_or_more() {
    let sandbox = Sandbox::new();
    sandbox.write("t", gzip("a cat, some cats, and a kitten or a caterpillar"));
    sandbox.run(r#"generate Keywords("t") -m 6 --patterns 3 --out g"#).ok();
    let mut words = ["", "-2", "-3"].map(|number| sandbox.read(&format!("g/pattern{number}.bin")));
    words.sort();
    assert_eq!(words, ["cats", "kitten", "some"]);
}

#[test]
fn a_corpus_is_read_as_find_reads_it() {
    let sandbox = Sandbox::new();
    let text = |family: &str, file: &[u8]| {
        sandbox.write("t", file).run(&format!("generate {family} --out g")).ok();
        std::fs::read(sandbox.path("g/text.bin")).unwrap()
    };
    sandbox.write("p", "fig");
    for file in [gzip("a fig"), utf16("a fig")] {
        for family in
            [r#"Corpus("t") -m 2"#, r#"Vocabulary("t") -m 3"#, r#"Given(text:"t",pattern:"p")"#]
        {
            assert_eq!(text(family, &file), b"a fig");
        }
        assert_eq!(text(r#"Bytes("t") -m 2"#, &file), file);
    }
    assert_eq!(text(r#"Corpus("t") -m 2"#, &gzip(">a\nGA\ntc\n")), b"GATC");
    sandbox.run(r#"generate Given(text:"t",pattern:"p") --out g"#).refuses(&["Sequences", "Bytes"]);
    sandbox
        .write("t", b"\xFD7zXZ\0\0\x04")
        .run(r#"generate Corpus("t") -m 2 --out g"#)
        .refuses(&["xz -dc"]);

    sandbox.write("t", "\"a\" \"b\" a").write("p", "\"a\"\n\"b\"\n");
    let generate = |list: &str| {
        sandbox.run(&format!(r#"generate Corpus("t") --patterns-from {list}("p") --out g"#))
    };
    generate("File").refuses(&["line 1", "in quotes", "Lines("]);
    generate("Lines").ok();
    assert_eq!(sandbox.read("g/answer.txt"), "1\n1\n");
}

#[test]
fn each_repetitive_copy_differs_from_the_original_in_exactly_its_changes() {
    let sandbox = Sandbox::new();
    for (sigma, changes, alphabet, width) in [
        (2, 10, "U8", 1),
        (4, 0, "U8", 1),
        (4, 3, "U8", 1),
        (256, 9, "U8", 1),
        (70_000, 3, "U32", 4),
    ] {
        let family = format!("Repetitive(sigma:{sigma},copies:100,changes:{changes})");
        sandbox.run(&format!("generate {family} -n 1007 -m 5 --alphabet {alphabet} --out .")).ok();
        let bytes = std::fs::read(sandbox.path("text.bin")).unwrap();
        let text = Vec::from_iter(bytes.chunks(width));
        assert_eq!(text.len(), 1007);
        let (original, copies) = text.split_at(10);
        for copy in copies.chunks_exact(10) {
            assert_eq!(copy.iter().zip(original).filter(|(a, b)| a != b).count(), changes);
        }
        assert!(sigma > 26 || bytes.iter().all(|byte| (97..97 + sigma).contains(&(*byte).into())));
    }
    for (parameters, cause) in [
        ("sigma:4,copies:0,changes:0", "`copies` must be from 1 to the text's 100 letters"),
        ("sigma:4,copies:101,changes:0", "`copies` must be from 1 to the text's 100 letters"),
        ("sigma:4,copies:10,changes:11", "`changes` can be at most 10"),
        ("sigma:1,copies:10,changes:1", "a `sigma` of at least 2"),
        ("sigma:257,copies:10,changes:1", "`sigma` must be from 1 to 256"),
    ] {
        sandbox.run(&format!("generate Repetitive({parameters}) -n 100 -m 5")).refuses(&[cause]);
    }
}
