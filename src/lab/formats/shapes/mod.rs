//! Shape files as people have them. Each reader adds figures of exact decimals to a [`Drawing`],
//! and [`place`] puts them all on one integer grid.
//!
//! The readers keep one rule: a line that may be data is used or refused. Only titles and comments
//! are passed over, with a note.

mod blocks;
mod cuts;
pub(super) mod decimal;
mod drawing;
mod grid;
mod groups;
mod hashes;
mod hints;
mod json;
mod moves;
mod placement;
mod points;
mod python;
mod table;
mod text;
mod wkt;

use anyhow::Result;

pub use self::decimal::Decimal;
pub use self::drawing::Drawing;
pub use self::grid::{Layer, Rules, place};
pub use self::hints::{Format, Hints};
pub use self::moves::is_moves;
pub use self::placement::Placement;
use self::table::without_spaces_before_quotes;
pub use self::text::MAX_BYTES;
pub use self::wkt::{is_present as is_wkt, write as write_wkt};

/// Reads a file's [`contents`](super::contents).
pub fn read(bytes: Vec<u8>, hints: &Hints) -> Result<Drawing> {
    let mut drawing = Drawing::default();
    let text = text::read(bytes, hints, &mut drawing)?;
    let format = hints.format.unwrap_or_else(|| detect(text::sample(&text), hints));
    if matches!(format, Format::Points | Format::Wkt) && hints.hash.is_none() {
        hashes::refuse_doubtful_labels(&text)?;
    }
    match format {
        Format::Points => points::read(&without_spaces_before_quotes(text), hints, &mut drawing)?,
        Format::Wkt => wkt::read(&without_spaces_before_quotes(text), hints, &mut drawing)?,
        Format::Json => json::read(&text, hints, &mut drawing)?,
        _ => moves::read(&text, hints, &mut drawing)?,
    }
    drawing.finish()
}

fn detect(sample: &str, hints: &Hints) -> Format {
    if json::is_present(sample) {
        Format::Json
    } else if wkt::is_present(sample) {
        Format::Wkt
    } else if moves::are_present(sample) && !points::has_header(sample, hints) {
        Format::Moves
    } else {
        Format::Points
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn figures(text: &str) -> Result<Vec<drawing::Figure>> {
        Ok(read(text.into(), &Hints::default())?.figures)
    }

    #[test]
    fn short_rows_of_a_wide_table_cost_only_their_own_cells() {
        let points = format!("x,y{}z\n{}", ",".repeat(20_000), "0,0\n".repeat(20_000));
        assert_eq!(figures(&points).unwrap()[0].vertices().count(), 20_000);
        let (empty, rules) = ("\"POINT EMPTY\",".repeat(4000), "-,".repeat(4000) + "\n");
        let wkt = format!("{empty}\n{}\"LINESTRING (0 0, 1 0)\"\n", rules.repeat(3));
        assert_eq!(figures(&wkt).unwrap().len(), 1);
    }

    #[test]
    fn a_label_goes_on_through_rows_that_end_before_it() {
        for rows in ["0,0,a\n1,0\n1,1,b\n2,1\n", "0,0\n1,0\n1,1,b\n2,1\n"] {
            let error = figures(&format!("x,y,id\n{rows}")).err().unwrap().to_string();
            assert!(error.starts_with("line 4: column `id` changes here"), "{error}");
        }
        assert!(figures("x,y,id\n0,0,a\n1,0,b\n1,1,c\n2,1\n").is_ok());
    }

    #[test]
    fn long_names_and_titles_are_not_copied_for_each_part() {
        let (long, many) = ("é".repeat(20_000), |part: &str| vec![part; 10_000].join(","));
        let wkt = format!("{long} MULTILINESTRING ({})", many("(0 0, 1 0)"));
        let json = format!(r#"{{"name": "{long}", "shapes": [{}]}}"#, many("[[0, 0], [1, 0]]"));
        for text in [wkt, json] {
            let parts = figures(&text).unwrap();
            assert!(*parts[0].name == long && std::ptr::eq(&*parts[0].name, &*parts[9999].name));
        }
        let split = |titles: &str, row: &str| {
            figures(&format!(r#"{{"columns": ["x", "y", {titles}], "data": [{}]}}"#, many(row)))
        };
        for figures in [split(&format!("{long:?}"), "[0, 0, 0]"), split(&many("0"), "[0, 0]")] {
            assert_eq!(figures.unwrap()[0].vertices().count(), 10_000);
        }
    }
}
