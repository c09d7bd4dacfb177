//! Edge correctness, ICS and S3, as Saraph and Milenković (2014) define them.

use rayon::prelude::*;

use crate::align::Summary;
use crate::align::problem::{Matching, Problem};
use crate::graph::NodeId;

/// A summary with `matched` and the edge scores filled in.
pub fn edge_scores(problem: &Problem, matching: &Matching, directed: bool) -> Summary {
    let count = |source: NodeId| {
        let target = matching.target(source)?;
        let earlier = problem.sides[1].neighbours(target).iter().take_while(|&&other| other < target);
        let mut counts = [0, 0, earlier.filter(|&&other| matching.is_matched(1, other)).count() as u64];
        for (.., [a, b]) in problem.conserved_among(matching, source, target, source) {
            counts[0] += 1;
            counts[1] +=
                u64::from(a.outgoing().min(b.outgoing()) > 0) + u64::from(a.incoming().min(b.incoming()) > 0);
        }
        Some(counts)
    };
    let counts = problem.sides[0].adjacency.nodes().into_par_iter().filter_map(count);
    let [conserved, arcs, in_target] =
        counts.reduce(|| [0; 3], |a, b| std::array::from_fn(|at| a[at] + b[at]));
    Summary {
        conserved_arcs: directed.then_some(arcs),
        ..from_counts(problem, matching, conserved, in_target)
    }
}

/// The same from the conserved edges and the target's edges among matched nodes.
pub fn from_counts(problem: &Problem, matching: &Matching, conserved: u64, in_target: u64) -> Summary {
    let (share_of, in_source) =
        (|edges: u64| conserved as f64 / edges.max(1) as f64, problem.edges()[0] as u64);
    Summary {
        matched: matching.len() as u64,
        conserved_edges: conserved,
        edge_correctness: share_of(in_source),
        ics: share_of(in_target),
        s3: share_of(in_source + in_target - conserved),
        ..Summary::default()
    }
}
