// The first view: two files in, a job out.

import { ApiError, request } from "./api.js";
import { action, fill, h } from "./dom.js";
import { size } from "./format.js";
import { moreOptions } from "./options.js";

/** @param {HTMLElement} view @param {AbortSignal} signal */
export function showForm(view, signal) {
  document.title = "iteralign";
  const form = h("form", "card stack");
  const status = h("div", "outcome");
  const align = action(
    "Align",
    status,
    async () => form.reportValidity() && submitForm(form, signal),
    "primary",
  );
  // As the submit button it also answers to Enter in a field.
  align.type = "submit";
  form.noValidate = true;
  form.onsubmit = (event) => event.preventDefault();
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
      "Give two graphs of the same things under different names. iteralign matches their nodes from the edges alone, and says how sure it is of each match.",
    ),
  );
  const formats =
    "Edge lists (CSV, TSV, text), adjacency matrices, GraphML, GML, GEXF, Pajek, LEDA, SIF, Matrix Market, JSON, Parquet and npz, plain or gzipped.";
  view.classList.add("narrow");
  fill(view, hero, form, h("p", "muted formats", formats));
}

/** @param {string} name @param {string} title @param {string} hint */
function dropBox(name, title, hint) {
  const input = h("input", { type: "file", name, required: true, ariaLabel: title });
  const chosen = h("span", "chosen", "Drop a file here, or browse");
  const box = h("label", "drop", input, h("strong", {}, title), h("span", "muted", hint), chosen);
  input.onchange = () => {
    const file = input.files?.[0];
    fill(chosen, file ? `${file.name} · ${size(file.size)}` : "Drop a file here, or browse");
    box.classList.toggle("filled", Boolean(file));
  };
  box.ondragover = () => box.classList.add("over");
  box.ondragleave = () => box.classList.remove("over");
  box.ondrop = (event) => {
    box.classList.remove("over");
    // Of two files dropped together, the second goes to the other box.
    const other = input.form?.querySelector(`.drop input:not([name=${name}])`);
    const [first, second] = event.dataTransfer?.files ?? [];
    choose(input, first);
    choose(other, second);
  };
  return box;
}

/** @param {Element | null | undefined} input @param {File | undefined} file */
function choose(input, file) {
  if (!file || !(input instanceof HTMLInputElement)) return;
  const transfer = new DataTransfer();
  transfer.items.add(file);
  input.files = transfer.files;
  input.dispatchEvent(new Event("change"));
}

/** @param {HTMLFormElement} form @param {AbortSignal} signal */
async function submitForm(form, signal) {
  const body = new FormData();
  for (const [name, value] of new FormData(form)) {
    if (value instanceof File ? value.name : value) body.append(name, value);
  }
  try {
    await submit(body, signal);
  } catch (error) {
    const culprit = error instanceof ApiError && form.elements.namedItem(error.field ?? "");
    if (culprit instanceof HTMLElement) {
      culprit.closest("details")?.setAttribute("open", "");
      culprit.focus();
    }
    throw error;
  }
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

/**
 * Leaving the view does not abort an upload: its job still appears in the list.
 * @param {FormData} body @param {AbortSignal} left
 */
async function submit(body, left) {
  /** @type {Job} */
  const job = await (await request("jobs", { method: "POST", body })).json();
  if (!left.aborted) location.assign(`#/jobs/${job.id}`);
}
