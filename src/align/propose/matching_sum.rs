//! The sum over the partial matchings of a small matrix, in Bethe's approximation (Zdeborová and Mézard, 2006).
//!
//! It works on 16 matrices at once, and takes time by the number of entries.

use crate::align::params::P;
use crate::align::vectors::{LANES, Lanes, lanes, ln};

/// The sum, over the partial matchings of a matrix's rows with its columns, of the product of the matched weights.
#[derive(Default)]
pub struct MatchingSum {
    /// Row by row.
    pub weights: Vec<Lanes>,
    /// For each entry, the share of the sum that is left without its row and its column.
    pub without: Vec<Lanes>,
    /// For each entry, the probability that its row is free of the other columns.
    row_free: Vec<Lanes>,
    /// For each column, one plus the odds of all rows on it: in the last sweep, and in this one.
    loads: [Vec<Lanes>; 2],
}

impl MatchingSum {
    /// The log of the sum, by belief propagation.
    #[inline(always)]
    pub fn solve(&mut self, width: usize) -> Lanes {
        let Self { weights, without, row_free, loads: [loads, next] } = self;
        let mut log_sum = [0.0; LANES];
        if weights.is_empty() {
            return log_sum;
        }
        // Until the end, `without` holds the probability that an entry's column is free of the other rows.
        for (buffer, size, value) in
            [(&mut *without, weights.len(), 0.0), (row_free, weights.len(), 0.0), (loads, width, 1.5)]
        {
            buffer.clear();
            buffer.resize(size, [value; LANES]);
        }
        for _ in 0..P.matching_sweeps {
            next.clear();
            next.resize(width, [1.0; LANES]);
            log_sum = [0.0; LANES];
            let rows = weights.chunks_exact(width).zip(row_free.chunks_exact_mut(width));
            for ((weights, row_free), column_free) in rows.zip(without.chunks_exact_mut(width)) {
                let mut load = [1.0; LANES];
                for at in 0..width {
                    let (weight, free, all) = (weights[at], row_free[at], loads[at]);
                    let free = lanes(|lane| 1.0 / (all[lane] - weight[lane] * free[lane]).max(1.0));
                    load = lanes(|lane| load[lane] + weight[lane] * free[lane]);
                    column_free[at] = free;
                }
                for at in 0..width {
                    let (weight, free, all) = (weights[at], column_free[at], next[at]);
                    let free = lanes(|lane| 1.0 / (load[lane] - weight[lane] * free[lane]).max(1.0));
                    next[at] = lanes(|lane| all[lane] + weight[lane] * free[lane]);
                    row_free[at] = free;
                }
                log_sum = lanes(|lane| log_sum[lane] + ln(load[lane]));
            }
            std::mem::swap(loads, next);
        }
        for load in loads {
            log_sum = lanes(|lane| log_sum[lane] + ln(load[lane]));
        }
        for ((weight, row_free), out) in weights.iter().zip(row_free).zip(without) {
            let free = lanes(|lane| row_free[lane] * out[lane]);
            let either = lanes(|lane| 1.0 + weight[lane] * free[lane]);
            log_sum = lanes(|lane| log_sum[lane] - ln(either[lane]));
            *out = lanes(|lane| free[lane] / either[lane]);
        }
        log_sum
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::align::hash::{combine, unit};

    /// The sum by its definition, without the rows and columns that are taken.
    fn plain(weights: &[Vec<f32>], row: usize, [rows, columns]: [u32; 2]) -> f32 {
        let Some(own) = weights.get(row) else { return 1.0 };
        let open = (0..own.len()).filter(|column| (rows >> row | columns >> column) & 1 == 0);
        let matched = open.map(|column| own[column] * plain(weights, row + 1, [rows, columns | 1 << column]));
        plain(weights, row + 1, [rows, columns]) + matched.sum::<f32>()
    }

    #[test]
    fn it_is_close_to_the_plain_sum_and_exact_with_no_cycles() {
        for (height, width, tolerance) in [(1, 6, 0.02), (2, 2, 0.2), (3, 5, 0.25), (5, 4, 0.25)] {
            let weight = |at: usize, lane| 2.0 * unit(combine(at as u64, lane as u64)).powi(2);
            let weights = (0..height * width).map(|at| lanes(|lane| weight(at, lane))).collect();
            let mut sum = MatchingSum { weights, ..MatchingSum::default() };
            for (lane, log_sum) in sum.solve(width).into_iter().enumerate() {
                let row = |row: &[Lanes]| row.iter().map(|entry| entry[lane]).collect();
                let weights: Vec<Vec<f32>> = sum.weights.chunks(width).map(row).collect();
                let all = plain(&weights, 0, [0, 0]);
                assert!((log_sum - all.ln()).abs() < tolerance, "{height} by {width}: {log_sum} for {all}");
                for (at, share) in sum.without.iter().enumerate() {
                    let exact = plain(&weights, 0, [1 << (at / width), 1 << (at % width)]) / all;
                    assert!(
                        (share[lane] / exact).ln().abs() < 2.0 * tolerance,
                        "{height} by {width}, entry {at}"
                    );
                }
            }
        }
    }
}
