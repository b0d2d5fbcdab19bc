//! `plot` and `table`, held to the rows that they are drawn from.

use crate::stored_runs::{copy, set_time};
use crate::support::{Row, Sandbox, fixture};

const ONE_CURVE: &str = "--where family=LastDiffers --where n=2000";

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

fn csv(sandbox: &Sandbox, arguments: &str) -> Vec<Row> {
    let text = sandbox.run(&format!("table --format csv {arguments}")).ok();
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

/// A run of sweeps, whose times are replaced by `time`, in nanoseconds for each of its 2 patterns.
fn swept(time: impl Fn(&Row) -> f64) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.experiment(
        r#"algorithms: ["wfr(q=2..4)", "kmp", "z"],
        workloads: [(family: Random(sigma: [2, 16]), n: [400], m: [3, 8, 32], patterns: [2])]"#,
    );
    sandbox.run("run e.ron --out run").ok();
    let mut rows = sandbox.rows("run");
    let mut table = csv::Writer::from_path(sandbox.path("run/results.csv")).unwrap();
    table.write_record(rows[0].keys()).unwrap();
    for row in &mut rows {
        if row["status"] == "ok" {
            set_time(row, 2.0 * time(row));
        }
        table.write_record(row.values()).unwrap();
    }
    sandbox
}

/// The best q is 2, 3 and 4 as m grows, and kmp ties with z.
fn designed_time(row: &Row) -> f64 {
    let best_q = number(row, "m").log2().floor() / 2.0 + 1.5;
    row["q"]
        .parse()
        .map_or(3000.0, |q: f64| 4000.0 * (q - best_q).abs() + 32_000.0 / number(row, "m"))
}

#[test]
fn tables_and_figures_hold_the_numbers_of_the_results() {
    let sandbox = swept(|row| 1000.0 + number(row, "reads"));
    let rows = sandbox.rows("run");
    type Expected = fn(&Row) -> f64;
    let measures: [(&str, Expected); 6] = [
        ("total", |row| number(row, "total_ns") / 2.0),
        ("search", |row| number(row, "search_ns") / 2.0),
        ("prepare", |row| number(row, "prepare_ns") / 2.0),
        ("throughput", |row| 800.0 / number(row, "total_ns")),
        ("reads", |row| number(row, "reads") / 800.0),
        ("memory", |row| number(row, "peak_bytes")),
    ];
    for (measure, expected) in measures {
        let table = csv(&sandbox, &format!("run --columns m --where sigma=2 --value {measure}"));
        sandbox
            .run(&format!(
                "plot run --x m --where sigma=2 --y {measure} --y-scale linear --out f.tex"
            ))
            .ok();
        let figure = sandbox.read("f.tex");
        for row in rows.iter().filter(|row| row["sigma"] == "2") {
            let line = table.iter().find(|line| line["algorithm"] == row["algorithm"]).unwrap();
            let value =
                if row["status"] == "ok" { expected(row).to_string() } else { String::new() };
            assert_eq!(line[&row["m"]], value, "{measure}: {row:?}");
            let curve = figure
                .lines()
                .skip_while(|line| *line != format!("% {}", row["algorithm"]))
                .nth(1)
                .unwrap();
            let point = if value.is_empty() {
                "(nan,nan)".into()
            } else {
                format!("({},{value})", row["m"])
            };
            assert!(curve.contains(&point), "{point} in {curve}");
        }
    }
}

#[test]
fn the_standard_table_marks_the_best_q_and_the_ties() {
    let sandbox = swept(designed_time);
    let table =
        |more: &str| sandbox.run(&format!("table run --columns m --where sigma=2 {more}")).ok();
    let markdown = table("--best WFR=wfr*");
    for line in [
        "time per pattern in µs",
        "| WFR | 10.7<sup>2</sup> | 4.00<sup>3</sup> | **1.00**<sup>4</sup> |",
        "| kmp | **3.00** | **3.00** | 3.00 |",
        "| z | **3.00** | **3.00** | 3.00 |",
    ] {
        assert!(markdown.contains(line), "{line} in {markdown}");
    }
    assert!(table("--best WFR=wfr* --format latex").contains(r"\textbf{1.00}\textsuperscript{4}"));
    assert!(table("--only wfr(q=3..4) --rename wfr(q=4)=Four").contains("| Four | declined |"));
    assert!(
        table("--best WFR=wfr* --only z --relative-to WFR")
            .contains("| z | **0.281** | **0.750** | 3.00 |")
    );
    assert!(
        table("--value throughput --only wfr,z").contains("| z | **0.133** | **0.133** | 0.133 |")
    );
}

