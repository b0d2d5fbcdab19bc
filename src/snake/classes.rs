//! Sorting shapes into classes of congruent ones.

use std::cmp::{Ordering, Reverse};

use foldhash::{HashMap, HashMapExt};

use super::scaled::gcd;
use super::{Mirror, Shape, Turn};
use crate::symbol::Symbol;

/// Whether shapes of different sizes can be the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// They must be of one size.
    Fixed,
    /// One may be any multiple of the other.
    Any,
}

/// The numbers of the shapes that are the same up to place, rotation, direction and, for outlines,
/// starting point. The largest class comes first, and then the one with the earlier first member.
/// Takes expected time linear in all the segments, besides sorting the classes.
///
/// ```
/// use needlework::snake::{Mirror, Scale, Shape, classes};
///
/// let rectangle = |x, y| Shape::from_points([(0, 0), (x, 0), (x, y), (0, y), (0, 0)]);
/// let shapes = [rectangle(2, 4)?, rectangle(1, 2)?, rectangle(2, 1)?];
/// assert_eq!(classes(&shapes, Mirror::Excluded, Scale::Fixed), [vec![1, 2], vec![0]]);
/// assert_eq!(classes(&shapes, Mirror::Excluded, Scale::Any), [[0, 1, 2]]);
/// # Ok::<(), needlework::snake::ShapeError>(())
/// ```
pub fn classes(shapes: &[Shape], mirror: Mirror, scale: Scale) -> Vec<Vec<usize>> {
    let mut by_word: HashMap<_, Vec<usize>> = HashMap::new();
    for (number, shape) in shapes.iter().enumerate() {
        let words = mirror
            .images()
            .map(|(mirrored, reversed)| word(&shape.image(mirrored, reversed), scale));
        by_word.entry((shape.is_closed(), words.min())).or_default().push(number);
    }
    let mut classes = Vec::from_iter(by_word.into_values());
    classes.sort_unstable_by_key(|members| (Reverse(members.len()), members[0]));
    classes
}

/// The turn encoding in a canonical form: an outline starts at its least rotation, and with `Scale::Any`
/// the lengths are divided by their greatest common divisor.
fn word(shape: &Shape, scale: Scale) -> Vec<u32> {
    let segments = shape.unrolled(0);
    let divisor = match scale {
        Scale::Fixed => 1,
        Scale::Any => segments.iter().fold(0, |divisor, turn| gcd(turn.length(), divisor)),
    };
    let code = |turn: &Turn| Turn::pack(turn.length() / divisor, turn.side()).code() as u32;
    let mut word = Vec::from_iter(segments.iter().map(code));
    if shape.is_closed() {
        let start = least_rotation(&word);
        word.rotate_left(start);
    }
    word
}

/// Where the least rotation of `word` starts, in linear time.
///
/// Suppose that the rotations from i and j agree for k symbols, and then the one from i is greater. For
/// every t up to k, the rotation from i + t is then greater than that from j + t, so i can skip k + 1
/// starts.
fn least_rotation(word: &[u32]) -> usize {
    let n = word.len();
    let (mut first, mut second, mut shared) = (0, 1, 0);
    while first < n && second < n && shared < n {
        match word[(first + shared) % n].cmp(&word[(second + shared) % n]) {
            Ordering::Equal => shared += 1,
            Ordering::Greater => (first, shared) = (first + shared + 1, 0),
            Ordering::Less => (second, shared) = (second + shared + 1, 0),
        }
        if first == second {
            second += 1;
        }
    }
    first.min(second)
}
