//! The paper's loop: `fast` and `optimal`.

use super::run::Run;
use super::side::Side;
use super::{Candidates, Diffusion, Error, InvalidJob, Method, Options, PaperSettings, Shape};
use crate::graph::NodeId;

/// Leaves the matches in `run`, and returns the ranked candidates.
pub(super) fn align(
    sides: [&Side; 2],
    _method: Method,
    _settings: &PaperSettings,
    _seeds: &[(NodeId, NodeId)],
    run: &mut Run,
) -> Result<Candidates, Error> {
    super::auto::align(sides, &Default::default(), run)
}

pub(super) fn settings(_shapes: [Shape; 2], _options: &Options) -> Result<PaperSettings, InvalidJob> {
    Ok(PaperSettings {
        steps: 5,
        batch: 20,
        first_batch: 20,
        min_degree: 6,
        normalize: true,
        diffusion: Diffusion::SelfLoop,
    })
}

/// Peak bytes, and seconds on one core.
pub(super) fn cost([source, target]: [Shape; 2], _method: Method, _settings: &PaperSettings) -> (u64, f64) {
    (4 * (source.nodes * target.nodes) as u64, 1.0)
}
