//! The rotating queue (Baekjoon 1021).
//!
//! A circular queue holds 1..=N. Taking the front element is free, and rotating one step either way
//! costs 1. What is the least cost of taking given elements in a given order? Rotating left or right to
//! an element leaves the same queue, so the shorter way round is always right.
//!
//! ```
//! use needlework::queue::{Order, fenwick};
//!
//! let order = Order::new(10, vec![2, 9, 5])?;
//! assert_eq!(fenwick(&order).map(|rotation| rotation.steps()).sum::<u64>(), 8);
//! # Ok::<(), needlework::queue::OrderError>(())
//! ```

mod bfs;
mod deque;
mod fenwick;
mod order;

pub use bfs::bfs;
pub use deque::deque;
pub use fenwick::fenwick;
pub use order::{Order, OrderError};

/// The rotation that brings the next element to the front. On a tie, the solvers go left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rotation {
    /// Move the front element to the rear, this many times.
    Left(u32),
    /// Move the rear element to the front, this many times.
    Right(u32),
}

impl Rotation {
    /// Its cost.
    pub fn steps(self) -> u64 {
        let (Self::Left(steps) | Self::Right(steps)) = self;
        steps.into()
    }

    /// The shorter way to the element that has `ahead` others before it, in a queue of `len`.
    fn shorter(ahead: u32, len: u32) -> Self {
        if ahead <= len - ahead { Self::Left(ahead) } else { Self::Right(len - ahead) }
    }
}
