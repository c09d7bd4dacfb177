//! `auto`: the paper's loop with soft anchors that can be withdrawn.
//!
//! A cheap first attempt does most pairs of graphs. Further attempts repair the regions that it
//! explains badly and, while the whole is in doubt, start afresh. Each is fused into the best so far.

mod alike;
mod attempt;
mod blocks;
mod colour_seeds;
mod dense;
mod doubt;
mod grow;
mod spread;

use super::confidence::Rival;
use super::finish::Findings;
use super::hash::combine;
use super::model::{Model, Problem};
use super::pairing::Pairing;
use super::posterior::odds::Odds;
use super::posterior::patches;
use super::run::Run;
use super::{Error, Knowledge, Shape};
use alike::Likeness;
use attempt::{Attempts, Recipe};
use dense::Style;
use doubt::Standing;

/// Leaves the matches in `run`.
pub(super) fn align<'a>(problem: &'a Problem<'a>, run: &mut Run) -> Result<Findings<'a>, Error> {
    run.reserve_time_to_finish();
    run.enter("seed");
    let mut attempts = Attempts::new(problem, run.random_seed);
    let copy = alike::as_copies(problem, Likeness::Everything, run);
    let is_final = copy.is_some();
    let copy = copy.or_else(|| {
        problem.has_soft_evidence().then(|| alike::as_copies(problem, Likeness::Structure, run)).flatten()
    });
    let unlike = problem.seed_facts.are_unlike();
    let first = Recipe {
        core: if unlike { 0 } else { 400.0_f32 as usize },
        style: Style::QUICK,
        islands: false,
        colours: !unlike,
        greedy: !unlike || is_large(problem),
        reported: true,
    };
    let first = match copy {
        Some(copy) => run.record("copy", copy.of_side(0)).map(|()| copy)?,
        None => attempts.extend(&Model::initial(problem), &problem.seeds, first, run)?,
    };
    let mut best = Standing::new(problem, first);
    let mut rivals = Vec::new();
    if !is_final {
        (best, rivals) = improve(&mut attempts, best, run)?;
    }

    run.enter("confidence");
    let edges = problem.edges()[0].max(problem.edges()[1]) as f32;
    let work = 1.0_f32 * (if best.is_solid() { 1e6 } else { 5e6 } + 2.0 * edges);
    let odds = Odds::around(
        &best.model,
        &attempts.walkers,
        &best.pairing,
        work,
        run.out_of_time() || (is_large(problem) && best.evidence < -2.0),
        run,
    )?;
    if !is_final {
        run.record("confidence", odds.likeliest(run).of_side(0))?;
    }
    run.time_limit_reached = run.out_of_time();
    Ok(Findings { model: best.model, odds, rivals, ranked: None })
}

