//! No shape file is misread in silence.

use proptest::prelude::*;

use crate::support::{Output, Sandbox, fixture, seeded};

fn corners(file: impl AsRef<[u8]>, flags: &str) -> Output {
    Sandbox::new().write("f", file).run(&format!("snake f --pattern R1,U1 {flags}"))
}

fn saved(name: &str) -> Vec<u8> {
    std::fs::read(fixture("shapes").join(name)).unwrap()
}

#[test]
fn files_that_invite_a_misreading_give_the_right_count() {
    let cases = [
        ("cell-starts-with-hash.csv", "", "4\n"),
        ("two-shapes-by-column.csv", "--shape-column shape", "2\n"),
        ("two-shapes-by-column.csv", "--shape-column 1", "2\n"),
        ("ring-not-repeated.geojson", "", "4\n"),
        ("compound-curve.wkt", "", "1\n"),
        ("relative-turns.txt", "--format turns", "2\n"),
        ("labels-a-to-d.csv", "", "2\n"),
        ("postgis-3d.wkt", "", "4\n"),
        ("qgis-z.wkt", "", "4\n"),
        ("altitude.geojson", "", "4\n"),
        ("geometry-word-in-a-label.csv", "", "4\n"),
        ("moves-with-remarks.txt", "", "4\n"),
    ];
    for (name, flags, count) in cases {
        // Typed as turns, the same corner is R1,L1.
        let pattern = if flags.contains("turns") { "R1,L1" } else { "R1,U1" };
        let output = Sandbox::new()
            .write("f", saved(name))
            .run(&format!("snake f --pattern {pattern} {flags}"));
        assert_eq!((&*output.stdout, &*output.stderr), (count, ""), "{name}");
    }
    assert_eq!(corners(saved("relative-turns.txt"), "--format turns").ok(), "2\n");
    let split =
        Sandbox::new().write("f", saved("pandas-split.json")).run("snake f --pattern R1,U1,R1");
    assert_eq!(split.ok(), "1\n");
}

#[test]
fn a_comment_or_an_empty_geometry_is_noted() {
    let cases = [
        (saved("null-geometry.geojson"), "4\n", "line 1"),
        ("#Run 1\n0 0\n1 0\n1 1\n".into(), "1\n", "line 1"),
        ("### Points\n# 3 4\n0 0\n1 0\n1 1\n######\n".into(), "1\n", "line 6"),
        ("0,0\n1,0\n1,1\n#2,1\n".into(), "1\n", "line 4: `#2,1`"),
        ("id,wkt\n1,\n2,\"LINESTRING (0 0, 1 0, 1 1)\"\n".into(), "1\n", "line 2"),
        ("#LINESTRING (0 0, 1 0, 1 1)\nLINESTRING (0 0, 1 0, 1 1)".into(), "1\n", "line 1"),
    ];
    for (file, count, note) in cases {
        assert_eq!(corners(file, "").says(&["note: f: ", note]).ok(), count);
    }
}

#[test]
fn rows_with_two_readings_name_the_option_for_each() {
    let line = "\"LINESTRING (0 0, 1 0, 1 1)\"";
    let hash = [("--hash data", "2\n"), ("--hash comment", "1\n")];
    let gap = [("--join", "4\n"), ("--split", "2\n")];
    let part = [("--join", "4\n"), ("--shape-column part", "2\n")];
    let cases: [(Vec<u8>, _); 11] = [
        (format!("ref,wkt\n11,{line}\n#12,{line}\n").into(), hash),
        (format!("ref,wkt\n#12,{line}\n13,{line}\n").into(), hash),
        (format!("#12 {line}\n{line}\n").replace('"', "").into(), hash),
        ("id,x,y\n1,0,0\n2,1,0\n3,1,1\n#4,2,1\n".into(), hash),
        (saved("two-shapes-by-gap.txt"), gap),
        ("0,0\n\n1,0\n\n1,1\n\n\n\n2,1\n\n2,2\n\n3,2\n".into(), gap),
        ("x,y\n0,0\n1,0\n1,1\n,\n# the second\n2,1\n2,2\n3,2\n".into(), gap),
        ("# x y\n0 0\n1 0\n1 1\n# x y\n2 1\n2 2\n3 2\n".into(), gap),
        ("R 1\nU 1\nR 1\n\nU 1\nR 1\n".into(), [("--join", "4\n"), ("--split", "3\n")]),
        ("part,x,y\na,0,0\na,1,0\na,1,1\nb,2,1\nb,2,2\nb,3,2\n".into(), part),
        (
            r#"[{"part":1,"x":0,"y":0},{"part":1,"x":1,"y":0},{"part":1,"x":1,"y":1},
            {"part":2,"x":2,"y":1},{"part":2,"x":2,"y":2},{"part":2,"x":3,"y":2}]"#
                .into(),
            part,
        ),
    ];
    for (file, readings) in cases {
        for (option, count) in readings {
            corners(&file, "").refuses(&[
                "f: line ",
                "ambiguous",
                option.trim_end_matches(" part"),
            ]);
            assert_eq!(corners(&file, option).ok(), count, "{}", String::from_utf8_lossy(&file));
        }
    }
    corners("id,x,y\na,0,0\n,1,0\nb,1,1\n,2,1\n", "").refuses(&["line 4", "--join"]);
    assert_eq!(corners(format!("ref,wkt\n#12,{line}\n#13,{line}\n"), "").ok(), "2\n");
    assert_eq!(corners("x,y,mark\n0,0,start\n1,0,\n1,1,\n2,1,end\n", "").ok(), "2\n");
}

