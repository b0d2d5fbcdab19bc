//! The test that follows a match of a snake pattern's inside, and its verdict on each end in words.

use crate::snake::{Shape, Side, Turn};

/// The whole pattern, laid on the snake from the segment `at` on.
pub struct EndTest {
    pub at: usize,
    /// The number of the direction in which it lies.
    pub way: usize,
    /// Whether the first end fits, and the last. A closed pattern has no ends.
    pub fits: Option<[bool; 2]>,
    pub words: String,
}

/// Whether the first segment of an open pattern fits on the snake's segment `at`, and why.
pub fn first(needed: Turn, snake: &Shape, at: usize) -> (bool, String) {
    let Some(&has) = snake.turns().get(at) else {
        return (false, "The first is off the snake.".into());
    };
    let (fits, verdict) = match (has.length() >= needed.length(), has.side() == needed.side()) {
        (true, true) => (true, "it fits"),
        (false, true) => (false, "too short"),
        (true, false) => (false, "the wrong turn"),
        (false, false) => (false, "too short, and the wrong turn"),
    };
    let [needed, has] = [needed, has].map(|turn| {
        let side = if turn.side() == Side::Left { "left" } else { "right" };
        format!("{} and a {side} turn", turn.length())
    });
    (fits, format!("The first needs at least {needed}, and has {has}: {verdict}."))
}

/// The same for the last of the pattern's `len` segments.
pub fn last((first, needed): (Turn, u32), snake: &Shape, at: usize, len: usize) -> (bool, String) {
    let segments = snake.segments();
    let turn = snake.turns().get(at.saturating_add(len - 1) % segments);
    let length = turn.map(|turn| turn.length()).or(snake.tail()).unwrap_or(0);
    // Only on an outline can the pattern come round to where it started.
    let (has, because) = match len.saturating_sub(segments) {
        0 => (length, ""),
        1 => (length.saturating_sub(first.length()), " beside the first, on the same segment"),
        _ => (0, ", as the pattern goes round more than once"),
    };
    let verdict = if has >= needed { "it fits" } else { "too short" };
    (has >= needed, format!("The last needs at least {needed}, and has {has}{because}: {verdict}."))
}

/// The verdict on a closed pattern of `len` segments, all of which have matched.
pub fn outline(snake: &Shape, len: usize, counts: bool) -> String {
    let verdict = match (counts, snake.is_closed() && snake.segments() == len) {
        (true, _) => "This is one",
        (false, true) => "This one is counted already",
        (false, false) => "The snake is none",
    };
    format!("A closed pattern matches only a whole outline of {len} segments. {verdict}.")
}
