// Follows a job's server-sent events with fetch, since EventSource cannot send an API key.

import { ApiError, pause, request } from "./api.js";

/**
 * Resolves to the job once it has ended. A broken stream resumes after the last iteration.
 * @param {string} id
 * @param {AbortSignal} signal
 * @param {{ iteration(iteration: Iteration): void, progress(job: Job): void, lost(): void }} on
 * @returns {Promise<Job>}
 */
export async function follow(id, signal, on) {
  const headers = new Headers();
  for (;;) {
    try {
      for await (const event of events(await request(`jobs/${id}/events`, { headers, signal }))) {
        if (event.id) headers.set("Last-Event-ID", event.id);
        if (event.event === "iteration") on.iteration(JSON.parse(event.data ?? ""));
        if (event.event === "progress") on.progress(JSON.parse(event.data ?? ""));
        if (event.event === "done") return JSON.parse(event.data ?? "");
      }
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof ApiError && !error.transient) throw error;
    }
    on.lost();
    await pause(1, signal);
  }
}

/**
 * @param {Response} response
 * @returns {AsyncGenerator<Record<string, string>>}
 */
async function* events(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece; (piece = await reader?.read()) && !piece.done;) {
    const blocks = (rest + piece.value).split("\n\n");
    rest = blocks.pop() ?? "";
    for (const block of blocks) {
      yield Object.fromEntries(block.split("\n").map((line) => line.split(/: ?(.*)/s, 2)));
    }
  }
}
