//! What `iteralign align` says on standard error.

use std::time::Duration;

use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressStyle};

use crate::align::{Observer, Progress};
use crate::job::Report;

/// Drawn only on a terminal, and cleared when dropped.
pub struct Bar(ProgressBar);

impl Bar {
    pub fn new(total: usize, quiet: bool) -> Self {
        // Work goes on after the last node is matched, so matching fills only three quarters.
        let bar = if quiet { ProgressBar::hidden() } else { ProgressBar::new(total as u64 * 4 / 3 + 1) };
        let style = ProgressStyle::with_template("{spinner} {elapsed:>3} {bar:30} {human_pos} {msg}");
        let bar = bar.with_style(style.expect("the template is valid")).with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        Self(bar)
    }
}

impl Observer for Bar {
    fn progress(&self, Progress { phase, iteration, matched, total }: Progress) {
        self.0.set_position(matched.into());
        self.0.set_message(format!(
            "of {} matched; iteration {}, {phase}",
            HumanCount(total.into()),
            iteration + 1
        ));
    }
}

/// The scores in words.
pub fn describe(Report { summary, evaluation }: &Report, total: usize, seconds: f64) -> String {
    let mut lines = vec![
        format!("Matched {} of {total} nodes in {seconds:.2} s.", summary.matched),
        format!(
            "Expected accuracy {:.3} (upper bound {:.3}); {}.",
            summary.expected_accuracy,
            summary.upper_bound,
            if summary.reliable { "reliable" } else { "NOT reliable" }
        ),
        format!(
            "Conserved edges {}: edge correctness {:.3}, ICS {:.3}, S3 {:.3}.",
            summary.conserved_edges, summary.edge_correctness, summary.ics, summary.s3
        ),
    ];
    lines.extend(evaluation.map(|scores| {
        format!(
            "Against the truth: Hits@1 {:.3}, Hits@5 {:.3}, MRR {:.3}.",
            scores.hits_at_1, scores.hits_at_5, scores.mrr
        )
    }));
    lines.extend(summary.time_limit_reached.then(|| "The time limit ended the search early.".into()));
    lines.extend(summary.advice.clone());
    lines.join("\n")
}
