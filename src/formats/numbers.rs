//! Numbers as files spell them.

use super::error::{ReadError, Result, malformed, quote};

/// A weight, score or feature with a decimal point.
pub fn real(text: &str) -> Result<f32> {
    text.trim_ascii().parse().ok().and_then(narrow).ok_or_else(|| not_a_number(text))
}

/// Every format goes through `f64`, so that equal numbers stay equal. Adding zero unsigns a zero.
#[inline]
pub fn narrow(value: f64) -> Option<f32> {
    Some(value as f32 + 0.0).filter(|value| value.is_finite())
}

/// A count or an index.
#[inline]
pub fn whole(text: &str) -> Result<usize> {
    text.parse().map_err(|_| malformed(format!("expected a whole number, found {}", quote(text))))
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The whole number behind `7.0`, `7.000e+00` or `1e+05`. pandas, NumPy and R write a node's number so
/// once its column has become one of floats.
pub fn whole_float(text: &str) -> Option<u64> {
    /// Past this, a float has lost some of its digits.
    const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    let is_float = text.strip_suffix(".0").is_some_and(is_digits) || text.contains("e+");
    let value: f64 = is_float.then(|| text.parse().ok())??;
    ((0.0..EXACT).contains(&value) && value.fract() == 0.0).then_some(value as u64)
}

/// Whether a cell is a number in any convention.
pub fn is_number(cell: &str) -> bool {
    cell.len() < 64
        && cell.bytes().any(|byte| byte.is_ascii_digit())
        && (cell.parse::<f64>().is_ok() || cell.replacen(',', ".", 1).parse::<f64>().is_ok())
}

fn not_a_number(text: &str) -> ReadError {
    malformed(format!("expected a finite number, found {}", quote(text)))
}

/// What a table's numbers show of its decimal mark, which settles cells such as `1,234` and `1.234`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Decimals {
    comma: bool,
}

impl Decimals {
    pub fn of<'a>(cells: impl Iterator<Item = &'a str>, semicolons: bool) -> Self {
        let (mut sure_comma, mut any_comma, mut any_point) = (false, false, false);
        for cell in cells.filter(|cell| is_number(cell)) {
            sure_comma |= cell.contains(',') && !may_be_thousands(cell, ',');
            any_comma |= cell.contains(',');
            any_point |= cell.contains('.');
        }
        Self { comma: sure_comma || (semicolons && any_comma && !any_point) }
    }

    pub fn has_comma(self) -> bool {
        self.comma
    }

    #[inline]
    pub fn parse(self, cell: &str) -> Result<f32> {
        if !self.comma
            && let Some(value) = cell.parse().ok().and_then(narrow)
        {
            return Ok(value);
        }
        if may_be_thousands(cell, if self.comma { '.' } else { ',' }) {
            let cell = quote(cell);
            return Err(malformed(format!("{cell} may be a decimal or thousands; write numbers as 1234.5")));
        }
        real(&cell.replacen(',', ".", 1)).map_err(|_| not_a_number(cell))
    }
}

fn may_be_thousands(cell: &str, mark: char) -> bool {
    cell.trim_start_matches(['-', '+']).split_once(mark).is_some_and(|(high, low)| {
        (1..=3).contains(&high.len())
            && !high.starts_with('0')
            && low.len() == 3
            && high.bytes().chain(low.bytes()).all(|byte| byte.is_ascii_digit())
    })
}
