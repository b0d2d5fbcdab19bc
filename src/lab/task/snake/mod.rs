//! Finding the rotated copies of each pattern on shapes. A shape is a line of horizontal and vertical
//! segments: a snake if it is open, and an outline if it is closed. Here n and m count points.
//!
//! A match's position is the number of its first segment, where the segments of all the shapes are
//! numbered consecutively. Its detail says whether it is reversed or mirrored.

pub(super) mod examples;
mod input;
mod mutations;
mod solver;
pub(super) mod suite;

use std::any::TypeId;

pub use self::input::{Snakes, from_segments, part, to_occurrence};
pub(super) use self::input::{to_match, vectors};
use super::find::Letters;
use super::{Input, Spelling, Task};
use crate::snake::{Mirror, Shape, Side, Turn};

pub const TASK: Task = Task {
    name: "snake",
    alphabet: "Turns",
    label: "snakes",
    suffix: " on snakes",
    input: TypeId::of::<Snakes>,
    own_axes: &[],
    shortest_pattern: 3,
    complete: |_| Ok(()),
    spelling: Some(Spelling {
        spell: spell_as_staircases,
        largest_letter: Turn::MAX_LENGTH as u64 - 1,
        padding: 3,
    }),
    sketch: Some(|input| {
        let snakes: &Snakes = input.of_type();
        [&snakes.shapes[0], &snakes.patterns[0]].map(|shape| shape.points().collect())
    }),
    model: None,
    prepares_text: false,
    takes_programs: true,
    reduction: Some(solver::ON_TURNS),
    specialists: &[solver::EIGHT_PASS_KMP],
    examples: &examples::EXAMPLES,
    mutations: &mutations::MUTATIONS,
};

fn spell_as_staircases(letters: &Letters) -> Box<dyn Input> {
    let words = letters.map(|letter| {
        u8::try_from(letter).map_or(letter as u32, |byte| byte.wrapping_sub(b'a').into()) + 1
    });
    let spell = |word: &Vec<u32>| staircase([1].iter().chain(word).chain(&[1]).copied());
    let patterns = words.patterns.iter().map(spell).collect();
    Box::new(Snakes::new(vec![spell(&words.text)], patterns, Mirror::Excluded))
}

/// The snake with segments of these lengths that turns left and right alternately, and so never touches
/// itself.
pub fn staircase(lengths: impl Iterator<Item = u32>) -> Shape {
    from_segments(lengths.zip([Side::Left, Side::Right].into_iter().cycle()))
}
