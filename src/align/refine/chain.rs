//! A Markov chain over the matchings of a [`LocalQap`].
//!
//! A step takes one row and draws among staying, leaving, moving to a free column and trading
//! with a column's holder, each by its score. Cooled, the chain climbs. While it counts, a move is
//! accepted by the Metropolis-Hastings rule, so the time spent on a pair is its probability.

use super::local_qap::{Choice, LocalQap};
use super::row::WIDTH;
use crate::align::hash::{mix, unit};
use crate::align::vectors::exp;
use crate::graph::NO_NODE as NONE;

/// Moves this far below the best one are never drawn, so their exponentials are not computed.
const NEGLIGIBLE: f32 = -9.0;
/// No one edge can bring a move back from this far down, so its link is not looked up.
const BEYOND_SAVING: f32 = -60.0;

pub struct Chain<'a> {
    qap: &'a LocalQap,
    /// Each row's choice, and the choice that holds each column.
    pub chosen: Vec<u32>,
    holder: Vec<u32>,
    /// Each choice's unary term plus its links to the chosen.
    field: Vec<f32>,
    /// For each row and column, the cost of its edges to open nodes that have a partner.
    edge_penalty: [Vec<f32>; 2],
    /// For each row, its choice of the column that the stepping row holds.
    trade: Vec<u32>,
    draws: u64,
}

impl<'a> Chain<'a> {
    pub fn new(qap: &'a LocalQap, salt: u64) -> Self {
        let [rows, columns] = [0, 1].map(|side| qap.nodes[side].len());
        let mut chain = Self {
            qap,
            chosen: vec![NONE; rows],
            holder: vec![NONE; columns],
            field: qap.choices.items.iter().map(|choice| choice.unary).collect(),
            edge_penalty: [vec![0.0; rows], vec![0.0; columns]],
            trade: vec![NONE; rows],
            draws: mix(salt),
        };
        qap.start.iter().for_each(|&choice| chain.exchange([NONE; 2], [choice, NONE]));
        chain
    }

    fn draw(&mut self) -> f32 {
        self.draws = self.draws.wrapping_add(1);
        unit(mix(self.draws))
    }

    /// What a choice adds to the score of the chosen.
    #[inline]
    fn value(&self, choice: u32) -> f32 {
        let Some(&Choice { row, column, .. }) = self.qap.choices.items.get(choice as usize) else {
            return 0.0;
        };
        self.field[choice as usize]
            - self.edge_penalty[0][row as usize]
            - self.edge_penalty[1][column as usize]
    }

    /// One step for each row. `tally` gets each choice's chance at its row's step.
    pub fn sweep(&mut self, rows: &[u32], beta: impl Fn(u32) -> f32, mut tally: Option<&mut [f32]>) {
        for &row in rows {
            self.step(row, beta(row), tally.as_deref_mut());
        }
    }

    /// The change in score from each of a row's moves, and where the displaced row then goes. Leaving is last.
    #[inline]
    pub fn moves(&mut self, row: u32) -> ([f32; WIDTH + 2], [u32; WIDTH + 2]) {
        let qap = self.qap;
        let (range, held) = (qap.choices.range(row), self.chosen[row as usize]);
        let now = qap.choices.items.get(held as usize);
        let rivals = now.map_or(&[][..], |now| qap.rows_by_column.get(now.column));
        rivals.iter().for_each(|&(other, choice)| self.trade[other as usize] = choice);
        let (mut gains, mut returns) = ([0.0; WIDTH + 2], [NONE; WIDTH + 2]);
        let before = self.value(held);
        gains[range.len()] = -before;
        for (bit, choice) in
            (range.start as u32..range.end as u32).enumerate().filter(|&(_, choice)| choice != held)
        {
            let taken = self.holder[qap.choices.items[choice as usize].column as usize];
            let adjacent = now.is_some_and(|now| now.adjacent >> bit & 1 == 1);
            gains[bit] = self.value(choice) - before;
            if taken == NONE {
                gains[bit] += if adjacent { qap.loss[1] } else { 0.0 };
                continue;
            }
            let other = qap.choices.items[taken as usize].row;
            let back = self.trade[other as usize];
            if now.is_none() && qap.neighbours[0].get(row).binary_search(&other).is_ok() {
                // The row takes a neighbour's place, so their edge is still not among matched nodes.
                gains[bit] += qap.loss[0];
            }
            gains[bit] += self.value(back) - self.value(taken);
            // An edge between the two rows was subtracted twice. After a trade it is conserved the other way round.
            if adjacent && gains[bit] > BEYOND_SAVING {
                gains[bit] += self.link(held, taken) + self.link(choice, back);
            }
            returns[bit] = back;
        }
        rivals.iter().for_each(|&(other, _)| self.trade[other as usize] = NONE);
        (gains, returns)
    }

