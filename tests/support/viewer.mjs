// Reports to open, and a reader's hands on their graphs.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { unpackBlock } from "../../web/data/block.js";
import { firstState } from "../../web/data/state.js";
import { viewMaker } from "../../web/data/view.js";
import { readData } from "../../web/data/tables.js";
import { withPage } from "./browser.mjs";
import { file, folder, json, ok } from "./cli.mjs";
import { perfSample } from "./perf.mjs";

/** Runs a command that writes a page, and gives the page's path. */
export function written(...args) {
  const path = join(folder(), args[0] === "svg" ? "graph.svg" : "page.html");
  ok([...args, "-o", path]);
  return path;
}

/** The data block of a page, as the viewer reads it. */
export async function dataOf(path) {
  const [, base64] = readFileSync(path, "utf8").match(/id="flamecite-data"[^>]*>([^<]*)</);
  return readData(await unpackBlock(base64));
}

/** The first graph of a report of `inputs`: `view(change)` gives its figures in a changed state. */
export async function viewsOf(...inputs) {
  const data = await dataOf(written("report", ...inputs));
  const [entry] = data.page.graphs;
  const first = firstState(entry.metric, {});
  const { name, line } = data.functions;
  return {
    first,
    name,
    id: (wanted) => line.findIndex((_, fn) => name(fn) === wanted),
    view: (change) => viewMaker(data, entry, first)({ ...first, ...change }),
  };
}

/** `perf script` output with a sample every 10 ms, from [thread, id, stack, samples, event] rows. */
export function perfScript(stretches) {
  const modules = { memcpy: "/usr/lib/x86_64-linux-gnu/libc.so.6", do_idle: "[kernel.kallsyms]" };
  let tick = 0;
  const sample = ([thread, tid, stack, , event = "cpu-clock"]) =>
    perfSample(
      stack.replace(/[^;]+/g, (name) => `${name}@${modules[name] ?? "/srv/shop"}`),
      { thread, tid, event, time: 100 + tick++ / 100, period: event === "cpu-clock" ? 1e7 : 1 },
    );
  return stretches.flatMap((row) => Array.from({ length: row[3] }, () => sample(row))).join("");
}

/** Five seconds: two of `web`, one idle, two of `worker`. Each busy sample is 0.25% of the whole. */
export const shopCapture = () =>
  file(
    perfScript([
      ["web", 11, "main;serve;render", 100],
      ["web", 11, "main;serve;query;memcpy", 60],
      ["web", 11, "main;serve;walk;walk;walk;visit", 40],
      ["swapper", 0, "do_idle", 100],
      ["worker", 12, "main;batch;query;memcpy", 120],
      ["worker", 12, "main;batch;compress", 40],
      ["web", 11, "main;serve;render", 40],
      ["worker", 12, "main;batch;touch", 10, "page-faults"],
    ]),
    "shop.perf",
  );

export class GraphDriver {
  constructor(page, number = 0) {
    this.page = page;
    this.root = page.locator("figure .viewer").nth(number);
  }

  find = (selector) => this.root.locator(selector);
  texts = (selector) => this.find(selector).allTextContents();
  text = async (selector) =>
    (await this.find(selector).allInnerTexts()).join(" ").replace(/\s+/g, " ");
  press = (name) => this.root.getByRole("button", { name, exact: true }).click();
  search = (query) => this.root.getByRole("textbox").fill(query);
  frame = (name) =>
    this.find("g.f:visible").filter({ has: this.page.getByText(name, { exact: true }) });

  /** The labels of the frames in sight, one text for each row from the top. */
  rows(holder = ".v-flame:visible") {
    return this.find(holder).evaluate((picture) => {
      const rows = [];
      for (const text of picture.querySelectorAll("text")) {
        (rows[Math.floor(text.getAttribute("y") / 20)] ??= []).push(text.textContent);
      }
      return rows.filter(Boolean).map((row) => row.join(" "));
    });
  }

  /** The chosen view and side. */
  pressed = () => this.texts(":is(.v-tabs, [aria-label=Side]) [aria-pressed=true]");

  /** An object from label to colour, for the frames of a difference that are not grey. */
  colours() {
    return this.find("g.f:not(.none):visible").evaluateAll((frames) =>
      Object.fromEntries(frames.map((frame) => [frame.textContent, frame.classList[1]])),
    );
  }

  /** Opens a menu, runs `body` and shuts the menu again. */
  async inMenu(name, body) {
    const summary = this.find("summary").filter({ hasText: name });
    await summary.click();
    await body();
    if (await this.find("details[open]").count()) await summary.click();
  }

  check = (menu, label) =>
    this.inMenu(menu, () => this.root.getByRole("checkbox", { name: label }).click());
  select = (name, label) =>
    this.inMenu("Filter", () => this.root.getByRole("combobox", { name }).selectOption({ label }));

  async keys(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Drags between two points of an element, given as fractions of its size. */
  async drag(selector, ...points) {
    await this.find(selector).scrollIntoViewIfNeeded();
    const { x, y, width, height } = await this.find(selector).boundingBox();
    const [from, to] = points.map(([across, down]) => [x + across * width, y + down * height]);
    await this.page.mouse.move(...from);
    await this.page.mouse.down();
    await this.page.mouse.move(...to, { steps: 3 });
    await this.page.mouse.up();
  }

  /** Every row of the sandwich's table, as [name, exact figure, ...]. */
  table() {
    return this.root.evaluate((root) => {
      for (let more; (more = root.querySelector("[data-key=more]"));) more.click();
      return [...root.querySelectorAll(".v-table tbody tr")].map((row) => [
        row.querySelector("button").textContent,
        ...[...row.querySelectorAll("data")].map((figure) => Number(figure.value)),
      ]);
    });
  }

  /** The text of the file that an item of the Share menu saves. */
  async saved(item) {
    const download = this.page.waitForEvent("download");
    await this.inMenu("Share", () => this.press(item));
    return readFileSync(await (await download).path(), "utf8");
  }

  async copied(act) {
    await this.page.evaluate(() => {
      window.copied = new Promise(
        (resolve) => (navigator.clipboard.writeText = async (text) => resolve(text)),
      );
    });
    await act();
    return this.page.evaluate(() => window.copied);
  }
}

/** Asserts that the sandwich's table holds what `flamecite top` says with `args`. */
export async function assertAsTop(graph, ...args) {
  const { functions } = json(["top", ...args, "--limit", "0"]);
  assert.ok(functions.length > 0);
  const expected = functions.map(({ name, self, total }) => [name, self, total]);
  assert.deepEqual((await graph.table()).sort(), expected.sort(), args.join(" "));
}

/** Runs `body(graph, page)` once the viewer has started; `graph` drives the first one. */
export function withViewer(path, options, body) {
  return withPage(path, options, async (page) => {
    await page.waitForSelector("html[data-viewer]", { state: "attached" });
    await body(new GraphDriver(page), page);
  });
}

/** Opens every appendix, and whatever else hides a graph, and waits for those graphs to be drawn. */
export async function unfoldAll(page) {
  await page.evaluate(async () => {
    for (const fold of document.querySelectorAll(".appendix, details:has(figure.graph)"))
      fold.open = true;
    for (let frames = 0; frames < 3; frames++) await new Promise(requestAnimationFrame);
  });
}
