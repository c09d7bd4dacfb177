//! Stages that extend and improve a matching. They rank candidates as suits them, and the likelihood
//! accepts what they propose, through [`fusion`].

mod beliefs;
pub mod candidates;
pub mod chain;
pub mod finders;
pub mod fixed_pairs;
pub mod fusion;
pub mod local_qap;
pub mod mean_field;
pub mod overlap_annealing;
mod pairwise;
pub mod percolation;
mod row;
pub mod sampler;
mod unmatched_adjacency;
