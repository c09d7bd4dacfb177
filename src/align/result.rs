//! What an alignment gives.

use serde::{Deserialize, Serialize};

use crate::graph::{NO_NODE, NodeId};

/// The vectors are indexed by source node, unless they say otherwise.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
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
    /// The nodes whose true partner would tell the most, best first.
    pub questions: Vec<Question>,
    /// The sets of matches that could change together, largest doubt first.
    pub ambiguities: Vec<Ambiguity>,
    /// The seeds that the graphs contradict.
    pub suspect_seeds: Vec<SuspectSeed>,
    /// The correspondence of edge types that was learned, commonest first.
    pub types: Vec<TypeMatch>,
    pub summary: Summary,
}

/// A source node whose true partner is worth looking up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Question {
    pub source: NodeId,
    /// Its present partner, or [`NO_NODE`].
    pub target: NodeId,
    pub confidence: f32,
    /// About how many other matches the answer would settle.
    pub settles: u32,
}

/// Matches that could change together, such as a mirror image.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Ambiguity {
    /// The probability that the alternative is right.
    pub probability: f32,
    /// The source nodes that would change, each with its other target.
    pub alternative: Vec<(NodeId, NodeId)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SuspectSeed {
    pub source: NodeId,
    pub target: NodeId,
    pub confidence: f32,
    /// A target that the graphs favour instead.
    pub better: Option<NodeId>,
}

/// Two edge types that conserved edges have, by their places in each graph's type names.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TypeMatch {
    pub source_type: u32,
    pub target_type: u32,
    /// The conserved edges that have both.
    pub edges: u64,
    /// Their share of the source type's conserved edges.
    pub share: f32,
}

/// What a table, a column or a kind of edge data was found to be worth.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EvidenceWorth {
    pub name: String,
    /// What it tells of a node's partner, on average. Each bit halves the candidates.
    pub bits_per_match: f64,
}

/// Why a result is not reliable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Doubt {
    /// The graphs fit no better than unrelated graphs can be made to.
    Unrelated,
    /// The graphs do not bear the seeds out.
    SeedsContradicted,
    /// Large sets of matches fit about as well in another way, such as a mirror image.
    Ambiguous,
    /// Most nodes look like others.
    Symmetric,
    /// The graphs differ too much for most matches to be sure.
    Noisy,
    /// Another alignment is much likelier than the one that the chosen method or objective gave.
    Outscored,
    /// The time limit ended the job before the result was checked.
    Unchecked,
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
#[non_exhaustive]
pub struct Summary {
    pub matched: u64,
    /// Source edges whose ends' partners are connected too.
    pub conserved_edges: u64,
    /// If the job uses direction: the source's arcs whose ends' partners have an arc the same way.
    pub conserved_arcs: Option<u64>,
    /// Conserved edges over the source's edges.
    pub edge_correctness: f64,
    /// Conserved edges over the target's edges among matched nodes.
    pub ics: f64,
    /// Conserved edges over those of the source, and of the target among matched nodes, counted once.
    pub s3: f64,
    /// The paper's bound on accuracy from colour refinement.
    pub upper_bound: f64,
    /// The mean confidence of the matches.
    pub expected_accuracy: f64,
    /// False when the graphs gave too little to go on.
    pub reliable: bool,
    pub doubt: Option<Doubt>,
    /// Why the result is not reliable, and what would help.
    pub advice: Option<String>,
    /// The time limit ended the search, and this is the best alignment so far.
    pub time_limit_reached: bool,
    /// The value of the job's objective, unless that is accuracy.
    pub objective_value: Option<f64>,
    pub evidence: Vec<EvidenceWorth>,
}
