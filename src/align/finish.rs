//! From a method's matches to the result, in the user's numbering.

use super::colours::{Edges, Partition};
use super::confidence::{self, Doubt, Matching, Rival};
use super::model::{Model, Problem};
use super::pairing::Pairing;
use super::posterior::odds::Odds;
use super::run::Run;
use super::side::Side;
use super::{Alignment, Candidates, Error, Summary, scores};
use crate::graph::{NO_NODE, NodeId};

/// The choices that a chain may weigh to judge the matches of the paper's methods.
const SAMPLING_WORK_PER_EDGE: usize = 20;

/// What a method hands over, besides the matches that it left in the [`Run`].
pub struct Findings<'a> {
    pub model: Model<'a>,
    pub odds: Odds,
    pub rivals: Vec<Rival>,
    /// The method's own ranking, if it has one.
    pub ranked: Option<Candidates>,
}

impl<'a> Findings<'a> {
    /// For a method that ranks candidates but has no probabilities of its own.
    pub fn of_ranked(problem: &'a Problem<'a>, ranked: Candidates, run: &Run) -> Result<Self, Error> {
        run.enter("confidence");
        let pairing = run.pairing();
        let model = Model::fitted(problem, &pairing);
        let odds = Odds::around(
            &model,
            &Default::default(),
            &pairing,
            SAMPLING_WORK_PER_EDGE * problem.edges()[0],
            run.out_of_time(),
            run,
        )?;
        Ok(Self { model, odds, rivals: Vec::new(), ranked: Some(ranked) })
    }
}

pub(super) fn finish(findings: Findings, run: Run) -> Result<Alignment, Error> {
    let Findings { model, odds, rivals, ranked } = findings;
    let problem = model.problem;
    let [source, target] = problem.sides;
    let pairing = run.pairing();
    let coarser = model.coarser_classes(&run);
    let classes = coarser.as_ref().unwrap_or(&problem.classes);
    let assessment = confidence::assess(
        &Matching { model: &model, classes, pairing: &pairing, odds: &odds },
        &rivals,
        &run,
    );
    drop(rivals);
    run.check()?;
    let original = |node| if node == NO_NODE { node } else { target.original[node as usize] };
    let mut candidates = Candidates::default();
    let mut row = Vec::new();
    for &node in &source.rank {
        match &ranked {
            Some(ranked) => row.extend(ranked.row(node)),
            None => likely_partners(classes, &pairing, &odds, &assessment.confidence, node, &mut row),
        }
        candidates.push_row(row.drain(..).map(|(candidate, score)| (original(candidate), score)));
    }
    run.check()?;
    let scores = scores::edge_scores(&source.adjacency, &target.adjacency, &run.partner);
    let total_confidence: f64 = assessment.confidence.iter().copied().map(f64::from).sum();
    let summary = Summary {
        upper_bound: upper_bound(problem, &run),
        expected_accuracy: total_confidence / scores.matched.max(1) as f64,
        reliable: assessment.doubt.is_none(),
        advice: assessment.doubt.map(|doubt| advice(doubt, ranked.is_some(), &run)),
        time_limit_reached: run.time_limit_reached,
        ..scores
    };
    run.check()?;
    let ranks = || source.rank.iter().map(|&node| node as usize);
    Ok(Alignment {
        partner: ranks().map(|node| original(run.partner[node])).collect(),
        confidence: ranks().map(|node| assessment.confidence[node]).collect(),
        iteration: ranks().map(|node| run.matched_in[node]).collect(),
        candidates,
        classes: [0, 1].map(|side| first_members(&classes[side], problem.sides[side])),
        summary,
        ..Alignment::default()
    })
}

fn advice(doubt: Doubt, is_papers_method: bool, run: &Run) -> String {
    let first = match () {
        () if run.time_limit_reached => "The time limit ended the search early, so first allow more time. ",
        () if is_papers_method => "This method fails under noise, so first try the method auto. ",
        () => "",
    };
    format!("{first}{}", doubt.advice())
}

/// The partner, then the nodes that it is interchangeable with and the other possibilities, by probability.
fn likely_partners(
    [sources, targets]: &[Partition; 2],
    pairing: &Pairing,
    odds: &Odds,
    confidence: &[f32],
    source: NodeId,
    row: &mut Vec<(NodeId, f32)>,
) {
    let (partner, own) = (pairing.target(source), confidence[source as usize]);
    if let Some(partner) = partner {
        let twins = targets.twins(partner).iter().copied();
        let of_twins =
            sources.twins(source).iter().take(Candidates::WIDTH).filter_map(|&twin| pairing.target(twin));
        row.extend(
            [partner]
                .into_iter()
                .chain(twins.take(Candidates::WIDTH))
                .chain(of_twins)
                .map(|target| (target, own)),
        );
    }
    let held = odds.row(source).find(|entry| Some(entry.0) == partner).map_or(1.0, |entry| entry.1);
    // What lowered the partner's confidence lowers the others' too.
    let scale = if partner.is_some() { (own / held.max(f32::MIN_POSITIVE)).min(1.0) } else { 1.0 };
    row.extend(odds.row(source).map(|(target, probability)| (target, (scale * probability).min(1.0))));
    row.sort_by_key(|entry| entry.0);
    row.dedup_by_key(|entry| entry.0);
    row.sort_by(|a, b| (Some(b.0) == partner).cmp(&(Some(a.0) == partner)).then(b.1.total_cmp(&a.1)));
}

/// The paper's bound: the lesser of the two graphs' shares of nodes that structure tells apart.
fn upper_bound(problem: &Problem, run: &Run) -> f64 {
    let bound = |side: usize| {
        let graph = problem.sides[side];
        let degrees = graph.adjacency.nodes().map(|node| graph.degree(node) as u64);
        let classes = match problem.is_structure_only() && problem.rings.is_none() {
            true => problem.classes[side].count(),
            false => {
                Partition::refined(&Edges { side: graph, arcs: false }, degrees, || run.cancelled()).count()
            }
        };
        classes as f64 / graph.len() as f64
    };
    let (source, target) = rayon::join(|| bound(0), || bound(1));
    source.min(target)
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
