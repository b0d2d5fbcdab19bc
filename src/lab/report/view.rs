//! A figure of the report, with the command that draws it.

use super::figure::{CENTIMETRE, Request};
use super::plot::Scene;
use super::query::Data;
use super::units::slug;

/// A figure of this width can be read on a phone.
pub const NARROW: f64 = 12.0 * CENTIMETRE;

/// One figure in one measure.
pub struct View {
    pub request: Request,
    pub scene: Scene,
    /// The stem of its files, which no other view has.
    pub name: String,
    /// Whether the report has it under `plots/`.
    pub is_saved: bool,
}

/// The views of a figure that a page can switch between.
pub type Chart = Vec<View>;

impl View {
    /// `None` if there is nothing to draw.
    pub fn saved(data: &Data, request: Request, name: String) -> Option<Self> {
        let (figure, _) = request.figure(data).ok()?;
        Some(Self { request, scene: figure.scene(), name, is_saved: true })
    }

    /// The same in another measure. It is only on the page.
    pub fn in_measure(data: &Data, request: &Request, measure: &str, stem: &str) -> Option<Self> {
        let request = Request { y: Some(measure.into()), ..request.clone() };
        let name = format!("{stem}-{}", slug(measure));
        Some(Self { is_saved: false, ..Self::saved(data, request, name)? })
    }

    /// The same for a narrow screen, if this is too wide for one.
    pub fn narrow(&self, data: &Data) -> Option<Self> {
        let mut request = (self.scene.width > NARROW).then(|| self.request.clone())?;
        request.look.width = Some(NARROW);
        Some(Self {
            is_saved: false,
            ..Self::saved(data, request, format!("{}-narrow", self.name))?
        })
    }

    pub fn save_as(&mut self, name: String) {
        (self.name, self.is_saved) = (name, true);
    }

    pub fn command(&self) -> String {
        self.request.command(&format!("{}.pdf", self.name))
    }
}
