//! Whether the graphs bear a set of pairs out, or a search could have found as much by chance.
//! One test serves for the whole matching, for a component and for the region around a node.

use rayon::prelude::*;

use crate::align::objective::Evidence;
use crate::align::params::P;
use crate::align::search::Scored;
use crate::graph::NodeId;

/// The probability that some pairs with this evidence for each are no chance fit.
pub fn of_set(per_match: f32, pairs: f32) -> f32 {
    1.0 / (1.0
        + (P.whole_slope * (P.null_evidence + P.evidence_scatter / pairs.max(1.0).sqrt() - per_match)).exp())
}

/// The same for the region around each source node, given that the whole is no chance fit.
pub fn of_regions(best: &Scored) -> Vec<f32> {
    let Scored { model, matching, overlaps, evidence } = best;
    let (side, components) = (model.problem.sides[0], &model.problem.components[0]);
    let of_pair = |source: NodeId| {
        Some(model.pair_evidence(source, matching.target(source)?, overlaps[source as usize]))
    };
    let mut of_component = vec![Evidence::default(); components.count()];
    let component = |node: NodeId| components.of_node[node as usize] as usize;
    for (node, own) in side.adjacency.nodes().filter_map(|node| Some((node, of_pair(node)?))) {
        of_component[component(node)] = of_component[component(node)] + own;
    }
    // A node with no partner counts against its region, as far as it could have had one.
    let unmatched = -P.unmatched_evidence * (model.problem.fewest_nodes() as f32 / side.len() as f32).powi(2);
    let own = |node| {
        of_pair(node)
            .map_or(unmatched, |own| own.share_of(&of_component[component(node)]) + own.surplus as f32)
    };
    // Where evidence is ample, a few steps suffice to show it.
    let steps = (P.region_steps as f32 * P.proven_evidence * 2.0 / evidence.given_seeds().max(1.0)) as usize;
    // Averaging over neighbours counts each node by its degree, so that is divided out first.
    let diffused = |value: &(dyn Fn(NodeId) -> f32 + Sync)| {
        let values = side
            .adjacency
            .nodes()
            .into_par_iter()
            .map(|node| value(node) / (1 + side.degree(node)) as f32)
            .collect();
        (0..steps.clamp(1, P.region_steps)).fold(values, |values: Vec<f32>, _| side.smoothed(&values))
    };
    let means = diffused(&own).into_iter().zip(diffused(&|_| 1.0)).map(|(sum, count)| sum / count);
    let trust: Vec<f32> =
        means.map(|mean| 1.0 / (1.0 + (P.evidence_slope * (P.even_evidence - mean)).exp())).collect();
    let usual = (matching.pairs().map(|pair| f64::from(trust[pair.0 as usize])).sum::<f64>()
        / evidence.pairs.max(1.0)) as f32;
    let at_least = |node: NodeId| {
        // A component that is conserved whole is as trustworthy as the rest, however little it has to show.
        let (within, edges) = (&of_component[component(node)], f64::from(components.size(node)[1]) / 2.0);
        match within.conserved >= edges - edges.sqrt() / 2.0 {
            true if 2.0 * within.pairs > evidence.pairs => 1.0,
            true => usual
                .max(P.sure * (evidence.conserved / model.problem.most_edges().max(1) as f64).powi(4) as f32),
            false => 0.0,
        }
    };
    (0..).zip(&trust).map(|(node, trust)| trust.max(at_least(node))).collect()
}
