// Where a job stands, in plain words.

import { h } from "../dom.js";
import { count, percent, plural } from "../format.js";

/** Below this share of conserved edges, seeds are more likely wrong than right. */
const LEAST_FIT = 0.05;

/** @type {Record<string, string>} */
const PHASES = {
  loading: "Loading the graphs",
  seed: "Looking for the first anchors",
  grow: "Growing from the anchors",
  spread: "Spreading to the other nodes",
  harden: "Choosing one partner for each node",
  polish: "Polishing the matches",
  repair: "Repairing doubtful regions",
  restart: "Trying another start",
  mirror: "Checking for parts that mirror each other",
  given: "Scoring the given matches",
  anneal: "Raising the objective",
  confidence: "Working out the confidence of each match",
};

/** @param {Job} job */
export function verdict({ status, summary, progress, error, tables }) {
  if (summary) return judgement(summary, progress.total, tables.seeds ?? 0);
  if (status === "failed") return banner("poor", "The job failed", error?.message);
  if (status === "cancelled")
    return banner(
      "plain",
      "The job was cancelled",
      "It has no matches. The iterations that it finished are below.",
    );
  if (status === "queued")
    return banner(
      "plain",
      "Waiting for a worker",
      "You can close this page. The job is stored, and stays in the list.",
    );
  const { phase, iteration, matched, total } = progress;
  return banner(
    "plain",
    `${PHASES[phase] ?? "Aligning"}…`,
    `${count(matched)} of ${count(total)} nodes matched after ${plural(iteration, "iteration")}.`,
    // Work goes on after the last node is matched, so matching fills only three quarters.
    h("progress", { max: total / 0.75, value: matched, ariaLabel: "Progress" }),
  );
}

/**
 * @param {Summary} summary @param {number} total The most nodes that can be matched.
 * @param {number} seeds
 */
function judgement(summary, total, seeds) {
  const { reliable, advice, matched, expected_accuracy, confidence_histogram, time_limit_reached } = summary;
  const cutShort =
    time_limit_reached && "The time limit ended the search, so this is the best alignment found by then.";
  if (!reliable) {
    return banner(
      "poor",
      "Do not rely on this alignment",
      advice ?? "The graphs gave too little to go on.",
      cutShort,
    );
  }
  const given = seeds > 0 && `The matches include ${plural(seeds, "seed")}, taken as given.`;
  // Seeds count as certain, so wrong ones would otherwise pass for a good alignment.
  if (given && Math.max(summary.edge_correctness, summary.ics) < LEAST_FIT) {
    const fit = `Only ${percent(summary.edge_correctness)} of the source's edges are in the target too.`;
    return banner(
      "poor",
      "The matches do not fit the edges",
      `${fit} ${given} Check that the seeds are right.`,
      cutShort,
    );
  }
  const sure = confidence_histogram.at(-1) ?? 0;
  const expected = `Expect about ${count(Math.round(expected_accuracy * matched))} of the ${plural(matched, "match", "matches")} to be right.`;
  const doubt =
    sure === matched
      ? "Each has a confidence of 90% or more."
      : sure
        ? `Confidence is 90% or more for ${count(sure)} of them; check the rest before you use them.`
        : "None has a confidence of 90% or more.";
  if (expected_accuracy >= 0.9 && matched >= 0.8 * total)
    return banner("good", "The graphs align well", `${expected} ${doubt}`, given, advice, cutShort);
  const headline =
    expected_accuracy >= 0.5 ? "The graphs align in part" : "Most of these matches are guesses";
  return banner("fair", headline, `${expected} ${doubt}`, given, advice, cutShort);
}

/** @param {"good" | "fair" | "poor" | "plain"} tone @param {string} headline @param {Child[]} lines */
export function banner(tone, headline, ...lines) {
  return h("div", `verdict ${tone}`, h("h2", {}, headline), ...lines.map((line) => line && h("p", {}, line)));
}
