//! What a user may set.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// Soft anchors that can be withdrawn, in about linear time.
    #[default]
    Auto,
    /// The paper's loop with nearest-neighbour matching.
    Fast,
    /// The paper's loop with a least-cost assignment.
    Optimal,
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
