//! The scores of a finished job, as users read them.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Evidence;
use crate::align::{self, Alignment};
use crate::graph::NodeId;

const HISTOGRAM_BINS: usize = 10;
const VERSION: u32 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Stored")]
pub struct Report {
    version: u32,
    pub summary: Summary,
    pub evaluation: Option<Evaluation>,
}

/// A report as any release stored it.
#[derive(Deserialize)]
struct Stored {
    /// Release 0.1 wrote none.
    version: Option<u32>,
    summary: Summary,
    evaluation: Option<Evaluation>,
}

impl From<Stored> for Report {
    fn from(Stored { version, mut summary, evaluation }: Stored) -> Self {
        // The S3 of 0.1 left out the edges of unmatched source nodes. The other two scores give back
        // the counts that the standard one needs.
        if version.is_none() && summary.conserved_edges > 0 {
            let conserved = summary.conserved_edges as f64;
            let [source, target] =
                [summary.edge_correctness, summary.ics].map(|share| (conserved / share).round());
            summary.s3 = rounded(conserved / (source + target - conserved));
        }
        Self { version: VERSION, summary, evaluation }
    }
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
    /// If the job uses directions: source arcs whose ends' partners have an arc the same way.
    #[schema(example = 4100)]
    pub conserved_arcs: Option<u64>,
    /// Conserved edges over the source's edges.
    #[schema(example = 0.9)]
    pub edge_correctness: f64,
    /// Induced conserved structure: conserved edges over the target's edges among matched nodes.
    #[schema(example = 0.9)]
    pub ics: f64,
    /// Symmetric substructure score: conserved edges over the source's edges and the target's among
    /// matched nodes, with each conserved edge counted once.
    #[schema(example = 0.82)]
    pub s3: f64,
    /// The value of the job's `objective`, unless that is `accuracy`.
    #[schema(example = 0.82)]
    pub objective_value: Option<f64>,
    /// The paper's bound on accuracy, from colour refinement.
    #[schema(example = 0.992)]
    pub upper_bound: f64,
    /// The share of the matches that are expected to be right. A seed counts only as far as the graphs
    /// bear it out.
    #[schema(example = 0.96)]
    pub expected_accuracy: f64,
    /// False when the graphs gave too little to go on.
    #[schema(example = true)]
    pub reliable: bool,
    /// Why the result is not reliable, as a stable code: `unrelated`, `seeds_contradicted`, `ambiguous`,
    /// `symmetric`, `noisy`, `outscored` or `unchecked`. Later releases may add others.
    #[schema(value_type = Option<String>, example = "ambiguous")]
    pub doubt: Option<align::Doubt>,
    /// Why the result is not reliable, and what would help.
    #[schema(example = "Give a few pairs that you know as seeds.")]
    pub advice: Option<String>,
    /// True when `time_limit_seconds` ended the search, and this is the best alignment so far.
    #[schema(example = false)]
    pub time_limit_reached: bool,
    /// Matches by confidence, in ten bins: from 0 to below 0.1, and so on; the last includes 1.
    #[schema(example = json!([0, 0, 0, 6, 0, 28, 0, 1, 5, 960]))]
    pub confidence_histogram: Vec<u64>,
    /// What each table, column and kind of edge data was found to be worth.
    #[serde(default)]
    #[schema(required)]
    pub evidence: Vec<EvidenceWorth>,
}

/// What one kind of evidence tells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct EvidenceWorth {
    /// A table, a column or a kind of edge data.
    #[schema(example = "prior")]
    pub name: String,
    /// What it tells of a node's partner, on average. Each bit halves the candidates.
    #[schema(example = 2.5)]
    pub bits_per_match: f64,
}

/// How the alignment compares with the job's `truth`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Evaluation {
    #[serde(flatten)]
    #[schema(inline)]
    pub all: Hits,
    /// The same over the true pairs whose source is no seed. Null if the job has no seeds or no such pairs.
    pub without_seeds: Option<Hits>,
}

/// How many of the true pairs were found.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Hits {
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

impl Hits {
    fn of(alignment: &Alignment, truth: &[(NodeId, NodeId)]) -> Option<Self> {
        (!truth.is_empty()).then(|| {
            let align::Evaluation { hits_at_1, hits_at_5, mrr, .. } = align::evaluate(alignment, truth);
            Self { hits_at_1: rounded(hits_at_1), hits_at_5: rounded(hits_at_5), mrr: rounded(mrr) }
        })
    }
}

impl Report {
    pub(super) fn new(alignment: &Alignment, Evidence { truth, knowledge, .. }: &Evidence) -> Self {
        let mut confidence_histogram = vec![0; HISTOGRAM_BINS];
        for (source, _) in alignment.matches() {
            // Compared as the confidence filters compare, so that a bin counts the rows that they list.
            let confidence = alignment.confidence[source as usize];
            let reached = |bin: &usize| confidence >= *bin as f32 / HISTOGRAM_BINS as f32;
            confidence_histogram[(1..HISTOGRAM_BINS).filter(reached).count()] += 1;
        }
        let scores = &alignment.summary;
        let worth = |worth: &align::EvidenceWorth| EvidenceWorth {
            name: worth.name.clone(),
            bits_per_match: rounded(worth.bits_per_match),
        };
        let summary = Summary {
            matched: scores.matched,
            conserved_edges: scores.conserved_edges,
            conserved_arcs: scores.conserved_arcs,
            edge_correctness: rounded(scores.edge_correctness),
            ics: rounded(scores.ics),
            s3: rounded(scores.s3),
            objective_value: scores.objective_value.map(rounded),
            upper_bound: rounded(scores.upper_bound),
            expected_accuracy: rounded(scores.expected_accuracy),
            reliable: scores.reliable,
            doubt: scores.doubt,
            advice: scores.advice.clone(),
            time_limit_reached: scores.time_limit_reached,
            confidence_histogram,
            evidence: scores
                .evidence
                .iter()
                .map(worth)
                .filter(|worth| worth.bits_per_match.is_finite())
                .collect(),
        };
        let evaluation = Hits::of(alignment, truth).map(|all| {
            let mut is_seed = vec![false; alignment.partner.len()];
            knowledge.seeds.iter().for_each(|&(source, _)| is_seed[source as usize] = true);
            let others: Vec<_> =
                truth.iter().copied().filter(|&(source, _)| !is_seed[source as usize]).collect();
            Evaluation {
                all,
                without_seeds: Hits::of(alignment, &others).filter(|_| !knowledge.seeds.is_empty()),
            }
        });
        Self { version: VERSION, summary, evaluation }
    }
}

/// Ten decimals tell one edge in a hundred million, and come back from stored JSON bit for bit.
fn rounded(share: f64) -> f64 {
    (share * 1e10).round() / 1e10
}
