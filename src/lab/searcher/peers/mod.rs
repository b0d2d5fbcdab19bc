//! Other libraries that are fastest when they get all of a case's patterns, or all its pieces, at once.

mod genedex;
mod sassy;
mod sassy_batch;

pub use self::genedex::Genedex;
pub use self::sassy::Sassy;
pub use self::sassy_batch::SassyBatch;
use crate::approximate::refuse_too_many_errors;
use crate::matcher::Unsupported;

/// Why Sassy is not run. It chooses its vectors when it is compiled, and would take up to twice as long.
pub const WITHOUT_VECTORS: Option<&str> =
    if cfg!(any(target_feature = "avx2", target_feature = "neon")) {
        None
    } else {
        Some("it was built without AVX2; build with RUSTFLAGS='-C target-cpu=native'")
    };

pub const WITHOUT_POPCOUNT: Option<&str> =
    if cfg!(all(target_arch = "x86_64", not(target_feature = "popcnt"))) {
        Some("it is slowed by a build without POPCNT; build with RUSTFLAGS='-C target-cpu=native'")
    } else {
        None
    };

/// What both of Sassy's searches decline.
fn require_for_sassy(patterns: &[Vec<u8>], errors: usize) -> Result<(), Unsupported> {
    WITHOUT_VECTORS.map_or(Ok(()), |cause| Err(Unsupported::new(cause)))?;
    patterns.iter().try_for_each(|pattern| refuse_too_many_errors(pattern.len(), errors))
}
