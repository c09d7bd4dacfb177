//! The running matrix of squared distances between the unmatched nodes of the two graphs.
//!
//! Each batch of anchors has columns of heat of its own, so its distances add to those before it.

use pulp::Arch;
use rayon::prelude::*;

use super::Stop;
use super::features::Features;
use super::kernel::{TILE_COLUMNS, TILE_ROWS, Update};
use super::lanes::{LANES, Line, numbers_mut};
use crate::graph::NodeId;

/// The rows that one task updates. They share each slab of column features.
const BLOCK_ROWS: usize = 8 * TILE_ROWS;

/// Rounding alone leaves two equal vectors of unit length nearer than this.
const ROUNDING: f32 = 1e-12;

pub struct Distances {
    /// The node of each row, then of each column.
    pub nodes: [Vec<NodeId>; 2],
    /// Each row's least distance, as of the last [`Distances::add`].
    pub minima: Vec<f32>,
    /// Whether any heat has reached a row. Until then its distances say nothing.
    pub warm: Vec<bool>,
    /// Plain numbers, aligned by hand: the allocator then leaves it to the threads to touch each page.
    cells: Vec<f32>,
    /// Lines from one row to the next.
    stride: usize,
    untouched: bool,
}

impl Distances {
    pub fn new(nodes: [Vec<NodeId>; 2]) -> Self {
        let rows = nodes[0].len();
        // An odd stride keeps the rows of a tile out of each other's cache sets.
        let stride = nodes[1].len().next_multiple_of(TILE_COLUMNS) / LANES + 1;
        let cells = vec![0.0; (rows.next_multiple_of(TILE_ROWS) * stride + 1) * LANES];
        Self { nodes, minima: vec![0.0; rows], warm: vec![false; rows], cells, stride, untouched: true }
    }

    /// A row, padded with infinity.
    pub fn row(&self, row: usize) -> &[Line] {
        let lines: &[Line] = bytemuck::pod_align_to(&self.cells).1;
        &lines[row * self.stride..][..self.nodes[1].len().div_ceil(LANES)]
    }

    /// The warm rows, from the nearest to a column to the farthest.
    pub fn rows_by_minimum(&self) -> Vec<usize> {
        let warm = (0..self.warm.len()).filter(|&row| self.warm[row]);
        let mut keys: Vec<_> =
            warm.map(|row| u64::from(self.minima[row].to_bits()) << 32 | row as u64).collect();
        keys.sort_unstable();
        keys.into_iter().map(|key| key as u32 as usize).collect()
    }

    /// `(row, column)` pairs as pairs of nodes.
    pub fn nodes_of(&self, cells: impl IntoIterator<Item = (usize, usize)>) -> Vec<(NodeId, NodeId)> {
        cells.into_iter().map(|(row, column)| (self.nodes[0][row], self.nodes[1][column])).collect()
    }

    /// Adds the squared distances between the rows' and the columns' vectors. If stopped, each row has
    /// either all of its additions or none.
    pub fn add(
        &mut self,
        rows: &Features<TILE_ROWS>,
        columns: &Features<TILE_COLUMNS>,
        stop: Stop,
    ) -> Option<()> {
        let (stride, width) = (self.stride, self.nodes[1].len());
        let untouched = std::mem::take(&mut self.untouched);
        let column_tiles = width.div_ceil(TILE_COLUMNS);
        let lines = &mut lines_mut(&mut self.cells)[..self.minima.len().next_multiple_of(TILE_ROWS) * stride];
        let blocks = lines.par_chunks_mut(BLOCK_ROWS * stride).zip(self.minima.par_chunks_mut(BLOCK_ROWS));
        blocks.enumerate().try_for_each(|(block, (cells, minima))| {
            if stop() {
                return None;
            }
            if untouched {
                // A new page that is read before it is written faults twice, and interrupts every thread.
                cells.fill(Line::ZERO);
            }
            for row in cells.chunks_mut(stride) {
                numbers_mut(row)[width..column_tiles * TILE_COLUMNS].fill(f32::INFINITY);
            }
            let (first_tile, mut least) = (block * BLOCK_ROWS / TILE_ROWS, [Line::INFINITE; BLOCK_ROWS]);
            Arch::new().dispatch(Update {
                rows,
                columns,
                first_tile,
                column_tiles,
                stride,
                cells,
                minima: &mut least,
            });
            minima.iter_mut().zip(least).for_each(|(minimum, line)| *minimum = line.least());
            Some(())
        })?;
        self.warm.iter_mut().zip(&rows.warm).for_each(|(warm, reached)| *warm |= reached);
        Some(())
    }

