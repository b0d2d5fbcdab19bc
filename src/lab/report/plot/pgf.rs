//! A scene as a picture for LaTeX's pgfplots, with the data inside it.

use std::fmt::Write;

use super::scene::{Anchor, BAND_OPACITY, BOUND_DASH, Item, Plot, SMALL_TEXT, Scene, Spot, TEXT};
use super::{Axis, Curve, Mark, Style};
use crate::lab::report::table::latex::{CHARACTER_MACRO, escape};

fn spot((x, y): Spot) -> String {
    format!("({x:.1}bp,{:.1}bp)", -y)
}

fn path(spots: &[Spot]) -> String {
    Vec::from_iter(spots.iter().copied().map(spot)).join(" -- ")
}

fn colour(style: Style) -> String {
    let [_, red, green, blue] = style.colour.to_be_bytes();
    format!("color={{rgb,255:red,{red};green,{green};blue,{blue}}}")
}

fn pen(style: Style) -> String {
    let dashes = style.dash.chunks(2).map(|pair| format!("on {}bp off {}bp", pair[0], pair[1]));
    format!(
        "{}, line width={}bp, dash pattern={{{}}}",
        colour(style),
        style.width,
        Vec::from_iter(dashes).join(" ")
    )
}

/// The document's own font, in the standard size that is nearest.
fn font(size: f64) -> &'static str {
    match size {
        ..=SMALL_TEXT => r"\tiny",
        ..=TEXT => r"\scriptsize",
        _ => r"\small",
    }
}

fn marker(style: Style, is_hollow: bool) -> String {
    let fill = if is_hollow { ", fill=white" } else { "" };
    style.marker.map_or("mark=none".into(), |number| {
        format!("mark=needlework{number}, mark options={{solid, line width=0.4bp{fill}}}")
    })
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
            let corners = Style::nth(number)
                .outline()
                .map(|(x, y)| format!(r"\pgfqpoint{{{x:.2}bp}}{{{:.2}bp}}", -y));
            let outline = Vec::from_iter(corners).join(r"}\pgfpathlineto{");
            lines.push(format!(r"\pgfdeclareplotmark{{needlework{number}}}{{\pgfpathmoveto{{{outline}}}\pgfpathclose\pgfusepathqfillstroke}}"));
        }
        lines.push(format!(
            r"\useasboundingbox (0,0) rectangle {};",
            spot((self.width - 0.1, self.height))
        ));
        lines.extend(self.plots.iter().map(axis));
        lines.extend(self.groups.iter().flat_map(|(_, items)| items).filter_map(draw));
        lines.join("\n") + "\n\\end{tikzpicture}%\n"
    }
}

fn draw(item: &Item) -> Option<String> {
    Some(match item {
        Item::Text { at, text, size, anchor } => {
            let anchor = match anchor {
                Anchor::Start => "base west",
                Anchor::Middle => "base",
                Anchor::End => "base east",
                Anchor::Upright => "base, rotate=90",
            };
            format!(
                r"\node[anchor={anchor}, font={}] at {} {{{}}};",
                font(*size),
                spot(*at),
                escape(text)
            )
        }
        Item::Line { points, style } => format!(r"\draw[{}] {};", pen(*style), path(points)),
        Item::Marker { at, style, is_hollow } => {
            format!(
                r"\draw[{}, {}] plot coordinates {{{}}};",
                colour(*style),
                marker(*style, *is_hollow),
                spot(*at)
            )
        }
        Item::Area { corners, style, opacity } => {
            format!(r"\fill[{}, opacity={opacity}] {};", colour(*style), path(corners))
        }
        Item::Label { text, .. } | Item::Tip { text, .. } => format!("% {}", escape(text)),
    })
}

fn scale(letter: char, axis: &Axis) -> String {
    let ticks = Vec::from_iter(axis.ticks.iter().map(|(value, _)| value.to_string())).join(",");
    let labels =
        Vec::from_iter(axis.ticks.iter().map(|(_, label)| format!("{{{}}}", escape(label))))
            .join(",");
    let (mode, low, high) = (if axis.is_log { "log" } else { "normal" }, axis.low, axis.high);
    format!(
        "  {letter}mode={mode}, {letter}min={low}, {letter}max={high},\n  {letter}tick={{{ticks}}}, {letter}ticklabels={{{labels}}},"
    )
}

fn axis(plot: &Plot) -> String {
    let (frame, mut text) = (plot.frame, String::new());
    let _ = writeln!(
        text,
        "\\begin{{axis}}[at={{{}}}, anchor=north west, scale only axis, width={:.1}bp, height={:.1}bp,\n{}\n{}\n  \
         scaled ticks=false, tick style={{draw=none}}, grid=major, grid style={{black!10}}, unbounded coords=jump,\n  \
         tick label style={{font={}, inner sep=3bp}}]",
        spot((frame.left, frame.top)),
        frame.width,
        frame.height,
        scale('x', &plot.x),
        scale('y', &plot.y),
        font(TEXT)
    );
    plot.curves.iter().for_each(|one| text += &curve(plot, one));
    text + r"\end{axis}"
}

fn curve(plot: &Plot, Curve { name, style, marks }: &Curve) -> String {
    // A point far beyond the frame would overflow TeX's arithmetic.
    let is_near = |mark: &Mark, y: f64| {
        plot.x.share(mark.x).abs() < 20.0
            && plot.y.share(y).abs() < 20.0
            && (y > 0.0 || !plot.y.is_log)
    };
    let along = |height: &dyn Fn(&Mark) -> Option<f64>| {
        let pair = |mark: &Mark| {
            height(mark).filter(|&y| is_near(mark, y)).map(|y| format!("({},{y})", mark.x))
        };
        Vec::from_iter(marks.iter().map(|mark| mark.as_ref().and_then(pair)))
    };
    let mut text = format!("% {}\n", escape(name));
    let mut add = |options: String, pairs: Vec<Option<String>>| {
        if pairs.iter().any(Option::is_some) {
            let pairs =
                Vec::from_iter(pairs.into_iter().map(|pair| pair.unwrap_or("(nan,nan)".into())));
            let _ = writeln!(text, r"\addplot[{options}] coordinates {{{}}};", pairs.join(" "));
        }
    };
    add(format!("{}, {}", pen(*style), marker(*style, false)), along(&|mark| Some(mark.y)));
    add(
        format!("only marks, {}, {}", colour(*style), marker(*style, true)),
        along(&|mark| mark.is_hollow.then_some(mark.y)),
    );
    add(pen(Style { dash: BOUND_DASH, width: 0.6, ..*style }), along(&|mark| mark.bound));
    let (low, high) = (along(&|mark| Some(mark.band?.0)), along(&|mark| Some(mark.band?.1)));
    for (low, high) in low.split(Option::is_none).zip(high.split(Option::is_none)) {
        let outline = low.iter().chain(high.iter().rev()).cloned().collect();
        let stroke = if low.len() == 1 { "line width=3bp" } else { "draw=none, fill" };
        add(format!("{}, {stroke}, opacity={BAND_OPACITY}", colour(*style)), outline);
    }
    for mark in marks.iter().flatten().filter(|mark| plot.x.holds(mark.x) && plot.y.holds(mark.y)) {
        if let Some(label) = &mark.label {
            let _ = writeln!(
                text,
                r"\node[above=4bp, font=\tiny, {}] at (axis cs:{},{}) {{{}}};",
                colour(*style),
                mark.x,
                mark.y,
                escape(label)
            );
        }
    }
    text
}
