// The forms' optional fields. Each has the name of the API's field, and is left out while empty.

import { h } from "./dom.js";
import { plural } from "./format.js";

/** The fields of a new job. */
export function moreOptions() {
  const summary = h("summary", {}, "Seeds, truth and other options");
  return h("details", "options", summary, known(), method(), reading("source"), reading("target"));
}

/** The fields of a job that is based on `job`, showing what carries over. @param {Job} job */
export function changedOptions(job) {
  const groups = [known(), method()];
  /** @type {Record<string, unknown>} */
  const values = { ...job.options, name: job.name };
  for (const control of groups.flatMap((group) => [
    ...group.querySelectorAll("input"),
    ...group.querySelectorAll("select"),
  ])) {
    const [value, rows] = [values[control.name] ?? null, job.tables[control.name]];
    if (rows) control.closest(".field")?.append(carriedTable(control.name, rows));
    if (value === null) continue;
    // The server takes a field that is left out to be unchanged, so there is no way back to its default.
    control.querySelector("option[value='']")?.remove();
    control.value = control.dataset.carried = String(value);
  }
  return groups;
}

/** @param {string} name @param {number} rows */
function carriedTable(name, rows) {
  const carried = `The job has ${plural(rows, "row")}.`;
  if (name === "seeds") return h("small", {}, `${carried} A new file adds to them.`);
  // An empty table replaces the carried one.
  const drop = h("input", { type: "checkbox", name, value: "[]" });
  return h("small", "row", `${carried} A new file replaces them.`, h("label", "row", drop, "Leave them out"));
}

function known() {
  return group(
    "What you already know",
    file("seeds", "Seeds", "Pairs known to be right, which stay fixed."),
    file("truth", "Truth", "The right pairs, used only to score the result."),
    file("start", "Start", "Pairs that may be wrong, such as an earlier result."),
    file("prior", "Prior scores", "Rows of source, target and score, such as BLAST's."),
    file("source_labels", "Source labels", "Rows of node and label. Nodes match only within a label."),
    file("target_labels", "Target labels", "The same for the target."),
    file("source_features", "Source features", "Rows of a node and its numbers, categories or text."),
    file("target_features", "Target features", "The same columns for the target."),
    choice("seed_equal_names", "Equal names", { false: "Mean nothing", true: "Are the same node" }),
    choice("compare_names", "Similar names", { false: "Mean nothing", true: "Are evidence" }),
  );
}

function method() {
  const use = { "": "Use if both files have them", true: "Use", false: "Ignore" };
  return group(
    "How to align",
    choice("method", "Method", {
      auto: "Auto (recommended)",
      given: "Score the start as it is",
      fast: "The paper's fast method",
      optimal: "The paper's optimal method",
    }),
    choice("objective", "Objective", {
      accuracy: "The most right matches",
      s3: "The highest S³",
      edge_correctness: "The highest edge correctness",
      weight_overlap: "The highest overlap of weights",
    }),
    text("time_limit_seconds", "Time limit in seconds", "None", "decimal"),
    text("prior_weight", "The prior's share of the objective", "From 0 to 1", "decimal"),
    choice("directed", "Edge directions", use),
    choice("weighted", "Edge weights", use),
    choice("typed", "Edge types", use),
    choice("use_attributes", "Node attributes in the graph files", use),
    text("random_seed", "Random seed", "0", "numeric"),
    text("name", "Name of the job", "None"),
  );
}

/** @param {string} side */
function reading(side) {
  const column = "Name, or number from 1";
  return group(
    `How to read the ${side} file`,
    choice(`${side}.header`, "First row", {
      "": "Recognise",
      true: "Names the columns",
      false: "Is an edge",
    }),
    text(`${side}.format`, "Format", "Recognise, or such as edgelist"),
    text(`${side}.source_column`, "Column of an edge's start", column),
    text(`${side}.target_column`, "Column of an edge's end", column),
    text(`${side}.weight_column`, "Column of an edge's weight", "Name, number from 1, or none"),
    text(`${side}.type_column`, "Column of an edge's type", "Name, number from 1, or none"),
    text(`${side}.name_attribute`, "Attribute that names the nodes", "Recognise, or id"),
    text(`${side}.sheet`, "Sheet of a workbook", column),
  );
}

/** @param {string} title @param {HTMLElement[]} fields */
function group(title, ...fields) {
  return h("fieldset", {}, h("legend", {}, title), h("div", "pair", ...fields));
}

/** @param {string} label @param {HTMLElement} control @param {Child} [around] @param {string} [hint] */
function field(label, control, around = control, hint) {
  control.ariaLabel = label;
  control.id = `field-${control.getAttribute("name")}`;
  return h(
    "div",
    "field",
    h("label", { htmlFor: control.id }, label),
    around,
    hint && h("small", "muted", hint),
  );
}

/** @param {string} name @param {string} label @param {string} hint */
function file(name, label, hint) {
  const input = h("input", { type: "file", name });
  const clear = h(
    "button",
    { type: "button", className: "clear", ariaLabel: `Clear ${label}`, hidden: true },
    "Clear",
  );
  input.onchange = () => (clear.hidden = !input.value);
  clear.onclick = () => {
    input.value = "";
    clear.hidden = true;
    input.focus();
  };
  // The page as a whole refuses drops, which would keep this one from the input.
  input.ondrop = (event) => event.stopPropagation();
  return field(label, input, h("span", "file", input, clear), hint);
}

/** @param {string} name @param {string} label @param {string} placeholder */
function text(name, label, placeholder, inputMode = "text") {
  return field(label, h("input", { name, placeholder, inputMode, autocomplete: "off" }));
}

/** The first choice is the server's default. @param {string} name @param {string} label @param {Record<string, string>} choices */
function choice(name, label, choices) {
  const options = Object.entries(choices).map(([value, words]) => h("option", { value }, words));
  const select = h("select", { name }, ...options);
  select.dataset.carried = select.value;
  return field(label, select);
}
