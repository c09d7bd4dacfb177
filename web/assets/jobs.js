// The list of jobs, which keeps itself up to date.

import { get, graphsOf } from "./api.js";
import { cancelButton, deleteButton, isActive, jobFacts, jobTitle, statusBadge } from "./controls.js";
import { fill, h } from "./dom.js";
import { count, percent } from "./format.js";
import { pager } from "./pager.js";

const PAGE_SIZE = 15;
const REFRESH_MS = 1000;

/** @param {HTMLElement} view @param {AbortSignal} signal */
export function showJobs(view, signal) {
  document.title = "Jobs · iteralign";
  const list = h("ul", "jobs");
  const box = h("section", "card stack");
  /** Rows are kept while their status lasts, so that a refresh takes no focus away. @type {Map<string, Row>} */
  let rows = new Map();
  const pages = pager({ size: PAGE_SIZE, filters: [], place: box, signal }, async (cursor, current) => {
    /** @type {Page<Job>} */
    const page = await get("jobs", { limit: PAGE_SIZE, cursor }, current);
    const entries = page.items.map(async (job) => {
      const key = `${job.id} ${job.status}`;
      const row = rows.get(key) ?? jobRow(job, await graphsOf(job, current), box, pages.refresh);
      row.outcome.textContent = outcome(job);
      return /** @type {const} */ ([key, row]);
    });
    const fresh = new Map(await Promise.all(entries));
    current.throwIfAborted();
    if (String([...fresh.keys()]) !== String([...rows.keys()]) || !list.firstChild) {
      const empty = h("li", "empty", "No jobs yet. ", h("a", { href: "#/" }, "Align two graphs."));
      fill(list, ...[...fresh.values()].map((row) => row.element), !fresh.size && empty);
    }
    rows = fresh;
    return page;
  });
  const heading = h(
    "div",
    "row heading",
    h("h1", {}, "Jobs"),
    h("a", { href: "#/", className: "button primary" }, "New alignment"),
  );
  fill(view, heading, fill(box, list, pages.element));
  // Other tabs and programs start jobs too.
  const timer = setInterval(() => document.hidden || pages.refreshIfIdle(), REFRESH_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
}

/** @typedef {{ element: HTMLElement, outcome: HTMLElement }} Row */

/**
 * @param {Job} job @param {[Graph, Graph]} graphs @param {Element} place @param {() => unknown} refresh
 * @returns {Row}
 */
function jobRow(job, graphs, place, refresh) {
  const outcome = h("span", "muted");
  const link = h("a", { href: `#/jobs/${job.id}` }, jobTitle(job, graphs));
  const element = h(
    "li",
    {},
    h("div", "name", link, h("small", "muted", jobFacts(job))),
    h("div", "row", statusBadge(job), outcome),
    h(
      "div",
      "row end",
      isActive(job) && cancelButton(job, place, refresh),
      deleteButton(job, graphs, place, refresh),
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
