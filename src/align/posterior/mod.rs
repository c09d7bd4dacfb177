//! How likely each pair is under the model. `auto` searches with these parts, and every method's
//! confidence comes from them.

pub mod beliefs;
mod chain;
pub mod contest;
pub mod odds;
pub mod patches;
pub mod sampler;
pub mod walk;

/// The steps that one walk may take when this many nodes walk: generous for few, bounded for many.
pub fn walk_budget(nodes: usize) -> usize {
    (8e6_f32 as usize / nodes.max(1)).clamp(256, 4096)
}
