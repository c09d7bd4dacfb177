//! The options, declared once for JSON, multipart, the spec and the command line.

use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::align::{self, Options, Plan};
use crate::formats::Hints;

/// How to align: `auto`, or the paper's `fast` and `optimal`, which need quadratic memory.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema, ValueEnum)]
#[serde(rename_all = "snake_case")]
#[schema(example = "auto")]
pub enum Method {
    Auto,
    Fast,
    Optimal,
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
    /// `auto` by default. `fast` and `optimal` are the paper's methods.
    #[arg(long)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<Method>,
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
            },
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
            ..Options::default()
        }
    }

    /// The values that the job uses.
    pub fn filled_in(&self, plan: &Plan) -> Self {
        Self {
            method: self.method.or(Some(Method::Auto)),
            random_seed: Some(plan.random_seed),
            time_limit_seconds: plan.time_limit_seconds,
            directed: Some(plan.directed),
            weighted: Some(plan.weighted),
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

/// How to read a graph file, where its content leaves a doubt.
#[derive(Clone, Debug, Default, Deserialize, ToSchema, IntoParams, Args)]
#[into_params(parameter_in = Query)]
#[command(next_help_heading = "Reading the graphs", about = None, long_about = None)]
pub struct ReadOptions {
    /// The graph file's format. By default it is recognised from the content.
    #[arg(long, value_parser = crate::formats::FORMAT_NAMES.to_vec())]
    #[schema(example = "edgelist")]
    #[param(example = "edgelist")]
    pub format: Option<String>,
    /// Whether the first row names the columns.
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[schema(example = true)]
    #[param(example = true)]
    pub header: Option<bool>,
    /// The column of an edge's first end: its name, or its number from 1.
    #[arg(long, value_name = "COLUMN")]
    #[schema(example = "protein1")]
    #[param(example = "protein1")]
    pub source_column: Option<String>,
    /// The column of an edge's second end: its name, or its number from 1.
    #[arg(long, value_name = "COLUMN")]
    #[schema(example = "protein2")]
    #[param(example = "protein2")]
    pub target_column: Option<String>,
    /// The column of an edge's weight: its name, or its number from 1.
    #[arg(long, value_name = "COLUMN")]
    #[schema(example = "combined_score")]
    #[param(example = "combined_score")]
    pub weight_column: Option<String>,
}

impl ReadOptions {
    pub fn to_hints(&self, directed: Option<bool>) -> Hints {
        let Self { format, header, source_column, target_column, weight_column } = self.clone();
        Hints { format, directed, header, source_column, target_column, weight_column }
    }
}
