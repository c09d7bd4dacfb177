// The node whose true partner would tell the most. The answer becomes a seed of a new job.

import { answer, get } from "../api.js";
import { action, attempt, card, fill, gauge, h } from "../dom.js";
import { plural } from "../format.js";
import { drawPair, loadPair } from "./pair.js";

const MOST_QUESTIONS = 50;
const MOST_CHOICES = 6;

/** Resolves to null if there is nothing to ask. @param {string} id @param {AbortSignal} signal */
export async function question(id, signal) {
  /** @type {Page<Schemas["Question"]>} */
  const { items } = await get(`jobs/${id}/questions`, { limit: MOST_QUESTIONS }, signal);
  if (!items.length) return null;
  const body = h("div", "question");
  const show = async (/** @type {number} */ index) => {
    const asked = /** @type {Schemas["Question"]} */ (items[index]);
    const skip = action("I don't know: next question", body, async () => {
      await show((index + 1) % items.length);
      body.querySelector("input")?.focus({ preventScroll: true });
    });
    fill(body, ...(await ask(id, asked, items.length > 1 && skip, signal)));
  };
  await show(0);
  return card("Settle the doubt", "Your answer becomes a seed, and the job runs again with it.", body);
}

/** @param {string} id @param {Schemas["Question"]} asked @param {Child} skip @param {AbortSignal} signal */
async function ask(id, { source, settles }, skip, signal) {
  const first = await loadPair(id, source, null, signal);
  const drawing = h("div", "stack", ...drawPair(first));
  const side = h("div", "stack");
  let [chosen, shown] = ["", new AbortController()];

  const choose = (/** @type {string} */ target) => {
    shown.abort();
    [chosen, shown] = [target, new AbortController()];
    const current = AbortSignal.any([signal, shown.signal]);
    if (target)
      void attempt(side, async () => fill(drawing, ...drawPair(await loadPair(id, source, target, current))));
  };
  const other = h("input", { placeholder: "Or the name of another node", ariaLabel: "Another node" });
  const choices = first.candidates.slice(0, MOST_CHOICES).map(({ target, score }) => {
    const radio = h("input", { type: "radio", name: "partner" });
    radio.onchange = () => {
      other.value = "";
      choose(target);
    };
    return h("label", "choice", radio, h("bdi", {}, target), gauge(score));
  });
  other.oninput = () => {
    for (const radio of side.querySelectorAll("input")) radio.checked = false;
    chosen = other.value.trim();
  };
  other.onchange = () => choose(other.value.trim());
  // No choice is made in advance: a guess that is confirmed by a stray click would count as certain.
  const confirm = async () => {
    if (!chosen) throw new Error("Choose its partner first.");
    await answer(id, source, chosen, signal);
  };
  fill(
    side,
    h("h3", {}, "Which node of the target is ", h("bdi", {}, source), "?"),
    settles > 0 &&
      h("p", "muted", `The answer would settle about ${plural(settles, "other match", "other matches")}.`),
    h("div", { role: "radiogroup", ariaLabel: "Candidates" }, ...choices),
    other,
    h(
      "p",
      "muted",
      "Choose by what you know of the node. The drawing keeps the other matches as they are, so it favours the present partner even where a mirror image fits as well.",
    ),
    h("div", "row", action("Align again", side, confirm, "primary"), skip),
  );
  return [side, drawing];
}
