//! What becomes of the samples that a busy machine disturbed.
//!
//! A median of calm and disturbed samples could land on either kind. So the disturbed ones are dropped at
//! the end of a case, if every algorithm has enough without them. Else all keep theirs, as one algorithm's
//! calm time must not be set against another's disturbed time.

use super::cell::Cell;
use crate::lab::results::statistics::MIN_SAMPLES;

/// A cell with this many samples gets no more for lacking calm ones.
const MOST_TRIES: usize = 40;

/// Is called after each round. While the run `may_wait`, a cell that lacks calm samples asks for another.
pub fn replace(cells: &mut [Cell], limit: f64, may_wait: bool) {
    let is_judged = |cell: &&mut Cell| cell.can_be_judged() && cell.samples.len() >= MIN_SAMPLES;
    let mut all_have_enough = true;
    for cell in cells.iter_mut().filter(is_judged) {
        if !cell.has_enough_samples_within(limit) {
            all_have_enough = false;
            if may_wait && cell.samples.len() < MOST_TRIES {
                cell.wanted_samples = cell.wanted_samples.max(cell.samples.len() + 1);
            }
        }
    }
    if all_have_enough && !cells.iter().any(Cell::wants_a_sample) {
        for cell in cells.iter_mut().filter(is_judged) {
            cell.samples.retain(|sample| sample.reading.is_within(limit));
            cell.wanted_samples = cell.samples.len();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::lab::competitor::{Entry, Repeats};
    use crate::lab::experiment::service::Calibration;
    use crate::lab::measure::clock::Pass;
    use crate::lab::measure::reading::Reading;
    use crate::lab::measure::sample::Sample;
    use crate::matcher::About;

    fn sample(reading_ns: f64) -> Sample {
        let elapsed = Duration::from_millis(1);
        let pass = Pass {
            prepare_ns: None,
            search_ns: 1.0,
            is_whole_process: false,
            checksum: None,
            elapsed,
        };
        Sample {
            pass,
            reading: Reading { stores_ns: 1.0, branches_ns: reading_ns },
            waited: elapsed,
        }
    }

    /// From each cell's calm and disturbed samples, to the samples that it has and wants.
    fn replaced(samples: [(usize, usize); 2], may_wait: bool) -> [(usize, usize); 2] {
        let entry = Entry::new(About::new("any"), "pattern", Vec::new());
        let (first, elapsed) = (sample(1.0), Duration::ZERO);
        let mut cells = samples.map(|(calm, disturbed)| Cell {
            calibration: Some(Calibration {
                repeats: Repeats::ONCE,
                first,
                elapsed,
                has_metrics: true,
            }),
            samples: [vec![sample(1.0); calm], vec![sample(2.0); disturbed]].concat(),
            wanted_samples: calm + disturbed,
            ..Cell::new(&entry, None, 0)
        });
        replace(&mut cells, 1.5, may_wait);
        cells.map(|cell| (cell.samples.len(), cell.wanted_samples))
    }

    #[test]
    fn all_drop_their_disturbed_samples_or_none_does() {
        assert_eq!(replaced([(8, 12), (6, 1)], true), [(8, 8), (6, 6)]);
        assert_eq!(replaced([(8, 12), (5, 1)], true), [(20, 20), (6, 7)]);
        assert_eq!(replaced([(8, 12), (5, 1)], false), [(20, 20), (6, 6)]);
        assert_eq!(replaced([(8, 12), (0, MOST_TRIES)], true), [(20, 20), (40, 40)]);
    }
}
