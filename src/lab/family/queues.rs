//! Families of orders for the rotating queue.

use std::collections::VecDeque;

use super::{Case, Family, Generated, Random, Result};
use crate::queue::Order;

/// A name, and the function that gives the elements from n and m.
pub struct QueueFamily(&'static str, fn(usize, usize, &mut Random) -> Vec<u32>);

pub static FAMILIES: [QueueFamily; 2] =
    [QueueFamily("QueueRandom", random), QueueFamily("QueueFarthest", farthest)];

impl Family for QueueFamily {
    fn name(&self) -> &str {
        self.0
    }

    fn task(&self) -> &str {
        "queue"
    }

    fn generate(&self, case: &Case) -> Result<Generated> {
        let elements = self.1(case.n(), case.m(), &mut case.random());
        Ok(Generated::queue(Order::new(case.n() as u32, elements)?))
    }
}

/// Any order is as likely as any other.
fn random(size: usize, taken: usize, random: &mut Random) -> Vec<u32> {
    let mut elements: Vec<u32> = (1..=size as u32).collect();
    random.shuffle(&mut elements);
    elements.truncate(taken);
    elements
}

/// Always the element opposite the front, which costs the most.
fn farthest(size: usize, taken: usize, _: &mut Random) -> Vec<u32> {
    // The queue is `near` followed by `far`, so rotating it by half its length swaps the two.
    let mut near: VecDeque<u32> = VecDeque::new();
    let mut far: VecDeque<u32> = (1..=size as u32).collect();
    let take = || {
        let half = (near.len() + far.len()) / 2;
        while near.len() < half {
            near.extend(far.pop_front());
        }
        let element = far.pop_front();
        std::mem::swap(&mut near, &mut far);
        element
    };
    std::iter::from_fn(take).take(taken).collect()
}
