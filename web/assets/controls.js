// What the job list and a job's own view share: its status, and the ways to stop it.

import { request } from "./api.js";
import { action, ask, h } from "./dom.js";

/** @param {Job} job */
export function isActive(job) {
  return job.status === "queued" || job.status === "running";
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

/** @param {Job} job @param {Element} place @param {() => unknown} then */
export function deleteButton(job, place, then) {
  const warning = "Its results go for good, and so do the graphs that were sent with it.";
  return action("Delete", place, async () => {
    if (!(await ask("Delete this job?", "Delete", h("p", "muted", warning)))) return;
    await request(`jobs/${job.id}`, { method: "DELETE" });
    await then();
  });
}
