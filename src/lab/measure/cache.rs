//! Cold-cache timing, in which each search must fetch its text from main memory.

use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::Trial;
use crate::lab::competitor::{Entry, Meter, Phase, read_into_cache};
use crate::matcher::Unsupported;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cache {
    #[default]
    Warm,
    Cold,
}

/// A meter that pauses the measurement before each search, and evicts the search's text from the cache.
pub struct Evicting<'m> {
    meter: &'m mut dyn Meter,
    phase: Phase,
    evicts_everything: bool,
}

/// Whether the whole cache must be emptied. An index must be cold too, but its addresses are not known
/// here. And `flush`, which evicts given addresses, works only on x86-64.
fn evicts_everything(entry: &Entry) -> bool {
    entry.is_index() || !cfg!(target_arch = "x86_64")
}

impl<'m> Evicting<'m> {
    pub fn new(meter: &'m mut dyn Meter, entry: &Entry) -> Self {
        Self { meter, phase: Phase::Untimed, evicts_everything: evicts_everything(entry) }
    }
}

impl Meter for Evicting<'_> {
    fn enter(&mut self, phase: Phase) -> f64 {
        self.phase = phase;
        self.meter.enter(phase)
    }

    fn before_search(&mut self, memory: &[&[u8]]) {
        self.meter.enter(Phase::Untimed);
        if self.evicts_everything {
            overrun_the_cache();
        }
        memory.iter().for_each(|part| flush(part));
        self.meter.enter(self.phase);
    }

    fn add_ns(&mut self, phase: Phase, ns: f64) {
        self.meter.add_ns(phase, ns);
    }
}

/// A generous estimate of the time that evicting adds to a pass. It declines a trial that cannot be run
/// with a cold cache.
pub fn eviction_time(trial: Trial) -> Result<Duration> {
    if trial.cache == Cache::Warm {
        return Ok(Duration::ZERO);
    }
    let decline = |reason: &str| Unsupported::new(format!("it cannot be timed cold, {reason}"));
    ensure!(trial.entry.abilities.in_process, decline("as a program reads its own input"));
    let (texts, evicts_everything) = (trial.input.lengths().texts, evicts_everything(trial.entry));
    let too_slow = "as the whole cache would be emptied for each of many texts";
    let is_one_pass = texts.len() == 1 || trial.entry.is_index();
    ensure!(is_one_pass || !evicts_everything, decline(too_slow));
    let flushed: usize = trial.input.memory().iter().map(|part| part.len() + 1000).sum();
    let bytes =
        flushed + 1000 * texts.len() + if evicts_everything { EVICTION_BUFFER.len() } else { 0 };
    Ok(Duration::from_nanos(8 * (bytes * trial.input.pattern_count()) as u64))
}

/// Data to read in order to empty the cache. It is several times the size of the largest cache, as a
/// cache keeps some of its old contents when a stream of data passes through it.
static EVICTION_BUFFER: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let size = |level: usize| {
        let path = format!("/sys/devices/system/cpu/cpu0/cache/index{level}/size");
        std::fs::read_to_string(path).ok()?.trim().strip_suffix('K')?.parse::<usize>().ok()
    };
    let largest = (0..5).filter_map(size).max().map_or(64 << 20, |kilobytes| kilobytes << 10);
    vec![1; (4 * largest).min(1 << 30)]
});

/// Each part is read twice, as a cache may not evict older data for data that is read only once.
fn overrun_the_cache() {
    for part in EVICTION_BUFFER.chunks(4 << 20).flat_map(|part| [part, part]) {
        read_into_cache(part);
    }
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code, reason = "instructions that safe code lacks")]
fn flush(memory: &[u8]) {
    use std::arch::x86_64::{_mm_clflush, _mm_lfence, _mm_mfence};

    /// No x86-64 CPU has shorter cache lines.
    const LINE: usize = 64;

    // Some CPUs wait for each `clflush` to finish, which makes it fifty times as slow.
    static HAS_CLFLUSHOPT: LazyLock<bool> = LazyLock::new(|| {
        raw_cpuid::CpuId::new().get_extended_feature_info().is_some_and(|cpu| cpu.has_clflushopt())
    });
    let has_clflushopt = *HAS_CLFLUSHOPT;
    // SAFETY: each address is of a live byte, and these instructions change no memory.
    unsafe {
        for byte in memory.iter().step_by(LINE).chain(memory.last()) {
            match has_clflushopt {
                true => std::arch::asm!("clflushopt [{}]", in(reg) byte, options(nostack)),
                false => _mm_clflush(byte),
            }
        }
        _mm_mfence();
        _mm_lfence();
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn flush(_: &[u8]) {}
