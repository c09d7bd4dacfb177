//! Pairs what is exactly alike: whole graphs that are copies, or the small pieces that no anchor reaches.
//!
//! This is individualisation and refinement (McKay, 1981) with no backtracking. Colour refinement runs on
//! both graphs as one. Singling out one pair of a class and refining again makes the choices among
//! symmetric nodes agree with each other.

use crate::align::budget::Budget;
use crate::align::hash::{combine, of_multiset};
use crate::align::problem::colours::{Links, Partition};
use crate::align::problem::{Distinctions, Matching, Problem};
use crate::graph::{NO_NODE, NodeId};

pub struct Isomorphism {
    pub matching: Matching,
    /// What it preserves besides the edges.
    pub preserves: Distinctions,
}

/// A matching that conserves every edge, and as much else as refinement finds that it can.
pub fn isomorphism(problem: &Problem, budget: &Budget) -> Option<Isomorphism> {
    let [source, target] = problem.sides;
    if source.len() != target.len()
        || source.adjacency.nodes().any(|node| source.degree(node) != target.degree(node))
    {
        return None;
    }
    let attempt = |preserves: Distinctions| {
        let keys = |side: usize| {
            of_multiset(source.adjacency.nodes().map(|node| problem.node_key(&preserves, side, node)))
        };
        let mut matching = (keys(0) == keys(1)).then(|| problem.seeds.clone())?;
        pair_alike(problem, &mut matching, &preserves, 0, budget);
        let is_kept = |node: NodeId| {
            let agree = |codes: [_; 2]| {
                problem.edge_key(&preserves, 0, codes[0]) == problem.edge_key(&preserves, 1, codes[1])
            };
            let kept =
                |partner| problem.conserved(&matching, node, partner).filter(|edge| agree(edge.2)).count();
            matching.target(node).map(kept) == Some(source.degree(node))
        };
        source.adjacency.nodes().all(is_kept).then_some(Isomorphism { matching, preserves })
    };
    let all = Distinctions::all(problem);
    attempt(all.clone()).or_else(|| {
        let mut best = (all != Distinctions::default()).then(|| attempt(Distinctions::default()))??;
        let mut add = |change: &dyn Fn(&mut Distinctions)| {
            let mut wider = best.preserves.clone();
            change(&mut wider);
            if let Some(better) =
                (wider != best.preserves && !budget.must_stop()).then(|| attempt(wider)).flatten()
            {
                best = better;
            }
        };
        add(&|by| by.labels = all.labels);
        add(&|by| by.types = all.types);
        add(&|by| (by.types, by.type_names) = (all.types, all.types));
        all.columns.iter().for_each(|&column| add(&|by| by.columns.push(column)));
        add(&|by| by.arcs = all.arcs);
        Some(best)
    })
}

/// The unmatched nodes of both graphs as one graph, the source's first.
struct Leftovers<'a> {
    problem: &'a Problem<'a>,
    by: &'a Distinctions,
    nodes: Vec<NodeId>,
    sources: u32,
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
        for (neighbour, code) in self.problem.sides[side].edges(self.nodes[place as usize]) {
            if self.place[side][neighbour as usize] != NO_NODE {
                visit(self.place[side][neighbour as usize], self.problem.edge_key(self.by, side, code));
            }
        }
    }
}

/// Adds such pairs to `matching`, among nodes of at least the given degree.
pub fn pair_alike(
    problem: &Problem,
    matching: &mut Matching,
    by: &Distinctions,
    least_degree: usize,
    budget: &Budget,
) {
    let sides = problem.sides;
    let place = sides.map(|side| vec![NO_NODE; side.len()]);
    let mut leftovers = Leftovers { problem, by, nodes: Vec::new(), sources: 0, place };
    for (side, graph) in sides.iter().enumerate() {
        leftovers.sources = leftovers.nodes.len() as u32;
        for node in matching.free(side).take_while(|&node| graph.degree(node) >= least_degree) {
            leftovers.place[side][node as usize] = leftovers.nodes.len() as u32;
            leftovers.nodes.push(node);
        }
    }
    let key = |(place, &node): (u32, &NodeId)| {
        let side = leftovers.side(place);
        let anchors =
            sides[side].edges(node).filter(|edge| matching.is_matched(side, edge.0)).map(|(other, code)| {
                let target = if side == 0 { matching.of_side(0)[other as usize] } else { other };
                combine(target.into(), problem.edge_key(by, side, code))
            });
        combine(problem.node_key(by, side, node), of_multiset(anchors))
    };
    let mut partition =
        Partition::refined(&leftovers, (0..).zip(&leftovers.nodes).map(key), || budget.cancelled());
    let mut one_sided = vec![false; leftovers.nodes.len()];
    for source in (0..leftovers.sources).take_while(|_| !budget.cancelled()) {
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
        let pair = [source, target].map(|place| leftovers.nodes[place as usize]);
        if problem.allows(pair[0], pair[1]) {
            matching.join_if_free(pair[0], pair[1]);
        }
    }
}
