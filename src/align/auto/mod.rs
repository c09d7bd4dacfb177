//! `auto`: the paper's loop with soft anchors that can be withdrawn.
//!
//! A cheap first attempt does most pairs of graphs. Further attempts repair the regions that it
//! explains badly and, while the whole is in doubt, start afresh. Each is fused into the best so far.

mod alike;
mod attempt;
mod cost;
mod dense;
mod grow;
mod improve;
mod mirrors;
mod probe;
mod seeds;
mod spread;
mod standing;
mod vectors;

pub(super) use cost::cost;

use super::Error;
use super::finish::Findings;
use super::model::{Model, Problem, Uses};
use super::posterior::odds::Odds;
use super::run::Run;
use attempt::{Attempts, Recipe};
use dense::Style;
use improve::Improver;
use seeds::{Reach, Seeding};
use standing::Standing;

/// The hubs of each side that the first attempt compares. Enough to start most graphs, in milliseconds.
const FIRST_CORE: usize = 400;
/// The choices that each chain may weigh in the last sampling, besides two for each edge:
/// for a solid result, and for one in doubt.
const SAMPLING_WORK: [usize; 2] = [1_000_000, 5_000_000];

/// Leaves the matches in `run`.
pub(super) fn align<'a>(problem: &'a Problem<'a>, run: &mut Run) -> Result<Findings<'a>, Error> {
    run.reserve_time_to_finish();
    run.enter("seed");
    let mut attempts = Attempts::new(problem, run.random_seed);
    let exact = alike::as_copies(problem, Uses::ALL, run);
    let is_exact = exact.is_some();
    let same_edges = || problem.has_soft_evidence().then(|| alike::as_copies(problem, Uses::NONE, run))?;
    let first = match exact.or_else(same_edges) {
        Some(copy) => run.record("copy", copy.of_side(0)).map(|()| copy)?,
        None => attempts.extend(&Model::initial(problem), &problem.seeds, first_recipe(problem), run)?,
    };
    let mut improver = Improver::new(Standing::new(problem, first));
    while !is_exact && !run.out_of_time() && improver.attempt(&mut attempts, run)? {}
    let Improver { mut best, mut rivals, confirmed, .. } = improver;
    let is_distrusted = problem.is_large() && best.evidence.needs_confirming && !confirmed;
    if !(is_exact || is_distrusted || run.out_of_time()) {
        rivals.extend(mirrors::challenge(&mut best, &mut attempts, run)?);
    }

    run.enter("confidence");
    let work = SAMPLING_WORK[usize::from(!best.is_solid())] + 2 * problem.most_edges();
    run.time_limit_reached = run.out_of_time();
    let hurried = run.time_limit_reached || best.is_hopeless();
    let odds = Odds::around(&best.model, &attempts.walkers, &best.pairing, work, hurried, run)?;
    if !is_exact {
        // On a lattice the likeliest pairs come from different shifts, and do not fit together.
        let likeliest = if hurried || problem.is_bare_lattice() { best.pairing } else { odds.likeliest(run) };
        run.record("confidence", likeliest.of_side(0))?;
    }
    Ok(Findings { model: best.model, odds, rivals, ranked: None })
}

fn first_recipe(problem: &Problem) -> Recipe {
    let alike = !problem.seed_facts.are_unlike();
    let (core, reach) = if alike { (FIRST_CORE, Reach::Colours) } else { (0, Reach::Core) };
    Recipe {
        seeding: Seeding { core, style: Style::QUICK, reach },
        greedy: alike || problem.is_large(),
        arbitrary: false,
        refits: !problem.has_seeds(),
        reported: true,
    }
}
