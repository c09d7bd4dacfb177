//! The bodies of requests, for the spec. `job_request` reads them, without copying their graphs.

use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use crate::job::{ReadOptions, Settings};
use crate::store::Annotations;

/// A file, plain or gzipped.
#[derive(Serialize, ToSchema)]
#[schema(value_type = String, format = Binary, example = "ada,bea\nbea,cyd\n")]
pub struct File(Vec<u8>);

/// A stored graph's id, or a graph inline.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
#[expect(dead_code)]
enum GraphInput {
    Id(String),
    Inline(InlineGraph),
}

/// A graph as its edges.
#[derive(Serialize, ToSchema)]
struct InlineGraph {
    /// `[from, to]`, `[from, to, weight]` or `[from, to, weight, type]` rows. A weight may be null.
    #[schema(example = json!([["ada", "bea"], ["bea", "cyd"]]))]
    edges: Vec<Vec<Value>>,
    /// Nodes that may have no edge.
    #[schema(example = json!(["dan"]))]
    nodes: Option<Vec<String>>,
    /// Whether each edge is an arc from its first node to its second. False by default.
    #[schema(example = false)]
    directed: Option<bool>,
}

/// A job in JSON.
#[derive(ToSchema)]
#[expect(dead_code)]
#[schema(as = JobRequest)]
pub struct JobJson {
    /// The graph whose nodes are to be found. Needed unless `based_on` is given.
    source: Option<GraphInput>,
    /// The graph to find them in. Needed unless `based_on` is given.
    target: Option<GraphInput>,
    /// A finished job's id. Its graphs, tables and options carry over. Other fields replace them, but
    /// `seeds` are added to its own.
    #[schema(example = "01a2f3c4-6c7e-7f90-8b1c-2d3e4f5a6b7c")]
    based_on: Option<String>,
    /// The right `[source, target]` pairs, used for `evaluation` and for nothing else.
    #[schema(example = json!([["ada", "n17"]]))]
    truth: Option<Vec<Vec<String>>>,
    /// `[source, target]` pairs known to be right, which stay fixed.
    #[schema(example = json!([["ada", "n17"]]))]
    seeds: Option<Vec<Vec<String>>>,
    /// `[source, target]` pairs that may be wrong, such as another tool's result. The search begins there.
    #[schema(example = json!([["bea", "n4"]]))]
    start: Option<Vec<Vec<String>>>,
    /// `[source, target, score]` rows, such as BLAST scores: evidence, not constraints.
    #[schema(example = json!([["bea", "n4", 0.8]]))]
    prior: Option<Vec<Vec<Value>>>,
    /// `[node, label]` rows. Nodes match only within a label; a blank one forbids nothing.
    #[schema(example = json!([["ada", "person"]]))]
    source_labels: Option<Vec<Vec<Option<String>>>>,
    /// The same for the target.
    #[schema(example = json!([["n17", "person"]]))]
    target_labels: Option<Vec<Vec<Option<String>>>>,
    /// `[node, value, …]` rows: evidence. A value is a number, a category, free text or null.
    #[schema(example = json!([["ada", 0.5, "red"]]))]
    source_features: Option<Vec<Vec<Value>>>,
    /// The same for the target, with the same columns.
    #[schema(example = json!([["n17", 0.4, "red"]]))]
    target_features: Option<Vec<Vec<Value>>>,
    #[serde(flatten)]
    #[schema(inline)]
    settings: Settings,
    #[serde(flatten)]
    #[schema(inline)]
    read_options: ReadOptions,
    #[serde(flatten)]
    #[schema(inline)]
    annotations: Annotations,
}

/// A job as a form.
#[derive(ToSchema)]
#[expect(dead_code)]
pub struct JobForm {
    /// The graph whose nodes are to be found: a file, or a stored graph's id.
    source: Option<File>,
    /// The graph to find them in: a file, or a stored graph's id.
    target: Option<File>,
    /// A finished job's id. Its graphs, tables and options carry over. Other fields replace them, but
    /// `seeds` are added to its own.
    #[schema(example = "01a2f3c4-6c7e-7f90-8b1c-2d3e4f5a6b7c")]
    based_on: Option<String>,
    /// The right pairs, used for `evaluation` and for nothing else.
    truth: Option<File>,
    /// Pairs known to be right, which stay fixed. A job's matches file is accepted as it is.
    seeds: Option<File>,
    /// Pairs that may be wrong, such as another tool's result. The search begins there.
    start: Option<File>,
    /// Rows of source, target and score, such as BLAST scores: evidence, not constraints.
    prior: Option<File>,
    /// Rows of node and label. Nodes match only within a label; a blank one forbids nothing.
    source_labels: Option<File>,
    /// The same for the target.
    target_labels: Option<File>,
    /// Rows of a node and its numbers, categories or text: evidence.
    source_features: Option<File>,
    /// The same for the target, with the same columns.
    target_features: Option<File>,
    #[serde(flatten)]
    #[schema(inline)]
    settings: Settings,
    #[serde(flatten)]
    #[schema(inline)]
    read_options: ReadOptions,
    #[serde(flatten)]
    #[schema(inline)]
    annotations: Annotations,
}
