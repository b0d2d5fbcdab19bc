//! Keeping the best match of each cluster, which is a run of matches at consecutive positions.

/// A position and its distance.
type Match = (u64, usize);

#[derive(Default)]
pub struct Clusters {
    /// The best match of the open cluster, and that cluster's last position.
    open: Option<(Match, u64)>,
}

impl Clusters {
    /// Takes the next match. If that starts a cluster, returns the best of the one before: the first
    /// with the least distance.
    pub fn push(&mut self, (position, distance): Match) -> Option<Match> {
        match &mut self.open {
            Some((best, last)) if *last + 1 == position => {
                *last = position;
                if distance < best.1 {
                    *best = (position, distance);
                }
                None
            }
            open => open.replace(((position, distance), position)).map(|(best, _)| best),
        }
    }

    /// The best match of the last cluster.
    pub fn finish(&mut self) -> Option<Match> {
        self.open.take().map(|(best, _)| best)
    }
}
