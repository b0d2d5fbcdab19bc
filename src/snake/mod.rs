//! Finding a rotated shape in an axis-parallel polyline, by string matching.
//!
//! Written as lengths and left or right [`Turn`]s, a [`Shape`] no longer depends on where it lies
//! or which way it faces. A [`ShapeFinder`] hands those turns to any algorithm.
//! [`ScaledFinder`] and [`TolerantFinder`] find copies of any size and near copies, [`classes`] groups
//! congruent shapes, and [`longest_repeat`] finds the longest stretch that occurs twice.
//!
//! ```
//! use needlework::algorithms::Kmp;
//! use needlework::snake::{Mirror, Shape, ShapeFinder};
//!
//! let stairs = Shape::from_points([(0, 0), (2, 0), (2, 2), (4, 2), (4, 4)])?;
//! let corner = Shape::from_points([(0, 0), (0, 1), (2, 1)])?;
//! let finder = ShapeFinder::new(Kmp, &[corner], Mirror::Excluded)?;
//! assert_eq!(finder.count(&stairs)?, 3);
//! assert_eq!(Vec::from_iter(finder.find_disjoint(&stairs)?.map(|at| at.range())), [0..2, 2..4]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod classes;
mod contact;
#[cfg(feature = "lab")]
pub(crate) mod eight_pass;
mod encoder;
mod ends;
#[cfg(feature = "lab")]
mod extent;
mod insides;
#[cfg(feature = "lab")]
pub(crate) mod naive;
mod occurrence;
mod plane;
mod repeats;
mod runs;
mod scaled;
mod search;
mod shape;
mod tolerant;
mod turn;

pub use classes::{Scale, classes};
#[cfg(feature = "lab")]
pub(crate) use encoder::Encoder;
#[cfg(feature = "lab")]
pub(crate) use extent::Extent;
#[cfg(feature = "lab")]
pub(crate) use insides::Insides;
pub use occurrence::Occurrence;
#[cfg(feature = "lab")]
pub(crate) use occurrence::each_once;
pub use plane::Point;
pub use repeats::{Place, Repeat, longest_repeat};
pub use scaled::ScaledFinder;
#[cfg(feature = "lab")]
pub(crate) use scaled::{Proportions, Ratios};
pub use search::{Mirror, ShapeFinder};
pub use shape::{Shape, ShapeError};
pub use tolerant::TolerantFinder;
pub use turn::{Side, Turn};

const NO_CORNER: &str = "a pattern needs at least one corner";
