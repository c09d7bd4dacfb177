//! Pairs what is exactly alike: whole graphs that are copies, or the small pieces that no anchor reaches.
//!
//! Colour refinement runs on both graphs as one. Singling out one pair of a class and refining
//! again makes the choices among symmetric nodes agree with each other.

use crate::align::colours::{Links, Partition};
use crate::align::hash::{combine, mix};
use crate::align::model::{Problem, Uses};
use crate::align::pairing::Pairing;
use crate::align::run::Run;
use crate::align::scores::edge_scores;
use crate::graph::{NO_NODE, NodeId};

/// The unmatched nodes of both graphs as one graph, the source's first.
struct Leftovers<'a> {
    problem: &'a Problem<'a>,
    nodes: Vec<NodeId>,
    sources: u32,
    uses: Uses,
    place: [Vec<u32>; 2],
}

impl Leftovers<'_> {
    fn side(&self, place: u32) -> usize {
        usize::from(place >= self.sources)
    }
}

impl Links for Leftovers<'_> {
    #[inline]
    fn each(&self, place: u32, mut visit: impl FnMut(u32, u64)) {
        let side = self.side(place);
        for (neighbour, kind) in self.problem.sides[side].edges(self.nodes[place as usize]) {
            if self.place[side][neighbour as usize] != NO_NODE {
                visit(self.place[side][neighbour as usize], if self.uses.arcs { kind.code() } else { 0 });
            }
        }
    }
}

/// A matching that conserves every edge, if the graphs are copies of each other and refinement finds one.
pub fn as_copies(problem: &Problem, uses: Uses, run: &Run) -> Option<Pairing> {
    let [source, target] = problem.sides;
    if source.len() != target.len()
        || source.adjacency.nodes().any(|node| source.degree(node) != target.degree(node))
    {
        return None;
    }
    let mut pairing = problem.seeds.clone();
    pair_alike(problem, &mut pairing, uses, 0, run);
    let conserved = edge_scores(&source.adjacency, &target.adjacency, pairing.of_side(0)).conserved_edges;
    (conserved as usize == problem.edges()[0] && pairing.free(0).next().is_none()).then_some(pairing)
}

/// Adds such pairs to `pairing`, among nodes of at least the given degree.
pub fn pair_alike(problem: &Problem, pairing: &mut Pairing, uses: Uses, least_degree: usize, run: &Run) {
    let sides = problem.sides;
    let mut leftovers = Leftovers {
        problem,
        nodes: Vec::new(),
        sources: 0,
        uses,
        place: sides.map(|side| vec![NO_NODE; side.len()]),
    };
    for (side, graph) in sides.iter().enumerate() {
        leftovers.sources = leftovers.nodes.len() as u32;
        for node in pairing.free(side).take_while(|&node| graph.degree(node) >= least_degree) {
            leftovers.place[side][node as usize] = leftovers.nodes.len() as u32;
            leftovers.nodes.push(node);
        }
    }
    let key = |(place, &node): (u32, &NodeId)| {
        let side = leftovers.side(place);
        let anchor = |&other: &NodeId| {
            if side == 0 { pairing.target(other) } else { pairing.source(other).map(|_| other) }
        };
        let anchors = sides[side]
            .neighbours(node)
            .iter()
            .filter_map(anchor)
            .fold(0u64, |sum, anchor| sum.wrapping_add(mix(anchor.into())));
        combine(combine(problem.key(uses, side, node), anchors), sides[side].degree(node) as u64)
    };
    let mut partition =
        Partition::refined(&leftovers, (0..).zip(&leftovers.nodes).map(key), || run.cancelled());
    let mut one_sided = vec![false; leftovers.nodes.len()];
    for source in (0..leftovers.sources).take_while(|_| !run.cancelled()) {
        let class = partition.class[source as usize];
        if one_sided[class as usize] {
            continue;
        }
        // Random probes find a member of the other side quickly, wherever such members lie.
        let members = partition.members(class);
        let probes = (0..members.len())
            .map(|probe| members[combine(source.into(), probe as u64) as usize % members.len()]);
        let Some(target) = probes.chain(members.iter().copied()).find(|&member| leftovers.side(member) == 1)
        else {
            one_sided[class as usize] = true;
            continue;
        };
        if members.len() > 2 {
            partition.single_out(&leftovers, [source, target]);
        }
        pairing.join_if_free(leftovers.nodes[source as usize], leftovers.nodes[target as usize]);
    }
}
