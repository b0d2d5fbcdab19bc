//! Taking the cuts out of a ring.
//!
//! A format that has no holes, such as GDSII, stores a frame as one ring. It goes along a *cut* from the
//! outline to the hole, around that, and back along the cut. So a stretch that a ring runs both ways is
//! no edge, and the edges that are left make the outline and the holes.

use std::collections::{BTreeMap, HashMap};

use crate::snake::Point;

/// A cut parts two rings, which have four edges each.
pub const FEWEST_EDGES: usize = 8;

/// The rings that are left, with the outline first. Each ends with its first point, as `ring` does.
/// `None` unless cuts join two or more.
pub fn rings(ring: &[Point]) -> Option<Vec<Vec<Point>>> {
    let flip = |(x, y): Point| (y, x);
    let steps = || ring.windows(2).map(|pair| (pair[0], pair[1]));
    let mut edges = net_horizontal(steps())?;
    let vertical = net_horizontal(steps().map(|(from, to)| (flip(from), flip(to))))?;
    edges.extend(vertical.into_iter().map(|(from, to)| (flip(from), flip(to))));
    let has_cut = length(edges.iter().copied()) < length(steps());
    let is_upright = steps().all(|(from, to)| from.0 == to.0 || from.1 == to.1);
    (has_cut && is_upright).then(|| link(edges)).filter(|rings| rings.len() > 1)
}

fn length(steps: impl Iterator<Item = (Point, Point)>) -> u128 {
    steps.map(|(from, to)| u128::from(from.0.abs_diff(to.0) | from.1.abs_diff(to.1))).sum()
}

/// The horizontal stretches that are run once more one way than the other, in that direction. `None`
/// if one is run twice more, as no outline is.
fn net_horizontal(steps: impl Iterator<Item = (Point, Point)>) -> Option<Vec<(Point, Point)>> {
    // Summed from the left, the changes give the runs to the right less those to the left.
    let mut changes = Vec::new();
    for (from, to) in steps.filter(|(from, to)| from.1 == to.1) {
        changes.extend([(from, 1), (to, -1)]);
    }
    changes.sort_unstable_by_key(|&((x, y), _)| (y, x));
    let (mut edges, mut left, mut net) = (Vec::new(), (0, 0), 0);
    for at_point in changes.chunk_by(|a, b| a.0 == b.0) {
        let (right, change) = (at_point[0].0, at_point.iter().map(|own| own.1).sum::<i32>());
        match net {
            _ if change == 0 => continue,
            0 => {}
            1 => edges.push((left, right)),
            -1 => edges.push((right, left)),
            _ => return None,
        }
        (left, net) = (right, net + change);
    }
    Some(edges)
}

/// Follows the edges, and closes a ring whenever it meets its own path. So rings that touch at a
/// corner stay apart.
fn link(edges: Vec<(Point, Point)>) -> Vec<Vec<Point>> {
    let (mut unused, mut rings) = (BTreeMap::<Point, Vec<Point>>::new(), Vec::new());
    edges.into_iter().for_each(|(from, to)| unused.entry(from).or_default().push(to));
    for start in Vec::from_iter(unused.keys().copied()) {
        let (mut path, mut places) = (vec![start], HashMap::from([(start, 0)]));
        while let Some(next) = unused.get_mut(&path[path.len() - 1]).and_then(Vec::pop) {
            let place = *places.entry(next).or_insert(path.len());
            path.push(next);
            if place + 1 < path.len() {
                rings.push(path[place..].to_vec());
                path.pop();
                path.drain(place + 1..).for_each(|point| _ = places.remove(&point));
            }
        }
    }
    rings.sort_by_cached_key(|ring| ring.iter().min().copied());
    rings
}
