//! A log-likelihood ratio as a falling step function of a distance: the ratio of the histograms of
//! true and random pairs, made monotone by pooling adjacent violators (Ayer and others, 1955).

use crate::align::hash::combine;
use crate::align::params::P;
use crate::graph::NodeId;

pub type Pair = (NodeId, NodeId);

/// The shares of true pairs, and of random ones, at which the curve may have a step.
const STEPS: [f32; 11] = [0.001, 0.01, 0.1, 0.25, 0.4, 0.55, 0.7, 0.85, 0.95, 0.99, 1.0];

#[derive(Clone)]
pub struct Curve {
    /// `(largest distance, log ratio)`, ascending.
    steps: Vec<(f32, f32)>,
    /// The mean log ratio of the true pairs.
    pub information: f32,
}

/// The pairs that a fit compares.
pub struct Samples {
    /// `None` where there are too few, so that the evidence is taken at the user's word.
    pub anchors: Option<Vec<Pair>>,
    pub strangers: Vec<Pair>,
}

impl Samples {
    /// `nodes` gives each side's nodes in the numbering that the distances use.
    pub fn new(anchors: Vec<Pair>, nodes: [&[NodeId]; 2]) -> Self {
        let anchors = Some(anchors).filter(|anchors| anchors.len() >= P.enough_witnesses);
        let draw = |draw: usize| {
            let [a, b] = [0, 1].map(|side| combine(draw as u64, side) as usize);
            match &anchors {
                Some(pairs) => (pairs[a % pairs.len()].0, pairs[b % pairs.len()].1),
                None => (nodes[0][a % nodes[0].len()], nodes[1][b % nodes[1].len()]),
            }
        };
        let count = (nodes[0].len() * nodes[1].len()).min(P.stranger_sample);
        Self { strangers: (0..count).map(draw).collect(), anchors }
    }
}

impl Curve {
    /// `None` if true pairs are no nearer than chance would make them.
    pub fn fitted(samples: &Samples, distance: impl Fn(NodeId, NodeId) -> Option<f32>) -> Option<Self> {
        let sorted = |pairs: &[Pair]| {
            let mut distances: Vec<f32> = pairs.iter().filter_map(|pair| distance(pair.0, pair.1)).collect();
            distances.sort_unstable_by(f32::total_cmp);
            Some(distances).filter(|distances| !distances.is_empty())
        };
        let chance = sorted(&samples.strangers)?;
        let near = match &samples.anchors {
            Some(anchors) => sorted(anchors)?,
            None => {
                let hoped = |at: usize| quantile(&chance, (at as f32 / 1000.0).powf(P.hoped_nearness));
                (0..1000).map(hoped).collect()
            }
        };
        let share = |sorted: &[f32], from: f32, to: f32| {
            let up_to = |bound: f32| sorted.partition_point(|&distance| distance <= bound);
            (up_to(to) - up_to(from)) as f32 / sorted.len() as f32
        };
        // A floor on both shares keeps an empty bin from being worth an infinite amount.
        let log_ratio = |from: f32, to: f32| {
            ((share(&near, from, to) + 1.0 / near.len() as f32)
                / (share(&chance, from, to) + 1.0 / chance.len() as f32))
                .ln()
        };
        let mut bounds: Vec<f32> =
            STEPS.iter().flat_map(|&at| [quantile(&near, at), quantile(&chance, at)]).collect();
        bounds.sort_unstable_by(f32::total_cmp);
        bounds.dedup();
        *bounds.last_mut()? = f32::INFINITY;
        let mut steps: Vec<(f32, f32)> = Vec::new();
        for bound in bounds {
            let from = |steps: &[(f32, f32)]| steps.last().map_or(f32::MIN, |step| step.0);
            while steps.last().is_some_and(|last| log_ratio(last.0, bound) > last.1) {
                steps.pop();
            }
            steps.push((bound, log_ratio(from(&steps), bound)));
        }
        let mut curve = Self { steps, information: 0.0 };
        let total: f32 = near.iter().map(|&distance| curve.at(distance)).sum();
        curve.information = total / near.len() as f32;
        (total > P.significance * P.significance + curve.steps.len() as f32).then_some(curve)
    }

    #[inline]
    pub fn at(&self, distance: f32) -> f32 {
        self.steps[self.steps.iter().filter(|step| step.0 < distance).count()].1
    }
}

fn quantile(sorted: &[f32], share: f32) -> f32 {
    sorted[((share * sorted.len() as f32) as usize).min(sorted.len() - 1)]
}
