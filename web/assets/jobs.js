// The list of jobs, which keeps itself up to date.

import { get, graphsOf, pause } from "./api.js";
import { cancelButton, deleteButton, isActive, statusBadge } from "./controls.js";
import { attempt, fill, h } from "./dom.js";
import { count, graphName, moment, percent } from "./format.js";
import { pager } from "./pager.js";

const PAGE_SIZE = 15;

/** @param {HTMLElement} view @param {AbortSignal} signal */
export async function showJobs(view, signal) {
  document.title = "Jobs · iteralign";
  const list = h("ul", "jobs");
  const box = h("section", "card stack");
  /** Rows are kept while their status lasts, so that a refresh takes no focus away. @type {Map<string, Row>} */
  let rows = new Map();
  let anyActive = false;
  const pages = pager(PAGE_SIZE, box, async (cursor) => {
    /** @type {Page<Job>} */
    const page = await get("jobs", { limit: PAGE_SIZE, cursor }, signal);
    const entries = page.items.map(async (job) => {
      const key = `${job.id} ${job.status}`;
      const row = rows.get(key) ?? jobRow(job, await graphsOf(job, signal), box, pages.refresh);
      row.outcome.textContent = outcome(job);
      return /** @type {const} */ ([key, row]);
    });
    const fresh = new Map(await Promise.all(entries));
    const empty = h("li", "empty", "No jobs yet. ", h("a", { href: "#/" }, "Align two graphs."));
    if (!fresh.size) fill(list, empty);
    else if (String([...fresh.keys()]) !== String([...rows.keys()]))
      fill(list, ...[...fresh.values()].map((row) => row.element));
    rows = fresh;
    anyActive = page.items.some(isActive);
    return page;
  });
  const heading = h(
    "div",
    "row heading",
    h("h1", {}, "Jobs"),
    h("a", { href: "#/", className: "button primary" }, "New alignment"),
  );
  fill(view, heading, fill(box, list, pages.element));
  await pages.refresh();
  for (;;) {
    await pause(1, signal);
    if (anyActive) await attempt(box, pages.refresh);
  }
}

/** @typedef {{ element: HTMLElement, outcome: HTMLElement }} Row */

/** @param {Job} job @param {Graph[]} graphs @param {Element} place @param {() => unknown} refresh @returns {Row} */
function jobRow(job, graphs, place, refresh) {
  const outcome = h("span", "muted");
  const link = h("a", { href: `#/jobs/${job.id}` }, graphs.map(graphName).join(" → "));
  const element = h(
    "li",
    {},
    h("div", "name", link, h("small", "muted", moment(job.created_at))),
    h("div", "row", statusBadge(job), outcome),
    h(
      "div",
      "row end",
      isActive(job) && cancelButton(job, place, refresh),
      deleteButton(job, place, refresh),
    ),
  );
  return { element, outcome };
}

/** @param {Job} job */
function outcome({ status, summary, progress, error }) {
  if (summary)
    return `${count(summary.matched)} matched, ${percent(summary.expected_accuracy)} expected right`;
  if (status === "running") return `${count(progress.matched)} of ${count(progress.total)} matched`;
  return error?.message ?? "";
}
