// The matches and the unmatched nodes. The server searches and pages, so a million rows cost no more than a few.

import { get, queryString } from "../api.js";
import { card, fill, gauge, h } from "../dom.js";
import { pager } from "../pager.js";
import { param, setParams, watchParams } from "../route.js";
import { band, filters, searched } from "./filters.js";
import { select } from "./selection.js";

const PAGE_SIZE = 50;

/** @param {string} id @param {AbortSignal} signal */
export function matchTable(id, signal) {
  const table = h("table", { onkeydown: moveWithArrows });
  const scroller = h("div", "scroller", table);
  const results = h("div", "results", scroller);
  const markSelected = () => {
    for (const link of table.querySelectorAll("a"))
      link.ariaCurrent = link.textContent === param("node") ? "true" : null;
  };
  watchParams(["node"], signal, markSelected);
  const paging = { size: PAGE_SIZE, filters: ["list", "search", "confidence"], place: results, signal };
  const pages = pager(paging, async (cursor, current) => {
    const list = param("list") === "unmatched" ? unmatched : matches;
    const { page, head, rows } = await list(id, { limit: PAGE_SIZE, cursor, search: searched() }, current);
    const none = !rows.length && (await whyEmpty(id, current));
    const empty = none && h("tr", {}, h("td", { colSpan: head.length, className: "empty" }, ...none));
    const columns = h("tr", {}, ...head.map((name) => h("th", { scope: "col" }, name)));
    fill(table, h("thead", {}, columns), h("tbody", {}, ...rows, empty));
    // The table is one stop for Tab, and the arrow keys move within it.
    const first = table.querySelector("a");
    if (first) first.tabIndex = 0;
    if (first && param("node") === null) setParams({ node: first.textContent }, { replace: true });
    scroller.scrollTop = 0;
    markSelected();
    return page;
  });
  results.append(pages.element);
  return card("Matches", null, filters(id, results, signal), results);
}

/** @param {string} id @param {Query} query @param {AbortSignal} signal */
async function matches(id, query, signal) {
  const [from, to] = band() ?? [0, 100];
  // The API's upper limit is inclusive, and a band's is not.
  const limits = { min_confidence: from / 100, max_confidence: to < 100 ? to / 100 - 1e-7 : 1 };
  /** @type {Page<Schemas["Match"]>} */
  const page = await get(`jobs/${id}/matches`, { ...query, ...limits }, signal);
  const rows = page.items.map(({ source, target, confidence }) =>
    sourceRow(id, source, nameCell(target), h("td", {}, gauge(confidence))),
  );
  return { page, rows, head: ["Source", "Target", "Confidence"] };
}

/** @param {string} id @param {Query} query @param {AbortSignal} signal */
async function unmatched(id, query, signal) {
  /** @type {Page<Schemas["UnmatchedNode"]>} */
  const page = await get(`jobs/${id}/unmatched`, query, signal);
  const rows = page.items.map(({ graph, node }) =>
    graph === "source"
      ? sourceRow(id, node, h("td", {}, graph))
      : h("tr", {}, nameCell(node), h("td", {}, graph)),
  );
  return { page, rows, head: ["Node", "Graph"] };
}

/** Says where a name that was searched for is, if it is anywhere. @param {string} id @param {AbortSignal} signal */
async function whyEmpty(id, signal) {
  const [search, listed] = [searched(), param("list") ?? "matches"];
  if (!search)
    return [listed === "unmatched" ? "Every node has a partner." : "No match has this confidence."];
  const has = async (/** @type {string} */ list) =>
    /** @type {Page<unknown>} */ (await get(`jobs/${id}/${list}`, { search, limit: 1 }, signal)).items
      .length > 0;
  /** @param {string} label @param {string | null} list */
  const show = (label, list) =>
    h("button", { onclick: () => setParams({ list, confidence: null, pages: null }) }, label);
  if (await has("matches")) {
    const reason = listed === "unmatched" ? "This name has a partner." : "The filter hides this name.";
    return [h("p", {}, reason), show("Show all matches", null)];
  }
  if (await has("unmatched"))
    return [h("p", {}, "This name has no partner."), show("Show unmatched nodes", "unmatched")];
  return ["Neither graph has this name."];
}

/** @param {string} name @param {Child} content */
function nameCell(name, content = name) {
  return h("td", { title: name }, h("bdi", {}, content));
}

/** @param {string} id @param {string} node @param {HTMLElement[]} cells */
function sourceRow(id, node, ...cells) {
  const link = h("a", { href: `#/jobs/${id}${queryString({ node })}`, tabIndex: -1 }, node);
  const row = h("tr", "selectable", nameCell(node, link), ...cells);
  row.onclick = (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    link.focus({ preventScroll: true });
    select(node);
  };
  return row;
}

/** @param {KeyboardEvent} event */
function moveWithArrows(event) {
  const row = /** @type {Element} */ (event.target).closest("tr");
  const next = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling }[event.key];
  const link = next?.querySelector("a");
  if (!link) return;
  event.preventDefault();
  link.focus();
  setParams({ node: link.textContent, with: null }, { replace: true });
}
