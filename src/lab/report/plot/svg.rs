//! A scene as SVG.

use maud::{Markup, html};

use super::scene::{
    Anchor, BAND_OPACITY, BORDER, BOUND_DASH, GRID, Item, Plot, SMALL_TEXT, Scene, Spot, TEXT,
    TICK_GAP,
};
use super::{Curve, Mark, Style};
use crate::lab::formats::one_line;

fn short(length: f64) -> f64 {
    (length * 10.0).round() / 10.0
}

fn points(spots: impl IntoIterator<Item = Spot>) -> String {
    Vec::from_iter(spots.into_iter().map(|(x, y)| format!("{},{}", short(x), short(y)))).join(" ")
}

impl Scene {
    /// With `for_page`, it also has tooltips, and each part names the series that it belongs to.
    pub fn svg(&self, for_page: bool) -> String {
        let (width, height) = (short(self.width), short(self.height));
        let group = |series: Option<&str>, is_key: bool, items: &[Item]| {
            html! {
                g data-series=[series.filter(|_| for_page)] class=[(for_page && is_key).then_some("key")] {
                    @for item in items.iter().filter(|item| for_page || !matches!(item, Item::Tip { .. })) { (draw(item)) }
                }
            }
        };
        let svg = html! {
            svg xmlns="http://www.w3.org/2000/svg" width={ (width) "pt" } height={ (height) "pt" } viewBox={ "0 0 " (width) " " (height) }
                font-family="DejaVu Sans, Verdana, sans-serif" stroke-linejoin="round" role="img" aria-label=(one_line(&self.title)) {
                rect width=(width) height=(height) fill="#fff" {}
                @for plot in &self.plots {
                    (group(None, false, &frame(plot)))
                    // An inner picture cuts off what lies beyond the axes.
                    @let [x, y, w, h] = [plot.frame.left, plot.frame.top, plot.frame.width, plot.frame.height].map(short);
                    svg x=(x) y=(y) width=(w) height=(h) viewBox={ (x) " " (y) " " (w) " " (h) } {
                        @for one in plot.curves.iter().filter(|one| reaches_the_frame(plot, one)) {
                            (group(Some(&one.name), false, &curve(plot, one)))
                        }
                    }
                }
                @for (series, items) in &self.groups { (group(series.as_deref(), series.is_some(), items)) }
            }
        };
        svg.into_string()
    }
}

fn draw(item: &Item) -> Markup {
    match item {
        Item::Text { at, text, size, anchor } => {
            let (x, y) = (short(at.0), short(at.1));
            let turn = matches!(anchor, Anchor::Upright).then(|| format!("rotate(-90 {x} {y})"));
            let anchor = match anchor {
                Anchor::Start => None,
                Anchor::Middle | Anchor::Upright => Some("middle"),
                Anchor::End => Some("end"),
            };
            html! { text x=(x) y=(y) font-size=(size) text-anchor=[anchor] transform=[turn] { "\n" (one_line(text)) "\n" } }
        }
        Item::Line { points: spots, style } => {
            let dash = Vec::from_iter(style.dash.iter().map(f64::to_string)).join(" ");
            let dash = Some(dash).filter(|dash| !dash.is_empty());
            html! { polyline points=(points(spots.iter().copied())) fill="none" stroke=(style.hex()) stroke-width=(style.width) stroke-dasharray=[dash] {} }
        }
        Item::Label { at, text, style } => html! {
            text x=(short(at.0)) y=(short(at.1 - 4.0)) font-size=(SMALL_TEXT) text-anchor="middle" fill=(style.hex()) {
                (one_line(text))
            }
        },
        Item::Marker { style: Style { marker: None, .. }, .. } => html! {},
        Item::Marker { at, style, is_hollow } => {
            let corners = points(style.outline().map(|(x, y)| (at.0 + x, at.1 + y)));
            let (fill, stroke) =
                if *is_hollow { ("#fff".into(), Some(style.hex())) } else { (style.hex(), None) };
            html! { polygon points=(corners) fill=(fill) stroke=[stroke] stroke-width=[is_hollow.then_some(0.6)] {} }
        }
        Item::Area { corners, style, opacity } => {
            html! { polygon points=(points(corners.iter().copied())) fill=(style.hex()) fill-opacity=(opacity) {} }
        }
        Item::Tip { at, text } => {
            html! { circle cx=(short(at.0)) cy=(short(at.1)) r="4" data-tip=(one_line(text)) {} }
        }
    }
}

