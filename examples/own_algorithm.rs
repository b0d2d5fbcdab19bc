//! The whole toolkit around an algorithm and a family of your own:
//!
//! ```text
//! cargo run --release --example own_algorithm -- check -a raita
//! cargo run --release --example own_algorithm -- generate 'OneWrongLetter(at: 3)' -n 40 -m 8 --out near
//! ```

use std::ops::ControlFlow;
use std::process::ExitCode;

use needlework::family::{self, Case, Family, Generated};
use needlework::matcher::{About, Algorithm, BadParameter, Bound, verify};
use needlework::{Matcher, Probe, Registry, Symbol, Unsupported};

/// Horspool's shifts, with the last, first and middle symbols tested before the rest.
#[derive(Clone)]
struct Raita;

impl Algorithm for Raita {
    const ABOUT: About = About::new("raita")
        .cost("O(nm)", "O(1)")
        .source("Raita, 1992")
        .bound(Bound::comparisons("(m + 3)(n - m + 1)", |n, m| (m + 3) * (n - m + 1)));
}

/// Wide symbols share 256 buckets, each of which keeps its least shift.
fn bucket(symbol: impl Symbol) -> usize {
    (symbol.code() % 256) as usize
}

impl<S: Symbol> Matcher<S> for Raita {
    type Tables = [usize; 256];

    fn prepare(&self, pattern: &[S]) -> Result<Self::Tables, Unsupported> {
        let m = pattern.len();
        let mut shifts = [m; 256];
        for i in 0..m - 1 {
            shifts[bucket(pattern[i])] = m - 1 - i;
        }
        Ok(shifts)
    }

    fn search(
        &self,
        shifts: &Self::Tables,
        pattern: &[S],
        text: &[S],
        probe: &mut impl Probe,
        found: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let m = pattern.len();
        let mut window = 0;
        while window + m <= text.len() {
            probe.window(window);
            let promising =
                [m - 1, 0, m / 2].into_iter().all(|i| probe.equal(pattern, i, text, window + i));
            if promising && verify(pattern, text, window, probe) {
                found(window)?;
            }
            window += shifts[bucket(probe.read(text, window + m - 1))];
        }
        ControlFlow::Continue(())
    }
}

/// A random pattern, in copies of itself that differ at one place. `OneWrongLetter(at: 3)` changes the fourth letter.
struct OneWrongLetter;

impl Family for OneWrongLetter {
    fn name(&self) -> &str {
        "OneWrongLetter"
    }

    fn numbers(&self) -> &[&str] {
        &["at"]
    }

    fn validate(&self, case: &Case) -> family::Result<()> {
        if case.number("at") >= case.m() as u64 {
            return Err(BadParameter::new("`at` must be less than m").into());
        }
        Ok(())
    }

    fn generate(&self, case: &Case) -> family::Result<Generated> {
        let mut random = case.random();
        let pattern: Vec<u8> = (0..case.m()).map(|_| b"acgt"[random.below(4)]).collect();
        let mut miss = pattern.clone();
        miss[case.number("at") as usize] = b'x';
        let text = miss.into_iter().cycle().take(case.n()).collect();
        Ok(Generated::words(text, vec![pattern; case.patterns()]))
    }
}

/// The command line, with both added to what is built in.
pub fn main() -> ExitCode {
    needlework::cli::main(Registry::builtin().matcher(Raita).family(OneWrongLetter))
}
