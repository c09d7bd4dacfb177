// Steps through a list by its cursors, so that only one page is ever in the browser. The cursors that lead
// to the page are in the address as `pages`, so a reload and the Back button keep it.

import { attempt, h } from "./dom.js";
import { count } from "./format.js";
import { param, setParams, watchParams } from "./route.js";

/**
 * @param {{ size: number, filters: string[], place: Element, signal: AbortSignal }} list
 *   `filters` are the parameters of the address that change the list, and errors go to `place`.
 * @param {(cursor: string | null, current: AbortSignal) => Promise<Page<unknown>>} load Fetches a page and shows it.
 */
export function pager({ size, filters, place, signal }, load) {
  const position = h("span", { className: "muted", role: "status" });
  const back = h("button", { type: "button", disabled: true }, "Previous");
  const forward = h("button", { type: "button", disabled: true }, "Next");
  let [latest, idle] = [new AbortController(), false];

  /** Each load aborts the one before, or a slow answer would replace a newer one. */
  async function show() {
    latest.abort();
    [latest, idle] = [new AbortController(), false];
    const trail = param("pages")?.split(",") ?? [];
    const page = await load(trail.at(-1) ?? null, AbortSignal.any([signal, latest.signal]));
    idle = true;
    if (!page.items.length && trail.length) return turnTo(trail.slice(0, -1));
    const before = trail.length * size;
    const rows = page.items.length ? `Rows ${count(before + 1)}–${count(before + page.items.length)}` : "";
    if (position.textContent !== rows) position.textContent = rows;
    [back.disabled, forward.disabled] = [!trail.length, !page.next];
    back.onclick = () => turnTo(trail.slice(0, -1));
    forward.onclick = () => turnTo([...trail, page.next ?? ""]);
  }

  const refresh = () => attempt(place, show);
  watchParams([...filters, "pages"], signal, refresh);
  return {
    element: h("div", "row pager", position, back, forward),
    refresh,
    /** Leaves alone a load that is under way, and an error that is on show. */
    refreshIfIdle: () => idle && show().catch((error) => attempt(place, () => Promise.reject(error))),
  };
}

/** @param {string[]} trail */
function turnTo(trail) {
  setParams({ pages: trail.join(",") }, { replace: true });
}
