// Shows the view that the address names.

import { attempt } from "./dom.js";
import { showAgain, showForm } from "./form.js";
import { showJob } from "./job/view.js";
import { showJobs } from "./jobs.js";
import { offerKey } from "./key.js";
import { currentPath } from "./route.js";

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let shown = { path: "", leave: new AbortController() };

addEventListener("hashchange", () => currentPath() === shown.path || navigate());
navigate();
// The form keeps its files; every other view is loaded again with the new key.
offerKey(() => currentPath() === "/" || navigate());

// A file dropped beside its box would otherwise replace the page.
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => event.preventDefault());

function navigate() {
  const path = currentPath();
  const view = document.createElement("div");
  view.className = "stack";
  main.replaceChildren(view);
  if (shown.path) main.focus({ preventScroll: true });
  scrollTo(0, 0);
  shown.leave.abort();
  shown = { path, leave: new AbortController() };
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#/${path.split("/")[1] ?? ""}` ? "page" : null;
  }
  const { signal } = shown.leave;
  const [, id, again] = /^\/jobs\/([\w-]+)(\/again)?$/.exec(path) ?? [];
  void attempt(view, async () => {
    if (id && again) await showAgain(view, id, signal);
    else if (id) await showJob(view, id, signal);
    else if (path === "/jobs") showJobs(view, signal);
    else showForm(view, signal);
  });
}
