//! Finds which node of one graph is which node of another, from structure alone.

pub mod align;
pub mod formats;
pub mod graph;
