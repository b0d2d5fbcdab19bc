//! Drawing any number of axis-parallel segments with a bounded number of rectangles.

use std::collections::HashMap;

type Pixel = (i32, i32);
/// A rectangle or a segment, as its least and its greatest corner.
type Block = (Pixel, Pixel);

/// The most rectangles for one set of segments.
const MAX_RECTANGLES: usize = 3000;

/// Rectangles that draw the segments `width` pixels wide. If that takes too many, they cover the squares
/// that the segments touch, on the finest grid that needs few enough.
pub fn rectangles(segments: Vec<Block>, width: i32) -> Vec<Block> {
    let lines = joined(segments);
    if lines.len() <= MAX_RECTANGLES {
        let moved = |(x, y): Pixel, by: i32| (x + by - width / 2, y + by - width / 2);
        return lines.into_iter().map(|(low, high)| (moved(low, 0), moved(high, width))).collect();
    }
    (2..)
        .map(|cell| areas(&lines, cell))
        .find(|areas| areas.len() <= MAX_RECTANGLES)
        .unwrap_or_default()
}

/// Joins the segments that meet on one line.
fn joined(segments: Vec<Block>) -> Vec<Block> {
    // Whether it is vertical, its line, and its extent along that.
    let span = |(low, high): Block| {
        if low.1 == high.1 { (false, low.1, low.0, high.0) } else { (true, low.0, low.1, high.1) }
    };
    let mut spans: Vec<(bool, i32, i32, i32)> = segments.into_iter().map(span).collect();
    spans.sort_unstable();
    spans.dedup_by(|next, kept| {
        let meets = (next.0, next.1) == (kept.0, kept.1) && next.2 <= kept.3;
        if meets {
            kept.3 = kept.3.max(next.3);
        }
        meets
    });
    let block = |(vertical, line, from, to)| {
        if vertical { ((line, from), (line, to)) } else { ((from, line), (to, line)) }
    };
    spans.into_iter().map(block).collect()
}

/// Covers the squares of `cell` pixels that the lines touch.
fn areas(lines: &[Block], cell: i32) -> Vec<Block> {
    let rows_touched = |&(low, high): &Block| {
        let (left, right) = (low.0 / cell * cell, (high.0 / cell + 1) * cell);
        (low.1 / cell..=high.1 / cell).map(move |row| ((left, row * cell), (right, row * cell)))
    };
    // A run along a row extends the area above it, if that has the same sides.
    let mut areas: Vec<Block> = Vec::new();
    let mut by_bottom_edge: HashMap<(i32, i32, i32), usize> = HashMap::new();
    for ((left, top), (right, _)) in joined(lines.iter().flat_map(rows_touched).collect()) {
        let index = by_bottom_edge.remove(&(left, right, top)).unwrap_or_else(|| {
            areas.push(((left, top), (right, top)));
            areas.len() - 1
        });
        areas[index].1 = (right, top + cell);
        by_bottom_edge.insert((left, right, top + cell), index);
    }
    areas
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dense_patches_keep_their_area() {
        let patches = (0..400).map(|patch| (patch % 20 * 40, patch / 20 * 40));
        let rows = patches.flat_map(|(x, y)| (y..y + 20).map(move |y| ((x, y), (x + 19, y))));
        let drawn = rectangles(rows.collect(), 3);
        let area: i32 = drawn.iter().map(|(low, high)| (high.0 - low.0) * (high.1 - low.1)).sum();
        assert_eq!((drawn.len(), area), (400, 400 * 20 * 20));
    }

    #[test]
    fn scattered_dots_are_all_covered_by_few_rectangles() {
        let dots: Vec<Pixel> = (0..20_000).map(|i| (i * i % 877, i * 31 % 787)).collect();
        let drawn = rectangles(dots.iter().map(|&dot| (dot, dot)).collect(), 1);
        let is_covered = |&(x, y): &Pixel| {
            drawn
                .iter()
                .any(|(low, high)| (low.0..high.0).contains(&x) && (low.1..high.1).contains(&y))
        };
        assert!(drawn.len() <= MAX_RECTANGLES && dots.iter().all(is_covered));
    }
}
