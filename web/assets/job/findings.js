// What the job found besides its matches. A card appears only if it has something to show.

import { get } from "../api.js";
import { card, gauge, grid, h, meter } from "../dom.js";
import { count, percent, plural } from "../format.js";
import { pairLink } from "./selection.js";

const MOST_ROWS = 10;
const [MOST_AMBIGUITIES, MOST_CHANGES] = [4, 3];

/** @param {Job} job */
export function warnings(job) {
  const items = job.warnings.map((warning) => h("li", {}, warning));
  const box = h("section", { className: "verdict fair warnings", ariaLabel: "Warnings" });
  box.append(h("h3", {}, plural(items.length, "warning")), h("ul", {}, ...items));
  return items.length > 0 && box;
}

/** @param {string} id @param {Summary} summary @param {AbortSignal} signal */
export async function findings(id, summary, signal) {
  const cards = await Promise.all([suspectSeeds(id, signal), ambiguities(id, signal), types(id, signal)]);
  return [...cards, evidence(summary)];
}

/** @param {boolean} cut */
function rest(cut) {
  return cut && h("p", "muted", "The whole list is under Download.");
}

/** @param {string} id @param {AbortSignal} signal */
async function suspectSeeds(id, signal) {
  /** @type {Page<Schemas["SuspectSeed"]>} */
  const { items, next } = await get(`jobs/${id}/suspect_seeds`, { limit: MOST_ROWS }, signal);
  const rows = items.map(({ source, target, confidence, better_target }) => [
    pairLink(source, source),
    target,
    better_target ? pairLink(better_target, source, better_target) : "None",
    gauge(confidence),
  ]);
  const table = grid(["Source", "Its seed", "Fits better", "Confidence"], rows);
  return (
    rows.length > 0 && card("Suspect seeds", "Seeds that the graphs contradict.", table, rest(Boolean(next)))
  );
}

/** @param {string} id @param {AbortSignal} signal */
async function ambiguities(id, signal) {
  /** @param {Query} query @returns {Promise<Page<Schemas["AmbiguousMatch"]>>} */
  const load = (query) => get(`jobs/${id}/ambiguities`, query, signal);
  const [first] = (await load({ limit: 1 })).items;
  if (!first) return null;
  const numbers = d3.range(first.ambiguity, first.ambiguity + MOST_AMBIGUITIES + 1);
  const pages = await Promise.all(numbers.map((ambiguity) => load({ ambiguity, limit: MOST_CHANGES })));
  const parts = pages.slice(0, MOST_AMBIGUITIES).flatMap(({ items }) => {
    if (!items[0]) return [];
    const { size, probability } = items[0];
    const rows = items.map(({ source, target, alternative }) => [
      pairLink(source, source),
      target ?? "None",
      alternative ? pairLink(alternative, source, alternative) : "None",
    ]);
    const title = `${plural(size, "match", "matches")} could be otherwise, with a chance of ${percent(probability)}`;
    return [h("div", {}, h("h3", {}, title), grid(["Source", "Matched with", "Alternative"], rows))];
  });
  const cut = pages.some(({ items, next }, index) => next || (index === MOST_AMBIGUITIES && items.length));
  return card(
    "Ambiguities",
    "Matches that could change together, as in a mirror image.",
    ...parts,
    rest(cut),
  );
}

/** @param {string} id @param {AbortSignal} signal */
async function types(id, signal) {
  /** @type {Page<Schemas["TypeMatch"]>} */
  const { items, next } = await get(`jobs/${id}/types`, { limit: MOST_ROWS }, signal);
  const rows = items.map((row) => [row.source_type, row.target_type, count(row.edges), gauge(row.share)]);
  const table = grid(["Source type", "Target type", "Edges", "Share"], rows);
  return (
    rows.length > 0 && card("Edge types", "Which type was found to be which.", table, rest(Boolean(next)))
  );
}

/** @param {Summary} summary */
function evidence({ evidence }) {
  const most = d3.max(evidence, (each) => each.bits_per_match) || 1;
  const rows = d3
    .sort(evidence, (each) => -each.bits_per_match)
    .map(({ name, bits_per_match }) => [
      evidenceName(name),
      h("span", "confidence worth", meter(Math.max(bits_per_match, 0) / most), bits_per_match.toFixed(2)),
    ]);
  const meaning = "What each kind was worth. One bit halves the number of plausible partners.";
  return rows.length > 0 && card("Evidence", meaning, grid(["Kind", "Bits for each match"], rows));
}

/** From the API's `edge_types` or `feature:NAME`. @param {string} name */
function evidenceName(name) {
  if (name.startsWith("feature:")) return `Feature “${name.slice("feature:".length)}”`;
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}
