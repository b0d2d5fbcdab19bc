//! Taking m given elements, in a given order, from a rotating queue of n. The answer has one match for
//! each element. Its position is the element's index in that order, and its detail is the rotation that
//! brings the element to the front.

use std::any::TypeId;
use std::ops::ControlFlow::{self, Continue};

use super::{Begin, Input, InputFile, Lengths, Match, Solver, Task, Visit};
use crate::lab::formats::judge;
use crate::matcher::Unsupported;
use crate::probe::Probe;
use crate::queue::{Order, Rotation};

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
};

fn to_match(position: usize, rotation: Rotation) -> Match {
    let is_right = matches!(rotation, Rotation::Right(_));
    Match { pattern: 0, position, detail: (rotation.steps() as u32) << 1 | u32::from(is_right) }
}

pub fn to_rotation(found: Match) -> Rotation {
    let steps = found.detail >> 1;
    if found.detail & 1 == 0 { Rotation::Left(steps) } else { Rotation::Right(steps) }
}

impl Input for Order {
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

/// A function that visits the rotations of an optimal plan.
pub struct Planner(pub fn(&Order, &mut dyn FnMut(Rotation)));

impl Solver<Order> for Planner {
    type Prepared = ();

    fn prepare(&self, _: &Order, _: &mut impl Probe) -> Result<(), Unsupported> {
        Ok(())
    }

    fn search(
        &self,
        order: &Order,
        (): &(),
        _: &mut impl Probe,
        begin: Begin,
        found: &mut impl FnMut(Match) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        begin(&[bytemuck::cast_slice(order.elements())]);
        let (mut index, mut flow) = (0, Continue(()));
        self.0(order, &mut |rotation| {
            if flow.is_continue() {
                flow = found(to_match(index, rotation));
            }
            index += 1;
        });
        flow
    }
}
