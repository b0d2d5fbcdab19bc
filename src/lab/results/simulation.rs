//! The statistics, tried on simulated runs whose true times are known.

use std::f64::consts::TAU;

use super::precision;
use super::ratio::{Estimate, Margin, Ratio, Verdict};
use super::statistics::{median, time_interval};
use crate::lab::random::Random;

const TRIALS: usize = 2000;
const MEMORY: f64 = 0.5;

/// A simulated machine. The spreads are standard deviations of a time's logarithm.
#[derive(Clone, Copy, Debug)]
struct Noise {
    /// Between the passes of a process.
    pass: f64,
    /// Between processes, for each algorithm by itself.
    process: f64,
    /// Between rounds, for all algorithms alike. Each of 20 rounds keeps `MEMORY` of the last one's.
    round: f64,
    /// The chance that a process takes up to five times as long.
    outliers: f64,
    /// What half of the processes lose to an unlucky address.
    bad_address: f64,
}

const QUIET: Noise =
    Noise { pass: 0.01, process: 0.01, round: 0.0, outliers: 0.0, bad_address: 0.0 };
const MACHINES: [Noise; 4] = [
    QUIET,
    Noise { process: 0.08, round: 0.05, ..QUIET },
    Noise { process: 0.03, outliers: 0.1, ..QUIET },
    Noise { pass: 0.1, round: 0.2, outliers: 0.05, bad_address: 0.1, ..QUIET },
];

struct Simulation {
    noise: Noise,
    random: Random,
    drift: f64,
    memory: f64,
}

impl Simulation {
    fn new(noise: Noise) -> Self {
        Self { noise, random: Random::new(1, "simulation"), drift: 0.0, memory: MEMORY }
    }

    fn normal(&mut self, spread: f64) -> f64 {
        let (radius, angle) = (1.0 - self.random.fraction(), TAU * self.random.fraction());
        spread * (-2.0 * radius.ln()).sqrt() * angle.cos()
    }

    /// One process's sample of each of two algorithms that take 1 and `ratio`.
    fn round(&mut self, ratio: f64) -> [f64; 2] {
        let Noise { pass, process, round, outliers, bad_address } = self.noise;
        self.drift =
            self.memory * self.drift + self.normal(round * (1.0 - self.memory.powi(2)).sqrt());
        [1.0, ratio].map(|time| {
            let mut log =
                self.drift + self.normal(process) + bad_address * self.random.below(2) as f64;
            if self.random.fraction() < outliers {
                log += 1.6 * self.random.fraction();
            }
            time * (log + median(&[(); 3].map(|()| self.normal(pass))).unwrap()).exp()
        })
    }

    fn case(&mut self, ratio: f64, rounds: usize) -> [Estimate; 2] {
        self.drift = self.normal(self.noise.round);
        // Fewer samples are spread over the same time.
        self.memory = MEMORY.powf((20.0 / rounds as f64).max(1.0));
        let rounds = Vec::from_iter((0..rounds).map(|_| self.round(ratio)));
        [0, 1].map(|which| Estimate::of(rounds.iter().map(|round| round[which]).collect()))
    }

    fn true_median(&mut self) -> f64 {
        median(&Vec::from_iter((0..60_000).map(|_| self.round(1.0)[0]))).unwrap()
    }
}

fn on_each_machine(test: impl Fn(&mut Simulation)) {
    for noise in MACHINES {
        test(&mut Simulation::new(noise));
    }
}

/// Asserts that `trial` succeeds at least 93% of the time.
#[track_caller]
fn mostly(machine: &mut Simulation, what: &str, trial: impl Fn(&mut Simulation) -> bool) {
    let share = (0..TRIALS).filter(|_| trial(machine)).count() as f64 / TRIALS as f64;
    println!("{what}: {share:.3}");
    assert!(share >= 0.93, "{what}: {share} on {:?}", machine.noise);
}

fn holds(ratio: Ratio, truth: f64) -> bool {
    (ratio.low..=ratio.high).contains(&truth)
}

