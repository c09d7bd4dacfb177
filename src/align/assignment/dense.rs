//! Small dense groups of rows, solved as a square matrix by `lapjv`.

use super::Costs;
use crate::graph::NodeId;

/// Below this many rows the matrix is not worth setting up; above it, `lapjv` cannot be stopped in time.
const ROWS: std::ops::RangeInclusive<usize> = 8..=64;

/// The `(row, column)` pairs of the least-cost assignment, or `None` if the group is not small and dense.
pub fn solve(costs: &Costs, rows: impl ExactSizeIterator<Item = NodeId>) -> Option<Vec<(NodeId, NodeId)>> {
    if !ROWS.contains(&rows.len()) {
        return None;
    }
    let rows: Vec<_> = rows.collect();
    let mut columns: Vec<_> = rows.iter().flat_map(|&row| costs.row(row)).map(|choice| choice.0).collect();
    let entries = columns.len();
    columns.sort_unstable();
    columns.dedup();
    let size = rows.len().max(columns.len());
    if 2 * entries < size * size {
        return None;
    }
    // Each cell holds what it saves over leaving its row unassigned, so 0 stands for no column at all.
    let mut savings = lapjv::Matrix::<f64>::zeros((size, size));
    for (i, &row) in rows.iter().enumerate() {
        for &(column, cost) in costs.row(row) {
            let j = columns.partition_point(|&other| other < column);
            savings[(i, j)] = f64::from(cost) - f64::from(costs.unassigned[row as usize]);
        }
    }
    let (chosen, _) = lapjv::lapjv(&savings).ok()?;
    let real = chosen.into_iter().enumerate().filter(|&cell| savings[cell] < 0.0);
    Some(real.map(|(i, j)| (rows[i], columns[j])).collect())
}
