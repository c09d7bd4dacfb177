// The form's optional fields. Each has the name of the API's field, and is left out while empty.

import { h } from "./dom.js";

export function moreOptions() {
  const known = group(
    "What you already know",
    file("seeds", "Seeds", "Pairs known to be right, which stay fixed."),
    file("truth", "Truth", "The right pairs, used only to score the result."),
    file("source_labels", "Source labels", "Rows of node and label. Nodes match only within a label."),
    file("target_labels", "Target labels", "The same for the target."),
    file("source_features", "Source features", "Rows of a node and numbers, used as evidence."),
    file("target_features", "Target features", "The same columns for the target."),
    file("prior", "Prior scores", "Rows of source, target and score, such as BLAST's."),
    choice("seed_equal_names", "Equal names", { "": "Mean nothing", true: "Are the same node" }),
  );
  const method = group(
    "How to align",
    choice("method", "Method", {
      "": "Auto (recommended)",
      fast: "The paper's fast method",
      optimal: "The paper's optimal method",
    }),
    field(
      "Time limit in seconds",
      h("input", { name: "time_limit_seconds", inputMode: "decimal", placeholder: "None" }),
    ),
    choice("directed", "Edge directions", {
      "": "Use if both files declare them",
      true: "Use",
      false: "Ignore",
    }),
    choice("weighted", "Edge weights", { "": "Use if both files have them", true: "Use", false: "Ignore" }),
  );
  const reading = group(
    "How to read both files",
    choice("header", "First row", { "": "Recognise", true: "Names the columns", false: "Is an edge" }),
    text("format", "Format", "Recognise, or such as edgelist"),
    text("source_column", "Column of an edge's start", "Name, or number from 1"),
    text("target_column", "Column of an edge's end", "Name, or number from 1"),
    text("weight_column", "Column of an edge's weight", "Name, number from 1, or none"),
  );
  return h("details", "options", h("summary", {}, "Seeds, truth and other options"), known, method, reading);
}

/** @param {string} title @param {HTMLElement[]} fields */
function group(title, ...fields) {
  return h("fieldset", {}, h("legend", {}, title), h("div", "pair", ...fields));
}

/** @param {string} label @param {HTMLElement} control @param {string} [hint] */
function field(label, control, hint) {
  return h("label", "field", label, control, hint && h("small", "muted", hint));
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
  return field(label, h("span", "file", input, clear), hint);
}

/** @param {string} name @param {string} label @param {string} placeholder */
function text(name, label, placeholder) {
  return field(label, h("input", { name, placeholder }));
}

/** @param {string} name @param {string} label @param {Record<string, string>} choices */
function choice(name, label, choices) {
  const options = Object.entries(choices).map(([value, words]) => h("option", { value }, words));
  return field(label, h("select", { name }, ...options));
}
