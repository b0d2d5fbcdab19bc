//! `find` with patterns from a file.

use crate::support::{Output, Sandbox, gzip, utf16};

fn counts(list: impl AsRef<[u8]>, options: &str) -> Output {
    let find = format!("find --patterns p --count-each {options}");
    Sandbox::new().write("p", list).pipe(&find, "fig, fig and Käse, fig ")
}

#[test]
fn a_list_of_patterns_is_found_once_across_blocks() {
    let sandbox = Sandbox::new();
    sandbox.write("p", "\u{FEFF}abab\r\n\r\nb\r\nabab\r\n");
    assert_eq!(sandbox.pipe("find --patterns p", "abab").ok(), "0\t1\n0\t4\n1\t3\n3\t3\n");
    assert_eq!(sandbox.pipe("find --patterns p --sequences", ">r\nAB\n").ok(), "r\t1\t3\n");
    sandbox.write("t", "ab".repeat(400_000));
    for algorithm in ["aho-corasick", "auto", "suffix-automaton"] {
        let find = |option: &str| {
            sandbox.run(&format!("find -a {algorithm} --patterns p {option} t")).ok()
        };
        assert_eq!(find("--count-each"), "399999\n0\n400000\n399999\n");
        assert_eq!(find("--count"), "1199998\n");
    }
}

#[test]
fn matches_too_many_to_hold_are_still_listed_in_order() {
    let (sandbox, n) = (Sandbox::new(), 270_000);
    sandbox.write("p", "aaa\na\naaaaaaa\naa\n").write("t", "a".repeat(n));
    let mut right = String::new();
    for start in 0..n {
        let fitting = (1..).zip([3, 1, 7, 2]).filter(|(_, len)| start + len <= n);
        right.extend(fitting.map(|(number, _)| format!("{start}\t{number}\n")));
    }
    for algorithm in ["auto-set", "kmp", "suffix-array"] {
        let listed = sandbox.run(&format!("find -a {algorithm} --patterns p t")).ok();
        assert!(listed == right, "{algorithm}");
    }
}

#[test]
fn a_word_list_gives_one_answer_however_it_is_saved() {
    let clean = "fig\nKäse\n";
    let saved: [Vec<u8>; 6] = [
        clean.trim_end().into(),
        clean.replace('\n', "\r").into(),
        "\u{FEFF}fig\r\n\u{FEFF}Käse\r\n".into(),
        utf16(clean),
        gzip(clean),
        gzip(utf16(clean)),
    ];
    for list in saved {
        let output = counts(list, "");
        assert_eq!((&*output.stdout, &*output.stderr), ("3\n1\n", ""));
    }
    assert_eq!(counts(" fig \nfig, fig\n", "").ok(), "2\n1\n");
}

#[test]
fn a_list_with_two_readings_names_the_option_for_each() {
    for (list, column, as_table, as_lines) in [
        ("fig \nKäse\n", "1", "3\n1\n", "2\n1\n"),
        ("fig\n  \nKäse\n", "1", "3\n0\n1\n", "3\n0\n1\n"),
        ("\"fig\"\n\"Käse\"\n", "1", "3\n1\n", "0\n0\n"),
        ("fig\n\"fig, fig\"\n", "1", "3\n1\n", "3\n0\n"),
        ("fig,,\nKäse,,\n", "1", "3\n1\n", "0\n0\n"),
        ("1\tfig\n2\tKäse\n", "2", "3\n1\n", "0\n0\n"),
        ("n;word\r\n1;fig\r\n\r\n2;Käse\r\n", "Word", "0\n3\n0\n1\n", "0\n0\n0\n0\n"),
    ] {
        counts(list, "").refuses(&["p: line", "--column", "--literal"]);
        assert_eq!(counts(list, &format!("--column {column}")).ok(), as_table, "{list}");
        assert_eq!(counts(list, "--literal").ok(), as_lines, "{list}");
    }
    for title in ["Fruit", "Fruit,", "sep=,", "# Made on Monday"] {
        let list = format!("{title}\nword,n\nfig,1\n");
        assert_eq!(counts(list.as_bytes(), "--column word").ok(), "0\n0\n3\n", "{list}");
        assert_eq!(counts(list.as_bytes(), "--column 1").ok(), "0\n0\n3\n", "{list}");
    }
    counts(b"fig\nK\xE4se\n", "").refuses(&["line 2", "not UTF-8", "--literal"]);
    counts(&utf16("fig\nKäse\n")[2..], "").refuses(&["UTF-16", "--literal"]);
    counts("a,b\nc,d\n", "--column 3").refuses(&["line 1: it has no column 3"]);
    counts("a,b\nc,d\n", "--column word").refuses(&["no column is `word`"]);
}

#[test]
fn patterns_for_sequences_may_be_fasta_and_have_no_line_ends() {
    let sandbox = Sandbox::new();
    sandbox.write("t", ">r\nTTGAT\nCAAGG\n");
    for file in ["GATC\n", "ga\r\ntc\r\n", ">probe\nGA\nTC\n"] {
        let output = sandbox.write("p", file).run("find --pattern-file p t");
        assert_eq!((&*output.stdout, &*output.stderr), ("r\t2\n", ""));
    }
    sandbox.write("p", ">a\nAA\nGG\n>b\ngatc\n");
    assert_eq!(sandbox.run("find --patterns p t").ok(), "r\t2\t2\nr\t6\t1\n");
    assert_eq!(sandbox.pipe("find --patterns p --count-each", "AAGG gatc gatc").ok(), "1\n2\n");
    sandbox.run("find --pattern-file p t").refuses(&["2 records", "--patterns"]);
    assert_eq!(
        sandbox.write("p", "AAGG \n \nGATC\n").run("find --patterns p t").ok(),
        "r\t2\t3\nr\t6\t1\n"
    );
    sandbox
        .write("p", "AAGG\nGATC,MboI\n")
        .run("find --patterns p t")
        .refuses(&["line 2", "--column"]);
    // In a text, a line end can be sought.
    assert_eq!(
        sandbox.write("p", "a\n").pipe("find --pattern-file p", "a a\n").says(&["--patterns"]).ok(),
        "2\n"
    );
}
