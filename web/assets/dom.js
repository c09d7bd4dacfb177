// Builds elements. Strings only ever become text nodes, so no name can turn into markup.

import { percent } from "./format.js";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Partial<HTMLElementTagNameMap[Tag]>} properties Or just the class names.
 * @param {Child[]} children
 */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  return fill(element, ...children);
}

/**
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
  return parent;
}

/**
 * @param {string} title
 * @param {Child} explanation
 * @param {Child[]} children
 */
export function card(title, explanation, ...children) {
  const heading = h("header", {}, h("h2", {}, title), explanation && h("p", "muted", explanation));
  return h("section", { className: "card", ariaLabel: title }, heading, ...children);
}

/** Each name is isolated, so that one written from right to left cannot turn the arrow round.
 * @param {string} from @param {string} to
 */
export function fromTo(from, to) {
  return h("span", {}, h("bdi", {}, from), " → ", h("bdi", {}, to));
}

/**
 * A table whose cells wrap.
 * @param {Child[]} head @param {Child[][]} rows
 */
export function grid(head, rows) {
  const columns = h("tr", {}, ...head.map((name) => h("th", { scope: "col" }, name)));
  const body = rows.map((cells) => h("tr", {}, ...cells.map((cell) => h("td", { dir: "auto" }, cell))));
  return h("table", "grid", h("thead", {}, columns), h("tbody", {}, ...body));
}

/** @param {Record<string, string>} entries Each label, with the class of its swatch. */
export function legend(entries) {
  const items = Object.entries(entries).map(([label, kind]) => h("li", {}, h("i", `swatch ${kind}`), label));
  return h("ul", "legend", ...items);
}

/**
 * A bar that is filled to `share`, from 0 to 1.
 * @param {number} share
 */
export function meter(share) {
  const bar = h("span", `meter ${tone(share)}`);
  bar.style.setProperty("--share", String(share));
  return bar;
}

/** A bar with its percentage. @param {number} share */
export function gauge(share) {
  return h("span", "confidence", meter(share), percent(share));
}

/** @param {number} confidence */
export function tone(confidence) {
  // Twins sit at about a half, and should not straddle two colours.
  return confidence >= 0.9 ? "good" : confidence >= 0.4 ? "fair" : "poor";
}

/**
 * Runs `work`, and shows its error at the top of `place` until the next attempt there.
 * @param {Element} place
 * @param {() => Promise<unknown>} work
 */
export async function attempt(place, work) {
  place.querySelector(":scope > .error")?.remove();
  try {
    await work();
  } catch (error) {
    if (error instanceof DOMException && error.name === "AbortError") return;
    const message = h(
      "p",
      { className: "error", role: "alert" },
      error instanceof Error ? error.message : String(error),
    );
    place.prepend(message);
    message.scrollIntoView({ block: "nearest" });
  }
}

/**
 * A button that ignores clicks while its work runs, and shows errors in `place`.
 * @param {string} label
 * @param {Element} place
 * @param {() => Promise<unknown>} work
 */
export function action(label, place, work, className = "") {
  const button = h("button", { type: "button", className }, label);
  button.onclick = async () => {
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    await attempt(place, work);
    button.ariaBusy = null;
  };
  return button;
}

/**
 * Asks in a modal dialog, and resolves to whether the user agreed.
 * @param {string} title
 * @param {string} agree The label of the button that agrees.
 * @param {Child[]} children
 * @returns {Promise<boolean>}
 */
export function ask(title, agree, ...children) {
  const refuse = h("button", { type: "button", onclick: () => dialog.close() }, "Not now");
  const buttons = h("div", "row end", refuse, h("button", { className: "primary", value: "yes" }, agree));
  const form = h("form", { method: "dialog", className: "stack" }, h("h2", {}, title), ...children, buttons);
  const dialog = document.body.appendChild(h("dialog", { ariaLabel: title }, form));
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}
