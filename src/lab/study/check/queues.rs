//! Examples of the rotating queue, within the judge's limits.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Example;
use super::shrink::{Shrinker, cut};
use crate::lab::competitor::Entry;
use crate::lab::family::Random;
use crate::lab::task::{Input, Task, queue};
use crate::queue::Order;

const JUDGE_SIZE: usize = 50;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Queue {
    size: u32,
    elements: Vec<u32>,
}

impl Example for Queue {
    const SERVICE: &'static str = "check-queues";

    fn suite(_: &str, _: &Entry) -> Vec<Self> {
        let random = &mut Random::new(0, "check");
        let example = |size: usize| {
            let mut elements = Vec::from_iter(1..=size as u32);
            random.shuffle(&mut elements);
            elements.truncate(random.between(1, 2 * size));
            Self { size: size as u32, elements }
        };
        let sizes = (1..=JUDGE_SIZE).flat_map(|size| vec![size; if size <= 5 { 60 } else { 5 }]);
        let mut all: Vec<Self> = sizes.map(example).collect();
        all.sort();
        all.dedup();
        all
    }

    fn task(&self) -> &'static Task {
        &queue::TASK
    }

    fn input(&self) -> Box<dyn Input> {
        Box::new(Order::new(self.size, self.elements.clone()).expect("the example is valid"))
    }

    fn sizes(&self) -> (usize, Vec<usize>) {
        (self.size as usize, vec![self.elements.len()])
    }

    fn is_valid(&self, _: &Entry) -> bool {
        !self.elements.is_empty()
    }

    fn shrink_once(shrinker: &mut Shrinker<Self>) -> Result<()> {
        shrinker.sweep(
            1,
            |queue| queue.elements.len(),
            |queue, at| cut(&mut queue.elements, at, 1),
        )?;
        shrinker.sweep(
            1,
            |queue| queue.size as usize,
            |queue, at| {
                let gone = at as u32 + 1;
                queue.elements.retain(|&element| element != gone);
                queue
                    .elements
                    .iter_mut()
                    .for_each(|element| *element -= u32::from(*element > gone));
                queue.size -= 1;
            },
        )
    }
}
