// Reading a result.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, test } from "node:test";
import { click, heading, launchBrowser, open, randomEdges, runExample } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

const headingSurvivesReload = async (page, name) => {
  await heading(page, name);
  await page.reload();
  await heading(page, name);
};
const rows = (page, number) =>
  page.waitForFunction((number) => document.querySelectorAll("tr.selectable").length === number, number);
const sources = (page) => page.locator(".scroller a").allTextContents();

test("the example takes one click, and shows the server's figures", async (t) => {
  const { page, server } = await open(t, browser);
  const job = await runExample(page);
  const { summary, evaluation, progress } = await server.get(job);
  await heading(page, "The graphs align well");
  const shown = async (name) => parseFloat(await page.locator(`dt:text-is("${name}") + dd`).textContent());
  assert.equal(await shown("Matched"), summary.matched);
  assert(Math.abs((await shown("ICS")) - 100 * summary.ics) < 0.06);
  assert(Math.abs((await shown("Hits@1")) - 100 * evaluation.hits_at_1) < 0.06);
  await page
    .getByRole("img", { name: `${summary.matched} nodes matched after ${progress.iteration} iterations` })
    .waitFor();
  assert.equal(await page.locator(".step").count(), progress.iteration);
  assert.match(await page.locator(".reading").first().textContent(), /299 nodes · 890 edges.*commas/);
});

test("the table pages and searches, and each bar of the histogram lists its own matches", async (t) => {
  const { page, server } = await open(t, browser);
  const job = await runExample(page);
  const { items } = await server.get(`${job}/matches?limit=1000`);
  const names = (matches) => matches.map((match) => match.source);
  await click(page, "Next");
  await page.getByText("Rows 51–100").waitFor();
  await page.reload();
  await page.getByText("Rows 51–100").waitFor();
  assert.deepEqual(await sources(page), names(items.slice(50, 100)));

  const otters = items.filter((match) => match.target.includes("otter"));
  await page.getByRole("searchbox").fill("OTTER");
  await rows(page, otters.length);
  assert.deepEqual(await sources(page), names(otters));
  await page.getByRole("searchbox").fill("");
  await rows(page, 50);

  const bins = (await server.get(job)).summary.confidence_histogram;
  for (const [bin, matches] of bins.entries()) {
    if (!matches) continue;
    const answer = page.waitForResponse(/\/matches/);
    await page.locator(".histogram button").nth(bin).click();
    await answer;
    await rows(page, Math.min(matches, 50));
  }
  await page.getByRole("combobox").selectOption("unmatched");
  await rows(page, (await server.get(`${job}/unmatched?graph=source`)).items.length);
  await page.locator(".scroller a").first().click();
  await heading(page, `${(await sources(page))[0]} has no partner`);
});

test("a match shows its edges, twins and candidates, and its link survives a reload", async (t) => {
  const { page, server } = await open(t, browser);
  const job = await runExample(page);
  const matched = (await server.get(`${job}/matches?limit=1000`)).items.map((match) => match.source);
  const twin = (await server.get(`${job}/interchangeable`)).items.find(({ node }) =>
    matched.includes(node),
  ).node;
  const around = await server.get(`${job}/neighbourhood?source=${encodeURIComponent(twin)}`);
  await page.getByRole("searchbox").fill(twin);
  await rows(page, 1);
  await page.locator("tr.selectable").click();
  await headingSurvivesReload(page, `${twin} → ${around.target.nodes[0].name}`);
  assert.equal(await page.getByRole("searchbox").inputValue(), twin);
  await page.getByText(`Structure cannot tell ${twin} from ${around.source.interchangeable[0]}`).waitFor();
  assert.deepEqual(
    await page.locator(".candidates li > :first-child").allTextContents(),
    around.candidates.slice(1).map(({ target }) => target),
  );

  const changed = (await server.get(`${job}/diff?graph=source`)).items.find((edge) => edge.from_partner).from;
  const query = encodeURIComponent(changed);
  const { source, target } = await server.get(`${job}/neighbourhood?source=${query}&limit=24`);
  await page.goto(`/#${job}?node=${query}`);
  await heading(page, changed);
  for (const [index, { edges }] of [source, target].entries()) {
    const drawn = (kind) => page.locator(".inspector figure").nth(index).locator(`.edge.${kind}`).count();
    const conserved = edges.filter((edge) => edge.conserved).length;
    assert.deepEqual(
      [await drawn("conserved"), await drawn("differing")],
      [conserved, edges.length - conserved],
    );
  }
});

test("the keyboard alone runs the example and walks through matches", async (t) => {
  const { page } = await open(t, browser);
  const tabTo = async (selector) => {
    for (let presses = 0; !(await page.locator(`${selector}:focus`).count()); presses++) {
      assert(presses < 25, `Tab does not reach ${selector}`);
      await page.keyboard.press("Tab");
    }
  };
  await page.goto("/");
  await tabTo("button:text('Try the example')");
  await page.keyboard.press("Enter");
  await page.locator(".inspector .rings").waitFor();
  await tabTo(".scroller a");
  await page.keyboard.press("ArrowDown");
  await heading(page, (await sources(page))[1]);
  await tabTo(".node");
  const neighbour = (await page.locator(".node:focus title").textContent()).split(":")[0];
  await page.keyboard.press("Enter");
  await heading(page, neighbour);
});

