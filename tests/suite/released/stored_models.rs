//! A run that the second release stored, with every model, sweeps, pieces and data files in it.

use crate::support::{Sandbox, fixture};

/// The run is in `whole`, and `started` has only its first row.
fn stored() -> Sandbox {
    let sandbox = Sandbox::new();
    let read =
        |name: &str| std::fs::read_to_string(fixture("format-1-every-model").join(name)).unwrap();
    for name in ["experiment.ron", "data/words.txt", "data/list.txt", "data/reads.fa"] {
        sandbox.write(name, read(name));
    }
    for (dir, lines) in [("whole", usize::MAX), ("started", 2)] {
        let rows: String = read("results.csv").split_inclusive('\n').take(lines).collect();
        sandbox.write(&format!("{dir}/run.json"), read("run.json"));
        sandbox.write(&format!("{dir}/results.csv"), rows);
    }
    sandbox
}

#[test]
fn report_plot_and_diff_open_it() {
    let sandbox = stored();
    sandbox.run("report whole --out copy").exits(0).says(&[
        "Ranking on bytes with mismatches",
        "Ranking on bytes with edits",
        "Ranking on snakes at any scale",
        "Ranking on snakes with a tolerance",
    ]);
    assert_eq!(sandbox.rows("copy"), sandbox.rows("whole"));
    for plot in [
        "random-sigma-on-bytes-time-sigma",
        "random-sigma-2-on-bytes-time-q",
        "noisyperiod-on-bytes-with-edits-time-errors",
        "jitter-with-a-tolerance-time-tolerance",
    ] {
        assert!(sandbox.path(&format!("copy/plots/{plot}.svg")).exists(), "{plot}");
    }
    sandbox.run("plot whole --x errors --where family=NearMisses --out errors.svg").ok();
    assert!(sandbox.read("errors.svg").contains("shift-add"));
    sandbox.run("diff whole whole").exits(0).says(&["0 changes", "of 31 shared"]);
}

#[test]
fn resume_gives_the_same_answers() {
    let sandbox = stored();
    sandbox.run("run experiment.ron --data data --resume --out started").ok();
    let answers = |dir: &str| {
        let columns = ["case", "algorithm", "status", "matches", "pieces", "errors", "sigma", "q"];
        Vec::from_iter(sandbox.rows(dir).iter().map(|row| columns.map(|name| row[name].clone())))
    };
    assert_eq!(answers("started"), answers("whole"));
    let (resumed, stored) = (sandbox.rows("started"), sandbox.rows("whole"));
    assert!(stored[0].iter().all(|(column, cell)| resumed[0][column] == *cell));
}
