//! Runs of consecutive segments, which are what the scaled and the tolerant search find.

use super::{Mirror, Occurrence, Shape, Side, Turn};

impl Shape {
    /// Every segment with the corner after it. An open shape's last has none, and gets a left one.
    /// An outline goes on for `beyond` segments past its starting point.
    pub(super) fn unrolled(&self, beyond: usize) -> Vec<Turn> {
        match self.tail {
            Some(tail) => [&self.turns[..], &[Turn::pack(tail, Side::Left)]].concat(),
            None => self.turns.iter().copied().cycle().take(self.turns.len() + beyond).collect(),
        }
    }

    /// Unrolled far enough for a run of any of `images` to start at any segment.
    pub(super) fn unrolled_for<'i>(
        &self,
        images: impl IntoIterator<Item = &'i Image>,
    ) -> Vec<Turn> {
        let longest = images.into_iter().map(|image| image.segments.len()).max().unwrap_or(0);
        self.unrolled(longest.min(self.segments()))
    }

    /// A copy that is mirrored and reversed as asked. Its place and direction in the plane are
    /// arbitrary.
    pub(super) fn image(&self, mirrored: bool, reversed: bool) -> Self {
        let image = if reversed { self.reversed_anywhere() } else { self.clone() };
        if mirrored { image.mirrored() } else { image }
    }
}

/// One way to lay a pattern along a shape.
#[derive(Clone, Debug)]
pub struct Image {
    /// All but its `segment` is known in advance.
    pub occurrence: Occurrence,
    pub segments: Vec<Turn>,
}

impl Image {
    /// The different images of each pattern.
    pub fn all(patterns: &[Shape], mirror: Mirror) -> Vec<Self> {
        let mut images: Vec<Self> = Vec::new();
        for (number, pattern) in patterns.iter().enumerate() {
            let own = images.len();
            for (mirrored, reversed) in mirror.images() {
                let segments = pattern.image(mirrored, reversed).unrolled(0);
                if images[own..].iter().all(|known| known.segments != segments) {
                    let occurrence = Occurrence::of((number, pattern), mirrored, reversed);
                    images.push(Self { occurrence, segments });
                }
            }
        }
        images
    }

    /// A run of this image can start at the segments `0..starts` of `shape`.
    pub fn starts(&self, shape: &Shape) -> usize {
        let (n, len) = (shape.segments(), self.segments.len());
        match (self.occurrence.is_closed, shape.is_closed()) {
            (true, true) if len == n => n,
            (false, true) if len <= n => n,
            (false, false) => (n + 1).saturating_sub(len),
            _ => 0,
        }
    }

    /// The segments whose lengths must match: all of an outline's, and else all but the two ends.
    pub fn inner(&self) -> std::ops::Range<usize> {
        let len = self.segments.len();
        if self.occurrence.is_closed { 0..len } else { 1..len - 1 }
    }
}
