// One job: its progress while it runs, then its result.

import { get, graphsOf } from "../api.js";
import { cancelButton, deleteButton, isActive, jobFacts, jobTitle, statusBadge } from "../controls.js";
import { attempt, fill, h } from "../dom.js";
import { follow } from "../events.js";
import { convergence } from "./convergence.js";
import { downloads } from "./downloads.js";
import { findings, warnings } from "./findings.js";
import { histogram } from "./histogram.js";
import { inspector } from "./inspector.js";
import { overview } from "./overview.js";
import { question } from "./question.js";
import { reading } from "./reading.js";
import { scores } from "./scores.js";
import { matchTable } from "./table.js";
import { banner, verdict } from "./verdict.js";

/** @param {HTMLElement} view @param {string} id @param {AbortSignal} signal */
export async function showJob(view, id, signal) {
  /** @type {Job} */
  const first = await get(`jobs/${id}`, {}, signal);
  const graphs = await graphsOf(first, signal);
  const title = jobTitle(first, graphs);
  document.title = `${title.textContent} · iteralign`;

  const [facts, buttons] = [h("div", "row muted"), h("div", "row")];
  const heading = h("div", "row heading", h("div", "name", h("h1", {}, title), facts), buttons);
  const status = h("div", { role: "status" });
  const warned = warnings(first);
  const chart = convergence(first.progress.total, signal);
  const charts = h("div", "charts", chart.element);
  const remove = deleteButton(first, graphs, view, () => location.assign("#/jobs"));
  fill(buttons, isActive(first) && cancelButton(first, view), remove);
  fill(view, heading, status, warned, charts, reading(graphs));

  const showStatus = (/** @type {Job} */ job) => {
    const earlier = job.based_on && h("a", { href: `#/jobs/${job.based_on}` }, "Earlier run");
    fill(facts, statusBadge(job), h("span", {}, jobFacts(job)), earlier);
    fill(status, verdict(job));
    // A screen reader hears the verdict, and not ten updates a second.
    status.ariaBusy = String(isActive(job));
  };
  const showEnd = (/** @type {Job} */ job) => {
    showStatus(job);
    const again = h("a", { href: `#/jobs/${id}/again`, className: "button" }, "Run again");
    fill(buttons, job.summary && downloads(job, view), again, remove);
    if (!job.summary) return;
    const { summary } = job;
    const [asked, found] = [h("div", "slot"), h("div", "pair slot")];
    const explorer = h("div", "explorer", matchTable(id, signal), inspector(id, signal));
    charts.before(scores(summary, job.evaluation, graphs), explorer, found, overview(id, signal));
    charts.append(histogram(summary, signal));
    // A result in doubt leads with its question. A good one keeps it for those who want the last matches.
    if (summary.reliable && summary.expected_accuracy >= 0.9) charts.after(asked);
    else (warned || status).after(asked);
    void attempt(asked, async () => fill(asked, await question(id, signal)));
    void attempt(found, async () => fill(found, ...(await findings(id, summary, signal))));
  };

  // A job that has already ended shows its result at once, and is followed only for its chart.
  (isActive(first) ? showStatus : showEnd)(first);
  const last = await follow(id, signal, {
    iteration: chart.add,
    progress: showStatus,
    lost() {
      if (isActive(first))
        fill(
          status,
          banner(
            "fair",
            "Reconnecting…",
            "The server is not answering. The job is stored, and this page picks it up again by itself.",
          ),
        );
    },
  }).catch((error) => {
    // Such as when someone else has deleted the job.
    fill(view);
    throw error;
  });
  if (isActive(first)) showEnd(last);
}
