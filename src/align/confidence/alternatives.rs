//! Other matchings that fit about as well, region by region.
//!
//! The likelihood overstates every large gap, since real noise is not independent. So a gap is judged
//! against the scatter that resampling the edges would give it, as in McNemar's test. Near-symmetries
//! compose, so a match shares its probability with its whole orbit under them.

use super::classes::symmetric_parts;
use super::marginals::Marginals;
use crate::align::lists::Lists;
use crate::align::params::P;
use crate::align::problem::colours::Partition;
use crate::align::problem::side::{self, Side};
use crate::align::problem::{Matching, both, components};
use crate::align::search::Scored;
use crate::graph::NodeId;

/// Source nodes that move together, since they conserve edges to each other.
pub struct Region {
    pub nodes: Vec<NodeId>,
    all_nodes: usize,
    /// The odds of the other matching there.
    pub odds: f32,
}

impl Region {
    /// Whether it has this many nodes, and fits about as well.
    pub fn is_close(&self, nodes: usize) -> bool {
        self.nodes.len() >= nodes.min(self.all_nodes / 2) && self.odds > P.negligible
    }
}

/// By how much a matching beats another, as a sum of terms.
#[derive(Default)]
struct Gap {
    sum: f32,
    squares: f32,
}

impl Gap {
    fn add(&mut self, term: f32, share: f32) {
        (self.sum, self.squares) = (self.sum + share * term, self.squares + share * term * term);
    }

    fn log_odds(&self, scatter: f32, most_variance: f32) -> f32 {
        -self.sum * self.sum.abs() / (2.0 * scatter * (self.squares.min(most_variance) + 1.0))
    }
}

pub fn regions(best: &Scored, other: &Matching) -> Vec<Region> {
    let Scored { model, matching, .. } = best;
    let problem = model.problem;
    let moves = |source: NodeId| {
        other
            .target(source)
            .is_some_and(|target| !matching.holds_up_to_classes(&problem.classes, source, target))
    };
    let differs: Vec<bool> =
        problem.sides[0].adjacency.nodes().map(|node| matching.target(node) != other.target(node)).collect();
    let (mut pending, mut regions) = (differs.clone(), Vec::new());
    let mut changes = vec![0.0f32; differs.len()];
    for start in problem.sides[0].adjacency.nodes().filter(|&node| differs[node as usize] && moves(node)) {
        if !std::mem::take(&mut pending[start as usize]) {
            continue;
        }
        let (mut nodes, mut next, mut gap, mut at_seeds) = (vec![start], 0, Gap::default(), Gap::default());
        while let Some(&node) = nodes.get(next) {
            next += 1;
            let mut own = 0.0;
            for (sign, matching) in [(1.0, matching), (-1.0, other)] {
                let Some(target) = matching.target(node) else { continue };
                own += sign * model.unary(node, target);
                for (neighbour, image, codes) in problem.conserved(matching, node, target) {
                    changes[neighbour as usize] +=
                        sign * model.pairwise((node, target), (neighbour, image), codes);
                    nodes.extend(std::mem::take(&mut pending[neighbour as usize]).then_some(neighbour));
                }
            }
            gap.add(own, 1.0);
            for &neighbour in problem.sides[0].neighbours(node) {
                // An edge within the region comes up at both its ends.
                let (change, share) = (
                    std::mem::take(&mut changes[neighbour as usize]),
                    if differs[neighbour as usize] { 0.5 } else { 1.0 },
                );
                gap.add(change, share);
                at_seeds.add(change, f32::from(problem.is_seed(neighbour)));
            }
        }
        nodes.retain(|&node| moves(node));
        // A symmetry that moved a seed's neighbours would move the seed too, so clumps excuse nothing there.
        let clumps =
            nodes.iter().map(|&node| model.temperature(node).powi(2)).sum::<f32>() / nodes.len() as f32;
        let log_odds = gap.log_odds(P.scatter * clumps, best.noise()) + at_seeds.log_odds(1.0, best.noise());
        regions.push(Region { nodes, all_nodes: problem.fewest_nodes(), odds: log_odds.min(10.0).exp() });
    }
    regions
}

/// The search misses some symmetries. By Bayes' rule, a part for which it found none is the likelier to be such
/// a miss the more parts of its size were found to move, and the fewer were not.
fn suspect_the_rest(side: &Side, odds: &mut [f32]) {
    let moves = |node: NodeId| odds[node as usize] > 0.0;
    // Equal parts hang on the same nodes, so one that was missed comes loose without those.
    let is_apart = |node: NodeId| !moves(node) && !side.neighbours(node).iter().copied().any(moves);
    let [moved, unmoved] = [&moves as &dyn Fn(NodeId) -> bool, &is_apart].map(|includes| {
        let mut parts = side::components(&side.adjacency, includes);
        parts.sort_by_key(Vec::len);
        parts
    });
    let of_like_size = |parts: &[Vec<NodeId>], size: usize| {
        (parts.partition_point(|part| part.len() <= 2 * size)
            - parts.partition_point(|part| 2 * part.len() < size)) as f32
    };
    for part in unmoved.iter().filter(|part| part.len() >= P.least_map) {
        let (moving, staying) = (of_like_size(&moved, part.len()), of_like_size(&unmoved, part.len()));
        // If it is a miss, it could be any of them.
        let missed = P.missed_symmetry * moving;
        part.iter()
            .for_each(|&node| odds[node as usize] = missed * moving / (staying * (moving + 1.0) + missed));
    }
}

