//! The algorithms that allow mismatches or edits.

mod auto;
mod bitap;
mod kangaroo;
mod myers;
mod naive_mismatches;
mod pigeonhole;
mod sellers;
mod shift_add;
mod ukkonen;

pub use self::auto::{AutoEdits, AutoMismatches, Method as FilterMethod};
pub use self::bitap::Bitap;
pub use self::kangaroo::Kangaroo;
pub use self::myers::Myers;
pub use self::naive_mismatches::NaiveMismatches;
pub use self::pigeonhole::Pigeonhole;
pub use self::sellers::Sellers;
pub use self::shift_add::ShiftAdd;
pub use self::ukkonen::Ukkonen;

/// What each of their files needs.
mod prelude {
    pub use crate::algorithms::prelude::*;
    pub use crate::approximate::{ApproximateMatcher, Errors};
}
