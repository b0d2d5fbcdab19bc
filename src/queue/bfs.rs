use std::collections::VecDeque;

use super::{Order, Rotation};

/// An optimal plan, by one breadth-first search over (front, rear) positions for each element.
/// Takes O(NM) time.
pub fn bfs(order: &Order) -> impl Iterator<Item = Rotation> {
    let size = order.size() as usize;
    let mut ring = Ring { taken: vec![false; size] };
    // The front determines the rear, so it is enough to note the last search that reached each front.
    let mut reached_in = vec![usize::MAX; size];
    let mut ends = (0, size.saturating_sub(1));
    let mut frontier = VecDeque::new();
    order.elements().iter().enumerate().map(move |(search, &element)| {
        frontier.clear();
        frontier.push_back((ends, Rotation::Left(0)));
        loop {
            let ((front, rear), rotation) =
                frontier.pop_front().expect("every element left can be reached");
            if std::mem::replace(&mut reached_in[front], search) == search {
                continue;
            }
            if front == element as usize - 1 {
                ends = (ring.after(front), rear);
                ring.taken[front] = true;
                return rotation;
            }
            let steps = rotation.steps() as u32 + 1;
            frontier.push_back(((ring.after(front), front), Rotation::Left(steps)));
            frontier.push_back(((rear, ring.before(rear)), Rotation::Right(steps)));
        }
    })
}

/// The positions in a circle, stepping over those that are taken.
struct Ring {
    taken: Vec<bool>,
}

impl Ring {
    fn after(&self, position: usize) -> usize {
        (position + 1..self.taken.len())
            .chain(0..position)
            .find(|&next| !self.taken[next])
            .unwrap_or(position)
    }

    fn before(&self, position: usize) -> usize {
        (position + 1..self.taken.len())
            .chain(0..position)
            .rfind(|&next| !self.taken[next])
            .unwrap_or(position)
    }
}