/// The close regions of some images of a matching.
pub struct Alternatives {
    /// Each region's pairs, and its probability.
    pub regions: Vec<(Vec<(NodeId, NodeId)>, f32)>,
    /// For each source node, the odds that its partner is elsewhere in its orbit.
    pub odds: Vec<f32>,
    /// For each source node, its other targets, each with its odds.
    pub of_node: Lists<(NodeId, f32)>,
}

impl Alternatives {
    /// Lists the exact symmetries of either graph too. The classes already share out their probability.
    /// Sorts all regions by their doubt, and returns how many nodes the new ones move.
    pub fn add_exact(&mut self, best: &Scored, classes: &[Partition; 2]) -> usize {
        let (problem, matching) = (best.model.problem, &best.matching);
        let (mut is_listed, mut count) = (vec![false; problem.sizes()[0]], 0);
        for (side, parts) in
            both(|side| symmetric_parts(problem.sides[side], &classes[side])).into_iter().enumerate()
        {
            for (moves, equals) in parts {
                let pair = |(node, image)| match side {
                    0 => Some((node, matching.target(image)?)),
                    _ => Some((matching.source(node)?, image)),
                };
                let pairs: Vec<_> =
                    moves.into_iter().filter_map(pair).filter(|pair| !is_listed[pair.0 as usize]).collect();
                if 2 * pairs.len() >= P.least_region {
                    pairs.iter().for_each(|pair| is_listed[pair.0 as usize] = true);
                    count += pairs.len();
                    self.regions.push((pairs, 1.0 / equals as f32));
                }
            }
        }
        let doubt = |region: &(Vec<_>, f32)| region.0.len() as f32 * region.1;
        self.regions.sort_by(|a, b| doubt(b).total_cmp(&doubt(a)));
        count
    }

    pub fn new(best: &Scored, images: &[Matching], marginals: &Marginals) -> Self {
        let (classes, matching) = (&best.model.problem.classes[0], &best.matching);
        let mut found: Vec<(Vec<(NodeId, NodeId)>, f32)> = Vec::new();
        let mut odds = vec![0.0f32; classes.class.len()];
        let mut parent: Vec<u32> = (0..if images.is_empty() { 0 } else { classes.count() as u32 }).collect();
        let root = |parent: &mut [u32], node: NodeId| components::root(parent, classes.class[node as usize]);
        for (number, image) in images.iter().enumerate() {
            for region in regions(best, image).into_iter().filter(|region| region.is_close(P.least_map)) {
                let pairs: Vec<_> =
                    region.nodes.iter().filter_map(|&node| Some((node, image.target(node)?))).collect();
                let is_sampled = |pair: &&(NodeId, NodeId)| {
                    marginals.row(pair.0).any(|entry| entry.0 == pair.1 && entry.1 > P.negligible)
                };
                if pairs.len() < P.least_region && 4 * pairs.iter().filter(is_sampled).count() > pairs.len() {
                    // The marginals already allow for it.
                    continue;
                }
                for &(source, target) in &pairs {
                    odds[source as usize] = odds[source as usize].max(region.odds);
                    let Some(holder) = matching.source(target) else { continue };
                    // The holder would have to move too.
                    odds[holder as usize] = odds[holder as usize].max(region.odds.min(1.0));
                    let roots = [source, holder].map(|node| root(&mut parent, node));
                    parent[roots[0].max(roots[1]) as usize] = roots[0].min(roots[1]);
                }
                let is_known = |image: &Matching| {
                    2 * pairs.iter().filter(|pair| image.target(pair.0) == Some(pair.1)).count() > pairs.len()
                };
                if !images[..number].iter().any(is_known) {
                    found.push((pairs, region.odds));
                }
            }
        }
        let moves = found
            .iter()
            .flat_map(|(pairs, odds)| pairs.iter().map(|&(source, target)| (source, (target, *odds))));
        let of_node = Lists::grouped(odds.len(), moves);
        let mut orbit = vec![0u32; parent.len()];
        (0..parent.len() as u32)
            .for_each(|class| orbit[root(&mut parent, classes.members(class)[0]) as usize] += 1);
        for (node, odds) in (0..).zip(&mut odds).filter(|node| *node.1 > 0.0) {
            // The rest of the orbit takes several symmetries in a row, each at its cost.
            *odds *= 1.0
                + orbit[root(&mut parent, node) as usize].saturating_sub(2) as f32 * odds.min(1.0).powi(3);
        }
        if !images.is_empty() {
            let side = best.model.problem.sides[0];
            suspect_the_rest(side, &mut odds);
            // A node that stays while its neighbours move may lie on the axis, or only seem to.
            let around = |node: NodeId, sum: f32| {
                odds[node as usize].max(P.axis_doubt * sum / side.degree(node).max(1) as f32)
            };
            odds = side.gathered(|other| odds[other as usize].min(1.0), around);
        }
        for (pairs, own) in &mut found {
            let mut all: Vec<f32> = pairs.iter().map(|pair| odds[pair.0 as usize]).collect();
            all.sort_by(f32::total_cmp);
            *own /= 1.0 + all[all.len() / 2];
        }
        Self { regions: found, odds, of_node }
    }
}
