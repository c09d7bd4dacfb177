//! Exact subgraph isomorphism: an embedding of a small graph, the pattern, in a large one, the host.
//!
//! The search follows the Glasgow Subgraph Solver (McCreesh, Prosser and Trimble, 2020): small domains first,
//! a random order of values that favours alike nodes, and restarts on Luby's schedule. Nodes that often
//! run out of values come sooner (Boussemart, Hemery, Lecoutre and Sais, 2004).

mod domains;
mod likeness;
pub mod places;
mod rules;

pub use likeness::Likeness;
pub use rules::Rules;

use crate::align::budget::Budget;
use crate::align::hash::{combine, mix, unit};
use crate::align::params::P;
use crate::graph::{NO_NODE, NodeId};
use domains::{Domains, Level};

/// The most values that all domains and open choices may hold.
const MOST_VALUES: usize = 1 << 22;
/// The hubs whose domains are sized before the search, and the host nodes that each is tried on.
const SIZED_NODES: NodeId = 256;
const SIZING_SAMPLE: NodeId = 1024;

/// For each node of the pattern, its node of the host.
pub type Embedding = Vec<NodeId>;

#[derive(PartialEq)]
pub enum Failure {
    Impossible,
    GaveUp,
}

/// How early to try a pair, given the embedding so far. Random noise of about one is added.
pub type Preference<'a> = &'a dyn Fn(NodeId, NodeId, &[NodeId]) -> f32;

struct Choice {
    node: NodeId,
    level: Level,
    /// Where its untried values begin.
    untried: usize,
}

pub struct Solver<'a> {
    domains: Domains<'a>,
    budget: &'a Budget<'a>,
    seeds: Vec<(NodeId, NodeId)>,
    /// For each pattern node, about how many host nodes fit it.
    sizes: Vec<f32>,
    /// For each pattern node, how much of the failures it has caused.
    weights: Vec<f32>,
    choices: Vec<Choice>,
    untried: Vec<(f32, NodeId)>,
    salt: u64,
}

impl<'a> Solver<'a> {
    pub fn new(rules: &'a Rules<'a>, is_induced: bool, salt: u64, budget: &'a Budget<'a>) -> Self {
        let (mut domains, pattern) = (Domains::new(rules, is_induced), rules.graphs[0]);
        let size = |node: NodeId| {
            let hosts = rules.large_enough(node);
            if node >= SIZED_NODES {
                return hosts as f32;
            }
            let stride = hosts.div_ceil(SIZING_SAMPLE).max(1) as usize;
            let fitting = (0..hosts).step_by(stride).filter(|&image| domains.fits(node, image)).count();
            (fitting * stride + stride / 2) as f32
        };
        Self {
            sizes: pattern.adjacency.nodes().map(size).collect(),
            weights: pattern.adjacency.nodes().map(|node| 1.0 + pattern.degree(node) as f32).collect(),
            seeds: rules.problem.seeds.pairs().map(|(source, target)| rules.pair(source, target)).collect(),
            domains,
            budget,
            choices: Vec::new(),
            untried: Vec::new(),
            salt,
        }
    }

    /// The work done so far.
    pub fn steps(&self) -> u64 {
        self.domains.steps
    }

    /// An embedding that has the seeds and the `pinned` pairs, within about `work` steps.
    pub fn embed(
        &mut self,
        pinned: &[(NodeId, NodeId)],
        prefers: Preference,
        work: u64,
    ) -> Result<Embedding, Failure> {
        let (began, mut result) = (self.steps(), Err(Failure::Impossible));
        let end = began + work;
        let mut given = self.seeds.clone().into_iter().chain(pinned.iter().copied());
        let is_consistent = given.all(|(node, image)| {
            let Self { domains, choices, .. } = self;
            domains.image[node as usize] == image
                || (domains.steps < end
                    && domains.values.len() < MOST_VALUES
                    && domains.allows(node, image)
                    && {
                        choices.push(Choice { node, level: domains.level(), untried: 0 });
                        domains.place(node, image).is_ok()
                    })
        });
        let (base, mut luby) = (self.choices.len(), (1u64, 1));
        let mut is_open = is_consistent;
        while is_open {
            result = self.descend(prefers, luby.1 * P.piece_restart, end, pinned.is_empty());
            self.unwind(base);
            is_open = result == Err(Failure::GaveUp) && self.steps() < end && !self.budget.must_stop();
            luby =
                if luby.0 & luby.0.wrapping_neg() == luby.1 { (luby.0 + 1, 1) } else { (luby.0, 2 * luby.1) };
        }
        self.unwind(0);
        self.budget.charge((self.steps() - began) as usize);
        result
    }

