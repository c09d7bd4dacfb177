// The box that takes a graph's file.

import { fill, h } from "./dom.js";
import { size } from "./format.js";
import { clearFaults, showFault } from "./refusal.js";

/** @param {string} name @param {string} title @param {string} hint */
export function dropBox(name, title, hint) {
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
    const [first, second, ...more] = event.dataTransfer?.files ?? [];
    clearFaults(input.form ?? box);
    if (more.length) {
      const advice = "Seeds and other tables go under the options below.";
      return showFault(input, `${more.length + 2} files were dropped, and a job has two graphs. ${advice}`);
    }
    choose(input, first);
    choose(other, second);
  };
  return h("div", "field", box);
}

/** @param {Element | null | undefined} input @param {File | undefined} file */
function choose(input, file) {
  if (!file || !(input instanceof HTMLInputElement)) return;
  const transfer = new DataTransfer();
  transfer.items.add(file);
  input.files = transfer.files;
  input.dispatchEvent(new Event("change"));
}
