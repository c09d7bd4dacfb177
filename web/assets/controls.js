// What the job list and a job's own view share: its title, its status, and the ways to stop it.

import { request } from "./api.js";
import { action, ask, fromTo, h } from "./dom.js";
import { duration, graphName, moment, plural } from "./format.js";

/** @param {Job} job */
export function isActive(job) {
  return job.status === "queued" || job.status === "running";
}

/** @param {Job} job @param {[Graph, Graph]} graphs */
export function jobTitle(job, [source, target]) {
  return job.name ? h("bdi", {}, job.name) : fromTo(graphName(source), graphName(target));
}

/** What tells a job from others on the same graphs. @param {Job} job */
export function jobFacts({ id, options, tables, created_at, started_at, finished_at, attempts }) {
  const seconds = started_at && finished_at && (Date.parse(finished_at) - Date.parse(started_at)) / 1000;
  const given = Object.entries(tables).map(([table, rows]) =>
    table === "seeds" ? plural(rows, "seed") : table.replace(/^(source|target)_/, ""),
  );
  const facts = [
    `job ${id.slice(-6)}`,
    moment(created_at),
    `method ${options.method}`,
    options.objective !== "accuracy" && options.objective?.replace("_", " "),
    options.directed && "directed",
    options.weighted && "weighted",
    options.typed && "typed",
    options.seed_equal_names && "equal names",
    ...new Set(given),
    attempts > 1 && `attempt ${attempts}`,
    seconds && `took ${duration(seconds)}`,
  ];
  return facts.filter(Boolean).join(" · ");
}

/** @param {Job} job */
export function statusBadge(job) {
  const status = job.summary?.reliable === false ? "unreliable" : job.status;
  return h("span", `badge ${status}`, status);
}

/** @param {Job} job @param {Element} place @param {() => unknown} [then] */
export function cancelButton(job, place, then) {
  return action("Cancel", place, async () => {
    await request(`jobs/${job.id}/cancel`, { method: "POST" });
    await then?.();
  });
}

/** @param {Job} job @param {[Graph, Graph]} graphs @param {Element} place @param {() => unknown} then */
export function deleteButton(job, graphs, place, then) {
  const warning =
    "Its results go for good, and so do the graphs that were sent with it, unless another job uses them.";
  return action("Delete", place, async () => {
    const which = h("p", "name", h("strong", {}, jobTitle(job, graphs)), h("small", "muted", jobFacts(job)));
    if (!(await ask("Delete this job?", "Delete", which, h("p", "muted", warning)))) return;
    await request(`jobs/${job.id}`, { method: "DELETE" });
    await then();
  });
}
