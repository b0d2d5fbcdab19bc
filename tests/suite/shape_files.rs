//! Shapes as people save them.

use crate::support::{Output, Sandbox, gzip};

const HEADER: &str = "shape,segment,direction,rotation,start_x,start_y,end_x,end_y,mirrored\n";

fn snake(file: impl AsRef<[u8]>, flags: &str) -> Output {
    Sandbox::new().write("shapes", file).run(&format!("snake shapes {flags}"))
}

/// The points (0, 0), (2.5, 0), (2.5, 1), (4, 1), each through `row`, with `i`, `x` and `y` filled in.
fn rows(row: &str, mark: &str) -> String {
    let points = [("0", "0"), ("2.5", "0"), ("2.5", "1"), ("4", "1")];
    let fill = |(i, (x, y)): (usize, (&str, &str))| {
        row.replace('i', &i.to_string()).replace('x', &x.replace('.', mark)).replace('y', y) + "\n"
    };
    points.into_iter().enumerate().map(fill).collect()
}

#[test]
fn every_ordinary_form_gives_the_same_occurrence() {
    let plain = rows("x,y", ".");
    let mut files: Vec<Vec<u8>> = [
        rows("x y", "."),
        rows("  x \t y ", "."),
        rows("x\ty", ","),
        rows("x y", ","),
        rows("x, y", "."),
        rows("(x, y)", "."),
        rows("x;y", ","),
        rows("x;y;;", "."),
        rows("\"x\",\"y\"", ","),
        rows("i,x,y", "."),
        rows("Pi x y", "."),
        format!("Stairs, 2024\n\nX,Y\n{plain}\n,\n"),
        format!("Figure 1\n{}", rows("x y", ".")),
        format!("y,label,x\n{}", rows("y,corner,x", ".")),
        format!(",x,y\n{}", rows("i,x,y", ".")),
        format!(",0,1\n{}", rows("i,x,y", ".")),
        format!("y x\n{}", rows("i y x", ".")),
        format!("# y x\n{}", rows("ye0 x0e+00", ".").replace("40e", "4e")),
        format!("Y (mm) X (mm)\n{}", rows("y x", ".")),
        format!("sep=;\nid;pos_y;pos_x\n{}", rows("7;y;x", ",")),
        format!("\u{FEFF}{}", plain.replace('\n', "\r\n")),
        plain.replace('\n', "\r"),
        format!("```csv\nx,y\nmm,mm\n{plain}```\n"),
        "// stairs\n[[0, 0], [2.5, 0], [2.5, 1], [4, 1]]".into(),
        "0 0\n0 0\n1 0\n25e-1 0\n2.5 1\n2.5 1\n4 1".into(),
        "[[0, 0], [2.5, 0], [2.5, 1], [4, 1]]".into(),
        format!("[{}]", rows("{\"Y\": y, \"X\": x},", ".").trim_end_matches([',', '\n'])),
        r#"{"type": "LineString", "coordinates": [[0, 0], [2.5, 0], [2.5, 1], [4, 1]]}"#.into(),
        "[(0.0, 0.0), (2.5, 0.0),\n (np.float64(2.5), 1.0), (4.0, 1.0),\n]".into(),
        "{'type': 'LineString', 'coordinates': ((0, 0), (2.5, 0), (2.5, 1), (4, 1))}".into(),
        "((0, 0), (2.5, 0), (2.5, 1), (4, 1))".into(),
        plain.replace('\n', "\n\n"),
        plain.replace('\n', "\r\r\n"),
        plain.replace("2.5,1", "// the corner\n2.5,1"),
        plain.replace("4,1", "\n4,1"),
        format!("ref,x,y\n{}", rows("#i,x,y", ".")),
        "R2.5,U1,R1.5".into(),
        "moves\nr 2.5\nu 1\nr 1.5\n".into(),
        "R2.5, U1,\nR1.5".into(),
        "LINESTRING (0 0, 2.5 0, 2.5 1, 4 1)".into(),
        "SRID=4326;linestring z(0 0 9,\n2.5 0 9,2.5 1 9,4 1 9)".into(),
        "WKT,name\n\"MULTILINESTRING ((0 0, 2.5 0, 2.5 1, 4 1))\",stairs (new)\n".into(),
    ]
    .map(String::into_bytes)
    .into();
    files.push(format!("\u{FEFF}{plain}").encode_utf16().flat_map(u16::to_be_bytes).collect());
    files.push(gzip(&plain));
    files.push([b"L\xE4nge\n", plain.as_bytes()].concat());
    for file in files {
        let output = snake(&file, "--pattern R2,U1,R0.25 --list");
        assert_eq!(
            output.stdout.replace(",name", "").replace(",stairs (new)", ""),
            format!("{HEADER}1,1,forward,0,0.5,0,2.75,1,false\n"),
            "{}\n{output:?}",
            String::from_utf8_lossy(&file)
        );
    }
}

