//! How far a matching can be trusted: as a whole, and region by region.

use rayon::prelude::*;

use crate::align::model::{Model, Overlap, Problem};
use crate::align::pairing::Pairing;
use crate::graph::{NO_NODE, NodeId};

/// A matching with the model that fits it.
pub struct Standing<'a> {
    pub pairing: Pairing,
    pub model: Model<'a>,
    overlaps: Vec<Overlap>,
    /// The log-odds against chance, for each match.
    pub evidence: f32,
}

impl<'a> Standing<'a> {
    pub fn new(problem: &'a Problem<'a>, pairing: Pairing) -> Self {
        let model = Model::fitted(problem, &pairing);
        let overlaps = model.overlaps(&pairing);
        let evidence = model.evidence(&pairing, &overlaps);
        Self { pairing, model, overlaps, evidence }
    }

    pub fn total_evidence(&self) -> f64 {
        f64::from(self.evidence) * self.pairing.pairs().count() as f64
    }

    /// Whether no search for a wrong answer could have scored this well, so that a fresh start is pointless.
    pub fn is_solid(&self) -> bool {
        let problem = self.model.problem;
        let conserved: u64 = self.overlaps.iter().map(|overlap| u64::from(overlap.conserved)).sum();
        let covered = conserved as f32 / (2 * problem.edges()[0].min(problem.edges()[1])).max(1) as f32;
        !problem.is_lattice()
            && self.evidence > 1.0_f32
            && (covered > 0.72 || (covered > 0.3 && self.evidence > 12.0 && !problem.seed_facts.are_unlike()))
    }

    /// The seeds, and the pairs around which edges are conserved as well as elsewhere.
    pub fn trusted_part(&self) -> Pairing {
        let shortfall = [0, 1].map(|side| self.shortfall(side));
        let bar = 0.04_f32.min(1.0_f32 * (1.0 - self.model.survival[0].max(self.model.survival[1])));
        // Where the whole is solid, only what is worse than usual is suspect.
        let mut typical: Vec<f32> =
            self.pairing.pairs().map(|(source, _)| shortfall[0][source as usize]).collect();
        let middle = typical.len() / 2;
        let bar = bar
            + if self.is_solid() {
                1.0_f32 * typical.select_nth_unstable_by(middle, f32::total_cmp).1.max(0.0)
            } else {
                0.0
            };
        let trusted = |&(source, target): &(NodeId, NodeId)| {
            self.model.problem.is_seed(source)
                || shortfall[0][source as usize].max(shortfall[1][target as usize]) <= bar
        };
        Pairing::new(self.model.problem.sizes(), self.pairing.pairs().filter(trusted))
    }

    /// For each node, the share of the edges around it that should be conserved and are not.
    fn shortfall(&self, side: usize) -> Vec<f32> {
        let (model, sides) = (&self.model, self.model.problem.sides);
        // A bad alignment fits a low survival, which must not excuse it.
        let excuse = (0.8_f32 / model.survival[0].max(model.survival[1])).max(1.0);
        let own = |node: NodeId| {
            let partner = self.pairing.of_side(side)[node as usize];
            if partner == NO_NODE {
                return (0.25_f32 * sides[side].degree(node) as f32).min(1.0);
            }
            let ends = if side == 0 { [node, partner] } else { [partner, node] };
            let expected: f32 = (0..2)
                .map(|side| model.say[side] * model.survival[side] * sides[side].degree(ends[side]) as f32)
                .sum();
            1.0 - self.overlaps[ends[0] as usize].conserved as f32 / (excuse * expected).max(0.5)
        };
        let values: Vec<f32> = sides[side].adjacency.nodes().into_par_iter().map(own).collect();
        (0..3.0_f32 as usize).fold(values, |values, _| sides[side].smoothed(&values))
    }
}
