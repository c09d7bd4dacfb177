// Numbers and times in words.

/** @param {number} value */
export function count(value) {
  return value.toLocaleString("en");
}

/** @param {number} value */
export function compact(value) {
  return value.toLocaleString("en", { notation: "compact" });
}

/** @param {number} value @param {string} one */
export function plural(value, one, many = `${one}s`) {
  return `${count(value)} ${value === 1 ? one : many}`;
}

/** Only certainty reads as 100%. @param {number} share */
export function percent(share) {
  if (share >= 1) return "100%";
  return `${(100 * Math.min(share, 0.999)).toFixed(1)}%`;
}

/** @param {number} bytes */
export function size(bytes) {
  return `${d3
    .format(".3~s")(bytes)
    .replace(/[a-z]?$/i, " $&")}B`;
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 1) return `${Math.round(1000 * seconds)} ms`;
  if (seconds < 60) return `${seconds.toFixed(1)} s`;
  return `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}

/** @param {string} timestamp */
export function moment(timestamp) {
  return new Date(timestamp).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** @param {Graph} graph */
export function graphName(graph) {
  return graph.name || `graph ${graph.id.slice(-6)}`;
}
