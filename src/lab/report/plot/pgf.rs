//! A scene as a picture for LaTeX's pgfplots, with the data inside it.

use super::scene::{Anchor, Item, Plot, SMALL_TEXT, Scene, Spot, TEXT};
use super::{Axis, Curve, Style};
use crate::lab::report::table::latex::{CHARACTER_MACRO, escape};

/// A point more than this many frames away would overflow TeX's arithmetic.
const REACH: f64 = 20.0;

fn spot((x, y): Spot) -> String {
    format!("({x:.1}bp,{:.1}bp)", -y)
}

fn path(spots: &[Spot]) -> String {
    Vec::from_iter(spots.iter().copied().map(spot)).join(" -- ")
}

fn colour(style: Style) -> String {
    let [_, red, green, blue] = style.colour.to_be_bytes();
    let opacity = style.opacity.map_or(String::new(), |opacity| format!(", opacity={opacity}"));
    format!("color={{rgb,255:red,{red};green,{green};blue,{blue}}}{opacity}")
}

fn pen(style: Style) -> String {
    let dashes = style.dash.chunks(2).map(|pair| format!("on {}bp off {}bp", pair[0], pair[1]));
    let dashes = Vec::from_iter(dashes).join(" ");
    format!("{}, line width={}bp, dash pattern={{{dashes}}}", colour(style), style.width)
}

fn marker(style: Style) -> String {
    let Some(number) = style.marker else { return "mark=none".into() };
    let fill = if style.is_hollow { ", fill=white" } else { "" };
    format!("mark=needlework{number}, mark options={{solid, line width=0.4bp{fill}}}")
}

impl Scene {
    pub fn pgfplots(&self) -> String {
        let mut lines = vec![
            r"% Needs \usepackage{pgfplots}. Times are in nanoseconds, and memory is in bytes."
                .into(),
            CHARACTER_MACRO.into(),
            r"\noindent\begin{tikzpicture}[inner sep=0]".into(),
        ];
        for number in 0..Style::MARKERS {
            let corner = |(x, y): Spot| format!(r"\pgfqpoint{{{x:.2}bp}}{{{:.2}bp}}", -y);
            let corners = Style::nth(number).outline((0.0, 0.0)).into_iter().map(corner);
            let outline = Vec::from_iter(corners).join(r"}\pgfpathlineto{");
            lines.push(format!(r"\pgfdeclareplotmark{{needlework{number}}}{{\pgfpathmoveto{{{outline}}}\pgfpathclose\pgfusepathqfillstroke}}"));
        }
        let far_corner = spot((self.width - 0.1, self.height));
        lines.push(format!(r"\useasboundingbox (0,0) rectangle {far_corner};"));
        for plot in &self.plots {
            lines.push(begin_axis(plot));
            lines.extend(plot.curves.iter().flat_map(|one| curve(plot, one)));
            lines.push(r"\end{axis}".into());
        }
        lines.extend(self.items.iter().chain(self.keys.iter().flat_map(|key| &key.1)).map(draw));
        lines.join("\n") + "\n\\end{tikzpicture}%\n"
    }
}

fn draw(item: &Item) -> String {
    match item {
        Item::Text(at, text, font) => {
            let anchor = match font.anchor {
                Anchor::Start => "base west",
                Anchor::Middle => "base",
                Anchor::End => "base east",
                Anchor::Upright => "base, rotate=90",
            };
            // The document's own font, in the standard size that is nearest.
            let size = match font.size {
                ..=SMALL_TEXT => r"\tiny",
                ..=TEXT => r"\scriptsize",
                _ => r"\small",
            };
            let tint = font.tint.map_or(String::new(), |style| format!(", {}", colour(style)));
            let (at, text) = (spot(*at), escape(text));
            format!(r"\node[anchor={anchor}, font={size}{tint}] at {at} {{{text}}};")
        }
        Item::Line(spots, style) => format!(r"\draw[{}] {};", pen(*style), path(spots)),
        Item::Area(corners, style) => format!(r"\fill[{}] {};", colour(*style), path(corners)),
        Item::Marker(at, style) => {
            let (colour, marker) = (colour(*style), marker(*style));
            format!(r"\draw[{colour}, {marker}] plot coordinates {{{}}};", spot(*at))
        }
    }
}

fn scale(letter: char, Axis { is_log, low, high, ticks, .. }: &Axis) -> String {
    let values = Vec::from_iter(ticks.iter().map(|tick| tick.0.to_string())).join(",");
    let labels = Vec::from_iter(ticks.iter().map(|tick| format!("{{{}}}", escape(&tick.1))));
    let (mode, labels) = (if *is_log { "log" } else { "normal" }, labels.join(","));
    format!(
        "  {letter}mode={mode}, {letter}min={low}, {letter}max={high},\n  {letter}tick={{{values}}}, {letter}ticklabels={{{labels}}},"
    )
}

fn begin_axis(Plot { frame, x, y, .. }: &Plot) -> String {
    let (corner, width, height) = (spot((frame.left, frame.top)), frame.width(), frame.height());
    let (x, y) = (scale('x', x), scale('y', y));
    format!(
        "\\begin{{axis}}[at={{{corner}}}, anchor=north west, scale only axis, width={width:.1}bp, height={height:.1}bp,\n{x}\n{y}\n  \
         scaled ticks=false, tick style={{draw=none}}, grid=major, grid style={{black!10}}, unbounded coords=jump,\n  \
         tick label style={{font=\\scriptsize, inner sep=3bp}}]"
    )
}

fn add_plot(options: &str, points: &[Option<Spot>]) -> String {
    let pair =
        |point: &Option<Spot>| point.map_or("(nan,nan)".into(), |(x, y)| format!("({x},{y})"));
    let pairs = Vec::from_iter(points.iter().map(pair)).join(" ");
    format!(r"\addplot[{options}] coordinates {{{pairs}}};")
}

fn curve(plot: &Plot, curve: &Curve) -> Vec<String> {
    let mut lines = vec![format!("% {}", escape(&curve.name))];
    for trace in plot.traces(curve, REACH) {
        let options = if trace.is_area {
            format!("{}, draw=none, fill", colour(trace.style))
        } else {
            format!("{}, {}", pen(trace.style), marker(trace.style))
        };
        lines.push(add_plot(&options, &trace.points));
    }
    let (colour, hollow) = (colour(curve.style), marker(Style { is_hollow: true, ..curve.style }));
    for mark in curve.marks.iter().flatten().filter(|mark| mark.is_hollow && plot.holds(mark)) {
        lines.push(add_plot(&format!("only marks, {colour}, {hollow}"), &[Some((mark.x, mark.y))]));
    }
    lines
}
