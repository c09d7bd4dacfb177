// The forms: two files in and a job out, or an earlier job with some changes.

import { get, graphsOf, request, submit } from "./api.js";
import { jobFacts, jobTitle } from "./controls.js";
import { action, fill, h } from "./dom.js";
import { dropBox } from "./drop.js";
import { changedOptions, moreOptions } from "./options.js";
import { checkFiles, clearFaults, showRefusal } from "./refusal.js";

/** @param {HTMLElement} view @param {AbortSignal} signal */
export function showForm(view, signal) {
  document.title = "iteralign";
  const { form, status, align } = jobForm("Align", signal);
  const example = action("Try the example", status, () => submitExample(signal));
  fill(
    form,
    h(
      "div",
      "pair",
      dropBox("source", "Source graph", "The graph whose nodes you want to find"),
      dropBox("target", "Target graph", "The graph to find them in"),
    ),
    moreOptions(),
    status,
    h(
      "div",
      "row",
      align,
      example,
      h("span", "muted", "The example is one community of 300 people, seen by two networks."),
    ),
  );
  const hero = h(
    "div",
    "hero",
    h("h1", {}, "Which node is which?"),
    h(
      "p",
      "muted",
      "Give two graphs of the same things under different names. iteralign matches their nodes from the edges and whatever else you know, and says how sure it is of each match.",
    ),
  );
  const formats =
    "Edge lists (CSV, TSV, text), adjacency matrices, GraphML, GML, GEXF, Pajek, LEDA, SIF, Matrix Market, JSON, N-Triples, Parquet, NumPy and Excel, plain or gzipped.";
  view.classList.add("narrow");
  fill(view, hero, form, h("p", "muted formats", formats));
}

/** @param {HTMLElement} view @param {string} id @param {AbortSignal} signal */
export async function showAgain(view, id, signal) {
  document.title = "Run again · iteralign";
  /** @type {Job} */
  const job = await get(`jobs/${id}`, {}, signal);
  const title = h("a", { href: `#/jobs/${id}` }, jobTitle(job, await graphsOf(job, signal)));
  const { form, status, align } = jobForm("Run again", signal);
  fill(
    form,
    h(
      "p",
      "muted",
      "The graphs, tables and options carry over. Change what you like; the earlier result stays.",
    ),
    h("input", { type: "hidden", name: "based_on", value: id }),
    ...changedOptions(job),
    status,
    h("div", "row", align),
  );
  view.classList.add("narrow");
  fill(view, h("div", "name", h("h1", {}, "Run again: ", title), h("span", "muted", jobFacts(job))), form);
}

/** @param {string} label @param {AbortSignal} signal */
function jobForm(label, signal) {
  const form = h("form", { className: "card stack", noValidate: true });
  const status = h("div", "outcome");
  const align = action(label, status, () => submitForm(form, signal), "primary");
  // As the submit button it also answers to Enter in a field.
  align.type = "submit";
  form.onsubmit = (event) => event.preventDefault();
  return { form, status, align };
}

/** @param {HTMLFormElement} form @param {AbortSignal} signal */
async function submitForm(form, signal) {
  clearFaults(form);
  if (!(await checkFiles(form))) return;
  const body = new FormData();
  for (const [name, value] of new FormData(form)) {
    const carried = form.querySelector(`[name="${name}"]`)?.getAttribute("data-carried");
    if (value instanceof File ? value.name : value.trim() && value !== carried) body.set(name, value);
    // A field that is left out carries over, so a limit that was cleared is sent as 0, which lifts it.
    else if (name === "time_limit_seconds" && carried && value !== carried) body.set(name, "0");
  }
  await submit(body, signal).catch((error) => showRefusal(form, error));
}

/** @param {AbortSignal} signal */
async function submitExample(signal) {
  const body = new FormData();
  for (const [field, name] of Object.entries({
    source: "names.csv",
    target: "handles.csv",
    truth: "truth.csv",
  })) {
    body.append(field, await (await request(`assets/example/${field}.csv`, { signal })).blob(), name);
  }
  await submit(body, signal);
}
