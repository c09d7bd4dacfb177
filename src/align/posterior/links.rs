//! Works out what each choice of a contest scores alone, and with each other choice.

use rayon::prelude::*;

use super::contest::{Choice, Contest};
use super::row::WIDTH;
use crate::align::lists::Lists;
use crate::align::model::Model;
use crate::align::run::Run;
use crate::align::side::Side;

/// Rows are shared among threads in about this many parts, of at least this many rows.
const PARTS: usize = 64;
const LEAST_ROWS: usize = 256;

/// Fills in each choice's base score, adjacency bits and links.
pub fn connect(contest: &mut Contest, model: &Model, run: &Run) {
    let rows: Vec<u32> = contest.rows().collect();
    let pairs = (0..contest.choices.items.len() as u32).map(|choice| contest.pair(choice));
    let commonness: Vec<f32> = pairs.map(|(source, target)| model.commonness(source, target)).collect();
    let parts = rows.par_chunks(LEAST_ROWS.max(rows.len() / PARTS));
    let parts: Vec<_> = parts.map(|rows| connect_rows(contest, model, &commonness, rows, run)).collect();
    contest.choices.items.clear();
    for (choices, links) in parts {
        contest.choices.items.extend(choices);
        contest.links.append(links);
    }
}

fn connect_rows(
    contest: &Contest,
    model: &Model,
    commonness: &[f32],
    rows: &[u32],
    run: &Run,
) -> (Vec<Choice>, Lists<(u32, f32)>) {
    // For each column, a bit for each choice of the row at hand whose target is next to it.
    let mut beside = vec![0u16; contest.nodes[1].len()];
    let (mut choices, mut links) = (Vec::new(), Lists::default());
    let mut found: [Vec<(u32, f32)>; WIDTH + 1] = Default::default();
    for &row in rows.iter().take_while(|_| !run.cancelled()) {
        let (own, first) = (contest.choices.get(row), contest.choices.range(row).start);
        for (bit, choice) in own.iter().enumerate() {
            contest.neighbours[1]
                .get(choice.column)
                .iter()
                .for_each(|&column| beside[column as usize] |= 1 << bit);
        }
        for other in
            contest.neighbours[0].get(row).iter().flat_map(|&other_row| contest.choices.range(other_row))
        {
            let mut bits = beside[contest.choices.items[other].column as usize];
            while bits != 0 {
                let bit = bits.trailing_zeros() as usize;
                bits &= bits - 1;
                let worth = model.edge - commonness[first + bit] - commonness[other];
                found[bit].push((other as u32, worth + link_kinds(contest, model, [first + bit, other])));
            }
        }
        for (bit, choice) in own.iter().enumerate() {
            let (source, target) = contest.pair((first + bit) as u32);
            choices.push(Choice {
                base: model.score(&contest.closed, source, target),
                adjacent: beside[choice.column as usize],
                ..*choice
            });
            links.push(found[bit].drain(..));
        }
        own.iter()
            .flat_map(|choice| contest.neighbours[1].get(choice.column))
            .for_each(|&column| beside[column as usize] = 0);
    }
    (choices, links)
}

fn link_kinds(contest: &Contest, model: &Model, choices: [usize; 2]) -> f32 {
    let [near, far] = choices.map(|choice| contest.pair(choice as u32));
    let kind = |side: &Side, from, to| {
        let entry = if side.kinds.is_empty() { None } else { side.adjacency.entry(from, to) };
        entry.map(|entry| side.kind(entry)).unwrap_or_default()
    };
    let [source, target] = model.problem.sides;
    model.kinds_worth(kind(source, near.0, far.0), kind(target, near.1, far.1))
}
