// Matched nodes by iteration, over bars of the anchors that were added and withdrawn.

import { card, h, legend } from "../dom.js";
import { compact, count } from "../format.js";

const HEIGHT = 170;
const MARGIN = { top: 8, right: 8, bottom: 22, left: 42 };
const NARROWEST_BAR = 5;

/** @typedef {{ first: number, last: number, phase: string, added: number, removed: number, matched: number }} Step */

/** @param {number} total The most nodes that can be matched. @param {AbortSignal} signal */
export function convergence(total, signal) {
  /** @type {Iteration[]} */
  const iterations = [];
  const svg = d3.create("svg").attr("height", HEIGHT).attr("role", "img");
  const frame = h("div", "chart", svg.node());
  let pending = 0;
  const redraw = () => {
    pending ||= requestAnimationFrame(() => {
      pending = 0;
      draw(svg, frame.clientWidth, iterations, total);
    });
  };
  const resizes = new ResizeObserver(redraw);
  resizes.observe(frame);
  signal.addEventListener("abort", () => resizes.disconnect());
  const key = legend({ Matched: "line", "Anchors added": "added", Withdrawn: "withdrawn" });
  return {
    element: card("Convergence", "Matched nodes by iteration.", frame, key),
    /** @param {Iteration} iteration */
    add(iteration) {
      iterations.push(iteration);
      redraw();
    },
  };
}

/** @param {Canvas} svg @param {number} width @param {Iteration[]} iterations @param {number} total */
function draw(svg, width, iterations, total) {
  const right = width - MARGIN.right;
  // A hidden or removed chart has no width. It is drawn again when it gets one.
  if (right <= MARGIN.left) return;
  const steps = merge(iterations, Math.max(1, (right - MARGIN.left) / NARROWEST_BAR));
  const last = steps.at(-1);
  const end = Math.max(last?.last ?? 0, 4);
  const x = d3.scaleLinear([0.5, end + 0.5], [MARGIN.left, right]);
  const lowest = -(d3.max(steps, (step) => step.removed) ?? 0);
  const highest = Math.max(total, d3.max(steps, (step) => step.added) ?? 0);
  const y = d3.scaleLinear([lowest, d3.nice(0, highest, 10)[1]], [HEIGHT - MARGIN.bottom, MARGIN.top]);

  svg.attr("aria-label", `${count(last?.matched ?? 0)} nodes matched after ${last?.last ?? 0} iterations`);
  svg.selectChildren().remove();
  const across = d3
    .axisBottom(x)
    .tickValues(x.ticks(width / 70).filter(Number.isInteger))
    .tickFormat((tick) => count(+tick))
    .tickSize(0)
    .tickPadding(8);
  const up = d3
    .axisLeft(y)
    .tickValues(y.ticks(4).filter(Number.isInteger))
    .tickFormat((tick) => compact(Math.abs(+tick)))
    .tickSize(MARGIN.left - right)
    .tickPadding(8);
  svg
    .append("g")
    .attr("class", "axis")
    .attr("transform", `translate(0,${HEIGHT - MARGIN.bottom})`)
    .call(across);
  svg.append("g").attr("class", "axis").attr("transform", `translate(${MARGIN.left},0)`).call(up);

  const middle = (/** @type {Step} */ step) => x((step.first + step.last) / 2);
  for (const step of steps) {
    const room = x(step.last + 1) - x(step.first);
    const barWidth = Math.min(0.7 * room, 28);
    const column = svg.append("g").attr("class", "step");
    column.append("title").text(describe(step));
    /** @param {string} kind @param {number} wide @param {number} top @param {number} height */
    const bar = (kind, wide, top, height) =>
      column
        .append("rect")
        .attr("class", kind)
        .attr("x", middle(step) - wide / 2)
        .attr("width", wide)
        .attr("y", top)
        .attr("height", height);
    // Even one anchor among a million leaves a mark.
    const height = (/** @type {number} */ anchors) => anchors && Math.max(y(0) - y(anchors), 1.5);
    bar("hover", room, MARGIN.top, y(lowest) - MARGIN.top);
    bar("added", barWidth, y(0) - height(step.added), height(step.added));
    bar("withdrawn", barWidth, y(0), height(step.removed));
  }
  const line = d3.line(middle, (step) => y(step.matched));
  svg.append("path").attr("class", "matched").attr("d", line(steps));
  if (last)
    svg
      .append("circle")
      .attr("class", "latest")
      .attr("cx", middle(last))
      .attr("cy", y(last.matched))
      .attr("r", 3.5);
}

/**
 * Joins neighbouring iterations until at most `most` steps remain.
 * @param {Iteration[]} iterations @param {number} most @returns {Step[]}
 */
function merge(iterations, most) {
  const size = Math.ceil(iterations.length / most);
  const groups = d3.group(iterations, (_, index) => Math.floor(index / size));
  return Array.from(groups.values(), (group) => {
    const { number, phase, matched } = /** @type {Iteration} */ (group.at(-1));
    const [added, removed] = [d3.sum(group, (each) => each.added), d3.sum(group, (each) => each.removed)];
    return { first: number - group.length + 1, last: number, phase, added, removed, matched };
  });
}

/** @param {Step} step */
function describe({ first, last, phase, added, removed, matched }) {
  const name = first === last ? `Iteration ${last}` : `Iterations ${first}–${last}`;
  return `${name} (${phase}): ${count(added)} added, ${count(removed)} withdrawn, ${count(matched)} matched`;
}
