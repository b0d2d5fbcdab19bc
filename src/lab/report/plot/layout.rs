//! Placing a figure's parts. Text keeps its size, so a narrow figure wraps and stacks instead.

use super::scene::{Anchor, BORDER, Frame, Item, Plot, SMALL_TEXT, Scene, Spot, TEXT, TICK_GAP};
use super::text::{width, wrap};
use super::{Axis, Content, Figure, Key, Panel, Style, Tile};

const MARGIN: f64 = 2.0;
const GAP: f64 = 8.0;
const LINE: f64 = 1.3 * TEXT;
const TITLE: f64 = 9.0;
const NARROWEST_PANEL: f64 = 115.0;
const LONGEST_Y_LABEL: f64 = 108.0;
/// The length of the sample line in an entry of the legend.
const SAMPLE: f64 = 18.0;

/// Lines one under another, from the top of the first.
fn lines(lines: Vec<String>, (x, top): Spot, size: f64, anchor: Anchor) -> Vec<Item> {
    let line = |(text, number): (String, u32)| Item::Text {
        at: (x, top + size * (0.9 + 1.3 * f64::from(number))),
        text,
        size,
        anchor,
    };
    lines.into_iter().zip(0..).map(line).collect()
}

impl Scene {
    /// Adds a paragraph at the bottom.
    fn write(&mut self, text: &str, size: f64, x: f64, anchor: Anchor) {
        let wrapped = wrap(text, size, self.width - 2.0 * MARGIN, 6);
        let top = self.height;
        self.height += 1.3 * size * wrapped.len() as f64;
        self.groups.push((None, lines(wrapped, (x, top), size, anchor)));
    }

    /// Adds the keys at the bottom, in rows.
    fn add_legend(&mut self, keys: &[Key], has_lines: bool) {
        let (mut left, mut row_height, room) =
            (MARGIN, 0.0, self.width - 2.0 * MARGIN - SAMPLE - 3.0);
        for Key { name, remark, style } in keys {
            let text = if remark.is_empty() { name.clone() } else { format!("{name} ({remark})") };
            let text = wrap(&text, TEXT, room, 3);
            let needed =
                SAMPLE + 3.0 + text.iter().map(|line| width(line, TEXT)).fold(0.0, f64::max);
            if left + needed > self.width - MARGIN && left > MARGIN {
                (left, self.height, row_height) = (MARGIN, self.height + row_height, 0.0);
            }
            row_height = f64::max(row_height, 1.0 + LINE * text.len() as f64);
            let (middle, style) = (self.height + 0.55 * TEXT, *style);
            let mut items = lines(text, (left + SAMPLE + 3.0, self.height), TEXT, Anchor::Start);
            if has_lines || style.marker.is_none() {
                items.push(Item::Line {
                    points: vec![(left, middle), (left + SAMPLE, middle)],
                    style,
                });
            }
            let centre = left + if has_lines { SAMPLE / 2.0 } else { SAMPLE - 3.0 };
            items.push(Item::Marker { at: (centre, middle), style, is_hollow: false });
            self.groups.push((Some(name.clone()), items));
            left += needed + GAP;
        }
        self.height += row_height;
    }
}

impl Figure {
    pub fn scene(&self) -> Scene {
        let mut scene = Scene {
            width: self.width,
            height: MARGIN,
            title: self.title.clone(),
            ..Scene::default()
        };
        scene.write(&self.title, TITLE, MARGIN, Anchor::Start);
        scene.write(&self.subtitle, TEXT, MARGIN, Anchor::Start);
        let top = scene.height + 3.0;

        let y_label = wrap(&self.y.label, TEXT, LONGEST_Y_LABEL, 3);
        let tick_room = self
            .y
            .ticks
            .iter()
            .map(|(_, label)| width(label, TEXT) + 0.1)
            .fold(0.0, f64::max)
            .min(0.36 * self.width);
        let left = MARGIN + LINE * y_label.len() as f64 + tick_room + TICK_GAP + 2.0;
        let room = self.width - left - MARGIN - 4.0;
        let narrowest = if self.y.has_names {
            NARROWEST_PANEL.max(26.0 * self.x.ticks.len() as f64)
        } else {
            NARROWEST_PANEL
        };
        let most_across = (((room + GAP) / (narrowest + GAP)) as usize).max(1);
        let across = self.panels.len().div_ceil(self.panels.len().div_ceil(most_across));
        let frame_width = (room + GAP) / across as f64 - GAP;
        let usual_height = if self.y.has_names {
            26.0 * self.y.ticks.len() as f64
        } else {
            (0.62 * frame_width).clamp(88.0, 190.0)
        };
        let frame_height = self.height.unwrap_or(usual_height);
        let x = with_fitting_ticks(&self.x, frame_width);

        scene.height = top;
        for row in self.panels.chunks(across) {
            let title =
                |panel: &Panel| wrap(panel.title.as_deref().unwrap_or(""), TEXT, frame_width, 2);
            let title_top = scene.height;
            let frame_top = title_top
                + LINE * row.iter().map(|panel| title(panel).len()).max().unwrap_or(0) as f64
                + 1.0;
            let mut name_lines = 1;
            for (column, panel) in row.iter().enumerate() {
                let left = left + column as f64 * (frame_width + GAP);
                let frame =
                    Frame { left, top: frame_top, width: frame_width, height: frame_height };
                let mut items = lines(
                    title(panel),
                    (left + frame_width / 2.0, title_top),
                    TEXT,
                    Anchor::Middle,
                );
                let mut plot = Plot { frame, x: x.clone(), y: self.y.clone(), curves: Vec::new() };
                plot.y.ticks.iter_mut().filter(|_| column > 0).for_each(|(_, label)| label.clear());
                name_lines = name_lines.max(add_names(&mut plot, tick_room, &mut items));
                match &panel.content {
                    Content::Curves(curves) => {
                        scene.plots.push(Plot { curves: curves.clone(), ..plot })
                    }
                    Content::Tiles(tiles) => {
                        items.extend(tiles.iter().flat_map(|tile| draw_tile(tile, &plot)));
                        items.push(Item::Line { points: frame.corners(), style: BORDER });
                    }
                }
                scene.groups.push((None, items));
            }
            scene.height = frame_top + frame_height + TICK_GAP + LINE * name_lines as f64 + 2.0;
        }
        let middle = (top + scene.height - LINE) / 2.0;
        let upright = |(text, number): (String, u32)| Item::Text {
            at: (MARGIN + TEXT + LINE * f64::from(number), middle),
            text,
            size: TEXT,
            anchor: Anchor::Upright,
        };
        scene.groups.push((None, y_label.into_iter().zip(0..).map(upright).collect()));
        scene.write(&self.x.label, TEXT, left + room / 2.0, Anchor::Middle);
        scene.height += 4.0;
        let has_line = |panel: &Panel| matches!(&panel.content, Content::Curves(curves) if curves.iter().any(|curve| curve.style.marker.is_some() && curve.marks.len() > 1));
        scene.add_legend(&self.legend, !self.x.has_names && self.panels.iter().any(has_line));
        scene.write(&self.footnote, SMALL_TEXT, MARGIN, Anchor::Start);
        scene.height += MARGIN;
        scene
    }
}

