//! The attempts after the first: which to make, and when to stop.

use super::attempt::{Attempts, Recipe};
use super::dense::Style;
use super::seeds::{PARTS, Reach, Seeding};
use super::standing::{LOST, SOLID_EVIDENCE, Standing};
use crate::align::Error;
use crate::align::confidence::Rival;
use crate::align::hash::combine;
use crate::align::model::{Model, Problem};
use crate::align::pairing::Pairing;
use crate::align::posterior::patches;
use crate::align::run::Run;

/// The most nodes a side of any dense pass.
pub const LARGEST_CORE: usize = 3000;
/// The core and style of each fresh start. They differ, so that they fail on different graphs.
const RESTARTS: [(usize, Style); 3] =
    [(1100, Style::THOROUGH), (LARGEST_CORE, Style::STRICT), (2000, Style::THOROUGH)];
/// If one graph has this many times the nodes of the other, the first restart takes that one for a part of it.
const LOPSIDED: f32 = 1.5;
const REPAIRS_PER_RESTART: usize = 2;
/// A result in doubt is given up after this many restarts, once this many attempts in a row did not pay.
const ENOUGH_RESTARTS: usize = 2;
const MOST_IDLE: usize = 3;
/// A large solid result is left as it is if under one node in this many is in doubt.
const NOT_WORTH_REPAIRING: usize = 1000;
/// The first repair's core is twice the root of the edges, which makes its cost linear, within these bounds.
const REPAIR_CORE: [usize; 2] = [400, 1500];
const LARGEST_REPAIR_CORE: usize = 2500;
/// The most attempts, for a small and for a large pair of graphs.
const MOST_ATTEMPTS: [usize; 2] = [12, 6];
/// An attempt pays if it adds this much score for each node: to a result in doubt, and to a solid one.
const PAYING_GAIN: [f32; 2] = [0.03, 0.1];
/// Below this survival of edges no region looks clean, so repairs go by what the attempts agree on.
const HEAVY_NOISE: f32 = 0.72;
/// They agree on a pair if this many more found it than did not.
const AGREED_MAJORITY: i8 = 2;
/// A restart confirms the best when it finds this share of the same pairs, in a graph of enough nodes.
const CONFIRMING_SHARE: f32 = 0.6;
const CONFIRMING_NODES: usize = 1000;
/// Given this many seeds, each restart goes without one in so many, to see if it finds them.
const SEEDS_TO_SPARE: usize = 40;
const ONE_WITHHELD_IN: u64 = 8;

pub struct Improver<'a> {
    pub best: Standing<'a>,
    /// What each attempt found.
    pub rivals: Vec<Rival>,
    problem: &'a Problem<'a>,
    restarts: usize,
    repairs: usize,
    /// The latest attempts in a row that did not pay.
    idle: usize,
    /// A restart found mostly the same pairs.
    pub confirmed: bool,
}

impl<'a> Improver<'a> {
    pub fn new(best: Standing<'a>) -> Self {
        let (problem, rivals) = (best.model.problem, vec![Rival::fresh(&best.pairing)]);
        Self { best, rivals, problem, restarts: 0, repairs: 0, idle: 0, confirmed: false }
    }

