//! The paper's loop: `fast` and `optimal`.

mod settings;

pub(super) use settings::{cost, settings};

use super::run::Run;
use super::side::Side;
use super::{Candidates, Error, Method, PaperSettings};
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
