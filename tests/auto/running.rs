//! The engine as a job: its iterations, its threads, and being stopped.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use iteralign::align::{Error, Iteration, Knowledge, Observer, Options, Unobserved, align};
use iteralign::graph::{Graph, NO_NODE};

use crate::case::Case;
use crate::generators::*;

#[test]
fn threads_and_line_order_change_nothing_and_equal_names_break_no_ties() {
    let edges = [with_hubs(1500, 2, 1), mesh(300, 1)].concat();
    for case in [Case::noisy(&edges, 0.1), Case::noisy(&mirrored(&small_world(1500, 1)), 0.03)] {
        let on_threads = |threads| {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| case.align())
        };
        assert!(on_threads(1) == on_threads(3));
    }

    let names: Vec<(String, String)> =
        star(400).iter().map(|edge| (edge[0].to_string(), edge[1].to_string())).collect();
    let [forwards, backwards] =
        [Graph::from_pairs(names.clone()), Graph::from_pairs(names.into_iter().rev().map(|(a, b)| (b, a)))];
    let run =
        |source| align(source, &forwards, &Options::default(), &Knowledge::default(), &Unobserved).unwrap();
    assert!(run(&forwards) == run(&backwards));
    assert!(run(&forwards).matches().filter(|(source, target)| source == target).count() < 10);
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
}
