import assert from "node:assert/strict";
import { after, test } from "node:test";
import { closeBrowser } from "../support/browser.mjs";
import { file } from "../support/cli.mjs";
import { shopCapture, withViewer, written } from "../support/viewer.mjs";

after(closeBrowser);

const shop = written("report", shopCapture());
const WHOLE = [
  "all",
  "main",
  "batch serve",
  "compress query query render walk",
  "memcpy memcpy walk",
  "walk",
  "visit",
];

test("a click zooms, the breadcrumb leads out, and Back and Forward retrace both", () =>
  withViewer(shop, {}, async (graph, page) => {
    assert.deepEqual(await graph.rows(), WHOLE);
    await graph.frame("batch").click();
    const zoomed = ["all", "main", "batch", "compress query", "memcpy"];
    assert.deepEqual(await graph.rows(), zoomed);
    assert.deepEqual(await graph.texts(".v-crumbs button"), ["all", "main", "batch"]);
    await graph.press("all");
    assert.deepEqual(await graph.rows(), WHOLE);
    await page.goBack();
    assert.deepEqual(await graph.rows(), zoomed);
    await page.goBack();
    assert.deepEqual(await graph.rows(), WHOLE);
    await page.goForward();
    assert.deepEqual(await graph.rows(), zoomed);
  }));

test("dragging pans, and the wheel magnifies only with Ctrl", () =>
  withViewer(shop, {}, async (graph, page) => {
    await graph.frame("batch").click();
    await graph.drag(".v-flame:visible", [0.9, 0.1], [0.4, 0.1]);
    assert.deepEqual((await graph.rows()).slice(2, 4), ["batch serve", "query query render"]);
    await graph.keys("Escape");
    await graph.frame("visit").hover();
    await page.keyboard.down("Control");
    for (let turn = 0; turn < 2; turn++) await page.mouse.wheel(0, -100);
    await page.keyboard.up("Control");
    await graph.frame("batch").waitFor({ state: "detached" });
    assert.equal((await graph.rows())[2], "serve");
  }));

test("the layout menu turns, sorts, inverts and folds the graph", () =>
  withViewer(shop, {}, async (graph) => {
    await graph.inMenu("Layout", () => graph.press("Flame"));
    assert.deepEqual(await graph.rows(), [...WHOLE].reverse());
    await graph.inMenu("Layout", async () => {
      await graph.press("Icicle");
      await graph.press("Heaviest first");
    });
    assert.deepEqual((await graph.rows()).slice(2, 4), [
      "serve batch",
      "render query walk query compress",
    ]);
    await graph.check("Layout", "Fold recursion");
    assert.deepEqual((await graph.rows()).slice(4), ["memcpy visit memcpy"]);
    await graph.check("Layout", "Inverted");
    assert.deepEqual((await graph.rows()).slice(1, 4), [
      "memcpy render compress visit",
      "query serve batch walk",
      "batch serve main main serve",
    ]);
  }));

test("a tooltip gives the name, file, self, total, samples and sampling error", () =>
  withViewer(shop, {}, async (graph, page) => {
    await graph.frame("batch").hover();
    const tip = (await page.getByRole("tooltip").innerText()).replace(/\s+/g, " ");
    // The Wilson interval for 160 of 400 runs from 35.3% to 44.9%.
    assert.match(
      tip,
      /^batch \S*shop This frame Total 40\.0% ± 4\.8 pp 1\.6 s 160 samples Self 0\.0% 0 ms 0 samples/,
    );
  }));

test("search counts a stack once, takes expressions, and steps through matches", () =>
  withViewer(shop, {}, async (graph) => {
    await graph.search("WALK");
    assert.equal(await graph.text(".v-tally"), "No match");
    await graph.search("walk");
    assert.equal(await graph.text(".v-tally"), "Matched 10.0%");
    await graph.search("query|memcpy");
    assert.equal(await graph.text(".v-tally"), "No match");
    await graph.press("Regular expression");
    assert.equal(await graph.text(".v-tally"), "Matched 45.0%");
    const totals = [];
    for (const step of ["Next", "Next", "Next", "Previous", "Previous", "Previous"]) {
      await graph.press(`${step} match`);
      totals.push((await graph.text(".v-selection")).match(/Total (\S+)/)[1]);
    }
    assert.deepEqual(totals, ["30.0%", "30.0%", "15.0%", "30.0%", "30.0%", "15.0%"]);
    await graph.search("(");
    assert.match(await graph.text(".v-tally"), /Not a valid/);
  }));

test("a frame too narrow to draw is found by search and appears on zoom", () =>
  withViewer(
    written("report", file("main;big 99999\nmain;small;needle 1\n")),
    {},
    async (graph) => {
      assert.deepEqual(await graph.rows(), ["all", "main", "big"]);
      await graph.search("needle");
      assert.equal(await graph.text(".v-tally"), "Matched <0.1%");
      await graph.keys("Enter");
      assert.deepEqual(await graph.rows(), ["all", "main", "small", "needle"]);
    },
  ));

