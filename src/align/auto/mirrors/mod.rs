//! Looks for large parts of a graph that mirror each other.
//!
//! Noise hides such a symmetry from colour refinement, and no chain of small moves leads across it.
//! A matching that has the parts the wrong way round would look perfect.

mod traces;

use super::attempt::{Attempts, Recipe, is_stuck};
use super::grow::grow;
use super::improve::Improver;
use super::seeds::Seeding;
use super::standing::{LOST, Standing};
use crate::align::Error;
use crate::align::confidence::Rival;
use crate::align::pairing::Pairing;
use crate::align::posterior::patches::{self, Patch};
use crate::align::run::Run;
use crate::graph::NodeId;
use traces::Trace;

/// The most times that images are looked for, and the most that are worked out each time.
const MOST_ROUNDS: usize = 3;
const MOST_IMAGES: usize = 4;
/// Traces that hold this many pairs between them are no chance, whether or not they grow.
const MANY_TRACED: usize = 200;
/// The matching gives way to an image against which it has lower odds than this.
const CLEARLY_WORSE: f32 = 0.3;

/// Returns the mirror images of `best`, which takes from them what is clearly better.
pub fn challenge<'a>(
    best: &mut Standing<'a>,
    attempts: &mut Attempts<'a>,
    run: &mut Run,
) -> Result<Vec<Rival>, Error> {
    if best.evidence.per_match < LOST {
        return Ok(Vec::new());
    }
    run.enter("mirror");
    let mut rivals = Vec::new();
    for _ in 0..MOST_ROUNDS {
        let images = images(best, attempts, run)?;
        if images.is_empty() {
            break;
        }
        let before = best.pairing.clone();
        for image in &images {
            let is_clear = |patch: &Patch| Rival::odds(-patch.gain, patch.nodes.len()) < CLEARLY_WORSE;
            patches::fuse_where(&best.model, &mut best.pairing, image, run, is_clear);
        }
        rivals = images.iter().map(Rival::mirror).collect();
        if best.pairing == before {
            break;
        }
        // The matching may have been a patchwork of both ways round, and then so were its images.
        rivals.push(Rival::mirror(&before));
        run.record("mirror", best.pairing.of_side(0))?;
        best.refit();
        if run.out_of_time() {
            break;
        }
    }
    Ok(rivals)
}

fn images<'a>(
    best: &Standing<'a>,
    attempts: &mut Attempts<'a>,
    run: &mut Run,
) -> Result<Vec<Pairing>, Error> {
    let mut traces = traces::find(&best.model, &best.pairing, run)?;
    let mut images = Vec::new();
    while !traces.is_empty() && images.len() < MOST_IMAGES && !run.out_of_time() {
        let Some(image) = work_out(best, &mut traces, attempts, run)? else { break };
        traces.retain(|trace| !holds_for_most(trace, |source, target| image.target(source) == Some(target)));
        images.push(image);
    }
    Ok(images)
}

/// Grows a whole matching from the first trace, and from each other one that it has not reached. Uses those up.
/// `None` if they lead nowhere.
fn work_out<'a>(
    best: &Standing<'a>,
    traces: &mut Vec<Trace>,
    attempts: &mut Attempts<'a>,
    run: &mut Run,
) -> Result<Option<Pairing>, Error> {
    let problem = attempts.problem;
    let (mut found, mut traced, mut grown) = (problem.seeds.clone(), 0, 0);
    for trace in std::mem::take(traces) {
        if !holds_for_most(&trace, |source, target| found.target(source).or(found.source(target)).is_none()) {
            traces.push(trace);
            continue;
        }
        traced += trace.iter().filter(|pair| found.join_if_free(pair.0, pair.1)).count();
        grown += grow(&best.model, &attempts.walkers, &mut found, run)?;
        if run.out_of_time() {
            return Ok(None);
        }
    }
    // A false sign does not grow. Nor does a true one in a sparse graph, but there the soft rounds are cheap.
    if grown < traced && !problem.is_cheap() && traced < MANY_TRACED {
        return Ok(None);
    }
    if problem.is_cheap() || !(problem.is_large() || is_stuck(&found)) {
        found = attempts.extend(&best.model, &found, Recipe::plain(problem, Seeding::NONE), run)?;
    }
    // It must be as well mended as the best, or it would lose for the wrong reason.
    Improver::mended(completed(&best.pairing, found), attempts, run).map(Some)
}

fn holds_for_most(trace: &Trace, holds: impl Fn(NodeId, NodeId) -> bool) -> bool {
    2 * trace.iter().filter(|pair| holds(pair.0, pair.1)).count() > trace.len()
}

/// `pairing` with the moves of `found`. A node that loses its partner to them takes one that they left behind.
fn completed(pairing: &Pairing, found: Pairing) -> Pairing {
    let mut whole = found.clone();
    for (source, mut target) in pairing.pairs().filter(|pair| found.target(pair.0).is_none()) {
        while let Some(left_behind) = found.source(target).and_then(|taker| pairing.target(taker)) {
            target = left_behind;
        }
        whole.join_if_free(source, target);
    }
    whole
}
