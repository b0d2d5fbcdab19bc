//! Saving a scene, in the format that its file's name asks for.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, anyhow, bail, ensure};
use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::fontdb::Database;
use resvg::usvg::{Options, Tree};

use super::Scene;
use super::text::needs_another_font;
use crate::lab::formats::write_file;

const SVG_DPI: f32 = 96.0;
const PNG_DPI: f32 = 288.0;
const MAX_PIXELS: f32 = 2e8;

pub enum Format {
    Svg,
    Png,
    Pdf,
    Tex,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => Ok(Self::Svg),
            Some("png") => Ok(Self::Png),
            Some("pdf") => Ok(Self::Pdf),
            Some("tex") => Ok(Self::Tex),
            _ => bail!("{}: its name must end in .svg, .png, .pdf or .tex", path.display()),
        }
    }

    /// For a drawing that has no form for LaTeX.
    pub fn of_drawing(path: &Path) -> Result<Self> {
        let format = Self::of(path).ok().filter(|format| !matches!(format, Self::Tex));
        format
            .with_context(|| format!("{}: its name must end in .pdf, .svg or .png", path.display()))
    }
}

impl Scene {
    pub fn save(&self, path: &Path) -> Result<()> {
        match Format::of(path)? {
            Format::Tex => write_file(path, self.pgfplots()),
            Format::Svg => write_file(path, self.svg(false)),
            Format::Png => write_file(path, png(&parse(&self.svg(false))?)?),
            Format::Pdf => write_file(path, pdf(&parse(&self.svg(false))?)?),
        }
    }
}

/// The system's fonts are searched only for scripts that our own lacks.
fn parse(svg: &str) -> Result<Tree> {
    static OWN: LazyLock<Arc<Database>> = LazyLock::new(|| {
        let mut fonts = Database::new();
        fonts.load_font_data(dejavu::sans::regular().to_vec());
        fonts.set_sans_serif_family("DejaVu Sans");
        Arc::new(fonts)
    });
    static ALL: LazyLock<Arc<Database>> = LazyLock::new(|| {
        let mut fonts = Database::clone(&OWN);
        fonts.load_system_fonts();
        Arc::new(fonts)
    });
    let fontdb = if svg.contains(needs_another_font) { ALL.clone() } else { OWN.clone() };
    Tree::from_str(svg, &Options { fontdb, ..Options::default() }).context("cannot draw")
}

fn pdf(tree: &Tree) -> Result<Vec<u8>> {
    svg2pdf::to_pdf(tree, Default::default(), svg2pdf::PageOptions { dpi: SVG_DPI })
        .map_err(|error| anyhow!("cannot make a PDF: {error}"))
}

fn png(tree: &Tree) -> Result<Vec<u8>> {
    let scale = PNG_DPI / SVG_DPI;
    let (width, height) = (tree.size().width() * scale, tree.size().height() * scale);
    ensure!(width * height <= MAX_PIXELS, "it is too large for a PNG; select less, or write a PDF");
    let (width, height) = (width as u32, height as u32);
    let mut pixels = Pixmap::new(width, height).context("it has no area")?;
    pixels.fill(Color::WHITE);
    resvg::render(tree, Transform::from_scale(scale, scale), &mut pixels.as_mut());

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    // So that a document sets it at the width that was asked for.
    let per_metre = (PNG_DPI / 0.0254).ceil() as u32;
    let density = png::PixelDimensions { xppu: per_metre, yppu: per_metre, unit: png::Unit::Meter };
    encoder.set_pixel_dims(Some(density));
    encoder.write_header()?.write_image_data(pixels.data())?;
    Ok(file)
}
