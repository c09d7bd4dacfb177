// The real binary and a real browser.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { createServer, request } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const BINARY = process.env.ITERALIGN_BINARY ?? join(ROOT, "target/debug/iteralign");
/** Only a test that has already failed waits this long. */
export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 120_000);

/** The program that `variable` names, or else the first of `names` on PATH. */
export function findProgram(variable, ...names) {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
    names.map((name) => join(folder, name)),
  );
  const path = process.env[variable] ?? onPath.find(existsSync);
  assert(path, `install ${names[0]}, or set ${variable} to its path`);
  return path;
}

export function launchBrowser() {
  return chromium.launch({
    executablePath: findProgram("CHROMIUM", "chromium"),
    chromiumSandbox: process.getuid?.() !== 0,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  });
}

export class Server {
  folder = mkdtempSync(join(tmpdir(), "iteralign-page-"));

  /** Started again, it keeps its address and its database. */
  async start(...flags) {
    const listen = this.url ? new URL(this.url).host : "127.0.0.1:0";
    const database = `sqlite://${join(this.folder, "test.db")}`;
    this.process = spawn(
      BINARY,
      ["serve", "--listen", listen, "--database", database, "--log", "error", ...flags],
      { stdio: ["ignore", "pipe", "inherit"] },
    );
    this.exited = once(this.process, "exit");
    for await (const line of createInterface(this.process.stdout)) {
      this.url = line.replace("Listening on ", "");
      return this;
    }
    throw new Error("the server did not start");
  }

  async kill() {
    this.process.kill("SIGKILL");
    await this.exited;
  }

  async remove() {
    await this.kill();
    rmSync(this.folder, { recursive: true });
  }

  async get(path) {
    return (await fetch(this.url + path)).json();
  }

  /** Submits a job, and gives its path. */
  async submit(request) {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(`${this.url}/jobs`, {
      method: "POST",
      headers,
      body: JSON.stringify(request),
    });
    const job = await response.json();
    assert(response.ok, job.detail);
    return `/jobs/${job.id}`;
  }
}

/** A proxy that has the server under `prefix` and nothing anywhere else. Gives its origin. */
async function proxy(test, server, prefix) {
  const front = createServer((incoming, outgoing) => {
    if (!incoming.url.startsWith(`${prefix}/`)) return outgoing.writeHead(404).end();
    const { method, headers } = incoming;
    const passed = request(server.url + incoming.url.slice(prefix.length), { method, headers }, (response) =>
      response.pipe(outgoing.writeHead(response.statusCode, response.headers)),
    );
    incoming.pipe(passed.on("error", () => outgoing.destroy()));
  });
  await once(front.listen(0, "127.0.0.1"), "listening");
  test.after(() => front.close().closeAllConnections());
  return `http://127.0.0.1:${front.address().port}`;
}

/** A server and a tab for one test, which fails if the page throws, breaks its policy or calls another host. */
export async function open(test, browser, { flags = [], prefix, ...options } = {}) {
  const server = await new Server().start(...flags);
  const baseURL = prefix ? `${await proxy(test, server, prefix)}${prefix}/` : `${server.url}/`;
  const context = await browser.newContext({ baseURL, ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  const rate = Number(process.env.SLOWDOWN ?? 1);
  if (rate > 1) await (await context.newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => {
    if (message.type() === "error" && !message.text().startsWith("Failed to load resource"))
      faults.push(message.text());
  });
  await context.route(
    (url) => !url.href.startsWith(baseURL),
    (route) => {
      faults.push(route.request().url());
      return route.abort();
    },
  );
  test.after(async () => {
    await context.close();
    await server.remove();
    assert.deepEqual(faults, []);
  });
  return { server, page };
}

export async function runExample(page) {
  await page.goto("./");
  return nextJob(page, () => click(page, "Try the example"));
}

/** The edges of a seeded random graph in which early nodes become hubs. */
export function randomEdges(nodes, prefix, seed = 1) {
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const edge = (node) => [prefix + node, prefix + Math.floor(node * random() ** 2)];
  return Array.from({ length: 3 * (nodes - 1) }, (_, index) => edge(1 + Math.floor(index / 3)));
}

/** Two graphs whose halves, `L` and `R` or `l` and `r`, are wired alike. Each misses a few edges. */
export function mirroredGraphs() {
  const halves = (left, right) => [
    ...randomEdges(50, left),
    ...randomEdges(50, right),
    [`${left}0`, `${right}0`],
  ];
  const missing = (edges, period) => ({ edges: edges.filter((_, row) => row % period !== 5) });
  return { source: missing(halves("L", "R"), 37), target: missing(halves("l", "r"), 41) };
}

export const csv = (text, name = "file.csv") => ({ name, mimeType: "text/csv", buffer: Buffer.from(text) });
export const click = (place, name) => place.getByRole("button", { name, exact: true }).click();
export const heading = (page, name) => page.getByRole("heading", { name }).waitFor();
export const shownJob = (page) => /\/jobs\/[\w-]+/.exec(page.url())[0];

/** Does something that starts a job, and gives the job's path once its result is on show. */
export async function nextJob(page, act) {
  const before = page.url().match(/jobs\/[\w-]+/)?.[0] ?? "nothing";
  await act();
  await page.waitForURL((url) => url.hash.startsWith("#/jobs/") && !url.hash.includes(before));
  await page.locator(".inspector .rings").waitFor();
  return shownJob(page);
}
