//! What a user may set.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Method {
    /// Soft anchors that can be withdrawn, in about linear time.
    #[default]
    Auto,
    /// The paper's loop with nearest-neighbour matching.
    Fast,
    /// The paper's loop with a least-cost assignment.
    Optimal,
    /// No search: scores [`super::Knowledge::start`] as it is.
    Given,
}

/// What the search maximises.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Objective {
    /// The number of right matches to be expected. A node with no plausible partner stays unmatched.
    #[default]
    Accuracy,
    /// The symmetric substructure score. This and the next two match every node of the smaller graph.
    S3,
    /// The share of the source's edges that are conserved.
    EdgeCorrectness,
    /// The sum over arcs of the lesser of their two weights.
    WeightOverlap,
}

/// The paper's three diffusion matrices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Diffusion {
    /// `I + D^-½ A D^-½`
    #[default]
    SelfLoop,
    /// `D^-½ A D^-½`
    Symmetric,
    /// `D^-1 A`
    RandomWalk,
}

/// A job's options. What is left unset is chosen from the graphs; see [`super::Plan`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub method: Method,
    pub steps: Option<u32>,
    pub batch: Option<u32>,
    pub first_batch: Option<u32>,
    pub min_degree: Option<u32>,
    pub normalize: Option<bool>,
    pub diffusion: Option<Diffusion>,
    pub random_seed: u64,
    /// Ends with the best alignment so far.
    pub time_limit_seconds: Option<f64>,
    /// By default, used when both graphs are directed.
    pub directed: Option<bool>,
    /// By default, used when both graphs are weighted.
    pub weighted: Option<bool>,
    /// By default, used when both graphs have edge types.
    pub typed: Option<bool>,
    /// Whether the node attributes that both graphs hold are features. By default they are, unless features are given.
    pub use_attributes: Option<bool>,
    /// The nodes' own names are a text feature.
    pub compare_names: bool,
    pub objective: Objective,
    /// From 0 to 1: the prior's share of an objective other than accuracy.
    pub prior_weight: Option<f64>,
}

/// The settings of `fast` and `optimal`, with every default filled in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PaperSettings {
    /// The paper's T: diffusion steps.
    pub steps: u32,
    /// The paper's K: anchors added by an iteration.
    pub batch: u32,
    /// Anchors added by the first iteration.
    pub first_batch: u32,
    /// The degree that an anchor of the first iteration needs.
    pub min_degree: u32,
    /// Scale each node's heat from a batch to unit length.
    pub normalize: bool,
    pub diffusion: Diffusion,
}
