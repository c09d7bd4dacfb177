// The scores, each explained in a line.

import { h } from "../dom.js";
import { count, percent } from "../format.js";

/** @param {Summary} summary @param {Job["evaluation"]} evaluation @param {[Graph, Graph]} graphs */
export function scores(summary, evaluation, [source, target]) {
  const nodes = `Of ${count(source.nodes)} source and ${count(target.nodes)} target nodes.`;
  const own = h(
    "dl",
    "scores",
    score("Expected accuracy", percent(summary.expected_accuracy), "The mean confidence of the matches."),
    score("Matched", count(summary.matched), nodes),
    score("Edge correctness", percent(summary.edge_correctness), "Source edges that the target has too."),
    score("ICS", percent(summary.ics), "Matched target nodes' edges that the source has too."),
    score("S³", percent(summary.s3), "Both of those scores in one, as aligners report it."),
    score("Upper bound", percent(summary.upper_bound), "The accuracy that look-alike nodes leave possible."),
  );
  // Seeds are right by definition, so they would flatter the result.
  const tested = evaluation?.without_seeds ?? evaluation;
  const pairs = evaluation?.without_seeds ? "True pairs, seeds apart," : "True pairs";
  const measured =
    tested &&
    h(
      "dl",
      "scores measured",
      score("Hits@1", percent(tested.hits_at_1), `${pairs} that were matched.`),
      score("Hits@5", percent(tested.hits_at_5), "Those among the first five candidates."),
      score("MRR", tested.mrr.toFixed(3), "The mean of 1 / the true partner's rank."),
    );
  return h("section", { className: "card flush", ariaLabel: "Scores" }, own, measured);
}

/** @param {string} name @param {string} value @param {string} meaning */
function score(name, value, meaning) {
  return h("div", {}, h("dt", {}, name), h("dd", "value", value), h("dd", "muted", meaning));
}