#[test]
fn an_ambiguous_file_names_the_flag_that_settles_it() {
    let cases = [
        ("0\t0\n1,250\t0\n1,250\t1\n", "--decimal", "--decimal point", "1\n"),
        ("0\t0\n1,250\t0\n1,250\t1\n", "--decimal", "--decimal comma", "0\n"),
        ("0;0\n1.250;0\n1.250;1\n", "--decimal", "--decimal comma", "1\n"),
        ("5,0,0\n3,2,0\n4,2,1\n", "--columns", "--columns 2,3", "1\n"),
        ("a,north,east\n5,0,0\n3,0,2\n4,1,2\n", "--columns", "--columns east,north", "1\n"),
        ("R1,0,0\nR2,2,0\nR3,2,1\n", "--format points", "--format points", "1\n"),
        ("R2,U1\nR2,U1\n", "--format", "--format moves-per-line", "2\n"),
        ("R2,U2\nL2,U1\n", "--format", "--format moves", "2\n"),
        ("R 2,5\nU 1\n", "--decimal", "--decimal comma", "1\n"),
        ("0,1\n2,1\n2,3\n0,3\n", "--skip 1", "--skip 1", "1\n"),
        ("0,1\n2,1\n2,3\n0,3\n", "--skip 0", "--skip 0", "2\n"),
        ("R2, R2, R2", "--format turns", "--format turns", "2\n"),
        ("[[0. 0.]\n [2. 0.]\n [2. 1.]]", "--format points", "--format points", "1\n"),
    ];
    for (file, named, flags, count) in cases {
        snake(file, "--pattern R2,U1").refuses(&["shapes: ", "line ", named]);
        assert_eq!(snake(file, &format!("--pattern R2,U1 {flags}")).ok(), count, "{file}");
    }
    assert_eq!(snake("0,1\n0,0\n2,0\n2,1\n0,1\n", "--pattern R2,U1").ok(), "2\n");
    assert!(!snake("[(0, 0), (2, 0)", "--pattern R2,U1").exits(2).stderr.contains("--format"));
    for flag in ["--tolerance", "--grid"] {
        snake("R2,U1", &format!("--pattern R2,U1 {flag} 1,000"))
            .refuses(&["ambiguous", "1000 or 1.000"]);
    }
    assert_eq!(snake("R2,U1,R2", "--pattern R2,U1.5,R2 --tolerance 0,500").ok(), "1\n");
}

