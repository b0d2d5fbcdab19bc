//! Numbers and names as people read them.

use std::collections::HashSet;

use crate::lab::results::Unit;
use crate::lab::results::ratio::{Margin, Ratio};

/// Three significant digits.
pub fn significant(value: f64) -> String {
    // The factor counts a value that rounds up to a power of ten as that power.
    let power = if value == 0.0 { 2.0 } else { (value.abs() * 1.0005).log10().floor() };
    let decimals = (2.0 - power).clamp(0.0, 9.0);
    format!("{value:.*}", decimals as usize)
}

/// The same without trailing zeros, for axes.
pub fn short(value: f64) -> String {
    let text = significant(value);
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}

pub fn times(ratio: f64) -> String {
    significant(ratio) + "×"
}

/// Three decimals, or more if that shows fewer than three digits.
pub fn decimal(value: f64) -> String {
    if value < 0.1 { significant(value) } else { format!("{value:.3}") }
}

/// The ends of a ratio's interval.
pub fn span(low: f64, high: f64) -> String {
    format!("{}–{}", significant(low), significant(high))
}

/// A ratio with its interval.
pub fn times_in_full(ratio: Ratio) -> String {
    format!("{} ({})", times(ratio.value), span(ratio.low, ratio.high))
}

/// The three lines that end a comparison, under the `answer` that they are of unless that is empty.
pub fn ratio_lines(answer: &str, ratio: Ratio, margin: Margin) -> String {
    let heading = if answer.is_empty() { String::new() } else { format!("answer: {answer}\n") };
    let [value, low, high] = [ratio.value, ratio.low, ratio.high].map(decimal);
    format!(
        "{heading}ratio: {value}\ninterval: {low} {high}\nverdict: {}\n",
        ratio.verdict(margin).name()
    )
}

/// With commas between the thousands.
pub fn whole(value: u64) -> String {
    let digits = value.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// Each name once, where it first appears.
pub fn distinct(mut names: Vec<&str>) -> Vec<&str> {
    let mut seen = HashSet::new();
    names.retain(|&name| seen.insert(name));
    names
}

/// The different items with commas between them, up to `most`.
pub fn listed(items: impl IntoIterator<Item = impl AsRef<str>>, most: usize) -> String {
    let items = Vec::from_iter(items);
    let names = distinct(items.iter().map(AsRef::as_ref).collect());
    match names.len().saturating_sub(most) {
        0 => names.join(", "),
        more => format!("{} and {more} more", names[..most].join(", ")),
    }
}

pub fn plural(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", whole(count as u64), if count == 1 { "" } else { "s" })
}

impl Unit {
    /// The value in the multiple of the unit that suits it, and that multiple's name.
    pub fn scaled(self, value: f64) -> (f64, &'static str) {
        let names = match self {
            Self::Nanoseconds => [" ns", " µs", " ms", " s"],
            Self::Bytes => [" B", " kB", " MB", " GB"],
            Self::Plain => ["", "k", "M", "G"],
        };
        let power = ((value * 1.0005).log10() / 3.0).floor().clamp(0.0, 3.0);
        (value / 1000f64.powf(power), names[power as usize])
    }

    pub fn show(self, value: f64) -> String {
        let (value, name) = self.scaled(value);
        let is_whole = name == " ns" || name == " B";
        if is_whole { format!("{value:.0}{name}") } else { significant(value) + name }
    }

    pub fn tick(self, value: f64) -> String {
        if self == Self::Plain && (1e3..1e5).contains(&value) {
            return whole(value.round() as u64);
        }
        let (value, name) = self.scaled(value);
        format!("{}{name}", short(value))
    }
}

/// `text` as part of a file name: lower-case ASCII words joined by hyphens, in at most 60 characters.
pub fn slug(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase().chars().take(60).collect()
}
