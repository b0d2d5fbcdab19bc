//! A colour, a marker and a dash for each series, so that any one of them tells it from its neighbours.

/// Okabe and Ito's colours for colour-blind readers, less the yellow, and three of Paul Tol's.
const COLOURS: [u32; 10] = [
    0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7, 0xE69F00, 0x56B4E9, 0x000000, 0x882255, 0x332288,
    0x999933,
];

/// Outlines around the origin, with y downwards. The numbers of colours, markers and dashes share no
/// factor, so they combine in many ways: the first 270 styles all differ.
const MARKERS: [&[(i8, i8)]; 9] = [
    &[(-2, -5), (2, -5), (5, -2), (5, 2), (2, 5), (-2, 5), (-5, 2), (-5, -2)],
    &[(-4, -4), (4, -4), (4, 4), (-4, 4)],
    &[(0, -6), (6, 4), (-6, 4)],
    &[(0, -6), (5, 0), (0, 6), (-5, 0)],
    &[(0, 6), (6, -4), (-6, -4)],
    &[(-5, -5), (5, -5), (-5, 5), (5, 5)],
    &[(-6, 0), (4, -6), (4, 6)],
    &[(0, -7), (2, -2), (7, 0), (2, 2), (0, 7), (-2, 2), (-7, 0), (-2, -2)],
    &[(6, 0), (-4, -6), (-4, 6)],
];
/// The length of a unit of those outlines, in points.
const MARKER_UNIT: f64 = 0.45;

/// Lengths of line and gap in turn, in points.
const DASHES: [&[f64]; 7] =
    [&[], &[4.0, 1.5], &[1.2, 1.2], &[5.0, 1.5, 1.2, 1.5], &[], &[2.5, 2.5], &[8.0, 2.0]];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub colour: u32,
    /// `None` for a bare line.
    pub marker: Option<usize>,
    pub is_hollow: bool,
    pub dash: &'static [f64],
    pub width: f64,
    /// `None` if it is opaque.
    pub opacity: Option<f64>,
}

impl Style {
    pub const COLOURS: usize = COLOURS.len();
    pub const MARKERS: usize = MARKERS.len();
    /// For the series that are not among the leaders.
    pub const RECEDING: Self = Self::line(0xBBBBBB, 0.4);

    pub const fn line(colour: u32, width: f64) -> Self {
        Self { colour, marker: None, is_hollow: false, dash: &[], width, opacity: None }
    }

    pub fn nth(index: usize) -> Self {
        let (colour, dash) = (COLOURS[index % COLOURS.len()], DASHES[index % DASHES.len()]);
        Self { marker: Some(index % MARKERS.len()), dash, ..Self::line(colour, 1.0) }
    }

    /// Where several runs are shown together, each run has its own dash.
    pub fn in_run(self, run: Option<usize>) -> Self {
        Self { dash: run.map_or(self.dash, |run| DASHES[run % 4]), ..self }
    }

    pub fn hex(self) -> String {
        format!("#{:06X}", self.colour)
    }

    /// The corners of its marker, if that is centred on `(x, y)`.
    pub fn outline(self, (x, y): (f64, f64)) -> Vec<(f64, f64)> {
        let corners = self.marker.map_or(&[][..], |marker| MARKERS[marker]);
        let length = |units: i8| f64::from(units) * MARKER_UNIT;
        corners.iter().map(|&(right, down)| (x + length(right), y + length(down))).collect()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn two_hundred_algorithms_have_two_hundred_styles() {
        let styles = Vec::from_iter((0..200).map(super::Style::nth));
        assert!((0..200).all(|index| !styles[..index].contains(&styles[index])));
    }
}
