//! One match in its surroundings, small enough to draw.

use serde::Serialize;
use utoipa::ToSchema;

use super::support::{Support, closest_other};
use super::{Aligned, Evidence};
use crate::graph::NodeId;

/// A source node and its partner, each among its neighbours.
#[derive(Debug, Serialize, ToSchema)]
pub struct Neighbourhoods {
    /// Around the source node.
    source: Neighbourhood,
    /// Around its partner, or the `target` that was asked for; null when there is neither.
    target: Option<Neighbourhood>,
    /// Whether each edge is an arc that runs from `from` to `to`.
    #[schema(example = false)]
    directed: bool,
    /// The source node's likeliest partners, best first.
    candidates: Vec<RankedTarget>,
    /// What speaks for the pair that is shown; null when there is no target.
    support: Option<Support>,
    /// What speaks for the best other candidate or, if there is none, for the other target that shares
    /// the most neighbours. Null when no other shares any.
    rival: Option<Support>,
}

/// A node and its neighbours in one graph.
#[derive(Debug, Serialize, ToSchema)]
struct Neighbourhood {
    /// The node itself first, then at most `limit` of its neighbours.
    nodes: Vec<Neighbour>,
    /// The edges among `nodes`.
    edges: Vec<MarkedEdge>,
    /// True when the node has more neighbours than are listed.
    #[schema(example = false)]
    truncated: bool,
    /// At most `limit` of the other nodes of this graph that structure cannot tell from this one.
    #[schema(example = json!(["bea"]))]
    interchangeable: Vec<String>,
    /// How many such nodes there are.
    #[schema(example = 1)]
    interchangeable_count: usize,
}

/// A node of a neighbourhood.
#[derive(Debug, Serialize, ToSchema)]
struct Neighbour {
    /// Its name.
    #[schema(example = "ada")]
    name: String,
    /// Its number of neighbours in the whole graph.
    #[schema(example = 4)]
    degree: usize,
    /// Its partner in the other graph, if it has one.
    #[schema(example = "n17")]
    partner: Option<String>,
    /// The probability that this partner is right.
    #[schema(example = 0.98)]
    confidence: Option<f32>,
}

/// An edge of a neighbourhood.
#[derive(Debug, Serialize, ToSchema)]
struct MarkedEdge {
    /// The name of one end.
    #[schema(example = "ada")]
    from: String,
    /// The name of the other end.
    #[schema(example = "cyd")]
    to: String,
    /// Whether the other graph has this edge between the ends' partners.
    #[schema(example = true)]
    conserved: bool,
}

/// A possible partner.
#[derive(Debug, Serialize, ToSchema)]
struct RankedTarget {
    /// The target node's name.
    #[schema(example = "n17")]
    target: String,
    /// From 0 to 1; higher is likelier.
    #[schema(example = 0.98)]
    score: f32,
}

/// With a `target`, as if the source node were matched to that one.
pub fn neighbourhoods(
    aligned: &Aligned,
    evidence: &Evidence,
    source: NodeId,
    target: Option<NodeId>,
    limit: usize,
) -> Neighbourhoods {
    let target = target.or(aligned.partner(0, source));
    let view = View { aligned, limit, pair: target.map(|target| [source, target]) };
    let around_source = view.choose(0, source, &[]);
    let around_target = target.map(|target| {
        let mirrored: Vec<_> = around_source.iter().filter_map(|&node| view.partner(0, node)).collect();
        view.describe(1, &view.choose(1, target, &mirrored))
    });
    let candidates = || aligned.alignment.candidates.row(source);
    let rival = candidates().map(|(candidate, _)| candidate).find(|&candidate| Some(candidate) != target);
    let rival = rival.or_else(|| closest_other(aligned, source, target));
    let support = |target: Option<NodeId>, other| {
        Some(Support::new(aligned, evidence, [source, target?], other, limit))
    };
    let ranked = |(target, score)| RankedTarget { target: aligned.name(1, target).into(), score };
    Neighbourhoods {
        source: view.describe(0, &around_source),
        target: around_target,
        directed: aligned.directed,
        candidates: candidates().map(ranked).collect(),
        support: support(target, rival),
        rival: support(rival, target),
    }
}

struct View<'a> {
    aligned: &'a Aligned,
    limit: usize,
    /// Taken as matched, which leaves the partners that they have without one.
    pair: Option<[NodeId; 2]>,
}

impl View<'_> {
    fn partner(&self, side: usize, node: NodeId) -> Option<NodeId> {
        match self.pair {
            Some(pair) if pair[side] == node => Some(pair[1 - side]),
            pair => self
                .aligned
                .partner(side, node)
                .filter(|&other| pair.is_none_or(|pair| pair[1 - side] != other)),
        }
    }

    /// The centre and some neighbours, `preferred` ones first so that both sides show the same part of a hub.
    fn choose(&self, side: usize, centre: NodeId, preferred: &[NodeId]) -> Vec<NodeId> {
        let adjacency = self.aligned.graphs[side].adjacency();
        let first = preferred.iter().filter(|&&node| adjacency.entry(centre, node).is_some());
        let rest = adjacency.neighbours(centre).iter().filter(|node| !preferred.contains(node));
        [&centre].into_iter().chain(first).chain(rest).take(self.limit + 1).copied().collect()
    }

    fn describe(&self, side: usize, shown: &[NodeId]) -> Neighbourhood {
        let Aligned { graphs, alignment, directed, .. } = self.aligned;
        let name = |node| self.aligned.name(side, node).to_owned();
        let neighbour = |&node: &NodeId| {
            let partner = self.partner(side, node);
            Neighbour {
                name: name(node),
                degree: graphs[side].adjacency().degree(node),
                partner: partner.map(|partner| self.aligned.name(1 - side, partner).into()),
                confidence: partner.and_then(|partner| {
                    let [source, target] = if side == 0 { [node, partner] } else { [partner, node] };
                    self.aligned.score(source, target)
                }),
            }
        };
        let mut edges = Vec::new();
        for (&from, &to) in shown.iter().flat_map(|from| shown.iter().map(move |to| (from, to))) {
            if (*directed || from < to) && self.aligned.has_edge(side, [from, to]) {
                let partners = self.partner(side, from).zip(self.partner(side, to));
                let conserved =
                    partners.is_some_and(|(from, to)| self.aligned.has_edge(1 - side, [from, to]));
                edges.push(MarkedEdge { from: name(from), to: name(to), conserved });
            }
        }
        let (centre, classes) = (shown[0], &alignment.classes[side]);
        let is_twin = |&node: &NodeId| node != centre && classes[node as usize] == classes[centre as usize];
        let (twins, count) =
            (graphs[side].adjacency().nodes().filter(is_twin), alignment.twin_count(side, centre));
        Neighbourhood {
            nodes: shown.iter().map(neighbour).collect(),
            edges,
            truncated: graphs[side].adjacency().degree(centre) >= shown.len(),
            interchangeable: twins.take(self.limit.min(count)).map(name).collect(),
            interchangeable_count: count,
        }
    }
}
