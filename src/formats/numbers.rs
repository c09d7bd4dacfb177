//! Numbers as files spell them.

use std::borrow::Cow;

use super::error::{ReadError, Result, malformed, quote};

/// What R, pandas, spreadsheets and databases write for a missing value. `Na` and `Nan` are names.
#[inline]
pub fn is_missing(cell: &str) -> bool {
    matches!(
        cell,
        "" | "NA"
            | "N/A"
            | "n/a"
            | "#N/A"
            | "<NA>"
            | "NaN"
            | "nan"
            | "NAN"
            | "-nan"
            | "null"
            | "NULL"
            | "None"
            | "\\N"
    )
}

/// A number with a decimal point, as a weight or an entry of a matrix. `None` if it is missing.
pub fn real(text: &str) -> Result<Option<f32>> {
    let text = text.trim_ascii();
    match text.parse().ok().and_then(narrow) {
        None if is_missing(text) => Ok(None),
        // Fortran writes a D for the exponent.
        None => {
            let value = text.replacen(['D', 'd'], "e", 1).parse().ok().and_then(narrow);
            value.map(Some).ok_or_else(|| not_a_number(text))
        }
        value => Ok(value),
    }
}

/// Every format goes through `f64`, so that equal numbers stay equal. A number too small for 32 bits,
/// such as a p-value, does not become the zero that means no edge. Adding zero unsigns a zero.
#[inline]
pub fn narrow(value: f64) -> Option<f32> {
    match value as f32 + 0.0 {
        narrowed if narrowed.abs() < f32::MIN_POSITIVE && value != 0.0 => {
            Some(f32::MIN_POSITIVE.copysign(value as f32))
        }
        narrowed => narrowed.is_finite().then_some(narrowed),
    }
}

/// 1 for true and 0 for false, as Python, R, JSON and spreadsheets spell them.
pub fn truth_value(cell: &str) -> Option<f32> {
    match cell {
        "true" | "True" | "TRUE" => Some(1.0),
        "false" | "False" | "FALSE" => Some(0.0),
        _ => None,
    }
}

/// The diagonal of a matrix of distances or of Fisher's z may hold such a value.
pub fn is_infinite(cell: &str) -> bool {
    cell.parse().is_ok_and(f64::is_infinite)
}

/// A count or an index.
#[inline]
pub fn whole(text: &str) -> Result<usize> {
    text.parse().map_err(|_| malformed(format!("expected a whole number, found {}", quote(text))))
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The whole number behind `7.0`, `7.000000`, `7.000e+00` or `1e+05`. pandas, NumPy and R write a node's number so
/// once its column has become one of floats.
pub fn whole_float(text: &str) -> Option<u64> {
    /// Past this, a float has lost some of its digits.
    const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    let only_zeros = |(high, low): (&str, &str)| {
        is_digits(high) && is_digits(low) && low.bytes().all(|digit| digit == b'0')
    };
    let is_float = text.split_once('.').is_some_and(only_zeros) || text.contains("e+");
    let value: f64 = is_float.then(|| text.parse().ok())??;
    ((0.0..EXACT).contains(&value) && value.fract() == 0.0).then_some(value as u64)
}

/// Whether a cell could number a node or a row.
pub fn is_whole(cell: &str) -> bool {
    is_digits(cell) || whole_float(cell).is_some()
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
        let (mut sure_point, mut any_hundreds) = (false, false);
        for cell in cells.filter(|cell| is_number(cell)) {
            sure_comma |= cell.contains(',') && !may_be_thousands(cell, ',');
            any_comma |= cell.contains(',');
            any_point |= cell.contains('.');
            sure_point |= cell.contains('.') && !may_be_thousands(cell, '.');
            any_hundreds |= cell.len() == 3 && is_digits(cell);
        }
        // A German spreadsheet counts 998, 999, 1.000.
        let has_thousands = any_point && !sure_point && any_hundreds;
        Self { comma: sure_comma || (semicolons && ((any_comma && !any_point) || has_thousands)) }
    }

    pub fn has_comma(self) -> bool {
        self.comma
    }

    /// A weight, a score or an entry of a matrix. `None` if it is missing.
    #[inline]
    pub fn parse(self, cell: &str) -> Result<Option<f32>> {
        if !self.comma
            && let Some(value) = cell.parse().ok().and_then(narrow)
        {
            return Ok(Some(value));
        }
        match truth_value(cell) {
            None => real(&self.with_point(cell)?).map_err(|_| not_a_number(cell)),
            value => Ok(value),
        }
    }

    /// An attribute's number, which is NaN if it is missing. `None` if the cell holds text.
    pub fn attribute(self, cell: &str) -> Result<Option<f64>> {
        Ok(match self.with_point(cell)?.parse::<f64>() {
            Ok(value) if value.is_finite() => Some(value),
            _ if is_missing(cell)
                || is_infinite(cell)
                || matches!(cell, "-" | "?" | "." | "#DIV/0!" | "#VALUE!" | "#NUM!") =>
            {
                Some(f64::NAN)
            }
            _ => truth_value(cell).map(f64::from),
        })
    }

    fn with_point(self, cell: &str) -> Result<Cow<'_, str>> {
        if may_be_thousands(cell, if self.comma { '.' } else { ',' }) {
            let cell = quote(cell);
            return Err(malformed(format!("{cell} may be a decimal or thousands; write numbers as 1234.5")));
        }
        Ok(if cell.contains(',') { cell.replacen(',', ".", 1).into() } else { cell.into() })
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
