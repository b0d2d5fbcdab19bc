//! A scene as SVG.

use maud::{Markup, html};

use super::scene::{
    Anchor, BORDER, BOUND_DASH, Font, Item, Plot, Rect, SMALL_TEXT, Scene, Spot, TEXT, TICK_GAP,
};
use super::{Curve, Style};
use crate::lab::formats::one_line;
use crate::lab::sorting::sort_by;

const GRID: Style = Style::line(0xE4E4E4, 0.4);

fn short(length: f64) -> f64 {
    (length * 10.0).round() / 10.0
}

fn points(spots: &[Spot]) -> String {
    Vec::from_iter(spots.iter().map(|&(x, y)| format!("{},{}", short(x), short(y)))).join(" ")
}

impl Scene {
    /// With `for_page`, it also has tooltips, and each part names the series that it belongs to.
    pub fn svg(&self, for_page: bool) -> String {
        let (width, height) = (short(self.width), short(self.height));
        let unit = if self.is_in_pixels { "px" } else { "pt" };
        let all = |items: &[Item]| html! { @for item in items { (draw(item, for_page)) } };
        let svg = html! {
            svg xmlns="http://www.w3.org/2000/svg" width={ (width) (unit) } height={ (height) (unit) } viewBox={ "0 0 " (width) " " (height) }
                font-family="DejaVu Sans, Verdana, sans-serif" stroke-linejoin="round" role="img" aria-label=(one_line(&self.title)) {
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

fn draw(item: &Item, for_page: bool) -> Markup {
    match item {
        Item::Text(at, text, font) => {
            let (x, y) = (short(at.0), short(at.1));
            let (anchor, turn) = match font.anchor {
                Anchor::Start => (None, None),
                Anchor::Middle => (Some("middle"), None),
                Anchor::End => (Some("end"), None),
                Anchor::Upright => (Some("middle"), Some(format!("rotate(-90 {x} {y})"))),
            };
            let fill = font.tint.map(Style::hex);
            html! { text x=(x) y=(y) font-size=(font.size) text-anchor=[anchor] transform=[turn] fill=[fill] { "\n" (one_line(text)) "\n" } }
        }
        Item::Line(spots, style) => {
            let dash = Vec::from_iter(style.dash.iter().map(f64::to_string)).join(" ");
            let dash = Some(dash).filter(|dash| !dash.is_empty());
            html! { polyline points=(points(spots)) fill="none" stroke=(style.hex()) stroke-width=(style.width) stroke-dasharray=[dash] stroke-opacity=[style.opacity] {} }
        }
        Item::Area(corners, style) => {
            html! { polygon points=(points(corners)) fill=(style.hex()) fill-opacity=[style.opacity] {} }
        }
        Item::Marker(at, style) => html! {
            @if style.marker.is_some() {
                @let (corners, colour) = (points(&style.outline(*at)), style.hex());
                @if style.is_hollow { polygon points=(corners) fill="#fff" stroke=(colour) stroke-width="0.6" {} }
                @else { polygon points=(corners) fill=(colour) {} }
            }
        },
        Item::Tip(at, text) => html! {
            @if for_page && !text.is_empty() { circle cx=(short(at.0)) cy=(short(at.1)) r="4" data-tip=(one_line(text)) {} }
        },
    }
}

/// What pgfplots draws by itself: the grid, the ticks' labels and the border.
fn axes(plot: &Plot) -> Vec<Item> {
    let (Rect { left, top, right, bottom }, mut items) = (plot.frame, Vec::new());
    let font = |anchor| Font { size: TEXT, anchor, tint: None };
    for (value, label) in &plot.x.ticks {
        let (x, _) = plot.place((*value, plot.y.low));
        let at = (x, bottom + TICK_GAP + 0.9 * TEXT);
        items.push(Item::Line(vec![(x, top), (x, bottom)], GRID));
        items.push(Item::Text(at, label.clone(), font(Anchor::Middle)));
    }
    for (value, label) in &plot.y.ticks {
        let (_, y) = plot.place((plot.x.low, *value));
        let at = (left - TICK_GAP, y + 0.36 * TEXT);
        items.push(Item::Line(vec![(left, y), (right, y)], GRID));
        items.push(Item::Text(at, label.clone(), font(Anchor::End)));
    }
    items.retain(|item| !matches!(item, Item::Text(_, label, _) if label.is_empty()));
    items.push(Item::Line(plot.frame.corners(), BORDER));
    items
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
        if let Some(label) = &mark.label {
            let font = Font { size: SMALL_TEXT, anchor: Anchor::Middle, tint: Some(curve.style) };
            items.push(Item::Text((at.0, at.1 - 4.0), label.clone(), font));
        }
        items.push(Item::Tip(at, mark.tip.clone()));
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
