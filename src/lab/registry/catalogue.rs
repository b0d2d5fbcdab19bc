//! The built-in algorithms, one line each.

use super::Registry;
use crate::algorithms::*;
use crate::lab::competitor::in_process::erase;
use crate::lab::competitor::{Entry, Origin};
use crate::lab::task::queue::Planner;
use crate::lab::task::snake::EightPassKmp;
use crate::lab::task::snake::similar::{AnyScale, AutoTolerant, NaiveRuns, Similar, Within};
use crate::matcher::About;
use crate::queue::{bfs, deque, fenwick};
use crate::snake::{eight_pass, naive};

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
            .approximate_matcher(NaiveMismatches)
            .approximate_matcher(ShiftAdd)
            .approximate_matcher(Kangaroo)
            .approximate_matcher(AutoMismatches::default())
            .approximate_matcher(Sellers)
            .approximate_matcher(Ukkonen)
            .approximate_matcher(Bitap)
            .approximate_matcher(Myers)
            .approximate_matcher(Pigeonhole)
            .approximate_matcher(AutoEdits::default())
            .with(Entry::new(eight_pass::ABOUT, "snake", vec![erase(EightPassKmp)]))
            .with(Entry::new(naive::SCALED, "scaled", vec![erase::<Similar<AnyScale>>(NaiveRuns)]))
            .with(Entry::new(
                naive::TOLERANT,
                "tolerant",
                vec![erase::<Similar<Within>>(NaiveRuns)],
            ))
            .with(Entry::new(AutoTolerant::ABOUT, "tolerant", vec![erase(AutoTolerant)]))
            .queue("queue-bfs", "O(NM)", Planner(|order, visit| bfs(order).for_each(visit)))
            .queue("queue-deque", "O(NM)", Planner(|order, visit| deque(order).for_each(visit)))
            .queue(
                "queue-fenwick",
                "O(N + M log N)",
                Planner(|order, visit| fenwick(order).for_each(visit)),
            );
        registry.entries.iter_mut().for_each(|entry| entry.origin = Origin::BuiltIn);

        let registry = registry.byte_matcher(peers::Memchr).peer(&[Peer::Restarted]);
        #[cfg(unix)]
        let registry = registry.byte_matcher(peers::LibcMemmem).peer(&[Peer::Restarted, Peer::InC]);
        #[cfg(feature = "peers")]
        let registry =
            (registry.byte_matcher(peers::StringZilla).peer(&[Peer::Restarted, Peer::InC]))
                .byte_matcher(peers::BioKmp)
                .peer(&[])
                .byte_matcher(peers::BioHorspool)
                .peer(&[])
                .byte_matcher(peers::BioBndm)
                .peer(&[])
                .byte_matcher(peers::BioBom)
                .peer(&[])
                .byte_approximate_matcher(peers::BioMyers)
                .peer(&[])
                .byte_set_matcher(peers::AhoCorasickCrate::default())
                .peer(&[])
                .byte_set_matcher(peers::Daachorse)
                .peer(&[])
                .byte_index(peers::Libsais)
                .peer(&[Peer::InC]);
        registry
    }

    /// Marks the last entry as another library's.
    fn peer(mut self, traits: &[Peer]) -> Self {
        if let Some(entry) = self.entries.last_mut() {
            entry.origin = Origin::Peer { restarted: traits.contains(&Peer::Restarted) };
            entry.abilities.heap = !traits.contains(&Peer::InC);
        }
        self
    }

    fn queue(self, name: &'static str, time: &'static str, planner: Planner) -> Self {
        let about = About::new(name).family("queue").cost(time, "O(N)").source("Baekjoon 1021");
        self.with(Entry::new(about.uncounted(), "queue", vec![erase(planner)]))
    }
}

#[derive(PartialEq)]
enum Peer {
    Restarted,
    #[cfg_attr(not(any(unix, feature = "peers")), allow(dead_code))]
    InC,
}
