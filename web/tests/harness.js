// The real binary and a real browser.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const BINARY = process.env.ITERALIGN_BINARY ?? join(ROOT, "target/debug/iteralign");
/** Only a test that has already failed waits this long. */
const PATIENCE_MS = 120_000;

export function launchBrowser() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert(executablePath, "install Chromium, or set CHROMIUM to its path");
  return chromium.launch({
    executablePath,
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

/** A server and a tab for one test, which fails if the page throws, breaks its policy or calls another host. */
export async function open(test, browser, { flags = [], ...options } = {}) {
  const server = await new Server().start(...flags);
  const context = await browser.newContext({ baseURL: server.url, ...options });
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
    (url) => url.origin !== server.url,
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
  await page.goto("/");
  await page.getByRole("button", { name: "Try the example" }).click();
  await page.locator(".rings").waitFor();
  return /\/jobs\/[\w-]+/.exec(page.url())[0];
}

/** The edges of a seeded random graph in which early nodes become hubs. */
export function randomEdges(nodes, prefix, seed = 1) {
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const edge = (node) => [prefix + node, prefix + Math.floor(node * random() ** 2)];
  return Array.from({ length: 3 * (nodes - 1) }, (_, index) => edge(1 + Math.floor(index / 3)));
}
