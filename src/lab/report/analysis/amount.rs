//! A measured value, and the rule by which two of them tie.

/// Times within this factor tie, however narrow their intervals, as a rerun can move them that much.
pub const TIE: f64 = 1.05;

/// A value, with its 95% interval and its declared bound if it has them.
#[derive(Clone, Copy)]
pub struct Amount {
    pub value: f64,
    pub band: Option<(f64, f64)>,
    pub bound: Option<f64>,
}

impl Amount {
    pub fn new(value: f64, band: Option<(f64, f64)>) -> Self {
        Self { value, band, bound: None }
    }

    pub fn map(self, f: impl Fn(f64) -> f64) -> Self {
        let band = self.band.map(|(low, high)| (f(low).min(f(high)), f(low).max(f(high))));
        Self { value: f(self.value), band, bound: self.bound.map(&f) }
    }
}

/// The first of a `field` that is sorted best first, with those that tie with it, and the factor by
/// which it beats the first that does not. Values without noise tie only if they are equal.
pub fn winners<T: Copy>(field: &[(T, Amount)], is_noisy: bool) -> (Vec<T>, Option<f64>) {
    let (mut winners, mut lead) = (Vec::new(), None);
    for &(entrant, own) in field {
        let best = field[0].1;
        let factor = own.value.max(best.value) / own.value.min(best.value);
        let overlaps = best.band.zip(own.band).is_some_and(|(a, b)| a.0 <= b.1 && b.0 <= a.1);
        if own.value == best.value || is_noisy && (factor <= TIE || overlaps) {
            winners.push(entrant);
        } else {
            lead.get_or_insert(factor);
        }
    }
    (winners, lead)
}
