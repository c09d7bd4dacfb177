//! What interchangeable nodes mean for confidence.

use super::marginals::Marginals;
use crate::align::problem::Matching;
use crate::align::problem::colours::Partition;
use crate::graph::NodeId;

/// Each match's probability by the sampler. Whatever holds for one of some interchangeable nodes
/// holds for all, so a class's probability on a class is spread evenly over their pairs.
pub fn pooled([sources, targets]: &[Partition; 2], matching: &Matching, marginals: &Marginals) -> Vec<f32> {
    let mut local = vec![0.0; sources.class.len()];
    let mut mass = vec![0.0; targets.count()];
    let class_of = |target: NodeId| targets.class[target as usize];
    for members in (0..sources.count() as u32).map(|class| sources.members(class)) {
        let entries = || members.iter().flat_map(|&member| marginals.row(member));
        entries().for_each(|(target, probability)| mass[class_of(target) as usize] += probability);
        for (member, class) in
            members.iter().filter_map(|&member| Some((member, class_of(matching.target(member)?))))
        {
            let pairs = members.len() as f32 * targets.members(class).len() as f32;
            local[member as usize] = (mass[class as usize] / pairs).min(1.0);
        }
        entries().for_each(|(target, _)| mass[class_of(target) as usize] = 0.0);
    }
    local
}

/// Gives the matched members of each class their mean.
pub fn share_within(classes: &Partition, matching: &Matching, confidence: &mut [f32]) {
    for members in (0..classes.count() as u32).map(|class| classes.members(class)) {
        let matched = || {
            members.iter().filter(|&&member| matching.target(member).is_some()).map(|&member| member as usize)
        };
        let mean =
            matched().map(|member| f64::from(confidence[member])).sum::<f64>() / matched().count() as f64;
        matched().for_each(|member| confidence[member] = mean as f32);
    }
}
