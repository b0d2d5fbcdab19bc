//! Other libraries as competitors, on bytes only and without counts.

#[cfg(feature = "peers")]
mod aho_corasick;
#[cfg(feature = "peers")]
mod bio;
#[cfg(feature = "peers")]
mod bio_myers;
#[cfg(feature = "peers")]
mod daachorse;
#[cfg(unix)]
mod libc_memmem;
#[cfg(feature = "peers")]
mod libsais;
mod memchr;
#[cfg(feature = "peers")]
mod stringzilla;
#[cfg(feature = "peers")]
mod teddy;

#[cfg(unix)]
pub use self::libc_memmem::LibcMemmem;
pub use self::memchr::Memchr;
#[cfg(feature = "peers")]
pub use self::{
    aho_corasick::AhoCorasickCrate,
    bio::{BioBndm, BioBom, BioHorspool, BioKmp},
    bio_myers::BioMyers,
    daachorse::Daachorse,
    libsais::Libsais,
    stringzilla::StringZilla,
    teddy::Teddy,
};
use super::prelude::*;

pub const fn peer(name: &'static str) -> About {
    About::new(name).family("peer").uncounted()
}

/// Gets overlapping matches from a library that finds only the first, by starting it again one
/// byte after each.
#[inline(always)]
fn restart_after_each_match(
    text: &[u8],
    find_first: impl Fn(&[u8]) -> Option<usize>,
    found: &mut impl FnMut(usize) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let mut from = 0;
    while let Some(offset) = find_first(&text[from..]) {
        found(from + offset)?;
        from += offset + 1;
    }
    Continue(())
}