#[test]
fn a_parameter_is_an_axis_and_a_facet() {
    let sandbox = swept(designed_time);
    let by_q = sandbox
        .run("table run --columns q --facet sigma --where m=32 --without z --format csv")
        .ok();
    assert_eq!(
        by_q.lines().take(3).collect::<Vec<_>>(),
        ["sigma,algorithm,2,3,4", "2,wfr,9000,5000,1000", "2,kmp,3000,3000,3000"]
    );
    let ratios = csv(
        &sandbox,
        "run --columns q --where m=32 --where sigma=2 --only wfr --relative-to wfr(q=4)",
    );
    assert_eq!([&ratios[0]["2"], &ratios[0]["4"]], ["9", "1"]);

    sandbox.run("plot run --kind winners --x m --rows sigma --out map.svg").ok();
    let map = sandbox.read("map.svg");
    assert_eq!([map.matches("\ntie\n").count(), map.matches("\n3.00×\n").count()], [4, 2]);
    sandbox.run("plot run --kind pareto --where m=32 --where sigma=2 --out front.tex").ok();
    let front = sandbox.read("front.tex");
    let front = front.lines().skip_while(|line| *line != "% Pareto front").nth(1).unwrap();
    assert!(
        front.contains(",3000)") && front.ends_with(",1000)};") && !front.contains(",5000)"),
        "{front}"
    );

    sandbox.run("report run").ok();
    for plot in ["overview", "random-sigma-on-bytes-time-sigma", "random-sigma-2-on-bytes-time-q"] {
        assert!(sandbox.path(&format!("run/plots/{plot}.svg")).exists(), "{plot}");
    }
}

#[test]
fn a_bad_query_is_refused_with_the_choices() {
    let sandbox = swept(designed_time);
    for (arguments, parts) in [
        ("table run --columns m", &["several cases", "`sigma` (2, 16)"][..]),
        ("table run --columns sigma", &["--where m=VALUE", "3, 8, 32"]),
        ("table run --columns size", &["no column `size`", "n, m, patterns, sigma, q"]),
        ("table run --columns m --where sigma=3", &["selects nothing", "2, 16"]),
        ("table run --columns m --where sigma=2 --only kpm", &["kpm selects nothing", "kmp"]),
        (
            "table run --columns m --where sigma=2 --value speed",
            &["no measure `speed`", "throughput"],
        ),
        ("table run --columns m --where sigma=2 --best kmp=wfr*", &["a name of its own"]),
        ("table run --columns m --where sigma=2 --relative-to wfr", &["needs one of"]),
        ("table run --columns m --where sigma=2 --rename x=y", &["there is no `x`"]),
        ("table run --columns m --facet m", &["two axes"]),
        ("plot run --where sigma=2 --out f.svg", &["give --x"]),
        ("plot run --x m --where sigma=2 --y total,speed --out f.svg", &["no measure `speed`"]),
        (
            "plot run --x m --where sigma=2 --y total,reads --y-limits 1..2 --out f.svg",
            &["one measure"],
        ),
        ("plot run --kind pareto --y total,reads --out f.svg", &["only --kind curves"]),
        ("plot run --x m --where sigma=2 --out f.gif", &[".svg, .png, .pdf or .tex"]),
        ("plot run --x m --where sigma=2 --y-limits 5..1 --out f.svg", &["LOW under HIGH"]),
        ("plot run --x m --where sigma=2 --y-limits 0..9 --y-scale log --out f.svg", &["above 0"]),
        ("plot run --x m --where sigma=2 --width 8.5 --out f.svg", &["8.5cm"]),
        ("plot run --x m --where sigma=2 --width 3cm --out f.svg", &["at least 4cm"]),
    ] {
        sandbox.run(arguments).refuses(parts);
    }
}

