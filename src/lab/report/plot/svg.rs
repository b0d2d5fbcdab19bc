//! A scene as SVG.

use maud::{Markup, html};

use super::scene::{
    Anchor, BORDER, BOUND_DASH, Font, Item, Plot, Rect, Scene, Spot, TEXT, TICK_GAP,
};
use super::{Curve, Style};
use crate::lab::formats::one_line;
use crate::lab::sorting::sort_by;

const GRID: Style = Style::line(0xE4E4E4, 0.4);

fn short(length: f64) -> f64 {
    (length * 10.0).round() / 10.0
}

/// Each corner is given from the one before, which is shorter to write.
fn steps(corners: &[Spot]) -> String {
    let (mut path, mut last) = (String::new(), (0.0, 0.0));
    for (index, &(x, y)) in corners.iter().enumerate() {
        let (command, at) = (["M", "l", " "][index.min(2)], (short(x), short(y)));
        path += &format!("{command}{},{}", short(at.0 - last.0), short(at.1 - last.1));
        last = at;
    }
    path
}

impl Scene {
    /// With `for_page`, each part names the series that it belongs to, and the tips are listed, each on a
    /// line as `x y text`.
    pub fn svg(&self, for_page: bool) -> String {
        let (width, height) = (short(self.width), short(self.height));
        let unit = if self.is_in_pixels { "px" } else { "pt" };
        let all =
            |items: &[Item]| html! { @for alike in items.chunk_by(is_alike) { (draw(alike)) } };
        let tip = |((x, y), text): &(Spot, String)| {
            format!("{} {} {}", short(*x), short(*y), one_line(text))
        };
        let tips = for_page.then(|| Vec::from_iter(self.tips.iter().map(tip)).join("\n"));
        let svg = html! {
            svg xmlns="http://www.w3.org/2000/svg" width={ (width) (unit) } height={ (height) (unit) } viewBox={ "0 0 " (width) " " (height) }
                font-family="DejaVu Sans, Verdana, sans-serif" font-size=(TEXT) stroke-linejoin="round" role="img" aria-label=(one_line(&self.title)) data-tips=[tips] {
                rect width=(width) height=(height) fill="#fff" {}
                @for plot in &self.plots {
                    (all(&axes(plot)))
                    @for one in &plot.curves {
                        g data-series=[for_page.then_some(&one.name)] { (all(&curve(plot, one))) }
                    }
                }
                (all(&self.items))
                @for (name, items) in &self.keys {
                    g data-series=[for_page.then_some(name)] class=[for_page.then_some("key")] { (all(items)) }
                }
            }
        };
        svg.into_string()
    }
}

/// Whether the two can be one element. That keeps a page of a hundred figures small.
fn is_alike(one: &Item, other: &Item) -> bool {
    match (one, other) {
        (Item::Line(_, one), Item::Line(_, other))
        | (Item::Marker(_, one), Item::Marker(_, other)) => one == other,
        _ => false,
    }
}

fn draw(alike: &[Item]) -> Markup {
    let path = String::from_iter(alike.iter().map(|item| match item {
        Item::Text(..) => String::new(),
        Item::Line(spots, _) => steps(spots),
        Item::Area(corners, _) => steps(corners) + "z",
        Item::Marker(at, style) => steps(&style.outline(*at)) + "z",
    }));
    match &alike[0] {
        Item::Text(at, text, font) => {
            let (x, y) = (short(at.0), short(at.1));
            let (anchor, turn) = match font.anchor {
                Anchor::Start => (None, None),
                Anchor::Middle => (Some("middle"), None),
                Anchor::End => (Some("end"), None),
                Anchor::Upright => (Some("middle"), Some(format!("rotate(-90 {x} {y})"))),
            };
            let (size, fill) =
                ((font.size != TEXT).then_some(font.size), font.tint.map(Style::hex));
            html! { text x=(x) y=(y) font-size=[size] text-anchor=[anchor] transform=[turn] fill=[fill] { "\n" (one_line(text)) "\n" } }
        }
        Item::Line(_, style) => {
            let dash = Vec::from_iter(style.dash.iter().map(f64::to_string)).join(" ");
            let dash = Some(dash).filter(|dash| !dash.is_empty());
            html! { path d=(path) fill="none" stroke=(style.hex()) stroke-width=(style.width) stroke-dasharray=[dash] stroke-opacity=[style.opacity] {} }
        }
        Item::Area(_, style) => {
            html! { path d=(path) fill=(style.hex()) fill-opacity=[style.opacity] {} }
        }
        Item::Marker(_, Style { marker: None, .. }) => html! {},
        Item::Marker(_, style) => html! {
            @if style.is_hollow { path d=(path) fill="#fff" stroke=(style.hex()) stroke-width="0.6" {} }
            @else { path d=(path) fill=(style.hex()) {} }
        },
    }
}

