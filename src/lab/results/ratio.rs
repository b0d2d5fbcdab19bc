//! The ratio of two times with its interval, and the one rule that makes a verdict of it.

use std::fmt;
use std::str::FromStr;

use super::statistics::{CLOCK_FACTOR, geometric_mean, median, ratio_interval, time_interval};

/// The factor by which losing half a core can slow a search. A value that has no interval is taken to be
/// known to within that.
pub const WORST_NOISE: f64 = 2.5;

/// A measured value.
#[derive(Clone, Debug)]
pub struct Estimate {
    pub value: f64,
    /// It holds the true value with 95% confidence.
    pub interval: Option<(f64, f64)>,
    /// One from each process, in the order of time. It is empty unless the interval covers processes.
    pub samples: Vec<f64>,
    /// Whether each sample is of another input: the first of the first draw, and so on.
    pub is_by_draw: bool,
}

impl Estimate {
    pub fn bare(value: f64) -> Self {
        Self { value, interval: None, samples: Vec::new(), is_by_draw: false }
    }

    /// The median of samples, of which there must be some.
    pub fn of(samples: Vec<f64>) -> Self {
        let value = median(&samples).expect("there are samples");
        Self { value, interval: time_interval(&samples), samples, is_by_draw: false }
    }

    /// The same in other units. `convert` may reverse the order of values.
    pub fn map(self, convert: impl Fn(f64) -> f64) -> Self {
        let ends = self.interval.map(|(low, high)| (convert(low), convert(high)));
        Self {
            value: convert(self.value),
            interval: ends.map(|(a, b)| (a.min(b), a.max(b))),
            samples: self.samples.into_iter().map(convert).collect(),
            is_by_draw: self.is_by_draw,
        }
    }

    /// The same without the allowance for other runs' clock speeds, which leaves what the samples show.
    pub fn at_own_clock(mut self) -> Self {
        let allowed = self.value / CLOCK_FACTOR..=self.value * CLOCK_FACTOR;
        if let Some(((low, high), own)) = self.interval.zip(time_interval(&self.samples)) {
            let low = if allowed.contains(&low) { low.max(own.0) } else { low };
            let high = if allowed.contains(&high) { high.min(own.1) } else { high };
            self.interval = Some((low, high));
        }
        self
    }

    fn as_ratio(&self) -> Ratio {
        let assumed = (self.value / WORST_NOISE, self.value * WORST_NOISE);
        let (low, high) = self.interval.unwrap_or(assumed);
        Ratio::new(positive(self.value), (positive(low), positive(high)))
    }
}

/// Zero has no logarithm, and two zeros are equal.
fn positive(value: f64) -> f64 {
    value.max(1e-30)
}

/// A ratio, with its 95% interval.
#[derive(Clone, Copy, Debug)]
pub struct Ratio {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Ratio {
    /// The interval is stretched to hold the value.
    fn new(value: f64, (low, high): (f64, f64)) -> Self {
        Self { value, low: low.min(value), high: high.max(value) }
    }

    /// Of two values that have no noise.
    pub fn exact(a: f64, b: f64) -> Self {
        let value = positive(a) / positive(b);
        Self::new(value, (value, value))
    }

    /// Of two values from one case of one run. Each sample is divided by the other's that was taken
    /// at the same stage, so that what slowed both cancels.
    pub fn paired(a: &Estimate, b: &Estimate) -> Self {
        let pairs = a.samples.len().min(b.samples.len());
        if a.is_by_draw && a.samples.len() != b.samples.len() && pairs > 0 {
            // Only the draws that both had are the same inputs.
            let [a, b] = [a, b].map(|own| Estimate::of(own.samples[..pairs].to_vec()));
            return Self::paired(&a, &b);
        }
        let nth = |samples: &[f64], pair: usize| positive(samples[pair * samples.len() / pairs]);
        let ratios = (0..pairs).map(|pair| nth(&a.samples, pair) / nth(&b.samples, pair));
        match ratio_interval(&Vec::from_iter(ratios)) {
            Some(interval) => Self::new(Self::exact(a.value, b.value).value, interval),
            None => Self::unpaired(a, b),
        }
    }

    /// Of two values whose samples have nothing to do with each other.
    pub fn unpaired(a: &Estimate, b: &Estimate) -> Self {
        let Self { value, low, high } = b.as_ratio();
        Self::product(&[a.as_ratio(), Self::new(1.0 / value, (1.0 / high, 1.0 / low))], 1.0)
    }

    /// The geometric mean of ratios whose errors are independent.
    pub fn mean(ratios: &[Self]) -> Option<Self> {
        (!ratios.is_empty()).then(|| Self::product(ratios, 1.0 / ratios.len() as f64))
    }

    /// The geometric mean of ratios whose errors may all have one cause, and so need not cancel.
    pub fn mean_of_dependent(ratios: &[Self]) -> Option<Self> {
        let mean = |part: fn(&Self) -> f64| geometric_mean(ratios.iter().map(part));
        Some(Self::new(mean(|one| one.value)?, (mean(|one| one.low)?, mean(|one| one.high)?)))
    }

