//! The options, declared once for JSON, multipart, the spec and the command line.

use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::align::{self, Options, Plan};

/// How to align: `auto`, or the paper's `fast` and `optimal`, which need quadratic memory. `given`
/// scores `start` as it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema, ValueEnum)]
#[serde(rename_all = "snake_case")]
#[schema(example = "auto")]
pub enum Method {
    Auto,
    Fast,
    Optimal,
    Given,
}

/// What the search maximises: the number of right matches, or a score of the edges. `weight_overlap` is
/// the sum over arcs of the lesser weight. All but `accuracy` match every node of the smaller graph.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema, ValueEnum)]
#[serde(rename_all = "snake_case")]
#[value(rename_all = "snake_case")]
#[schema(example = "accuracy")]
pub enum Objective {
    Accuracy,
    S3,
    EdgeCorrectness,
    WeightOverlap,
}

/// The paper's three diffusion matrices.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema, ValueEnum)]
#[serde(rename_all = "snake_case")]
#[value(rename_all = "snake_case")]
#[schema(example = "self_loop")]
pub enum Diffusion {
    SelfLoop,
    Symmetric,
    RandomWalk,
}

/// A job's options. What is left out is chosen from the graphs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema, Args)]
#[command(next_help_heading = "Method", about = None, long_about = None)]
pub struct Settings {
    /// `auto` by default. `fast` and `optimal` are the paper's methods, and `given` scores `start` as it is.
    #[arg(long)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<Method>,
    /// `accuracy` by default. The others match every node of the smaller graph, and use all of a time limit.
    #[arg(long)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub objective: Option<Objective>,
    /// From 0 to 1: the prior's share of an objective other than `accuracy`.
    #[arg(long, value_name = "SHARE")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(example = 0.5)]
    pub prior_weight: Option<f64>,
    /// The same graphs, options and seed give the same matches. 0 by default.
    #[arg(long, value_name = "N")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(example = 0)]
    pub random_seed: Option<u64>,
    /// End after this long with the best alignment so far, and say so in the summary.
    #[arg(long, value_name = "SECONDS")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(example = 60.0)]
    pub time_limit_seconds: Option<f64>,
    /// Use the edges' directions; by default, when both graphs have them. Graph files that come
    /// with the job are then read as directed.
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(example = false)]
    pub directed: Option<bool>,
    /// Use the edges' weights; by default, when both graphs have them.
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(example = false)]
    pub weighted: Option<bool>,
    /// Use the edges' types; by default, when both graphs have them.
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(example = false)]
    pub typed: Option<bool>,
    /// Use the node attributes that both graph files hold; by default, unless features are given.
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(example = true)]
    pub use_attributes: Option<bool>,
    /// Take the likeness of the nodes' own names as evidence. Off by default.
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(example = false)]
    pub compare_names: Option<bool>,
    /// Take nodes with equal names as seeds, for two versions of one graph. Given seeds win.
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(example = false)]
    pub seed_equal_names: Option<bool>,
    /// For `fast` and `optimal`: the paper's T, the number of diffusion steps.
    #[arg(long, value_name = "T")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(example = 5)]
    pub steps: Option<u32>,
    /// For `fast` and `optimal`: the paper's K, the anchors that an iteration adds.
    #[arg(long, value_name = "K")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(example = 20)]
    pub batch: Option<u32>,
    /// For `fast` and `optimal`: the anchors that the first iteration adds.
    #[arg(long, value_name = "K")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(example = 20)]
    pub first_batch: Option<u32>,
    /// For `fast` and `optimal`: the degree that an anchor of the first iteration needs.
    #[arg(long, value_name = "N")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(example = 6)]
    pub min_degree: Option<u32>,
    /// For `fast` and `optimal`: scale each node's row of heat to unit length.
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(example = true)]
    pub normalize: Option<bool>,
    /// For `fast` and `optimal`: the diffusion matrix.
    #[arg(long)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diffusion: Option<Diffusion>,
}

