//! Taking m given elements, in a given order, from a rotating queue of n. The answer has one match for
//! each element. Its position is the element's index in that order, and its detail is the rotation that
//! brings the element to the front.

mod examples;

use std::any::{Any, TypeId};
use std::ops::ControlFlow::{self, Continue};

use super::{Input, InputFile, Lengths, Preparation, Prepared, Specialist, Task, Visit};
use crate::lab::formats::judge;
use crate::lab::searcher::{Match, MatchBuffer, Watch};
use crate::matcher::About;
use crate::queue::{Order, Rotation, bfs, deque, fenwick};

pub const TASK: Task = Task {
    name: "queue",
    alphabet: "Queue",
    label: "queues",
    suffix: "",
    input: TypeId::of::<Order>,
    own_axes: &[],
    shortest_pattern: 1,
    complete: |sizes| {
        anyhow::ensure!(sizes["patterns"] == 1, "a queue has no `patterns`");
        if let Some(&n) = sizes.get("n") {
            sizes.entry("m".into()).or_insert(n);
        }
        Ok(())
    },
    spelling: None,
    sketch: None,
    model: None,
    prepares_text: false,
    takes_programs: true,
    reduction: None,
    specialists: &[
        Specialist {
            about: about("queue-bfs", "O(NM)"),
            prepare: |input| Planner::on(input, |order, visit| bfs(order).try_for_each(visit)),
        },
        Specialist {
            about: about("queue-deque", "O(NM)"),
            prepare: |input| Planner::on(input, |order, visit| deque(order).try_for_each(visit)),
        },
        Specialist {
            about: about("queue-fenwick", "O(N + M log N)"),
            prepare: |input| Planner::on(input, |order, visit| fenwick(order).try_for_each(visit)),
        },
    ],
    examples: &examples::EXAMPLES,
    mutations: &examples::MUTATIONS,
};

const fn about(name: &'static str, time: &'static str) -> About {
    About::new(name).family("queue").cost(time, "O(N)").source("Baekjoon 1021").uncounted()
}

fn to_match(position: usize, rotation: Rotation) -> Match {
    let is_right = matches!(rotation, Rotation::Right(_));
    Match { pattern: 0, position, detail: (rotation.steps() as u32) << 1 | u32::from(is_right) }
}

pub fn to_rotation(found: Match) -> Rotation {
    let steps = found.detail >> 1;
    if found.detail & 1 == 0 { Rotation::Left(steps) } else { Rotation::Right(steps) }
}

impl Input for Order {
    fn data(&self) -> &dyn Any {
        self
    }

    fn lengths(&self) -> Lengths {
        Lengths { texts: vec![self.size() as usize], patterns: vec![self.elements().len()] }
    }

    fn pattern_count(&self) -> usize {
        1
    }

    /// Finds each rotation from the numbers of elements that remain before the target and before the
    /// front. A segment tree over the original positions counts the elements that have been taken.
    fn reference(&self, visit: Visit) -> ControlFlow<()> {
        let leaves = (self.size() as usize + 1).next_power_of_two();
        let mut taken = vec![0u32; 2 * leaves];
        let path = |position: usize| {
            std::iter::successors(Some(leaves + position), |&node| (node > 3).then_some(node / 2))
        };
        let mut front = 0;
        let take = |(index, &element): (usize, &u32)| {
            let remaining_below = |position: usize| {
                let right_children = path(position).filter(|node| node % 2 == 1);
                position as u32 - right_children.map(|node| taken[node - 1]).sum::<u32>()
            };
            let (target, len) = (element as usize - 1, self.size() - index as u32);
            let ahead = (remaining_below(target) + len - remaining_below(front)) % len;
            path(target).for_each(|node| taken[node] += 1);
            front = target;
            let is_left = 2 * ahead <= len;
            to_match(
                index,
                if is_left { Rotation::Left(ahead) } else { Rotation::Right(len - ahead) },
            )
        };
        self.elements().iter().enumerate().map(take).try_for_each(visit)
    }

    fn describe(&self, found: Match) -> String {
        format!("the rotation {:?} in turn {}", to_rotation(found), found.position)
    }

    fn weight(&self, found: Match) -> u64 {
        to_rotation(found).steps()
    }

    fn memory(&self) -> Vec<&[u8]> {
        vec![bytemuck::cast_slice(self.elements())]
    }

    fn files(&self) -> Vec<InputFile<'_>> {
        vec![("queue.in".into(), Box::new(|out| judge::write_queue(self, out)))]
    }
}

/// Visits the rotations of an optimal plan.
type Plan = fn(&Order, &mut dyn FnMut(Rotation) -> ControlFlow<()>) -> ControlFlow<()>;

struct Planner<'a> {
    order: &'a Order,
    plan: Plan,
}

impl Planner<'_> {
    fn on(input: &dyn Input, plan: Plan) -> Preparation<'_> {
        Ok(Box::new(Planner { order: input.of_type(), plan }))
    }
}

impl Prepared for Planner<'_> {
    fn search(&self, watch: &mut Watch, found: &mut MatchBuffer) -> ControlFlow<()> {
        watch.announce(&[bytemuck::cast_slice(self.order.elements())]);
        let mut taken = 0;
        (self.plan)(self.order, &mut |rotation| {
            taken += 1;
            found.push(to_match(taken - 1, rotation))
        })
    }

    fn count(&self, watch: &mut Watch, counts: &mut [u64]) {
        watch.announce(&[bytemuck::cast_slice(self.order.elements())]);
        let _ = (self.plan)(self.order, &mut |rotation| {
            counts[0] += rotation.steps();
            Continue(())
        });
    }
}
