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

/**
 * @template Answer
 * @param {string} path
 * @param {Query} query
 * @param {AbortSignal} [signal]
 * @returns {Promise<Answer>}
 */
export async function get(path, query = {}, signal) {
  return (await request(path + queryString(query), { signal })).json();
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
