// Screen readers, both colour schemes, phones, paper, and browsers without scripts.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { closeBrowser, seriousFindings, withPage } from "../support/browser.mjs";
import { file, sample } from "../support/cli.mjs";
import { STEADY, stacks } from "../support/diff.mjs";
import { shopCapture, withViewer, written } from "../support/viewer.mjs";

after(closeBrowser);

const shop = written("report", shopCapture());
const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };
const pageWidth = (page) => page.evaluate(() => document.documentElement.scrollWidth);

test("axe-core finds nothing serious in a graph, a chart, a menu, a note or the help", () =>
  withViewer(shop, {}, async (graph, page) => {
    await page.locator("a.claim[data-function]").first().click();
    await graph.search("query");
    assert.deepEqual(await seriousFindings(page), []);
    await graph.keys("Escape");
    await graph.keys("3");
    await graph.press("Heat map");
    await graph.inMenu("Filter", async () => {
      assert.deepEqual(await seriousFindings(page, ".viewer"), []);
    });
    await graph.keys("?");
    assert.deepEqual(await seriousFindings(page, "dialog"), []);
  }));

test("axe-core finds nothing serious in a comparison and its sandwich", () => {
  const sides = [
    { old: 900, hot: 900 },
    { fresh: 900, hot: 2900 },
  ];
  const path = written("diff", ...sides.map((side) => file(stacks({ ...STEADY, ...side }))));
  return withViewer(path, { hash: "#g0.view=table" }, async (_, page) => {
    assert.deepEqual(await seriousFindings(page), []);
  });
});

test("the sandwich is a table with headings, whose rows the arrow keys choose", () =>
  withViewer(shop, { hash: "#g0.view=table" }, async (graph) => {
    const table = graph.root.getByRole("table", { name: "Functions" });
    assert.deepEqual(await graph.texts("thead [scope=col]"), ["Function", "Self", "Total"]);
    assert.equal(await graph.text("[aria-sort=descending]"), "Self");
    await table.getByRole("button", { name: "Total" }).focus();
    await graph.keys("Tab", "ArrowDown");
    assert.equal(await graph.text("tr[aria-current] [scope=row] :focus"), "render");
    assert.match(await graph.text(".v-head"), /^render /);
  }));

test("on a phone a tap zooms, and no view of a write-up is wider than the screen", () =>
  withViewer(written("report", sample("orders/notes.md")), PHONE, async (graph, page) => {
    await graph.frame("listOrders").tap();
    assert.equal((await graph.texts(".v-crumbs button")).at(-1), "listOrders");
    assert.equal(await pageWidth(page), 390);
    await graph.inMenu("Filter", async () => {
      const { x, width } = await graph.find("details[open] > div").boundingBox();
      assert.ok(x >= 0 && x + width <= 390);
    });
    for (const view of ["Heat map", "Sandwich", "Time order"]) {
      await graph.press(view);
      assert.equal(await pageWidth(page), 390, view);
    }
  }));

test("paper gets the view as it stands, in light colours and without the controls", () =>
  withViewer(shop, { colorScheme: "dark" }, async (graph, page) => {
    await graph.select("Thread", "worker");
    const rows = await graph.rows();
    await page.emulateMedia({ media: "print" });
    await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
    assert.deepEqual(await graph.rows(), rows);
    assert.deepEqual(await graph.texts(":is(button, summary, input):visible"), ["Thread worker"]);
    const paper = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.equal(paper, "rgb(255, 255, 255)");
  }));

test("on paper the heading names the view, and the search is spelled out", () =>
  withViewer(shop, { hash: "#g0.view=table&g0.search=query" }, async (graph, page) => {
    const after = async (type) => {
      await page.evaluate((name) => dispatchEvent(new Event(name)), type);
      return [await page.locator("#flamegraph h2").innerText(), await graph.text(".v-title")];
    };
    assert.deepEqual(await after("beforeprint"), ["Sandwich", "Search for “query”"]);
    assert.deepEqual(await after("afterprint"), ["Flamegraph", ""]);
  }));

test("the static graph remains without scripts, and when the data cannot be read", async () => {
  const labels = (page) => page.locator("figure.graph .flame:visible text").allTextContents();
  await withPage(shop, { javaScriptEnabled: false }, async (page) => {
    assert.ok((await labels(page)).includes("compress"));
  });
  const damaged = readFileSync(shop, "utf8").replace(/(data-version="\d+">).{8}/, "$1");
  await withViewer(file(damaged, "damaged.html"), {}, async (_, page) => {
    assert.ok((await labels(page)).includes("compress"));
    assert.match(await page.locator(".v-warning").innerText(), /This graph is static/);
  });
});
