// What is on screen lives in the address, as `#/path?name=value`, so that links survive a reload.

import { queryString } from "./api.js";

function parts() {
  const [path, ...query] = location.hash.slice(1).split("?");
  return { path: path || "/", params: new URLSearchParams(query.join("?")) };
}

export function currentPath() {
  return parts().path;
}

/** @param {string} name */
export function param(name) {
  return parts().params.get(name);
}

/**
 * Changes parameters of the current address; null removes one.
 * @param {Query} changes
 * @param {{ replace?: boolean }} options `replace` leaves no step for the Back button.
 */
export function setParams(changes, { replace = false } = {}) {
  const { path, params } = parts();
  const hash = `#${path}${queryString({ ...Object.fromEntries(params), ...changes })}`;
  if (replace) location.replace(hash);
  else location.assign(hash);
}

/**
 * Calls `show` now and whenever one of the named parameters changes. Each call aborts the one before.
 * @param {string[]} names
 * @param {AbortSignal} signal
 * @param {(signal: AbortSignal) => unknown} show
 */
export function watchParams(names, signal, show) {
  let last = { values: "", stale: new AbortController() };
  const check = () => {
    const values = JSON.stringify(names.map(param));
    if (values === last.values) return;
    last.stale.abort();
    last = { values, stale: new AbortController() };
    show(AbortSignal.any([signal, last.stale.signal]));
  };
  addEventListener("hashchange", check, { signal });
  check();
}