fn frame(plot: &Plot) -> Vec<Item> {
    let (frame, mut items) = (plot.frame, Vec::new());
    let mut add = |points: Vec<Spot>, at: Spot, label: &String, anchor: Anchor| {
        items.push(Item::Line { points, style: GRID });
        items.extend((!label.is_empty()).then(|| Item::Text {
            at,
            text: label.clone(),
            size: TEXT,
            anchor,
        }));
    };
    for (value, label) in &plot.x.ticks {
        let (x, _) = plot.place(*value, plot.y.low);
        add(
            vec![(x, frame.top), (x, frame.bottom())],
            (x, frame.bottom() + TICK_GAP + 0.9 * TEXT),
            label,
            Anchor::Middle,
        );
    }
    for (value, label) in &plot.y.ticks {
        let (_, y) = plot.place(plot.x.low, *value);
        add(
            vec![(frame.left, y), (frame.left + frame.width, y)],
            (frame.left - TICK_GAP, y + 0.36 * TEXT),
            label,
            Anchor::End,
        );
    }
    items.push(Item::Line { points: frame.corners(), style: BORDER });
    items
}

fn reaches_the_frame(plot: &Plot, curve: &Curve) -> bool {
    let heights = || curve.marks.iter().flatten().map(|mark| mark.y);
    heights().any(|y| y <= plot.y.high) && heights().any(|y| y >= plot.y.low)
}

fn curve(plot: &Plot, Curve { style, marks, .. }: &Curve) -> Vec<Item> {
    let (style, mut items) = (*style, Vec::new());
    for stretch in marks.split(Option::is_none).filter(|stretch| !stretch.is_empty()) {
        let along = |height: fn(&Mark) -> Option<f64>| {
            Vec::from_iter(
                stretch.iter().flatten().filter_map(|mark| Some(plot.place(mark.x, height(mark)?))),
            )
        };
        let (low, high) = (along(|mark| Some(mark.band?.0)), along(|mark| Some(mark.band?.1)));
        // A lone point is widened, so that its band, its bound and its line can still be seen.
        let widen = |spots: Vec<Spot>, by: f64| {
            if let [(x, y)] = spots[..] { vec![(x - by, y), (x + by, y)] } else { spots }
        };
        let corners =
            Vec::from_iter(widen(low, 1.5).into_iter().chain(widen(high, 1.5).into_iter().rev()));
        items.extend((!corners.is_empty()).then_some(Item::Area {
            corners,
            style,
            opacity: BAND_OPACITY,
        }));
        let bounds = widen(along(|mark| mark.bound), 6.0);
        items.extend((!bounds.is_empty()).then_some(Item::Line {
            points: bounds,
            style: Style { dash: BOUND_DASH, width: 0.6, ..style },
        }));
        items.push(Item::Line { points: widen(along(|mark| Some(mark.y)), 1.5), style });
    }
    for mark in marks.iter().flatten().filter(|mark| plot.x.holds(mark.x) && plot.y.holds(mark.y)) {
        let at = plot.place(mark.x, mark.y);
        items.push(Item::Marker { at, style, is_hollow: mark.is_hollow });
        items.extend(mark.label.clone().map(|text| Item::Label { at, text, style }));
        items.extend((!mark.tip.is_empty()).then(|| Item::Tip { at, text: mark.tip.clone() }));
    }
    items
}