    /// Moves a row back by a rounding error for each further column that is as near as its nearest.
    /// Of equally close pairs, those with no rival then come first.
    pub fn demote_ties(&mut self, stop: Stop) -> Option<()> {
        let width = self.nodes[1].len();
        lines_mut(&mut self.cells).par_chunks_mut(self.stride).zip(&mut self.minima).try_for_each(
            |(row, minimum)| {
                let row = &mut numbers_mut(row)[..width];
                let ties = row.iter().filter(|&&distance| distance <= *minimum + ROUNDING).count();
                if ties > 1 {
                    let penalty = (ties - 1) as f32 * ROUNDING;
                    row.iter_mut().chain([minimum]).for_each(|distance| *distance += penalty);
                }
                (!stop()).then_some(())
            },
        )
    }

    /// Drops the rows and columns of matched nodes. The last ones move into the gaps.
    pub fn remove(&mut self, is_matched: impl Fn(usize, NodeId) -> bool) {
        let [rows, columns] = [0, 1].map(|side| {
            let nodes = &mut self.nodes[side];
            let gaps: Vec<_> = (0..nodes.len()).rev().filter(|&gap| is_matched(side, nodes[gap])).collect();
            let close = |gap| {
                nodes.swap_remove(gap);
                (gap, nodes.len())
            };
            gaps.into_iter().map(close).collect::<Vec<_>>()
        });
        let (lines, stride) = (lines_mut(&mut self.cells), self.stride);
        let used = (self.nodes[1].len() + columns.len()).div_ceil(LANES);
        for (gap, last) in rows {
            lines.copy_within(last * stride..last * stride + used, gap * stride);
            self.minima.swap_remove(gap);
            self.warm.swap_remove(gap);
        }
        lines[..self.warm.len() * stride].par_chunks_mut(stride).with_min_len(BLOCK_ROWS).for_each(|row| {
            let row = numbers_mut(row);
            for &(gap, last) in &columns {
                row[gap] = row[last];
                row[last] = f32::INFINITY;
            }
        });
    }
}

fn lines_mut(cells: &mut [f32]) -> &mut [Line] {
    bytemuck::pod_align_to_mut(cells).1
}

#[cfg(test)]
mod tests {
    use pulp::Simd;

    use super::super::lanes::numbers;
    use super::*;
    use crate::align::hash::combine;

    fn value(side: u64, node: NodeId, column: usize) -> f32 {
        (combine(combine(side, node.into()), column as u64) % 1000) as f32 / 1000.0
    }

    fn features<const TILE: usize>(
        side: u64,
        nodes: &[NodeId],
        columns: &std::ops::Range<usize>,
    ) -> Features<TILE> {
        Features::new(nodes.len(), columns.len(), false, |position, vector| {
            vector
                .iter_mut()
                .zip(columns.clone())
                .for_each(|(out, column)| *out = value(side, nodes[position], column));
        })
    }

    fn assert_plain(distance: f32, u: NodeId, v: NodeId, columns: usize) {
        let plain: f64 = (0..columns).map(|k| f64::from(value(0, u, k) - value(1, v, k)).powi(2)).sum();
        assert!((f64::from(distance) - plain).abs() <= 1e-5 * plain, "{distance} is not {plain}");
    }

    #[test]
    fn updates_and_removals_agree_with_plain_sums() {
        let mut distances = Distances::new([(0..101).collect(), (0..333).collect()]);
        for (round, batch) in (0..).zip([0..1, 1..21, 21..321]) {
            let [rows, columns] = distances.nodes.clone();
            distances.add(&features(0, &rows, &batch), &features(1, &columns, &batch), &|| false).unwrap();
            for (row, &minimum) in distances.minima.iter().enumerate() {
                assert_eq!(minimum, numbers(distances.row(row)).iter().copied().fold(f32::MAX, f32::min));
            }
            distances.remove(|_, node| node % 5 == round);
            assert_eq!(distances.nodes[1].len(), (0..333).filter(|node| node % 5 > round).count());
            for (row, &u) in distances.nodes[0].iter().enumerate() {
                for (&distance, &v) in numbers(distances.row(row)).iter().zip(&distances.nodes[1]) {
                    assert_plain(distance, u, v, batch.end);
                }
            }
        }
    }

    fn check_kernel(simd: impl Simd) {
        let nodes: Vec<_> = (0..128).collect();
        let (rows, columns) = (&features(0, &nodes[..12], &(0..7)), &features(1, &nodes, &(0..7)));
        let (cells, minima) = (&mut [Line::ZERO; 12 * 8], &mut [Line::INFINITE; 12]);
        simd.vectorize(Update { rows, columns, first_tile: 0, column_tiles: 2, stride: 8, cells, minima });
        for (u, row) in (0..).zip(numbers(cells).chunks(128)) {
            (0..).zip(row).for_each(|(v, &distance)| assert_plain(distance, u, v, 7));
            assert_eq!(minima[u as usize].least(), row.iter().copied().fold(f32::MAX, f32::min));
        }
    }

    #[test]
    fn narrower_vectors_agree_with_plain_sums() {
        check_kernel(pulp::Scalar::new());
        check_kernel(pulp::Scalar128b);
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = pulp::x86::V3::try_new() {
            check_kernel(avx2);
        }
    }
}
