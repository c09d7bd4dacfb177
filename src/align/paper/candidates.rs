//! Each source node's ranked candidates, from the finished alignment.
//!
//! The distance matrix forgets a target once it is matched, and a wrong match usually means that a
//! look-alike took the right one first. So candidates are ranked afterwards, by one step of heat from
//! all the anchors: the share of two nodes' edges that would be conserved if they were partners.

use rayon::prelude::*;

use super::Stop;
use crate::align::Candidates;
use crate::graph::{Adjacency, NO_NODE, NodeId};

/// The neighbours of one anchor that are looked at. Past this many, being among them says little.
const MOST_NEIGHBOURS: usize = 2000;

/// If stopped, the remaining rows hold just the partner.
pub fn rank([source, target]: [&Adjacency; 2], partner: &[NodeId], stop: Stop) -> Candidates {
    let rank_row = |(shared, met): &mut (Vec<u32>, Vec<NodeId>), (u, &own): (usize, &NodeId)| {
        let neighbours = source.neighbours(u as NodeId);
        let anchors = neighbours.iter().map(|&w| partner[w as usize]).filter(|&x| x != NO_NODE);
        let conserved = anchors.clone().filter(|&x| own != NO_NODE && target.entry(x, own).is_some());
        let share =
            |v, edges: usize| 2.0 * edges as f32 / (neighbours.len() + target.degree(v)).max(1) as f32;
        for x in anchors.take_while(|_| !stop()) {
            // If the node took x from its neighbour, the neighbour would get its partner in exchange.
            let exchanged = (own != NO_NODE && target.entry(x, own).is_some()).then_some(&x);
            for &v in target.neighbours(x).iter().take(MOST_NEIGHBOURS).chain(exchanged) {
                if shared[v as usize] == 0 {
                    met.push(v);
                }
                shared[v as usize] += 1;
            }
        }
        let scored = met.drain(..).map(|v| (v, share(v, std::mem::take(&mut shared[v as usize]) as usize)));
        let mut row = best(scored.filter(|&(v, _)| v != own));
        if own != NO_NODE {
            let rival = row.first().map_or(0.0, |rival| rival.1);
            row.insert(0, (own, share(own, conserved.count()).max(rival)));
        }
        row
    };
    let rows: Vec<_> = (partner.par_iter().enumerate().with_min_len(64))
        .map_init(|| (vec![0; target.node_count()], Vec::new()), rank_row)
        .collect();
    let mut candidates = Candidates::default();
    rows.into_iter().for_each(|row| candidates.push_row(row));
    candidates
}

/// The highest scores in falling order; of equal ones, the first.
fn best(scored: impl Iterator<Item = (NodeId, f32)>) -> Vec<(NodeId, f32)> {
    let mut row: Vec<(NodeId, f32)> = Vec::with_capacity(Candidates::WIDTH + 1);
    for candidate in scored {
        if row.get(Candidates::WIDTH - 1).is_none_or(|last| candidate.1 > last.1) {
            row.insert(row.partition_point(|other| other.1 >= candidate.1), candidate);
            row.truncate(Candidates::WIDTH);
        }
    }
    row
}
