//! Matchers with one planted fault each.

use std::hint::black_box;
use std::ops::ControlFlow::{self, Continue};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use needlework::matcher::{About, Algorithm, Bound};
use needlework::probe::Note;
use needlework::{Matcher, Probe, Registry, Unsupported};

/// Each body has the pattern, the text and the probe, and gives the positions to report.
macro_rules! planted {
    ($($type:ident: $about:expr => |$pattern:pat_param, $text:pat_param, $probe:pat_param| $body:expr;)*) => {
        $(
            #[derive(Clone)]
            struct $type;

            impl Algorithm for $type {
                const ABOUT: About = $about;
            }

            impl Matcher<u8> for $type {
                type Tables = ();

                fn prepare(&self, _: &[u8]) -> Result<(), Unsupported> {
                    Ok(())
                }

                fn search(
                    &self,
                    (): &(),
                    $pattern: &[u8],
                    $text: &[u8],
                    $probe: &mut impl Probe,
                    found: &mut impl FnMut(usize) -> ControlFlow<()>,
                ) -> ControlFlow<()> {
                    let starts: Vec<usize> = $body;
                    starts.into_iter().try_for_each(found)?;
                    Continue(())
                }
            }
        )*

        pub fn registry() -> Registry {
            Registry::default().matcher(needlework::algorithms::Kmp)$(.byte_matcher($type))*
        }
    };
}

