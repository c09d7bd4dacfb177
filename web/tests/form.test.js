// Getting past a refusal, and running a job again.

import assert from "node:assert/strict";
import { utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { click, csv, heading, launchBrowser, nextJob, open, randomEdges, runExample } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

const plain = (prefix) => ["source,target", ...randomEdges(80, prefix)].join("\n");
const fault = (page) => page.locator(".field:has([aria-invalid]) .fault");

test("an ambiguous file beside an ordinary one gets its own columns", async (t) => {
  const { page, server } = await open(t, browser);
  const rows = randomEdges(80, "a").map(([mentor, pupil], row) => [1990 + row, mentor, pupil, `s${row % 3}`]);
  await page.goto("/");
  await page.setInputFiles("[name=source]", csv(plain("b")));
  await page.setInputFiles("[name=target]", csv(["year,mentor,pupil,school", ...rows].join("\n")));
  await click(page, "Align");
  assert.match(await fault(page).textContent(), /“Column of an edge's start”/);
  assert.doesNotMatch(await fault(page).textContent(), /_column/);
  assert.equal(await page.locator(":focus").getAttribute("name"), "target.source_column");
  await page.keyboard.type("mentor");
  await page.keyboard.press("Tab");
  await page.keyboard.type("pupil");
  const job = await nextJob(page, () => page.keyboard.press("Enter"));
  assert.equal((await server.get(job)).summary.edge_correctness, 1);
});

test("a file that was corrected on disk is asked for again", async (t) => {
  const { page, server } = await open(t, browser);
  const path = join(server.folder, "a.csv");
  writeFileSync(path, `${plain("a")}\nshort\na1,a7`);
  utimesSync(path, 1e9, 1e9);
  await page.goto("/");
  await page.setInputFiles("[name=source]", path);
  await page.setInputFiles("[name=target]", csv(plain("b")));
  await click(page, "Align");
  await fault(page).getByText("line 239").waitFor();
  writeFileSync(path, plain("a"));
  await click(page, "Align");
  await fault(page).getByText("Choose it again").waitFor();
  await page.setInputFiles("[name=source]", path);
  await nextJob(page, () => click(page, "Align"));
});

test("a wrong option is marked, in view and in plain words", async (t) => {
  const { page } = await open(t, browser, { viewport: { width: 360, height: 640 } });
  await page.goto("/");
  await click(page, "Align");
  assert.equal(await fault(page).textContent(), "Choose a file.");
  for (const side of ["source", "target"]) await page.setInputFiles(`[name=${side}]`, csv(plain(side)));
  await page.getByText("Seeds, truth and other options").click();
  await page.getByLabel("Time limit in seconds").fill("soon");
  await click(page, "Align");
  assert.equal(await fault(page).textContent(), "This must be a number");
  const { y } = await page.getByLabel("Time limit in seconds").boundingBox();
  assert(y > 0 && y < 600, `the field is at ${y}`);
});

test("three dropped files are not taken for two", async (t) => {
  const { page } = await open(t, browser);
  await page.goto("/");
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    for (const name of "abc") transfer.items.add(new File(["a,b"], name));
    return transfer;
  });
  await page.dispatchEvent(".drop", "drop", { dataTransfer });
  await fault(page).getByText("3 files were dropped").waitFor();
  assert.equal(await page.locator(".drop.filled").count(), 0);
});

test("a job runs again with seeds, other options and no upload, under a prefix", async (t) => {
  const { page, server } = await open(t, browser, { prefix: "/tools/align" });
  const again = (change) =>
    nextJob(page, async () => {
      await page.getByRole("link", { name: "Run again" }).click();
      await change();
      await click(page, "Run again");
    }).then((job) => server.get(job));
  const first = await server.get(await runExample(page));
  const { items } = await server.get(`/jobs/${first.id}/matches?min_confidence=0.99&limit=100`);

  const second = await again(async () => {
    await page.getByLabel("Random seed").fill("7");
    await page.getByLabel("Time limit in seconds").fill("500");
    await page.setInputFiles(
      "[name=seeds]",
      csv(items.map(({ source, target }) => [source, target]).join("\n")),
    );
  });
  assert.deepEqual([second.based_on, second.source, second.options.random_seed], [first.id, first.source, 7]);
  await page.getByText("The matches include 100 seeds").waitFor();
  const hits = parseFloat(await page.locator('dt:text-is("Hits@1") + dd').textContent());
  assert(Math.abs(hits - 100 * second.evaluation.without_seeds.hits_at_1) < 0.06);

  const third = await again(async () => {
    assert.equal(await page.getByLabel("Random seed").inputValue(), "7");
    await page.getByLabel("Time limit in seconds").fill("");
    await page.getByLabel("Method").selectOption("fast");
    await page.getByLabel("Leave them out").check();
  });
  assert.deepEqual([third.options.method, third.tables], ["fast", { seeds: 100 }]);
  assert.deepEqual([second.options.time_limit_seconds, third.options.time_limit_seconds], [500, undefined]);
  assert.equal((await server.get("/graphs")).items.length, 2);
  await page.getByRole("link", { name: "Earlier run" }).click();
  await page.getByText(`job ${second.id.slice(-6)}`).waitFor();
  await heading(page, "The graphs align well");
});
