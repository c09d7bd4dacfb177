//! Checks a job, fills in its defaults and estimates its cost, before any work is done.

use serde::{Deserialize, Serialize};

use super::{Knowledge, Method, Objective, Options, PaperSettings, cost, paper};
use crate::graph::{Graph, NO_NODE, NodeId};

/// `fast` and `optimal` refuse a job past either limit on any machine: `auto` does it far sooner.
const MOST_QUADRATIC_BYTES: u64 = 16 << 30;
const MOST_QUADRATIC_SECONDS: f64 = 4.0 * 3600.0;

const SIDES: [&str; 2] = ["source", "target"];
const LABELS: [&str; 2] = ["source_labels", "target_labels"];
const FEATURES: [&str; 2] = ["source_features", "target_features"];

/// All that planning needs to know of a graph.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shape {
    pub nodes: usize,
    pub edges: usize,
    pub directed: bool,
    pub weighted: bool,
    /// 0 if the edges have no types.
    pub typed_edges: usize,
    pub attribute_columns: usize,
}

impl Shape {
    pub fn of(graph: &Graph) -> Self {
        Self {
            nodes: graph.node_count(),
            edges: graph.edge_count(),
            directed: graph.directions().is_some(),
            weighted: graph.weights().is_some(),
            typed_edges: graph.typed_edges().map_or(0, |typed| typed.edges().len()),
            attribute_columns: graph.attributes().columns.len(),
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
    pub typed: bool,
    /// The node attributes that both graphs hold are features.
    pub use_attributes: bool,
    pub objective: Objective,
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

/// Checks a job and says what it would use and cost. [`super::align`] does this first.
pub fn plan(
    source: Shape,
    target: Shape,
    options: &Options,
    knowledge: &Knowledge,
) -> Result<Plan, InvalidJob> {
    let shapes = [source, target];
    check_graphs(shapes, options)?;
    check_options(options)?;
    check_method(options, knowledge)?;
    check_objective(options, knowledge)?;
    check_knowledge(shapes, knowledge)?;
    let paper =
        matches!(options.method, Method::Fast | Method::Optimal).then(|| paper::settings(shapes, options));
    // The search judges the paper's methods too, once they have freed their memory.
    let search = cost::cost(shapes, options, knowledge);
    let (memory_bytes, seconds) = paper.as_ref().map_or(search, |settings| {
        let (bytes, seconds) = paper::cost(shapes, options.method, settings);
        (bytes.max(search.0), seconds + search.1)
    });
    let allowed_seconds = seconds.min(options.time_limit_seconds.unwrap_or(f64::INFINITY));
    let reasonable = memory_bytes <= MOST_QUADRATIC_BYTES && allowed_seconds <= MOST_QUADRATIC_SECONDS;
    require(paper.is_none() || reasonable, "method", || {
        format!(
            "`fast` and `optimal` compare every pair of nodes, which for {} and {} nodes would take about \
             {:.1} GiB and {:.1} processor hours, past the limit of {} GiB or {} hours; use the method `auto`",
            source.nodes,
            target.nodes,
            memory_bytes as f64 / f64::from(1 << 30),
            seconds / 3600.0,
            MOST_QUADRATIC_BYTES >> 30,
            MOST_QUADRATIC_SECONDS / 3600.0,
        )
    })?;
    Ok(Plan {
        method: options.method,
        paper,
        random_seed: options.random_seed,
        time_limit_seconds: options.time_limit_seconds,
        directed: paper.is_none() && options.directed.unwrap_or(source.directed && target.directed),
        weighted: paper.is_none() && options.weighted.unwrap_or(source.weighted && target.weighted),
        typed: paper.is_none() && options.typed.unwrap_or(source.typed_edges > 0 && target.typed_edges > 0),
        use_attributes: paper.is_none() && options.use_attributes.unwrap_or(knowledge.features.is_none()),
        objective: options.objective,
        memory_bytes,
        seconds,
    })
}

fn require(holds: bool, field: &'static str, message: impl FnOnce() -> String) -> Result<(), InvalidJob> {
    if holds { Ok(()) } else { Err(InvalidJob { field, message: message() }) }
}

fn check_graphs(shapes: [Shape; 2], options: &Options) -> Result<(), InvalidJob> {
    for (side, shape) in SIDES.into_iter().zip(shapes) {
        require(shape.nodes > 0, side, || "the graph has no nodes".into())?;
        require(shape.directed || options.directed != Some(true), "directed", || {
            format!("the {side} graph is undirected; read it as directed, or leave this option out")
        })?;
        require(shape.typed_edges > 0 || options.typed != Some(true), "typed", || {
            format!("the {side} graph has no edge types; name its type column, or leave this option out")
        })?;
        require(shape.weighted || options.weighted != Some(true), "weighted", || {
            format!("the {side} graph has no weights; name its weight column, or leave this option out")
        })?;
    }
    Ok(())
}

fn check_options(options: &Options) -> Result<(), InvalidJob> {
    for (field, value, least, most) in [
        ("steps", options.steps, 1, 64),
        ("batch", options.batch, 1, 10_000),
        ("first_batch", options.first_batch, 1, 10_000),
        ("min_degree", options.min_degree, 0, 1_000_000),
    ] {
        let Some(value) = value else { continue };
        require((least..=most).contains(&value), field, || {
            format!("must be from {least} to {most}, not {value}")
        })?;
    }
    let Some(seconds) = options.time_limit_seconds else { return Ok(()) };
    require(seconds.is_finite() && seconds > 0.0, "time_limit_seconds", || {
        format!("must be a number above 0, not {seconds}")
    })
}

/// Refuses what the method would otherwise ignore.
fn check_method(options: &Options, knowledge: &Knowledge) -> Result<(), InvalidJob> {
    let (foreign, message) = match options.method {
        Method::Auto | Method::Given => (
            &[
                ("steps", options.steps.is_some()),
                ("batch", options.batch.is_some()),
                ("first_batch", options.first_batch.is_some()),
                ("min_degree", options.min_degree.is_some()),
                ("normalize", options.normalize.is_some()),
                ("diffusion", options.diffusion.is_some()),
            ][..],
            "only the methods `fast` and `optimal` have this setting; choose one of them, or leave it out",
        ),
        Method::Fast | Method::Optimal => (
            &[
                ("prior", !knowledge.prior.is_empty()),
                (LABELS[0], knowledge.labels.is_some()),
                (FEATURES[0], knowledge.features.is_some()),
                ("directed", options.directed == Some(true)),
                ("weighted", options.weighted == Some(true)),
                ("typed", options.typed == Some(true)),
                ("use_attributes", options.use_attributes == Some(true)),
                ("compare_names", options.compare_names),
                ("start", !knowledge.start.is_empty()),
                ("objective", options.objective != Objective::Accuracy),
            ][..],
            "`fast` and `optimal` use only undirected edges and seeds; use the method `auto`, or leave this out",
        ),
    };
    foreign.iter().try_for_each(|&(field, given)| require(!given, field, || message.into()))
}

fn check_objective(options: &Options, knowledge: &Knowledge) -> Result<(), InvalidJob> {
    require(options.method != Method::Given || !knowledge.start.is_empty(), "start", || {
        "the method `given` scores the pairs of `start`, and there are none".into()
    })?;
    let Some(share) = options.prior_weight else { return Ok(()) };
    require((0.0..=1.0).contains(&share), "prior_weight", || format!("must be from 0 to 1, not {share}"))?;
    require(options.objective != Objective::Accuracy, "prior_weight", || {
        "the objective `accuracy` learns what the prior is worth; choose another, or leave this out".into()
    })?;
    require(share == 0.0 || !knowledge.prior.is_empty(), "prior_weight", || "the job has no prior".into())
}

fn check_knowledge(shapes: [Shape; 2], knowledge: &Knowledge) -> Result<(), InvalidJob> {
    for (row, &(u, v, score)) in (1u64..).zip(&knowledge.prior) {
        check_pair(shapes, [u, v], "prior", row)?;
        require(score.is_finite(), "prior", || {
            format!("row {row} has the score {score}, which is not finite")
        })?;
    }
    for (side, labels) in knowledge.labels.iter().flatten().enumerate() {
        require(labels.len() == shapes[side].nodes, LABELS[side], || {
            format!("there are {} labels for {} nodes", labels.len(), shapes[side].nodes)
        })?;
    }
    for (side, features) in knowledge.features.iter().flatten().enumerate() {
        let widths = knowledge.features.iter().flatten().map(|features| features.columns.len());
        require(widths.clone().min() == widths.max(), FEATURES[1], || {
            "the two tables have different numbers of columns".into()
        })?;
        for column in &features.columns {
            require(column.values.len() == shapes[side].nodes, FEATURES[side], || {
                format!(
                    "the column {} has {} values for {} nodes",
                    column.name,
                    column.values.len(),
                    shapes[side].nodes
                )
            })?;
        }
    }
    check_matching(shapes, &knowledge.seeds, "seeds")?;
    check_matching(shapes, &knowledge.start, "start")?;
    for ((row, &(u, v)), [source, target]) in
        (1u64..).zip(&knowledge.seeds).zip(knowledge.labels.iter().cycle())
    {
        require(Knowledge::labels_agree(source[u as usize], target[v as usize]), "seeds", || {
            format!("row {row} pairs two nodes with different labels")
        })?;
    }
    Ok(())
}

fn check_pair(
    shapes: [Shape; 2],
    pair: [NodeId; 2],
    field: &'static str,
    row: u64,
) -> Result<(), InvalidJob> {
    (0..2).try_for_each(|side| {
        require((pair[side] as usize) < shapes[side].nodes, field, || {
            format!("row {row} names node {}, which the {} graph lacks", pair[side], SIDES[side])
        })
    })
}

fn check_matching(
    shapes: [Shape; 2],
    pairs: &[(NodeId, NodeId)],
    field: &'static str,
) -> Result<(), InvalidJob> {
    let mut partners = shapes.map(|shape| vec![NO_NODE; if pairs.is_empty() { 0 } else { shape.nodes }]);
    for (row, &(u, v)) in (1u64..).zip(pairs) {
        check_pair(shapes, [u, v], field, row)?;
        for (side, node, partner) in [(0, u, v), (1, v, u)] {
            let earlier = std::mem::replace(&mut partners[side][node as usize], partner);
            require(earlier == NO_NODE || earlier == partner, field, || {
                format!("row {row} gives a {} node a second partner; {field} must be one-to-one", SIDES[side])
            })?;
        }
    }
    Ok(())
}