#[test]
fn runs_of_the_first_release_stand_side_by_side() {
    let sandbox = Sandbox::new();
    copy(&sandbox, "old", |row| set_time(row, 4000.0));
    copy(&sandbox, "new", |row| set_time(row, 1000.0));
    let table = csv(&sandbox, &format!("old v2=new --columns m --only kmp {ONE_CURVE}"));
    assert_eq!(
        Vec::from_iter(table.iter().map(|line| (&*line["algorithm"], &*line["8"]))),
        [("kmp (old)", "4000"), ("kmp (v2)", "1000")]
    );
    let table = csv(&sandbox, &format!("old new --columns run --only kmp --where m=8 {ONE_CURVE}"));
    assert_eq!([&table[0]["old"], &table[0]["new"]], ["4000", "1000"]);

    // It has no column `sigma`, and its families' names give one.
    let mut command = sandbox.command("table --columns sigma --facet alphabet");
    assert!(command.arg(fixture("format-1-every-task")).output().unwrap().status.success());
}

#[test]
fn a_figure_has_the_look_that_is_asked_for() {
    let sandbox = Sandbox::new();
    copy(&sandbox, "run", |_| ());
    let look = "--width 8.5cm --no-title --x-label <b>$x_1 --rename kmp=Кнут&Co --y-limits ..1e9";
    sandbox
        .run(&format!(
            "plot run --x m {ONE_CURVE} {look} --out f.svg --out f.png --out f.pdf --out f.tex"
        ))
        .ok();
    let svg = sandbox.read("f.svg");
    assert!(
        svg.contains("width=\"240.9pt\"")
            && svg.contains("&lt;b&gt;$x_1")
            && svg.contains("Кнут&amp;Co")
    );
    assert!(!svg.contains("against") && svg.contains("\n1 s\n"));
    assert!(sandbox.read("f.tex").contains(r"\textless{}b\textgreater{}\$x\_1"));
    assert!(sandbox.read("f.tex").contains(r"\needleworkchar{К}{041A}"));
    let bytes = |name: &str| std::fs::read(sandbox.path(name)).unwrap();
    assert_eq!(bytes("f.png")[16..20], 963u32.to_be_bytes());
    assert!(
        bytes("f.pdf").starts_with(b"%PDF")
            && String::from_utf8_lossy(&bytes("f.pdf")).contains("/FontFile2")
    );
}

#[test]
fn one_outlier_does_not_flatten_the_others() {
    let sandbox = swept(|row| if row["algorithm"] == "z" { 1e9 } else { designed_time(row) });
    sandbox.run("plot run --x m --where sigma=2 --out f.svg").ok();
    let svg = sandbox.read("f.svg");
    assert!(svg.contains("z (not drawn: above the scale)") && !svg.contains(" ms\n"));
}

#[test]
fn measures_stand_side_by_side_each_with_its_axis_and_its_outlier() {
    let sandbox = swept(|row| if row["algorithm"] == "z" { 1e9 } else { designed_time(row) });
    let curves = |measures: &str| {
        let options = "--x m --facet sigma --only kmp,z --out f.tex";
        sandbox.run(&format!("plot run --y {measures} {options}")).ok();
        let figure = sandbox.read("f.tex");
        let data = figure.split("% z\n").skip(1).map(|rest| rest.lines().next().unwrap());
        Vec::from_iter(data.map(|line| line.split_once("coordinates").unwrap().1.to_string()))
    };
    let (times, reads) = (curves("total"), curves("reads"));
    assert_eq!(
        curves("total,reads"),
        [&times[0], &reads[0], &times[1], &reads[1]].map(String::clone)
    );

    sandbox.run("plot run --x m --where sigma=2 --y total,reads --out f.svg").ok();
    let svg = sandbox.read("f.svg");
    assert!(
        svg.contains("\nreads per symbol\n") && svg.contains(" ms\n") && !svg.contains("the scale")
    );
}

#[test]
fn a_legend_names_the_points_that_are_missing() {
    let sandbox = Sandbox::new();
    sandbox.experiment(
        r#"algorithms: ["kmp", "wfr(q=[4, 6])", "hash-q(q=[1, 2, 5, 7])"],
        workloads: [(family: AllEqual, n: 99, m: [1, 2, 3, 5]), (family: LastDiffers, n: 99, m: [5])]"#,
    );
    sandbox.run("run e.ron --out run").ok();
    let figure = |options: &str| {
        sandbox.run(&format!("plot run --y reads {options} --width 25cm --out f.svg")).ok();
        sandbox.read("f.svg")
    };
    let at_5 = "--where family=AllEqual --where m=5";
    for (options, line) in [
        ("--x m --facet family", "wfr(q=4) (no point at m = 1 to 3 in AllEqual: declined)"),
        ("--x m --facet family --only kmp,wfr*", "Not drawn: wfr(q=6) (declined)."),
        (
            &format!("--x q {at_5}"),
            "wfr (no point at q = 1, 2, 5 and 7: not run; at q = 6: declined)",
        ),
        (&format!("--kind pareto {at_5}"), "wfr(q=*) (no point at * = 6: declined)"),
    ] {
        let svg = figure(options);
        assert!(svg.contains(line), "{line} in {svg}");
    }
}

