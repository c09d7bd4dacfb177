//! An inverted file (Sivic and Zisserman, 2003): nearest neighbours without comparing all pairs.
//!
//! Some sources serve as pivots. Each source joins the cell of its nearest pivot, and each target the cells
//! of its several nearest, so that two nodes that are alike nearly always meet in one.

use rayon::prelude::*;

use super::nearest::{BATCH, Nodes, SHORTLIST, nearest};
use super::vectors::Embeddings;
use crate::align::budget::Budget;
use crate::align::lists::Lists;
use crate::graph::NodeId;

/// For each cell, the places of its sources, and its targets.
pub fn cells(
    embeddings: &Embeddings,
    [sources, targets]: [&[NodeId]; 2],
    budget: &Budget,
) -> [Lists<u32>; 2] {
    // With this many, finding the cells and searching them cost the same.
    let count = (SHORTLIST * sources.len()).isqrt().max(1);
    let pivots: Vec<NodeId> = sources.iter().copied().step_by(sources.len().div_ceil(count).max(1)).collect();
    let nearest_cells = |(side, nodes): Nodes, kept: usize| {
        let of_batch = |batch: &[NodeId]| {
            let cell = |pivot: NodeId| pivots.partition_point(|&other| other < pivot) as u32;
            let found =
                nearest(embeddings, (side, batch), (0, if budget.must_stop() { &[] } else { &pivots }));
            Lists::new(found.into_iter().map(|pivots| pivots.into_iter().take(kept).map(cell)))
        };
        let mut all = Lists::default();
        nodes
            .par_chunks(BATCH)
            .map(of_batch)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|part| all.append(part));
        all
    };
    budget.charge((sources.len() + targets.len()) * (pivots.len() / 2 + 1000));
    let grouped = |cells: Lists<u32>, item: &dyn Fn(usize) -> u32| {
        let items =
            cells.iter().enumerate().flat_map(|(at, cells)| cells.iter().map(move |&cell| (cell, item(at))));
        Lists::grouped(pivots.len(), items)
    };
    [
        grouped(nearest_cells((0, sources), 1), &|at| at as u32),
        grouped(nearest_cells((1, targets), SHORTLIST), &|at| targets[at]),
    ]
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use super::super::vectors::Embedding;
    use super::*;
    use crate::align::Unobserved;

    #[test]
    fn a_node_meets_its_noisy_copy_and_few_others() {
        let mut rng = fastrand::Rng::with_seed(0);
        let embedding =
            |entries: [f32; _]| Embedding { entries, norm_squared: entries.iter().map(|x| x * x).sum() };
        let sources: Vec<_> = (0..4000).map(|_| embedding(from_fn(|_| rng.f32() - 0.5))).collect();
        let copies =
            sources.iter().map(|own| embedding(own.entries.map(|x| x + (rng.f32() - 0.5) / 2.0))).collect();
        let nodes = Vec::from_iter(0..4000);
        let [places, targets] =
            cells(&Embeddings([sources, copies]), [&nodes, &nodes], &Budget::new(&Unobserved, None));
        let cells = || places.iter().zip(targets.iter());
        let met: usize =
            cells().map(|(own, others)| own.iter().filter(|at| others.contains(at)).count()).sum();
        let compared: usize = cells().map(|(own, others)| own.len() * others.len()).sum();
        assert!(met > 3800 && compared < 4000 * 400, "{met} met in {compared} comparisons");
    }
}
