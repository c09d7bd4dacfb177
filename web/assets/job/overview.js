// The whole alignment: both graphs merged, and gathered by the server into at most 60 groups of nodes.

import { get } from "../api.js";
import { attempt, card, fill, h, legend } from "../dom.js";
import { count, percent, plural, shorten } from "../format.js";
import { select } from "./selection.js";

/** Between large groups nearly every link exists, and the weak ones would hide the rest. */
const MOST_LINKS = 160;
const PARTS = /** @type {const} */ (["shared", "source-only", "target-only"]);

/** @typedef {Schemas["Overview"]} Overview */
/** @typedef {Overview["groups"][number]} Group */
/** @typedef {{ group: Group, radius: number, x: number, y: number }} Disc */

/** @param {Group["edges"]} edges */
const edgeParts = (edges) => [edges.shared, edges.only_in_source, edges.only_in_target];
/** @param {Group} group */
const nodeParts = (group) => [group.matched, group.only_in_source, group.only_in_target];

/** @param {string} id @param {AbortSignal} signal */
export function overview(id, signal) {
  const frame = h("div", "overview");
  void attempt(frame, async () => {
    /** @type {Overview} */
    const whole = await get(`jobs/${id}/overview`, {}, signal);
    const strongest = strongestLinks(whole.links);
    fill(
      frame,
      draw(whole.groups, strongest, Math.max(frame.clientWidth, 300)),
      legend({
        "In both graphs": "shared",
        "Only in the source": "source-only",
        "Only in the target": "target-only",
      }),
      h("p", "muted", caption(whole, strongest.length)),
    );
  });
  return card("The whole alignment", "Click a circle to see a match in it.", frame);
}

/** Every group keeps its own strongest link, so that none looks cut off. @param {Overview["links"]} links */
function strongestLinks(links) {
  const linked = new Set();
  return d3
    .sort(links, (link) => -d3.sum(edgeParts(link.edges)))
    .filter(({ from, to }, rank) => {
      const before = linked.size;
      return linked.add(from).add(to).size > before || rank < MOST_LINKS;
    });
}

