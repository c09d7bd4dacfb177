//! The engine as a job: its iterations, its threads, and being stopped.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use iteralign::align::{Doubt, Error, Iteration, Knowledge, Observer, Options, Unobserved, align};
use iteralign::graph::NO_NODE;

use crate::case::{Case, graph};
use crate::generators::*;

#[test]
fn threads_change_nothing_and_equal_names_break_no_ties() {
    let edges = [with_hubs(1500, 2, 1), mesh(300, 1)].concat();
    let described = Case::noisy(&uniform(3000, 6000, 1), 0.3);
    let mut knowledge = described
        .features(2, |side, node, column| draw((0, node, column)) + 0.05 * draw((1 + side, node, column)));
    knowledge.seeds = described.pairs().step_by(50).collect();
    let plain = [Case::noisy(&edges, 0.1), Case::noisy(&mirrored(&small_world(1500, 1)), 0.03)]
        .map(|case| (case, Knowledge::default()));
    for (case, knowledge) in plain.into_iter().chain([(described, knowledge)]) {
        let on_threads = |threads| {
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap()
                .install(|| case.align_with(&knowledge))
        };
        assert!(on_threads(1) == on_threads(3));
    }

    let star = graph(401, star(400), None, false);
    let alignment = align(&star, &star, &Options::default(), &Knowledge::default(), &Unobserved).unwrap();
    assert!(alignment.matches().filter(|(source, target)| source == target).count() < 10);
}

#[test]
fn renaming_nodes_changes_only_ties_and_swapping_the_graphs_changes_little() {
    for (seed, edges) in
        [with_hubs(700, 4, 1), uniform(500, 2500, 2), small_world(600, 3)].into_iter().enumerate()
    {
        let thinned = |side| {
            edges
                .iter()
                .zip(0..)
                .filter(|edge| draw((side, edge.1, seed)) > 0.04)
                .map(|edge| *edge.0)
                .collect::<Edges>()
        };
        let (last, case) = (node_count(&edges) as u32 - 1, Case::new(thinned(0), thinned(1)));
        let run = |source, target| {
            align(source, target, &Options::default(), &Knowledge::default(), &Unobserved).unwrap()
        };
        let renamed = graph(
            last as usize + 1,
            thinned(0).iter().map(|edge| edge.map(|end| last - end)).collect(),
            None,
            false,
        );
        let (plain, renamed, swapped) =
            (case.align(), run(&renamed, &case.target), run(&case.target, &case.source));
        let sure: Vec<_> = plain.matches().filter(|pair| plain.confidence[pair.0 as usize] > 0.95).collect();
        assert!(10 * sure.len() > 9 * last as usize);
        assert!(sure.iter().all(|&(u, v)| renamed.partner[(last - u) as usize] == v));
        assert!(100 * sure.iter().filter(|&&(u, v)| swapped.partner[v as usize] != u).count() < sure.len());
        assert!((plain.summary.expected_accuracy - swapped.summary.expected_accuracy).abs() < 0.02);
    }
}

#[derive(Default)]
struct Recorder {
    iterations: Mutex<Vec<Iteration>>,
    polls: AtomicUsize,
    cancel_after: Option<usize>,
}

impl Observer for Recorder {
    fn iteration(&self, iteration: Iteration) {
        self.iterations.lock().unwrap().push(iteration);
    }

    fn cancelled(&self) -> bool {
        self.polls.fetch_add(1, Ordering::Relaxed) >= self.cancel_after.unwrap_or(usize::MAX)
    }
}

#[test]
fn iterations_withdraw_anchors_and_replay_to_the_matches_and_a_cancel_lands_anywhere() {
    let case = Case::noisy(&mirrored(&mesh(250, 5)), 0.05);
    let run = |observer: &Recorder| {
        align(&case.source, &case.target, &Options::default(), &Knowledge::default(), observer)
    };
    let recorder = Recorder::default();
    let alignment = run(&recorder).unwrap();
    let iterations = recorder.iterations.into_inner().unwrap();
    let mut partner = vec![NO_NODE; case.truth.len()];
    for iteration in &iterations {
        iteration
            .removed
            .iter()
            .for_each(|&(u, v)| assert_eq!(std::mem::replace(&mut partner[u as usize], NO_NODE), v));
        iteration
            .added
            .iter()
            .for_each(|&(u, v)| assert_eq!(std::mem::replace(&mut partner[u as usize], v), NO_NODE));
    }
    assert_eq!(partner, alignment.partner);
    assert!(iterations.iter().any(|iteration| !iteration.removed.is_empty()));

    let polls = recorder.polls.into_inner();
    for cancel_after in (0..12).chain((1..30).map(|part| part * polls / 30)) {
        assert!(
            matches!(
                run(&Recorder { cancel_after: Some(cancel_after), ..Recorder::default() }),
                Err(Error::Cancelled)
            ),
            "{cancel_after}"
        );
    }
}

#[test]
fn a_time_limit_gives_the_best_so_far_and_says_so() {
    let case = Case::noisy(&with_hubs(3000, 8, 1), 0.03);
    let options = Options { time_limit_seconds: Some(1e-6), ..Options::default() };
    let alignment = align(&case.source, &case.target, &options, &Knowledge::default(), &Unobserved).unwrap();
    let right = alignment.matches().filter(|pair| case.truth[pair.0 as usize] == pair.1).count();
    assert!(
        alignment.summary.time_limit_reached && right >= 50 && 10 * right >= 8 * alignment.matches().count(),
        "{right} right"
    );
    assert!(
        alignment.summary.doubt == Some(Doubt::Unchecked)
            && alignment.confidence.iter().all(|&value| value <= 0.5)
    );
}
