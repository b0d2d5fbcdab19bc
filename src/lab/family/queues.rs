//! Families of orders for the rotating queue.

use std::collections::VecDeque;

use super::builtin::{Builtin, of_words};
use super::{Case, Generated, Result};
use crate::lab::task::queue;
use crate::queue::Order;

pub const FAMILIES: &[Builtin] = &[
    Builtin { task: &queue::TASK, ..of_words("QueueRandom", random) },
    Builtin { task: &queue::TASK, ..of_words("QueueFarthest", farthest) },
];

/// Any order is as likely as any other.
fn random(case: &Case) -> Result<Generated> {
    let mut elements = Vec::from_iter(1..=case.n() as u32);
    case.random().shuffle(&mut elements);
    elements.truncate(case.m());
    Ok(Generated::queue(Order::new(case.n() as u32, elements)?))
}

/// Always the element opposite the front, which costs the most.
fn farthest(case: &Case) -> Result<Generated> {
    // The queue is `near` followed by `far`, so rotating it by half its length swaps the two.
    let (mut near, mut far) = (VecDeque::new(), VecDeque::from_iter(1..=case.n() as u32));
    let mut elements = Vec::new();
    for taken in 0..case.m() {
        while near.len() < (case.n() - taken) / 2 {
            near.extend(far.pop_front());
        }
        elements.extend(far.pop_front());
        std::mem::swap(&mut near, &mut far);
    }
    Ok(Generated::queue(Order::new(case.n() as u32, elements)?))
}
