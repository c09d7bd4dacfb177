//! Checks a job, fills in its defaults and estimates its cost, before any work is done.

use serde::{Deserialize, Serialize};

use super::{Knowledge, Method, Options, PaperSettings, auto, paper};
use crate::graph::Graph;

/// All that planning needs to know of a graph.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub nodes: usize,
    pub edges: usize,
    pub directed: bool,
    pub weighted: bool,
}

impl Shape {
    pub fn of(graph: &Graph) -> Self {
        Self {
            nodes: graph.node_count(),
            edges: graph.edge_count(),
            directed: graph.directions().is_some(),
            weighted: graph.weights().is_some(),
        }
    }
}

/// The values that a job uses, and what it will cost.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub method: Method,
    /// Set for `fast` and `optimal`.
    pub paper: Option<PaperSettings>,
    pub random_seed: u64,
    pub time_limit_seconds: Option<f64>,
    pub directed: bool,
    pub weighted: bool,
    /// Peak memory, both graphs included.
    pub memory_bytes: u64,
    /// Processor time on one core, good to about a factor of five.
    pub seconds: f64,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{field}: {message}")]
pub struct InvalidJob {
    /// The option or table at fault, by its name in the API.
    pub field: &'static str,
    pub message: String,
}

pub fn plan(
    source: Shape,
    target: Shape,
    options: &Options,
    knowledge: &Knowledge,
) -> Result<Plan, InvalidJob> {
    let shapes = [source, target];
    let paper = (options.method != Method::Auto).then(|| paper::settings(shapes, options)).transpose()?;
    let (memory_bytes, seconds) = match &paper {
        Some(settings) => paper::cost(shapes, options.method, settings),
        None => auto::cost(shapes, knowledge),
    };
    Ok(Plan {
        method: options.method,
        paper,
        random_seed: options.random_seed,
        time_limit_seconds: options.time_limit_seconds,
        directed: paper.is_none() && options.directed.unwrap_or(source.directed && target.directed),
        weighted: paper.is_none() && options.weighted.unwrap_or(source.weighted && target.weighted),
        memory_bytes,
        seconds,
    })
}
