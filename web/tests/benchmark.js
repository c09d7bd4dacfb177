// Times the page on a job that has succeeded: npm run bench -- 'http://127.0.0.1:8080/#/jobs/ID'

import { statSync } from "node:fs";
import { launchBrowser } from "./harness.js";

const browser = await launchBrowser();
const page = await browser.newPage();

/** The time from an action until the page has painted what `shown` looks for. */
async function time(name, act, shown, expected) {
  const start = performance.now();
  await act();
  await page.waitForFunction(shown, expected);
  console.log(`${name}: ${Math.round(performance.now() - start)} ms`);
}

const has = ([selector, text]) => document.querySelector(selector)?.textContent.includes(text);
const press = (selector) => () => page.locator(selector).last().dispatchEvent("click");
const search = (text) => () => page.fill("[type=search]", text);

await time("open", () => page.goto(process.argv[2], { waitUntil: "commit" }), has, [
  ".inspector .rings",
  "Source",
]);
console.log(await page.locator(".verdict").innerText());
await time("next page", press(".pager button"), has, [".pager", "Rows 51"]);
const name = await page.locator(".scroller a").last().textContent();
await time("draw a match", press(".scroller a"), has, [".inspector h2", name]);
await time("search that scans every row", search("no such name"), has, [".scroller", "Neither graph"]);

await page.locator(".menu summary").click();
const start = performance.now();
const [download] = await Promise.all([page.waitForEvent("download"), press("text=Matches (CSV)")()]);
const { size } = statSync(await download.path());
console.log(`download ${(size / 1e6).toFixed(1)} MB: ${Math.round(performance.now() - start)} ms`);
await browser.close();
