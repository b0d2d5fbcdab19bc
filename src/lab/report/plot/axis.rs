//! An axis that always has labels.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

const MAX_TICKS: usize = 7;

#[derive(Clone, Debug)]
pub struct Axis {
    pub label: String,
    pub is_log: bool,
    pub low: f64,
    pub high: f64,
    /// Ascending, each with its label.
    pub ticks: Vec<(f64, String)>,
    /// Its values are names, at 0, 1, 2 and so on.
    pub has_names: bool,
}

impl Axis {
    pub fn of_names(label: &str, names: &[String]) -> Self {
        let ticks = (0..).map(f64::from).zip(names.iter().cloned()).collect();
        let (low, high) = (-0.5, names.len() as f64 - 0.5);
        Self { label: label.into(), is_log: false, low, high, ticks, has_names: true }
    }

    /// Spans `values` with a margin, but keeps to any `limits`. On a log axis they must be positive.
    pub fn around(
        label: &str,
        values: &[f64],
        is_log: bool,
        limits: [Option<f64>; 2],
        show: &dyn Fn(f64) -> String,
    ) -> Self {
        let (least, most) = extent(values).unwrap_or((1.0, 1.0));
        let least = least.min(limits[1].unwrap_or(least));
        let most = most.max(limits[0].unwrap_or(most));
        let (low, high) = if is_log {
            // At least a factor of about three, so that noise does not look like a trend.
            let margin = (most / least).powf(0.05).max((3.0 * least / most).sqrt());
            (least / margin, most * margin)
        } else {
            let margin =
                if most > least { 0.05 * (most - least) } else { 0.5 * most.abs().max(1.0) };
            (least - margin, most + margin)
        };
        let (low, high) = (limits[0].unwrap_or(low), limits[1].unwrap_or(high));
        let mut ticks = if is_log { log_ticks(low, high) } else { Vec::new() };
        if ticks.len() < 2 {
            ticks = RangedCoordf64::from(low..high).key_points(MAX_TICKS);
        }
        let ticks = ticks.into_iter().map(|tick| (tick, show(tick))).collect();
        Self { label: label.into(), is_log, low, high, ticks, has_names: false }
    }

    /// The place of `value` along the axis, from 0 at the low end to 1 at the high end.
    pub fn share(&self, value: f64) -> f64 {
        let place =
            |value: f64| if self.is_log { value.max(f64::MIN_POSITIVE).ln() } else { value };
        ((place(value) - place(self.low)) / (place(self.high) - place(self.low))).clamp(-50.0, 50.0)
    }

    pub fn holds(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }
}

/// The least and the greatest of `values`.
pub fn extent(values: &[f64]) -> Option<(f64, f64)> {
    let all = values.iter().copied();
    all.clone().reduce(f64::min).zip(all.reduce(f64::max))
}

/// Round numbers in the range, as densely as there is room for.
fn log_ticks(low: f64, high: f64) -> Vec<f64> {
    let mut ticks = Vec::new();
    for steps in [&[1.0, 1.5, 2.0, 3.0, 5.0, 7.0][..], &[1.0, 2.0, 5.0], &[1.0, 3.0], &[1.0]] {
        ticks.clear();
        for power in low.log10().floor() as i32..=high.log10().ceil() as i32 {
            ticks.extend(steps.iter().map(|step| step * 10f64.powi(power)));
        }
        ticks.retain(|tick| (low..=high).contains(tick));
        if ticks.len() <= MAX_TICKS {
            return ticks;
        }
    }
    ticks.iter().copied().step_by(ticks.len().div_ceil(MAX_TICKS)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_range_has_readable_labels() {
        let ranges =
            [[3e3, 8e3], [5.0, 5.0], [1e-4, 1e12], [101.0, 102.0], [1.1, 9.9], [11.0, 990.0]];
        for values in ranges {
            for is_log in [true, false] {
                let axis = Axis::around("", &values, is_log, [None; 2], &|value| value.to_string());
                assert!((2..=MAX_TICKS).contains(&axis.ticks.len()), "{values:?}: {axis:?}");
                assert!(values.iter().all(|&value| axis.holds(value)));
                assert!(axis.ticks.iter().all(|tick| axis.holds(tick.0)));
            }
        }
    }
}
