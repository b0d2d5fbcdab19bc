//! Placing a figure's parts. Text keeps its size, so a narrow figure wraps and stacks instead.

use super::scene::{
    Anchor, BORDER, Item, LEADING, Plot, Rect, SMALL_TEXT, Scene, TEXT, TICK_GAP, paragraph,
};
use super::text::{width, wrap};
use super::{Axis, Content, Curve, Figure, Panel, Style, Tile};

const MARGIN: f64 = 2.0;
const GAP: f64 = 8.0;
const LINE: f64 = LEADING * TEXT;
const TITLE: f64 = 9.0;
const NARROWEST_PANEL: f64 = 115.0;
/// The least width of a tile of a map, and its usual height.
const TILE: f64 = 26.0;
const LONGEST_Y_LABEL: f64 = 108.0;
/// The length of the sample line in an entry of the legend.
const SAMPLE: f64 = 18.0;

impl Figure {
    /// The scene grows downwards, as each part is added at its bottom.
    pub fn scene(&self) -> Scene {
        let title = self.title.clone();
        let mut scene = Scene { title, width: self.width, height: MARGIN, ..Scene::default() };
        add_text(&mut scene, &self.title, TITLE, MARGIN, Anchor::Start);
        add_text(&mut scene, &self.subtitle, TEXT, MARGIN, Anchor::Start);
        scene.height += 3.0;

        let y_label = wrap(&self.y.label, TEXT, LONGEST_Y_LABEL, 3);
        let widest = self.y.ticks.iter().map(|tick| width(&tick.1, TEXT) + 0.1).fold(0.0, f64::max);
        let tick_room = widest.min(0.36 * self.width);
        let left = MARGIN + LINE * y_label.len() as f64 + tick_room + TICK_GAP + 2.0;
        let (top, room) = (scene.height, self.width - left - MARGIN - 4.0);
        self.add_panels(&mut scene, left, room, tick_room);
        let middle = (top + scene.height - LINE) / 2.0;
        scene.items.extend(paragraph(y_label, (MARGIN + 0.75, middle), TEXT, Anchor::Upright));
        add_text(&mut scene, &self.x.label, TEXT, left + room / 2.0, Anchor::Middle);
        scene.height += 4.0;

        self.add_legend(&mut scene);
        add_text(&mut scene, &self.footnote, SMALL_TEXT, MARGIN, Anchor::Start);
        scene.height += MARGIN;
        scene
    }

    /// Adds the panels in rows of equal length, which start at `left` and are `room` wide.
    fn add_panels(&self, scene: &mut Scene, left: f64, room: f64, tick_room: f64) {
        let is_map = self.y.has_names;
        let tiles_width = if is_map { TILE * self.x.ticks.len() as f64 } else { 0.0 };
        let most_across = ((room + GAP) / (NARROWEST_PANEL.max(tiles_width) + GAP)) as usize;
        let across = self.panels.len().div_ceil(self.panels.len().div_ceil(most_across.max(1)));
        let width = (room + GAP) / across as f64 - GAP;
        let usual_height = if is_map {
            TILE * self.y.ticks.len() as f64
        } else {
            (0.62 * width).clamp(88.0, 190.0)
        };
        let height = self.height.unwrap_or(usual_height);
        let title = |panel: &Panel| wrap(panel.title.as_deref().unwrap_or(""), TEXT, width, 2);

        for row in self.panels.chunks(across) {
            let title_lines = row.iter().map(|panel| title(panel).len()).max().unwrap_or(0);
            let (top, mut lines_under) = (scene.height + LINE * title_lines as f64 + 1.0, 1);
            for (column, panel) in row.iter().enumerate() {
                let frame = Rect::new((left + column as f64 * (width + GAP), top), width, height);
                let above = (frame.centre().0, scene.height);
                scene.items.extend(paragraph(title(panel), above, TEXT, Anchor::Middle));
                let mut plot = Plot { frame, x: self.x.clone(), y: self.y.clone(), curves: vec![] };
                if self.x.has_names {
                    lines_under = add_names_under(scene, &mut plot);
                } else {
                    plot.x.ticks = fitting_ticks(&self.x, width);
                }
                if column > 0 {
                    plot.y.ticks.iter_mut().for_each(|(_, label)| label.clear());
                }
                match &panel.content {
                    Content::Curves(curves) => {
                        scene.plots.push(Plot { curves: curves.clone(), ..plot })
                    }
                    Content::Tiles(tiles) => add_map(scene, &plot, tiles, tick_room),
                }
            }
            scene.height = top + height + TICK_GAP + LINE * lines_under as f64 + 2.0;
        }
    }

