//! Labels: which nodes may match, and how far that narrows each node's choice.

use foldhash::HashMap;

use crate::align::Knowledge;
use crate::graph::NodeId;

/// In the user's numbering.
pub struct Labels<'a> {
    pub of_node: &'a [Vec<u32>; 2],
    pub are_all_known: bool,
    /// The nodes of each side that have each label.
    members: HashMap<u32, [Vec<NodeId>; 2]>,
    /// For each source node, the log of how many times likelier a pair is for sharing its label.
    log_ratios: Vec<f32>,
}

impl<'a> Labels<'a> {
    pub fn new(of_node: &'a [Vec<u32>; 2]) -> Self {
        let mut members = HashMap::<u32, [Vec<NodeId>; 2]>::default();
        for (side, labels) in of_node.iter().enumerate() {
            let known = (0..).zip(labels).filter(|node| *node.1 != Knowledge::NO_LABEL);
            known.for_each(|(node, &label)| members.entry(label).or_default()[side].push(node));
        }
        let labelled =
            [0, 1].map(|side| members.values().map(|nodes| nodes[side].len()).sum::<usize>() as f32);
        let share = |nodes: &[Vec<NodeId>; 2]| {
            (nodes[0].len() as f32 / labelled[0]).max(nodes[1].len() as f32 / labelled[1])
        };
        let log_ratios =
            of_node[0].iter().map(|label| members.get(label).map_or(0.0, |nodes| -share(nodes).ln()));
        let are_all_known = !of_node.iter().any(|labels| labels.contains(&Knowledge::NO_LABEL));
        Self { of_node, are_all_known, log_ratios: log_ratios.collect(), members }
    }

    #[inline]
    pub fn allow(&self, source: NodeId, target: NodeId) -> bool {
        Knowledge::labels_agree(self.of_node[0][source as usize], self.of_node[1][target as usize])
    }

    /// For a pair that is allowed.
    #[inline]
    pub fn log_ratio(&self, source: NodeId, target: NodeId) -> f32 {
        if self.of_node[1][target as usize] == Knowledge::NO_LABEL {
            0.0
        } else {
            self.log_ratios[source as usize]
        }
    }

    /// The targets that have a source node's label.
    pub fn targets(&self, source: NodeId) -> &[NodeId] {
        self.members.get(&self.of_node[0][source as usize]).map_or(&[], |nodes| &nodes[1])
    }
}
