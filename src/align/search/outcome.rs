//! What a search has found so far, and what speaks for it.

use super::scored::Scored;
use crate::align::confidence::piece::Piece;
use crate::align::params::P;
use crate::align::problem::Matching;
use crate::graph::NodeId;

/// What one attempt found.
pub struct Attempted {
    /// Each source node that it was free to choose for, and its choice or [`crate::graph::NO_NODE`].
    pub choices: Vec<(NodeId, NodeId)>,
    /// It started from the seeds alone.
    pub is_fresh: bool,
    /// For each seed that was withheld from it, whether it found that pair.
    pub recovered: Vec<bool>,
}

impl Attempted {
    pub(super) fn new(found: &Matching, given: &Matching, is_fresh: bool) -> Self {
        let choices = given.free(0).map(|node| (node, found.of_side(0)[node as usize])).collect();
        Self { choices, is_fresh, recovered: Vec::new() }
    }
}

pub struct Outcome<'a> {
    pub best: Scored<'a>,
    pub attempts: Vec<Attempted>,
    /// See [`Search::beats_decoy`]. If not, graphs of this kind fit in wrong ways too.
    pub beats_decoy: bool,
    /// See [`Search::is_homogeneous`].
    pub is_homogeneous: bool,
    /// The fit of the best when it last met a decoy.
    pub(super) fit_at_decoy: Option<f64>,
    /// The graphs are copies of each other in all that is known of them, or one is a piece of the other.
    pub is_exact: bool,
    pub piece: Option<Piece>,
    /// See [`Search::table_overcount`].
    pub table_overcount: f32,
    /// The largest share of the nodes for which a restart found the same partner, beyond what chance gives on a small graph.
    pub(super) agreement: f32,
    /// A hard start found it where restarts are lost.
    pub(super) is_beyond_restarts: bool,
}

impl Outcome<'_> {
    /// Whether a fresh start would be pointless.
    pub fn is_proven(&self) -> bool {
        let is_found_again = !self.is_homogeneous
            && self.agreement > P.likely
            && self.best.evidence.per_match() > P.proven_evidence;
        self.is_exact
            || is_found_again
            || ((self.best.is_strong() || self.is_beyond_restarts) && self.beats_decoy)
    }

    /// Whether restarts have found so much of the best again that more of them would show nothing new.
    pub(super) fn is_confirmed(&self) -> bool {
        self.agreement > P.confirming_agreement && self.beats_decoy && self.best.is_significant()
    }

    /// Whether nothing speaks for the best.
    pub fn is_void(&self) -> bool {
        let is_unconfirmed = self.agreement < P.negligible || self.is_homogeneous;
        !self.is_exact
            && is_unconfirmed
            && (self.best.is_lost() || self.is_homogeneous || (!self.beats_decoy && self.count(true) > 0))
    }

    /// Whether only a restart can help.
    pub(super) fn is_beyond_repair(&self) -> bool {
        self.best.evidence.given_seeds() < 3.0 * P.lost_evidence
            || (self.count(true) > 0 && !self.beats_decoy)
    }

    /// The restarts, or the repairs.
    pub(super) fn count(&self, is_fresh: bool) -> usize {
        self.attempts.iter().skip(1).filter(|attempt| attempt.is_fresh == is_fresh).count()
    }
}
