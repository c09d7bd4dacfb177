//! Soft anchors that can be withdrawn.

use super::run::Run;
use super::side::Side;
use super::{Candidates, Error, Knowledge, Shape};
use crate::graph::NO_NODE;

/// Leaves the matches in `run`, and returns the ranked candidates.
pub(super) fn align(
    [source, target]: [&Side; 2],
    _knowledge: &Knowledge,
    run: &mut Run,
) -> Result<Candidates, Error> {
    let partner: Vec<_> = source
        .adjacency
        .nodes()
        .map(|u| if target.adjacency.nodes().contains(&u) { u } else { NO_NODE })
        .collect();
    run.record("seed", &partner)?;
    let mut candidates = Candidates::default();
    for &v in &partner {
        candidates.push_row((v != NO_NODE).then_some((v, 1.0)));
    }
    Ok(candidates)
}

/// Peak bytes, and seconds on one core.
pub(super) fn cost([source, target]: [Shape; 2], _knowledge: &Knowledge) -> (u64, f64) {
    let (nodes, edges) = (source.nodes + target.nodes, source.edges + target.edges);
    (
        (300 * nodes + 40 * edges) as u64 + 60 * (source.nodes.min(2000) * target.nodes.min(2000)) as u64,
        edges as f64 * 2e-6,
    )
}
