//! Decimal numbers, held exactly. Decimal crates stop at 28 digits or allocate for each number,
//! and none reads decimal commas.

use std::fmt;
use std::ops::RangeInclusive;

use anyhow::{bail, ensure};
use serde::{Deserialize, Serialize};

use crate::lab::formats::excerpt;

const MAX_DIGITS: usize = 36;
/// With fewer digits a number is its own shortest decimal, and no double has more.
const DOUBLE_DIGITS: RangeInclusive<usize> = 16..=767;
const MAX_EXPONENT: i32 = 9999;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Mark {
    /// 1.5 is one and a half.
    Point,
    /// 1,5 is one and a half.
    Comma,
}

impl Mark {
    /// The decimal mark, and the one that then groups thousands.
    pub fn symbols(self) -> (char, char) {
        if self == Self::Point { ('.', ',') } else { (',', '.') }
    }

    /// Whether `text` is a number. A comma at its start or end is more likely a delimiter.
    pub fn reads(self, text: &str) -> bool {
        text.trim_matches(',') == text && self.digits(text).is_some()
    }

    /// A number's digits, and the power of ten of the last one.
    fn digits(self, text: &str) -> Option<(String, i64)> {
        let (point, grouping) = self.symbols();
        let (number, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let unsigned = number.strip_prefix(['-', '+']).unwrap_or(number);
        let (whole, fraction) = unsigned.split_once(point).unwrap_or((unsigned, ""));
        let digits = match [grouping, ' ', '\''].into_iter().find(|&own| is_grouped(whole, own)) {
            Some(separator) => whole.replace(separator, "") + fraction,
            None => [whole, fraction].concat(),
        };
        let exponent = i64::from(exponent.parse::<i32>().ok()?) - fraction.len() as i64;
        let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        is_number.then_some((digits, exponent))
    }
}

/// Whether `text` is a number under some decimal mark.
pub fn is_numeric(text: &str) -> bool {
    Mark::Point.reads(text) || Mark::Comma.reads(text)
}

/// Whether `text` is spaced like 1,234,567, with `separator` between the groups.
fn is_grouped(text: &str, separator: char) -> bool {
    let Some((first, rest)) = text.split_once(separator) else { return false };
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && rest.split(separator).all(|group| group.len() == 3)
}

/// If `digits` × 10^`exponent` only spells out a double, as 1.000000000000000056e-01 does 0.1, the
/// shortest decimal of that double. A whole number, or one that would lose only a digit, is more likely
/// meant as it is written.
fn shortest_of_double(digits: &str, exponent: i64) -> Option<(String, i64)> {
    if exponent >= 0 || !DOUBLE_DIGITS.contains(&digits.len()) {
        return None;
    }
    let double: f64 = format!("{digits}e{exponent}").parse().ok()?;
    let spelt_out = Mark::Point.digits(&format!("{double:.*e}", digits.len() - 1))?;
    let shortest = Mark::Point.digits(&format!("{double:e}"))?;
    (spelt_out == (digits.into(), exponent) && shortest.0.len() + 2 <= digits.len())
        .then_some(shortest)
}

/// `mantissa` × 10^`exponent`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decimal {
    pub mantissa: i128,
    pub exponent: i32,
}

impl Decimal {
    pub fn parse(text: &str, mark: Mark) -> anyhow::Result<Self> {
        let Some((digits, exponent)) = mark.digits(text) else {
            let ((point, grouping), shown) = (mark.symbols(), excerpt(text));
            ensure!(text.contains(grouping), "{shown} is not a number");
            bail!("{shown} is not a number with the decimal mark `{point}`");
        };
        let significant = digits.trim_end_matches('0');
        let exponent = exponent + (digits.len() - significant.len()) as i64;
        let significant = significant.trim_start_matches('0');
        if significant.is_empty() {
            return Ok(Self::default());
        }
        let shorter = shortest_of_double(significant, exponent);
        let (significant, exponent) =
            shorter.as_ref().map_or((significant, exponent), |(digits, power)| (digits, *power));
        ensure!(
            significant.len() <= MAX_DIGITS,
            "{} has more than {MAX_DIGITS} significant digits",
            excerpt(text)
        );
        ensure!(
            exponent.abs() <= MAX_EXPONENT.into(),
            "{} overflows: its exponent is beyond ±{MAX_EXPONENT}",
            excerpt(text)
        );
        let magnitude: i128 = significant.parse()?;
        Ok(Self {
            mantissa: if text.starts_with('-') { -magnitude } else { magnitude },
            exponent: exponent as i32,
        })
    }

    /// The nearest whole number of `unit`s, with halves going up. `None` if it is too large.
    pub fn in_units(self, unit: Self) -> Option<i128> {
        let (whole, rounds_up) = self.divided(unit)?;
        whole.checked_add(rounds_up.into())
    }

    /// How many whole `unit`s it holds, and whether half of one or more is left.
    pub fn divided(self, unit: Self) -> Option<(i128, bool)> {
        if self.mantissa == 0 {
            return Some((0, false));
        }
        let scaled = |value: i128| {
            value.checked_mul(10i128.checked_pow(self.exponent.abs_diff(unit.exponent))?)
        };
        let (value, unit) = match (self.exponent >= unit.exponent, scaled(unit.mantissa)) {
            (true, _) => (scaled(self.mantissa)?, unit.mantissa),
            (false, Some(unit)) => (self.mantissa, unit),
            (false, None) => return Some((0, false)),
        };
        let rest = value.rem_euclid(unit);
        Some((value.div_euclid(unit), rest >= unit - rest))
    }

    pub fn negated(self) -> Self {
        Self { mantissa: -self.mantissa, ..self }
    }

    /// For a flag, which takes either mark.
    pub fn not_negative(text: &str) -> Result<Self, String> {
        let mark = match (Mark::Point.reads(text), Mark::Comma.reads(text)) {
            (true, true) if text.contains(',') => {
                let [whole, decimal] = ["", "."].map(|mark| text.replace(',', mark));
                return Err(format!("it is ambiguous; write {whole} or {decimal}"));
            }
            (false, true) => Mark::Comma,
            _ => Mark::Point,
        };
        let number = Self::parse(text, mark).map_err(|error| error.to_string())?;
        if number.mantissa >= 0 { Ok(number) } else { Err("it cannot be less than 0".into()) }
    }

    pub fn positive(text: &str) -> Result<Self, String> {
        let number = Self::not_negative(text)?;
        if number.mantissa > 0 { Ok(number) } else { Err("it must be more than 0".into()) }
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let sign = if self.mantissa < 0 { "-" } else { "" };
        let all = self.mantissa.unsigned_abs().to_string();
        let digits = all.trim_end_matches('0');
        let exponent = self.exponent + (all.len() - digits.len()) as i32;
        let places = exponent.unsigned_abs() as usize;
        match exponent {
            _ if digits.is_empty() => write!(f, "0"),
            0..=20 => write!(f, "{sign}{digits}{}", "0".repeat(places)),
            -40..0 => {
                let padded = format!("{digits:0>width$}", width = places + 1);
                let (whole, fraction) = padded.split_at(padded.len() - places);
                write!(f, "{sign}{whole}.{fraction}")
            }
            _ => write!(f, "{sign}{digits}e{exponent}"),
        }
    }
}
