// How each file was understood, so that a misreading can be seen.

import { card, h } from "../dom.js";
import { graphName, plural } from "../format.js";

/** @param {[Graph, Graph]} graphs */
export function reading([source, target]) {
  return card(
    "How the files were read",
    null,
    h("div", "pair", describe("Source", source), describe("Target", target)),
  );
}

/** @param {string} side @param {Graph} graph */
function describe(side, graph) {
  const { format, nodes, edges, directed, weighted, dropped, notes, types, attributes } = graph;
  const facts = [
    format,
    plural(nodes, "node"),
    plural(edges, "edge"),
    directed ? "directed" : "undirected",
    weighted ? "weighted" : "unweighted",
    types > 0 && plural(types, "edge type"),
  ];
  const remarks = [
    ...notes,
    attributes.length > 0 && `Node attributes: ${attributes.join(", ")}.`,
    dropped.self_loops > 0 && `Left out ${plural(dropped.self_loops, "self loop")}.`,
    dropped.duplicate_edges > 0 && `Left out ${plural(dropped.duplicate_edges, "repeated edge")}.`,
  ];
  return h(
    "div",
    "reading",
    h("h3", {}, `${side}: `, h("bdi", {}, graphName(graph))),
    h("p", {}, facts.filter(Boolean).join(" · ")),
    h("ul", "muted", ...remarks.map((remark) => remark && h("li", {}, remark))),
  );
}
