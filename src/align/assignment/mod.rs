//! Least-cost assignment of rows to columns, sparse and rectangular, where a row may stay unassigned.
//!
//! Rows that share no column are independent. Small dense groups of them go to `lapjv`, and the rest
//! to shortest augmenting paths over the sparse rows.

mod dense;
mod sparse;

use super::problem::components::root;
use crate::graph::{NO_NODE, NodeId};

/// A problem in compressed sparse rows. Costs are finite, and may be negative.
#[derive(Clone, Debug)]
pub struct Costs {
    /// The most rows that the search for one row's place looks at. With no limit, the default, the total
    /// is the least possible, but a crowd of many thousand near ties takes quadratic time. A few hundred
    /// keeps the time linear, and settles for the best chain of moves among them.
    pub search_limit: usize,
    columns: usize,
    starts: Vec<usize>,
    entries: Vec<(NodeId, f32)>,
    unassigned: Vec<f32>,
}

impl Costs {
    pub fn new(columns: usize) -> Self {
        Self {
            search_limit: usize::MAX,
            columns,
            starts: vec![0],
            entries: Vec::new(),
            unassigned: Vec::new(),
        }
    }

    /// Appends a row: its `(column, cost)` choices, each column once and in any order, and the cost of
    /// taking none. Choices that cost no less than that are dropped.
    ///
    /// The nearer `unassigned` is to the choices, the sooner the search for a free column ends.
    pub fn push_row(&mut self, choices: impl IntoIterator<Item = (NodeId, f32)>, unassigned: f32) {
        self.entries.extend(choices.into_iter().filter(|&(_, cost)| cost < unassigned));
        self.starts.push(self.entries.len());
        self.unassigned.push(unassigned);
    }

    /// Each row's column, or [`NO_NODE`], at the least total cost. No column is used twice.
    ///
    /// `stop` is polled often. Once it holds it must stay so, and the result is still one-to-one, but incomplete.
    pub fn solve(&self, stop: impl Fn() -> bool) -> Vec<NodeId> {
        let mut solver = sparse::Solver::new(self);
        let mut small_groups = Vec::new();
        for group in self.rows_by_group(&stop).chunk_by(|a, b| a.0 == b.0) {
            let rows = group.iter().map(|&(_, row)| row);
            if group.len() > 1 && stop() {
                continue;
            }
            match dense::solve(self, rows.clone()) {
                Some(pairs) => small_groups.extend(pairs),
                None => solver.assign(rows, &stop),
            }
        }
        let mut column_of = solver.column_of;
        for (row, column) in small_groups {
            column_of[row as usize] = column;
        }
        column_of
    }

    fn rows(&self) -> usize {
        self.unassigned.len()
    }

    fn row(&self, row: NodeId) -> &[(NodeId, f32)] {
        &self.entries[self.starts[row as usize]..self.starts[row as usize + 1]]
    }