/// Drops the labels that would run into the one before, or far out of the frame.
fn with_fitting_ticks(axis: &Axis, length: f64) -> Axis {
    let (mut axis, mut taken) = (axis.clone(), f64::MIN);
    let ends = axis.clone();
    for (value, label) in axis.ticks.iter_mut().filter(|_| !ends.has_names) {
        let (centre, half) = (length * ends.share(*value), width(label, TEXT) / 2.0);
        if centre - half < taken || centre + half > length + 6.0 {
            label.clear();
        } else {
            taken = centre + half + 2.5;
        }
    }
    // A line right beside another would only thicken it.
    axis.ticks.dedup_by(|next, kept| {
        next.1.is_empty() && length * (ends.share(next.0) - ends.share(kept.0)) < 4.0
    });
    axis
}

/// Adds the labels of axes that have names to `items`, wrapped. Returns how many lines of
/// text lie under the frame.
fn add_names(plot: &mut Plot, room_on_the_left: f64, items: &mut Vec<Item>) -> usize {
    let (frame, mut most_lines) = (plot.frame, 1);
    for (value, name) in plot.x.ticks.iter().filter(|_| plot.x.has_names) {
        let room = frame.width / plot.x.ticks.len() as f64 - 1.0;
        let size = if plot.x.ticks.iter().all(|(_, name)| width(name, TEXT) <= room) {
            TEXT
        } else {
            SMALL_TEXT
        };
        let wrapped = wrap(name, size, room, 4);
        most_lines = most_lines.max(wrapped.len());
        items.extend(lines(
            wrapped,
            (plot.place(*value, 0.0).0, frame.bottom() + TICK_GAP),
            size,
            Anchor::Middle,
        ));
    }
    for (value, name) in plot.y.ticks.iter().filter(|_| plot.y.has_names) {
        let wrapped = wrap(name, TEXT, room_on_the_left, 2);
        let top = plot.place(0.0, *value).1 - LINE * wrapped.len() as f64 / 2.0 + 0.5;
        items.extend(lines(wrapped, (frame.left - TICK_GAP, top), TEXT, Anchor::End));
    }
    if plot.x.has_names {
        plot.x.ticks.iter_mut().for_each(|(_, name)| name.clear());
    }
    most_lines
}

/// The winners' markers, the winner's name if it fits, and the remark.
fn draw_tile(tile: &Tile, plot: &Plot) -> Vec<Item> {
    let (x, y) = (tile.column as f64, tile.row as f64);
    let ((left, top), (right, bottom)) =
        (plot.place(x - 0.5, y + 0.5), plot.place(x + 0.5, y - 0.5));
    let (frame, centre) =
        (Frame { left, top, width: right - left, height: bottom - top }, plot.place(x, y));
    let names = Vec::from_iter(tile.winners.iter().map(|key| key.name.as_str())).join(", ");
    let sole = tile.winners.first().filter(|_| tile.winners.len() == 1);
    let mut items = vec![
        Item::Area {
            corners: frame.corners(),
            style: sole.map_or(Style::RECEDING, |key| key.style),
            opacity: 0.22,
        },
        Item::Line { points: frame.corners(), style: Style::line(0xFFFFFF, 0.8) },
    ];
    let fits = |text: &&String| !text.is_empty() && width(text, SMALL_TEXT) < frame.width - 1.0;
    let text = Vec::from_iter([&names, &tile.remark].into_iter().filter(fits).cloned());
    let first_line = centre.1 + 3.0 - 3.9 * text.len() as f64;
    let shown = tile.winners.len().min((frame.width / 6.5) as usize);
    items.extend(tile.winners[..shown].iter().zip(0..).map(|(key, number)| Item::Marker {
        at: (centre.0 + 6.5 * (f64::from(number) - (shown as f64 - 1.0) / 2.0), first_line - 3.0),
        style: key.style,
        is_hollow: false,
    }));
    items.extend(lines(text, (centre.0, first_line + 0.5), SMALL_TEXT, Anchor::Middle));
    items.push(Item::Tip { at: centre, text: format!("{names}: {}", tile.remark) });
    items
}
