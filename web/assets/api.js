// Calls the public API. Paths are relative, so the page also works under a proxy's prefix.

import { apiKey, renewKey } from "./key.js";

/** An error with the server's own message. `status` is 0 when there was no answer. */
export class ApiError extends Error {
  /** @param {number} status @param {string} detail @param {string | null} [field] */
  constructor(status, detail, field) {
    super(detail);
    this.status = status;
    this.field = field;
  }

  /** Whether the same request may pass later. */
  get transient() {
    return [0, 429, 502, 503, 504].includes(this.status);
  }
}

/**
 * Gives a successful response, asking for the API key if need be.
 * @param {string} path
 * @param {RequestInit} init
 */
export async function request(path, init = {}) {
  for (;;) {
    const [key, headers] = [apiKey(), new Headers(init.headers)];
    if (key) headers.set("Authorization", `Bearer ${key}`);
    const response = await fetch(path, { ...init, headers }).catch(() => {
      init.signal?.throwIfAborted();
      throw new ApiError(0, "The server did not answer. Check that it is running, and try again.");
    });
    if (response.ok) return response;
    const error = await readError(response);
    if (error.status !== 401 || !(await renewKey(key, error.message))) throw error;
  }
}

/** @param {Response} response */
async function readError(response) {
  // A proxy's error page has no problem details.
  /** @type {Partial<Schemas["Problem"]>} */
  const problem = await response.json().catch(() => ({}));
  const detail = problem.detail ?? `The server answered ${response.status} ${response.statusText}.`;
  return new ApiError(response.status, detail, problem.field);
}

/** How many reads are waiting for the server to come back. */
let waiting = 0;

/**
 * Reads JSON. While the server is away it says so, and tries again until `signal` ends the wait.
 * @template Answer
 * @param {string} path
 * @param {Query} query
 * @param {AbortSignal} signal
 * @returns {Promise<Answer>}
 */
export async function get(path, query, signal) {
  let counted = false;
  try {
    for (;;) {
      try {
        return await (await request(path + queryString(query), { signal })).json();
      } catch (error) {
        // A body that breaks off gives a TypeError.
        if (!(error instanceof TypeError || (error instanceof ApiError && error.transient))) throw error;
      }
      if (!counted) countWaiting(1);
      counted = true;
      await pause(1, signal);
    }
  } finally {
    if (counted) countWaiting(-1);
  }
}

/** @param {number} change */
function countWaiting(change) {
  waiting += change;
  document.querySelector(".offline")?.toggleAttribute("hidden", !waiting);
}

/**
 * Submits a job and opens it. Leaving the view does not abort an upload: its job still appears in the list.
 * @param {FormData} body @param {AbortSignal} left
 */
export async function submit(body, left) {
  /** @type {Job} */
  const job = await (await request("jobs", { method: "POST", body })).json();
  if (!left.aborted) location.assign(`#/jobs/${job.id}`);
}

/**
 * Runs a job again with one more pair that is known to be right.
 * @param {string} id @param {string} source @param {string} target @param {AbortSignal} left
 */
export function answer(id, source, target, left) {
  const body = new FormData();
  body.set("based_on", id);
  body.set("seeds", new Blob([JSON.stringify([[source, target]])]), "answer.json");
  return submit(body, left);
}

/** @type {Map<string, Graph>} */
const graphs = new Map();

/**
 * A job's source and target. Graphs never change, so each is fetched once.
 * @param {Job} job
 * @param {AbortSignal} signal
 */
export function graphsOf(job, signal) {
  const graph = async (/** @type {string} */ id) => {
    /** @type {Graph} */
    const found = graphs.get(id) ?? (await get(`graphs/${id}`, {}, signal));
    graphs.set(id, found);
    return found;
  };
  return Promise.all([graph(job.source), graph(job.target)]);
}

/** @param {Query} query */
export function queryString(query) {
  const given = Object.entries(query).filter(([, value]) => (value ?? "") !== "");
  return given.length ? `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}` : "";
}

/** @param {number} seconds @param {AbortSignal} signal */
export async function pause(seconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
  signal.throwIfAborted();
}
