//! How good an alignment is: by its edges, and against a known answer.

mod edges;
mod truth;

pub(super) use edges::{edge_scores, from_counts};
pub use truth::{Evaluation, evaluate};
