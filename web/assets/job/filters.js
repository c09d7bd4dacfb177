// The search box and the menu above the table.

import { ApiError, get } from "../api.js";
import { attempt, h } from "../dom.js";
import { param, setParams, watchParams } from "../route.js";
import { select } from "./selection.js";

const TYPING_PAUSE_MS = 150;
const CHOICES = [
  ["", "All matches"],
  ["90-100", "90% or more"],
  ["0-90", "Below 90%"],
  ["unmatched", "Unmatched nodes"],
];

/** The confidence filter, in percent. @returns {[number, number] | null} */
export function band() {
  const found = /^(\d+)-(\d+)$/.exec(param("confidence") ?? "");
  return found && [Number(found[1]), Number(found[2])];
}

export function searched() {
  return param("search")?.trim() ?? "";
}

/** @param {string} id @param {Element} place Where errors go. @param {AbortSignal} signal */
export function filters(id, place, signal) {
  return h("div", "filters", searchBox(id, place, signal), menu(signal));
}

/** @param {string} id @param {Element} place @param {AbortSignal} signal */
function searchBox(id, place, signal) {
  const search = h("input", { type: "search", placeholder: "Search names", ariaLabel: "Search names" });
  const apply = () => signal.aborted || setParams({ search: search.value, pages: null }, { replace: true });
  let typing = 0;
  search.oninput = () => {
    clearTimeout(typing);
    typing = window.setTimeout(apply, TYPING_PAUSE_MS);
  };
  search.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing || !search.value.trim()) return;
    void attempt(place, async () => {
      const node = await exactHit(id, search.value.trim(), signal);
      if (node !== undefined) select(node);
    });
  };
  watchParams(
    ["search"],
    signal,
    () => document.activeElement === search || (search.value = param("search") ?? ""),
  );
  return search;
}

/**
 * The source node of that name, or else the partner of the target node of that name, or else the only hit.
 * @param {string} id @param {string} name @param {AbortSignal} signal
 */
async function exactHit(id, name, signal) {
  /** Null if the graph has no such node. @param {Query} query @returns {Promise<Page<Schemas["Match"]> | null>} */
  const find = (query) =>
    get(`jobs/${id}/matches`, query, signal).catch((error) => {
      if (error instanceof ApiError && error.status === 404) return null;
      throw error;
    });
  if (await find({ source: name })) return name;
  const hits = (await find({ target: name })) ?? (await find({ search: name }));
  const items = hits?.items ?? [];
  const equal = (/** @type {string} */ other) => other.toLowerCase() === name.toLowerCase();
  return (items.length === 1 ? items[0] : items.find(({ source, target }) => equal(source) || equal(target)))
    ?.source;
}

/** @param {AbortSignal} signal */
function menu(signal) {
  const options = CHOICES.map(([value, words]) => h("option", { value }, words));
  const show = h("select", { ariaLabel: "Show" }, ...options);
  show.onchange = () => {
    const [list, confidence] = show.value === "unmatched" ? [show.value, null] : [null, show.value];
    setParams({ list, confidence, pages: null });
  };
  // A bar of the histogram can choose a band that the menu lacks. It comes last, so that no option moves.
  const other = h("option");
  watchParams(["list", "confidence"], signal, () => {
    const chosen = param("list") === "unmatched" ? "unmatched" : (band()?.join("-") ?? "");
    if (!CHOICES.some(([value]) => value === chosen))
      show.append(Object.assign(other, { value: chosen, text: `${chosen.replace("-", "% to ")}%` }));
    show.value = chosen;
  });
  return show;
}
