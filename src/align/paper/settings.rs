//! Default settings and the estimate of a job's cost, both from the graphs' size.

use super::{diffusion, signatures};
use crate::align::{Method, Options, PaperSettings, Shape};

/// The paper's degree filter.
const MIN_DEGREE: f64 = 6.0;

pub fn settings([source, target]: [Shape; 2], options: &Options) -> PaperSettings {
    let nodes = source.nodes.min(target.nodes);
    let mean_degree = |shape: Shape| 2.0 * shape.edges as f64 / shape.nodes as f64;
    let degree = mean_degree(source).min(mean_degree(target));
    // Heat should cross the graph, which takes about twice the hops between two nodes of a random one.
    let hops = (nodes as f64).ln() / degree.max(2.0).ln();
    let longest_path = nodes.max(2) - 1;
    let steps = ((2.0 * hops - 1.0).round() as usize).clamp(5, 20).min(longest_path);
    // In a dense graph the closest signatures crowd into a few cliques, and the first anchors must reach past them.
    let past_cliques = ((degree as usize).pow(2) / 4).min(nodes / 10).min(200) as u32;
    PaperSettings {
        steps: options.steps.unwrap_or(steps as u32),
        batch: options.batch.unwrap_or(batch_for(nodes)),
        first_batch: options.first_batch.unwrap_or(batch_for(nodes).max(past_cliques)),
        min_degree: options.min_degree.unwrap_or(degree.ceil().min(MIN_DEGREE) as u32),
        normalize: options.normalize.unwrap_or(true),
        diffusion: options.diffusion.unwrap_or_default(),
    }
}

/// The anchors of one batch cannot inform each other, so a batch is a small share of the nodes.
pub fn batch_for(nodes: usize) -> u32 {
    (nodes / 50).clamp(1, 100) as u32
}

/// Peak bytes, and seconds on one core.
pub fn cost([source, target]: [Shape; 2], method: Method, settings: &PaperSettings) -> (u64, f64) {
    let (rows, columns) = (source.nodes as f64, target.nodes as f64);
    let (smaller, larger) = (rows.min(columns), rows.max(columns));
    let batch = f64::from(settings.batch).min(smaller);
    let widest = f64::from(settings.first_batch).clamp(batch, smaller);
    let [source_entries, target_entries] =
        [source, target].map(|shape| (2 * shape.edges + shape.nodes) as f64);
    let entries = source_entries + target_entries;
    let shortlist = |batch: f64| if method == Method::Optimal { (2.0 * batch).min(columns) } else { 0.0 };
    let signature = signatures::LENGTH as f64;

    // A node has two copies of its signature, three of a batch's heat, and its share of the buffers.
    let node_bytes = 8.0 * signature + 12.0 * widest + 1024.0;
    let bytes = 4.0 * (rows + 6.0) * (columns + 80.0)
        + node_bytes * (rows + columns)
        + 32.0 * entries
        + 24.0 * rows * shortlist(widest);

    let iterations = smaller / batch;
    // The mean size of the distance matrix, which loses a row and a column with each anchor.
    let pairs = smaller * (larger / 2.0 - smaller / 6.0);
    let diffused = rows * source_entries
        + columns * target_entries
        + iterations * batch.max(diffusion::PANEL as f64) * entries;
    // Below a batch of 30, the update waits for memory and not for arithmetic.
    let compared = iterations * pairs * batch.max(30.0) + signature * rows * columns;
    let seconds = 5e-11 * diffused * f64::from(settings.steps)
        + 3e-9 * (rows * rows + columns * columns)
        + 1.3e-11 * compared
        + 3e-8 * iterations * rows * shortlist(batch);
    (bytes as u64, seconds)
}
