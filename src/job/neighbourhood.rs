//! One match in its surroundings, small enough to draw.

use serde::Serialize;
use utoipa::ToSchema;

use super::Aligned;
use crate::graph::{NO_NODE, NodeId, OUTGOING};

/// A source node and its partner, each among its neighbours.
#[derive(Debug, Serialize, ToSchema)]
pub struct Neighbourhoods {
    /// Around the source node.
    source: Neighbourhood,
    /// Around its partner; null when it has none.
    target: Option<Neighbourhood>,
    /// Whether each edge is an arc that runs from `from` to `to`.
    #[schema(example = false)]
    directed: bool,
    /// The source node's likeliest partners, best first.
    candidates: Vec<RankedTarget>,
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

pub fn neighbourhoods(aligned: &Aligned, source: NodeId, limit: usize) -> Neighbourhoods {
    let view = View { aligned, limit };
    let around_source = view.choose(0, source, &[]);
    let target = view.partner(0, source).map(|target| {
        let mirrored: Vec<_> = around_source.iter().filter_map(|&node| view.partner(0, node)).collect();
        view.describe(1, &view.choose(1, target, &mirrored))
    });
    let ranked = |(target, score)| RankedTarget { target: aligned.name(1, target).into(), score };
    Neighbourhoods {
        source: view.describe(0, &around_source),
        target,
        directed: aligned.directed,
        candidates: aligned.alignment.candidates.row(source).map(ranked).collect(),
    }
}

struct View<'a> {
    aligned: &'a Aligned,
    limit: usize,
}

impl View<'_> {
    fn partner(&self, side: usize, node: NodeId) -> Option<NodeId> {
        Some(self.aligned.alignment.partners(side)[node as usize]).filter(|&partner| partner != NO_NODE)
    }

    fn has_edge(&self, side: usize, from: NodeId, to: NodeId) -> bool {
        let graph = &self.aligned.graphs[side];
        let directions = graph.directions().filter(|_| self.aligned.directed);
        let entry = graph.adjacency().entry(from, to);
        entry.is_some_and(|entry| directions.is_none_or(|arcs| arcs[entry] & OUTGOING != 0))
    }

    /// The centre and some neighbours, `preferred` ones first so that both sides show the same part of a hub.
    fn choose(&self, side: usize, centre: NodeId, preferred: &[NodeId]) -> Vec<NodeId> {
        let adjacency = self.aligned.graphs[side].adjacency();
        let first = preferred.iter().filter(|&&node| adjacency.entry(centre, node).is_some());
        let rest = adjacency.neighbours(centre).iter().filter(|node| !preferred.contains(node));
        [&centre].into_iter().chain(first).chain(rest).take(self.limit + 1).copied().collect()
    }

    fn describe(&self, side: usize, shown: &[NodeId]) -> Neighbourhood {
        let Aligned { graphs, alignment, directed } = self.aligned;
        let name = |node| self.aligned.name(side, node).to_owned();
        let neighbour = |&node: &NodeId| {
            let partner = self.partner(side, node);
            Neighbour {
                name: name(node),
                degree: graphs[side].adjacency().degree(node),
                partner: partner.map(|partner| self.aligned.name(1 - side, partner).into()),
                confidence: partner.map(|partner| alignment.confidence[[node, partner][side] as usize]),
            }
        };
        let mut edges = Vec::new();
        for (&from, &to) in shown.iter().flat_map(|from| shown.iter().map(move |to| (from, to))) {
            if (*directed || from < to) && self.has_edge(side, from, to) {
                let partners = self.partner(side, from).zip(self.partner(side, to));
                let conserved = partners.is_some_and(|(from, to)| self.has_edge(1 - side, from, to));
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
