// Draws two neighbourhoods as rings in which partners take the same place, so that differences stand out.

import { percent, plural, shorten } from "../format.js";
import { select } from "./selection.js";

const [WIDTH, RADIUS] = [350, 84];
/** With more places than this, level labels would collide, so they point outwards. */
const MOST_LEVEL_LABELS = 16;
const LONGEST_LABEL = 13;

/** @typedef {Schemas["Neighbour"]} Neighbour */
/** @typedef {{ x: number, y: number, angle: number }} Place */

/** @param {Neighbourhoods} around */
export function drawNeighbourhoods({ source, target, directed }) {
  // A place is named after its source node, or after a target node that has no partner.
  /** @type {((node: Neighbour) => string)[]} */
  const keys = [(node) => `s${node.name}`, (node) => (node.partner ? `s${node.partner}` : `t${node.name}`)];
  const sides = (target ? [source, target] : [source]).map((side, index) => ({
    ...side,
    keyOf: new Map(side.nodes.map((node) => [node.name, keys[index]?.(node) ?? ""])),
  }));
  const places = arrange(sides);
  const drawings = sides.map((side) => draw(side, places, directed));
  const nodes = d3.selectAll(drawings.flatMap((svg) => svg.selectAll(".node, .edge").nodes()));
  const highlight = (/** @type {string | null} */ key) =>
    nodes.classed("faded", (ends) => key !== null && !(/** @type {string[]} */ (ends).includes(key)));
  nodes
    .filter(".node")
    .on("pointerenter focus", (_, ends) => highlight(/** @type {string[]} */ (ends)[0] ?? null))
    .on("pointerleave blur", () => highlight(null));
  return drawings.map((svg) => svg.node());
}

/** @typedef {Neighbourhood & { keyOf: Map<string, string> }} Side */

/**
 * Puts the centre in the middle and the rest on a ring, in depth-first order to keep edges short.
 * @param {Side[]} sides
 */
function arrange(sides) {
  const links = new Map(
    sides.flatMap((side) => [...side.keyOf.values()].map((key) => [key, new Set([key])])),
  );
  for (const { edges, keyOf } of sides) {
    for (const edge of edges) {
      const [from = "", to = ""] = [keyOf.get(edge.from), keyOf.get(edge.to)];
      links.get(from)?.add(to);
      links.get(to)?.add(from);
    }
  }
  /** @type {Set<string>} */
  const order = new Set();
  const visit = (/** @type {string} */ key) => {
    if (order.has(key)) return;
    order.add(key);
    links.get(key)?.forEach(visit);
  };
  [...links.keys()].forEach(visit);
  const ring = order.size - 1;
  return new Map(
    [...order].map((key, index) => {
      const angle = (2 * Math.PI * (index - 0.5)) / Math.max(ring, 1);
      const [x, y] = d3.pointRadial(angle, index ? RADIUS : 0);
      return [key, { x, y, angle }];
    }),
  );
}

/** @param {Side} side @param {Map<string, Place>} places @param {boolean} directed */
function draw({ nodes, edges, keyOf }, places, directed) {
  const level = places.size - 1 <= MOST_LEVEL_LABELS;
  const height = level ? 2 * RADIUS + 56 : WIDTH;
  const svg = d3
    .create("svg")
    .attr("viewBox", [-WIDTH / 2, -height / 2, WIDTH, height])
    .attr("role", "group");
  const place = (/** @type {string} */ name) => /** @type {Place} */ (places.get(keyOf.get(name) ?? ""));
  for (const { from, to, conserved } of d3.sort(edges, (edge) => !edge.conserved)) {
    const edge = svg
      .append("g")
      .datum([keyOf.get(from), keyOf.get(to)])
      .attr("class", `edge ${conserved ? "conserved" : "differing"}`);
    const { path, arrow } = curve(place(from), place(to), directed);
    edge.append("path").attr("d", path);
    if (directed) edge.append("polygon").attr("points", "4,0 -4,3.2 -4,-3.2").attr("transform", arrow);
  }
  nodes.forEach((node, index) => {
    const [key = "", { x, y, angle }] = [keyOf.get(node.name), place(node.name)];
    const mark = svg
      .append("g")
      .datum([key])
      .attr("class", "node")
      .classed("alone", !node.partner)
      .attr("transform", `translate(${x},${y})`);
    mark.append("title").text(tooltip(node));
    mark
      .append("circle")
      .attr("r", index ? 5.5 : 9)
      .classed("centre", !index);
    if (!index) return;
    const text = mark.append("text").text(shorten(node.name, LONGEST_LABEL)).attr("dy", "0.35em");
    const [across, down] = d3.pointRadial(angle, 1);
    const turn = (180 * angle) / Math.PI + (across < 0 ? 90 : -90);
    const overhead = level && Math.abs(across) < 0.1;
    text.attr("text-anchor", overhead ? "middle" : across < 0 ? "end" : "start");
    text.attr(
      "transform",
      `translate(${10 * across},${(level ? 14 : 10) * down}) rotate(${level ? 0 : turn})`,
    );
    if (!key.startsWith("s")) return;
    const open = () => select(key.slice(1));
    mark.attr("role", "link").attr("tabindex", 0).on("click", open);
    mark.on("keydown", (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && open());
  });
  return svg;
}

/**
 * Spokes are straight and chords bow to one side, so that no chord seems to pass through the centre.
 * Arcs that run both ways bow apart.
 * @param {Place} from @param {Place} to @param {boolean} directed
 */
function curve(from, to, directed) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const isSpoke = !(from.x || from.y) || !(to.x || to.y);
  // Both drawings must bow an edge the same way, whichever end they list first.
  const outwards = Math.sign(Math.round(from.x * to.y - from.y * to.x)) || Math.sign(from.angle - to.angle);
  const length = Math.hypot(dx, dy);
  // Short chords bow inwards, clear of the ring; those near a diameter bow outwards.
  const chordBow = length > 1.7 * RADIUS ? -0.2 : Math.max(0.2, 20 / length);
  const bow = (isSpoke ? 0 : outwards * chordBow) + (directed ? 10 / length : 0);
  const control = { x: (from.x + to.x) / 2 - bow * dy, y: (from.y + to.y) / 2 + bow * dx };
  const middle = [(from.x + 2 * control.x + to.x) / 4, (from.y + 2 * control.y + to.y) / 4];
  return {
    path: `M${from.x},${from.y}Q${control.x},${control.y} ${to.x},${to.y}`,
    arrow: `translate(${middle}) rotate(${(180 * Math.atan2(dy, dx)) / Math.PI})`,
  };
}

/** @param {Neighbour} node */
function tooltip({ name, degree, partner, confidence }) {
  const match = partner ? `matched with ${partner} at ${percent(confidence ?? 0)}` : "no partner";
  return `${name}: ${plural(degree, "neighbour")}, ${match}`;
}
