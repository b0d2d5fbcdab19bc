//! What the user can set of a figure's appearance.

use anyhow::{Result, ensure};

use crate::lab::report::plot::{Axis, Figure};
use crate::lab::report::query::{Grid, Measure};

pub const CENTIMETRE: f64 = 72.0 / 2.54;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Scale {
    Log,
    Linear,
}

type Limits = [Option<f64>; 2];

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Appearance")]
pub struct Look {
    /// Replace the title and the line under it
    #[arg(long, conflicts_with = "no_title")]
    title: Option<String>,
    /// Drop them, for a figure that has a caption
    #[arg(long)]
    no_title: bool,
    #[arg(long, value_name = "TEXT")]
    x_label: Option<String>,
    #[arg(long, value_name = "TEXT")]
    y_label: Option<String>,
    #[arg(long, value_name = "SCALE")]
    x_scale: Option<Scale>,
    #[arg(long, value_name = "SCALE")]
    y_scale: Option<Scale>,
    /// Either end may be left out
    #[arg(long, value_name = "LOW..HIGH", value_parser = limits)]
    x_limits: Option<Limits>,
    /// The same, with times in nanoseconds
    #[arg(long, value_name = "LOW..HIGH", value_parser = limits)]
    y_limits: Option<Limits>,
    /// In cm, mm, in or pt. The text keeps its size [default: 12cm, or 17cm for several panels]
    #[arg(long, value_name = "LENGTH", value_parser = width)]
    pub width: Option<f64>,
    /// The height of one panel
    #[arg(long, value_name = "LENGTH", value_parser = length)]
    height: Option<f64>,
    /// Draw this many series, and let the others recede [default: all up to 10, and else 8]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    pub leaders: Option<u16>,
}

fn limits(text: &str) -> Result<Limits, &'static str> {
    let form = "write LOW..HIGH with LOW under HIGH, as in 0..20 or 1e3..";
    let (low, high) = text.split_once("..").ok_or(form)?;
    let end = |text: &str| match text.trim() {
        "" => Ok(None),
        number => {
            number.parse().ok().filter(|number: &f64| number.abs() < 1e30).map(Some).ok_or(form)
        }
    };
    match [end(low)?, end(high)?] {
        // Ends that differ only by rounding would leave no room for ticks.
        [Some(low), Some(high)] if high <= low + 1e-9 * low.abs().max(1e-9) => Err(form),
        limits => Ok(limits),
    }
}

/// In points, of which an inch has 72. TeX's own `pt` is a little shorter.
pub fn length(text: &str) -> Result<f64, &'static str> {
    let units = [("cm", CENTIMETRE), ("mm", CENTIMETRE / 10.0), ("in", 72.0), ("pt", 72.0 / 72.27)];
    for (unit, points) in units {
        if let Some(Ok(number)) = text.strip_suffix(unit).map(|number| number.trim().parse::<f64>())
            && (2.0..=100.0).contains(&(number * points / CENTIMETRE))
        {
            return Ok(number * points);
        }
    }
    Err("write a length from 2cm to 100cm, in cm, mm, in or pt, as in 8.5cm")
}

/// A narrower figure has no room for its frame beside the labels.
fn width(text: &str) -> Result<f64, &'static str> {
    let width = length(text)?;
    if width < 4.0 * CENTIMETRE { Err("a figure is at least 4cm wide") } else { Ok(width) }
}

/// How one axis is to be drawn.
#[derive(Clone, Copy)]
pub struct AxisLook {
    pub is_log: bool,
    pub limits: Limits,
}

impl AxisLook {
    fn new(scale: Option<Scale>, limits: Option<Limits>, prefers_log: bool) -> Result<Self> {
        let limits = limits.unwrap_or_default();
        let are_positive = limits.iter().flatten().all(|&limit| limit > 0.0);
        ensure!(are_positive || scale != Some(Scale::Log), "a log axis needs limits above 0");
        let is_log = scale.map_or(prefers_log && are_positive, |scale| scale == Scale::Log);
        Ok(Self { is_log, limits })
    }

    pub fn shows(self, value: f64) -> bool {
        value > 0.0 || !self.is_log
    }

    /// A linear axis of a measure starts at zero, so that heights are in proportion to values.
    pub fn axis(self, measure: &Measure, values: &[f64]) -> Axis {
        let [mut low, high] = self.limits;
        if low.is_none() && !self.is_log && high.is_none_or(|high| high > 0.0) {
            low = Some(0.0);
        }
        Axis::around(&measure.label, values, self.is_log, [low, high], &|value| measure.show(value))
    }
}

impl Look {
    pub fn x(&self, prefers_log: bool) -> Result<AxisLook> {
        AxisLook::new(self.x_scale, self.x_limits, prefers_log)
    }

    pub fn y(&self, prefers_log: bool) -> Result<AxisLook> {
        AxisLook::new(self.y_scale, self.y_limits, prefers_log)
    }

    /// Whether it sets what can suit only one measure.
    pub fn is_for_one_measure(&self) -> bool {
        self.y_label.is_some() || self.y_limits.is_some()
    }

    /// A figure that has yet to get its panels and its legend. `title` and the axes' labels are defaults.
    pub fn figure(&self, grid: &Grid, title: &str, x: Axis, ys: Vec<Axis>) -> Figure {
        let mut letters = title.chars();
        let title =
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        let (title, subtitle) = match (&self.title, self.no_title) {
            (None, false) => (title, grid.context.clone()),
            (own, _) => (own.clone().unwrap_or_default(), String::new()),
        };
        let usual_width = CENTIMETRE * if grid.blocks.len() * ys.len() > 1 { 17.0 } else { 12.0 };
        let labelled = |y: Axis| Axis { label: self.y_label.clone().unwrap_or(y.label), ..y };
        Figure {
            title,
            subtitle,
            x: Axis { label: self.x_label.clone().unwrap_or(x.label), ..x },
            ys: ys.into_iter().map(labelled).collect(),
            panels: Vec::new(),
            legend: Vec::new(),
            footnotes: Vec::new(),
            width: self.width.unwrap_or(usual_width),
            height: self.height,
        }
    }
}