planted! {
    Aborts: About::new("aborts") => |_, _, _| abort();
    Panics: About::new("panics") => |pattern, text, _| vec![right(pattern, text)[usize::MAX]];
    Overflows: About::new("overflows-stack") => |_, _, _| vec![recurse(0)];
    Loops: About::new("loops") => |_, _, _| spin();
    Hoards: About::new("hoards") => |_, _, _| hoard();
    StopsEarly: About::new("stops-early") => |pattern, text, _| right(pattern, text).into_iter().take(1).collect();
    OffByOne: About::new("off-by-one") => |pattern, text, _| right(pattern, text).iter().map(|at| at + 1).collect();
    Invents: About::new("invents") => |pattern, text, _| [right(pattern, text), vec![text.len()]].concat();
    Tires: About::new("tires") => |pattern, text, _| if CALLS.fetch_add(1, Ordering::Relaxed) < 3 { right(pattern, text) } else { Vec::new() };
    Sleeps: About::new("sleeps") => |pattern, text, _| after(|| std::thread::sleep(Duration::from_millis(5)), pattern, text);
    Allocates: About::new("allocates") => |pattern, text, _| after(|| drop(black_box(vec![1u8; 1 << 20])), pattern, text);
    Reserves: About::new("reserves") => |pattern, text, _| after(|| drop(black_box(Vec::<u8>::with_capacity(1 << 30))), pattern, text);
    Chatters: About::new("chatters") => |pattern, text, _| after(|| print!("{{\"Reply\": 1}}\nand more"), pattern, text);
    Boasts: About::new("boasts").bound(Bound::comparisons("n", |n, _| n)) => |pattern, text, probe| {
        (0..=text.len() - pattern.len()).filter(|&at| needlework::matcher::verify(pattern, text, at, probe)).collect()
    };
    Unlucky: About::new("unlucky").bound(Bound::reads("n / 2", |n, _| n / 2).expected()) => |pattern, text, probe| {
        right(pattern, probe.read_slice(text, 0, text.len()))
    };
    CrashesOnce: About::new("crashes-once") => |pattern, text, _| if std::fs::File::create_new("crashed").is_ok() { abort() } else { right(pattern, text) };
    Waits: About::new("waits") => |pattern, text, _| after(wait_to_be_disturbed, pattern, text);
    Peeks: About::new("peeks") => |pattern, text, probe| after(|| drop(probe.read_slice(text, 0, 1).to_vec()), pattern, text);

    WordOverflow: About::new("word-overflow") => |pattern, text, _| if pattern.len() == 64 { Vec::new() } else { right(pattern, text) };
    Underflow: About::new("underflow") => |pattern, text, _| right(pattern, text).iter().map(|at| at.checked_sub(1).unwrap() + 1).collect();
    SmallShift: About::new("small-shift") => |pattern, text, _| horspool_with_byte_shifts(pattern, text);
    Sentinel: About::new("sentinel") => |pattern, text, _| right(pattern, text.split(|&byte| byte == 255).next().unwrap());
    PastTheEnd: About::new("past-the-end") => |pattern, text, _| right(pattern, &[text, &[0]].concat());
    DropsTail: About::new("drops-tail") => |pattern, text, _| right(pattern, if text.len() < 32 { text } else { &text[..text.len() / 32 * 32] });
    TrustsFilter: About::new("trusts-filter") => |pattern, text, _| {
        let last = pattern.len() - 1;
        (0..text.len() - last).filter(|&at| text[at] == pattern[0] && text[at + last] == pattern[last]).collect()
    };
    SkipsBorders: About::new("skips-borders") => |pattern, text, _| {
        let mut starts = right(pattern, text);
        starts.dedup_by(|next, kept| *next < *kept + pattern.len());
        starts
    };
    BadTurbo: About::new("bad-turbo") => |pattern, text, _| turbo_with_the_bad_rule(pattern, text);

    StopsAtZero: About::new("stops-at-zero") => |pattern, text, _| {
        let is_same_c_string = pattern.iter().zip(text).find(|(a, b)| a != b || **a == 0).is_none_or(|(a, b)| a == b);
        is_same_c_string.then_some(0).into_iter().chain(right(pattern, text).into_iter().filter(|&at| at > 0)).collect()
    };
    LongOverhang: About::new("long-overhang") => |pattern, text, _| right(pattern, &[text, &vec![0; pattern.len().saturating_sub(32)]].concat());
    Limited: About::new("limited") => |pattern, text, _| if pattern.len() > 4200 { abort() } else { right(pattern, text) };
    TwiceFaulty: About::new("twice-faulty") => |pattern, text, _| match pattern.len() {
        1 => abort(),
        6 => Vec::new(),
        _ => right(pattern, text),
    };
    Silent: About::new("silent").bound(Bound::reads("n", |n, _| n)) => |pattern, text, _| right(pattern, text);
    SmallHash: About::new("hash-of-26-bits") => |pattern, text, _| equal_hashes(pattern, text, |hash| hash >> 38);
    LargeHash: About::new("hash-of-64-bits") => |pattern, text, _| equal_hashes(pattern, text, |hash| hash);
    HidesCount: About::new("hides-a-count") => |pattern, text, probe| checking_twice(3, false, pattern, text, probe);
    HidesRareStep: About::new("hides-a-rare-step") => |pattern, text, probe| checking_twice(50_000, false, pattern, text, probe);
    CarriesCount: About::new("carries-a-count") => |pattern, text, probe| checking_twice(3, true, pattern, text, probe);
}

/// Trusts some bits of a polynomial hash modulo 2⁶⁴.
fn equal_hashes(pattern: &[u8], text: &[u8], kept: impl Fn(u64) -> u64) -> Vec<usize> {
    const BASE: u64 = 0x2545_F491_4F6C_DD1D;
    let extend = |hash: u64, letter: u8| hash.wrapping_add(letter.into()).wrapping_mul(BASE);
    let (m, power) = (pattern.len(), BASE.wrapping_pow(pattern.len() as u32));
    let wanted = kept(pattern.iter().copied().fold(0, extend));
    let mut hash = text[..m - 1].iter().copied().fold(0, extend);
    let has_the_hash = |&at: &usize| {
        let whole = extend(hash, text[at + m - 1]);
        hash = whole.wrapping_sub(power.wrapping_mul(text[at].into()));
        kept(whole) == wanted
    };
    (0..=text.len() - m).filter(has_the_hash).collect()
}

