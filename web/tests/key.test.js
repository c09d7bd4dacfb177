// A server that needs an API key.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchBrowser, open } from "./harness.js";

const KEY = "a-key-for-the-tests-of-the-page";
const browser = await launchBrowser();
after(() => browser.close());

test("the page asks for the key until it is right, and then uses it everywhere", async (t) => {
  const { page } = await open(t, browser, { flags: ["--api-keys", KEY] });
  const enter = async (key) => {
    await page.getByLabel("API key", { exact: true }).fill(key);
    await page.keyboard.press("Enter");
  };
  const urls = [];
  page.on("request", (request) => urls.push(request.url()));
  await page.goto("/");
  await page.getByRole("button", { name: "Try the example" }).click();
  await page.getByRole("button", { name: "Not now" }).click();
  await page.getByRole("alert").getByText("needs an API key").waitFor();

  await page.getByRole("button", { name: "Key" }).click();
  await enter("a-mistyped-key");
  await page.getByRole("dialog").waitFor({ state: "hidden" });
  await page.getByRole("button", { name: "Try the example" }).click();
  await page.getByRole("dialog").getByRole("alert").waitFor();
  await enter(KEY);
  await page.locator(".inspector .rings").waitFor();

  await page.reload();
  await page.locator(".step").first().waitFor();
  await page.locator(".menu summary").click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByText("Matches (CSV)").click(),
  ]);
  assert.equal(download.suggestedFilename(), "matches.csv");
  assert(![page.url(), ...urls].some((url) => url.includes(KEY)));
});
