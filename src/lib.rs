//! Finds which node of one graph is which node of another, from structure alone.

pub mod align;
pub mod cli;
pub mod formats;
pub mod graph;
pub mod http;
pub mod job;
mod metrics;
pub mod store;
pub mod worker;
