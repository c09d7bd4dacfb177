//! How likely each pair is under the model. `auto` searches with these parts, and every method's
//! confidence comes from them.

pub mod beliefs;
mod chain;
pub mod closed;
pub mod contest;
mod links;
pub mod odds;
pub mod open_rows;
pub mod patches;
mod row;
pub mod sampler;
pub mod walk;
pub mod walkers;
