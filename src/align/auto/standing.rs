//! How far a matching can be trusted: as a whole, and region by region.

use rayon::prelude::*;

use crate::align::model::{Evidence, Model, Overlap, Problem};
use crate::align::pairing::Pairing;
use crate::graph::{NO_NODE, NodeId};

/// Evidence for each match: what no wrong matching reaches, what is beyond all doubt, what
/// unrelated graphs are forced to, and what is not even worth polishing.
pub const SOLID_EVIDENCE: f32 = 1.5;
const OVERWHELMING_EVIDENCE: f32 = 12.0;
pub const LOST: f32 = -1.0;
const HOPELESS: f32 = -2.0;
/// The share of the smaller graph's edges that a solid matching conserves, and that an overwhelming one does.
const SOLID_COVER: f32 = 0.72;
const OVERWHELMING_COVER: f32 = 0.3;
/// A region is suspect when it lacks this share of its edges beyond the usual, or less in a clean pair of graphs.
const SUSPECT_SHORTFALL: f32 = 0.04;
/// A bad alignment fits a low survival of edges, which must not excuse it: regions are held to at least this.
const EXPECTED_SURVIVAL: f32 = 0.8;
/// An unmatched node of this degree is as suspect as a node can be. Leaves often have no partner.
const SUSPECT_DEGREE: f32 = 4.0;
/// How many steps from a node its region reaches.
const REGION_STEPS: usize = 3;

/// A matching with the model that fits it.
pub struct Standing<'a> {
    pub pairing: Pairing,
    pub model: Model<'a>,
    pub evidence: Evidence,
    overlaps: Vec<Overlap>,
}

impl<'a> Standing<'a> {
    pub fn new(problem: &'a Problem<'a>, pairing: Pairing) -> Self {
        let model = Model::fitted(problem, &pairing);
        let overlaps = model.overlaps(&pairing);
        Self { evidence: model.evidence(&pairing, &overlaps), pairing, model, overlaps }
    }

    /// Catches up with a change to `pairing`.
    pub fn refit(&mut self) {
        *self = Self::new(self.model.problem, self.pairing.clone());
    }

    pub fn total_evidence(&self) -> f32 {
        self.evidence.per_match * self.pairing.len() as f32
    }

    /// Whether no search for a wrong answer could have scored this well, so that a fresh start is pointless.
    pub fn is_solid(&self) -> bool {
        let Evidence { per_match, needs_confirming } = self.evidence;
        let cover = self.model.cover(&self.overlaps);
        let is_strong = (per_match > SOLID_EVIDENCE && cover > SOLID_COVER)
            || (per_match > OVERWHELMING_EVIDENCE && cover > OVERWHELMING_COVER);
        is_strong && !needs_confirming && !self.model.problem.seed_facts.are_unlike()
    }

    /// Whether a large graph's matching is such plain nonsense that weighing its pairs would waste minutes.
    pub fn is_hopeless(&self) -> bool {
        self.model.problem.is_large() && self.evidence.per_match < HOPELESS
    }

    /// The seeds, and the pairs around which edges are conserved as well as elsewhere.
    pub fn trusted_part(&self) -> Pairing {
        let shortfall = [0, 1].map(|side| self.shortfall(side));
        let mut bar = SUSPECT_SHORTFALL.min(1.0 - self.model.best_survival());
        if self.is_solid() {
            bar += self.pairing.median(&shortfall[0]).max(0.0);
        }
        let is_trusted = |&(source, target): &(NodeId, NodeId)| {
            self.model.problem.is_seed(source)
                || shortfall[0][source as usize].max(shortfall[1][target as usize]) <= bar
        };
        Pairing::new(self.model.problem.sizes(), self.pairing.pairs().filter(is_trusted))
    }

    /// For each node, the share of the edges around it that should be conserved and are not.
    fn shortfall(&self, side: usize) -> Vec<f32> {
        let (model, sides) = (&self.model, self.model.problem.sides);
        let demand = (EXPECTED_SURVIVAL / model.best_survival()).max(1.0);
        let own = |node: NodeId| {
            let partner = self.pairing.of_side(side)[node as usize];
            if partner == NO_NODE {
                return (sides[side].degree(node) as f32 / SUSPECT_DEGREE).min(1.0);
            }
            let ends = if side == 0 { [node, partner] } else { [partner, node] };
            let expected: f32 = (0..2)
                .map(|side| model.say[side] * model.survival[side] * sides[side].degree(ends[side]) as f32)
                .sum();
            1.0 - self.overlaps[ends[0] as usize].conserved as f32 / (demand * expected).max(0.5)
        };
        let values: Vec<f32> = sides[side].adjacency.nodes().into_par_iter().map(own).collect();
        (0..REGION_STEPS).fold(values, |values, _| sides[side].smoothed(&values))
    }
}
