// Steps through a list by its cursors, so that only one page is ever in the browser.

import { count } from "./format.js";
import { action, h } from "./dom.js";

/**
 * @param {number} pageSize
 * @param {Element} place Where errors go.
 * @param {(cursor: string | null) => Promise<Page<unknown>>} load Fetches a page and shows it.
 */
export function pager(pageSize, place, load) {
  /** The cursors of the pages after the first, up to the one that is shown. @type {string[]} */
  let trail = [];
  /** @type {string | null} */
  let next = null;
  const position = h("span", { className: "muted", role: "status" });
  const back = action("Previous", place, () => showInTurn(() => trail.slice(0, -1)));
  const forward = action("Next", place, () => showInTurn(() => (next ? [...trail, next] : trail)));
  back.disabled = forward.disabled = true;
  let latest = Promise.resolve();

  /** One load at a time, or a slow answer would replace a newer one. @param {() => string[]} wanted */
  function showInTurn(wanted) {
    const start = () => show(wanted());
    return (latest = latest.then(start, start));
  }

  /** @param {string[]} wanted @returns {Promise<void>} */
  async function show(wanted) {
    const page = await load(wanted.at(-1) ?? null);
    if (!page.items.length && wanted.length) return show(wanted.slice(0, -1));
    [trail, next] = [wanted, page.next];
    const before = trail.length * pageSize;
    position.textContent = page.items.length
      ? `Rows ${count(before + 1)}–${count(before + page.items.length)}`
      : "";
    back.disabled = !trail.length;
    forward.disabled = !next;
  }

  return { element: h("div", "row pager", position, back, forward), refresh: () => showInTurn(() => trail) };
}