    /// The product of independent factors, to a power. On a log scale, the distances to their intervals'
    /// ends add as squares, on each side apart (Zou and Donner, Statistics in Medicine 27, 2008).
    fn product(factors: &[Self], power: f64) -> Self {
        let sum = |term: &dyn Fn(&Self) -> f64| factors.iter().map(term).sum::<f64>();
        let centre = sum(&|one| one.value.ln());
        let below = sum(&|one| (one.value / one.low).ln().powi(2)).sqrt();
        let above = sum(&|one| (one.high / one.value).ln().powi(2)).sqrt();
        let raised = |log: f64| (power * log).exp();
        Self::new(raised(centre), (raised(centre - below), raised(centre + above)))
    }

    /// Widened so that the intervals of `count` such ratios all hold together, with 95% confidence.
    pub fn among(self, count: usize) -> Self {
        // A normal tail beyond z falls by the factor `count`, or more, when z² grows by 2 ln count.
        const Z: f64 = 1.96;
        let stretch = (Z * Z + 2.0 * (count.max(1) as f64).ln()).sqrt() / Z;
        let end = |end: f64| self.value * (end / self.value).powf(stretch);
        Self::new(self.value, (end(self.low), end(self.high)))
    }

    pub fn verdict(self, Margin(factor): Margin) -> Verdict {
        if self.low > 1.0 && self.value > factor {
            Verdict::Slower
        } else if self.high < 1.0 && self.value < 1.0 / factor {
            Verdict::Faster
        } else if 1.0 / factor <= self.low && self.high <= factor {
            Verdict::Equal
        } else {
            Verdict::Undecided
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Faster,
    Slower,
    Equal,
    Undecided,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Faster => "faster",
            Self::Slower => "slower",
            Self::Equal => "equal",
            Self::Undecided => "undecided",
        }
    }
}

/// The factor within which two values count as equal. It is written as a percentage.
#[derive(Clone, Copy)]
pub struct Margin(f64);

impl Margin {
    pub const NONE: Self = Self(1.0);
}

impl Default for Margin {
    fn default() -> Self {
        Self(1.03)
    }
}

impl FromStr for Margin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let percent = text.trim_end_matches('%').parse().ok().filter(|&own: &f64| own >= 0.0);
        Ok(Self(1.0 + percent.ok_or("it must be a percentage of at least 0, as in 2.5")? / 100.0))
    }
}

impl fmt::Display for Margin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // Rounding takes off the error of the subtraction.
        write!(f, "{}%", ((self.0 - 1.0) * 1e8).round() / 1e6)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_are_compared_with_the_same_draws() {
        let draws = |count: u32, factor: f64| {
            let samples = (1..=count).map(|draw| f64::from(draw) * factor).collect();
            Estimate { is_by_draw: true, ..Estimate::of(samples) }
        };
        let ratio = Ratio::paired(&draws(7, 2.0), &draws(20, 1.0));
        assert_eq!((ratio.value, ratio.low, ratio.high), (2.0, 2.0, 2.0));
    }

    #[test]
    fn the_verdict_follows_the_interval_and_the_margin() {
        for (value, interval, verdict) in [
            (1.083, (1.071, 1.096), Verdict::Slower),
            (1.04, (1.001, 1.5), Verdict::Slower),
            (1.02, (1.01, 1.029), Verdict::Equal),
            (1.02, (1.01, 1.04), Verdict::Undecided),
            (14.0, (0.99, 20.0), Verdict::Undecided),
            (1.0, (0.9, 1.01), Verdict::Undecided),
            (0.96, (0.5, 0.999), Verdict::Faster),
            (0.98, (0.975, 0.99), Verdict::Equal),
            (0.98, (0.96, 0.99), Verdict::Undecided),
        ] {
            assert_eq!(Ratio::new(value, interval).verdict(Margin::default()), verdict, "{value}");
        }
        assert_eq!(Ratio::exact(108.0, 100.0).verdict("10%".parse().unwrap()), Verdict::Equal);
        assert_eq!(Ratio::exact(0.0, 0.0).verdict(Margin::NONE), Verdict::Equal);
    }

    #[test]
    fn fewer_samples_are_paired_with_those_of_the_same_stage() {
        let drift = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
        let few = Estimate::of(drift.map(|time| 2.0 * time).to_vec());
        let many = Estimate::of(drift.map(|time| [time; 3]).concat());
        let ratio = Ratio::paired(&few, &many);
        assert_eq!((ratio.value, ratio.low, ratio.high), (2.0, 2.0, 2.0));
    }

    #[test]
    fn an_interval_among_many_is_as_wide_as_bonferronis() {
        // The normal quantiles at 1 - 0.025 / count.
        for (count, quantile) in [(1, 1.959), (10, 2.807), (100, 3.481), (1000, 4.056)] {
            let ratio = Ratio::new(1.0, ((-1.96f64).exp(), 1.96f64.exp())).among(count);
            for errors in [-ratio.low.ln(), ratio.high.ln()] {
                assert!((quantile..1.05 * quantile).contains(&errors), "{count}: {errors}");
            }
        }
    }

    #[test]
    fn only_the_allowance_for_the_clock_is_taken_off() {
        let samples = vec![99.0, 100.0, 100.0, 100.0, 100.0, 101.0];
        let narrowed = |interval| {
            Estimate { interval: Some(interval), ..Estimate::of(samples.clone()) }
                .at_own_clock()
                .interval
        };
        assert_eq!(narrowed((96.0, 104.0)), Some((99.0, 101.0)));
        assert_eq!(narrowed((96.0, 150.0)), Some((99.0, 150.0)));
        assert_eq!(narrowed((60.0, 104.0)), Some((60.0, 101.0)));
    }
}