#[test]
fn a_bad_file_names_the_line_and_the_cause() {
    let cases = [
        ("x,y\r\n\r\n0,0\r\n\r\n1,1\r\n", "line 5", "diagonal"),
        ("0 O\n1 0\n1 1\n", "line 1", "`O` is not a number"),
        ("x,y\n0,0\n1,\n1,1\n", "line 3", "has no y"),
        ("0,0\n1,0\n1,NaN\n", "line 3", "`NaN` is not a number"),
        ("0,0\n1,0\n1,1,5\n", "line 3", "3 values"),
        ("0 0\n1e99999 0\n", "line 2", "overflows"),
        ("0 0\n1000 0\n1000 0.000000001\n", "line 2", "--grid"),
        ("0 0\n1e60 0\n1e60 1\n", "line 2", "--grid"),
        ("[[0,0],\n[1,0],\n[2,2]]", "line 3", "diagonal"),
        ("[[0,0],\n[1,0]", "line 2", "JSON"),
        ("R2\nU1\nX4\n", "line 3", "not a move"),
        ("R2\nL1\n", "line 2", "doubles back"),
        ("POLYGON ((0 0, 1 0,\n1 1, 0 2, 0 0))", "line 2", "diagonal"),
        ("LINESTRING (0 0, 1 0)\nLINESTRNG (0 0, 1 0)", "line 2", "LINESTRNG"),
        ("LINESTRING (0 0, 1 0)\nLINESTRING (0 0, 1 0", "line 2", "closing"),
        ("POINT (1 2)", "line 1", "POINT"),
        ("3 4\n", "line 1", "too few points"),
        ("0,0\n1,0\n1,(3)\n", "line 3", "`(3)` is not a number"),
        ("#DIV/0!,0\n1,0\n1,1\n", "line 1", "--skip 1"),
        ("", "shapes", "no points"),
    ];
    for (file, line, cause) in cases {
        snake(file, "--pattern R1,U1").refuses(&[line, cause]);
    }
    snake("R1,U1", "--pattern R5").refuses(&["needs a corner"]);
    snake("R1,U1", "--pattern missing.csv").refuses(&["missing.csv", "no such file"]);
    snake("R1,U1", "--pattern R1,U1 --grid 0").refuses(&["more than 0"]);
    snake("R1,U1", "--pattern R1,U1 --closed").refuses(&["back to the start", "diagonal"]);
    snake("R1,U1", "--pattern R1,U1 --plot found.gif").refuses(&[".svg or .png"]);
    snake("R2\nU1\nL1\nD2\n", "--pattern R1,U1 --strict").refuses(&[
        "segment 1",
        "segment 4",
        "line 4",
    ]);
}

#[test]
fn decimals_are_exact_and_a_grid_snaps() {
    assert_eq!(snake("0 0.1\n1 0.1\n1 0.3\n2 0.3\n", "--pattern R1,U0.2,R1").ok(), "1\n");
    assert_eq!(
        snake("0 0.1\n1 0.1\n1 0.3000001\n2 0.3000001\n", "--pattern R1,U0.2,R1").ok(),
        "0\n"
    );
    let saved_by_numpy = "0 1.000000000000000056e-01\n1 0.10000000000000001\n\
        1 2.999999999999999889e-01\n2 0.299999999999999988897769753748434595763683319091796875\n";
    assert_eq!(snake(saved_by_numpy, "--pattern R1,U0.2,R1").ok(), "1\n");
    // Doubles could hold these too, but they are meant as they are written.
    for [low, high] in [
        ["1152921504606846976", "1152921504606846977"],
        ["100000000000000.09", "100000000000001.09"],
    ] {
        let far = format!("0 {low}\n1 {low}\n1 {high}\n2 {high}\n");
        assert_eq!(snake(far, "--pattern R1,U1,R1").ok(), "1\n");
    }
    let noisy =
        "0 1.000000000000000056e-01\n1 0.1\n1 0.30000000000000004\n2 2.999999999999999889e-01\n";
    snake(noisy, "--pattern R1,U0.2,R1").refuses(&["--grid"]);
    assert_eq!(snake(noisy, "--pattern R1,U0.2,R1 --grid 0.05").ok(), "1\n");
    assert_eq!(snake("0 0\n6e12 0\n6e12 3e12\n", "--pattern R3e12,U3e12").ok(), "1\n");
}