    fn unwind(&mut self, depth: usize) {
        for choice in self.choices.drain(depth..).rev() {
            if self.domains.image[choice.node as usize] != NO_NODE {
                self.domains.undo(choice.node, choice.level);
            }
        }
        self.untried.clear();
    }

    /// Depth-first search until so many `failures`. If it `is_free` of pins, what it refutes at the root stays so.
    fn descend(
        &mut self,
        prefers: Preference,
        mut failures: u64,
        end: u64,
        is_free: bool,
    ) -> Result<Embedding, Failure> {
        let (base, mut poll_at) = (self.choices.len(), 0);
        while self.domains.placed < self.sizes.len() {
            self.branch(prefers);
            loop {
                let depth = self.choices.len() - base;
                let Some(&Choice { node, level, untried }) = self.choices[base..].last() else {
                    return Err(Failure::Impossible);
                };
                let failed = self.domains.image[node as usize];
                if failed != NO_NODE {
                    self.domains.undo(node, level);
                    if depth == 1 && is_free {
                        self.domains.refute(node, failed);
                    }
                }
                if self.untried.len() == untried {
                    self.choices.pop();
                    continue;
                }
                if self.steps() >= poll_at {
                    poll_at = self.steps() + (1 << 20);
                    failures = if self.budget.must_stop() { 0 } else { failures };
                }
                let is_full = self.domains.values.len() + self.untried.len() > MOST_VALUES;
                if failures == 0 || is_full || self.steps() >= end {
                    return Err(Failure::GaveUp);
                }
                let Some((_, image)) = self.untried.pop() else { continue };
                match self.domains.place(node, image).and_then(|()| self.domains.all_different()) {
                    Ok(()) => break,
                    Err(stuck) => {
                        self.weights[stuck as usize] += P.piece_blame;
                        failures -= 1;
                    }
                }
            }
        }
        Ok(self.domains.image.clone())
    }

    /// Chooses the next node, and lines up its values.
    fn branch(&mut self, prefers: Preference) {
        let Self { domains, weights, untried, .. } = self;
        self.salt = mix(self.salt);
        let urgency = |(node, size): (NodeId, f32)| (node, (size - 0.99) / weights[node as usize]);
        let first = |a: &(NodeId, f32), b: &(NodeId, f32)| a.1.total_cmp(&b.1);
        let next = domains.frontier().map(|(node, size)| urgency((node, size as f32))).min_by(first);
        let Some((node, _)) = next.or_else(|| {
            domains.steps += 2 * self.sizes.len() as u64;
            let waiting = (0..).zip(self.sizes.iter().copied());
            waiting.filter(|node| domains.image[node.0 as usize] == NO_NODE).map(urgency).min_by(first)
        }) else {
            return;
        };
        let start = untried.len();
        if let Some(domain) = domains.domain(node) {
            untried.extend(
                domain
                    .iter()
                    .copied()
                    .filter(|&image| domains.is_free(node, image))
                    .map(|image| (0.0, image)),
            );
        } else {
            let hosts = domains.rules.large_enough(node);
            domains.steps += 3 * u64::from(hosts);
            untried.extend((0..hosts).filter(|&image| domains.allows(node, image)).map(|image| (0.0, image)));
        }
        for (key, image) in &mut untried[start..] {
            let noise = -(-unit(combine(self.salt, (*image).into())).ln()).ln();
            *key = prefers(node, *image, &domains.image) + noise;
        }
        domains.steps += 100 * (untried.len() - start) as u64;
        self.choices.push(Choice { node, level: domains.level(), untried: start });
        self.untried[start..].sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    }
}
