//! What `iteralign align` says on standard error.

use std::ops::ControlFlow;
use std::time::Duration;

use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressStyle};

use crate::align::{Observer, Progress};
use crate::job::rows::{Diff, Rows};
use crate::job::{Aligned, Hits, Report, Summary};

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
pub fn describe(Report { summary, evaluation, .. }: &Report, aligned: &Aligned, seconds: f64) -> String {
    let total = aligned.graphs[0].node_count().min(aligned.graphs[1].node_count());
    let mut lines = vec![
        format!("Matched {} of {total} nodes in {seconds:.2} s.", summary.matched),
        format!(
            "Expected accuracy {} (upper bound {}); {}.",
            share(summary.expected_accuracy),
            share(summary.upper_bound),
            if summary.reliable { "reliable" } else { "NOT reliable" }
        ),
        describe_edges(summary, aligned),
    ];
    lines.extend(summary.objective_value.map(|value| format!("The objective's value is {value}.")));
    let worths: Vec<_> = summary
        .evidence
        .iter()
        .take(10)
        .map(|worth| format!("{} {:.1}", worth.name, worth.bits_per_match))
        .collect();
    lines.extend(
        (!worths.is_empty()).then(|| format!("Bits of evidence for a match: {}.", worths.join(", "))),
    );
    let hits = |against, Hits { hits_at_1, hits_at_5, mrr }| {
        format!("{against}: Hits@1 {}, Hits@5 {}, MRR {}.", share(hits_at_1), share(hits_at_5), share(mrr))
    };
    lines.extend(evaluation.map(|scores| hits("Against the truth", scores.all)));
    lines.extend(evaluation.and_then(|scores| Some(hits("Without the seeds", scores.without_seeds?))));
    let suspects = aligned.alignment.suspect_seeds.len();
    lines.extend(
        (suspects > 0)
            .then(|| format!("The graphs contradict {suspects} of the seeds; see --suspect-seeds.")),
    );
    lines.extend(summary.time_limit_reached.then(|| "The time limit ended the search early.".into()));
    lines.extend(summary.advice.clone().filter(|_| summary.reliable));
    lines.join("\n")
}

/// The scores count only connected pairs, so they can be perfect for graphs that differ.
fn describe_edges(summary: &Summary, aligned: &Aligned) -> String {
    let arcs = summary.conserved_arcs.map(|arcs| format!(", arcs {arcs}")).unwrap_or_default();
    let conserved = format!("Conserved edges {}{arcs}", summary.conserved_edges);
    let has_difference = || {
        aligned.graphs[0].edge_count() != aligned.graphs[1].edge_count()
            || (aligned.directed || aligned.weighted || aligned.typed)
                && Diff::new(aligned.clone(), None, None)
                    .scan(0, &mut |_, _| ControlFlow::Break(()))
                    .is_break()
    };
    if summary.s3 == 1.0 && has_difference() {
        return format!("{conserved}: all of the source's, but the graphs differ; see --diff.");
    }
    let [correctness, ics, s3] = [summary.edge_correctness, summary.ics, summary.s3].map(share);
    format!("{conserved}: edge correctness {correctness}, ICS {ics}, S3 {s3}.")
}

/// Said even under `--quiet`.
pub fn describe_doubt(summary: &Summary) -> Option<String> {
    let advice = summary.advice.as_deref().unwrap_or_default();
    (!summary.reliable).then(|| format!("the result is not reliable. {advice}").trim_end().into())
}

/// Three decimals, which read 1.000 only for all.
fn share(value: f64) -> String {
    format!("{:.3}", if value < 1.0 { value.min(0.999) } else { value })
}

#[cfg(test)]
#[test]
fn nearly_all_is_not_printed_as_all() {
    assert_eq!([0.5, 0.9996, 1.0].map(share), ["0.500", "0.999", "1.000"]);
}