impl Settings {
    pub fn to_options(&self) -> Options {
        Options {
            method: match self.method.unwrap_or(Method::Auto) {
                Method::Auto => align::Method::Auto,
                Method::Fast => align::Method::Fast,
                Method::Optimal => align::Method::Optimal,
                Method::Given => align::Method::Given,
            },
            objective: match self.objective.unwrap_or(Objective::Accuracy) {
                Objective::Accuracy => align::Objective::Accuracy,
                Objective::S3 => align::Objective::S3,
                Objective::EdgeCorrectness => align::Objective::EdgeCorrectness,
                Objective::WeightOverlap => align::Objective::WeightOverlap,
            },
            prior_weight: self.prior_weight,
            steps: self.steps,
            batch: self.batch,
            first_batch: self.first_batch,
            min_degree: self.min_degree,
            normalize: self.normalize,
            diffusion: self.diffusion.map(|diffusion| match diffusion {
                Diffusion::SelfLoop => align::Diffusion::SelfLoop,
                Diffusion::Symmetric => align::Diffusion::Symmetric,
                Diffusion::RandomWalk => align::Diffusion::RandomWalk,
            }),
            random_seed: self.random_seed.unwrap_or_default(),
            time_limit_seconds: self.time_limit_seconds,
            directed: self.directed,
            weighted: self.weighted,
            typed: self.typed,
            use_attributes: self.use_attributes,
            compare_names: self.compare_names == Some(true),
        }
    }

    /// These options, and an earlier job's where they leave a gap. A setting goes with the method
    /// or objective that it belongs to, and a time limit of 0 lifts the earlier one.
    pub fn or(&self, earlier: &Self) -> Self {
        let method = self.method.or(earlier.method);
        let objective = self.objective.or(earlier.objective);
        let paper = if matches!(method, Some(Method::Fast | Method::Optimal)) { earlier } else { self };
        let weighed =
            if objective.is_some_and(|chosen| chosen != Objective::Accuracy) { earlier } else { self };
        Self {
            method,
            objective,
            prior_weight: self.prior_weight.or(weighed.prior_weight),
            random_seed: self.random_seed.or(earlier.random_seed),
            time_limit_seconds: self
                .time_limit_seconds
                .or(earlier.time_limit_seconds)
                .filter(|&seconds| seconds != 0.0),
            directed: self.directed.or(earlier.directed),
            weighted: self.weighted.or(earlier.weighted),
            typed: self.typed.or(earlier.typed),
            use_attributes: self.use_attributes.or(earlier.use_attributes),
            compare_names: self.compare_names.or(earlier.compare_names),
            seed_equal_names: self.seed_equal_names.or(earlier.seed_equal_names),
            steps: self.steps.or(paper.steps),
            batch: self.batch.or(paper.batch),
            first_batch: self.first_batch.or(paper.first_batch),
            min_degree: self.min_degree.or(paper.min_degree),
            normalize: self.normalize.or(paper.normalize),
            diffusion: self.diffusion.or(paper.diffusion),
        }
    }

    /// The values that the job uses.
    pub(super) fn filled_in(&self, plan: &Plan) -> Self {
        Self {
            method: self.method.or(Some(Method::Auto)),
            objective: self.objective.or(Some(Objective::Accuracy)),
            prior_weight: self.prior_weight,
            random_seed: Some(plan.random_seed),
            time_limit_seconds: plan.time_limit_seconds,
            directed: Some(plan.directed),
            weighted: Some(plan.weighted),
            typed: Some(plan.typed),
            use_attributes: Some(plan.use_attributes),
            compare_names: self.compare_names.or(Some(false)),
            seed_equal_names: self.seed_equal_names.or(Some(false)),
            steps: plan.paper.map(|paper| paper.steps),
            batch: plan.paper.map(|paper| paper.batch),
            first_batch: plan.paper.map(|paper| paper.first_batch),
            min_degree: plan.paper.map(|paper| paper.min_degree),
            normalize: plan.paper.map(|paper| paper.normalize),
            diffusion: plan.paper.map(|paper| match paper.diffusion {
                align::Diffusion::SelfLoop => Diffusion::SelfLoop,
                align::Diffusion::Symmetric => Diffusion::Symmetric,
                align::Diffusion::RandomWalk => Diffusion::RandomWalk,
            }),
        }
    }
}
