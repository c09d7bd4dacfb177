// The matches and the unmatched nodes. The server searches and pages, so a million rows cost no more than a few.

import { get, queryString } from "../api.js";
import { attempt, card, fill, h, meter } from "../dom.js";
import { percent } from "../format.js";
import { pager } from "../pager.js";
import { param, setParams, watchParams } from "../route.js";

const PAGE_SIZE = 50;
const TYPING_PAUSE_MS = 150;

/** @param {string} id @param {AbortSignal} signal */
export function matchTable(id, signal) {
  const table = h("table", { onkeydown: moveWithArrows });
  const scroller = h("div", "scroller", table);
  const results = h("div", "results");
  const markSelected = () => {
    for (const link of table.querySelectorAll("a"))
      link.ariaCurrent = link.textContent === param("node") ? "true" : null;
  };
  watchParams(["node"], signal, markSelected);
  watchParams(["list", "search", "confidence"], signal, (current) => {
    const pages = pager(PAGE_SIZE, results, async (cursor) => {
      const list = param("list") === "unmatched" ? unmatched : matches;
      const { page, head, rows, none } = await list(id, { limit: PAGE_SIZE, cursor }, current);
      const empty = h("tr", {}, h("td", { colSpan: head.length, className: "empty" }, none));
      const columns = h("tr", {}, ...head.map((name) => h("th", { scope: "col" }, name)));
      fill(table, h("thead", {}, columns), h("tbody", {}, ...rows, !rows.length && empty));
      // The table is one stop for Tab, and the arrow keys move within it.
      const first = table.querySelector("a");
      if (first) first.tabIndex = 0;
      if (first && param("node") === null) setParams({ node: first.textContent }, { replace: true });
      scroller.scrollTop = 0;
      markSelected();
      return page;
    });
    results.querySelector(".pager")?.remove();
    results.append(pages.element);
    void attempt(results, pages.refresh);
  });
  results.prepend(scroller);
  return card("Matches", null, filters(signal), results);
}

/** @param {string} id @param {Query} paging @param {AbortSignal} signal */
async function matches(id, paging, signal) {
  const [from, to] = band() ?? [0, 100];
  // The API's upper limit is inclusive, and a band's is not.
  const limits = { min_confidence: from / 100, max_confidence: to < 100 ? to / 100 - 1e-7 : 1 };
  /** @type {Page<Schemas["Match"]>} */
  const page = await get(`jobs/${id}/matches`, { ...paging, ...limits, search: param("search") }, signal);
  const rows = page.items.map(({ source, target, confidence }) =>
    sourceRow(
      id,
      source,
      h("td", { title: target }, target),
      h("td", "confidence", meter(confidence), percent(confidence)),
    ),
  );
  return {
    page,
    rows,
    head: ["Source", "Target", "Confidence"],
    none: "No match fits. Nodes with no partner are under Unmatched nodes.",
  };
}

/** @param {string} id @param {Query} paging @param {AbortSignal} signal */
async function unmatched(id, paging, signal) {
  /** @type {Page<Schemas["UnmatchedNode"]>} */
  const page = await get(`jobs/${id}/unmatched`, paging, signal);
  const rows = page.items.map(({ graph, node }) =>
    graph === "source"
      ? sourceRow(id, node, h("td", {}, graph))
      : h("tr", {}, h("td", { title: node }, node), h("td", {}, graph)),
  );
  return { page, rows, head: ["Node", "Graph"], none: "Every node has a partner." };
}

/** @param {string} id @param {string} node @param {HTMLElement[]} cells */
function sourceRow(id, node, ...cells) {
  const link = h("a", { href: `#/jobs/${id}${queryString({ node })}`, tabIndex: -1 }, node);
  const row = h("tr", "selectable", h("td", { title: node }, link), ...cells);
  row.onclick = (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    link.focus({ preventScroll: true });
    setParams({ node });
    document.querySelector(".inspector")?.scrollIntoView({ block: "nearest", behavior: "smooth" });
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
  setParams({ node: link.textContent }, { replace: true });
}

/** The confidence filter, in percent. @returns {[number, number] | null} */
function band() {
  const found = /^(\d+)-(\d+)$/.exec(param("confidence") ?? "");
  return found && [Number(found[1]), Number(found[2])];
}

/** @param {AbortSignal} signal */
function filters(signal) {
  const search = h("input", {
    type: "search",
    placeholder: "Search names",
    ariaLabel: "Search names",
  });
  let typing = 0;
  search.oninput = () => {
    clearTimeout(typing);
    typing = window.setTimeout(
      () => signal.aborted || setParams({ search: search.value, list: null }, { replace: true }),
      TYPING_PAUSE_MS,
    );
  };
  const show = h("select", { ariaLabel: "Show" });
  show.onchange = () =>
    setParams(
      show.value === "unmatched"
        ? { list: show.value, confidence: null, search: null }
        : { list: null, confidence: show.value },
    );
  watchParams(
    ["search"],
    signal,
    () => document.activeElement === search || (search.value = param("search") ?? ""),
  );
  watchParams(["list", "confidence"], signal, () => {
    const chosen = band()?.join("-") ?? "";
    const choices = {
      [chosen]: `${chosen.replace("-", "% to ")}%`,
      "": "All matches",
      "90-100": "90% or more",
      "0-90": "Below 90%",
      unmatched: "Unmatched nodes",
    };
    fill(show, ...Object.entries(choices).map(([value, words]) => h("option", { value }, words)));
    show.value = param("list") === "unmatched" ? "unmatched" : chosen;
  });
  return h("div", "filters", search, show);
}
