//! The report of a run that has only indexes: time against space, and rankings by search time.

use crate::answers::rewrite;
use crate::plugin_tasks::variant;
use crate::stored_runs::set_time;
use crate::support::Sandbox;

/// The plugin takes 8 + S / 100 bits for each symbol. `suffix-array` searches fastest and builds slowest.
fn indexes() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("own.c", variant("index.c", &[])).experiment(
        r#"algorithms: ["suffix-array"], workloads: [
        (family: Random(sigma: [2, 4]), n: 800, m: 20, answer: Count),
        (family: Random(sigma: [2, 4]), n: 800, m: 3, answer: Positions)]"#,
    );
    let plugins =
        "--plugin own.c(S=[400,100,200]) --plugin own.c(F=[0,1],S=[300,500]) --plugin own.c";
    sandbox.run(&format!("run e.ron --out run {plugins}")).ok();
    rewrite(&sandbox, "run", |row| {
        let is_array = row["algorithm"] == "suffix-array";
        let (build, search) = if is_array { (50_000, 1000) } else { (500, 2000) };
        set_time(row, search.into());
        row.insert("prepare_ns".into(), build.to_string());
        row.insert("prepare_samples_ns".into(), format!("{build} ").repeat(6));
        row.insert("total_ns".into(), (build + search).to_string());
        if let Ok(more) = row["S"].parse::<u64>() {
            row.insert("index_bytes".into(), (800 + more).to_string());
        }
    });
    sandbox
}

#[test]
fn the_values_of_one_parameter_are_one_curve_in_the_order_of_x() {
    let sandbox = indexes();
    let plot = "plot run --kind pareto --x bits --y search --where answer=Count --where sigma=2";
    sandbox.run(&format!("{plot} --out f.tex")).ok();
    let figure = sandbox.read("f.tex").replace("{*}", "*");
    for (name, marks) in [
        ("own(S=*)", "{(9,2000) (10,2000) (12,2000)};"),
        ("own(F=0,S=*)", "{(11,2000) (13,2000)};"),
        ("own(F=1,S=*)", "{(11,2000) (13,2000)};"),
        ("own", "{(8,2000)};"),
    ] {
        let curve = figure.lines().skip_while(|line| *line != format!("% {name}")).nth(1);
        assert!(curve.is_some_and(|curve| curve.ends_with(marks)), "{name} in {figure}");
    }
    sandbox
        .run(&format!("{plot} --rename own(S=100)=least --rename own(S=*)=rest --out f.tex"))
        .ok();
    assert!(sandbox.read("f.tex").contains("{(10,2000) (12,2000)};"));
}

#[test]
fn indexes_are_ranked_by_search_time_and_drawn_against_space() {
    let sandbox = indexes();
    sandbox.run("report run").exits(0).says(&["Search time without building"]);
    let ranking = sandbox.read("run/tables/ranking-bytes-when-counting.md");
    for line in
        ["| 1 | **suffix-array** | **1.00×** | 1.00× | 2 |", "| own | 2.00× | 0.0100× | 0 |"]
    {
        assert!(ranking.contains(line), "{line} in {ranking}");
    }
    let page = sandbox.read("run/index.html");
    assert!(page.contains("suffix-array is fastest in search time"));
    assert!(page.contains("is built in 0.0100× the leader"));
    assert!(page.contains(" own(F=1,S=300): 11, 2 µs"));
    assert!(!page.contains("--x n "));

    let mut commands = page.split(r#"<code class="command">needlework plot . "#).skip(1);
    for (file, measure, answer) in
        [("overview", "search", "Count"), ("overview-when-locating", "occurrence", "Positions")]
    {
        let options =
            format!("--kind pareto --x bits --y {measure} --where answer={answer} --facet family");
        assert!(
            commands.any(|command| command.replace('\'', "").starts_with(&options)),
            "{options}"
        );
        sandbox.run(&format!("plot run {options} --out f.svg")).ok();
        assert_eq!(sandbox.read("f.svg"), sandbox.read(&format!("run/plots/{file}.svg")));
    }
    assert!(sandbox.path("run/plots/random-sigma-4-on-bytes-when-locating-space.svg").exists());
}
