//! Default settings and the estimate of a job's cost, both from the graphs' size.

use crate::align::{Method, Options, PaperSettings, Shape};

/// The paper's degree filter.
const MIN_DEGREE: usize = 6;

pub fn settings([source, target]: [Shape; 2], options: &Options) -> PaperSettings {
    let nodes = source.nodes.min(target.nodes);
    let mean_degree = |shape: Shape| (2 * shape.edges).div_ceil(shape.nodes);
    let batch = options.batch.unwrap_or(batch_for(nodes));
    PaperSettings {
        steps: options.steps.unwrap_or(5),
        batch,
        first_batch: options.first_batch.unwrap_or(batch),
        min_degree: options
            .min_degree
            .unwrap_or(MIN_DEGREE.min(mean_degree(source)).min(mean_degree(target)) as u32),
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
    let entries = |shape: Shape| (2 * shape.edges + shape.nodes) as f64;
    let all_entries = entries(source) + entries(target);
    let shortlist = if method == Method::Optimal { (2.0 * batch).min(columns) } else { 0.0 };

    // A node has a signature or a batch's heat, twice over while they are packed, and its diffusion buffers.
    let node_bytes = 8.0 * batch.max(256.0) + 1024.0;
    let bytes = 4.0 * rows * (columns + 80.0)
        + (rows + columns) * node_bytes
        + 32.0 * all_entries
        + 16.0 * rows * shortlist;

    let iterations = smaller / batch;
    // The mean size of the distance matrix, which loses a row and a column with each anchor.
    let pairs = smaller * (larger / 2.0 - smaller / 6.0);
    let diffused =
        rows * entries(source) + columns * entries(target) + iterations * batch.max(32.0) * all_entries;
    let seconds = 6e-11 * diffused * f64::from(settings.steps)
        + 4e-9 * (rows * rows + columns * columns)
        + 1.5e-11 * (iterations * pairs * batch.max(30.0) + 256.0 * rows * columns)
        + 5e-8 * iterations * rows * shortlist;
    (bytes as u64, seconds)
}
