//! The message-passing step of softassign: what the probabilities of its neighbours say of each pair.

use rayon::prelude::*;

use super::region::Relation;
use super::strips::Strips;
use crate::align::params::P;
use crate::align::vectors::{LANES, Lanes, lanes, ln, vectorised};

/// A relation on each side as its near ends see it, then the same as its far ends do.
pub type TwoWay = [[Relation; 2]; 2];

pub struct MessagePassing {
    relations: Vec<TwoWay>,
    temper: [Vec<f32>; 2],
    survival: f32,
    /// Two matrices with a row for each target node.
    across: [Strips; 2],
    /// Holds the logits so far while a further relation is heard.
    extra: Option<Strips>,
}

impl MessagePassing {
    pub fn new(sizes: [usize; 2], relations: Vec<TwoWay>, temper: [Vec<f32>; 2], survival: f32) -> Self {
        Self {
            relations,
            temper,
            survival,
            across: [(); 2].map(|()| Strips::zeros(sizes[1], sizes[0])),
            extra: None,
        }
    }

    /// The steps of one round.
    pub fn work(&self) -> usize {
        let [sources, targets] = self.temper.each_ref().map(Vec::len);
        let sums = |[near, _]: &TwoWay| (near[0].entries() * targets + near[1].entries() * sources) / LANES;
        self.relations.iter().map(|relation| sums(relation) + 3 * sources * targets).sum()
    }

    /// Sets `logits` to the unary plus what the neighbours' probabilities say, from both sides.
    pub fn update_logits(&mut self, probabilities: &Strips, unary: &Strips, gain: f32, logits: &mut Strips) {
        let Self { relations, temper, survival, .. } = self;
        let (survival, weight) = (*survival, 0.5 * gain / (relations.len() as f32).powf(P.relation_overlap));
        for (number, [near, far]) in relations.iter().enumerate() {
            if number > 0 {
                let extra = self.extra.get_or_insert_with(|| unary.clone());
                std::mem::swap(extra, logits);
            }
            let base = self.extra.as_ref().filter(|_| number > 0).unwrap_or(unary);
            logits.strips_mut().for_each(|(index, strip)| {
                vectorised(
                    #[inline(always)]
                    || edge_log_ratio(&near[0], &far[0], probabilities.strip(index), survival, strip),
                )
            });

            let [log_ratios, sums] = &mut self.across;
            let scratch = |height| move || vec![[0.0; LANES]; height];
            let height = sums.height;
            log_ratios.strips_mut().zip(sums.strips_mut()).for_each_init(
                scratch(height),
                |scratch, ((index, log_ratios), (_, sums))| {
                    vectorised(
                        #[inline(always)]
                        || {
                            probabilities.transposed_strip(index, scratch);
                            edge_log_ratio(&near[1], &far[1], scratch, survival, log_ratios);
                            logits.transposed_strip(index, scratch);
                            sums.iter_mut()
                                .enumerate()
                                .for_each(|(target, out)| *out = near[1].sum(target, scratch));
                        },
                    )
                },
            );

            logits.strips_mut().for_each_init(scratch(unary.height), |scratch, (index, strip)| {
                vectorised(
                    #[inline(always)]
                    || {
                        log_ratios.transposed_strip(index, scratch);
                        sums.transposed_strip(index, strip);
                        let tempers = temper[1].as_chunks::<LANES>().0[index];
                        for (source, (out, base)) in strip.iter_mut().zip(base.strip(index)).enumerate() {
                            let (sum, temper) = (near[0].sum(source, scratch), weight * temper[0][source]);
                            *out =
                                lanes(|lane| base[lane] + temper * tempers[lane] * (sum[lane] + out[lane]));
                        }
                    },
                )
            });
        }
    }
}

/// For each node and column: the log-likelihood ratio of an edge towards the column's node, if
/// this node were the partner of the edge's other end.
#[inline(always)]
fn edge_log_ratio(
    near: &Relation,
    far: &Relation,
    probabilities: &[Lanes],
    survival: f32,
    out: &mut [Lanes],
) {
    let (mut chance, mut mass) = ([0.0; LANES], [0.0; LANES]);
    for (place, row) in probabilities.iter().enumerate() {
        let degree = far.row(place).len() as f32;
        chance = lanes(|lane| chance[lane] + degree * row[lane]);
        mass = lanes(|lane| mass[lane] + row[lane]);
    }
    // A node that probably has no partner in the region says little.
    let kept = lanes(|lane| survival * mass[lane].min(1.0));
    let gain = lanes(|lane| kept[lane] * near.entries() as f32 / (chance[lane] + 1e-3));
    for (place, out) in out.iter_mut().enumerate() {
        let (sum, share) = (near.sum(place, probabilities), 1.0 / near.row(place).len().max(1) as f32);
        *out = lanes(|lane| ln(1.0 - kept[lane] + share * gain[lane] * sum[lane]));
    }
}
