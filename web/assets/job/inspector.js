// The selected match: both neighbourhoods, why it was made, and the other partners that it might have had.

import { answer } from "../api.js";
import { action, attempt, fill, fromTo, gauge, h, tone } from "../dom.js";
import { count, percent } from "../format.js";
import { param, watchParams } from "../route.js";
import { drawPair, loadPair } from "./pair.js";
import { reasons } from "./reasons.js";
import { pairLink } from "./selection.js";

/** @param {string} id @param {AbortSignal} signal */
export function inspector(id, signal) {
  const box = h("section", { className: "card inspector", ariaLabel: "Selected match" });
  watchParams(["node", "with"], signal, (current) => {
    const [source, chosen] = [param("node"), param("with")];
    if (source === null) return fill(box, h("p", "empty", "Choose a match to see both neighbourhoods."));
    // The last match must not stay on screen as if it were this one.
    box.ariaBusy = "true";
    return attempt(box, async () => {
      const around = await loadPair(id, source, chosen, current).catch((error) => {
        if (!current.aborted) fill(box).ariaBusy = null;
        throw error;
      });
      const hadFocus = box.contains(document.activeElement);
      const shown = around.target?.nodes[0]?.name;
      const confirm =
        shown !== undefined &&
        !around.support?.seed &&
        action("This pair is right: align again", box, () => answer(id, source, shown, signal));
      fill(box, ...describe(around, source, chosen !== null), confirm && h("div", "row end", confirm));
      box.ariaBusy = null;
      if (hadFocus) box.querySelector("h2")?.focus({ preventScroll: true });
    });
  });
  return box;
}

/** @param {Neighbourhoods} around @param {string} name @param {boolean} supposed Whether the pair is no match. */
function describe(around, name, supposed) {
  const { source, target } = around;
  const [shown, confidence] = [target?.nodes[0]?.name, source.nodes[0]?.confidence];
  const title = shown === undefined ? [h("bdi", {}, name), " has no partner"] : [fromTo(name, shown)];
  const badge = supposed
    ? h("span", "row", h("span", "badge plain", "As if matched"), pairLink("Back to its match", name))
    : typeof confidence === "number" &&
      h(
        "span",
        `badge ${tone(confidence)}`,
        around.support?.seed ? "Seed" : `${percent(confidence)} confidence`,
      );
  return [
    h("header", {}, h("h2", { tabIndex: -1 }, ...title), badge),
    ...drawPair(around),
    twins(name, source),
    shown && target && twins(shown, target),
    reasons(around),
    candidates(around, name, shown),
  ];
}

/** @param {string} name @param {Neighbourhood} neighbourhood */
function twins(name, { interchangeable, interchangeable_count }) {
  const named = interchangeable.slice(0, 5);
  const others = interchangeable_count - named.length;
  const list = new Intl.ListFormat("en").format(others ? [...named, `${count(others)} more`] : named);
  return (
    named.length > 0 &&
    h("p", "note", "Structure cannot tell ", h("bdi", {}, name), " from ", h("bdi", {}, list), ".")
  );
}

/** @param {Neighbourhoods} around @param {string} name @param {string | undefined} shown */
function candidates(around, name, shown) {
  const others = around.candidates.filter(({ target }) => target !== shown);
  const items = others.map(({ target, score }) => h("li", {}, pairLink(target, name, target), gauge(score)));
  return h(
    "div",
    "candidates",
    h("h3", {}, "Other candidates"),
    items.length ? h("ol", {}, ...items) : h("p", "muted", "No other node stands out."),
  );
}