/// Makes attempts until they stop paying. Returns the best matching, and what each attempt found.
fn improve<'a>(
    attempts: &mut Attempts<'a>,
    mut best: Standing<'a>,
    run: &mut Run,
) -> Result<(Standing<'a>, Vec<Rival>), Error> {
    let problem = best.model.problem;
    let (nodes, edges) =
        (problem.sizes()[0].min(problem.sizes()[1]), problem.edges()[0].max(problem.edges()[1]));
    let mut rivals = vec![Rival::fresh(&best.pairing)];
    let (mut fresh, mut repairs, mut idle) = (0, 0, 0);
    let mut confirmed = false;
    let unlike = problem.seed_facts.are_unlike();
    let large = is_large(problem);
    for number in 0..if large { 6 } else { 12.0_f32 as usize } {
        let solid = confirmed || best.is_solid();
        if run.out_of_time() {
            break;
        }
        // A large graph that two fresh starts could not open, or whose places all look alike, stays that way.
        if large
            && !solid
            && fresh >= if problem.is_lattice() { 1 } else { 2 }
            && (best.evidence < -1.0 || problem.is_lattice())
        {
            break;
        }
        if idle >= if solid { if edges < 20_000 { 2.0_f32 as usize } else { 1 } } else { 3 }
            && (solid || fresh >= 2)
        {
            break;
        }
        let afresh = !solid && fresh < 3 && (number % 3 == 0 || best.evidence < -1.0);
        let phase = if afresh { "restart" } else { "repair" };
        run.enter(phase);
        let (given, model, recipe);
        if afresh {
            fresh += 1;
            given = trial_seeds(problem, fresh);
            model = if fresh == 1 {
                Model::hopeful(problem)
            } else if best.evidence > 0.0 && problem.has_soft_evidence() {
                best.model.clone()
            } else {
                Model::initial(problem)
            };
            let (core, style) =
                [(1100, Style::THOROUGH), (3000.0_f32 as usize, Style::STRICT), (2000, Style::THOROUGH)]
                    [fresh - 1];
            recipe = Recipe {
                core: if unlike && !problem.has_soft_evidence() { 0 } else { core },
                style,
                islands: false,
                colours: !unlike && nodes > 5000 && fresh != 2,
                greedy: large,
                reported: false,
            };
        } else {
            repairs += 1;
            let consensus = 1.0_f32 > 0.0
                && fresh >= 1
                && (best.model.survival[0].max(best.model.survival[1]) < 0.72
                    || unlike
                    || 1.0_f32 > 1.0 && repairs % 2 == 0);
            (given, model) = (
                if consensus { agreed_part(problem, &best.pairing, &rivals) } else { best.trusted_part() },
                best.model.clone(),
            );
            let core = ((2.0_f32 * (edges as f32).sqrt()).clamp(400.0, 1500.0) as usize * repairs).min(2500);
            let free = given.free(0).count();
            if free == 0 || given.free(1).next().is_none() || (solid && 1000 * free < nodes && large) {
                break;
            }
            recipe = Recipe {
                core,
                style: if solid || repairs % 2 == 1 { Style::REPAIR } else { Style::STRICT },
                islands: true,
                colours: !unlike && free > 2 * core,
                greedy: large,
                reported: false,
            };
        }
        let mut found = attempts.extend(&model, &given, recipe, run)?;
        let before = best.total_evidence();
        if afresh {
            let recovered = problem
                .seeds
                .pairs()
                .filter(|&(u, _)| given.target(u).is_none())
                .map(|(u, v)| found.target(u) == Some(v))
                .collect();
            found = Pairing::new(problem.sizes(), problem.seeds.pairs().chain(found.pairs()));
            // Each is judged by its own fit, since a wrong matching misjudges the right one.
            let mut other = Standing::new(problem, found);
            rivals.push(Rival { recovered, ..Rival::fresh(&other.pairing) });
            let agreed = other.pairing.pairs().filter(|&(u, v)| best.pairing.target(u) == Some(v)).count();
            confirmed = 10 * agreed > 8 * nodes && best.evidence > 1.5 && nodes > 1000;
            if other.total_evidence() > before {
                std::mem::swap(&mut best, &mut other);
            }
            found = other.pairing;
        } else {
            rivals.push(Rival::repair(&found, &given));
        }
        let gain: f32 = patches::fuse(&best.model, &mut best.pairing, &found, run)
            .iter()
            .map(|patch| patch.gain.max(0.0))
            .sum();
        best = Standing::new(problem, best.pairing);
        run.record(phase, best.pairing.of_side(0))?;
        let paid = gain.max((best.total_evidence() - before) as f32)
            > if solid { 0.1_f32 } else { 0.03_f32 } * nodes as f32;
        idle = if paid && best.evidence > -1.0 { 0 } else { idle + 1 };
    }
    Ok((best, rivals))
}

fn is_large(problem: &Problem) -> bool {
    problem.edges()[0].max(problem.edges()[1]) > 200_000
        || problem.sizes()[0].max(problem.sizes()[1]) > 20_000
}

/// The seeds, and the pairs that most attempts found. Under heavy noise no pair looks clean, but the errors differ.
fn agreed_part(problem: &Problem, best: &Pairing, rivals: &[Rival]) -> Pairing {
    let mut votes = vec![0i8; problem.sizes()[0]];
    for &(source, target) in rivals.iter().flat_map(|rival| &rival.choices) {
        votes[source as usize] += if best.target(source) == Some(target) { 1 } else { -1 };
    }
    Pairing::new(
        problem.sizes(),
        best.pairs().filter(|&(source, _)| votes[source as usize] >= 2 || problem.is_seed(source)),
    )
}

/// The seeds that a fresh attempt gets. Whether it finds the few withheld shows how often it is right.
fn trial_seeds(problem: &Problem, trial: usize) -> Pairing {
    let plenty = problem.seeds.pairs().count() >= 40;
    Pairing::new(
        problem.sizes(),
        problem.seeds.pairs().filter(|&(source, _)| !plenty || combine(source.into(), 0) % 8 != trial as u64),
    )
}

/// Peak bytes, and seconds on one core.
pub(super) fn cost([source, target]: [Shape; 2], _knowledge: &Knowledge) -> (u64, f64) {
    let (nodes, edges) = (source.nodes + target.nodes, source.edges + target.edges);
    (
        (300 * nodes + 40 * edges) as u64 + 60 * (source.nodes.min(2000) * target.nodes.min(2000)) as u64,
        edges as f64 * 2e-6,
    )
}
