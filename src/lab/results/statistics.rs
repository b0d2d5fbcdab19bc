//! Medians, their intervals, and fits.

use crate::lab::sorting::sort_by;

pub fn sorted(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sort_by(&mut sorted, f64::total_cmp);
    sorted
}

pub fn median(values: &[f64]) -> Option<f64> {
    let sorted = sorted(values);
    Some(sorted.get(sorted.len() / 2)?.midpoint(sorted[(sorted.len() - 1) / 2]))
}

/// An interval that holds the true median of independent values with 95% confidence. It is the narrowest
/// pair of them that does so, which assumes nothing about their distribution. One value has no interval.
pub fn median_interval(values: &[f64]) -> Option<(f64, f64)> {
    interval_by_ranks(values, 0.025)
}

/// The same for a series of times. A machine's speed drifts, so times that were taken close together are
/// alike, and about three of them tell as much as one independent time. Reruns bear that figure out.
pub fn time_interval(times: &[f64]) -> Option<(f64, f64)> {
    // Independent times would need 1.96 standard errors. This is the chance beyond about √3 times as many.
    interval_by_ranks(times, 0.0005)
}

/// The factor by which a CPU's clock may differ between runs. It can keep one speed for a whole run, whose
/// samples then cannot show that. Reruns on a shared host gave this figure.
pub const CLOCK_FACTOR: f64 = 1.05;

/// Widens an interval to the whole nanoseconds that are within a factor of `ns`.
pub fn at_least(factor: f64, ns: f64, (low, high): (f64, f64)) -> (f64, f64) {
    (low.min((ns.round() / factor).ceil()), high.max((ns.round() * factor).floor()))
}

/// An interval for the ratios of two series of times. Pairing takes out most of the drift, but a neighbour
/// slows algorithms unequally, so about two ratios tell as much as an independent one.
pub fn ratio_interval(ratios: &[f64]) -> Option<(f64, f64)> {
    interval_by_ranks(ratios, 0.005)
}

/// `chance` is the most that the median of independent values may have of lying beyond each end. If there
/// are too few values for that, it is their range.
fn interval_by_ranks(values: &[f64], chance: f64) -> Option<(f64, f64)> {
    let (sorted, n) = (sorted(values), values.len());
    if n < MIN_SAMPLES {
        return log_normal_interval(values);
    }
    // The number of values below the true median is binomial.
    let (mut dropped, mut term) = (0, 0.5f64.powi(n as i32));
    let mut tail = term;
    while dropped < n / 2 {
        term *= (n - dropped) as f64 / (dropped + 1) as f64;
        tail += term;
        if tail > chance {
            break;
        }
        dropped += 1;
    }
    Some((sorted[dropped], sorted[n - 1 - dropped]))
}

/// The fewest values whose range holds the median with 95% confidence.
pub const MIN_SAMPLES: usize = 6;
/// The most samples of a cell. An interval by ranks starts from 0.5ⁿ, which underflows soon after.
pub const MAX_SAMPLES: usize = 1000;

/// Student's interval on the logarithms of two to five values. So few need an assumed distribution.
fn log_normal_interval(values: &[f64]) -> Option<(f64, f64)> {
    const T: [f64; MIN_SAMPLES - 2] = [12.706, 4.303, 3.182, 2.776];
    let (t, n) = (T.get(values.len().checked_sub(2)?)?, values.len() as f64);
    let mean = geometric_mean(values.iter().copied()).filter(|&mean| mean > 0.0)?;
    let variance = values.iter().map(|value| (value / mean).ln().powi(2)).sum::<f64>() / (n - 1.0);
    let factor = (t * (variance / n).sqrt()).exp();
    Some((mean / factor, mean * factor))
}

pub fn geometric_mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let logs = Vec::from_iter(values.into_iter().map(f64::ln));
    (!logs.is_empty()).then(|| (logs.iter().sum::<f64>() / logs.len() as f64).exp())
}

/// The k of the least-squares fit of y = c·x^k on log axes. `None` unless x at least doubles.
pub fn growth_exponent(points: &[(f64, f64)]) -> Option<f64> {
    let logs: Vec<(f64, f64)> = points.iter().map(|(x, y)| (x.log2(), y.log2())).collect();
    let (low, high) =
        logs.iter().fold((f64::MAX, f64::MIN), |(low, high), &(x, _)| (low.min(x), high.max(x)));
    let mean = logs.iter().map(|(x, _)| x).sum::<f64>() / logs.len() as f64;
    let covariance: f64 = logs.iter().map(|(x, y)| (x - mean) * y).sum();
    let variance: f64 = logs.iter().map(|(x, _)| (x - mean).powi(2)).sum();
    (high - low > 0.99).then(|| covariance / variance)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_match_the_binomial_table() {
        for (n, low, high) in [(6, 1, 6), (8, 1, 8), (9, 2, 8), (15, 4, 12), (20, 6, 15)] {
            let values: Vec<f64> = (1..=n).rev().map(f64::from).collect();
            assert_eq!(median_interval(&values), Some((low.into(), high.into())), "n = {n}");
        }
        assert_eq!((median_interval(&[]), median_interval(&[1.0])), (None, None));
    }

    #[test]
    fn medians_and_means() {
        assert_eq!(median(&[9.0, 1.0, 2.0]), Some(2.0));
        assert_eq!(median(&[9.0, 1.0, 2.0, 4.0]), Some(3.0));
        assert_eq!(median(&[]), None);
        assert!((geometric_mean([1.0, 100.0]).unwrap() - 10.0).abs() < 1e-9);
    }

    #[test]
    fn exponents_need_a_range() {
        let exponent = growth_exponent(&[(10.0, 300.0), (100.0, 3e4), (1000.0, 3e6)]).unwrap();
        assert!((exponent - 2.0).abs() < 1e-9);
        assert_eq!(growth_exponent(&[(10.0, 1.0), (11.0, 5.0)]), None);
        assert_eq!(growth_exponent(&[(10.0, 1.0), (19.0, 5.0)]), None);
        assert_eq!(growth_exponent(&[(8.0, 1.0), (16.0, 8.0)]), Some(3.0));
        assert_eq!(growth_exponent(&[]), None);
    }

    #[test]
    fn times_and_their_ratios_get_wider_intervals_than_independent_values() {
        let values = Vec::from_iter((1..=20).map(f64::from));
        assert_eq!(ratio_interval(&values), Some((4.0, 17.0)));
        assert_eq!(time_interval(&values), Some((3.0, 18.0)));
    }
}
