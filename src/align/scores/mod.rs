//! How good an alignment is: by its edges, and against a known answer.

mod edges;
mod truth;

pub(super) use edges::edge_scores;
pub use truth::{Evaluation, evaluate};
