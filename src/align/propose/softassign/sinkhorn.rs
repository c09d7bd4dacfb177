//! Sinkhorn's scaling (1964): from logits to probabilities whose rows and columns sum to at most one.

use rayon::prelude::*;

use super::strips::Strips;
use crate::align::params::P;
use crate::align::vectors::{LANES, Lanes, exp, lanes, vectorised};

/// Row sums are added up in this many fixed parts, so that threads cannot change their rounding.
const PARTS: usize = 8;
/// A pair this far below its row's best is raised to this, which keeps products normal numbers.
const LEAST_LOGIT: f32 = -30.0;
/// Bounds that keep every factor finite, and a row of only forbidden pairs at the least weight.
const MOST_PRICE: f32 = 20.0;
const LEAST_LOAD: f32 = 1e-9;
const LEAST_TOP: f32 = super::unary::FORBIDDEN / 4.0;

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
        self.prices.as_flattened_mut().iter_mut().for_each(|price| *price *= P.price_carry);
        let sums = self.exponentiate(logits);
        let (shares, columns) = self.balance(logits, sums);
        probabilities.strips_mut().for_each(|(index, strip)| {
            vectorised(
                #[inline(always)]
                || {
                    let scale = columns[index].scale;
                    for ((out, row), share) in strip.iter_mut().zip(logits.strip(index)).zip(&shares) {
                        *out =
                            lanes(|lane| (1.0 - step) * out[lane] + step * share * scale[lane] * row[lane]);
                    }
                },
            )
        });
        for (prices, columns) in self.prices.iter_mut().zip(columns) {
            *prices = lanes(|lane| prices[lane] + columns.scale[lane].ln());
        }
    }

    /// Turns logits into weights at the columns' prices, with 1 for each row's best. Returns the rows' sums.
    fn exponentiate(&mut self, logits: &mut Strips) -> Vec<f32> {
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
        by_row(
            logits,
            &mut self.prices,
            0.0,
            |a, b| a + b,
            #[inline(always)]
            |strip, prices, sums| {
                for ((row, top), sum) in strip.iter_mut().zip(&tops).zip(sums) {
                    let top = top.max(LEAST_TOP);
                    *row = lanes(|lane| exp((row[lane] + prices[lane] - top).max(LEAST_LOGIT)));
                    *sum = lanes(|lane| sum[lane] + row[lane]);
                }
            },
        )
    }

    /// The factors on each row and column. A spare row and a spare column take the nodes that have no partner in the region.
    fn balance(&self, weights: &mut Strips, mut sums: Vec<f32>) -> (Vec<f32>, Vec<Columns>) {
        let [rows, width] = self.sizes;
        let spare = [width.saturating_sub(rows), rows.saturating_sub(width)]
            .map(|surplus| surplus as f32 + P.spare_share * rows.min(width) as f32);
        let unscaled = |prices: &Lanes| Columns {
            scale: [1.0; LANES],
            spare: prices.map(|price| exp(price.clamp(-MOST_PRICE, MOST_PRICE))),
        };
        let mut columns: Vec<Columns> = self.prices.iter().map(unscaled).collect();
        let mut shares = vec![0.0; weights.height];
        shares[..rows].fill(1.0);
        let scale_rows = |shares: &mut [f32], sums: &[f32]| {
            let spare_column = spare[1] / shares.iter().sum::<f32>();
            shares.iter_mut().zip(sums).for_each(|(share, sum)| *share = 1.0 / (sum + spare_column));
        };
        scale_rows(&mut shares[..rows], &sums);
        for _ in 0..P.sinkhorn_sweeps / 2 {
            let spares =
                columns.iter().flat_map(|columns| lanes(|lane| columns.scale[lane] * columns.spare[lane]));
            let spare_row = spare[0] / spares.take(width).sum::<f32>();
            sums = by_row(
                weights,
                &mut columns,
                0.0,
                |a, b| a + b,
                #[inline(always)]
                |strip, columns, sums| columns.rescale(strip, &shares, spare_row, sums),
            );
            scale_rows(&mut shares[..rows], &sums);
        }
        (shares, columns)
    }
}

/// The columns of one strip.
struct Columns {
    scale: Lanes,
    /// Their weights in the spare row.
    spare: Lanes,
}

impl Columns {
    /// Scales each column to a sum of one, and adds the strip at that scale to the rows' sums.
    #[inline(always)]
    fn rescale(&mut self, strip: &[Lanes], shares: &[f32], spare_share: f32, sums: &mut [Lanes]) {
        // Four sums, so that no addition waits for the one before.
        let mut loads = [[0.0; LANES]; 4];
        for (rows, shares) in strip.as_chunks::<4>().0.iter().zip(shares.as_chunks::<4>().0) {
            (0..4).for_each(|at| loads[at] = lanes(|lane| loads[at][lane] + shares[at] * rows[at][lane]));
        }
        let load = |lane: usize| loads[0][lane] + loads[1][lane] + loads[2][lane] + loads[3][lane];
        let scale = lanes(|lane| 1.0 / (load(lane) + spare_share * self.spare[lane]).max(LEAST_LOAD));
        sums.iter_mut()
            .zip(strip)
            .for_each(|(sum, row)| *sum = lanes(|lane| sum[lane] + scale[lane] * row[lane]));
        self.scale = scale;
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
