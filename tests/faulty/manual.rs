//! The commands that the README and the docs show, run on small inputs so that they cannot go stale.
//!
//! A page's `sh` and `console` blocks run in order, in one folder. Each command must exit with 0,
//! and print what a `console` block shows. The experiments that are shown must be valid.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::sandbox;
use crate::support::{AS_CLI, Output, Sandbox, fixture};

/// Tells this executable to be the example, which the manual has its reader start from.
pub const AS_EXAMPLE: &str = "NEEDLEWORK_TEST_AS_EXAMPLE";

/// Cuts the long studies short, and stands in for the tools that the manual only borrows.
const SHELL: &str = r#"
needlework() {
    case "$*" in
        *--steps* | *--max-m*) ;;
        hunt*) set -- "$@" --steps 3 ;;
        check*) set -- "$@" --max-m 3 ;;
    esac
    "$PROGRAM" "$@"
}
cargo() { if [ "$1" = run ]; then shift 3; needlework "$@"; fi; }
"#;

/// It takes the place of every experiment that is named, as a file wins over a bundled one.
const EXPERIMENT: &str = r#"Experiment(sample_ms: 0, algorithms: ["kmp", "auto"],
    workloads: [(family: Random(sigma: 4), n: [30000], m: [8, 64])])"#;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(root().join(path)).unwrap()
}

fn children(dir: &str) -> Vec<PathBuf> {
    std::fs::read_dir(root().join(dir))
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path())
        .collect()
}

/// A folder with a small stand-in for each file that the manual names.
fn readers_folder(page: &str) -> Sandbox {
    let sandbox = sandbox();
    let plugin = read("examples/plugin/sentinel.c");
    for name in
        ["examples/plugin/sentinel.c", "smart/source/algos/epsm.c", "HashChain/src/HashChain/hc3.c"]
    {
        sandbox.write(name, &plugin);
    }
    sandbox.write("mine.c", &plugin);
    sandbox.write("examples/plugin/counting.c", read("examples/plugin/counting.c"));
    let letters = String::from_iter((0..2000usize).map(|i| ['A', 'C', 'G', 'T'][i * i / 7 % 4]));
    for name in ["genome.fa.gz", "data/ecoli.fa.gz"] {
        sandbox.write(name, format!(">a\n{letters}\n"));
    }
    sandbox.write("data/bible.txt", &letters);
    sandbox.write("outlines.wkt", std::fs::read(fixture("shapes/qgis-z.wkt")).unwrap());
    sandbox.write("experiments/quick.ron", EXPERIMENT);
    for line in run("needlework experiments", &sandbox).ok().lines() {
        let name = line.split(' ').next().unwrap();
        if page.contains(&format!("run {name}")) {
            sandbox.write(name, EXPERIMENT);
        }
    }
    sandbox
}

fn copy_stored_run(name: &str, sandbox: &Sandbox, folder: &str) {
    for file in ["run.json", "results.csv"] {
        sandbox.write(
            &format!("{folder}/{name}/{file}"),
            read(format!("reports/reference/{name}/{file}")),
        );
    }
}

/// The bundled experiment that a command runs, if that needs data. Its stored run stands in for it.
fn with_data(command: &str) -> Option<&str> {
    let name = command.split_once("needlework run ")?.1.split(' ').next()?;
    root().join(format!("experiments/with-data/{name}.ron")).exists().then_some(name)
}

/// The language and the lines of each block of code.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

fn run(command: &str, sandbox: &Sandbox) -> Output {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{SHELL}{command}")]).current_dir(sandbox.path(""));
    shell.env("PROGRAM", std::env::current_exe().unwrap()).env(AS_EXAMPLE, "1").env_remove(AS_CLI);
    Output::of(shell, "")
}

/// Returns the number of commands that it ran.
fn follow(page: &str) -> usize {
    let (sandbox, mut count) = (readers_folder(page), 0);
    // A packaged crate has no reference report.
    let has_stored_runs = root().join("reports/reference").exists();
    if page.contains("reference report](../reports/reference/README.md), in whose folder") {
        if !has_stored_runs {
            return 0;
        }
        for run in children("reports/reference").iter().filter(|run| run.is_dir()) {
            copy_stored_run(run.file_name().unwrap().to_str().unwrap(), &sandbox, ".");
        }
    }
    for (language, lines) in blocks(page) {
        let steps: Vec<(&str, Option<&str>)> = match language {
            "sh" => lines.lines().map(|command| (command, None)).collect(),
            "console" => {
                let steps = lines.split("$ ").skip(1).map(|step| step.split_once('\n').unwrap());
                steps.map(|(command, shown)| (command, Some(shown))).collect()
            }
            "ron" if lines.contains("Experiment(") => {
                // An experiment is saved under the name in its first line, if it has one.
                let name = lines.strip_prefix("// ").and_then(|rest| rest.lines().next());
                let quick = lines
                    .replace("Experiment(", "Experiment(sample_ms: 0,")
                    .replace("patterns: [100]", "patterns: [1]");
                let name = name.unwrap_or("shown.ron");
                sandbox.write(name, quick);
                run(&format!("needlework run {name} --data data --dry-run"), &sandbox).ok();
                continue;
            }
            _ => continue,
        };
        for (command, shown) in steps {
            if let Some(name) = with_data(command) {
                if !has_stored_runs {
                    break;
                }
                copy_stored_run(name, &sandbox, "reports");
                continue;
            }
            // These need another program: Slurm, GNU parallel, Graphviz or Python.
            let is_foreign = ["slurm", "parallel ", "| dot", "python3"]
                .iter()
                .any(|word| command.contains(word));
            if is_foreign
                || !["needlework ", "cargo run"].iter().any(|word| command.contains(word))
                    && !command.starts_with("echo")
            {
                continue;
            }
            let is_cut_short = command.contains("--steps 5000");
            // Noise alone can make one of two real runs slower, so no change in time may count.
            let untimed = command.replace("needlework diff", "needlework diff --margin inf");
            let output = run(&untimed.replace("--steps 5000", "--steps 3"), &sandbox);
            assert_eq!(output.code, 0, "{command}\n{output:#?}");
            assert!(
                is_cut_short || shown.is_none_or(|shown| shown == output.stdout),
                "{command}\n{output:#?}"
            );
            count += 1;
        }
    }
    count
}

fn pages() -> Vec<PathBuf> {
    let pages = children("docs").into_iter().filter(|path| path.extension() == Some("md".as_ref()));
    pages.chain([root().join("README.md")]).collect()
}

pub fn the_manuals_commands_work() {
    let count: usize = pages().iter().map(|page| follow(&read(page))).sum();
    assert!(count >= 40, "only {count} commands were found");
}

pub fn the_manuals_links_lead_to_its_headings() {
    let anchor = |line: &str| {
        let heading = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        heading.replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    for page in pages() {
        for link in read(&page).split("](").skip(1).map(|rest| rest.split(')').next().unwrap()) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            if file.ends_with(".md") && !file.contains("reports/") {
                let target = std::fs::read_to_string(page.with_file_name(file));
                let has_heading = |text: String| {
                    text.lines().any(|line| line.starts_with('#') && anchor(line) == heading)
                };
                assert!(
                    target.is_ok_and(|text| heading.is_empty() || has_heading(text)),
                    "{page:?}: {link}"
                );
            }
        }
    }
}
