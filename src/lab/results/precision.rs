//! When to stop sampling, for an experiment that asks for a `precision`.
//!
//! Stopping at the first narrow interval would favour those that are narrow by luck, which are also the
//! ones that miss. So the interval is first looked at after 20 samples, and then each time their number has doubled.

use super::statistics::{MAX_SAMPLES, median, time_interval};

const FIRST_LOOK: usize = 20;

/// Whether both ends of the interval are within this share of the median.
pub fn is_reached(samples: &[f64], precision: f64) -> bool {
    let Some((median, (low, high))) = median(samples).zip(time_interval(samples)) else {
        return false;
    };
    (median - low).max(high - median) <= precision * median
}

/// How many samples to have before the next look. If that is no more than there are, they are enough.
pub fn samples_wanted(samples: &[f64], precision: f64) -> usize {
    match samples.len() {
        ..FIRST_LOOK => FIRST_LOOK,
        count if is_reached(samples, precision) => count,
        count => (2 * count).min(MAX_SAMPLES),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ends_must_be_near_the_median() {
        for far in [90.0, 110.0] {
            let samples = [100.0, 100.0, 100.0, 100.0, 100.0, far];
            assert!(is_reached(&samples, 0.11) && !is_reached(&samples, 0.09), "{far}");
        }
    }

    #[test]
    fn the_samples_double_up_to_the_most() {
        for (count, wanted) in [(6, 20), (20, 40), (640, MAX_SAMPLES), (MAX_SAMPLES, MAX_SAMPLES)] {
            assert_eq!(samples_wanted(&[1.0, 2.0].repeat(count / 2), 0.01), wanted);
        }
    }
}
