//! The two conventions by which a file written for SMART times its own phases.
//!
//! Its macros `END_PREPROCESSING` and `END_SEARCHING` each store a number of milliseconds, which is
//! called a mark here. In classic SMART they write through the pointers `pre_time` and `run_time`, and
//! keep their clock readings behind the pointer `_timer`. SMART's own `main` sets these three pointers,
//! so this module must set them instead. In the rewrite of SMART, the macros write to the variables
//! `_pre_time` and `_search_time`.

use std::time::Duration;

use super::timers;
use crate::lab::competitor::plugin::library::Library;
use crate::lab::competitor::{Meter, Phase};

const SHORT_CALL: Duration = Duration::from_micros(20);

pub struct Marks {
    prepare_ms: *mut f64,
    search_ms: *mut f64,
}

// SAFETY: the pointers stay valid while the library is loaded, and are used only during a call of
// it, which holds the plugin's lock.
unsafe impl Send for Marks {}
// SAFETY: as above.
unsafe impl Sync for Marks {}

impl Marks {
    /// # Safety
    ///
    /// Variables of these names must have the types that SMART gives them.
    pub unsafe fn find(library: &Library) -> Option<Self> {
        // SAFETY: the symbol of a variable is its address.
        let address = |name: &str| unsafe { library.find::<*mut f64>(&[name]) };
        if let Some((prepare_ms, search_ms)) = address("_pre_time").zip(address("_search_time")) {
            return Some(Self { prepare_ms, search_ms });
        }
        let point_to_new_memory = |pointer: *mut f64| {
            let memory: *mut f64 = Box::into_raw(Box::new([0.0f64; 32])).cast();
            // SAFETY: the variable is a pointer, and the memory is never freed.
            unsafe { pointer.cast::<*mut f64>().write(memory) };
            memory
        };
        let (pre_time, run_time) = address("pre_time").zip(address("run_time"))?;
        if let Some(timer) = address("_timer") {
            point_to_new_memory(timer);
        }
        let [prepare_ms, search_ms] = [pre_time, run_time].map(point_to_new_memory);
        Some(Self { prepare_ms, search_ms })
    }

    /// Makes a timed call, and divides its time between the phases. The marks never change the total.
    /// `prepare_ns` is the time that `rehearse` returned, if any, and is then used in place of the
    /// marks.
    pub fn time<T>(
        &self,
        prepare_ns: Option<f64>,
        meter: &mut dyn Meter,
        call: impl FnOnce() -> T,
    ) -> T {
        self.clear(prepare_ns.is_some());
        meter.enter(Phase::Search);
        let result = call();
        let call_ns = meter.enter(Phase::Untimed);
        let total_ns = call_ns - if prepare_ns.is_some() { 0.0 } else { timers::spent_ns() };
        let prepare_ns =
            prepare_ns.or_else(|| self.prepare_ns(total_ns)).map(|ns| ns.min(total_ns).max(0.0));
        if let Some(ns) = prepare_ns {
            meter.add_ns(Phase::Prepare, ns);
        }
        meter.add_ns(Phase::Search, total_ns - prepare_ns.unwrap_or(0.0) - call_ns);
        result
    }

    /// Makes an untimed call, and returns its preparation's time if it took less than `SHORT_CALL`. In
    /// so short a call, subtracting the estimated cost of the clock readings would leave mostly error.
    /// So the timed calls run with the plugin's clock stopped, and use this time instead.
    pub fn rehearse<T>(&self, call: impl FnOnce() -> T) -> Option<f64> {
        self.clear(false);
        let started = timers::now();
        call();
        let total = timers::now().saturating_sub(started);
        // The preparation's own mark is preferred. It spans fewer clock readings than the total less
        // the search does, and so has less error.
        let prepare_ns = self.read_ns(self.prepare_ms).or(self.prepare_ns(total.as_nanos() as f64));
        prepare_ns.filter(|_| total < SHORT_CALL)
    }

    fn clear(&self, stops_the_clock: bool) {
        timers::reset(stops_the_clock);
        for mark in [self.prepare_ms, self.search_ms] {
            // SAFETY: it points to a live number.
            unsafe { mark.write(f64::NAN) };
        }
    }

    /// Work outside both marks, such as freeing the tables, counts as preparation.
    fn prepare_ns(&self, total_ns: f64) -> Option<f64> {
        let outside_search = self.read_ns(self.search_ms).map(|search_ns| total_ns - search_ns);
        outside_search.or(self.read_ns(self.prepare_ms))
    }

    /// `None` unless the last call set this mark.
    fn read_ns(&self, mark: *mut f64) -> Option<f64> {
        // SAFETY: it points to a live number.
        Some(unsafe { mark.read() } * 1e6).filter(|ns| ns.is_finite())
    }
}
