//! Heat diffusion, T steps of `H ← Q·H` (the paper's equations 5 to 8), a panel of columns at a time.

use pulp::{Arch, Simd, WithSimd};
use sprs::CsMatI;

use super::Stop;
use super::lanes::{LANES, Line};
use crate::align::{Diffusion, PaperSettings};
use crate::graph::{Adjacency, NodeId};

/// The columns that diffuse together.
pub const PANEL: usize = 2 * LANES;

/// One node's row of a panel.
pub type Heat = [Line; PANEL / LANES];

/// Less heat than this is none: the next step could make it a denormal, and those are slow.
pub const NO_HEAT: f32 = 1e-30;

/// The diffusion matrix Q, to the power T.
pub struct Operator {
    matrix: CsMatI<f32, NodeId, u32>,
    steps: u32,
}

/// The two panels that a diffusion alternates between.
#[derive(Default)]
pub struct Panels {
    heat: Vec<Heat>,
    next: Vec<Heat>,
}

impl Operator {
    pub fn new(graph: &Adjacency, settings: &PaperSettings) -> Self {
        let roots: Vec<_> = graph.nodes().map(|node| (graph.degree(node) as f32).sqrt().recip()).collect();
        let (mut starts, mut columns, mut weights) = (vec![0], Vec::new(), Vec::new());
        for u in graph.nodes() {
            let symmetric = |v: NodeId| roots[u as usize] * roots[v as usize];
            let weight = |v: NodeId| match settings.diffusion {
                // Half the paper's matrix ranks pairs alike, and keeps all heat at or below 1.
                Diffusion::SelfLoop => 0.5 * if u == v { 1.0 } else { symmetric(v) },
                Diffusion::Symmetric => symmetric(v),
                Diffusion::RandomWalk => (graph.degree(u) as f32).recip(),
            };
            let neighbours = graph.neighbours(u);
            let (before, after) = neighbours.split_at(neighbours.partition_point(|&v| v < u));
            let own = (settings.diffusion == Diffusion::SelfLoop).then_some(&u);
            for &v in before.iter().chain(own).chain(after) {
                columns.push(v);
                weights.push(weight(v));
            }
            starts.push(columns.len() as u32);
        }
        let nodes = graph.node_count();
        Self { matrix: CsMatI::new((nodes, nodes), starts, columns, weights), steps: settings.steps }
    }

    /// The operator whose columns are this one's rows.
    pub fn transposed(&self) -> Self {
        Self { matrix: self.matrix.transpose_view().to_csr(), steps: self.steps }
    }

    /// Every node's heat from up to [`PANEL`] origins, a column each.
    pub fn diffuse<'a>(&self, origins: &[NodeId], panels: &'a mut Panels, stop: Stop) -> Option<&'a [Heat]> {
        let Panels { heat, next } = panels;
        heat.clear();
        heat.resize(self.matrix.rows(), [Line::ZERO; _]);
        next.resize(self.matrix.rows(), [Line::ZERO; _]);
        for (column, &origin) in origins.iter().enumerate() {
            heat[origin as usize][column / LANES].0[column % LANES] = 1.0;
        }
        for _ in 0..self.steps {
            if stop() {
                return None;
            }
            Arch::new().dispatch(Step { matrix: &self.matrix, heat, next });
            std::mem::swap(heat, next);
        }
        Some(heat)
    }
}

impl Panels {
    /// The result of the last diffusion.
    pub fn heat(&self) -> &[Heat] {
        &self.heat
    }
}

/// `next = matrix · heat`
struct Step<'a> {
    matrix: &'a CsMatI<f32, NodeId, u32>,
    heat: &'a [Heat],
    next: &'a mut [Heat],
}

impl WithSimd for Step<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let (columns, weights) = (self.matrix.indices(), self.matrix.data());
        let (floor, zero) = (simd.splat_f32s(NO_HEAT), simd.splat_f32s(0.0));
        for (next, ends) in self.next.iter_mut().zip(self.matrix.indptr().into_raw_storage().windows(2)) {
            let entries = ends[0] as usize..ends[1] as usize;
            let mut total: Heat = [Line::ZERO; _];
            let sums: &mut [S::f32s] = bytemuck::cast_slice_mut(&mut total);
            for (&column, &weight) in columns[entries.clone()].iter().zip(&weights[entries]) {
                let weight = simd.splat_f32s(weight);
                let heat: &[S::f32s] = bytemuck::cast_slice(&self.heat[column as usize]);
                for (sum, &heat) in sums.iter_mut().zip(heat) {
                    *sum = simd.mul_add_e_f32s(weight, heat, *sum);
                }
            }
            for sum in sums {
                *sum = simd.select_f32s(simd.less_than_f32s(*sum, floor), zero, *sum);
            }
            *next = total;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::lanes::numbers;
    use super::*;
    use crate::graph::Graph;

    #[test]
    fn each_matrix_agrees_with_its_formula() {
        let mut rng = fastrand::Rng::with_seed(0);
        let graph = Graph::from_pairs((0..120).map(|_| (rng.u8(..30).to_string(), rng.u8(..60).to_string())));
        let graph = graph.adjacency();
        let degree = |node| graph.degree(node) as f64;
        let origins: Vec<_> = (3..24).collect();
        for diffusion in [Diffusion::SelfLoop, Diffusion::Symmetric, Diffusion::RandomWalk] {
            let entry = |u, v| match (diffusion, graph.entry(u, v)) {
                (Diffusion::SelfLoop, None) if u == v => 0.5,
                (_, None) => 0.0,
                (Diffusion::SelfLoop, _) => 0.5 / (degree(u) * degree(v)).sqrt(),
                (Diffusion::Symmetric, _) => 1.0 / (degree(u) * degree(v)).sqrt(),
                (Diffusion::RandomWalk, _) => 1.0 / degree(u),
            };
            let settings = PaperSettings {
                steps: 3,
                batch: 1,
                first_batch: 1,
                min_degree: 0,
                normalize: true,
                diffusion,
            };
            let mut panels = Panels::default();
            let heat = Operator::new(graph, &settings).diffuse(&origins, &mut panels, &|| false).unwrap();
            for (column, &origin) in origins.iter().enumerate() {
                let mut plain: Vec<_> = graph.nodes().map(|node| f64::from(node == origin)).collect();
                for _ in 0..settings.steps {
                    plain = graph
                        .nodes()
                        .map(|u| graph.nodes().map(|v| entry(u, v) * plain[v as usize]).sum())
                        .collect();
                }
                for (row, expected) in heat.iter().zip(plain) {
                    assert!((f64::from(numbers(row)[column]) - expected).abs() <= 1e-5 * expected);
                }
            }
        }
    }
}
