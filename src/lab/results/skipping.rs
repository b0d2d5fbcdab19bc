//! After a timeout, an algorithm is not run on the larger cases of that family and answer.

use super::{Manifest, Row, Status};

/// Marks `row` as skipped if its algorithm timed out on a smaller case among `earlier`.
pub fn skip_after_timeout(row: &mut Row, earlier: &[Row], manifest: &Manifest) -> bool {
    // The naive algorithm's worst case. It falls as m nears n, so a longer pattern may be an easier case.
    let most_comparisons = |row: &Row| {
        let (n, m) = (u128::from(row.size("n")), u128::from(row.size("m")));
        m * (n.saturating_sub(m) + 1)
    };
    let is_no_larger = |axis: &str, other: &Row| match axis {
        "n" | "m" | "patterns" => other.size(axis) <= row.size(axis),
        _ => other.size(axis) == row.size(axis),
    };
    let is_skipped = earlier.iter().any(|smaller| {
        smaller.status == Status::Timeout
            && (&smaller.algorithm, &smaller.family, &smaller.alphabet)
                == (&row.algorithm, &row.family, &row.alphabet)
            && smaller.answer() == row.answer()
            && manifest.axes.iter().all(|axis| is_no_larger(&axis.name, smaller))
            && most_comparisons(smaller) <= most_comparisons(row)
    });
    if is_skipped {
        row.status = Status::Skipped;
        row.note = "it timed out on a smaller case of this family".into();
    }
    is_skipped
}
