//! The scores of a finished job, as users read them.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::align::{self, Alignment};
use crate::graph::NodeId;

const HISTOGRAM_BINS: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub summary: Summary,
    pub evaluation: Option<Evaluation>,
}

/// How good the alignment is, judged from the graphs alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Summary {
    /// The number of matches.
    #[schema(example = 1000)]
    pub matched: u64,
    /// Source edges whose ends' partners are connected too.
    #[schema(example = 4154)]
    pub conserved_edges: u64,
    /// Conserved edges over the source's edges.
    #[schema(example = 0.9)]
    pub edge_correctness: f64,
    /// Induced conserved structure: conserved edges over the target's edges among matched nodes.
    #[schema(example = 0.9)]
    pub ics: f64,
    /// Symmetric substructure score: conserved edges over the edges of either graph.
    #[schema(example = 0.82)]
    pub s3: f64,
    /// The paper's bound on accuracy, from colour refinement.
    #[schema(example = 0.992)]
    pub upper_bound: f64,
    /// The mean confidence of the matches.
    #[schema(example = 0.96)]
    pub expected_accuracy: f64,
    /// False when the graphs gave too little to go on.
    #[schema(example = true)]
    pub reliable: bool,
    /// Why the result is not reliable, and what would help.
    #[schema(example = "Give a few pairs that you know as seeds.")]
    pub advice: Option<String>,
    /// True when `time_limit_seconds` ended the search, and this is the best alignment so far.
    #[schema(example = false)]
    pub time_limit_reached: bool,
    /// Matches by confidence, in ten bins: from 0 to below 0.1, and so on; the last includes 1.
    #[schema(example = json!([0, 0, 0, 6, 0, 28, 0, 1, 5, 960]))]
    pub confidence_histogram: Vec<u64>,
}

/// How the alignment compares with the job's `truth`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Evaluation {
    /// The share of true pairs that are matches.
    #[schema(example = 0.97)]
    pub hits_at_1: f64,
    /// The share of true pairs whose target is among the source's first five candidates.
    #[schema(example = 0.99)]
    pub hits_at_5: f64,
    /// The mean of one over the true target's rank among the candidates.
    #[schema(example = 0.98)]
    pub mrr: f64,
}

impl Report {
    pub(super) fn new(alignment: &Alignment, truth: &[(NodeId, NodeId)]) -> Self {
        let mut confidence_histogram = vec![0; HISTOGRAM_BINS];
        for (source, _) in alignment.matches() {
            // Compared as the confidence filters compare, so that a bin counts the rows that they list.
            let confidence = alignment.confidence[source as usize];
            let reached = |bin: &usize| confidence >= *bin as f32 / HISTOGRAM_BINS as f32;
            confidence_histogram[(1..HISTOGRAM_BINS).filter(reached).count()] += 1;
        }
        let scores = &alignment.summary;
        let summary = Summary {
            matched: scores.matched,
            conserved_edges: scores.conserved_edges,
            edge_correctness: rounded(scores.edge_correctness),
            ics: rounded(scores.ics),
            s3: rounded(scores.s3),
            upper_bound: rounded(scores.upper_bound),
            expected_accuracy: rounded(scores.expected_accuracy),
            reliable: scores.reliable,
            advice: scores.advice.clone(),
            time_limit_reached: scores.time_limit_reached,
            confidence_histogram,
        };
        let evaluation = (!truth.is_empty()).then(|| {
            let align::Evaluation { hits_at_1, hits_at_5, mrr } = align::evaluate(alignment, truth);
            Evaluation { hits_at_1: rounded(hits_at_1), hits_at_5: rounded(hits_at_5), mrr: rounded(mrr) }
        });
        Self { summary, evaluation }
    }
}

/// Ten decimals tell one edge in a hundred million, and come back from stored JSON bit for bit.
fn rounded(share: f64) -> f64 {
    (share * 1e10).round() / 1e10
}