#[test]
fn outlines_holes_and_many_shapes() {
    let file = "MULTIPOLYGON (((0 0, 9 0, 9 9, 0 9, 0 0), (1 1, 1 2, 3 2, 3 1, 1 1)), ((20 0, 21 0, 21 2, 20 2, 20 0)))\nLINESTRING EMPTY\nLINESTRING (0 0, 1 0, 1 1)";
    assert_eq!(snake(file, "--pattern R1,U1").ok(), "13\n");
    assert_eq!(snake(file, "--pattern R2,U1,L2,D1").ok(), "2\n");
    assert_eq!(snake("0 0\n2 0\n2 1\n0 1\n", "--pattern R1,U1").ok(), "2\n");
    assert_eq!(snake("0 0\n2 0\n2 1\n0 1\n", "--pattern R1,U1 --closed").ok(), "4\n");
}

#[test]
fn a_plot_stays_small() {
    let sandbox = Sandbox::new();
    for family in ["Hilbert", "Spiral", "RandomSnake(lengths:9)"] {
        sandbox
            .pipe(
                "snake --plot big.svg",
                sandbox.run(&format!("generate {family} -n 100000 -m 8")).ok(),
            )
            .ok();
        let svg = sandbox.read("big.svg");
        assert!(
            svg.len() < 1_000_000 && svg.contains("#D55E00") && svg.contains("Pattern"),
            "{family}: {}",
            svg.len()
        );
    }
    sandbox
        .pipe(
            "snake --pattern R1,U1 --plot many.png",
            "POLYGON ((0 0, 2 0, 2 1, 0 1, 0 0))\n".repeat(3000),
        )
        .ok();
    assert!(std::fs::read(sandbox.path("many.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_plot_never_overwrites_its_input() {
    let sandbox = Sandbox::new();
    sandbox.write("moves.svg", "R1,U1");
    sandbox
        .run("snake moves.svg --pattern R1,U1 --plot ./moves.svg")
        .refuses(&["would be overwritten"]);
    sandbox.run("shapes classes moves.svg --plot moves.svg").refuses(&["would be overwritten"]);
    assert_eq!(sandbox.read("moves.svg"), "R1,U1");
}

#[test]
fn shapes_are_encoded_grouped_and_searched_for_repeats() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "f",
        "LINESTRING (0 0, 4 0, 4 -1, 6.5 -1)
        POLYGON ((0 0, 2 0, 2 1, 0 1, 0 0))
        LINESTRING (0 0, 4 0, 4 1, 6.5 1)
        POLYGON ((5 5, 5 7, 6 7, 6 5, 5 5))
        POLYGON ((0 0, 6 0, 6 3, 0 3, 0 0))",
    );
    assert!(sandbox.run("shapes encode f").ok().starts_with("4 R 1 L 2.5\n2 L 1 L 2 L 1 L\n"));
    let classes = |flags: &str| {
        let output = sandbox.run(&format!("shapes classes f {flags}")).ok();
        Vec::from_iter(output.lines().map(|line| Vec::from_iter(line.split(',').take(2)).join(",")))
            .join(" ")
    };
    assert_eq!(classes("--plot sheet.svg"), "count,shape 2,2 1,1 1,3 1,5");
    assert_eq!(classes("--mirror --scale"), "count,shape 3,2 2,1");
    assert!(sandbox.read("sheet.svg").contains("5 shapes in 4 classes"));
    assert_eq!(
        sandbox.pipe("shapes repeats", "R1,U2,R3,U9,R1,U2,R3").ok(),
        "segments: 3\nshape 1, segment 1, at (0, 0), forward\nshape 1, segment 5, at (4, 11), forward\n"
    );
    assert_eq!(sandbox.pipe("shapes repeats", "R1,U2").ok(), "segments: 0\n");
    sandbox.pipe("snake --skip 1", "").refuses(&["--pattern"]);
}

#[test]
fn scaled_and_tolerant_copies_are_counted_listed_and_drawn() {
    let stairs = "LINESTRING (0 0, 9 0, 9 3, 12 3)\nLINESTRING (0 0, 2 0, 2 2.1, 4 2.1)";
    let search = |flags: &str| snake(stairs, &format!("--pattern R2,U2,R2 {flags}"));
    assert_eq!(search("").ok(), "0\n");
    for algorithm in ["auto", "suffix-array", "aho-corasick", "naive-scaled"] {
        let list = search(&format!("--scale --list --plot found.svg -a {algorithm}")).ok();
        assert!(list.ends_with(",name,scale\n1,1,forward,0,0,0,12,3,false,line 1,1.5\n"), "{list}");
    }
    for algorithm in ["auto-tolerant", "naive-tolerant"] {
        for (tolerance, count) in [("0", "0\n"), ("0.099", "0\n"), ("0.1", "1\n"), ("1e30", "2\n")]
        {
            assert_eq!(search(&format!("--tolerance {tolerance} -a {algorithm}")).ok(), count);
        }
    }
    search("--scale --tolerance 1").refuses(&["cannot be used with"]);
    search("--tolerance -1").refuses(&["less than 0"]);
    search("--tolerance 1 -a kmp").refuses(&["kmp does not search snakes with a tolerance"]);
    snake(stairs, "--pattern R1,U1 --scale").refuses(&["two corners"]);
}

#[test]
fn a_library_of_patterns_gives_a_count_for_each() {
    let sandbox = Sandbox::new();
    sandbox
        .write("f", "POLYGON ((0 0, 4 0, 4 2, 0 2))")
        .write("library", "R1,U2,L1\nR2,U1,L2,D1\nR4,U2,L4,D2\n");
    let search = |flags: &str| sandbox.run(&format!("snake f --patterns library {flags}")).ok();
    assert_eq!(search(""), "pattern,count\n1,2\n2,0\n3,1\n");
    assert_eq!(search("--scale"), "pattern,count\n1,4\n2,1\n3,1\n");
    assert_eq!(search("--tolerance 2"), "pattern,count\n1,4\n2,1\n3,1\n");
    assert!(
        search("--list --plot found.svg")
            .contains("mirrored,pattern\n1,1,forward,0,3,0,3,2,false,1\n")
    );
    assert!(sandbox.read("found.svg").contains("Pattern 1, the commonest"));
    sandbox.run("snake f --pattern library --format moves-per-line").refuses(&["--patterns"]);
}

#[test]
fn scaled_and_tolerant_search_are_tasks_of_the_lab() {
    let sandbox = Sandbox::new();
    let families =
        "RandomSnake(lengths: 3)|Zoom|LateOutlier|Jitter|Hilbert|Fibonacci, alphabet: Turns";
    let workloads = String::from_iter(families.split('|').flat_map(|family| {
        ["Scaled", "Tolerant, tolerance: [0, 1]"]
            .map(|model| format!("(family: {family}, model: {model}, n: [300], m: [4, 9]),"))
    }));
    sandbox.experiment(&format!(r#"algorithms: ["naive-scaled", "z", "naive-tolerant", "auto-tolerant"], workloads: [{workloads}]"#));
    sandbox.run("run e.ron --out r").ok();
    assert_eq!(sandbox.column("r", "status"), ["ok"; 6 * 2 * 3 * 2]);
    assert!(sandbox.rows("r").iter().any(|row| row["tolerance"] == "1" && row["matches"] != "0"));
    sandbox.run("check --task scaled -a auto,naive-scaled").says(&["pass"]).ok();
    sandbox.run("check --task tolerant").says(&["auto-tolerant: pass"]).ok();
    for (fields, cause) in [
        ("tolerance: [1]", "Tolerant"),
        ("model: Tolerant", "`tolerance`"),
        ("model: Fuzzy", "Exact, Scaled"),
    ] {
        sandbox
            .experiment(&format!("workloads: [(family: Zoom, n: [9], m: [4], {fields})]"))
            .run("run e.ron")
            .refuses(&[cause]);
    }
}
