//! Searching a `&str`. Offsets count bytes, as those of [`str::find`] do, and can slice the text.
//!
//! ```
//! use needlework::text;
//!
//! assert_eq!(text::find_all("é", "été"), [0, 3]);
//! assert_eq!(text::count("ana", "banana"), 2);
//! assert_eq!(text::Finder::new("na").find_iter("banana").last(), Some(4));
//! ```
//!
//! In UTF-8, a match of a non-empty pattern always starts at a character boundary. Only the empty
//! pattern needs care: it occurs before each character, and at the end.

use crate::algorithms::Auto;
use crate::matcher::{self, Hit};
use crate::one_call;

/// The start of the first occurrence of `pattern` in `text`.
#[inline]
pub fn find(pattern: &str, text: &str) -> Option<usize> {
    one_call::find(pattern.as_bytes(), text.as_bytes())
}

/// The start of the last occurrence.
#[inline]
pub fn rfind(pattern: &str, text: &str) -> Option<usize> {
    one_call::rfind(pattern.as_bytes(), text.as_bytes())
}

/// The starts of all occurrences, overlapping ones too, in ascending order.
#[inline]
pub fn find_all(pattern: &str, text: &str) -> Vec<usize> {
    let mut starts = one_call::find_all(pattern.as_bytes(), text.as_bytes());
    starts.retain(|&start| text.is_char_boundary(start));
    starts
}

/// The number of occurrences, overlapping ones too.
#[inline]
pub fn count(pattern: &str, text: &str) -> usize {
    match pattern {
        "" => text.chars().count() + 1,
        _ => one_call::count(pattern.as_bytes(), text.as_bytes()),
    }
}

/// A pattern, prepared once by [`Auto`].
#[derive(Clone, Debug)]
pub struct Finder(matcher::Finder<u8, Auto>);

impl Finder {
    /// Prepares `pattern`.
    #[inline]
    pub fn new(pattern: &str) -> Self {
        let finder = matcher::Finder::new(Auto::default(), pattern.as_bytes());
        Self(finder.expect("auto declines no pattern"))
    }

    /// The start of the first occurrence.
    #[inline]
    pub fn find(&self, text: &str) -> Option<usize> {
        self.0.find(text.as_bytes())
    }

    /// The start of the last occurrence.
    #[inline]
    pub fn rfind(&self, text: &str) -> Option<usize> {
        self.0.rfind(text.as_bytes())
    }

    /// The starts of all occurrences, overlapping ones too, in ascending order. They are found as they
    /// are asked for, from either end of the text.
    #[inline]
    pub fn find_iter(&self, text: &str) -> impl DoubleEndedIterator<Item = usize> {
        self.0.find_iter(text.as_bytes()).filter(|&start| text.is_char_boundary(start))
    }

    /// The starts of occurrences that do not overlap, as [`str::match_indices`] gives them.
    #[inline]
    pub fn find_disjoint(&self, text: &str) -> impl Iterator<Item = usize> {
        self.0.find_disjoint(text.as_bytes()).filter(|&start| text.is_char_boundary(start))
    }

    /// [`find_iter`](Self::find_iter), with each occurrence as a hit of pattern 0.
    #[inline]
    pub fn hits(&self, text: &str) -> impl DoubleEndedIterator<Item = Hit> {
        self.0.hits(text.as_bytes()).filter(|hit| text.is_char_boundary(hit.start))
    }

    /// The starts of all occurrences, overlapping ones too, in ascending order.
    #[inline]
    pub fn find_all(&self, text: &str) -> Vec<usize> {
        let mut starts = self.0.find_all(text.as_bytes());
        starts.retain(|&start| text.is_char_boundary(start));
        starts
    }

    /// The number of occurrences, overlapping ones too.
    #[inline]
    pub fn count(&self, text: &str) -> usize {
        if self.0.pattern().is_empty() { count("", text) } else { self.0.count(text.as_bytes()) }
    }
}
