// Seeing why a result is as it is, and settling its doubts.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { click, heading, launchBrowser, mirroredGraphs, nextJob, open, randomEdges } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

const region = (page, name) => page.getByRole("region", { name });
const graphs = () => ({ source: { edges: randomEdges(100, "a") }, target: { edges: randomEdges(100, "b") } });

test("one answer settles a mirror image", async (t) => {
  const { page, server } = await open(t, browser);
  const job = await server.submit(mirroredGraphs());
  await page.goto(`/#${job}`);
  await heading(page, "Do not rely on this alignment");
  await region(page, "Ambiguities").getByText("100 matches could be otherwise").waitFor();
  const [{ source, target }] = (await server.get(`${job}/questions`)).items;
  const card = region(page, "Settle the doubt");
  await heading(card, `Which node of the target is ${source}?`);
  await click(card, "Align again");
  await card.getByText("Choose its partner first").waitFor();

  const other = (target[0] === "l" ? "r" : "l") + target.slice(1);
  await card.getByRole("radio", { name: other }).check();
  await card
    .locator("figure")
    .last()
    .locator(".node title")
    .first()
    .getByText(`${other}:`)
    .waitFor({ state: "attached" });
  const settled = await nextJob(page, () => click(card, "Align again"));
  await heading(page, "The graphs align well");
  const { items } = await server.get(`${settled}/matches`);
  assert.equal(items.length, 100);
  assert(items.every((match) => (match.source[0] === source[0]) === (match.target[0] === other[0])));
});

test("a suspect seed leads to its better partner, which replaces it", async (t) => {
  const { page, server } = await open(t, browser);
  await page.goto(`/#${await server.submit({ ...graphs(), seeds: [["a3", "b90"]] })}`);
  await click(region(page, "Suspect seeds"), "b3");
  await heading(page, "a3 → b3");
  const corrected = await nextJob(page, () => click(page, "This pair is right: align again"));
  const { summary, tables } = await server.get(corrected);
  assert.deepEqual([summary.edge_correctness, tables], [1, { seeds: 1 }]);
});

test("seeds that fit no edges get no green verdict, and warnings show", async (t) => {
  const { page, server } = await open(t, browser);
  const source = { edges: randomEdges(400, "n").map((edge, row) => [...edge, row]) };
  const target = {
    edges: randomEdges(400, "").map((edge) => edge.map((node) => `n${(node * 7 + 200) % 400}`)),
  };
  const job = await server.submit({ source, target, seed_equal_names: true });
  await page.goto(`/#${job}`);
  await page.locator(".verdict.poor").waitFor();
  const { warnings } = await server.get(job);
  assert(warnings.length > 0);
  assert.deepEqual(await region(page, "Warnings").getByRole("listitem").allTextContents(), warnings);
});

test("a match shows what carries it, beside its rival", async (t) => {
  const { page, server } = await open(t, browser);
  const features = (prefix) => Array.from({ length: 100 }, (_, node) => [prefix + node, `team ${node % 7}`]);
  const job = await server.submit({
    ...graphs(),
    source_features: features("a"),
    target_features: features("b"),
  });
  await page.goto(`/#${job}?node=a5&with=b6`);
  await page.getByText("As if matched").waitFor();
  const { support, rival } = await server.get(`${job}/neighbourhood?source=a5&target=b6&limit=24`);
  const cells = (name) =>
    page.locator(".reasons").getByRole("row", { name }).getByRole("cell").allTextContents();
  assert.equal(rival.target, "b5");
  assert.deepEqual((await cells("in common")).slice(1).map(Number), [
    support.shared_neighbours,
    rival.shared_neighbours,
  ]);
  assert.deepEqual((await cells("team 5")).slice(1), ["team 6", "team 5 (same)"]);
  assert(
    (await cells("only this pair"))[2].includes(`${rival.decisive[0].source} → ${rival.decisive[0].target}`),
  );
  await click(page, "Back to its match");
  await heading(page, "a5 → b5");
});

test("the learned types and the worth of the evidence show", async (t) => {
  const { page, server } = await open(t, browser);
  const typed = (prefix, ...types) => ({
    edges: randomEdges(100, prefix).map(([source, target], row) => ({
      source,
      target,
      type: types[row % 2],
    })),
  });
  const job = await server.submit({
    source: typed("a", "likes", "owes"),
    target: typed("b", "mag", "schuldet"),
  });
  await page.goto(`/#${job}`);
  await region(page, "Edge types").getByRole("row", { name: "owes schuldet" }).waitFor();
  const { evidence } = (await server.get(job)).summary;
  const bits = evidence.find(({ name }) => name === "edge_types").bits_per_match.toFixed(2);
  await region(page, "Evidence")
    .getByRole("row", { name: `Edge types ${bits}` })
    .waitFor();
});
