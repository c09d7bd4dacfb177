// Starting, following and stopping jobs.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { ROOT, click, csv as file, heading, launchBrowser, open, randomEdges } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

const example = (name) => readFileSync(join(ROOT, "examples", name), "utf8");
const graphs = (nodes) => ({
  source: { edges: randomEdges(nodes, "a") },
  target: { edges: randomEdges(nodes, "b") },
});

test("two files are dropped in together, with seeds and truth", async (t) => {
  const { page, server } = await open(t, browser);
  await page.goto("/");
  const dataTransfer = await page.evaluateHandle(
    (texts) => {
      const transfer = new DataTransfer();
      texts.forEach((text, index) => transfer.items.add(new File([text], `<i>${index}.csv`)));
      return transfer;
    },
    [example("source.csv"), example("target.csv")],
  );
  await page.dispatchEvent(".drop", "drop", { dataTransfer });
  await page.getByText("Seeds, truth and other options").click();
  // A pair that the graphs alone would never give shows that the seeds arrived.
  await page.setInputFiles("[name=seeds]", file("Ada Cove,icy_yak\n"));
  await page.setInputFiles("[name=truth]", file(example("truth.csv")));
  await click(page, "Align");
  await page.getByRole("heading", { name: "<i>0.csv → <i>1.csv" }).waitFor();
  await page.getByText("Hits@1").waitFor();
  await page.locator(".scroller").getByRole("row", { name: "Ada Cove icy_yak" }).waitFor();
  assert.equal((await server.get("/jobs")).items.length, 1);
});

test("a refusal shows the server's message, at the field that caused it", async (t) => {
  const { page } = await open(t, browser);
  await page.goto("/");
  for (const side of ["source", "target"])
    await page.setInputFiles(`[name=${side}]`, file(example(`${side}.csv`)));
  await page.setInputFiles("[name=seeds]", file("Ada Cove,icy_yak\nNobody,shy_crow\n"));
  const answer = page.waitForResponse(/\/jobs$/);
  await click(page, "Align");
  const shown = await page.locator(".field:has([name=seeds])").getByRole("alert").textContent();
  assert.equal(`seeds: ${shown}`.toLowerCase(), (await (await answer).json()).detail.toLowerCase());
  assert.equal(await page.locator(":focus").getAttribute("name"), "seeds");
  await click(page, "Clear Seeds");
  await click(page, "Align");
  await page.getByText("The graphs align well").waitFor();

  await page.goto("/#/jobs/01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b");
  assert.match(await page.getByRole("alert").textContent(), /job/);
});

test("a running job converges on screen, and can be cancelled", async (t) => {
  const { page, server } = await open(t, browser);
  const job = await server.submit({ ...graphs(15_000), method: "fast", batch: 1 });
  await page.goto(`/#${job}`);
  await page.locator(".step").nth(2).waitFor();
  const before = await page.locator(".chart svg").getAttribute("aria-label");
  await page.locator(`.chart svg:not([aria-label="${before}"])`).waitFor();
  await page.getByRole("progressbar").waitFor();
  await click(page, "Cancel");
  await page.getByText("The job was cancelled").waitFor();
  assert.equal((await server.get(job)).status, "cancelled");
});

test("the page picks a job up again after the server restarts", async (t) => {
  const { page, server } = await open(t, browser, { flags: ["--workers", "0"] });
  await page.goto(`/#${await server.submit(graphs(100))}`);
  await page.getByText("Waiting for a worker").waitFor();
  await server.kill();
  await page.getByText("Reconnecting").waitFor();
  await server.start();
  await page.getByText("The graphs align well").waitFor();
});

test("the list cancels and deletes, and asks before deleting", async (t) => {
  const { page, server } = await open(t, browser, { flags: ["--workers", "0"] });
  const job = await server.submit(graphs(10));
  await page.goto("/#/jobs");
  await click(page, "Cancel");
  await page.getByText("cancelled").waitFor();
  await click(page, "Delete");
  await page
    .getByRole("dialog")
    .getByText(`job ${job.slice(-6)}`)
    .waitFor();
  await click(page.getByRole("dialog"), "Not now");
  assert.equal((await server.get(job)).status, "cancelled");
  await click(page.locator(".jobs"), "Delete");
  await click(page.getByRole("dialog"), "Delete");
  await page.getByText("No jobs yet").waitFor();
  assert.equal((await server.get(job)).code, "not_found");
});

test("a slow refresh of the list does not undo a click", async (t) => {
  const { page, server } = await open(t, browser, { flags: ["--workers", "0"] });
  for (let job = 0; job < 16; job++) await server.submit(graphs(10));
  await page.goto("/#/jobs");
  await page.getByText("Rows 1–15").waitFor();
  const refresh = await new Promise((resolve) => page.route(/jobs\?limit=15$/, resolve, { times: 1 }));
  await click(page, "Next");
  await refresh.continue();
  // The second of these can only be a refresh that began after the slow one had ended.
  for (let loads = 0; loads < 2; loads++) await page.waitForResponse(/cursor=/);
  await page.getByText("Rows 16–16").waitFor();
});

test("the spec's browser works offline, and calls the server under a prefix", async (t) => {
  const { page, server } = await open(t, browser, { prefix: "/tools/align" });
  await page.goto("./");
  await page.getByRole("link", { name: "API" }).click();
  const health = page.locator(".opblock", { hasText: "/healthz" });
  await health.locator(".opblock-summary-control").click();
  const operations = Object.values((await server.get("/openapi.json")).paths).flatMap(Object.keys);
  assert.equal(await page.locator(".opblock").count(), operations.length);
  await click(health, "Try it out");
  await click(health, "Execute");
  await health.locator(".live-responses-table").getByText('"ok"').waitFor();

  const submit = page.locator(".opblock", { hasText: "Submit a job" });
  await submit.locator(".opblock-summary-control").click();
  await click(submit, "Try it out");
  const execute = async () => {
    const [response] = await Promise.all([page.waitForResponse(/\/jobs$/), click(submit, "Execute")]);
    assert(response.ok(), await response.text());
  };
  await execute();
  await submit.getByLabel("Request content type").selectOption("multipart/form-data");
  for (const side of ["source", "target"])
    await submit
      .locator(`[data-property-name=${side}] [type=file]`)
      .setInputFiles(file(example(`${side}.csv`)));
  await execute();

  assert.equal(await page.title(), "API · iteralign");
  await page.getByRole("link", { name: "Back to iteralign" }).click();
  await heading(page, "Which node is which?");
});

test("the list shows a job from elsewhere, and Back returns to its page", async (t) => {
  const { page, server } = await open(t, browser, { flags: ["--workers", "0"] });
  await page.goto("/#/jobs");
  await page.getByText("No jobs yet").waitFor();
  for (let job = 0; job < 16; job++) await server.submit({ ...graphs(10), name: `run ${job}` });
  await page.getByRole("link", { name: "run 15" }).waitFor();
  await click(page, "Next");
  await page.getByRole("link", { name: "run 0" }).click();
  await heading(page, "run 0");
  await page.goBack();
  await page.getByText("Rows 16–16").waitFor();
});

test("a row that is clicked while the server is down shows once it is back", async (t) => {
  const { page, server } = await open(t, browser);
  await page.goto(`/#${await server.submit(graphs(100))}`);
  await page.locator(".inspector .rings").waitFor();
  await server.kill();
  await page.getByRole("link", { name: "a20", exact: true }).click();
  await page.locator(".offline").waitFor();
  await server.start();
  await heading(page, "a20 → b20");
  await page.locator(".offline").waitFor({ state: "hidden" });
});