    /// The chance of each of a row's [`Chain::moves`], in proportion to its score, and where the displaced row then goes.
    #[inline]
    fn chances(&mut self, row: u32, beta: f32) -> ([f32; WIDTH + 2], [u32; WIDTH + 2]) {
        let (mut chances, returns) = self.moves(row);
        let gains = &mut chances[..=self.qap.choices.range(row).len()];
        let best = gains.iter().copied().fold(0.0, f32::max);
        let mut total = 0.0;
        for gain in gains.iter_mut() {
            let logit = beta * (*gain - best);
            *gain = if logit > NEGLIGIBLE { exp(logit) } else { 0.0 };
            total += *gain;
        }
        gains.iter_mut().for_each(|weight| *weight /= total);
        (chances, returns)
    }

    /// A choice's place among its row's moves.
    fn bit(&self, row: u32, choice: u32) -> usize {
        let range = self.qap.choices.range(row);
        (choice as usize).min(range.end) - range.start
    }

    #[inline]
    fn step(&mut self, row: u32, beta: f32, tally: Option<&mut [f32]>) {
        let (range, held) = (self.qap.choices.range(row), self.chosen[row as usize]);
        let (mut chances, returns) = self.chances(row, beta);
        let mut left = self.draw();
        let drawn = chances.iter().position(|chance| {
            left -= chance;
            left < 0.0
        });
        let stay = self.bit(row, held);
        let moved = drawn.filter(|&bit| bit != stay).map(|bit| (bit, self.make_move(row, bit, returns[bit])));
        let Some(tally) = tally else { return };
        if let Some((bit, [given_up, taken])) = moved {
            // The same move's chance as seen from where it leads: the ratio is that of the two sets of moves.
            let stays = match self.qap.choices.items.get(given_up[1] as usize).filter(|_| taken[1] == NONE) {
                None => self.chances(row, beta).0[bit],
                Some(evicted) if held == NONE => {
                    self.chances(evicted.row, beta).0[self.bit(evicted.row, NONE)]
                }
                // No single move undoes this one. It is rare, and to refuse it would trap the chain.
                Some(_) => 1.0,
            };
            let refusal = (1.0 - stays / chances[bit]).max(0.0);
            (chances[bit], chances[stay]) = (chances[bit] - refusal, chances[stay] + refusal);
            if self.draw() < refusal {
                self.exchange(taken, given_up);
            }
        }
        tally[range].iter_mut().zip(chances).for_each(|(tally, chance)| *tally += chance);
    }

    /// Makes one of a row's [`Chain::moves`]. Returns the choices given up and those taken.
    #[inline]
    pub fn make_move(&mut self, row: u32, bit: usize, back: u32) -> [[u32; 2]; 2] {
        let (choices, held) = (&self.qap.choices, self.chosen[row as usize]);
        let choice = choices.range(row).nth(bit).map_or(NONE, |choice| choice as u32);
        let taken =
            choices.items.get(choice as usize).map_or(NONE, |choice| self.holder[choice.column as usize]);
        if choice != held {
            self.exchange([held, taken], [choice, back]);
        }
        [[held, taken], [choice, back]]
    }

    #[inline]
    fn link(&self, from: u32, to: u32) -> f32 {
        let links = self.qap.pairwise.get(from);
        links.binary_search_by_key(&to, |link| link.0).map_or(0.0, |at| links[at].1)
    }

    /// Gives up some choices and takes others.
    fn exchange(&mut self, given_up: [u32; 2], taken: [u32; 2]) {
        let qap = self.qap;
        // A trade leaves the same nodes matched, so it changes no penalty.
        let trade = given_up.iter().chain(&taken).all(|&choice| choice != NONE);
        for (choices, sign) in [(given_up, -1.0), (taken, 1.0)] {
            for choice in choices.into_iter().filter(|&choice| choice != NONE) {
                let Choice { row, column, .. } = qap.choices.items[choice as usize];
                let state = if sign > 0.0 { choice } else { NONE };
                (self.chosen[row as usize], self.holder[column as usize]) = (state, state);
                qap.pairwise
                    .get(choice)
                    .iter()
                    .for_each(|&(other, worth)| self.field[other as usize] += sign * worth);
                for (side, node) in [row, column].into_iter().enumerate().filter(|_| !trade) {
                    qap.neighbours[side]
                        .get(node)
                        .iter()
                        .for_each(|&other| self.edge_penalty[side][other as usize] += sign * qap.loss[side]);
                }
            }
        }
    }
}
