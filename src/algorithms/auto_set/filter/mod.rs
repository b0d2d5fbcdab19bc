//! The three ways to rule out most ends, and what each is expected to cost.
//!
//! Costs are in instructions for each end, and were read from profiles of the compiled loops.

mod buckets;
mod grams;
mod layers;
mod layout;
mod letters;
mod shuffles;
mod skip;

pub use self::grams::Grams;
pub use self::layout::Layout;
pub use self::letters::Letters;
pub use self::shuffles::Shuffles;
pub use self::skip::Skip;

/// Looking up one candidate.
const CANDIDATE_COST: f64 = 40.0;

#[derive(Clone)]
pub enum Filter {
    Shuffles(Shuffles),
    Grams(Grams),
    Skip(Skip),
}

impl Filter {
    /// How many symbols it reads for each end, away from a chunk's edges. Narrowing is one of them.
    pub fn most_reads(&self) -> usize {
        1 + match self {
            Self::Shuffles(shuffles) => shuffles.tests().count(),
            Self::Grams(_) => letters::MAX_GRAM,
            Self::Skip(_) => 3,
        }
    }
}
