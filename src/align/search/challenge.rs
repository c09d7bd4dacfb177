//! Looks for other matchings that fit about as well: mirror images, equal modules, shifts of a lattice.
//!
//! Noise hides such a symmetry from colour refinement, and no chain of small moves leads across it.
//! A matching that has the parts the wrong way round would look perfect.

use super::Search;
use super::attempt::Attempt;
use super::scored::Scored;
use crate::align::Error;
use crate::align::confidence::alternatives::{self, Region};
use crate::align::hash::combine;
use crate::align::params::P;
use crate::align::problem::Matching;
use crate::align::progress::{Reporter, Silent};
use crate::align::propose::softassign::Style;
use crate::align::propose::symmetry::{PartialMap, Symmetries};
use crate::align::refine::fusion::{self, Patch};
use crate::align::refine::percolation::Percolation;
use crate::graph::NodeId;

const ROUNDS: usize = 3;
const IMAGES_PER_ROUND: usize = 2;

impl<'a> Search<'a, '_> {
    /// Returns the images of `best` under near-symmetries, after it has taken from them what is better, and the
    /// share of its other nodes that further rounds would still have moved. `None` if time ran out.
    pub fn challenge(
        &mut self,
        best: &mut Scored<'a>,
        reporter: &mut dyn Reporter,
    ) -> Result<Option<(Vec<Matching>, f32)>, Error> {
        reporter.enter("mirror");
        let (mut images, mut small_maps, mut unexamined) = (Vec::new(), Vec::new(), 0.0);
        let mut moves = vec![0u8; self.problem.sizes()[0]];
        let Some(symmetries) = Symmetries::new(self.problem, self.budget) else { return Ok(None) };
        for round in 0..ROUNDS {
            let (salt, found_before) = (self.next_salt(), images.len());
            let known: Vec<&Matching> = [&best.matching].into_iter().chain(&images).collect();
            // Each round probes more of the nodes that have edges enough to be known by, and those first that have moved least.
            let mut sample: Vec<NodeId> = best
                .matching
                .pairs()
                .map(|pair| pair.0)
                .filter(|&node| !self.problem.is_seed(node))
                .collect();
            sample.truncate(
                sample.partition_point(|&node| self.problem.sides[0].degree(node) > 2).max(sample.len() / 2),
            );
            let most = P.symmetry_probes << (2 * round);
            let size = most.max(P.screening_work / self.problem.sizes()[1]).min(sample.len());
            if size < sample.len() {
                sample.select_nth_unstable_by_key(size, |&node| {
                    (moves[node as usize], combine(salt, node.into()))
                });
            }
            sample.truncate(size);
            sample.sort_unstable();
            let mut from_nodes = symmetries.around_nodes(&known, &sample, most, self.budget);
            small_maps
                .extend(from_nodes.extract_if(.., |map| map.len() < P.least_region.min(moves.len() / 2)));
            let share = from_nodes.iter().filter(|map| moves[map[0].0 as usize] == 0).count() as f32
                / size.max(1) as f32;
            let among_hubs = symmetries.among_hubs(&best.model, &known, salt, self.budget)?;
            let mut maps: Vec<PartialMap> = among_hubs.into_iter().chain(from_nodes).collect();
            for _ in 0..IMAGES_PER_ROUND {
                maps.sort_by_key(|map| moves[map[0].0 as usize]);
                let Some((mut image, proposed)) = self.work_out(best, &mut maps)? else { break };
                let regions = alternatives::regions(best, &image);
                let close: Vec<&Region> =
                    regions.iter().filter(|region| region.is_close(P.least_region)).collect();
                // Any new attempt differs in small ways. A symmetry is real if what it proposed was kept, or it moves much.
                let kept = close
                    .iter()
                    .flat_map(|region| &region.nodes)
                    .filter(|&&node| proposed.target(node) == image.target(node));
                let is_kept =
                    4 * kept.count() >= proposed.len().min(4 * P.symmetry_core) && !close.is_empty();
                let is_real = is_kept || close.iter().any(|region| 4 * region.nodes.len() > moves.len());
                close.iter().flat_map(|region| &region.nodes).for_each(|&node| moves[node as usize] += 1);
                maps.retain(|map| {
                    !holds_for_most(map, |source, target| image.target(source) == Some(target))
                });
                let before = best.matching.clone();
                let mut odds = vec![None; moves.len()];
                let large = regions.iter().filter(|region| region.nodes.len() >= P.least_region);
                large.for_each(|region| {
                    region.nodes.iter().for_each(|&node| odds[node as usize] = Some(region.odds))
                });
                let is_better = |patch: &Patch| {
                    let votes: f32 = patch
                        .nodes
                        .iter()
                        .filter_map(|&node| odds[node as usize])
                        .map(|odds| (odds - 1.0).signum())
                        .sum();
                    if votes == 0.0 { patch.gain > 0.0 } else { votes > 0.0 }
                };
                fusion::fuse_where(&best.model, &mut best.matching, &image, self.budget, is_better);
                if best.matching != before {
                    best.update(&before, true);
                    reporter.record("mirror", &best.matching);
                    // What the fusion left out of both is now the other way round.
                    let other = |(source, _): (NodeId, NodeId)| {
                        let changed = best.matching.target(source) != before.target(source);
                        Some((source, if changed { before.target(source)? } else { image.target(source)? }))
                    };
                    image = Matching::new(before.sizes(), before.pairs().filter_map(other));
                }
                if !is_real {
                    break;
                }
                images.push(image);
            }
            unexamined = if images.len() > found_before { share } else { 0.0 };
            if images.len() == found_before || self.budget.out_of_time() {
                break;
            }
        }
        images.extend(images_of_small(&best.matching, small_maps));
        self.budget.check()?;
        Ok((!self.budget.out_of_time()).then_some((images, unexamined)))
    }

    /// Grows a whole matching from the first map, and from each other one that it has not reached. Uses those up, and returns their pairs too.
    /// `None` if they lead nowhere.
    fn work_out(
        &mut self,
        best: &Scored<'a>,
        maps: &mut Vec<PartialMap>,
    ) -> Result<Option<(Matching, Matching)>, Error> {
        let problem = self.problem;
        if maps.is_empty() || self.budget.out_of_time() {
            return Ok(None);
        }
        let mut percolation = Percolation::new(&best.model, &self.finders, problem.seeds.clone(), 2.0);
        percolation.stops_at = Some(&best.matching);
        let mut used = Vec::new();
        for map in std::mem::take(maps) {
            let found = &percolation.matching;
            if !holds_for_most(&map, |source, target| {
                !found.is_matched(0, source) && !found.is_matched(1, target)
            }) {
                maps.push(map);
                continue;
            }
            percolation.add(&map);
            used.extend(map);
            percolation.spread(self.budget)?;
        }
        let (mut found, proposed) = (percolation.matching, used.len());
        let moved =
            found.pairs().filter(|&(source, target)| best.matching.target(source) != Some(target)).count();
        // A false sign does not grow. Nor does a true one in a sparse graph, so mean field tries too if it is cheap.
        if 1500 * problem.most_edges() as u64 <= P.patience_proven
            || (4 * moved > problem.fewest_nodes() && self.can_afford(&found))
        {
            found = self.attempt(&best.model, &found, Attempt::default(), &mut Silent)?;
        } else if moved < 2 * proposed && proposed < P.symmetry_core {
            return Ok(None);
        }
        let whole = completed(&best.matching, found.clone());
        let moves = || found.pairs().filter(|&(source, target)| best.matching.target(source) != Some(target));
        let conserved: usize =
            moves().map(|(source, target)| problem.conserved(&whole, source, target).count()).sum();
        if (conserved as f32)
            < P.decoy_share * moves().map(|pair| best.overlaps[pair.0 as usize].conserved as f32).sum::<f32>()
        {
            return Ok(None);
        }
        // It must be as well repaired as the best, or it would lose for the wrong reason.
        let mut image = Scored::under(best.model.clone(), whole);
        let given = image
            .trusted_part(true)
            .with(image.matching.pairs().filter(|&(u, v)| best.matching.target(u) == Some(v)));
        if let Some(repaired) = self.rematch(&image.model, &given, 1, Style::REPAIR)? {
            fusion::fuse(&image.model, &mut image.matching, &repaired, self.budget);
        }
        Ok(Some((image.matching, Matching::new(problem.sizes(), used))))
    }
}

