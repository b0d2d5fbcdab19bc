//! Placing a figure's parts. Text keeps its size, so a narrow figure wraps and stacks instead.

use super::labels::add_labels;
use super::scene::{
    Anchor, BORDER, Item, LEADING, Plot, Rect, SMALL_TEXT, Scene, Spot, TEXT, TICK_GAP, paragraph,
};
use super::text::{width, wrap};
use super::{Axis, Content, Curve, Figure, Panel, Style, Tile};

const MARGIN: f64 = 2.0;
const GAP: f64 = 8.0;
const LINE: f64 = LEADING * TEXT;
const TITLE: f64 = 9.0;
const NARROWEST_PANEL: f64 = 115.0;
/// Measures are meant to stand side by side, so they are stacked only below this width.
const NARROWEST_MEASURE: f64 = 80.0;
const LOWEST_PANEL: f64 = 88.0;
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

        let ticks = self.ys.iter().flat_map(|y| &y.ticks);
        let widest = ticks.map(|tick| width(&tick.1, TEXT) + 0.1).fold(0.0, f64::max);
        let tick_room = widest.min(0.36 * self.width);
        let label_lines = self.ys.iter().map(|y| self.y_label(y).len()).max().unwrap_or(0);
        let gutter = LINE * label_lines as f64 + tick_room + TICK_GAP + 2.0;
        let (top, room) = (scene.height, self.width - gutter - 2.0 * MARGIN - 4.0);
        self.add_panels(&mut scene, gutter, room, tick_room);
        if let [y] = &self.ys[..] {
            let middle = (top + scene.height - LINE) / 2.0;
            self.add_y_label(&mut scene, y, (MARGIN, middle));
        }
        add_text(&mut scene, &self.x.label, TEXT, MARGIN + gutter + room / 2.0, Anchor::Middle);
        scene.height += 4.0;

        let mut footnotes = self.footnotes.clone();
        let left_out: usize = scene.plots.iter().map(|one| add_labels(one, &mut scene.items)).sum();
        if left_out > 0 {
            footnotes.push(format!("Labels left out for want of room: {left_out}."));
        }
        self.add_legend(&mut scene);
        add_text(&mut scene, &footnotes.join(" "), SMALL_TEXT, MARGIN, Anchor::Start);
        scene.height += MARGIN;
        scene
    }

    fn y_label(&self, y: &Axis) -> Vec<String> {
        let beside_one_panel = self.height.unwrap_or(LOWEST_PANEL).min(LONGEST_Y_LABEL);
        wrap(&y.label, TEXT, if self.ys.len() > 1 { beside_one_panel } else { LONGEST_Y_LABEL }, 3)
    }

    fn add_y_label(&self, scene: &mut Scene, y: &Axis, (left, middle): Spot) {
        scene.items.extend(paragraph(
            self.y_label(y),
            (left + 0.75, middle),
            TEXT,
            Anchor::Upright,
        ));
    }

    /// How many panels stand in a row that is `room` wide, with a `gap` between them.
    fn panels_across(&self, room: f64, gap: f64) -> usize {
        let fitting = |width: f64| (((room + gap) / (width + gap)) as usize).max(1);
        if self.ys.len() > 1 {
            return fitting(NARROWEST_MEASURE).min(self.ys.len());
        }
        let tiles_width = if self.ys[0].has_names { TILE * self.x.ticks.len() as f64 } else { 0.0 };
        let rows = self.panels.len().div_ceil(fitting(NARROWEST_PANEL.max(tiles_width)));
        self.panels.len().div_ceil(rows)
    }

    /// Adds the panels in rows, which are `room` wide. A `gutter` holds a y axis. It stands before each
    /// row, or before each panel if they have several measures.
    fn add_panels(&self, scene: &mut Scene, gutter: f64, room: f64, tick_room: f64) {
        let shares_y = self.ys.len() == 1;
        let gap = if shares_y { GAP } else { GAP + gutter };
        let across = self.panels_across(room, gap);
        let width = (room + gap) / across as f64 - gap;
        let usual_height = if self.ys[0].has_names {
            TILE * self.ys[0].ticks.len() as f64
        } else {
            (0.62 * width).clamp(LOWEST_PANEL, 190.0)
        };
        let height = self.height.unwrap_or(usual_height);
        let title = |panel: &Panel| wrap(panel.title.as_deref().unwrap_or(""), TEXT, width, 2);

        let panels = Vec::from_iter(self.panels.iter().zip(self.ys.iter().cycle()));
        for row in panels.chunks(across) {
            let title_lines = row.iter().map(|(panel, _)| title(panel).len()).max().unwrap_or(0);
            let (top, mut lines_under) = (scene.height + LINE * title_lines as f64 + 1.0, 1);
            for (column, &(panel, y)) in row.iter().enumerate() {
                let left = MARGIN + gutter + column as f64 * (width + gap);
                let frame = Rect::new((left, top), width, height);
                let above = (frame.centre().0, scene.height);
                scene.items.extend(paragraph(title(panel), above, TEXT, Anchor::Middle));
                let mut plot = Plot { frame, x: self.x.clone(), y: y.clone(), curves: vec![] };
                if self.x.has_names {
                    lines_under = add_names_under(scene, &mut plot);
                } else {
                    let beside = if across > 1 { gap } else { f64::INFINITY };
                    plot.x.ticks = fitting_ticks(&self.x, width, beside);
                }
                if !shares_y {
                    self.add_y_label(scene, y, (left - gutter, frame.centre().1));
                } else if column > 0 {
                    plot.y.ticks.iter_mut().for_each(|(_, label)| label.clear());
                }
                match &panel.content {
                    Content::Curves(curves) => add_curves(scene, plot, curves),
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
                wrap(&(key.name.clone() + remark), TEXT, self.width - 2.0 * MARGIN - indent, 8);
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
    let (lines, top) = (wrap(text, size, scene.width - 2.0 * MARGIN, 12), scene.height);
    scene.height += LEADING * size * lines.len() as f64;
    scene.items.extend(paragraph(lines, (x, top), size, anchor));
}

fn add_curves(scene: &mut Scene, mut plot: Plot, curves: &[Curve]) {
    // In a low frame, a label of the y axis would run into the one below.
    let (y, mut last_label) = (plot.y.clone(), f64::MIN);
    for (value, label) in &mut plot.y.ticks {
        let height = plot.frame.height() * y.share(*value);
        if height - last_label < TEXT {
            label.clear();
        } else {
            last_label = height;
        }
    }
    for mark in curves.iter().flat_map(|curve| &curve.marks).flatten() {
        if plot.holds(mark) && !mark.tip.is_empty() {
            scene.tips.push((plot.place((mark.x, mark.y)), mark.tip.clone()));
        }
    }
    scene.plots.push(Plot { curves: curves.to_vec(), ..plot });
}

/// The ticks, without the labels that would run into the one before, far out of the frame, or into the
/// first of a panel that follows after a `gap`.
fn fitting_ticks(axis: &Axis, length: f64, gap: f64) -> Vec<(f64, String)> {
    let (mut ticks, mut label_end, mut last_line) = (Vec::new(), f64::MIN, f64::MIN);
    let start =
        |(value, label): &(f64, String)| length * axis.share(*value) - width(label, TEXT) / 2.0;
    let next_panels_label = length + gap + axis.ticks.first().map_or(0.0, start);
    let end = (length + 6.0).min(next_panels_label - 2.5);
    for (value, label) in &axis.ticks {
        let (centre, half) = (length * axis.share(*value), width(label, TEXT) / 2.0);
        if centre - half >= label_end && centre + half <= end {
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
        scene.tips.push(((x, y), format!("{names}: {remark}")));
    }
    items.push(Item::Line(plot.frame.corners(), BORDER));
}
