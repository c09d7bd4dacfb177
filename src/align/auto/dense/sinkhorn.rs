//! From logits to probabilities whose rows and columns sum to at most one.

use rayon::prelude::*;

use super::strips::{LANES, Lanes, Strips, exp, lanes, vectorised};

/// Row sums are added up in this many fixed parts, so that threads cannot change their rounding.
const PARTS: usize = 8;
/// A pair this far below its row's best is raised to this, which keeps products normal numbers.
const LEAST_LOGIT: f32 = -30.0;
const SWEEPS: usize = 4;
/// The share of its price that a column starts the next round with.
const CARRY: f32 = 0.8;
/// The share of the smaller side that is taken to have no partner in the region.
const SPARE: f32 = 0.02;

pub struct Sinkhorn {
    sizes: [usize; 2],
    /// The log of each column's scale, carried from round to round.
    prices: Vec<Lanes>,
}

impl Sinkhorn {
    pub fn new(sizes: [usize; 2]) -> Self {
        Self { sizes, prices: vec![[0.0; LANES]; sizes[1].div_ceil(LANES)] }
    }

    /// Moves `probabilities` a share `step` of the way to the balanced exponential of `logits`, which is used up.
    pub fn update(&mut self, logits: &mut Strips, probabilities: &mut Strips, step: f32) {
        let [rows, columns] = self.sizes;
        self.prices.as_flattened_mut().iter_mut().for_each(|price| *price *= CARRY);
        let tops = by_row(
            logits,
            &mut self.prices,
            f32::MIN,
            f32::max,
            #[inline(always)]
            |strip, prices, tops| {
                tops.iter_mut()
                    .zip(&*strip)
                    .for_each(|(top, row)| *top = lanes(|lane| top[lane].max(row[lane] + prices[lane])));
            },
        );
        let mut sums = by_row(
            logits,
            &mut self.prices,
            0.0,
            |a, b| a + b,
            #[inline(always)]
            |strip, prices, sums| {
                for ((row, top), sum) in strip.iter_mut().zip(&tops).zip(sums) {
                    let top = top.max(super::prior::FORBIDDEN / 4.0);
                    *row = lanes(|lane| exp((row[lane] + prices[lane] - top).max(LEAST_LOGIT)));
                    *sum = lanes(|lane| sum[lane] + row[lane]);
                }
            },
        );

        // A spare row and a spare column take the nodes that have no partner in the region.
        let spare = SPARE * rows.min(columns) as f32;
        let spare =
            [columns.saturating_sub(rows) as f32 + spare, rows.saturating_sub(columns) as f32 + spare];
        let mut scales = vec![[1.0; LANES]; self.prices.len()];
        let mut shares: Vec<f32> = vec![1.0; logits.height];
        let floor: Vec<Lanes> =
            self.prices.iter().map(|prices| prices.map(|price| exp(price.clamp(-20.0, 20.0)))).collect();
        for sweep in 0..=SWEEPS {
            let spare_column = spare[1] / shares[..rows].iter().sum::<f32>();
            shares
                .iter_mut()
                .zip(&sums)
                .take(rows)
                .for_each(|(share, sum)| *share = 1.0 / (sum + spare_column));
            shares[rows..].fill(0.0);
            if sweep == SWEEPS {
                break;
            }
            let spare_row = spare[0]
                / scales
                    .as_flattened()
                    .iter()
                    .zip(floor.as_flattened())
                    .take(columns)
                    .map(|(scale, floor)| scale * floor)
                    .sum::<f32>();
            let mut state: Vec<(Lanes, Lanes)> = scales.iter().copied().zip(floor.iter().copied()).collect();
            sums = by_row(
                logits,
                &mut state,
                0.0,
                |a, b| a + b,
                #[inline(always)]
                |strip, (scale, floor), sums| {
                    let mut loads = [[0.0; LANES]; 4];
                    for (rows, shares) in strip.as_chunks::<4>().0.iter().zip(shares.as_chunks::<4>().0) {
                        (0..4).for_each(|at| {
                            loads[at] = lanes(|lane| loads[at][lane] + shares[at] * rows[at][lane])
                        });
                    }
                    let fresh = lanes(|lane| {
                        1.0 / (loads[0][lane]
                            + loads[1][lane]
                            + loads[2][lane]
                            + loads[3][lane]
                            + spare_row * floor[lane])
                            .max(1e-9)
                    });
                    sums.iter_mut()
                        .zip(&*strip)
                        .for_each(|(sum, row)| *sum = lanes(|lane| sum[lane] + fresh[lane] * row[lane]));
                    *scale = fresh;
                },
            );
            scales = state.into_iter().map(|state| state.0).collect();
        }
        probabilities.strips_mut().for_each(|(index, strip)| {
            vectorised(
                #[inline(always)]
                || {
                    let scale = scales[index];
                    for ((out, row), share) in strip.iter_mut().zip(logits.strip(index)).zip(&shares) {
                        *out =
                            lanes(|lane| (1.0 - step) * out[lane] + step * share * scale[lane] * row[lane]);
                    }
                },
            )
        });
        self.prices
            .as_flattened_mut()
            .iter_mut()
            .zip(scales.as_flattened())
            .for_each(|(price, scale)| *price += scale.ln());
    }
}

/// Visits each strip with its own state and running lanes for each row, then folds those to one number a row.
fn by_row<S: Send>(
    matrix: &mut Strips,
    states: &mut [S],
    start: f32,
    fold: impl Fn(f32, f32) -> f32 + Sync,
    visit: impl Fn(&mut [Lanes], &mut S, &mut [Lanes]) + Sync,
) -> Vec<f32> {
    let (height, strips) = (matrix.height, states.len().div_ceil(PARTS));
    let parts: Vec<Vec<f32>> = matrix
        .data
        .par_chunks_mut(strips * height)
        .zip(states.par_chunks_mut(strips))
        .map(|(data, states)| {
            vectorised(
                #[inline(always)]
                || {
                    let mut running = vec![[start; LANES]; height];
                    for (strip, state) in data.chunks_mut(height).zip(states) {
                        visit(strip, state, &mut running);
                    }
                    running.iter().map(|row| row.iter().copied().fold(start, &fold)).collect()
                },
            )
        })
        .collect();
    (0..height).map(|row| parts.iter().map(|part| part[row]).fold(start, &fold)).collect()
}
