// The download menu. Files come by fetch, since a plain link cannot send an API key.

import { request } from "../api.js";
import { action, h } from "../dom.js";

const LISTS = {
  matches: "Matches",
  candidates: "Candidates",
  unmatched: "Unmatched nodes",
  interchangeable: "Interchangeable nodes",
  diff: "Edges that differ",
  questions: "Questions",
  ambiguities: "Ambiguities",
  suspect_seeds: "Suspect seeds",
  types: "Edge types",
};

/** @param {Job} job @param {Element} place Where errors go. */
export function downloads({ id }, place) {
  const summary = h("summary", "button primary", "Download");
  const menu = h("details", "menu");
  /** @param {string} label @param {string} path @param {string} file */
  const item = (label, path, file) =>
    action(label, place, async () => {
      const href = URL.createObjectURL(await (await request(path)).blob());
      h("a", { href, download: file }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
      close();
    });
  const close = () => {
    menu.open = false;
    summary.focus();
  };
  const lists = Object.entries(LISTS).map(([list, label]) =>
    item(`${label} (CSV)`, `jobs/${id}/${list}?format=csv`, `${list}.csv`),
  );
  const files = [
    item("Workbook (Excel)", `jobs/${id}/matches?format=xlsx`, "matches.xlsx"),
    ...lists,
    item("Both graphs merged (GraphML)", `jobs/${id}/graph?format=graphml`, "merged.graphml"),
    item("Scores and options (JSON)", `jobs/${id}`, "job.json"),
  ];
  menu.append(summary, h("div", {}, ...files));
  menu.addEventListener("keydown", (event) => event.key === "Escape" && close());
  place.addEventListener("click", (event) => event.composedPath().includes(menu) || (menu.open = false));
  return menu;
}