#[test]
fn the_csv_names_the_best_member_of_a_group() {
    let table = csv(&swept(designed_time), "run --columns m --where sigma=2 --best WFR=wfr*");
    let members = ["3", "8", "32"].map(|m| &table[0][&format!("algorithm at {m}")]);
    assert_eq!(members, ["wfr(q=2)", "wfr(q=3)", "wfr(q=4)"]);
}

#[test]
fn a_curve_ends_where_it_leaves_the_frame() {
    let sandbox = swept(|row| 1000.0 * number(row, "m"));
    let look = "--x-scale linear --y-scale linear --x-limits 0..32 --y-limits 4000..16000";
    sandbox.run(&format!("plot run --x m --where sigma=2 --only kmp {look} --out f.svg")).ok();
    let svg = sandbox.read("f.svg");
    // A path gives each corner from the one before.
    let line_in = |colour: &str| -> Vec<f64> {
        let end = format!(r#"" fill="none" stroke="{colour}""#);
        let path = svg.split_once(&end).unwrap().0.rsplit('M').next().unwrap();
        let mut line =
            Vec::from_iter(path.split(['l', ' ', ',']).map(|own| own.parse::<f64>().unwrap()));
        (2..line.len()).for_each(|i| line[i] += line[i - 2]);
        line
    };
    let [left, top, right, _, _, bottom, ..] = line_in("#555555")[..] else { panic!("{svg}") };
    let [x0, y0, .., x1, y1] = line_in("#CC79A7")[..] else { panic!("{svg}") };
    // The file rounds its lengths to tenths.
    assert!((y0 - bottom).abs() < 0.15 && (y1 - top).abs() < 0.15, "{svg}");
    assert_eq!([x0, x1].map(|x| (32.0 * (x - left) / (right - left)).round()), [4.0, 16.0]);
}

#[test]
fn the_leaders_are_drawn_and_the_page_can_redraw_its_figures() {
    let sandbox = Sandbox::new();
    sandbox
        .write("it's", "abcabcabcabd")
        .experiment(r#"workloads: [(family: Corpus("it's"), m: [2, 4])]"#);
    sandbox.run("run e.ron --out .").ok();
    let (plot, page) =
        (sandbox.read("plots/corpus-it-s-on-bytes-time-m.svg"), sandbox.read("index.html"));
    let algorithms = sandbox.rows(".").len() / 2;
    assert!(plot.contains(&format!("\n{} others", algorithms - 8)));

    if cfg!(unix) {
        let mut commands = page
            .split("<code class=\"command\">needlework ")
            .skip(1)
            .map(|rest| rest.split('<').next().unwrap());
        let command = commands.find(|command| command.ends_with("time-m.pdf")).unwrap();
        sandbox.run_under(":", &(command.replace("&quot;", "\"") + " --out again.svg")).ok();
        assert_eq!(sandbox.read("again.svg"), plot);
    }
}

#[test]
fn a_large_latex_table_is_split() {
    let sandbox = Sandbox::new();
    sandbox
        .experiment(r#"algorithms: ["kmp"], workloads: [(family: AllEqual, n: [99], m: 1..40)]"#)
        .run("run e.ron --out run")
        .ok();
    let parts = |text: &str| text.matches(r"\begin{tabular}").count();
    let table = |width: &str| {
        sandbox.run(&format!("table run --columns m --value reads --format latex {width}")).ok()
    };
    assert!(parts(&table("--width 4cm")) > parts(&table("")));
    assert!(parts(&table("")) > 2 && parts(&table("--width 60cm")) == 1);
    assert_eq!(table("").matches(r"\textbf").count(), 40);
    assert!(parts(&sandbox.read("run/tables/results.tex")) >= 4);
}
