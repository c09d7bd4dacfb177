//! `auto`: the paper's loop with soft anchors that can be withdrawn.
//!
//! A cheap first attempt does most pairs of graphs. Further attempts repair the regions that it
//! explains badly and, while the whole is in doubt, start afresh. Each is fused into the best so far.

mod alike;
mod attempt;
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
use attempt::{Attempts, Recipe};
use dense::Style;
use doubt::Standing;

/// Leaves the matches in `run`.
pub(super) fn align<'a>(problem: &'a Problem<'a>, run: &mut Run) -> Result<Findings<'a>, Error> {
    run.enter("seed");
    let mut attempts = Attempts::new(problem, run.random_seed);
    let copy = alike::as_copies(problem, run);
    let is_final = copy.is_some() && !problem.has_soft_evidence();
    let first =
        Recipe { core: 400.0_f32 as usize, style: Style::QUICK, colours: true, greedy: true, reported: true };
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
    let work = 1.0_f32 * (if best.is_solid() { 5e5 } else { 5e6 } + 2.0 * edges);
    let odds = Odds::around(&best.model, &attempts.walkers, &best.pairing, work, run)?;
    if !is_final {
        run.record("confidence", odds.likeliest(run).of_side(0))?;
    }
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
    let mut rivals = vec![Rival::fresh(&best.pairing, best.evidence)];
    let (mut fresh, mut repairs, mut idle) = (0, 0, 0);
    let mut confirmed = false;
    let large = edges > 200_000;
    for number in 0..if large { 6 } else { 12.0_f32 as usize } {
        let solid = confirmed || best.is_solid();
        if run.out_of_time() {
            run.time_limit_reached = true;
            break;
        }
        if idle >= if solid { if edges < 20_000 { 1.0_f32 as usize } else { 1 } } else { 3 }
            && (solid || fresh >= 2)
        {
            break;
        }
        let afresh = !solid && fresh < 3 && (number % 3 == 0 || best.evidence < 0.0);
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
                core,
                style,
                colours: nodes > 5000 && fresh != 2,
                greedy: large || nodes > 20_000,
                reported: false,
            };
        } else {
            repairs += 1;
            (given, model) = (best.trusted_part(), best.model.clone());
            let core = ((2.0_f32 * (edges as f32).sqrt()).clamp(400.0, 1500.0) as usize * repairs).min(2500);
            let free = given.free(0).count();
            if free == 0 || given.free(1).next().is_none() || (solid && 1000 * free < nodes && large) {
                break;
            }
            recipe = Recipe {
                core,
                style: if solid || repairs % 2 == 1 { Style::REPAIR } else { Style::STRICT },
                colours: free > 2 * core,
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
            rivals.push(Rival { recovered, ..Rival::fresh(&other.pairing, other.evidence) });
            let agreed = other.pairing.pairs().filter(|&(u, v)| best.pairing.target(u) == Some(v)).count();
            confirmed = 10 * agreed > 8 * nodes && best.evidence > 4.0 && nodes > 1000;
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
        idle = if paid && best.evidence > 0.0 { 0 } else { idle + 1 };
    }
    Ok((best, rivals))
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
