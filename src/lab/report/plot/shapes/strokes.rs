//! Drawing any number of axis-parallel segments with a bounded number of rectangles.

/// A rectangle or a segment, in whole pixels: its left, right, top and bottom.
type Block = [i32; 4];

/// The most rectangles for one set of segments.
const MAX_RECTANGLES: usize = 3000;

/// Rectangles that draw the segments `width` pixels wide. If that takes too many, they cover the squares
/// that the segments touch, on the finest grid that needs few enough.
pub fn rectangles(segments: Vec<Block>, width: i32) -> Vec<Block> {
    let lines = joined(segments);
    let (before, after) = (width / 2, width - width / 2);
    let thick = |&[x0, x1, y0, y1]: &Block| [x0 - before, x1 + after, y0 - before, y1 + after];
    let (mut blocks, mut side) = (Vec::from_iter(lines.iter().map(thick)), 1);
    while blocks.len() > MAX_RECTANGLES {
        side += 1;
        let mut rows = Vec::new();
        for line in &lines {
            let [left, right, top, bottom] = line.map(|edge| edge / side);
            for row in top..=bottom {
                rows.push([left, right + 1, row, row + 1].map(|edge| edge * side));
            }
        }
        blocks = joined(rows);
    }
    blocks
}

/// Joins the blocks that meet side by side, and then those that meet one above the other.
fn joined(mut blocks: Vec<Block>) -> Vec<Block> {
    // Each pass swaps x with y, and joins the blocks of a column.
    for _ in 0..2 {
        blocks.iter_mut().for_each(|block| block.rotate_left(2));
        blocks.sort_unstable();
        blocks.dedup_by(
            |[next_left, next_right, next_top, next_bottom], [left, right, _, bottom]| {
                let meets = next_left == left && next_right == right && next_top <= bottom;
                if meets {
                    *bottom = *next_bottom.max(bottom);
                }
                meets
            },
        );
    }
    blocks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dense_patches_keep_their_area() {
        let patches = (0..400).map(|patch| (patch % 20 * 40, patch / 20 * 40));
        let rows = patches.flat_map(|(x, y)| (y..y + 20).map(move |y| [x, x + 19, y, y]));
        let drawn = rectangles(rows.collect(), 3);
        let area: i32 = drawn.iter().map(|[x0, x1, y0, y1]| (x1 - x0) * (y1 - y0)).sum();
        assert_eq!((drawn.len(), area), (400, 400 * 20 * 20));
    }

    #[test]
    fn scattered_dots_are_all_covered_by_few_rectangles() {
        let dots = Vec::from_iter((0..20_000).map(|i| (i * i % 877, i * 31 % 787)));
        let drawn = rectangles(dots.iter().map(|&(x, y)| [x, x, y, y]).collect(), 1);
        assert!(drawn.len() <= MAX_RECTANGLES);
        for (x, y) in &dots {
            assert!(drawn.iter().any(|[x0, x1, y0, y1]| x0 <= x && x < x1 && y0 <= y && y < y1));
        }
    }
}