test("the keyboard alone selects, zooms, changes the view and opens the help", () =>
  withViewer(shop, {}, async (graph, page) => {
    await graph.keys("/", "Escape", "ArrowDown", "ArrowDown", "ArrowLeft");
    assert.match(await graph.text(".v-voice"), /^batch This frame Total 40\.0%/);
    assert.equal(
      await graph.find(".v-canvas:focus").evaluate((at) => getComputedStyle(at).outlineStyle),
      "solid",
    );
    await graph.keys("Enter");
    assert.equal((await graph.rows())[2], "batch");
    await graph.keys("Shift+ArrowRight");
    assert.equal((await graph.rows())[2], "batch serve");
    await graph.keys("Backspace");
    assert.deepEqual(await graph.rows(), WHOLE);
    await graph.keys("i");
    assert.equal((await graph.rows())[1], "compress memcpy render visit");
    await graph.keys("?");
    assert.match(await page.getByRole("dialog").innerText(), /Fold recursion/);
    await graph.keys("Escape", "2");
    assert.ok(await graph.find(".v-table").isVisible());
    await graph.keys("1", "End");
    assert.match(await graph.text(".v-voice"), /^main /);
  }));

test("the sandwich sorts, filters, and shows callers and callees", () =>
  withViewer(shop, {}, async (graph) => {
    await graph.press("Sandwich");
    const names = async () => (await graph.table()).map(([name]) => name).slice(0, 3);
    assert.deepEqual(await names(), ["memcpy", "render", "compress"]);
    await graph.press("Total");
    assert.deepEqual(await names(), ["main", "serve", "memcpy"]);
    await graph.press("Function");
    await graph.press("Function");
    assert.deepEqual(await names(), ["walk", "visit", "serve"]);
    await graph.search("que");
    assert.deepEqual(await graph.table(), [["query", 0, 1.8e9]]);
    await graph.press("query");
    assert.deepEqual(await graph.rows(".v-detail .v-flame >> nth=0"), [
      "main main",
      "batch serve",
      "query",
    ]);
    assert.deepEqual(await graph.rows(".v-detail .v-flame >> nth=1"), ["query", "memcpy"]);
    await graph.frame("serve").click();
    assert.match(await graph.text(".v-head"), /^serve .* Total 60\.0%/);
    await graph.press("Show in the graph");
    assert.match(await graph.text(".v-selection"), /^serve /);
    await graph.press("Open sandwich");
    assert.match(await graph.text(".v-head:visible"), /^serve /);
  }));

test("the sandwich lists a function's hottest lines", () => {
  const sample = (line) =>
    `app 1 [000] 1.0: 1 cycles:\n\t  10 sort+0x1 (/srv/app)\n  sort.c:${line}\n\n`;
  const page = written("report", file(sample(7) + sample(12).repeat(3)));
  return withViewer(page, {}, async (graph) => {
    await graph.press("Sandwich");
    assert.match(await graph.text(".v-lines"), /sort\.c:12 75\.0% .* sort\.c:7 25\.0%/);
  });
});

test("thread, idle and metric slices change what shares are of", () =>
  withViewer(shop, {}, async (graph) => {
    assert.equal(await graph.text(".v-tally"), "4 s · 400 samples · idle set aside");
    await graph.check("Filter", "Count idle");
    assert.equal(await graph.text(".v-tally"), "5 s · 500 samples · 20.0% idle included");
    assert.equal((await graph.rows())[1], "do_idle main");
    await graph.press("Idle counted: remove");
    await graph.select("Thread", "worker");
    assert.equal(await graph.text(".v-tally"), "1.6 s · 160 samples");
    await graph.select("Metric", "page-faults");
    assert.deepEqual(await graph.rows(), ["all", "main", "batch", "touch"]);
    await graph.select("Thread", "web");
    assert.match(await graph.text(".v-warning"), /No samples/);
  }));

test("a range dragged on the timeline or the heat map filters every view", () =>
  withViewer(shop, {}, async (graph) => {
    await graph.drag(".v-strip", [0.205, 0.5], [0.395, 0.5]);
    assert.deepEqual(await graph.texts(".v-chips button"), ["1 s to 2 s"]);
    assert.equal((await graph.rows())[3], "query walk");
    await graph.press("Sandwich");
    assert.deepEqual((await graph.table()).slice(0, 2), [
      ["memcpy", 6e8, 6e8],
      ["visit", 4e8, 4e8],
    ]);
    await graph.press("Heat map");
    await graph.drag(".v-map", [0.9, 0.21], [0.9, 0.59]);
    assert.deepEqual(await graph.texts(".v-chips button"), ["4.2 s to 4.6 s"]);
    assert.deepEqual((await graph.table())[0], ["compress", 4e8, 4e8]);
  }));

