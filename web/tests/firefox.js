// One pass in Firefox. Playwright needs its own build of Firefox, so Puppeteer drives the installed one.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { PATIENCE_MS, Server, findProgram, randomEdges } from "./harness.js";

test("Firefox corrects a file, reads the result and runs it again", async (t) => {
  const server = await new Server().start();
  t.after(() => server.remove());
  const executablePath = findProgram("FIREFOX", "firefox", "firefox-esr");
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, timeout: PATIENCE_MS });
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  const see = (text) => page.waitForFunction((text) => document.body.innerText.includes(text), {}, text);
  const press = (label) =>
    page.locator(`::-p-xpath(//main//*[(self::a or self::button) and .="${label}"])`).click();
  const write = (side, ...more) => {
    const path = join(server.folder, `${side}.csv`);
    writeFileSync(path, ["source,target", ...more, ...randomEdges(200, side)].join("\n"));
    return path;
  };
  const choose = async (side, path) => (await page.waitForSelector(`[name=${side}]`)).uploadFile(path);

  await page.goto(server.url);
  await choose("source", write("source", "source1,source2", "short"));
  await choose("target", write("target"));
  await press("Align");
  await page.waitForSelector(".fault");
  const corrected = write("source");
  await press("Align");
  await see("Choose it again");
  await choose("source", corrected);
  await press("Align");
  await see("The graphs align well");
  for (const drawn of [".inspector .edge", ".group", ".step"]) await page.waitForSelector(drawn);

  await page.locator("[type=search]").fill("target17");
  await page.keyboard.press("Enter");
  await see("source17 → target17");
  await press("This pair is right: align again");
  await see("The matches include 1 seed");
  await press("Run again");
  await page.locator("[name=name]").fill("Third run");
  await press("Run again");
  await see("Third run");
  assert.deepEqual(faults, []);
});
