//! Moving off a core that other work is slowing. That work is usually on the core's sibling hardware
//! thread, so another core is often calm.

/// Moves this thread to the next core that it may use, without pinning it there. It stays in the same
/// CPU package, as its memory is slower to reach from another. Returns `None` if it cannot move.
#[cfg(target_os = "linux")]
pub fn move_to_next_core() -> Option<()> {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

    let package = |core: usize| {
        std::fs::read(format!("/sys/devices/system/cpu/cpu{core}/topology/physical_package_id"))
            .ok()
    };
    let (allowed, here) = (sched_getaffinity(None).ok()?, sched_getcpu());
    let own_package = package(here);
    let next = (here + 1..CpuSet::MAX_CPU)
        .chain(0..here.min(CpuSet::MAX_CPU))
        .find(|&core| allowed.is_set(core) && package(core) == own_package)?;
    let mut only_next = CpuSet::new();
    only_next.set(next);
    sched_setaffinity(None, &only_next).and_then(|()| sched_setaffinity(None, &allowed)).ok()
}

#[cfg(not(target_os = "linux"))]
pub fn move_to_next_core() -> Option<()> {
    None
}
