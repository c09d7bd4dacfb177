// Shows what is wrong with a form at the field that caused it, in the form's own words.

import { ApiError } from "./api.js";
import { h } from "./dom.js";

/** @typedef {HTMLInputElement | HTMLSelectElement} Control */

/** A quotation from the user's file, or the API's name for a field with an optional value. */
const QUOTE_OR_FIELD = /"(?:[^"\\]|\\.)*"|`?\b((?:source\.|target\.)?[a-z]+(?:_[a-z]+)*)(?:=(\w+))?`?/g;

/** @param {Element} place */
export function clearFaults(place) {
  for (const fault of place.querySelectorAll(".fault")) fault.remove();
  for (const control of place.querySelectorAll("[aria-invalid]")) control.ariaInvalid = null;
}

/** @param {Control} control @param {string} message */
export function showFault(control, message) {
  const fault = h("p", { className: "error fault", role: "alert" }, message);
  control.closest("details")?.setAttribute("open", "");
  control.closest(".field")?.append(fault);
  control.ariaInvalid = "true";
  control.focus({ preventScroll: true });
  fault.scrollIntoView({ block: "center" });
}

/** Resolves to whether every file can be sent. @param {HTMLFormElement} form */
export async function checkFiles(form) {
  for (const input of form.querySelectorAll("input")) {
    const file = input.files?.[0];
    if (!file && input.required) return (showFault(input, "Choose a file."), false);
    if (!file || (await isUnchanged(file))) continue;
    // An input that still held the file would not notice it being chosen again.
    input.value = "";
    input.dispatchEvent(new Event("change"));
    return (
      showFault(input, `${file.name} has changed or moved since you chose it. Choose it again.`),
      false
    );
  }
  return true;
}

/**
 * A file that was saved again after it was chosen would fail as a network error: Chromium refuses to read
 * it, and Firefox sends the new content with the old length.
 * @param {File} file
 */
async function isUnchanged(file) {
  let length = 0;
  const counter = new WritableStream({ write: (piece) => void (length += piece.length) });
  return file
    .stream()
    .pipeTo(counter)
    .then(
      () => length === file.size,
      () => false,
    );
}

/** Throws the error again if no field of the form is at fault. @param {HTMLFormElement} form @param {unknown} error */
export function showRefusal(form, error) {
  if (!(error instanceof ApiError)) throw error;
  const [prefix = "", subject = ""] = /^([\w.]+): /.exec(error.message) ?? [];
  const side = subject.split(".")[0];
  const find = (/** @type {string} */ name) => control(form, `${side}.${name}`) ?? control(form, name);
  const culprit = find(error.field ?? "");
  if (!culprit) throw error;
  const message = error.message.slice(prefix.length).replace(QUOTE_OR_FIELD, (text, name = "", value) => {
    // A plain word such as "header" or "seeds" is only a field when it is given a value.
    const named = (value || /[._]/.test(name)) && find(name);
    return named ? inWords(named, value) : text;
  });
  const about = find(subject);
  const sentence = /^(must|is|needs|cannot|applies)\b/.test(message) ? `This ${message}` : message;
  const whole = about && about !== culprit ? `${about.ariaLabel}: ${message}` : sentence;
  showFault(culprit, whole.charAt(0).toUpperCase() + whole.slice(1));
}

/** @param {HTMLFormElement} form @param {string} name @returns {Control | null} */
function control(form, name) {
  return form.querySelector(`.field [name="${CSS.escape(name)}"]:not([type=checkbox])`);
}

/** @param {Control} control @param {string | undefined} value */
function inWords(control, value) {
  const choice = [...control.querySelectorAll("option")].find((option) => option.value === value);
  return `“${control.ariaLabel}”${value ? ` to “${choice?.text ?? value}”` : ""}`;
}
