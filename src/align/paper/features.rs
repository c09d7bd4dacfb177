//! The vectors that nodes are compared by: their normalisation, and the layout that the kernel reads.

use rayon::prelude::*;

use super::Stop;
use super::diffusion::{NO_HEAT, Operator, PANEL, Panels};
use super::lanes::{LANES, Line, numbers, numbers_mut};
use crate::graph::NodeId;

/// Smaller values count as 0, so that no difference of two values squares to a denormal.
const FAINT: f32 = 2e-12;

/// Scaling makes all nodes alike that only one anchor reaches. So a scaled vector gets one more value,
/// the logarithm of its length, weighted to decide ties and little else.
const LENGTH_WEIGHT: f64 = 1e-3;

/// A vector for each of a list of nodes. A tile holds the first value of `TILE` nodes, then the second, …
pub struct Features<const TILE: usize> {
    pub width: usize,
    lines: Vec<Line>,
    /// Whether each node has a value above 0.
    pub warm: Vec<bool>,
}

impl<const TILE: usize> Features<TILE> {
    /// `fill` writes the vector of the node at a position in the list.
    pub fn new(
        nodes: usize,
        values: usize,
        normalize: bool,
        fill: impl Fn(usize, &mut [f32]) + Sync,
    ) -> Self {
        let width = values + usize::from(normalize);
        let size = nodes.next_multiple_of(TILE) * width;
        let (mut lines, mut warm) = (vec![Line::ZERO; size.div_ceil(LANES)], vec![false; nodes]);
        let tiles =
            numbers_mut(&mut lines)[..size].par_chunks_mut(TILE * width).zip(warm.par_chunks_mut(TILE));
        tiles.enumerate().with_min_len(256 / TILE).for_each_init(
            || vec![0.0; values],
            |vector, (index, (tile, warm))| {
                let (tile, length) = tile.as_chunks_mut::<TILE>().0.split_at_mut(values);
                for slot in 0..warm.len() {
                    fill(index * TILE + slot, vector);
                    tile.iter_mut().zip(&*vector).for_each(|(values, &value)| values[slot] = value);
                }
                if normalize {
                    length[0] = scale_to_unit_length(tile);
                }
                warm.iter_mut().zip(drop_faint_values(tile)).for_each(|(warm, sum)| *warm = sum > 0.0);
            },
        );
        Self { width, lines, warm }
    }

    /// Anchor initialisation: each anchor gets a column of its own, and `nodes` get the heat that arrives.
    pub fn from_anchors(
        operator: &Operator,
        anchors: &[NodeId],
        nodes: &[NodeId],
        normalize: bool,
        panels: &mut Vec<Panels>,
        stop: Stop,
    ) -> Option<Self> {
        panels.resize_with(anchors.len().div_ceil(PANEL), Panels::default);
        (panels.par_iter_mut().zip(anchors.par_chunks(PANEL)))
            .try_for_each(|(panels, anchors)| operator.diffuse(anchors, panels, stop).map(drop))?;
        Some(Self::new(nodes.len(), anchors.len(), normalize, |position, vector| {
            for (part, panel) in vector.chunks_mut(PANEL).zip(&*panels) {
                part.copy_from_slice(&numbers(&panel.heat()[nodes[position] as usize])[..part.len()]);
            }
        }))
    }

    pub fn tile(&self, index: usize) -> &[[f32; TILE]] {
        &numbers(&self.lines).as_chunks().0[index * self.width..][..self.width]
    }
}

/// Returns the value that stands for each vector's former length.
fn scale_to_unit_length<const TILE: usize>(tile: &mut [[f32; TILE]]) -> [f32; TILE] {
    // Far from the anchors the squares are too small for an f32.
    let mut squares = [0.0; TILE];
    for values in &*tile {
        (0..TILE).for_each(|slot| squares[slot] += f64::from(values[slot]).powi(2));
    }
    let lengths = squares.map(|square| square.sqrt().max(NO_HEAT.into()));
    let factors = lengths.map(|length| length.recip() as f32);
    for values in tile {
        (0..TILE).for_each(|slot| values[slot] *= factors[slot]);
    }
    lengths.map(|length| (LENGTH_WEIGHT * length.ln()) as f32)
}

/// Returns what each vector then sums to.
fn drop_faint_values<const TILE: usize>(tile: &mut [[f32; TILE]]) -> [f32; TILE] {
    let mut sums = [0.0; TILE];
    for values in tile {
        for slot in 0..TILE {
            values[slot] = if values[slot] < FAINT { 0.0 } else { values[slot] };
            sums[slot] += values[slot];
        }
    }
    sums
}