    /// Sorted `(group, row)` pairs, where rows that compete, directly or through others, share a group.
    fn rows_by_group(&self, stop: &impl Fn() -> bool) -> Vec<(NodeId, NodeId)> {
        let mut parent: Vec<_> = (0..self.columns as NodeId).collect();
        let rows = 0..self.rows() as NodeId;
        for row in rows.clone().take_while(|row| row % 256 != 0 || !stop()) {
            let mut group = NO_NODE;
            for &(column, _) in self.row(row) {
                let other = root(&mut parent, column);
                if other != group && group != NO_NODE {
                    parent[group.max(other) as usize] = group.min(other);
                }
                group = group.min(other);
            }
        }
        let mut groups: Vec<_> =
            rows.filter_map(|row| Some((root(&mut parent, self.row(row).first()?.0), row))).collect();
        groups.sort_unstable();
        groups
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Few distinct `levels` make many ties.
    fn random_problem(rng: &mut fastrand::Rng) -> Costs {
        let (rows, columns) = (rng.usize(1..40), rng.u32(1..40));
        let (levels, density) = (rng.choice([2, 5, 100_000]).unwrap(), rng.f32().powi(2));
        let penalty = rng.choice([0.0, 1000.0]).unwrap();
        let mut costs = Costs::new(columns as usize);
        for _ in 0..rows {
            let choices: Vec<_> = (0..columns).filter(|_| rng.f32() < density).collect();
            let mut cost = || rng.u32(..levels) as f32 / levels as f32 - 0.3;
            let unassigned = cost() + penalty;
            costs.push_row(choices.into_iter().map(|column| (column, cost())), unassigned);
        }
        costs
    }

    fn total(costs: &Costs, column_of: &[NodeId]) -> f64 {
        let mut used = std::collections::HashSet::new();
        let cost = |(row, &column): (NodeId, &NodeId)| match column {
            NO_NODE => costs.unassigned[row as usize],
            _ => {
                assert!(used.insert(column), "column {column} is used twice");
                costs.row(row).iter().find(|choice| choice.0 == column).expect("a listed column").1
            }
        };
        (0..).zip(column_of).map(cost).map(f64::from).sum()
    }

    /// The textbook square form: a private column for each row, and free rows to fill the square.
    fn least_total(costs: &Costs) -> f64 {
        let size = costs.rows() + costs.columns;
        let mut matrix =
            lapjv::Matrix::from_shape_fn((size, size), |(row, _)| if row < costs.rows() { 1e6 } else { 0.0 });
        for row in 0..costs.rows() {
            matrix[(row, costs.columns + row)] = costs.unassigned[row].into();
            for &(column, cost) in costs.row(row as NodeId) {
                matrix[(row, column as usize)] = cost.into();
            }
        }
        lapjv::cost(&matrix, &lapjv::lapjv(&matrix).unwrap().0)
    }

    #[test]
    fn both_solvers_reach_the_least_cost() {
        for seed in 0..600 {
            let costs = random_problem(&mut fastrand::Rng::with_seed(seed));
            let mut solver = sparse::Solver::new(&costs);
            solver.assign(0..costs.rows() as NodeId, &|| false);
            let least = least_total(&costs);
            for column_of in [solver.column_of, costs.solve(|| false)] {
                assert!((total(&costs, &column_of) - least).abs() < 1e-6, "seed {seed}");
            }
        }
    }

    #[test]
    fn a_stopped_search_is_still_one_to_one() {
        for seed in 0..50 {
            let costs = random_problem(&mut fastrand::Rng::with_seed(seed));
            let polls = std::cell::Cell::new(0);
            let column_of = costs.solve(|| polls.replace(polls.get() + 1) > 2);
            let mut taken: Vec<_> = column_of.iter().filter(|&&column| column != NO_NODE).collect();
            taken.sort_unstable();
            assert!(
                column_of.len() == costs.rows() && taken.windows(2).all(|pair| pair[0] < pair[1]),
                "seed {seed}"
            );
        }
    }

    #[test]
    fn a_limited_search_comes_close() {
        let mut rng = fastrand::Rng::with_seed(0);
        let mut costs = Costs::new(3000);
        for row in 0..3000 {
            let step = rng.u32(1..300);
            costs.push_row((0..8).map(|choice| ((row + choice * step) % 3000, -1.0 - rng.f32())), 0.0);
        }
        let least = total(&costs, &costs.solve(|| false));
        costs.search_limit = 100;
        let limited = total(&costs, &costs.solve(|| false));
        assert!(least < limited && limited < 0.98 * least, "{limited} against {least}");
    }

    #[test]
    fn a_crowd_of_tied_rows_fills_every_column() {
        let mut rng = fastrand::Rng::with_seed(0);
        let mut costs = Costs::new(50_000);
        for row in 0..100_000 {
            let step = rng.u32(1..5000);
            costs.push_row((0..8).map(|choice| ((row + choice * step) % 50_000, -1.0)), 0.0);
        }
        assert_eq!(total(&costs, &costs.solve(|| false)), -50_000.0);
    }
}
