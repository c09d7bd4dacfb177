// The selected source node, which every part of a job's view can change.

import { h } from "../dom.js";
import { setParams } from "../route.js";

/** @param {string} node @param {string | null} target A node to show beside it in place of its partner. */
export function select(node, target = null) {
  setParams({ node, with: target });
  document.querySelector(".inspector")?.scrollIntoView({ block: "nearest", behavior: "smooth" });
}

/** A name that selects a pair. @param {string} name @param {string} node @param {string | null} target */
export function pairLink(name, node, target = null) {
  return h("button", { className: "link", onclick: () => select(node, target) }, h("bdi", {}, name));
}
