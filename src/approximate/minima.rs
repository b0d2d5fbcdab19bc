//! Keeping the best matches: every exact copy, and the first of each local minimum of the distance.

/// Takes matches by ascending position. `T` is what its user wants back of each.
pub struct Minima<T> {
    /// The last match's position and distance.
    last: Option<(u64, usize)>,
    /// The first match since the distance last fell, until it rises.
    candidate: Option<T>,
}

impl<T> Minima<T> {
    pub fn new() -> Self {
        Self { last: None, candidate: None }
    }

    /// Returns an earlier match, if this one shows it to be among the best.
    pub fn push(&mut self, position: u64, distance: usize, item: T) -> Option<T> {
        let neighbour =
            self.last.replace((position, distance)).filter(|last| last.0 + 1 == position);
        match neighbour {
            Some((_, before)) if distance > before => self.candidate.take(),
            Some((_, before)) if distance < before => {
                self.candidate = Some(item);
                None
            }
            Some(_) if distance > 0 => None,
            // After a gap, or an exact copy next to another.
            _ => self.candidate.replace(item),
        }
    }

    /// The position of the last match since it was new or finished.
    #[cfg(feature = "lab")]
    pub fn last_position(&self) -> Option<u64> {
        self.last.map(|(position, _)| position)
    }

    /// The match that may yet turn out to be among the best.
    #[cfg(feature = "lab")]
    pub fn candidate(&self) -> Option<&T> {
        self.candidate.as_ref()
    }

    /// Ends a text, and returns its last best match.
    pub fn finish(&mut self) -> Option<T> {
        self.last = None;
        self.candidate.take()
    }
}
