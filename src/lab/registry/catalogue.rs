//! The built-in algorithms, one line each.

use super::Registry;
use crate::algorithms::*;
use crate::lab::competitor::{Entry, Origin};
#[cfg(feature = "peers")]
use crate::lab::searcher::{Searchers, peers::*};
use crate::lab::task;

/// The names that only the feature `peers` gives.
pub const OPTIONAL_PEERS: &str = "stringzilla bio-kmp bio-horspool bio-bndm bio-bom bio-myers \
    aho-corasick-crate daachorse teddy libsais sassy sassy-batch genedex";

impl Registry {
    /// All the built-in algorithms, and the peers, which are other libraries' matchers.
    /// [`Registry::default`] has none.
    pub fn builtin() -> Self {
        let mut registry = Self::default()
            .matcher(Naive)
            .matcher(Kmp)
            .matcher(Z)
            .index(SuffixAutomatonIndex)
            .matcher(RollingHash::default())
            .matcher(RollingHashUnchecked::default())
            .matcher(MorrisPratt)
            .matcher(BoyerMoore)
            .matcher(TurboBm)
            .matcher(ApostolicoGiancarlo)
            .matcher(Horspool)
            .matcher(QuickSearch)
            .matcher(TwoWay)
            .matcher(Bdm)
            .matcher(Bom)
            .matcher(ShiftOr)
            .matcher(Bndm)
            .matcher(SbndmQ::default())
            .matcher(HashQ::default())
            .matcher(Wfr::default())
            .matcher(HashChain::default())
            .matcher(SimdFilter::default())
            .matcher(Auto::default())
            .set_matcher(AhoCorasick)
            .set_matcher(WuManber)
            .set_matcher(AutoSet::default())
            .index(SuffixArrayIndex)
            .index(FmIndex::default())
            .index(RIndex::default())
            .index(AutoIndex::default())
            .approximate_matcher(NaiveMismatches)
            .approximate_matcher(ShiftAdd)
            .approximate_matcher(Kangaroo)
            .approximate_set_matcher(AutoMismatches::default())
            .approximate_matcher(Sellers)
            .approximate_matcher(Ukkonen)
            .approximate_matcher(Bitap)
            .approximate_matcher(Myers)
            .approximate_matcher(Pigeonhole)
            .approximate_set_matcher(AutoEdits::default());
        for task in task::all() {
            for specialist in task.specialists {
                registry = registry.with(Entry::of_specialist(task, specialist));
            }
        }
        registry.entries.iter_mut().for_each(|entry| entry.origin = Origin::BuiltIn);

        let registry = registry.byte_matcher(peers::Memchr).restarted_peer();
        #[cfg(unix)]
        let registry = registry.byte_matcher(peers::LibcMemmem).restarted_peer().in_c();
        #[cfg(feature = "peers")]
        let registry = {
            let registry = registry.byte_matcher(peers::StringZilla).restarted_peer().in_c();
            let registry = registry.byte_matcher(peers::BioKmp).peer();
            let registry = registry.byte_matcher(peers::BioHorspool).peer();
            let registry = registry.byte_matcher(peers::BioBndm).peer();
            let registry = registry.byte_matcher(peers::BioBom).peer();
            let registry = registry.byte_approximate_matcher(peers::BioMyers).peer();
            let registry = registry.byte_set_matcher(peers::AhoCorasickCrate::default()).peer();
            let registry = registry.byte_set_matcher(peers::Daachorse).peer();
            let registry = registry.byte_set_matcher(peers::Teddy).restarted_peer();
            let registry = registry.byte_index(peers::Libsais).peer().in_c();

            let needs_vectors = |own: &mut Entry| own.unusable = WITHOUT_VECTORS.map(String::from);
            let registry = registry.algorithm(Sassy::default(), Searchers::on_bytes).peer();
            let registry = registry.change_last(needs_vectors);
            let registry = registry.algorithm(SassyBatch, Searchers::on_bytes).peer();
            let registry = registry.change_last(needs_vectors);
            let registry = registry.algorithm(Genedex::default(), Searchers::on_bytes).peer();
            registry.in_c().change_last(|entry| entry.caution = WITHOUT_POPCOUNT)
        };
        registry
    }

    #[cfg(feature = "peers")]
    fn peer(self) -> Self {
        self.change_last(|entry| entry.origin = Origin::Peer { restarted: false })
    }

    fn restarted_peer(self) -> Self {
        self.change_last(|entry| entry.origin = Origin::Peer { restarted: true })
    }

    /// Rust's allocator does not see the memory of code in C.
    #[cfg(any(unix, feature = "peers"))]
    fn in_c(self) -> Self {
        self.change_last(|entry| entry.abilities.heap = false)
    }

    fn change_last(mut self, change: fn(&mut Entry)) -> Self {
        self.entries.last_mut().into_iter().for_each(change);
        self
    }
}
