//! A node's own roles as evidence: the pointwise mutual information of each pair of roles that partners have.

use super::curve::Pair;
use crate::align::params::P;
use crate::align::problem::types::TypeTable;
use crate::align::vectors::ln;

pub struct RoleProfiles {
    /// A row for each common role of the source, and a column for each of the target.
    log_ratios: Vec<f32>,
    width: usize,
}

impl RoleProfiles {
    /// The pairs are in the user's numbering.
    pub fn fitted(tables: &[TypeTable; 2], anchors: impl Iterator<Item = Pair>) -> Self {
        let [height, width] = tables.each_ref().map(|table| table.common_roles.max(1));
        let (mut counts, mut totals, mut pairs) =
            (vec![0.0f32; height * width], [vec![0.0; height], vec![0.0; width]], 0.0);
        for (source, target) in anchors.take(1 << 20) {
            let roles = [tables[0].profiles.get(source), tables[1].profiles.get(target)];
            (0..2).for_each(|side| {
                roles[side].iter().for_each(|&role| totals[side][usize::from(role)] += 1.0f32)
            });
            for &a in roles[0] {
                roles[1].iter().for_each(|&b| counts[usize::from(a) * width + usize::from(b)] += 1.0);
            }
            pairs += 1.0;
        }
        for (row, total) in counts.chunks_mut(width).zip(&totals[0]) {
            // The pair that is judged may be among the anchors, so one count is taken for its own.
            let log_ratio = |count: f32, other: f32| {
                count.max(P.unseen_roles) / (total * other / f32::max(pairs, 1.0) + 1.0)
            };
            row.iter_mut().zip(&totals[1]).for_each(|(count, &other)| *count = ln(log_ratio(*count, other)));
        }
        Self { log_ratios: counts, width }
    }

    #[inline]
    pub fn log_ratio(&self, tables: &[TypeTable; 2], (source, target): Pair) -> f32 {
        let (sources, targets) = (tables[0].profiles.get(source), tables[1].profiles.get(target));
        let of_role = |&a: &u16| {
            let row = &self.log_ratios[usize::from(a) * self.width..][..self.width];
            targets.iter().map(|&b| row[usize::from(b)]).sum::<f32>()
        };
        // A node's roles repeat each other's news, so the sum is divided by the pairs to the power of three quarters.
        let root = ((sources.len() * targets.len()).max(1) as f32).sqrt();
        sources.iter().map(of_role).sum::<f32>() / (root * root.sqrt())
    }
}