#[test]
fn a_damaged_or_foreign_file_is_refused_for_its_true_cause() {
    let cases = [
        (saved("unclosed-quote.csv"), "line 5: a quote"),
        ("id|x|y\n0|\"0\n1|2|0\n2|2|2\n".into(), "line 2: a quote"),
        (saved("spreadsheet-error-last.csv"), "line 5: `#NV` is not a number"),
        (saved("missing-first-point.csv"), "line 2: `NaN` is not a number"),
        (saved("two-shapes-by-column.csv"), "--shape-column"),
        (saved("points-are-no-line.geojson"), "MULTIPOINT"),
        (r#"[{"shape":1,"x":0,"y":0},{"shape":1,"x":1,"y":0},{"shape":2,"x":1,"y":1},{"shape":2,"x":2,"y":1}]"#.into(), "--shape-column"),
        ("LINESTRING (0 0, 1 0 1 1, 2 1)".into(), "a comma may be missing"),
        ("LINESTRING (NaN NaN, 1 0, 1 1)\nLINESTRING (0 0, 1 0)".into(), "line 1"),
        ("COMPOUNDCURVE ((0 0, 1 0), CIRCULARSTRING (1 0, 2 1, 3 0))".into(), "an arc"),
        (b"\0\x06\0\x02\x02\x58\0\x1c\x01\x02".into(), "GDSII"),
        ("  0\nSECTION\n  2\nENTITIES\n  0\nENDSEC\n".into(), "DXF"),
        ("<?xml version=\"1.0\"?>\n<svg><path d=\"M 0 0 L 1 0\"/></svg>".into(), "SVG"),
        (b"PK\x03\x04\x14\0".into(), "xlsx"),
        (b"\x93NUMPY\x01\0v\0".into(), "numpy.savetxt"),
        ("0,0\n1,0\n\0\0\0\0\x001,1\n".into(), "line 3: it has a zero byte"),
        ("x,y\n0,0\n1,0\n1,1\n###,5\n".into(), "line 5: `###` is not a number"),
        ("x;y\n0;0\n####;####\n1;1\n".into(), "line 3: `####` is not a number"),
        ("0 0\n1 0\n1 1\n### 5\n".into(), "line 4: `###` is not a number"),
        ("###,###\n1,0\n1,1\n".into(), "line 1: `###` is not a number"),
        ("0,0\n1,0\n1,1\n#N/A\n".into(), "line 4: `#N/A` is not a number"),
        ("x,y,z\n0,0,\"a\n1,0,b\"\n2,0,c\n2,1,d\n".into(), "line 2: a quote"),
        ("LINE;STRING (0 0, 1 0, 1 1)\nLINESTRING (0 0, 1 0, 1 1)".into(), "line 1"),
        ("LINESTRING (0 0, 1 0, 1 1)\nLINESTR".into(), "line 2: `LINESTR` is no WKT"),
        ("id,wkt\n1,#VALUE!\n2,\"LINESTRING (0 0, 1 0, 1 1)\"\n".into(), "line 2: `#VALUE!` is no WKT"),
    ];
    for (file, cause) in cases {
        corners(file, "").refuses(&[cause]);
    }
    Sandbox::new().pipe("snake", saved("postgis-3d.wkt")).refuses(&["WKT", "--pattern"]);
}

#[test]
fn shapes_keep_their_names_and_numbers() {
    let table = "fid;geom;name\n7;\"LINESTRING (0 0, 1 1)\";slope\n8;\"LINESTRING (0 0, 1 0, 1 1)\";=a, b\n";
    corners(table, "").refuses(&["line 2", "shape 1, `slope`", "--skip-invalid"]);
    let list =
        corners(table, "--skip-invalid --list").says(&["left out 1 shape", "1 (slope)"]).ok();
    assert!(list.ends_with(",mirrored,name\n2,1,forward,0,0,0,1,1,false,\"'=a, b\"\n"), "{list}");

    let line = "[[0,0],[1,0],[1,1]]";
    let feature = format!(
        r#"{{"type":"Feature","properties":{{"name":"hall"}},"geometry":{{"type":"LineString","coordinates":{line}}}}}"#
    );
    for (file, flags, name) in [
        (feature, "", "hall"),
        (format!("[[[0,0],[1,0]],\n{line}]"), "", "line 2"),
        ("via 3: LINESTRING (0 0, 1 0, 1 1)".into(), "", "via 3"),
        ("x,y,part\n0,0,a\n1,0,a\n5,5,b\n5,6,b\n1,1,a\n".into(), "--shape-column part", "a"),
    ] {
        let list = corners(file, &format!("--list {flags}")).ok();
        assert!(list.ends_with(&format!(",false,{name}\n")), "{list}");
    }
    // The digits of a shape that is left out do not spoil the grid.
    let round = "POINT (1 2)\nLINESTRING (0 0, 0.7071067811865476 0.7071067811865475)\nLINESTRING (0 0, 9 0, 9 9)";
    assert_eq!(corners(round, "--skip-invalid").says(&["2 shapes"]).ok(), "1\n");
}

#[test]
fn a_closed_pattern_that_begins_in_mid_edge_is_listed_from_there() {
    let list = Sandbox::new()
        .pipe("snake --pattern R1,U2,L4,D2,R3 --list", "POLYGON ((10 0, 14 0, 14 2, 10 2))");
    assert!(list.ok().ends_with("\n1,1,forward,0,13,0,13,0,false\n"));
    let judged = "5 6  10 0 14 0 14 2 10 2 10 0  8 5 9 5 9 7 5 7 5 5 8 5";
    assert!(Sandbox::new().pipe("snake --list", judged).ok().ends_with(",0,13,0,13,0,false\n"));
}

const PIECES: [&str; 18] = [
    "", "", "#", "\"", ",", ";", " ", "\t", "x", "NaN", "#N/A", "(", ")", "-", ".", "7", "//", "?",
];

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn damage_to_one_row_is_never_silent_unless_it_leaves_a_point(
        delimiter in prop::sample::select(&[",", ";", "\t", " "][..]),
        (has_header, has_label) in any::<(bool, bool)>(),
        row in prop_oneof![Just(0), Just(6), 0..7usize],
        edits in prop::collection::vec((0..8usize, 0..4usize, prop::sample::select(&PIECES[..])), 1..3),
    ) {
        let cells = |x: String, y: String, label: &str| {
            Vec::from_iter([x, y].into_iter().chain(has_label.then(|| label.into()))).join(delimiter)
        };
        let mut rows = Vec::from_iter((0..7u32).map(|i| cells((i.div_ceil(2) * 2).to_string(), (i / 2 * 2).to_string(), "a")));
        let damaged = &mut rows[row];
        for (at, cut, piece) in edits {
            let at = at.min(damaged.len());
            damaged.replace_range(at..damaged.len().min(at + cut), piece);
        }
        let mut values = damaged.split(|c: char| delimiter.contains(c) || " \t()\"".contains(c)).filter(|cell| !cell.is_empty()).peekable();
        let is_blank = values.peek().is_none();
        let is_point = values.take(2).filter(|cell| cell.replace(',', ".").parse::<f64>().is_ok_and(f64::is_finite)).count() == 2;
        let header = has_header.then(|| cells("x".into(), "y".into(), "label"));
        let file = Vec::from_iter(header.into_iter().chain(rows)).join("\n") + "\n";
        let output = corners(&file, "");
        prop_assert!([0, 2].contains(&output.code), "{output:?}");
        prop_assert!(output.stdout == "5\n" || output.stderr.contains("line ") || is_point || is_blank, "{file}{output:?}");
    }
}
