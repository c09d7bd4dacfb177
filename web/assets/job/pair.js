// A source node beside a target node, each among its neighbours.

import { get } from "../api.js";
import { h, legend } from "../dom.js";
import { plural } from "../format.js";
import { drawNeighbourhoods } from "./rings.js";

/** As many neighbours as stay legible around a ring. */
const NEIGHBOURS = 24;

/**
 * @param {string} id @param {string} source @param {string | null} target By default the source's partner.
 * @param {AbortSignal} signal @returns {Promise<Neighbourhoods>}
 */
export function loadPair(id, source, target, signal) {
  return get(`jobs/${id}/neighbourhood`, { source, target, limit: NEIGHBOURS }, signal);
}

/** @param {Neighbourhoods} around */
export function drawPair(around) {
  const { source, target } = around;
  const [left, right] = drawNeighbourhoods(around);
  return [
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
  ];
}

/** @param {string} side @param {Neighbourhood} neighbourhood */
function caption(side, { nodes, edges, truncated }) {
  const neighbours = `${truncated ? `${nodes.length - 1} of ` : ""}${plural(nodes[0]?.degree ?? 0, "neighbour")}`;
  const differing = edges.filter((edge) => !edge.conserved).length;
  return h(
    "figcaption",
    "muted",
    h("strong", {}, `${side}: `, h("bdi", {}, nodes[0]?.name)),
    ` ${neighbours}, ${differing ? plural(differing, "edge differs", "edges differ") : "no edge differs"}`,
  );
}
