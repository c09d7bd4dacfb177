//! What an alignment gives.

use serde::{Deserialize, Serialize};

use crate::graph::{NO_NODE, NodeId};

/// The vectors are indexed by source node, unless they say otherwise.
#[derive(Clone, Debug, PartialEq)]
pub struct Alignment {
    /// The target node, or [`NO_NODE`]. No target appears twice.
    pub partner: Vec<NodeId>,
    /// The probability that the match is right.
    pub confidence: Vec<f32>,
    /// The number of the iteration that last made the match.
    pub iteration: Vec<u32>,
    pub candidates: Candidates,
    /// For each node of the source, then of the target: the first node of its graph that it is
    /// interchangeable with. A node that nothing else resembles has itself.
    pub classes: [Vec<NodeId>; 2],
    pub summary: Summary,
}

impl Alignment {
    /// The matched `(source, target)` pairs, by source node.
    pub fn matches(&self) -> impl Iterator<Item = (NodeId, NodeId)> {
        (0..).zip(self.partner.iter().copied()).filter(|&(_, target)| target != NO_NODE)
    }
}

/// Each source node's likeliest partners, best first. A matched node's partner leads its row.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidates {
    /// Row `u` is `starts[u]..starts[u + 1]` of the other two vectors.
    pub starts: Vec<u32>,
    pub targets: Vec<NodeId>,
    /// From 0 to 1; higher is likelier.
    pub scores: Vec<f32>,
}

impl Default for Candidates {
    fn default() -> Self {
        Self { starts: vec![0], targets: Vec::new(), scores: Vec::new() }
    }
}

impl Candidates {
    /// The most that a row holds.
    pub const WIDTH: usize = 10;

    pub fn row(&self, source: NodeId) -> impl ExactSizeIterator<Item = (NodeId, f32)> {
        let range = self.starts[source as usize] as usize..self.starts[source as usize + 1] as usize;
        range.map(|entry| (self.targets[entry], self.scores[entry]))
    }

    /// Appends the next source node's row, cut to [`Self::WIDTH`].
    pub fn push_row(&mut self, row: impl IntoIterator<Item = (NodeId, f32)>) {
        for (target, score) in row.into_iter().take(Self::WIDTH) {
            self.targets.push(target);
            self.scores.push(score);
        }
        self.starts.push(self.targets.len() as u32);
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub matched: u64,
    /// Source edges whose ends' partners are connected too.
    pub conserved_edges: u64,
    /// Conserved edges over the source's edges.
    pub edge_correctness: f64,
    /// Conserved edges over the target's edges among matched nodes.
    pub ics: f64,
    /// Conserved edges over the edges of either graph among matched nodes.
    pub s3: f64,
    /// The paper's bound on accuracy from colour refinement.
    pub upper_bound: f64,
    /// The mean confidence of the matches.
    pub expected_accuracy: f64,
    /// False when the graphs gave too little to go on.
    pub reliable: bool,
    /// Why the result is not reliable, and what would help.
    pub advice: Option<String>,
    /// The time limit ended the search, and this is the best alignment so far.
    pub time_limit_reached: bool,
}