    /// Adds the keys in rows. They show a sample of their line only if some markers are joined.
    fn add_legend(&self, scene: &mut Scene) {
        let is_joined = |curve: &Curve| curve.style.marker.is_some() && curve.marks.len() > 1;
        let has_lines =
            !self.x.has_names && scene.plots.iter().any(|plot| plot.curves.iter().any(is_joined));
        let (mut left, mut top, indent) = (MARGIN, scene.height, SAMPLE + 3.0);
        for key in &self.legend {
            let remark = if key.remark.is_empty() { "" } else { &format!(" ({})", key.remark) };
            let text =
                wrap(&(key.name.clone() + remark), TEXT, self.width - 2.0 * MARGIN - indent, 3);
            let needed = indent + text.iter().map(|line| width(line, TEXT)).fold(0.0, f64::max);
            if left + needed > self.width - MARGIN && left > MARGIN {
                (left, top) = (MARGIN, scene.height);
            }
            scene.height = scene.height.max(top + 1.0 + LINE * text.len() as f64);
            let mut items = paragraph(text, (left + indent, top), TEXT, Anchor::Start);
            let middle = top + 0.55 * TEXT;
            if has_lines || key.style.marker.is_none() {
                items.push(Item::Line(vec![(left, middle), (left + SAMPLE, middle)], key.style));
            }
            let centre = left + if has_lines { SAMPLE / 2.0 } else { SAMPLE - 3.0 };
            items.push(Item::Marker((centre, middle), key.style));
            scene.keys.push((key.name.clone(), items));
            left += needed + GAP;
        }
    }
}

fn add_text(scene: &mut Scene, text: &str, size: f64, x: f64, anchor: Anchor) {
    let (lines, top) = (wrap(text, size, scene.width - 2.0 * MARGIN, 6), scene.height);
    scene.height += LEADING * size * lines.len() as f64;
    scene.items.extend(paragraph(lines, (x, top), size, anchor));
}

/// The ticks, without the labels that would run into the one before or far out of the frame.
fn fitting_ticks(axis: &Axis, length: f64) -> Vec<(f64, String)> {
    let (mut ticks, mut label_end, mut last_line) = (Vec::new(), f64::MIN, f64::MIN);
    for (value, label) in &axis.ticks {
        let (centre, half) = (length * axis.share(*value), width(label, TEXT) / 2.0);
        if centre - half >= label_end && centre + half <= length + 6.0 {
            ticks.push((*value, label.clone()));
            (label_end, last_line) = (centre + half + 2.5, centre);
        } else if centre - last_line >= 4.0 {
            // A line any nearer to the last would only thicken it.
            ticks.push((*value, String::new()));
            last_line = centre;
        }
    }
    ticks
}

/// Moves the names from the x axis into the scene, wrapped. Returns how many lines they take.
fn add_names_under(scene: &mut Scene, plot: &mut Plot) -> usize {
    let room = plot.frame.width() / plot.x.ticks.len() as f64 - 1.0;
    let all_fit = plot.x.ticks.iter().all(|(_, name)| width(name, TEXT) <= room);
    let (size, mut most_lines) = (if all_fit { TEXT } else { SMALL_TEXT }, 1);
    for (value, name) in &plot.x.ticks {
        let lines = wrap(name, size, room, 4);
        most_lines = most_lines.max(lines.len());
        let under = (plot.place((*value, 0.0)).0, plot.frame.bottom + TICK_GAP);
        scene.items.extend(paragraph(lines, under, size, Anchor::Middle));
    }
    plot.x.ticks.iter_mut().for_each(|(_, name)| name.clear());
    most_lines
}

/// Each tile has its winners' markers, their names if they fit, and its remark.
fn add_map(scene: &mut Scene, plot: &Plot, tiles: &[Tile], tick_room: f64) {
    let items = &mut scene.items;
    for (value, name) in &plot.y.ticks {
        let lines = wrap(name, TEXT, tick_room, 2);
        let top = plot.place((0.0, *value)).1 - LINE * lines.len() as f64 / 2.0 + 0.5;
        items.extend(paragraph(lines, (plot.frame.left - TICK_GAP, top), TEXT, Anchor::End));
    }
    for Tile { column, row, winners, remark } in tiles {
        let corner = |by: f64| plot.place((*column as f64 + by, *row as f64 + by));
        let rect = Rect::around(&[corner(-0.5), corner(0.5)]);
        let tint = if let [sole] = &winners[..] { sole.style } else { Style::RECEDING };
        items.push(Item::Area(rect.corners(), Style { opacity: Some(0.22), ..tint }));
        items.push(Item::Line(rect.corners(), Style::line(0xFFFFFF, 0.8)));

        let names = Vec::from_iter(winners.iter().map(|key| key.name.as_str())).join(", ");
        let mut lines = vec![names.clone(), remark.clone()];
        lines.retain(|line| !line.is_empty() && width(line, SMALL_TEXT) < rect.width() - 1.0);
        let (x, y) = rect.centre();
        let (marker_y, step) = (y - 3.9 * lines.len() as f64, 6.5);
        let shown = winners.len().min((rect.width() / step) as usize);
        for (number, key) in winners[..shown].iter().enumerate() {
            let steps = number as f64 - (shown as f64 - 1.0) / 2.0;
            items.push(Item::Marker((x + step * steps, marker_y), key.style));
        }
        items.extend(paragraph(lines, (x, marker_y + 3.5), SMALL_TEXT, Anchor::Middle));
        items.push(Item::Tip((x, y), format!("{names}: {remark}")));
    }
    items.push(Item::Line(plot.frame.corners(), BORDER));
}
