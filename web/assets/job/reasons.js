// Why a pair was matched: what speaks for it, beside what speaks for its best rival.

import { fromTo, grid, h } from "../dom.js";
import { count } from "../format.js";

const MOST_ANCHORS = 4;

/** @typedef {Schemas["Support"]} Support */

/** @param {Neighbourhoods} around */
export function reasons({ support, rival }) {
  if (!support) return null;
  const pairs = rival ? [support, rival] : [support];
  /** A row is left out if neither pair has anything to say. @param {Child} label @param {(pair: Support) => Child} cell */
  const row = (label, cell) =>
    pairs.some(cell) ? [[label, ...pairs.map((pair) => cell(pair) || "None")]] : [];
  const attributes = support.attributes.flatMap(({ name, source }, index) =>
    row(`${name}: ${source ?? "missing"}`, (pair) => attribute(pair.attributes[index])),
  );
  const rows = [
    ...row("Neighbours in common", (pair) => count(pair.shared_neighbours)),
    ...row("Neighbours that differ", (pair) => count(pair.only_in_source + pair.only_in_target)),
    ...row(rival ? "Matched neighbours that only this pair has" : "Matched neighbours", anchors),
    ...row("Given as a seed", (pair) => pair.seed && "Yes"),
    ...row("Prior score", (pair) => pair.prior?.toLocaleString("en")),
    ...row("Same label", (pair) => typeof pair.same_label === "boolean" && (pair.same_label ? "Yes" : "No")),
    ...attributes,
  ];
  const head = pairs.map((pair) =>
    h("span", {}, pair === rival && "Best rival: ", h("bdi", {}, pair.target)),
  );
  const isClose = (rival?.score ?? 0) >= 0.1;
  const caveat =
    isClose &&
    h(
      "p",
      "muted",
      "Neighbours are compared with every other match as it is. The rival may fit better if others change with it.",
    );
  return h("div", "reasons", grid([h("h3", {}, "Why this pair"), ...head], rows), caveat);
}

/** @param {Support} pair */
function anchors({ decisive, decisive_count }) {
  const shown = decisive
    .slice(0, MOST_ANCHORS)
    .map(({ source, target }) => h("li", {}, fromTo(source, target)));
  const more =
    decisive_count > shown.length && h("li", "muted", `and ${count(decisive_count - shown.length)} more`);
  return shown.length > 0 && h("ul", {}, ...shown, more);
}

/** @param {Support["attributes"][number] | undefined} values */
function attribute(values) {
  if (typeof values?.target !== "string") return null;
  return h("span", values.same ? "same" : "", values.target, values.same && " (same)");
}
