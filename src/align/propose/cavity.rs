//! Belief propagation over all pairs of nodes, with the cavity correction of Thouless, Anderson and Palmer (1977).
//! It starts graphs that are too dense for a message on each pair of arcs.
//!
//! As in softassign, each neighbour of a node says how much more than chance its probability lies next to
//! the other node of the pair. But part of what it says is the echo of what the node told it a round before, and
//! with no hubs that drowns the news. A neighbour's probabilities are a product with a factor for each edge, so the echo
//! can be divided out. The factor does not depend on which neighbour speaks, so one matrix a side holds them all.

use rayon::prelude::*;

use super::pair_table::{PairTable, Rounds};
use super::softassign::region::{Filter, Region, Relation};
use super::softassign::strips::Strips;
use crate::align::params::P;
use crate::align::problem::Problem;
use crate::align::vectors::{LANES, Lanes, exp, lanes, ln, vectorised};

/// The steps that a pair takes in a round, besides the sums over edges.
const STEPS_PER_PAIR: usize = 4;

pub struct Cavity<'a> {
    relations: [Relation; 2],
    /// The roots of the degrees, at equal density. Noise moves them alike at every degree.
    roots: [Vec<f32>; 2],
    /// A matrix with a row for each target node.
    across: Strips,
    /// The logs of the last round's factors, for the edges of each side.
    factors: [Strips; 2],
    table: PairTable<'a>,
}

impl<'a> Rounds<'a> for Cavity<'a> {
    fn work(problem: &Problem) -> Option<usize> {
        let ([sources, targets], edges) = (problem.sizes(), problem.edges());
        (sources * targets <= P.largest_core.pow(2)).then(|| {
            STEPS_PER_PAIR * sources * targets + 3 * (edges[0] * targets + edges[1] * sources) / LANES
        })
    }

    fn new(problem: &'a Problem<'a>) -> Self {
        let [sources, targets] = problem.sizes();
        let nodes = problem.sides.map(|side| side.adjacency.nodes().collect::<Vec<_>>());
        let regions = [0, 1].map(|side| Region::new(problem.sides[side], &nodes[side]));
        let density = |side: usize| problem.edges()[side] as f32 / problem.sizes()[side] as f32;
        let roots = [0, 1].map(|side| {
            let scale = (density(1 - side) / density(side)).sqrt();
            regions[side].values(|node| (scale * problem.sides[side].degree(node) as f32 + 0.4).sqrt())
        });
        let mut cavity = Self {
            relations: regions.each_ref().map(|region| region.relation(Filter::All)),
            roots,
            across: Strips::zeros(targets, sources),
            factors: [(); 2].map(|()| Strips::zeros(sources, targets)),
            table: PairTable::new(problem),
        };
        cavity.conclude();
        cavity
    }

    fn round(&mut self) {
        let Self { relations, across, factors: [of_sources, of_targets], table, .. } = self;
        let PairTable { logits, probabilities, .. } = table;
        across_strips(probabilities, across, |strip, out| {
            vectorised(
                #[inline(always)]
                || neighbour_ratios(&relations[1], strip, out),
            )
        });
        let (survival, gain, echo, height) = (P.cavity_survival, P.cavity_gain, P.cavity_echo, logits.height);
        let strips = logits.strips_mut().zip(probabilities.strips_mut());
        strips.zip(of_sources.strips_mut().zip(of_targets.strips_mut())).for_each_init(
            || vec![[0.0; LANES]; height],
            |scratch, (((index, ratios), (_, strip)), ((_, of_sources), (_, of_targets)))| {
                vectorised(
                    #[inline(always)]
                    || {
                        across.transposed_strip(index, scratch);
                        neighbour_ratios(&relations[0], strip, ratios);
                        for (row, factors) in of_sources.iter_mut().zip(of_targets).enumerate() {
                            let (mut new, last) = ([scratch[row], ratios[row]], [*factors.1, *factors.0]);
                            for (new, last) in new.iter_mut().zip(&last) {
                                for (new, last) in new.iter_mut().zip(last) {
                                    *new = gain * ln(1.0 - survival + survival * *new * exp(-echo * last));
                                }
                            }
                            [*factors.0, *factors.1] = new;
                        }
                        // The probabilities are used up, so their place holds the source side's sums.
                        for (source, out) in strip.iter_mut().enumerate() {
                            *out = relations[0].sum(source, of_sources);
                        }
                    },
                )
            },
        );
        across_strips(of_targets, across, |strip, out| {
            vectorised(
                #[inline(always)]
                || {
                    for (target, out) in out.iter_mut().enumerate() {
                        *out = relations[1].sum(target, strip);
                    }
                },
            )
        });
        self.conclude();
    }

    fn table(&self) -> &PairTable<'a> {
        &self.table
    }
}

impl Cavity<'_> {
    /// New probabilities from the degrees and the mean of both sides' sums, which are in `across` and in place of the old ones.
    fn conclude(&mut self) {
        let Self { roots, across, table: PairTable { openings, logits, probabilities, .. }, .. } = self;
        let weight = P.cavity_degree_weight;
        logits.strips_mut().for_each(|(index, strip)| {
            vectorised(
                #[inline(always)]
                || {
                    across.transposed_strip(index, strip);
                    let columns = roots[1].as_chunks::<LANES>().0[index];
                    for (source, (out, sums)) in strip.iter_mut().zip(probabilities.strip(index)).enumerate()
                    {
                        let gap = lanes(|lane| roots[0][source] - columns[lane]);
                        let barred = openings.logits(source, index);
                        *out = lanes(|lane| {
                            0.5 * (out[lane] + sums[lane]) + barred[lane] - weight * gap[lane] * gap[lane]
                        });
                    }
                },
            )
        });
        self.table.balance();
    }
}

/// Fills each strip of `out` from that strip of the transpose of `matrix`.
fn across_strips(matrix: &Strips, out: &mut Strips, fill: impl Fn(&[Lanes], &mut [Lanes]) + Sync) {
    let height = out.height;
    out.strips_mut().for_each_init(
        || vec![[0.0; LANES]; height],
        |scratch, (index, out)| {
            vectorised(
                #[inline(always)]
                || matrix.transposed_strip(index, scratch),
            );
            fill(scratch, out);
        },
    );
}

/// For each node and column: how much more than chance the column's probability lies on the node's neighbours.
#[inline(always)]
fn neighbour_ratios(relation: &Relation, probabilities: &[Lanes], out: &mut [Lanes]) {
    let mut chance = [1e-3; LANES];
    for (place, row) in probabilities.iter().enumerate() {
        let degree = relation.row(place).len() as f32;
        chance = lanes(|lane| chance[lane] + degree * row[lane]);
    }
    let scale = lanes(|lane| relation.entries() as f32 / chance[lane]);
    for (place, out) in out.iter_mut().enumerate() {
        let (sum, share) =
            (relation.sum(place, probabilities), 1.0 / relation.row(place).len().max(1) as f32);
        *out = lanes(|lane| share * scale[lane] * sum[lane]);
    }
}
