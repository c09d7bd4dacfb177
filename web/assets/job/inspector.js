// The selected match: both neighbourhoods, and the other partners that it might have had.

import { get } from "../api.js";
import { attempt, fill, h, legend, meter, tone } from "../dom.js";
import { count, percent, plural } from "../format.js";
import { param, watchParams } from "../route.js";
import { drawNeighbourhoods } from "./rings.js";

/** As many neighbours as stay legible around a ring. */
const NEIGHBOURS = 24;

/** @param {string} id @param {AbortSignal} signal */
export function inspector(id, signal) {
  const box = h("section", { className: "card inspector", ariaLabel: "Selected match" });
  watchParams(["node"], signal, (current) => {
    const source = param("node");
    if (source === null) return fill(box, h("p", "empty", "Choose a match to see both neighbourhoods."));
    return attempt(box, async () => {
      /** @type {Neighbourhoods} */
      const around = await get(`jobs/${id}/neighbourhood`, { source, limit: NEIGHBOURS }, current).catch(
        (error) => {
          // The last match must not stay on screen as if it were this one.
          if (!current.aborted) fill(box);
          throw error;
        },
      );
      const hadFocus = box.contains(document.activeElement);
      fill(box, ...describe(around));
      if (hadFocus) box.querySelector("h2")?.focus({ preventScroll: true });
    });
  });
  return box;
}

/** @param {Neighbourhoods} around */
function describe(around) {
  const { source, target } = around;
  const { name, partner, confidence } = /** @type {Schemas["Neighbour"]} */ (source.nodes[0]);
  const title = h(
    "h2",
    { tabIndex: -1 },
    h("bdi", {}, name),
    ...(partner ? [" → ", h("bdi", {}, partner)] : [" has no partner"]),
  );
  const badge =
    typeof confidence === "number" &&
    h("span", `badge ${tone(confidence)}`, `${percent(confidence)} confidence`);
  const [left, right] = drawNeighbourhoods(around);
  return [
    h("header", {}, title, badge),
    h(
      "div",
      "rings",
      h("figure", {}, caption("Source", source), left),
      target && h("figure", {}, caption("Target", target), right),
    ),
    legend({
      "Edge in both graphs": "conserved",
      "In this graph only": "differing",
      "Node with no partner": "alone",
    }),
    twins(name, source),
    partner && target && twins(partner, target),
    candidates(around, partner),
  ];
}

/** @param {string} side @param {Neighbourhood} neighbourhood */
function caption(side, { nodes, edges, truncated }) {
  const neighbours = `${truncated ? `${nodes.length - 1} of ` : ""}${plural(nodes[0]?.degree ?? 0, "neighbour")}`;
  const differing = edges.filter((edge) => !edge.conserved).length;
  return h(
    "figcaption",
    "muted",
    h("strong", {}, side),
    ` ${neighbours}, ${differing ? plural(differing, "edge differs", "edges differ") : "no edge differs"}`,
  );
}

/** @param {string} name @param {Neighbourhood} neighbourhood */
function twins(name, { interchangeable, interchangeable_count }) {
  const named = interchangeable.slice(0, 5);
  const others = interchangeable_count - named.length;
  const list = new Intl.ListFormat("en").format(others ? [...named, `${count(others)} more`] : named);
  return named.length > 0 && h("p", "note", `Structure cannot tell ${name} from ${list}.`);
}

/** @param {Neighbourhoods} around @param {string | null | undefined} partner */
function candidates(around, partner) {
  const others = around.candidates.filter(({ target }) => target !== partner);
  const items = others.map(({ target, score }) =>
    h("li", {}, h("span", { title: target }, target), h("span", "confidence", meter(score), percent(score))),
  );
  return h(
    "div",
    "candidates",
    h("h3", {}, "Other candidates"),
    items.length ? h("ol", {}, ...items) : h("p", "muted", "No other node stands out."),
  );
}
