//! Shortest augmenting paths over sparse rows (Jonker and Volgenant, Computing 38, 1987).
//!
//! Columns have prices, and a free column's is 0. Every placed row holds the choice that is cheapest
//! at those prices, which makes the assignment optimal. A new row takes the cheapest chain of moves
//! that ends at a free column or with some row left unassigned.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Costs;
use crate::graph::{NO_NODE, NodeId};

pub struct Solver<'a> {
    costs: &'a Costs,
    pub column_of: Vec<NodeId>,
    columns: Vec<Column>,
    /// How each column that the search reached would be taken.
    moves: Vec<Move>,
    reached: Vec<NodeId>,
    /// Distance bits, then the order of arrival: ties are searched breadth first, for short chains.
    queue: BinaryHeap<Reverse<(u64, u32)>>,
}

#[derive(Clone, Copy)]
struct Column {
    price: f64,
    /// From the new row. Infinite between searches.
    distance: f64,
    row: NodeId,
    /// What `row` pays for it, before the price.
    cost: f32,
}

/// `row` takes `column`, which may be [`NO_NODE`].
#[derive(Clone, Copy, Default)]
struct Move {
    row: NodeId,
    column: NodeId,
    cost: f32,
}

impl<'a> Solver<'a> {
    pub fn new(costs: &'a Costs) -> Self {
        let free = Column { price: 0.0, distance: f64::INFINITY, row: NO_NODE, cost: 0.0 };
        Self {
            costs,
            column_of: vec![NO_NODE; costs.rows()],
            columns: vec![free; costs.columns],
            moves: vec![Move::default(); costs.columns],
            reached: Vec::new(),
            queue: BinaryHeap::new(),
        }
    }

    /// Places rows that were not placed before.
    pub fn assign(&mut self, rows: impl Iterator<Item = NodeId>, stop: &impl Fn() -> bool) {
        let rows = rows.take_while(|row| row % 256 != 255 || !stop());
        let contested: Vec<_> = rows.filter(|&row| !self.take_cheapest_if_free(row)).collect();
        for row in contested.into_iter().take_while(|_| !stop()) {
            let (last, length) = self.search(row);
            self.raise_prices(length);
            self.shift(last);
        }
    }

    fn take_cheapest_if_free(&mut self, row: NodeId) -> bool {
        let choices = self.costs.row(row);
        let least = choices.iter().fold(f32::INFINITY, |least, choice| least.min(choice.1));
        let free = choices
            .iter()
            .find(|&&(column, cost)| cost == least && self.columns[column as usize].row == NO_NODE);
        free.map(|&(column, cost)| self.shift(Move { row, column, cost })).is_some()
    }

    /// Dijkstra's search from an unplaced row: the last move of the cheapest chain, and how far
    /// the search went, which is the chain's length unless the limit cut it short.
    fn search(&mut self, mut row: NodeId) -> (Move, f64) {
        let priced = |&(column, cost): &(NodeId, f32)| f64::from(cost) + self.columns[column as usize].price;
        // Starting from the cheapest choice keeps distances from being negative, so their bits sort.
        let mut offset = -self.costs.row(row).iter().map(priced).fold(f64::INFINITY, f64::min);
        let (mut last, mut length, mut radius) =
            (Move { row, column: NO_NODE, cost: 0.0 }, f64::INFINITY, 0.0);
        for _ in 0..self.costs.search_limit {
            let giving_up = offset + f64::from(self.costs.unassigned[row as usize]);
            if giving_up < length {
                (last, length) = (Move { row, column: NO_NODE, cost: 0.0 }, giving_up);
            }
            for &(column, cost) in self.costs.row(row) {
                let state = &mut self.columns[column as usize];
                let distance = offset + (f64::from(cost) + state.price);
                // Rounding must not reopen a column that the search has passed.
                let distance = if distance > radius { distance } else { radius };
                if distance >= length.min(state.distance) {
                    continue;
                }
                if state.row == NO_NODE {
                    (last, length) = (Move { row, column, cost }, distance);
                    continue;
                }
                state.distance = distance;
                self.moves[column as usize] = Move { row, column, cost };
                self.queue.push(Reverse((distance.to_bits(), self.reached.len() as u32)));
                self.reached.push(column);
            }
            let Some(next) = self.nearest_within(length) else { return (last, length) };
            (row, radius) = (next.row, next.distance);
            offset = radius - (f64::from(next.cost) + next.price);
        }
        (last, radius)
    }

    fn nearest_within(&mut self, length: f64) -> Option<Column> {
        std::iter::from_fn(|| self.queue.pop())
            .take_while(|&Reverse((bits, _))| f64::from_bits(bits) < length)
            .map(|Reverse((bits, arrival))| (bits, self.columns[self.reached[arrival as usize] as usize]))
            .find_map(|(bits, column)| (column.distance.to_bits() == bits).then_some(column))
    }

    /// Makes every move of the chain as cheap as staying put, and clears the search.
    fn raise_prices(&mut self, length: f64) {
        self.queue.clear();
        for column in self.reached.drain(..) {
            let column = &mut self.columns[column as usize];
            column.price += (length - column.distance).max(0.0);
            column.distance = f64::INFINITY;
        }
    }

    /// Makes the moves of a chain, from its last back to the new row's.
    fn shift(&mut self, mut step: Move) {
        loop {
            if let Some(column) = self.columns.get_mut(step.column as usize) {
                (column.row, column.cost) = (step.row, step.cost);
            }
            match std::mem::replace(&mut self.column_of[step.row as usize], step.column) {
                NO_NODE => return,
                vacated => step = self.moves[vacated as usize],
            }
        }
    }
}
