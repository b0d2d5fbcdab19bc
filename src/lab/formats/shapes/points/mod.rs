//! One point a row, as people type them and as spreadsheets, pandas and numpy save them.

mod cells;
mod groups;
mod layout;

use anyhow::{Result, anyhow, ensure};

pub use self::groups::Groups;
use self::layout::Layout;
pub use self::layout::has_header;
use super::drawing::Vertex;
use super::rows::{Row, without_spaces_before_quotes};
use super::text::sample;
use super::{Decimal, Drawing, Hints, Mark};

pub fn read(text: &str, hints: &Hints, drawing: &mut Drawing) -> Result<()> {
    let delimiter = cells::delimiter(sample(text), hints.decimal);
    let text = &*without_spaces_before_quotes(text, delimiter);
    let layout = Layout::of(sample(text), delimiter, hints, drawing)?;
    let mut groups = Groups::new(layout.shape_column);
    let (mut mark, mut next_line, mut gap) = (hints.decimal, None, None);
    let mut last_index = None;
    for row in cells::rows(text, delimiter) {
        row.check_quotes(&[], drawing)?;
        let follows = next_line.replace(row.last_line() + 1);
        if !layout.is_data(&row) {
            if Some(row.line) != layout.header_line {
                drawing.pass_over(row.line, row.text);
            }
            continue;
        }
        if row.line > layout.first_line {
            gap = gap.or(follows.filter(|&line| line < row.line));
        }
        let has_marks = layout.axes.iter().any(|&column| row.cell(column).contains(['.', ',']));
        if mark.is_none() && has_marks {
            let data = cells::rows(text, delimiter).filter(|row| layout.is_data(row));
            mark = Some(cells::decimal_mark(data, layout.axes, delimiter)?);
        }
        let vertex = vertex(&row, &layout, mark.unwrap_or(Mark::Point))?;
        if let Some(column) = layout.index_column {
            let index = cells::index(&row, column);
            ensure!(
                std::mem::replace(&mut last_index, index) < index,
                "line {}: column {} is taken as an index, but stops rising; give --columns X,Y",
                row.line,
                column + 1
            );
            groups.add(vertex, [].into_iter(), drawing)?;
        } else {
            let others = (0..layout.width).filter(|column| !layout.axes.contains(column));
            let labels = others.map(|column| (column, layout.title(column), row.cell(column)));
            groups.add(vertex, labels, drawing)?;
        }
    }
    if let Some(line) = gap.filter(|_| layout.shape_column.is_none()) {
        drawing.note_once(format!(
            "line {line}: the blocks around blank lines are joined into one shape; \
             to keep them apart, number them in a column and give --shape-column"
        ));
    }
    groups.finish(drawing)
}

fn vertex(row: &Row, layout: &Layout, mark: Mark) -> Result<Vertex> {
    let (line, values, width) = (row.line, row.cells.len(), layout.width);
    ensure!(values <= width, "line {line}: it has {values} values, where the table has {width}");
    let number = |column: usize, axis: &str| {
        ensure!(!row.cell(column).is_empty(), "line {line}: the point has no {axis}");
        Decimal::parse(row.cell(column), mark).map_err(|error| {
            match line == layout.first_line && layout.header_line.is_none() {
                true => anyhow!("line {line}: {error}; if it is a title, give --skip {line}"),
                false => anyhow!("line {line}: {error}"),
            }
        })
    };
    Ok(Vertex { x: number(layout.axes[0], "x")?, y: number(layout.axes[1], "y")?, line })
}
