// The API key, which is kept for this tab only.

import { ask, h } from "./dom.js";

const STORED = "iteralign-api-key";
const button = /** @type {HTMLButtonElement} */ (document.querySelector("nav button"));

/** @type {Promise<boolean> | undefined} */
let asking;

/** Shows the button for entering a key, once the server has wanted one. @param {() => unknown} then */
export function offerKey(then) {
  button.hidden = !apiKey();
  button.onclick = async () => (await prompt(null)) && then();
}

export function apiKey() {
  return sessionStorage.getItem(STORED);
}

/**
 * Resolves to whether there is a new key to try. Requests that are refused together share one prompt.
 * @param {string | null} refused The key that the server refused.
 * @param {string} reason
 */
export async function renewKey(refused, reason) {
  button.hidden = false;
  if (apiKey() !== refused) return true;
  asking ??= prompt(refused && reason).finally(() => (asking = undefined));
  return asking;
}

/** @param {string | null} reason */
async function prompt(reason) {
  const input = h("input", { type: "password", required: true, pattern: "[ -~]+", autocomplete: "off" });
  const agreed = await ask(
    "This server needs an API key",
    "Use this key",
    h("p", "muted", "Whoever runs the server can give you one. It is kept until you close this tab."),
    reason && h("p", { className: "error", role: "alert" }, reason),
    h("label", "field", "API key", input),
  );
  if (agreed) sessionStorage.setItem(STORED, input.value.trim());
  return agreed;
}
