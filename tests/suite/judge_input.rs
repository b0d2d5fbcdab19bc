//! The judge's snake format, good and bad.

use crate::support::Sandbox;

const CORNER: &str = "0 0\n1 0\n1 1\n";

#[test]
fn bad_input_is_named_with_its_line() {
    let cases = [
        ("", "line 1", "ends before N"),
        ("2 3\n", "line 1", "too few"),
        ("3 999999999999\n", "line 1", "the limit is 250000000"),
        ("250000000 3\n0 0\n", "line 2", "too few points"),
        ("3 3\n0 0\n1 1\n1 2\n", "line 3", "diagonal"),
        ("3 3\n0 0\n5 0\n2 0\n", "line 4", "doubles back"),
        ("3 3\n0 0\n1 x\n", "line 3", "`x` is not an integer"),
        ("3 3\n0 0\n1.5 0\n", "line 3", "`1.5` is not an integer"),
        ("3 3\n0 0\n99999999999999999999 0\n", "line 3", "overflows"),
        ("3 3\n-9223372036854775808 0\n9223372036854775807 0\n", "line 3", "longer than"),
        ("3 3\n0 0\n2000000000 0\n4000000000 0\n", "line 4", "longer than"),
        ("3 3\n0 0\n1 0\n1 1\n0 0\n1 0\n2 0\n", "line 7", "needs a corner"),
        ("3 3\n0 0\n1 0\n1 1\n0 0\n1 0\n1 1\n7 7\n", "line 8", "too many points"),
    ];
    for (input, line, cause) in cases {
        Sandbox::new().pipe("snake", input).refuses(&["standard input", line, cause]);
    }
    Sandbox::new().run("snake nowhere.in").refuses(&["nowhere.in"]);
}

#[test]
fn other_encodings_and_line_ends_are_read() {
    let text = format!("3 3\n{CORNER}{CORNER}");
    let utf16: Vec<u8> =
        format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for input in [
        utf16,
        format!("\u{FEFF}{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', " ").into(),
        text.trim().into(),
    ] {
        assert_eq!(Sandbox::new().pipe("snake", input).ok(), "1\n");
    }
}

#[test]
fn strict_enforces_what_is_otherwise_allowed() {
    let cases = [
        (
            "5 3\n0 0\n2 0\n2 1\n1 1\n1 -1\n",
            "3\n",
            "segment 1, (0, 0) to (2, 0), on line 3 meets segment 4",
        ),
        ("4 3\n0 0\n1 0\n2 0\n2 1\n", "1\n", "line 4: the point is repeated or goes straight on"),
        ("3 3\n0 0\n1000000001 0\n1000000001 1\n", "1\n", "line 3"),
        ("5 3\n0 0\n1 0\n1 1\n0 1\n0 0\n", "4\n", "segments 1 and 4"),
    ];
    for (snake, count, complaint) in cases {
        assert_eq!(Sandbox::new().pipe("snake", format!("{snake}{CORNER}")).ok(), count);
        Sandbox::new().pipe("snake --strict", format!("{snake}{CORNER}")).refuses(&[complaint]);
    }
}

/// Far enough in that the quick path for plain lines meets it.
#[test]
fn a_fault_deep_in_a_file_has_its_own_line() {
    let sandbox = Sandbox::new();
    let good = sandbox.run("generate Spiral -n 20000 -m 50").ok();
    let slips = "- 5|5 -|x5 5|5 x5|5x 5|5 5x|5-5 5|5 1-2|5 --5|5,5|5 :|/ 5".split('|');
    let slips = slips.map(|slip| (slip, "not an integer"));
    for (bad, cause) in slips.chain([("123456789 -987654321", "diagonal")]) {
        let mut lines: Vec<&str> = good.lines().collect();
        lines[15_000] = bad;
        for line_end in ["\n", "\r\n"] {
            sandbox.pipe("snake", lines.join(line_end)).refuses(&["line 15001:", cause]);
        }
    }
}
