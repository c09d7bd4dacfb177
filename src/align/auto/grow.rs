//! The cheap way outwards from the anchors: a node with one clear leader takes it at once.
//!
//! Nodes go in waves from high degree down, so that each wave stands on all before it. A node
//! looks again only when its anchors have grown by a good share, which bounds its work.

use crate::align::Error;
use crate::align::model::{Model, Overlap};
use crate::align::pairing::Pairing;
use crate::align::posterior::open_rows::OpenRows;
use crate::align::posterior::walk::{Candidate, Search};
use crate::align::posterior::walkers::{Walkers, matched_neighbours};
use crate::align::run::Run;
use crate::graph::NodeId;

/// A node looks again when it has this many times the anchors of its last look.
const LOOK_AGAIN: f32 = 1.3;
/// The steps that a node of low degree may walk. Those that need more wait for the soft rounds.
const BUDGET: usize = 192;
/// A wave has one node for so many anchors, and at least this many.
const ANCHORS_PER_NEWCOMER: usize = 4;
const SMALLEST_WAVE: usize = 256;
/// The open rows are built anew when the free targets have shrunk by this factor.
const SHRINKAGE: usize = 3;
/// A leader is clear when it scores this much above every rival, and this much in all from this many anchors.
const CLEAR_LEAD: f32 = 5.0;
const LEAST_SCORE: f32 = 6.0;
const LEAST_ANCHORS: f32 = 2.0;
/// A pair stays if it conserves this share of the edges to be expected.
const BORNE_OUT: f32 = 0.7;

/// Returns the number of pairs added.
pub fn grow(model: &Model, walkers: &Walkers, pairing: &mut Pairing, run: &Run) -> Result<usize, Error> {
    let sides = model.problem.sides;
    let mut anchored = [0, 1].map(|side| matched_neighbours(sides[side], pairing.of_side(side)));
    // The anchors that each node waits for; infinite while it is queued.
    let mut wanted = vec![LEAST_ANCHORS; sides[0].len()];
    let mut queue: Vec<NodeId> =
        pairing.free(0).filter(|&node| anchored[0][node as usize] >= LEAST_ANCHORS).collect();
    queue.iter().for_each(|&node| wanted[node as usize] = f32::INFINITY);
    let before = pairing.len();
    let mut matched = before;
    let (mut open, mut open_count) = (None, sides[1].len());
    while !queue.is_empty() && !run.out_of_time() {
        let mut nodes = &std::mem::take(&mut queue)[..];
        while !nodes.is_empty() && !run.out_of_time() {
            let wave;
            (wave, nodes) =
                nodes.split_at((matched / ANCHORS_PER_NEWCOMER).max(SMALLEST_WAVE).min(nodes.len()));
            if SHRINKAGE * (sides[1].len() - matched) < open_count {
                open_count = sides[1].len() - matched;
                open = Some(OpenRows::new(sides[1], &pairing.free(1).collect::<Vec<_>>()));
            }
            let search = Search {
                model,
                open: open.as_ref(),
                anchored: &anchored[1],
                budget: BUDGET,
                hasty: true,
                lenience: 0.0,
                salt: 0,
            };
            let leaders = walkers.map(model, wave, run, |walker, node| {
                walker.hard_anchors(model, pairing, node);
                let candidates = walker.candidates(&search, node, None);
                candidates.retain(|candidate| pairing.source(candidate.target).is_none());
                clear_leader(model, candidates)
            });
            run.check()?;
            wave.iter()
                .for_each(|&node| wanted[node as usize] = (LOOK_AGAIN * anchored[0][node as usize]).ceil());
            let mut claims: Vec<_> =
                wave.iter().zip(leaders).filter_map(|(&node, leader)| Some((node, leader?))).collect();
            claims.sort_unstable_by(|a, b| a.1.target.cmp(&b.1.target).then(b.1.score.total_cmp(&a.1.score)));
            for rivals in claims.chunk_by(|a, b| a.1.target == b.1.target) {
                let (node, leader) = rivals[0];
                let twin = |rival: NodeId| model.problem.classes[0].same(node, rival);
                if rivals[1..].iter().any(|rival| leader.score - rival.1.score < CLEAR_LEAD && !twin(rival.0))
                {
                    continue;
                }
                // The losers look again, since the target may have a twin.
                for &(loser, _) in &rivals[1..] {
                    wanted[loser as usize] = f32::INFINITY;
                    queue.push(loser);
                }
                pairing.join_if_free(node, leader.target);
                matched += 1;
                wanted[node as usize] = f32::INFINITY;
                sides[1]
                    .neighbours(leader.target)
                    .iter()
                    .for_each(|&other| anchored[1][other as usize] += 1.0);
                for &other in sides[0].neighbours(node) {
                    anchored[0][other as usize] += 1.0;
                    if anchored[0][other as usize] >= wanted[other as usize] {
                        wanted[other as usize] = f32::INFINITY;
                        queue.push(other);
                    }
                }
            }
        }
        queue.retain(|&node| pairing.target(node).is_none());
        queue.sort_unstable();
        queue.dedup();
    }
    Ok(matched - before)
}

/// Releases the pairs that their neighbours do not bear out, and returns their number.
pub fn withdraw_weak(model: &Model, given: &Pairing, pairing: &mut Pairing, overlaps: &[Overlap]) -> usize {
    let is_weak = |overlap: &Overlap| {
        let expected = |side: usize| model.survival[side] * overlap.anchored[side] as f32;
        (overlap.conserved as f32) < LEAST_ANCHORS.max(BORNE_OUT * (expected(0) + expected(1)) / 2.0)
    };
    given.free(0).filter(|&node| is_weak(&overlaps[node as usize]) && pairing.release(node).is_some()).count()
}

fn clear_leader(model: &Model, candidates: &[Candidate]) -> Option<Candidate> {
    let leader = *candidates.iter().max_by(|a, b| a.score.total_cmp(&b.score))?;
    let beaten = |rival: &Candidate| {
        leader.score - rival.score > CLEAR_LEAD || model.problem.classes[1].same(leader.target, rival.target)
    };
    (leader.shared >= LEAST_ANCHORS
        && leader.score + model.match_cost > LEAST_SCORE
        && candidates.iter().all(beaten))
    .then_some(leader)
}
