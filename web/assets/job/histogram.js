// Matches by confidence. Each bar filters the table.

import { card, h, tone } from "../dom.js";
import { compact, plural } from "../format.js";
import { param, setParams, watchParams } from "../route.js";

/** @param {Summary} summary @param {AbortSignal} signal */
export function histogram({ confidence_histogram: counts }, signal) {
  const highest = Math.max(...counts, 1);
  const bars = counts.map((matches, bin) => {
    const [from, to] = [10 * bin, 10 * bin + 10];
    const band = `${from}-${to}`;
    const ariaLabel = `${plural(matches, "match", "matches")} with confidence from ${from}% to ${to}%`;
    const onclick = () =>
      setParams({ confidence: param("confidence") === band ? null : band, list: null, pages: null });
    const bar = h("span", `bar ${tone(bin / 10)}`);
    bar.style.setProperty("--share", String(matches / highest));
    return h(
      "button",
      { value: band, ariaLabel, title: ariaLabel, disabled: !matches, onclick },
      matches > 0 && compact(matches),
      bar,
    );
  });
  watchParams(["confidence"], signal, () => {
    for (const bar of bars) bar.ariaPressed = String(bar.value === param("confidence"));
  });
  const axis = h(
    "div",
    { className: "ticks muted", ariaHidden: "true" },
    ...[0, 20, 40, 60, 80, 100].map((tick) => h("span", {}, `${tick}%`)),
  );
  return card(
    "Confidence",
    "The chance that a match is right. Click a bar to list its matches.",
    h("div", "histogram", ...bars),
    axis,
  );
}