/** @param {Overview} whole @param {number} drawn */
function caption({ groups, links }, drawn) {
  const total = (/** @type {number[][]} */ rows) => PARTS.map((_, part) => d3.sum(rows, (row) => row[part]));
  const edges = total([...groups, ...links].map((each) => edgeParts(each.edges)));
  const grouped = groups.some((group) => d3.sum(nodeParts(group)) > 1);
  return [
    `Nodes: ${inWords(total(groups.map(nodeParts)))}. Edges: ${inWords(edges)}.`,
    grouped && "A circle is a group of nearby nodes, and its outer ring is the edges within it.",
    drawn < links.length && `Of ${count(links.length)} links between groups, ${drawn} strong ones are drawn.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** @param {number[]} parts */
function inWords([shared = 0, source = 0, target = 0]) {
  return `${count(shared)} in both, ${count(source)} only in the source, ${count(target)} only in the target`;
}

/** @param {Group[]} groups @param {Overview["links"]} links @param {number} width */
function draw(groups, links, width) {
  const height = Math.min(Math.max(240, 40 * groups.length), 480);
  const discs = arrange(groups, links, width, height);
  const svg = d3.create("svg").attr("viewBox", [0, 0, width, height]).attr("role", "group");
  const strongest = d3.max(links, (link) => d3.sum(edgeParts(link.edges))) ?? 1;
  for (const { from, to, edges } of links) {
    const [a, b] = /** @type {[Disc, Disc]} */ ([discs[from], discs[to]]);
    const [parts, length] = [edgeParts(edges), Math.hypot(b.x - a.x, b.y - a.y) || 1];
    // The line between the two rims is divided among the parts.
    const along = d3.scaleLinear([0, d3.sum(parts)], [a.radius / length, 1 - b.radius / length]);
    const point = (/** @type {number} */ edge) => d3.interpolate([a.x, a.y], [b.x, b.y])(along(edge)).join();
    const link = svg.append("g").attr("class", "link");
    link.attr("stroke-width", strongest > 1 ? 0.5 + (4 * d3.sum(parts)) / strongest : 1.6);
    link.append("title").text(`Edges: ${inWords(parts)}`);
    d3.cumsum(parts).forEach((end, part) => {
      const start = end - (parts[part] ?? 0);
      if (start < end)
        link
          .append("path")
          .attr("class", PARTS[part] ?? "")
          .attr("d", `M${point(start)}L${point(end)}`);
    });
  }
  for (const disc of discs) drawGroup(svg, disc);
  label(svg, discs);
  return svg.node();
}

/** @param {Canvas} svg @param {Disc} disc */
function drawGroup(svg, { group, radius, x, y }) {
  const mark = svg.append("g").attr("class", "group").attr("transform", `translate(${x},${y})`);
  const [nodes, edges] = [nodeParts(group), edgeParts(group.edges)];
  const confidence = typeof group.confidence === "number" ? `\nConfidence: ${percent(group.confidence)}` : "";
  const size = `${plural(d3.sum(nodes), "node")} at ${group.name}`;
  mark.append("title").text(`${size}\nNodes: ${inWords(nodes)}\nEdges: ${inWords(edges)}${confidence}`);
  mark.append("circle").attr("r", radius);
  /** @param {number[]} parts @param {number} innerRadius @param {number} outerRadius */
  const ring = (parts, innerRadius, outerRadius) =>
    d3
      .pie()
      .sortValues(null)(parts)
      .forEach((slice, part) => {
        const path = d3.arc()({ ...slice, innerRadius, outerRadius });
        if (slice.value)
          mark
            .append("path")
            .attr("class", PARTS[part] ?? "")
            .attr("d", path);
      });
  ring(nodes, 0, d3.sum(edges) ? 0.66 * radius : radius);
  ring(edges, 0.78 * radius, radius);
  const node = group.most_changed ?? group.least_confident;
  if (!node) return;
  mark
    .attr("role", "link")
    .attr("tabindex", 0)
    .on("click", () => select(node));
  mark.on("keydown", (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && select(node));
}

/** Names the groups whose label covers nothing else, largest first. @param {Canvas} svg @param {Disc[]} discs */
function label(svg, discs) {
  const taken = discs.map(({ x, y, radius }) => ({ x, y, across: 0.85 * radius, down: 0.85 * radius }));
  for (const { group, x, y, radius } of discs) {
    const text = shorten(group.name, 13);
    const box = { x, y: y + radius + 7, across: 3.4 * text.length, down: 6 };
    const covers = (/** @type {typeof box} */ other) =>
      Math.abs(other.x - box.x) < other.across + box.across &&
      Math.abs(other.y - box.y) < other.down + box.down;
    if (taken.some(covers)) continue;
    taken.push(box);
    svg.append("text").attr("x", x).attr("y", box.y).attr("dy", "0.35em").text(text);
  }
}

/**
 * A force layout that is stretched to fill the frame. D3 seeds it, so a job always looks the same.
 * @param {Group[]} groups @param {Overview["links"]} links @param {number} width @param {number} height
 */
function arrange(groups, links, width, height) {
  const sizes = groups.map((group) => d3.sum(nodeParts(group)));
  const largest = d3.max(sizes) ?? 1;
  const widest = largest > 1 ? Math.min(38, Math.sqrt((0.07 * width * height * largest) / d3.sum(sizes))) : 7;
  const radius = d3.scaleSqrt([0, largest], [0, widest]);
  /** @type {Disc[]} */
  const discs = groups.map((group, index) => ({
    group,
    radius: Math.max(6, radius(sizes[index] ?? 0)),
    x: NaN,
    y: NaN,
  }));
  d3.forceSimulation(discs)
    .force("link", d3.forceLink(links.map(({ from, to }) => ({ source: from, target: to }))))
    .force("charge", d3.forceManyBody().strength(-120))
    .force("x", d3.forceX().strength(0.04))
    .force("y", d3.forceY().strength((0.04 * width) / height))
    .stop()
    .tick(300);
  const [across, down] = [Math.max(widest, 40), widest + 16];
  const x = d3.scaleLinear(/** @type {number[]} */ (d3.extent(discs, (disc) => disc.x)), [
    across,
    width - across,
  ]);
  const y = d3.scaleLinear(/** @type {number[]} */ (d3.extent(discs, (disc) => disc.y)), [
    down,
    height - down,
  ]);
  for (const disc of discs) Object.assign(disc, { x: x(disc.x), y: y(disc.y) });
  const confine = () => {
    for (const disc of discs) {
      disc.x = Math.min(Math.max(disc.x, across), width - across);
      disc.y = Math.min(Math.max(disc.y, down), height - down);
    }
  };
  const apart = d3.forceCollide((/** @type {Disc} */ disc) => disc.radius + (width > 600 ? 13 : 5));
  d3.forceSimulation(discs).force("apart", apart).force("confine", confine).stop().tick(100);
  confine();
  return discs;
}
