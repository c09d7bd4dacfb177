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
  return new Date(timestamp).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
}

/** @param {Graph} graph */
export function graphName(graph) {
  return graph.name || `graph ${graph.id.slice(-6)}`;
}

/** Chinese, Japanese and Korean characters and emoji take the room of two letters. */
const WIDE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}]/u;

/**
 * Fits a name into the room of `room` letters. It keeps both ends, since names often differ only in their
 * last characters.
 * @param {string} name @param {number} room
 */
export function shorten(name, room) {
  const letters = [...name];
  const most = WIDE.test(name) ? Math.ceil(room / 2) : room;
  if (letters.length <= most) return name;
  const head = Math.floor(0.4 * most);
  return `${letters.slice(0, head).join("")}…${letters.slice(head + 1 - most).join("")}`;
}
