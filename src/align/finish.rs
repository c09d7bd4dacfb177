//! From a solution to the result, in the user's numbering.

use rayon::prelude::*;

use super::budget::Budget;
use super::confidence::{questions, verdict};
use super::params::P;
use super::problem::colours::Partition;
use super::problem::side::Side;
use super::problem::{Distinctions, Matching, Problem, both};
use super::solve::Solution;
use super::{Alignment, Ambiguity, Candidates, Doubt, Plan, Question, Summary, SuspectSeed, scores};
use crate::graph::{NO_NODE, NodeId};

/// The most ambiguities that a result lists.
const MOST_AMBIGUITIES: usize = 100;

/// The job's `matching` may be another than the solution's, which then judges it.
pub(super) fn finish(
    solution: &Solution,
    matching: &Matching,
    matched_in: &[u32],
    plan: &Plan,
    budget: &Budget,
) -> Alignment {
    let (problem, assessment) = (solution.best.model.problem, &solution.assessment);
    let [source, target] = problem.sides;
    let original = |node: NodeId| target.original.get(node as usize).copied().unwrap_or(NO_NODE);
    let probability = |node| matching.target(node).map_or(0.0, |partner| solution.probability(node, partner));
    let confidence: Vec<f32> = source.adjacency.nodes().into_par_iter().map(probability).collect();
    let question = |(node, settles): (NodeId, u32)| Question {
        source: source.original[node as usize],
        target: original(matching.of_side(0)[node as usize]),
        confidence: confidence[node as usize],
        settles,
    };
    let questions = questions::choose(
        problem,
        &assessment.confidence,
        solution.best.matching.of_side(0),
        &assessment.alternatives,
    );
    let ambiguity = |(pairs, probability): &(Vec<(NodeId, NodeId)>, f32)| {
        let changes = pairs.iter().filter(|pair| matching.target(pair.0) != Some(pair.1));
        let mut alternative: Vec<_> = changes.map(|&(u, v)| problem.original(u, v)).collect();
        alternative.sort_unstable();
        (!alternative.is_empty()).then_some(Ambiguity { probability: *probability, alternative })
    };
    let is_suspect =
        |probability: f32| probability < 0.5 || assessment.doubt == Some(Doubt::SeedsContradicted);
    let suspects = assessment
        .seeds
        .iter()
        .filter(|seed| is_suspect(seed.probability) && confidence[seed.source as usize] < 0.5);
    let mut suspect_seeds: Vec<_> = (suspects.map(|seed| SuspectSeed {
        source: source.original[seed.source as usize],
        target: original(matching.of_side(0)[seed.source as usize]),
        confidence: confidence[seed.source as usize],
        better: seed.better.map(original),
    }))
    .collect();
    suspect_seeds.sort_by(|a, b| a.confidence.total_cmp(&b.confidence).then(a.source.cmp(&b.source)));
    let types = solution.best.model.types.as_ref().zip(problem.tables.types.as_ref());
    let ranks = || source.rank.iter().map(|&node| node as usize);
    Alignment {
        partner: ranks().map(|node| original(matching.of_side(0)[node])).collect(),
        iteration: ranks().map(|node| matched_in[node]).collect(),
        candidates: candidates(solution, matching, &confidence),
        classes: both(|side| first_members(&solution.classes()[side], problem.sides[side])),
        questions: questions.into_iter().map(question).collect(),
        ambiguities: assessment
            .alternatives
            .regions
            .iter()
            .filter_map(ambiguity)
            .take(MOST_AMBIGUITIES)
            .collect(),
        suspect_seeds,
        types: types.map_or_else(Vec::new, |(model, tables)| model.matches(problem, tables, matching)),
        summary: summary(solution, matching, &confidence, plan, budget),
        confidence: ranks().map(|node| confidence[node]).collect(),
    }
}

fn summary(
    solution: &Solution,
    matching: &Matching,
    confidence: &[f32],
    plan: &Plan,
    budget: &Budget,
) -> Summary {
    let Solution { best, assessment, .. } = solution;
    let problem = best.model.problem;
    let scores = match *matching == best.matching && !plan.directed {
        true => scores::from_counts(
            problem,
            matching,
            best.evidence.conserved as u64,
            best.evidence.among[1] as u64,
        ),
        false => scores::edge_scores(problem, matching, plan.directed),
    };
    let total = |confidence: &[f32]| confidence.iter().copied().map(f64::from).sum::<f64>();
    // What another matching lacks of the solution's confidence comes off what the solution expects.
    let shortfall = total(&assessment.confidence) - total(confidence);
    let expected = (assessment.expected_accuracy * best.evidence.pairs - shortfall).max(0.0)
        / scores.matched.max(1) as f64;
    let doubt = assessment.doubt.or((expected < f64::from(P.least_confidence)).then_some(Doubt::Outscored));
    Summary {
        upper_bound: upper_bound(problem, budget),
        expected_accuracy: expected.min(1.0),
        reliable: doubt.is_none(),
        doubt,
        advice: doubt.map(|doubt| verdict::advice(doubt, problem, plan.method)),
        time_limit_reached: solution.was_cut_short,
        evidence: best.model.worths(&best.matching, &best.overlaps),
        ..scores
    }
}

/// For each source node its partner, then the other possibilities by probability.
fn candidates(solution: &Solution, matching: &Matching, confidence: &[f32]) -> Candidates {
    let [source, target] = solution.best.model.problem.sides;
    let of_part = |nodes: &[NodeId]| {
        let (mut part, mut row) = (Candidates::default(), Vec::new());
        for &node in nodes {
            let partner = matching.target(node);
            solution.candidates(node, &mut row);
            row.retain(|entry| Some(entry.0) != partner);
            row.sort_by(|a, b| b.1.total_cmp(&a.1));
            let entries =
                partner.map(|partner| (partner, confidence[node as usize])).into_iter().chain(row.drain(..));
            part.push_row(entries.map(|(candidate, score)| (target.original[candidate as usize], score)));
        }
        part
    };
    let parts: Vec<Candidates> = source.rank.par_chunks(4096).map(of_part).collect();
    let mut all = Candidates::default();
    for part in parts {
        (0..part.starts.len() as NodeId - 1).for_each(|node| all.push_row(part.row(node)));
    }
    all
}

/// The paper's bound: the lesser of the two graphs' shares of nodes that edges alone tell apart.
fn upper_bound(problem: &Problem, budget: &Budget) -> f64 {
    let is_known = Distinctions::all(problem) == Distinctions::default()
        && problem.seeds.is_empty()
        && problem.distance_profiles.is_none();
    let bounds = both(|side| {
        let classes = if is_known {
            problem.classes[side].count()
        } else {
            problem.plain_classes(side, budget).count()
        };
        classes as f64 / problem.sizes()[side] as f64
    });
    bounds[0].min(bounds[1])
}

/// For each node in the user's numbering, the first node of its class.
fn first_members(classes: &Partition, side: &Side) -> Vec<NodeId> {
    let mut first = vec![NO_NODE; classes.count()];
    let first_member = |(node, &rank): (NodeId, &NodeId)| {
        let first = &mut first[classes.class[rank as usize] as usize];
        *first = node.min(*first);
        *first
    };
    (0..).zip(&side.rank).map(first_member).collect()
}
