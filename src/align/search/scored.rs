//! A matching with the likelihood that fits it, and which of its regions can be trusted.

use rayon::prelude::*;

use crate::align::objective::{Evidence, Likelihood, Overlap};
use crate::align::params::P;
use crate::align::problem::{Matching, Problem, both};
use crate::graph::{NO_NODE, NodeId};

#[derive(Clone)]
pub struct Scored<'a> {
    pub matching: Matching,
    pub model: Likelihood<'a>,
    pub overlaps: Vec<Overlap>,
    pub evidence: Evidence,
}

impl<'a> Scored<'a> {
    pub fn new(problem: &'a Problem<'a>, matching: Matching) -> Self {
        Self::under(Likelihood::fitted(problem, &matching), matching)
    }

    pub fn under(model: Likelihood<'a>, matching: Matching) -> Self {
        let overlaps = model.overlaps(&matching);
        Self { evidence: model.evidence(&matching, &overlaps), matching, model, overlaps }
    }

    /// Catches up with the changes to `matching` since it was `before`. With `refits`, the rates are fitted anew unless those are few.
    pub fn update(&mut self, before: &Matching, refits: bool) {
        let (problem, matching) = (self.model.problem, &self.matching);
        let changed = |side: usize| {
            let nodes = problem.sides[side].adjacency.nodes();
            nodes.filter(move |&node| {
                before.of_side(side)[node as usize] != matching.of_side(side)[node as usize]
            })
        };
        if refits && 100 * changed(0).count() > problem.fewest_nodes() {
            *self = Self::new(problem, matching.clone());
            return;
        }
        let mut is_stale = vec![false; self.overlaps.len()];
        let in_source =
            changed(0).flat_map(|node| problem.sides[0].neighbours(node).iter().copied().chain([node]));
        let in_target = changed(1)
            .flat_map(|node| problem.sides[1].neighbours(node))
            .filter_map(|&node| matching.source(node));
        in_source.chain(in_target).for_each(|node| is_stale[node as usize] = true);
        self.overlaps
            .par_iter_mut()
            .zip(0..is_stale.len() as NodeId)
            .with_max_len(1024)
            .filter(|node| is_stale[node.1 as usize])
            .for_each(|(overlap, source)| {
                *overlap = matching
                    .target(source)
                    .map(|target| self.model.overlap(matching, source, target))
                    .unwrap_or_default();
            });
        self.evidence = self.model.evidence(matching, &self.overlaps);
    }

    /// Whether it scores so well that no search for a wrong answer could have, if the null model holds.
    pub fn is_strong(&self) -> bool {
        let (problem, per_match) = (self.model.problem, self.evidence.per_match());
        let cover = self.evidence.conserved as f32 / problem.edges()[0].min(problem.edges()[1]).max(1) as f32;
        // A matching of a part of the graphs needs more evidence.
        let needed = P.proven_evidence * (P.proven_cover / cover).max(1.0).powi(2);
        per_match > needed && (cover > P.proven_cover || per_match > P.ample_evidence)
    }

    /// The variance of the score from all the noise that there is. No gap between two matchings scatters by more.
    pub fn noise(&self) -> f32 {
        let edges = self.model.problem.edges();
        (edges[0].min(edges[1]) as f64 - self.evidence.conserved) as f32 * self.model.edge * self.model.edge
    }

    pub fn is_significant(&self) -> bool {
        self.evidence.given_seeds() > P.null_evidence
    }

    pub fn is_lost(&self) -> bool {
        self.evidence.given_seeds() < P.lost_evidence
    }

    /// The seeds, and the pairs around which edges are conserved as well as elsewhere.
    pub fn trusted_part(&self, is_proven: bool) -> Matching {
        let shortfall = both(|side| self.shortfall(side));
        let mut bar = P.suspect_shortfall.min(1.0 - self.model.best_survival());
        let mut matched: Vec<f32> = self.matching.pairs().map(|pair| shortfall[0][pair.0 as usize]).collect();
        if is_proven && !matched.is_empty() {
            let middle = matched.len() / 2;
            bar += matched.select_nth_unstable_by(middle, f32::total_cmp).1.max(0.0);
        }
        self.matching.filtered(|source, target| {
            self.model.problem.is_seed(source)
                || shortfall[0][source as usize].max(shortfall[1][target as usize]) <= bar
        })
    }

    /// For each node, the share of the edges within three steps that should be conserved and are not.
    fn shortfall(&self, side: usize) -> Vec<f32> {
        let (model, sides) = (&self.model, self.model.problem.sides);
        // A bad alignment fits a low survival of edges, which must not excuse it.
        let demand = (P.softassign_survival / model.best_survival()).max(1.0);
        let own = |node: NodeId| {
            let partner = self.matching.of_side(side)[node as usize];
            if partner == NO_NODE {
                // Leaves often have no partner.
                return (sides[side].degree(node) as f32 / 4.0).min(1.0);
            }
            let ends = if side == 0 { [node, partner] } else { [partner, node] };
            let expected = |side: usize| {
                model.side_weight[side] * model.survival[side] * sides[side].degree(ends[side]) as f32
            };
            1.0 - self.overlaps[ends[0] as usize].conserved as f32
                / (demand * (expected(0) + expected(1))).max(0.5)
        };
        let values: Vec<f32> = sides[side].adjacency.nodes().into_par_iter().map(own).collect();
        (0..3).fold(values, |values, _| sides[side].smoothed(&values))
    }
}