test("every download is the server's file", async (t) => {
  const { page, server } = await open(t, browser);
  const job = await runExample(page);
  const lists = "matches candidates unmatched interchangeable diff questions ambiguities suspect_seeds types";
  const paths = lists.split(" ").map((list) => `/${list}?format=csv`);
  for (const [index, path] of ["/matches?format=xlsx", ...paths, "/graph?format=graphml", ""].entries()) {
    await page.locator(".menu summary").click();
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.locator(".menu button").nth(index).click(),
    ]);
    const served = await fetch(server.url + job + path);
    assert.deepEqual(await readFile(await download.path()), Buffer.from(await served.arrayBuffer()));
  }
});

test("a search says where a hidden name is, and Enter selects an exact hit", async (t) => {
  const { page, server } = await open(t, browser);
  const job = await runExample(page);
  const [sure] = (await server.get(`${job}/matches?min_confidence=0.95&limit=100`)).items.slice(-1);
  const [alone] = (await server.get(`${job}/unmatched`)).items;
  const [search, menu] = [page.getByRole("searchbox"), page.getByRole("combobox")];
  await menu.focus();
  for (const value of ["90-100", "0-90", "unmatched"]) {
    await page.keyboard.press("ArrowDown");
    await page.waitForURL(new RegExp(value));
    assert.equal(await menu.inputValue(), value);
  }
  await search.fill(` ${alone.node} `);
  await rows(page, 1);
  assert.equal(await menu.inputValue(), "unmatched");

  await menu.selectOption("0-90");
  await page.getByText("This name has no partner").waitFor();
  await search.fill(sure.target);
  await page.getByText("The filter hides this name").waitFor();
  await click(page, "Show all matches");
  await rows(page, 1);
  await search.press("Enter");
  await heading(page, `${sure.source} → ${sure.target}`);
  await search.fill("nobody at all");
  await page.getByText("Neither graph has this name").waitFor();
});

test("the drawing of the whole alignment counts every node, and leads to a match", async (t) => {
  const { page, server } = await open(t, browser);
  const job = await runExample(page);
  const [{ summary }, { groups }] = [await server.get(job), await server.get(`${job}/overview`)];
  const only = `${299 - summary.matched} only in the source, ${301 - summary.matched} only in the target`;
  await page
    .getByText(`Nodes: ${summary.matched} in both, ${only}. Edges: ${summary.conserved_edges} in both`)
    .waitFor();
  assert.equal(await page.locator(".group").count(), groups.length);
  const index = groups.findIndex((group) => group.most_changed);
  await page.locator(".group").nth(index).press("Enter");
  await heading(page, groups[index].most_changed);
});

test("unrelated graphs get a warning and the server's advice", async (t) => {
  const { page, server } = await open(t, browser);
  const job = await server.submit({
    source: { edges: randomEdges(150, "a", 1) },
    target: { edges: randomEdges(150, "b", 2) },
  });
  await page.goto(`/#${job}`);
  await heading(page, "Do not rely on this alignment");
  await page.getByText((await server.get(job)).summary.advice).waitFor();
});

test("the chart is not drawn while it has no room, and comes back", async (t) => {
  const { page } = await open(t, browser);
  await runExample(page);
  await page.locator(".step").first().waitFor();
  for (const display of ["none", ""]) {
    const narrowest = await page.locator(".chart").evaluate(async (chart, display) => {
      chart.style.display = display;
      for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
      return Math.min(...Array.from(chart.querySelectorAll("rect"), (bar) => +bar.getAttribute("width")));
    }, display);
    assert(narrowest > 0 && narrowest < Infinity, `a bar is ${narrowest} wide`);
  }
});

test("names stay text, and long ones fit a phone", async (t) => {
  const { page, server } = await open(t, browser, { viewport: { width: 360, height: 740 } });
  const names = ["<b>bold</b>", "a&b=c?d#e %2F+", "\"quoted\" 'name'", "名前 🙂", "long".repeat(100)];
  const edges = [
    [0, 1],
    [1, 2],
    [2, 0],
    [2, 3],
    [3, 4],
  ].map((ends) => ends.map((end) => names[end]));
  const job = await server.submit({ source: { edges }, target: { edges }, seed_equal_names: true });
  const fits = async () => assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await page.goto(`/#${job}`);
  await rows(page, names.length);
  for (const name of names) {
    await page.locator(".scroller").getByRole("link", { name }).click();
    await headingSurvivesReload(page, `${name} → ${name}`);
    assert.equal(await page.locator("main b").count(), 0);
    await fits();
  }
  const clipped = (cells) => cells.filter((cell) => cell.scrollWidth > cell.clientWidth).length;
  assert.equal(await page.locator("td").evaluateAll(clipped), 0);
  for (const link of ["Jobs", "Align"]) {
    await page.getByRole("link", { name: link, exact: true }).click();
    await page.locator(".jobs li, .drop").first().waitFor();
    await fits();
  }
});

test("names that are written from right to left keep the source on the left", async (t) => {
  const { page, server } = await open(t, browser);
  const graph = (...names) => ({ edges: [names] });
  const job = await server.submit({ source: graph("אב", "גד"), target: graph("הו", "זח") });
  await page.goto(`/#${job}`);
  await page.locator(".inspector h2").waitFor();
  const [source, target] = await page
    .locator(".inspector h2 bdi")
    .evaluateAll((names) => names.map((name) => name.offsetLeft));
  assert(source < target);
});
