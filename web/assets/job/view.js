// One job: its progress while it runs, then its result.

import { get, graphsOf } from "../api.js";
import { cancelButton, deleteButton, isActive, statusBadge } from "../controls.js";
import { fill, h } from "../dom.js";
import { follow } from "../events.js";
import { duration, graphName, moment } from "../format.js";
import { convergence } from "./convergence.js";
import { downloads } from "./downloads.js";
import { histogram } from "./histogram.js";
import { inspector } from "./inspector.js";
import { reading } from "./reading.js";
import { scores } from "./scores.js";
import { matchTable } from "./table.js";
import { banner, verdict } from "./verdict.js";

/** @param {HTMLElement} view @param {string} id @param {AbortSignal} signal */
export async function showJob(view, id, signal) {
  /** @type {Job} */
  const first = await get(`jobs/${id}`, {}, signal);
  const graphs = await graphsOf(first, signal);
  const title = graphs.map(graphName).join(" → ");
  document.title = `${title} · iteralign`;

  const [facts, buttons] = [h("div", "row muted"), h("div", "row")];
  const heading = h("div", "row heading", h("div", "name", h("h1", {}, title), facts), buttons);
  const status = h("div", { role: "status" });
  const chart = convergence(first.progress.total, signal);
  const charts = h("div", "charts", chart.element);
  const remove = deleteButton(first, view, () => location.assign("#/jobs"));
  fill(buttons, isActive(first) && cancelButton(first, view), remove);
  fill(view, heading, status, charts, reading(graphs));

  const showStatus = (/** @type {Job} */ job) => {
    fill(facts, statusBadge(job), describe(job));
    fill(status, verdict(job));
    // A screen reader hears the verdict, and not ten updates a second.
    status.ariaBusy = String(isActive(job));
  };
  const showEnd = (/** @type {Job} */ job) => {
    showStatus(job);
    fill(buttons, job.summary && downloads(job, view), remove);
    if (!job.summary) return;
    status.after(scores(job.summary, job.evaluation, graphs));
    charts.append(histogram(job.summary, signal));
    charts.after(h("div", "explorer", matchTable(id, signal), inspector(id, signal)));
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

/** @param {Job} job */
function describe({ options, created_at, started_at, finished_at, attempts }) {
  const seconds = started_at && finished_at && (Date.parse(finished_at) - Date.parse(started_at)) / 1000;
  const facts = [
    moment(created_at),
    `method ${options.method}`,
    options.directed && "directed",
    options.weighted && "weighted",
    attempts > 1 && `attempt ${attempts}`,
    seconds && `took ${duration(seconds)}`,
  ];
  return facts.filter(Boolean).join(" · ");
}