/// What pgfplots draws by itself: the grid, the ticks' labels and the border.
fn axes(plot: &Plot) -> Vec<Item> {
    let Rect { left, top, right, bottom } = plot.frame;
    let (mut grid, mut labels) = (Vec::new(), Vec::new());
    let font = |anchor| Font { size: TEXT, anchor, tint: None };
    for (value, label) in &plot.x.ticks {
        let (x, _) = plot.place((*value, plot.y.low));
        let at = (x, bottom + TICK_GAP + 0.9 * TEXT);
        grid.push(Item::Line(vec![(x, top), (x, bottom)], GRID));
        labels.push(Item::Text(at, label.clone(), font(Anchor::Middle)));
    }
    for (value, label) in &plot.y.ticks {
        let (_, y) = plot.place((plot.x.low, *value));
        let at = (left - TICK_GAP, y + 0.36 * TEXT);
        grid.push(Item::Line(vec![(left, y), (right, y)], GRID));
        labels.push(Item::Text(at, label.clone(), font(Anchor::End)));
    }
    labels.retain(|item| !matches!(item, Item::Text(_, label, _) if label.is_empty()));
    grid.into_iter().chain(labels).chain([Item::Line(plot.frame.corners(), BORDER)]).collect()
}

/// What lies beyond the frame is cut off here, as a clip path would double the cost of a PNG.
fn curve(plot: &Plot, curve: &Curve) -> Vec<Item> {
    let (frame, mut items) = (plot.frame, Vec::new());
    let is_outside = |&spot: &Spot| frame.grown(0.01).nearest(spot) != spot;
    for trace in plot.traces(curve, f64::INFINITY).iter().rev() {
        for stretch in trace.points.split(Option::is_none) {
            let mut path = Vec::from_iter(stretch.iter().flatten().map(|&at| plot.place(at)));
            if let [(x, y)] = path[..] {
                // A lone point is widened so that it can be seen, and a bound beyond its marker.
                let by = if trace.style.dash == BOUND_DASH { 6.0 } else { 1.5 };
                path = vec![(x - by, y), (x + by, y)];
            }
            if trace.is_area {
                path.push(path[0]);
                let corners = with_crossings(&path, frame).into_iter().map(|at| frame.nearest(at));
                items.push(Item::Area(corners.collect(), trace.style));
                continue;
            }
            for part in with_crossings(&path, frame).split(is_outside).filter(|part| part.len() > 1)
            {
                items.push(Item::Line(part.to_vec(), trace.style));
            }
        }
    }
    for mark in curve.marks.iter().flatten().filter(|mark| plot.holds(mark)) {
        let at = plot.place((mark.x, mark.y));
        items.push(Item::Marker(at, Style { is_hollow: mark.is_hollow, ..curve.style }));
    }
    items
}

/// `path`, with a spot added wherever it crosses the line through a side of `frame`.
fn with_crossings(path: &[Spot], frame: Rect) -> Vec<Spot> {
    let mut spots = Vec::new();
    for (&(x, y), next) in path.iter().zip(path.iter().skip(1)) {
        let (dx, dy) = (next.0 - x, next.1 - y);
        let Rect { left, top, right, bottom } = frame;
        let mut shares =
            [0.0, (left - x) / dx, (right - x) / dx, (top - y) / dy, (bottom - y) / dy];
        sort_by(&mut shares, f64::total_cmp);
        for share in shares.into_iter().filter(|share| (0.0..1.0).contains(share)) {
            spots.push((x + share * dx, y + share * dy));
        }
    }
    spots.extend(path.last());
    spots
}
