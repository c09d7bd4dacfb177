//! The rows of a result's lists, for the spec. `job::rows` writes them, and a test holds the two together.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::job::rows::Change;

/// One of a job's two graphs.
#[derive(Clone, Copy, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(example = "source")]
pub enum Side {
    Source,
    Target,
}

/// A source node and its partner.
#[derive(Serialize, ToSchema)]
pub struct Match {
    /// The source node's name.
    #[schema(example = "ada")]
    source: String,
    /// The target node's name.
    #[schema(example = "n17")]
    target: String,
    /// The probability that the match is right.
    #[schema(example = 0.98)]
    confidence: f32,
    /// The iteration that last made the match.
    #[schema(example = 3)]
    iteration: u32,
}

/// A node with no partner.
#[derive(Serialize, ToSchema)]
pub struct UnmatchedNode {
    /// The graph that it is in.
    graph: Side,
    /// Its name.
    #[schema(example = "zed")]
    node: String,
}

/// A possible partner of a source node.
#[derive(Serialize, ToSchema)]
pub struct Candidate {
    /// The source node's name.
    #[schema(example = "ada")]
    source: String,
    /// The target node's name.
    #[schema(example = "n17")]
    target: String,
    /// From 1, which for a matched node is its partner.
    #[schema(example = 1)]
    rank: u32,
    /// From 0 to 1; higher is likelier.
    #[schema(example = 0.98)]
    score: f32,
}

/// A node that structure cannot tell from some others of its graph.
#[derive(Serialize, ToSchema)]
pub struct InterchangeableNode {
    /// The graph that it is in.
    graph: Side,
    /// Its name.
    #[schema(example = "bea")]
    node: String,
    /// The first node of its group. Nodes of one graph and group are interchangeable.
    #[schema(example = "ada")]
    group: String,
}

/// An edge that one graph lacks, or has with another type or weight.
#[derive(Serialize, ToSchema)]
pub struct DifferingEdge {
    /// The graph that has the edge; null if both have it.
    only_in: Option<Side>,
    /// One end, by its name in that graph, or else in the source. In a directed job the arc starts here.
    #[schema(example = "ada")]
    from: String,
    /// The other end.
    #[schema(example = "zed")]
    to: String,
    /// The partner of `from` in the other graph, if it has one.
    #[schema(example = "n17")]
    from_partner: Option<String>,
    /// The partner of `to` in the other graph, if it has one.
    #[schema(example = "n4")]
    to_partner: Option<String>,
    /// How it differs.
    change: Change,
    /// Its type in the source. An edge that only one graph has gives all of its types, joined by `|`.
    #[schema(example = "single")]
    source_type: Option<String>,
    /// Its type in the target.
    #[schema(example = "double")]
    target_type: Option<String>,
    /// Its weight in the source.
    #[schema(example = 2.0)]
    source_weight: Option<f32>,
    /// Its weight in the target.
    #[schema(example = 50.0)]
    target_weight: Option<f32>,
}

/// A pair that an iteration added or withdrew.
#[derive(Serialize, ToSchema)]
pub struct Anchor {
    /// `removed` or `added`.
    #[schema(example = "added")]
    change: String,
    /// The source node's name.
    #[schema(example = "ada")]
    source: String,
    /// The target node's name.
    #[schema(example = "n17")]
    target: String,
}

/// A source node whose true partner is worth looking up.
#[derive(Serialize, ToSchema)]
pub struct Question {
    /// The source node's name.
    #[schema(example = "ada")]
    source: String,
    /// Its present partner, if it has one.
    #[schema(example = "n17")]
    target: Option<String>,
    /// The probability that this partner is right.
    #[schema(example = 0.5)]
    confidence: f32,
    /// About how many other matches the answer would settle.
    #[schema(example = 180)]
    settles: u32,
}

/// One match of a set that could change together.
#[derive(Serialize, ToSchema)]
pub struct AmbiguousMatch {
    /// The set's number, from 1.
    #[schema(example = 1)]
    ambiguity: u32,
    /// The matches in the set.
    #[schema(example = 180)]
    size: u32,
    /// The probability that the set's alternative is right.
    #[schema(example = 0.45)]
    probability: f32,
    /// The source node's name.
    #[schema(example = "ada")]
    source: String,
    /// Its present partner, if it has one.
    #[schema(example = "n17")]
    target: Option<String>,
    /// Its partner in the alternative, if it has one.
    #[schema(example = "n4")]
    alternative: Option<String>,
}

/// A seed that the graphs contradict.
#[derive(Serialize, ToSchema)]
pub struct SuspectSeed {
    /// The source node's name.
    #[schema(example = "ada")]
    source: String,
    /// The target node's name.
    #[schema(example = "n4")]
    target: String,
    /// The probability that the seed is right.
    #[schema(example = 0.02)]
    confidence: f32,
    /// A target that the graphs favour instead, if there is one.
    #[schema(example = "n17")]
    better_target: Option<String>,
}

/// Two edge types that were found to correspond.
#[derive(Serialize, ToSchema)]
pub struct TypeMatch {
    /// The type's name in the source.
    #[schema(example = "born_in")]
    source_type: String,
    /// The type's name in the target.
    #[schema(example = "birthplace")]
    target_type: String,
    /// The conserved edges that have both.
    #[schema(example = 412)]
    edges: u64,
    /// Their share of the source type's conserved edges.
    #[schema(example = 0.97)]
    share: f32,
}
