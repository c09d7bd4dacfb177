//! Another place for a small part of the source, by greedy percolation from one pair.
//!
//! Embeddings only break ties here, since in a small or dense part one lost edge moves them all.

use super::{PartialMap, differing_ends};
use crate::align::params::P;
use crate::align::problem::{Matching, Problem};
use crate::align::propose::embedding::EmbeddingIndex;
use crate::graph::NodeId;

/// Parts with more nodes, or with a node of higher degree, are found by their embeddings.
const MOST_NODES: usize = 60;
const MOST_DEGREE: usize = 16;
/// What a pair gets for each edge that it would conserve. Each that it would lose costs 1.
const WITNESS: f32 = 2.0;

/// The pairs that must move if `start` is taken, provided that they conserve about as many edges as in `best`.
pub fn grow(
    problem: &Problem,
    index: &EmbeddingIndex,
    best: &Matching,
    start: (NodeId, NodeId),
) -> Option<PartialMap> {
    let [sources, targets] = problem.sides;
    let (mut moved, mut own) = (PartialMap::new(), PartialMap::new());
    let (mut inner_edges, mut differing, mut usual) = (0, 0, 0);
    let mut merits = vec![(start, WITNESS)];
    while let Some(&(pair @ (source, target), _)) = merits
        .iter()
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .filter(|entry| entry.1 > 0.0 && moved.len() < MOST_NODES)
    {
        merits.retain(|(other, _)| other.0 != source && other.1 != target);
        // A node that stays is the part's border.
        let Some(partner) = best.target(source).filter(|&partner| partner != target) else { continue };
        usual += differing_ends(problem, (source, partner), &own);
        differing += differing_ends(problem, pair, &moved);
        inner_edges += moved.iter().filter(|other| sources.edge(source, other.0).is_some()).count();
        // Any two stretches of a sparse graph are alike as trees, so a large part must close cycles.
        if 4 * inner_edges + P.least_region < 5 * moved.len()
            || differing as f32 > P.symmetry_noise * (usual as f32 + P.safe_lead)
            || sources.degree(source).max(targets.degree(target)) > MOST_DEGREE
        {
            return None;
        }
        moved.push(pair);
        own.push((source, partner));
        for ((near, far), merit) in &mut merits {
            let (here, there) = (sources.edge(source, *near).is_some(), targets.edge(target, *far).is_some());
            *merit += if here && there { WITNESS } else { -f32::from(here || there) };
        }
        let known = merits.len();
        for &near in
            sources.neighbours(source).iter().filter(|&&near| moved.iter().all(|pair| pair.0 != near))
        {
            for &far in
                targets.neighbours(target).iter().filter(|&&far| moved.iter().all(|pair| pair.1 != far))
            {
                let stays = best.target(near) == Some(far);
                let may_move =
                    !problem.is_seed(near) && !problem.seeds.is_matched(1, far) && problem.allows(near, far);
                if (stays || may_move) && merits[..known].iter().all(|entry| entry.0 != (near, far)) {
                    let merit = WITNESS * (1.0 + f32::from(stays))
                        - differing_ends(problem, (near, far), &moved) as f32;
                    merits.push((
                        (near, far),
                        merit + P.symmetry_similarity * index.embeddings.similarity(near, far),
                    ));
                }
            }
        }
    }
    let conserved = |pairs: &PartialMap| {
        let image = |node| pairs.iter().find(|pair| pair.0 == node).map(|pair| pair.1).or(best.target(node));
        let edges =
            pairs.iter().flat_map(|&(u, v)| sources.neighbours(u).iter().map(move |&other| (v, other)));
        edges.filter_map(|(target, other)| targets.edge(target, image(other)?)).count() as f32
    };
    (conserved(&moved) >= P.symmetry_fit * conserved(&own)).then_some(moved)
}
