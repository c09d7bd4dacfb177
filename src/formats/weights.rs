//! Which of an edge's attributes is its weight.

use super::Hints;
use super::error::Result;
use super::numbers::real;

/// The usual names, the better first. Only the first has to hold a number.
const NAMES: [&str; 2] = ["weight", "value"];

/// The best weight among the attributes of one edge so far.
pub struct EdgeWeight<'h> {
    hints: &'h Hints,
    best: Option<(usize, f32)>,
}

impl<'h> EdgeWeight<'h> {
    pub fn new(hints: &'h Hints) -> Self {
        Self { hints, best: None }
    }

    /// Of several values under one name, as over time, the largest counts.
    pub fn offer(&mut self, attribute: &str, text: &str) -> Result<()> {
        let rank = match &self.hints.weight_column {
            Some(_) if self.hints.refuses_weights() => None,
            Some(name) => name.eq_ignore_ascii_case(attribute).then_some(0),
            None => NAMES.iter().position(|name| name.eq_ignore_ascii_case(attribute)),
        };
        let Some(rank) = rank.filter(|_| !text.trim_ascii().is_empty()) else { return Ok(()) };
        match real(text) {
            Ok(value) if self.best.is_none_or(|best| (rank, -value) < (best.0, -best.1)) => {
                self.best = Some((rank, value));
            }
            Err(error) if rank == 0 => return Err(error.about("weight_column")),
            _ => {}
        }
        Ok(())
    }

    pub fn value(&self) -> Option<f32> {
        self.best.map(|(_, value)| value)
    }
}