    /// Makes one more attempt, unless that would be a waste. Returns whether it did.
    pub fn attempt(&mut self, attempts: &mut Attempts<'a>, run: &mut Run) -> Result<bool, Error> {
        let (solid, made) = (self.confirmed || self.best.is_solid(), self.restarts + self.repairs);
        if made == MOST_ATTEMPTS[usize::from(self.problem.is_large())] || self.has_stalled(solid) {
            return Ok(false);
        }
        let before = self.best.total_evidence();
        // Repairs follow each restart, unless there is nothing to repair.
        let afresh = !solid
            && self.restarts < RESTARTS.len()
            && (made % (1 + REPAIRS_PER_RESTART) == 0 || self.best.evidence.per_match < LOST);
        let phase = if afresh { "restart" } else { "repair" };
        run.enter(phase);
        let found =
            if afresh { Some(self.restart(attempts, run)?) } else { self.repair(solid, attempts, run)? };
        let Some(found) = found else { return Ok(false) };

        let patches = patches::fuse(&self.best.model, &mut self.best.pairing, &found, run);
        run.record(phase, self.best.pairing.of_side(0))?;
        self.best.refit();
        let gain = patches
            .iter()
            .map(|patch| patch.gain.max(0.0))
            .sum::<f32>()
            .max(self.best.total_evidence() - before);
        let paid = gain > PAYING_GAIN[usize::from(solid)] * self.problem.fewest_nodes() as f32;
        self.idle = if paid && self.best.evidence.per_match > LOST { 0 } else { self.idle + 1 };
        Ok(true)
    }

    fn has_stalled(&self, solid: bool) -> bool {
        if solid {
            return self.idle > usize::from(self.problem.is_cheap());
        }
        let is_shut = self.restarts >= ENOUGH_RESTARTS && self.best.evidence.per_match < LOST;
        let is_ambiguous = self.restarts >= 1 && self.problem.is_lattice();
        (self.restarts >= ENOUGH_RESTARTS && self.idle >= MOST_IDLE)
            || (self.problem.is_large() && (is_shut || is_ambiguous))
    }

    /// Starts from the seeds alone. Keeps the better of the result and the best, and returns the other.
    fn restart(&mut self, attempts: &mut Attempts<'a>, run: &mut Run) -> Result<Pairing, Error> {
        let (problem, (core, style)) = (self.problem, RESTARTS[self.restarts]);
        let alike = !problem.seed_facts.are_unlike();
        let model = match self.restarts {
            0 => Model::hopeful(problem),
            _ if self.best.evidence.per_match > 0.0 && problem.has_soft_evidence() => self.best.model.clone(),
            _ => Model::initial(problem),
        };
        let core = if alike || problem.has_soft_evidence() { core } else { 0 };
        let seeding = self.restart_seeding(core, style);
        let recipe = Recipe { refits: !problem.has_seeds(), ..Recipe::plain(problem, seeding) };
        self.restarts += 1;
        let can_spare = problem.seeds.len() >= SEEDS_TO_SPARE;
        let is_withheld = |seed: &(u32, u32)| {
            can_spare && combine(seed.0.into(), 0) % ONE_WITHHELD_IN == self.restarts as u64
        };
        let (withheld, given): (Vec<_>, Vec<_>) = problem.seeds.pairs().partition(is_withheld);
        let found = attempts.extend(&model, &Pairing::new(problem.sizes(), given), recipe, run)?;
        let recovered =
            withheld.iter().map(|&(source, target)| found.target(source) == Some(target)).collect();

        // Each is judged by its own fit, since a wrong matching misjudges the right one.
        let mut other =
            Standing::new(problem, Pairing::new(problem.sizes(), problem.seeds.pairs().chain(found.pairs())));
        self.rivals.push(Rival { recovered, ..Rival::fresh(&other.pairing) });
        let is_agreed = |&(source, target): &(u32, u32)| {
            !problem.is_seed(source) && self.best.pairing.target(source) == Some(target)
        };
        let open = problem.fewest_nodes() - problem.seeds.len();
        self.confirmed = alike
            && open > CONFIRMING_NODES
            && other.pairing.pairs().filter(is_agreed).count() as f32 > CONFIRMING_SHARE * open as f32
            && self.best.evidence.per_match > SOLID_EVIDENCE;
        if other.total_evidence() > self.best.total_evidence() {
            std::mem::swap(&mut self.best, &mut other);
        }
        Ok(other.pairing)
    }

