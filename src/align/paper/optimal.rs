//! Optimal matching (the paper's algorithm 1): a least-cost assignment over each row's 2K nearest
//! columns, of which the K closest pairs are kept.

use rayon::prelude::*;

use super::Stop;
use super::distances::Distances;
use super::lanes::{Shortlist, numbers};
use crate::align::assignment::Costs;
use crate::graph::NO_NODE;

/// Up to `count` `(row, column)` pairs, and at least one if a row is warm.
pub fn matching(distances: &Distances, count: usize, stop: Stop) -> Option<Vec<(usize, usize)>> {
    let rows = distances.rows_by_minimum();
    let columns = distances.nodes[1].len();
    let kept = (2 * count).min(columns);
    let mut nearest = vec![(0, 0.0); rows.len() * kept];
    nearest.par_chunks_mut(kept).zip(&rows).with_min_len(32).try_for_each_init(
        Shortlist::default,
        |shortlist, (nearest, &row)| {
            for (choice, (column, square)) in
                nearest.iter_mut().zip(shortlist.least(distances.row(row), kept))
            {
                *choice = (column, square.sqrt());
            }
            (!stop()).then_some(())
        },
    )?;

    let mut costs = Costs::new(columns);
    for choices in nearest.chunks(kept).take_while(|_| !stop()) {
        // A row that gets none of its choices would have to go at least as far as the last of them.
        let farthest = choices.iter().fold(0.0f32, |farthest, choice| farthest.max(choice.1));
        costs.push_row(choices.iter().copied(), (farthest * 1.001).max(1e-20));
    }
    let assigned = rows.into_iter().zip(costs.solve(stop)).filter(|&(_, column)| column != NO_NODE);
    let mut cells: Vec<_> = assigned.map(|(row, column)| (row, column as usize)).collect();
    cells.sort_by_cached_key(|&(row, column)| numbers(distances.row(row))[column].to_bits());
    cells.truncate(count);
    (!stop()).then_some(cells)
}
