//! Candidates from features at any size, and a start from the pairs that the tables agree on.
//!
//! Alike nodes are found as in an LSH forest (Bawa, Condie and Ganesan, 2005): both graphs' nodes are
//! sorted by a key that alike nodes share a prefix of, several times over, and only near ones are compared.

use rayon::prelude::*;

use crate::align::budget::Budget;
use crate::align::hash::{combine, unit};
use crate::align::lists::Lists;
use crate::align::objective::Likelihood;
use crate::align::params::P;
use crate::align::problem::{Guess, Matching, Problem, both};
use crate::graph::{NO_NODE, NodeId};

/// For each source node, the targets whose features are most like its own.
pub fn nearest(problem: &Problem, budget: &Budget) -> Lists<NodeId> {
    let (model, tables, width) = (Likelihood::hopeful(problem), problem.tables, P.nearest_targets);
    let groups = tables.texts.len() + usize::from(tables.numbers.is_some());
    let mut lists = vec![(0.0, NO_NODE); width * problem.sizes()[0]];
    for order in (0..P.nearest_orders.max(groups as u64)).take_while(|_| !budget.must_stop()) {
        let salt = combine(problem.random_seed, order);
        let key = order_key(problem, order as usize % groups, salt);
        // Equal keys fall in a random order, so that a crowd of equals gets different targets.
        let key = |side: usize, node: NodeId| {
            let prefix = key(side, problem.sides[side].original[node as usize])?;
            Some(u64::from(prefix) << 32 | combine(salt + side as u64, node.into()) >> 32)
        };
        let mut targets: Vec<_> = problem.sides[1]
            .adjacency
            .nodes()
            .into_par_iter()
            .filter_map(|node| Some((key(1, node)?, node)))
            .collect();
        targets.par_sort_unstable();
        lists.par_chunks_mut(width).zip(problem.sides[0].adjacency.nodes()).for_each(|(list, source)| {
            let Some(key) = key(0, source) else { return };
            let first = targets.partition_point(|target| target.0 < key).saturating_sub(width / 2);
            for &(_, target) in targets[first..].iter().take(width) {
                if problem.allows(source, target) && list.iter().all(|held| held.1 != target) {
                    let log_ratio = model.node_log_ratio(source, target);
                    let place = list.partition_point(|held| held.0 >= log_ratio);
                    if place < width {
                        list[place..].rotate_right(1);
                        list[place] = (log_ratio, target);
                    }
                }
            }
        });
        budget.charge(100 * lists.len());
    }
    Lists::new(
        lists.chunks(width).map(|list| list.iter().map(|held| held.1).filter(|&target| target != NO_NODE)),
    )
}

/// MinHash for a column of text, and a randomly shifted Z-order over a few columns for numbers.
fn order_key<'a>(
    problem: &'a Problem,
    group: usize,
    salt: u64,
) -> impl Fn(usize, NodeId) -> Option<u32> + Sync + 'a {
    let tables = problem.tables;
    let mut order: [u8; 256] = std::array::from_fn(|bit| bit as u8);
    order.sort_by_key(|&bit| combine(salt, bit.into()));
    let mut columns: Vec<usize> = (0..tables.numbers.as_ref().map_or(0, |table| table.width)).collect();
    columns.sort_by_key(|&column| combine(salt, column as u64));
    // Few columns skip the useless ones, and many tell more nodes apart.
    columns.truncate(2 << (salt % 4));
    move |side, node| {
        if let Some(column) = tables.texts.get(group) {
            return column.signature(side, node).min_hash(&order);
        }
        let row = tables.numbers.as_ref()?.row(side, node);
        let bit = |at: usize| {
            let column = columns[at % columns.len()];
            let shifted = (row[column] + unit(combine(!salt, column as u64))).fract();
            (shifted * 2f32.powi((at / columns.len()) as i32 + 1)) as u32 & 1
        };
        columns
            .iter()
            .any(|&column| !row[column].is_nan())
            .then(|| (0..32).fold(0, |key, at| key << 1 | bit(at)))
    }
}

/// The pairs whose nodes are each other's clear best by the tables, if they conserve more edges than chance would.
/// No edge had a say in choosing them, so that is a fair test of the tables.
pub fn guesses(problem: &Problem, given: &Matching, budget: &Budget) -> Vec<Guess> {
    if !problem.tables.describe_nodes() || budget.cancelled() {
        return Vec::new();
    }
    let model = Likelihood::hopeful(problem);
    let sources: Vec<NodeId> = given.free(0).collect();
    let offer = |&source: &NodeId| {
        let mut targets: Vec<_> =
            model.suggestions(source).filter(|&target| problem.allows(source, target)).collect();
        targets.sort_unstable();
        targets.dedup();
        let mut scored: Vec<_> = targets
            .into_iter()
            .map(|target| (model.node_log_ratio(source, target), source, target))
            .collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.first().copied().filter(|best| scored.get(1).is_none_or(|second| second.0 < best.0))
    };
    let mut offers: Vec<_> = sources.par_iter().filter_map(offer).collect();
    offers.par_sort_by(|a, b| b.0.total_cmp(&a.0));
    let matching = given.with(offers.iter().map(|offer| (offer.1, offer.2)));
    let offered = matching.filtered(|source, _| !given.is_matched(0, source));

    let degrees = both(|side| {
        problem.sides[side]
            .adjacency
            .nodes()
            .map(|node| problem.sides[side].degree(node) as f64)
            .collect::<Vec<_>>()
    });
    let products: f64 = offered.pairs().map(|(u, v)| degrees[0][u as usize] * degrees[1][v as usize]).sum();
    let by_chance =
        products * products / (8.0 * problem.edges()[0] as f64 * problem.edges()[1] as f64).max(1.0);
    let conserved =
        offered.pairs().map(|(u, v)| problem.conserved(&offered, u, v).count()).sum::<usize>() as f64 / 2.0;
    if conserved < 2.0 * by_chance + f64::from(P.significance) * (by_chance + 1.0).sqrt() {
        return Vec::new();
    }
    let guess = |(source, target)| {
        let is_borne_out = problem.conserved(&matching, source, target).next().is_some();
        Guess { source, target, probability: if is_borne_out { P.sure } else { 0.5 } }
    };
    offered.pairs().map(guess).collect()
}
