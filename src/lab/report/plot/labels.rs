//! Placing the labels of a plot's markers, so that none covers a marker or another label.

use super::scene::{Anchor, Font, Item, Plot, Rect, SMALL_TEXT, Spot};
use super::text::width;
use super::{Mark, Style};

/// Half the width of a marker.
const MARKER: f64 = 2.8;
/// From a marker's centre to its label, nearest first. Beyond the first, a line joins the two.
const DISTANCES: [f64; 4] = [3.5, 9.0, 15.0, 22.0];
const DIRECTIONS: [Spot; 8] = [
    (0.0, -1.0),
    (0.0, 1.0),
    (1.0, 0.0),
    (-1.0, 0.0),
    (1.0, -1.0),
    (-1.0, -1.0),
    (1.0, 1.0),
    (-1.0, 1.0),
];

/// Adds the labels to `items`, each at its first free place, and off the curves if it can be. Returns how many found none.
pub fn add_labels(plot: &Plot, items: &mut Vec<Item>) -> usize {
    let (mut markers, mut lines) = (Vec::new(), Vec::new());
    for curve in plot.curves.iter().filter(|curve| curve.style.marker.is_some()) {
        let marks = curve.marks.iter().flatten().filter(|mark| plot.holds(mark));
        markers.extend(marks.map(|mark| (plot.place((mark.x, mark.y)), &mark.label, curve.style)));
        let place = |mark: &Option<Mark>| mark.as_ref().map(|mark| plot.place((mark.x, mark.y)));
        lines
            .extend(curve.marks.windows(2).filter_map(|pair| place(&pair[0]).zip(place(&pair[1]))));
    }
    let mut taken = Vec::from_iter(markers.iter().map(|(at, ..)| Rect::around([at]).grown(MARKER)));
    let mut left_out = 0;
    for (at, label, style) in markers {
        let Some(label) = label else { continue };
        let is_free = |place: &Rect| {
            plot.frame.holds(*place) && !taken.iter().any(|other| other.overlaps(*place))
        };
        let is_crossed = |place: Rect| lines.iter().any(|&(from, to)| crosses(from, to, place));
        let free = places(at, label).filter(|(_, place)| is_free(place));
        let Some((distance, place)) = free.min_by_key(|&(_, place)| is_crossed(place)) else {
            left_out += 1;
            continue;
        };
        if distance > DISTANCES[0] {
            items.push(Item::Line(vec![at, place.nearest(at)], Style::line(style.colour, 0.3)));
        }
        let font = Font { size: SMALL_TEXT, anchor: Anchor::Middle, tint: Some(style) };
        items.push(Item::Text((place.centre().0, place.bottom - 1.2), label.clone(), font));
        taken.push(place);
    }
    left_out
}

/// A line crosses a box if the two overlap, and it has some of the box's corners on each side.
fn crosses(from: Spot, to: Spot, place: Rect) -> bool {
    let is_left = |(x, y): Spot| (to.0 - from.0) * (y - from.1) > (to.1 - from.1) * (x - from.0);
    let has_a_corner = |side: bool| place.corners().into_iter().any(|at| is_left(at) == side);
    Rect::around(&[from, to]).overlaps(place) && has_a_corner(true) && has_a_corner(false)
}

/// The boxes that a label could have around its marker, each with its distance.
fn places((x, y): Spot, label: &str) -> impl Iterator<Item = (f64, Rect)> {
    let (width, height) = (width(label, SMALL_TEXT) + 1.5, SMALL_TEXT + 1.0);
    DISTANCES.into_iter().flat_map(move |distance| {
        DIRECTIONS.map(|(right, down)| {
            let left = x + right * (distance + width / 2.0) - width / 2.0;
            let top = y + down * (distance + height / 2.0) - height / 2.0;
            (distance, Rect::new((left, top), width, height))
        })
    })
}
