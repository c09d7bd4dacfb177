//! From a method's anchors to the result, in the user's numbering.

use super::run::Run;
use super::side::Side;
use super::{Alignment, Candidates, Error, scores};
use crate::graph::NO_NODE;

pub(super) fn finish([source, target]: [&Side; 2], ranked: Candidates, run: Run) -> Result<Alignment, Error> {
    let summary = scores::edge_scores(&source.adjacency, &target.adjacency, &run.partner);
    let ranks = || source.rank.iter().map(|&node| node as usize);
    let original = |node| if node == NO_NODE { node } else { target.original[node as usize] };
    let mut candidates = Candidates::default();
    for &node in &source.rank {
        candidates.push_row(ranked.row(node).map(|(v, score)| (original(v), score)));
    }
    Ok(Alignment {
        partner: ranks().map(|node| original(run.partner[node])).collect(),
        confidence: ranks().map(|_| 0.0).collect(),
        iteration: ranks().map(|node| run.matched_in[node]).collect(),
        candidates,
        classes: [source, target].map(|side| side.adjacency.nodes().collect()),
        summary: super::Summary { time_limit_reached: run.time_limit_reached, ..summary },
    })
}
