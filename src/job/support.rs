//! Why a source node and a target node go together: the matched neighbours and the values that they share.

use std::cmp::Reverse;

use serde::Serialize;
use utoipa::ToSchema;

use super::features::{common_columns, text_of};
use super::{Aligned, Evidence};
use crate::align::Knowledge;
use crate::graph::{Attribute, NodeId};

const MOST_ATTRIBUTES: usize = 50;

/// What speaks for one target as the partner of a source node.
#[derive(Debug, Serialize, ToSchema)]
pub struct Support {
    /// The target node's name.
    #[schema(example = "n17")]
    target: String,
    /// The probability that it is the partner; null if it is not among the candidates.
    #[schema(example = 0.98)]
    score: Option<f32>,
    /// The source node's neighbours whose partners are neighbours of this target, in the same direction.
    #[schema(example = 7)]
    shared_neighbours: usize,
    /// The source node's other neighbours.
    #[schema(example = 1)]
    only_in_source: usize,
    /// This target's other neighbours.
    #[schema(example = 0)]
    only_in_target: usize,
    /// At most `limit` of the shared neighbours that the other of the two targets lacks, surest first.
    decisive: Vec<MatchedNeighbour>,
    /// How many such neighbours there are.
    #[schema(example = 5)]
    decisive_count: usize,
    /// Whether the pair is a seed.
    #[schema(example = false)]
    seed: bool,
    /// The pair's score in the job's `prior`, if it has one.
    #[schema(example = 0.8)]
    prior: Option<f32>,
    /// Whether the two have the same label; null unless both have one.
    #[schema(example = true)]
    same_label: Option<bool>,
    /// Both nodes' values in the first 50 features or attributes that the job used.
    attributes: Vec<ComparedValue>,
}

/// A neighbour and its partner.
#[derive(Debug, Serialize, ToSchema)]
struct MatchedNeighbour {
    /// Its name in the source.
    #[schema(example = "bea")]
    source: String,
    /// Its partner's name.
    #[schema(example = "n4")]
    target: String,
    /// The probability that this match is right.
    #[schema(example = 0.99)]
    confidence: f32,
}

/// One feature or attribute of two nodes.
#[derive(Debug, Serialize, ToSchema)]
struct ComparedValue {
    /// The column's name.
    #[schema(example = "element")]
    name: String,
    /// The source node's value, as text.
    #[schema(example = "N")]
    source: Option<String>,
    /// The target node's value, as text.
    #[schema(example = "N")]
    target: Option<String>,
    /// Whether they are equal; null unless both have a value.
    #[schema(example = true)]
    same: Option<bool>,
}

impl Support {
    /// `other` is the target that this one is compared with.
    pub(super) fn new(
        aligned: &Aligned,
        evidence: &Evidence,
        pair @ [source, target]: [NodeId; 2],
        other: Option<NodeId>,
        limit: usize,
    ) -> Self {
        let is_shared = |neighbour, target| {
            aligned.partner(0, neighbour).is_some_and(|partner| {
                let both = |own, theirs| aligned.has_edge(0, own) && aligned.has_edge(1, theirs);
                both([source, neighbour], [target, partner]) || both([neighbour, source], [partner, target])
            })
        };
        let neighbours = [0, 1].map(|side| aligned.graphs[side].adjacency().neighbours(pair[side]));
        let mut decisive: Vec<_> =
            neighbours[0].iter().copied().filter(|&node| is_shared(node, target)).collect();
        let shared_neighbours = decisive.len();
        decisive.retain(|&node| other.is_none_or(|other| !is_shared(node, other)));
        let confidence = |node: NodeId| aligned.alignment.confidence[node as usize];
        decisive.sort_by(|&a, &b| confidence(b).total_cmp(&confidence(a)));
        let matched = |&node: &NodeId| MatchedNeighbour {
            source: aligned.name(0, node).into(),
            target: aligned.name(1, aligned.alignment.partner[node as usize]).into(),
            confidence: confidence(node),
        };
        let Knowledge { seeds, prior, labels, .. } = &evidence.knowledge;
        let labels = labels.as_ref().map(|labels| [0, 1].map(|side| labels[side][pair[side] as usize]));
        Self {
            target: aligned.name(1, target).into(),
            score: aligned.score(source, target),
            shared_neighbours,
            only_in_source: neighbours[0].len() - shared_neighbours,
            only_in_target: neighbours[1].len() - shared_neighbours,
            decisive: decisive.iter().take(limit).map(matched).collect(),
            decisive_count: decisive.len(),
            seed: seeds.contains(&(source, target)),
            prior: prior.iter().find(|row| [row.0, row.1] == pair).map(|row| row.2),
            same_label: labels
                .filter(|both| !both.contains(&Knowledge::NO_LABEL))
                .map(|[own, theirs]| own == theirs),
            attributes: compare_values(aligned, evidence, pair),
        }
    }
}

/// The target, other than `shown`, that is next to the partners of the most neighbours of `source`.
pub(super) fn closest_other(aligned: &Aligned, source: NodeId, shown: Option<NodeId>) -> Option<NodeId> {
    const MOST_VOTES: usize = 200_000;
    let [own, theirs] = aligned.graphs.each_ref().map(|graph| graph.adjacency());
    let mut partners: Vec<_> =
        own.neighbours(source).iter().filter_map(|&node| aligned.partner(0, node)).collect();
    // Hubs tell the least, so they are the ones that the bound leaves out.
    partners.sort_by_key(|&partner| theirs.degree(partner));
    let votes = partners.into_iter().flat_map(|partner| theirs.neighbours(partner)).take(MOST_VOTES);
    let mut votes: Vec<_> = votes.copied().filter(|&target| Some(target) != shown).collect();
    votes.sort_unstable();
    let best = votes.chunk_by(NodeId::eq).max_by_key(|same| (same.len(), Reverse(theirs.degree(same[0]))));
    best.map(|same| same[0])
}

fn compare_values(aligned: &Aligned, evidence: &Evidence, pair: [NodeId; 2]) -> Vec<ComparedValue> {
    let features =
        evidence.knowledge.features.iter().flat_map(|[own, theirs]| own.columns.iter().zip(&theirs.columns));
    let files = aligned.graphs.each_ref().map(|graph| graph.attributes());
    let common = if aligned.attributes { common_columns(files) } else { Vec::new() };
    let attributes =
        common.into_iter().map(|[own, theirs]| (&files[0].columns[own], &files[1].columns[theirs]));
    let compare = |(own, theirs): (&Attribute, &Attribute)| {
        let (source, target) = (text_of(&own.values, pair[0]), text_of(&theirs.values, pair[1]));
        let same = source.as_ref().zip(target.as_ref()).map(|(source, target)| source == target);
        ComparedValue { name: own.name.clone(), source, target, same }
    };
    features.chain(attributes).take(MOST_ATTRIBUTES).map(compare).collect()
}
