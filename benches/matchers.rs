//! Every registered algorithm on the runner's own families: `cargo bench -- kmp`.
#![allow(missing_docs, reason = "criterion's macros make public items")]

use std::env;
use std::hint::black_box;
use std::ops::ControlFlow::{self, Continue};
use std::process::{Command, ExitCode};
use std::time::Duration;

use criterion::{Criterion, criterion_group};
use needlework::algorithms::Kmp;
use needlework::matcher::{About, Algorithm};
use needlework::probe::Off;
use needlework::{Finder, Matcher, Probe, Registry, Unsupported, bench};

/// The runner takes the same file, so the two can be compared.
const CASES: &str = include_str!("cases.ron");

fn matchers(criterion: &mut Criterion) {
    let registry = Registry::builtin();
    for input in bench::inputs(CASES).expect("the cases are valid") {
        let mut group = criterion.benchmark_group(&input.id);
        group
            .warm_up_time(Duration::from_millis(200))
            .measurement_time(Duration::from_secs(1))
            .sample_size(20);
        for name in registry.names().filter(|name| input.search(&registry, name, 1).is_some()) {
            group.bench_function(name, |bencher| {
                bencher.iter_custom(|repeats| {
                    input.search(&registry, name, repeats).expect("it ran before")
                });
            });
        }
        // A check on the runner: the plain API under criterion's own clock, with none of its code.
        if let Some((text, [pattern])) = input.bytes() {
            let finder = Finder::new(Kmp, pattern).expect("KMP declines no pattern");
            let mut sink = |start: usize| {
                black_box(start);
                Continue(())
            };
            group.bench_function("kmp-direct", |bencher| {
                bencher.iter(|| finder.search(black_box(text), &mut Off, &mut sink))
            });
        }
    }
}

/// The crate's plain functions, which prepare the pattern in every call. See `one-call.ron`.
#[derive(Clone)]
struct OneCall;

impl Algorithm for OneCall {
    const ABOUT: About = About::new("one-call").uncounted();
}

impl Matcher<u8> for OneCall {
    type Tables = ();

    fn prepare(&self, _: &[u8]) -> Result<(), Unsupported> {
        Ok(())
    }

    fn search(
        &self,
        (): &(),
        pattern: &[u8],
        text: &[u8],
        _: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        needlework::find_all(pattern, text).into_iter().try_for_each(found)
    }

    fn count_matches(&self, (): &(), pattern: &[u8], text: &[u8], _: &mut impl Probe) -> usize {
        needlework::count(pattern, text)
    }
}

criterion_group!(benches, matchers);
/// Started with `run benches/cases.ron`, this executable puts the runner on the very same machine code.
/// Another executable has its loops aligned differently, which alone can change their speed.
fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        // `cargo bench` adds a flag that the runner would refuse.
        [wanted @ .., "--bench"] if wanted.first() == Some(&"run") => start_again(wanted),
        ["run" | "worker", ..] => needlework::cli::main(Registry::builtin().byte_matcher(OneCall)),
        _ => {
            benches();
            Criterion::default().configure_from_args().final_summary();
            ExitCode::SUCCESS
        }
    }
}

fn start_again(arguments: &[&str]) -> ExitCode {
    let status = env::current_exe().and_then(|this| Command::new(this).args(arguments).status());
    ExitCode::from(status.expect("this executable starts").code().unwrap_or(1) as u8)
}
