//! Works out what each choice of a [`LocalQap`] scores alone, and with each other choice.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::local_qap::{Choice, LocalQap, most_links};
use super::row::WIDTH;
use crate::align::budget::Budget;
use crate::align::lists::Lists;
use crate::align::objective::Likelihood;

/// Rows are shared among threads in about this many parts, of at least this many rows.
const PARTS: usize = 64;
const LEAST_ROWS: usize = 64;

/// Fills in each choice's unary term, adjacency bits and links. Gives up if they are too many, or the job is cancelled.
pub fn connect(qap: &mut LocalQap, model: &Likelihood, budget: &Budget) -> bool {
    let (rows, count, most) =
        (Vec::from_iter(qap.rows()), AtomicUsize::new(0), most_links(model.problem.edges()[0]));
    let goes_on =
        |more: usize| count.fetch_add(more, Ordering::Relaxed) + more <= most && !budget.cancelled();
    let parts = rows.par_chunks(LEAST_ROWS.max(rows.len() / PARTS));
    let parts: Vec<_> = parts.map(|rows| connect_rows(qap, model, rows, &goes_on)).collect();
    if !goes_on(0) {
        return false;
    }
    qap.choices.items.clear();
    qap.pairwise.items.reserve_exact(count.into_inner());
    for (choices, links) in parts {
        qap.choices.items.extend(choices);
        qap.pairwise.append(links);
    }
    budget.charge(200 * qap.choices.items.len() + 30 * qap.pairwise.items.len());
    true
}

fn connect_rows(
    qap: &LocalQap,
    model: &Likelihood,
    rows: &[u32],
    goes_on: &impl Fn(usize) -> bool,
) -> (Vec<Choice>, Lists<(u32, f32)>) {
    // For each column, a bit for each choice of the row at hand whose target is next to it.
    let mut beside = vec![0u16; qap.nodes[1].len()];
    let (mut choices, mut links) = (Vec::new(), Lists::default());
    let mut found: [Vec<(u32, f32)>; WIDTH + 1] = Default::default();
    for &row in rows {
        let (own, first) = (qap.choices.get(row), qap.choices.range(row).start);
        for (bit, choice) in own.iter().enumerate() {
            qap.neighbours[1]
                .get(choice.column)
                .iter()
                .for_each(|&column| beside[column as usize] |= 1 << bit);
        }
        for other in qap.neighbours[0].get(row).iter().flat_map(|&other_row| qap.choices.range(other_row)) {
            let mut bits = beside[qap.choices.items[other].column as usize];
            while bits != 0 {
                let bit = bits.trailing_zeros() as usize;
                bits &= bits - 1;
                let [near, far] = [first + bit, other].map(|choice| qap.pair(choice as u32));
                let codes = [(0, near.0, far.0), (1, near.1, far.1)].map(|(side, from, to)| {
                    let side = model.problem.sides[side];
                    if side.codes.is_empty() { None } else { side.edge(from, to) }.unwrap_or_default()
                });
                found[bit].push((other as u32, model.pairwise(near, far, codes)));
            }
        }
        if !goes_on(found.iter().map(Vec::len).sum()) {
            break;
        }
        for (bit, choice) in own.iter().enumerate() {
            let (source, target) = qap.pair((first + bit) as u32);
            choices.push(Choice {
                unary: model.gain(&qap.fixed, source, target),
                adjacent: beside[choice.column as usize],
                ..*choice
            });
            links.push(found[bit].drain(..));
        }
        own.iter()
            .flat_map(|choice| qap.neighbours[1].get(choice.column))
            .for_each(|&column| beside[column as usize] = 0);
    }
    links.items.shrink_to_fit();
    (choices, links)
}