/// The naive search, with one more comparison in one of `every` windows.
fn checking_twice(
    every: usize,
    tells: bool,
    pattern: &[u8],
    text: &[u8],
    probe: &mut impl Probe,
) -> Vec<usize> {
    let is_match = |&at: &usize| {
        probe.window(at);
        probe.carry(if tells { at % every } else { 0 });
        if at % every == every - 1 {
            probe.note(|| Note::Text("Checking twice.".into()));
            probe.equal(pattern, 0, text, at);
        }
        needlework::matcher::verify(pattern, text, at, probe)
    };
    (0..=text.len() - pattern.len()).filter(is_match).collect()
}

static CALLS: AtomicUsize = AtomicUsize::new(0);

fn right(pattern: &[u8], text: &[u8]) -> Vec<usize> {
    needlework::find_all(pattern, text)
}

fn after(side_effect: impl FnOnce(), pattern: &[u8], text: &[u8]) -> Vec<usize> {
    side_effect();
    right(pattern, text)
}

fn abort() -> Vec<usize> {
    std::process::abort()
}

fn recurse(depth: usize) -> usize {
    if black_box(true) { black_box(recurse(depth + 1)) + 1 } else { depth }
}

/// Leaves its process id behind, for the test that no worker outlives its runner.
fn spin() -> Vec<usize> {
    let _ = std::fs::write("spinning.pid", std::process::id().to_string());
    loop {
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// While the file `disturb` exists, a worker leaves its process id there and takes 300 ms.
fn wait_to_be_disturbed() {
    if std::fs::exists("disturb").unwrap() {
        std::fs::write("disturb", std::process::id().to_string()).unwrap();
        (0..30).for_each(|_| std::thread::sleep(Duration::from_millis(10)));
    }
}

fn hoard() -> Vec<usize> {
    loop {
        std::mem::forget(black_box(Vec::<u8>::with_capacity(1 << 26)));
    }
}

fn horspool_with_byte_shifts(pattern: &[u8], text: &[u8]) -> Vec<usize> {
    let m = pattern.len();
    let mut shifts = [m as u8; 256];
    (0..m - 1).for_each(|i| shifts[usize::from(pattern[i])] = (m - 1 - i) as u8);
    let (mut window, mut starts) = (0, Vec::new());
    while window + m <= text.len() {
        starts.extend(text[window..].starts_with(pattern).then_some(window));
        match shifts[usize::from(text[window + m - 1])] {
            // It hangs, but leaves the core to the other tests.
            0 => std::thread::park(),
            shift => window += usize::from(shift),
        }
    }
    starts
}

/// Turbo-BM that, when the bad-symbol shift beats the turbo shift, moves past the remembered factor.
fn turbo_with_the_bad_rule(pattern: &[u8], text: &[u8]) -> Vec<usize> {
    let m = pattern.len();
    if m > 20 {
        return right(pattern, text);
    }
    let keeps =
        |shift: usize, from: usize| (from.max(shift)..m).all(|i| pattern[i - shift] == pattern[i]);
    let good_suffix = |i: usize| {
        (1..=m)
            .find(|&shift| keeps(shift, i + 1) && (shift > i || pattern[i - shift] != pattern[i]))
            .unwrap()
    };
    let (mut window, mut shift, mut remembered, mut starts) = (0, m, 0, Vec::new());
    while window + m <= text.len() {
        let matched = (0..m).rev().take_while(|&i| pattern[i] == text[window + i]).count();
        if matched == m {
            starts.push(window);
            shift = good_suffix(0).min(shift.max(m));
            remembered = m - shift;
        } else {
            let i = m - 1 - matched;
            let distance = pattern[..m - 1]
                .iter()
                .rev()
                .position(|&symbol| symbol == text[window + i])
                .map_or(m, |back| back + 1);
            let (turbo, bad_symbol) =
                (remembered as isize - matched as isize, distance as isize - matched as isize);
            shift = turbo.max(bad_symbol).max(good_suffix(i) as isize) as usize;
            if shift == good_suffix(i) {
                remembered = matched.min(m - shift);
            } else {
                shift = if turbo < bad_symbol { shift.max(remembered + 1) } else { shift };
                remembered = 0;
            }
        }
        window += shift;
    }
    starts
}