test("the flame chart shows one thread in order of time, on an axis of its own", () =>
  withViewer(shop, {}, async (graph) => {
    await graph.press("Time order");
    assert.doesNotMatch(await graph.text(".v-timeline"), /thinned/);
    const rows = await graph.rows();
    assert.deepEqual([rows[0], rows[3]], ["web (11)", "render query walk render"]);
    await graph.root.getByLabel("Thread in the chart").selectOption("worker (12)");
    await graph.frame("compress").click();
    assert.match(await graph.text(".v-selection"), /From 4\.2 s to 4\.6 s/);
    const ticks = await graph.texts(".v-graph > .v-axis:visible span");
    assert.deepEqual([ticks[0], ticks.at(-1)], ["4.2 s", "4.55 s"]);
  }));

test("the timeline says when times were thinned", async () => {
  const node = (id, functionName, children) => ({ id, callFrame: { functionName }, children });
  const samples = Array.from({ length: 200_001 }, (_, i) => 2 + (i % 2));
  const nodes = [node(1, "(root)", [2, 3]), node(2, "tick"), node(3, "tock")];
  const profile = {
    nodes,
    startTime: 0,
    endTime: 2e7,
    samples,
    timeDeltas: samples.map(() => 100),
  };
  const path = written("report", file(JSON.stringify(profile)));
  await withViewer(path, { hash: "#g0.view=chart" }, async (graph) => {
    assert.match(await graph.text(".v-timeline"), /Times were thinned to buckets of \d/);
  });
});

test("a shared link restores the whole view, and a link to a heading leaves it alone", async () => {
  let link, shown;
  const sight = async (graph) => [
    await graph.rows(),
    await graph.text(".v-chips, .v-tally, .v-selection"),
  ];
  await withViewer(shop, {}, async (graph) => {
    await graph.select("Thread", "web");
    await graph.check("Layout", "Inverted");
    await graph.frame("memcpy").click();
    await graph.search("serve");
    shown = await sight(graph);
    link = await graph.copied(() =>
      graph.inMenu("Share", () => graph.press("Copy a link to this view")),
    );
  });
  await withViewer(shop, { hash: new URL(link).hash }, async (graph, page) => {
    assert.deepEqual(await sight(graph), shown);
    await page.locator("nav a").last().click();
    assert.deepEqual(await sight(graph), shown);
  });
});

test("nonsense in the fragment is passed over", () => {
  const fields =
    "view=x&zoom=zz*99999999999&fn=1e9&run=7&metric=no&labels={&width=-1&since=x&rows=-4.5&sort=?";
  return withViewer(
    shop,
    { hash: `#g0.${fields.replaceAll("&", "&g0.")}&note=<b>` },
    async (graph) => {
      assert.deepEqual((await graph.rows()).slice(0, 5), WHOLE.slice(0, 5));
    },
  );
});

test("a stack is copied, and the view is saved as folded stacks and as SVG", () =>
  withViewer(shop, {}, async (graph, page) => {
    await graph.frame("compress").click();
    const stack = await graph.copied(() => graph.press("Copy stack"));
    assert.deepEqual(stack.match(/^\w+/gm), ["main", "batch", "compress"]);
    await graph.select("Thread", "worker");
    const lines = (await graph.saved("Download folded stacks")).trim().split("\n");
    assert.deepEqual(lines.sort(), [
      "main;batch;compress 400000000",
      "main;batch;query;memcpy 1200000000",
    ]);
    await graph.search("comp");
    const texts = await page.evaluate(
      (markup) => {
        const picture = new DOMParser().parseFromString(markup, "image/svg+xml");
        return [...picture.querySelectorAll("text, title, parsererror")].map(
          (text) => text.textContent,
        );
      },
      await graph.saved("Save as SVG"),
    );
    assert.deepEqual(texts.slice(-8, -4), ["all", "main", "batch", "compress"]);
    assert.match(texts[1], /Thread worker/);
    assert.deepEqual(texts.slice(2, 4), [
      "Zoomed to main › batch › compress",
      "Search for “comp” · Matched 25.0%",
    ]);
    assert.match(texts.at(-1), /^compress\n.*\nThis frame\nTotal 25\.0%/);
  }));

test("a stack of 15,000 frames can be followed to its end, inverted and folded", () => {
  const stack = `main;${"even;odd;".repeat(7499)}leaf 5\nmain;other 5\n`;
  return withViewer(written("report", file(stack)), {}, async (graph, page) => {
    await graph.press("Show deeper frames");
    assert.equal((await graph.rows()).length, 160);
    assert.equal(await graph.saved("Download folded stacks"), stack);
    await graph.search("leaf");
    await graph.keys("Enter");
    assert.equal((await graph.rows()).at(-1), "leaf");
    await page.reload();
    assert.match(await graph.find(".v-selection").innerText(), /^leaf/);
    await graph.check("Layout", "Inverted");
    assert.deepEqual((await graph.rows()).slice(1, 3), ["leaf other", "odd main"]);
    await graph.check("Layout", "Fold recursion");
    assert.deepEqual((await graph.rows()).slice(2), ["odd main", "even", "main"]);
    await graph.press("Sandwich");
    await graph.search("");
    assert.equal((await graph.table()).length, 5);
  });
});