#[test]
fn a_times_interval_holds_the_true_median() {
    on_each_machine(|machine| {
        let truth = machine.true_median();
        for rounds in [2, 3, 5, 6, 9, 12, 15, 20] {
            mostly(machine, &format!("time, {rounds} rounds"), |machine| {
                let (low, high) = machine.case(1.0, rounds)[0].interval.unwrap();
                (low..=high).contains(&truth)
            });
        }
    });
}

#[test]
fn a_ratios_interval_holds_the_true_ratio() {
    on_each_machine(|machine| {
        for rounds in [3, 6, 9, 20] {
            mostly(machine, &format!("paired, {rounds} rounds"), |machine| {
                let [a, b] = machine.case(1.3, rounds);
                holds(Ratio::paired(&b, &a), 1.3)
            });
            mostly(machine, &format!("two runs, {rounds} rounds"), |machine| {
                let ([a, _], [_, b]) = (machine.case(1.3, rounds), machine.case(1.3, rounds));
                holds(Ratio::unpaired(&b, &a), 1.3)
            });
        }
        mostly(machine, "paired, 6 rounds of 18", |machine| {
            let [a, b] = machine.case(1.3, 18);
            holds(Ratio::paired(&Estimate::of(b.samples.into_iter().step_by(3).collect()), &a), 1.3)
        });
    });
}

#[test]
fn the_interval_of_a_mean_over_cases_holds_the_true_mean() {
    on_each_machine(|machine| {
        for (cases, rounds) in [(2, 20), (8, 9), (8, 20), (24, 6)] {
            mostly(machine, &format!("mean of {cases} cases, {rounds} rounds"), |machine| {
                let ratios = [0.5, 8.0].repeat(cases / 2).into_iter().map(|ratio| {
                    let [a, b] = machine.case(ratio, rounds);
                    Ratio::paired(&b, &a)
                });
                holds(Ratio::mean(&Vec::from_iter(ratios)).unwrap(), 2.0)
            });
        }
    });
}

#[test]
fn the_intervals_of_many_cells_hold_together() {
    on_each_machine(|machine| {
        mostly(machine, "all of 10 cells", |machine| {
            (0..10).all(|_| {
                let ([a, _], [b, _]) = (machine.case(1.0, 12), machine.case(1.0, 12));
                holds(Ratio::unpaired(&a, &b).among(10), 1.0)
            })
        });
    });
}

#[test]
fn stopping_at_a_precision_keeps_the_interval_honest() {
    on_each_machine(|machine| {
        let truth = machine.true_median();
        let Estimate { value, interval, .. } = machine.case(1.0, 1000)[0].clone();
        // About what 20 samples give. Luck has the most say when the goal is near a look's usual width.
        let usual = interval.map(|(low, high)| 3.5 * (high - low) / value).unwrap();
        for goal in [1.3, 1.0, 0.7].map(|share| share * usual) {
            mostly(machine, &format!("precision {goal:.3}"), |machine| {
                let mut samples = Vec::new();
                while let wanted = precision::samples_wanted(&samples, goal)
                    && wanted > samples.len()
                {
                    samples.resize_with(wanted, || machine.round(1.0)[0]);
                }
                assert!(precision::is_reached(&samples, goal));
                let (low, high) = time_interval(&samples).unwrap();
                (low..=high).contains(&truth)
            });
        }
    });
}

/// An interval that always held would be of no use.
#[test]
fn pairing_sees_five_percent_through_a_drift_of_more() {
    let machine = &mut Simulation::new(Noise { round: 0.1, ..QUIET });
    for (ratio, verdict) in [(1.05, Verdict::Slower), (1.0, Verdict::Equal)] {
        mostly(machine, verdict.name(), |machine| {
            let cases = [(); 4].map(|()| machine.case(ratio, 20));
            let mean = Ratio::mean(&cases.map(|[a, b]| Ratio::paired(&b, &a)));
            mean.unwrap().verdict(Margin::default()) == verdict
        });
    }
}
