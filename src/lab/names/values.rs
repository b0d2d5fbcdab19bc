//! The values of a sweep: `4`, `1..8` with both ends included, or a list such as `[1..3, 8]`.

use anyhow::{Context, Result, ensure};

/// The most values in one sweep, and the most algorithms that one name stands for.
pub const MAX_VALUES: usize = 10_000;

pub fn parse(text: &str) -> Result<Vec<u64>> {
    let number = |text: &str| {
        let forms = "a whole number, a range such as 1..8, or a list such as [2, 4]";
        let text = text.trim();
        text.replace('_', "")
            .parse::<u64>()
            .ok()
            .with_context(|| format!("`{text}` is not {forms}"))
    };
    let list = text.trim().strip_prefix('[').and_then(|list| list.strip_suffix(']'));
    let mut values = Vec::new();
    for item in list.unwrap_or(text).split(',').map(str::trim).filter(|item| !item.is_empty()) {
        let (low, high) = item.split_once("..=").or(item.split_once("..")).unwrap_or((item, item));
        let (low, high) = (number(low)?, number(high)?);
        ensure!(low <= high, "the range {item} is empty, so there is nothing to measure");
        let fits = high - low < (MAX_VALUES - values.len()) as u64;
        ensure!(fits, "a sweep has at most {MAX_VALUES} values");
        values.extend(low..=high);
    }
    ensure!(!values.is_empty(), "the list is empty, so there is nothing to measure");
    Ok(values)
}

/// Every way to take one value from each list. The last list varies fastest.
pub fn combinations<T: Clone>(lists: impl IntoIterator<Item = Vec<T>>) -> Vec<Vec<T>> {
    let mut all = vec![Vec::new()];
    for list in lists {
        for start in std::mem::take(&mut all) {
            all.extend(list.iter().map(|value| [&start[..], std::slice::from_ref(value)].concat()));
        }
    }
    all
}

/// Splits at the commas that are outside all brackets.
pub fn split_list(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let is_separator = move |c: char| {
        match c {
            '(' | '[' => depth += 1,
            ')' | ']' => depth -= 1,
            _ => {}
        }
        c == ',' && depth == 0
    };
    list.split(is_separator).map(str::trim)
}