/// Small maps are whole as they are, so they need no attempt. Those that do not touch share an image.
fn images_of_small(best: &Matching, mut maps: Vec<PartialMap>) -> Vec<Matching> {
    let mut images = Vec::new();
    while !maps.is_empty() && images.len() < ROUNDS {
        let mut moved = Matching::new(best.sizes(), []);
        maps.retain(|map| {
            let is_apart =
                map.iter().all(|pair| !moved.is_matched(0, pair.0) && !moved.is_matched(1, pair.1));
            map.iter().filter(|_| is_apart).for_each(|pair| _ = moved.join_if_free(pair.0, pair.1));
            !holds_for_most(map, |source, target| moved.target(source) == Some(target))
        });
        images.push(completed(best, moved));
    }
    images
}

fn holds_for_most(map: &PartialMap, holds: impl Fn(NodeId, NodeId) -> bool) -> bool {
    2 * map.iter().filter(|pair| holds(pair.0, pair.1)).count() > map.len()
}

/// `matching` with the moves of `found`. A node that loses its partner to them takes one that they left behind.
fn completed(matching: &Matching, found: Matching) -> Matching {
    found.with(matching.pairs().filter(|pair| !found.is_matched(0, pair.0)).map(|(source, mut target)| {
        while let Some(left_behind) = found.source(target).and_then(|taker| matching.target(taker)) {
            target = left_behind;
        }
        (source, target)
    }))
}
