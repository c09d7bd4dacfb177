//! Fast matching (the paper's algorithm 2): the closest nearest-neighbour pairs that share no target.

use super::Stop;
use super::distances::Distances;
use super::lanes::{LANES, Line, least_with, numbers_mut};

/// Squared distances within this ratio differ only by the order in which they were summed.
const TIE: f32 = 1.0001;
const ROWS_TRIED_PER_PAIR: usize = 8;
/// An iteration matches at least one row in this many, up to its batch.
const ROWS_PER_FORCED_PAIR: usize = 32;

/// Up to `count` `(row, column)` pairs, and at least one if a row is warm.
pub fn matching(distances: &Distances, count: usize, stop: Stop) -> Option<Vec<(usize, usize)>> {
    let rows = distances.rows_by_minimum();
    let mut picks = Picks::new(distances);
    let mut outbid = Vec::new();
    for &row in rows.iter().take(ROWS_TRIED_PER_PAIR * count) {
        if picks.cells.len() == count {
            break;
        }
        if stop() {
            return None;
        }
        if !picks.take_nearest(row, distances.minima[row] * TIE) {
            outbid.push(row);
        }
    }
    // Where most rows want the same few columns, waiting for them would take an iteration a node.
    let shortfall = count.min(rows.len() / ROWS_PER_FORCED_PAIR).saturating_sub(picks.cells.len());
    picks.take_any(&outbid[..shortfall.min(outbid.len())], stop)
}

/// Every warm row in turn takes the nearest column left: the best that is known when time runs out.
pub fn match_all(distances: &Distances, stop: Stop) -> Option<Vec<(usize, usize)>> {
    Picks::new(distances).take_any(&distances.rows_by_minimum(), stop)
}

struct Picks<'a> {
    distances: &'a Distances,
    /// Infinity for each column that is taken.
    penalties: Vec<Line>,
    cells: Vec<(usize, usize)>,
}

impl<'a> Picks<'a> {
    fn new(distances: &'a Distances) -> Self {
        Self {
            distances,
            penalties: vec![Line::ZERO; distances.nodes[1].len().div_ceil(LANES)],
            cells: Vec::new(),
        }
    }

    fn take_nearest(&mut self, row: usize, within: f32) -> bool {
        let nearest = least_with(self.distances.row(row), &self.penalties);
        let Some((column, _)) = nearest.filter(|&(_, distance)| distance <= within) else { return false };
        numbers_mut(&mut self.penalties)[column] = f32::INFINITY;
        self.cells.push((row, column));
        true
    }

    fn take_any(mut self, rows: &[usize], stop: Stop) -> Option<Vec<(usize, usize)>> {
        for &row in rows {
            if stop() {
                return None;
            }
            self.take_nearest(row, f32::INFINITY);
        }
        Some(self.cells)
    }
}