    /// Matches the doubtful nodes anew, with the rest as evidence. `None` if too few are in doubt.
    fn repair(
        &mut self,
        solid: bool,
        attempts: &mut Attempts<'a>,
        run: &mut Run,
    ) -> Result<Option<Pairing>, Error> {
        let problem = self.problem;
        let alike = !problem.seed_facts.are_unlike();
        let by_agreement = self.restarts > 0 && (!alike || self.best.model.best_survival() < HEAVY_NOISE);
        let given = if by_agreement { self.agreed_part() } else { self.best.trusted_part() };
        let free = [0, 1].map(|side| given.free(side).count());
        if free.contains(&0)
            || (solid && problem.is_large() && NOT_WORTH_REPAIRING * free[0] < problem.fewest_nodes())
        {
            return Ok(None);
        }
        self.repairs += 1;
        let first_core = (2 * problem.most_edges().isqrt()).clamp(REPAIR_CORE[0], REPAIR_CORE[1]);
        // What is left of a solid result is many small regions, for which a larger core seldom pays.
        let growth = if solid && !problem.is_cheap() { 1 } else { self.repairs };
        let core = (growth * first_core).min(LARGEST_REPAIR_CORE);
        let style = if solid || self.repairs % 2 == 1 { Style::REPAIR } else { Style::STRICT };
        let seeding = Seeding { core, style, reach: self.reach(core, free[0], None) };
        let recipe = Recipe { arbitrary: true, ..Recipe::plain(problem, seeding) };
        let found = attempts.extend(&self.best.model, &given, recipe, run)?;
        self.rivals.push(Rival::repair(&found, &given));
        Ok(Some(found))
    }

    /// `pairing` with its doubtful regions matched anew.
    pub fn mended(pairing: Pairing, attempts: &mut Attempts<'a>, run: &mut Run) -> Result<Pairing, Error> {
        let mut improver = Self::new(Standing::new(attempts.problem, pairing));
        if let Some(found) = improver.repair(true, attempts, run)? {
            patches::fuse(&improver.best.model, &mut improver.best.pairing, &found, run);
        }
        Ok(improver.best.pairing)
    }

    fn restart_seeding(&self, core: usize, style: Style) -> Seeding {
        let (problem, part) = (self.problem, self.restarts + 1);
        // A dense pass lays a lattice on another in pieces. An arbitrary start keeps it whole.
        if self.restarts == 1 && problem.is_bare_lattice() {
            return Seeding::NONE;
        }
        let is_lopsided =
            problem.sizes().iter().any(|&size| size as f32 > LOPSIDED * problem.fewest_nodes() as f32);
        let style = if self.restarts == 0 && is_lopsided { Style::PART } else { style };
        let has_probed_enough = part >= PARTS || (self.restarts > 0 && problem.is_large());
        let reach = if has_probed_enough {
            Reach::Core
        } else {
            self.reach(core, problem.fewest_nodes(), Some(part))
        };
        Seeding { core, style, reach }
    }

    /// A core that leaves most free nodes out sees too little of a graph with no hubs.
    fn reach(&self, core: usize, free: usize, part: Option<usize>) -> Reach {
        if free > 2 * core && !self.problem.seed_facts.are_unlike() {
            Reach::Probes(part)
        } else {
            Reach::Core
        }
    }

    /// The seeds, and the pairs that most attempts found: their errors differ, but the truth does not.
    fn agreed_part(&self) -> Pairing {
        let best = &self.best.pairing;
        let mut votes = vec![0i8; self.problem.sizes()[0]];
        for &(source, target) in self.rivals.iter().flat_map(|rival| &rival.choices) {
            votes[source as usize] += if best.target(source) == Some(target) { 1 } else { -1 };
        }
        let is_agreed = |&(source, _): &(u32, u32)| {
            votes[source as usize] >= AGREED_MAJORITY || self.problem.is_seed(source)
        };
        Pairing::new(self.problem.sizes(), best.pairs().filter(is_agreed))
    }
}
