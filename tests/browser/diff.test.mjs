import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { closeBrowser } from "../support/browser.mjs";
import { assertNear, file, folder, json, sample } from "../support/cli.mjs";
import { STEADY, loadRuns, stacks } from "../support/diff.mjs";
import { assertAsTop, unfoldAll, withViewer, written } from "../support/viewer.mjs";

after(closeBrowser);

const BEFORE = { ...STEADY, "api;parse": 1000, "api;send": 1500, "api;old": 600, "api;log": 500 };
const AFTER = { ...STEADY, "api;parse": 2000, "api;send": 500, "api;fresh": 900, "api;log": 540 };
const sides = [BEFORE, AFTER].map((weights) => file(stacks(weights)));
const page = written("diff", ...sides, "--basis", "total");

test("before, after and difference keep the zoom, and removed code stays in the difference", () =>
  withViewer(page, {}, async (graph) => {
    await graph.frame("api").click();
    const callees = async () => (await graph.rows()).slice(2);
    assert.deepEqual(await callees(), ["api", "fresh log old parse send"]);
    await graph.press("Before");
    assert.deepEqual(await callees(), ["api", "log old parse send"]);
    assert.match(await graph.text(".v-selection"), /^api This frame Total 47\.4%/); // 3,600 of 7,600
    assert.match(await graph.text(".v-selection"), /total 3,600 samples → 3,940 samples/);
    assert.match(await graph.saved("Save as SVG"), />Before · /);
    await graph.press("After");
    assert.deepEqual(await callees(), ["api", "fresh log parse send"]);
    await graph.keys("d");
    assert.match(
      await graph.text(".v-selection"),
      /^api This frame Total \+340 samples 3,600 samples → 3,940.* All its calls Total \+340 samples/,
    );
    assert.match(await graph.saved("Download folded stacks"), /^main;api;old 600 0$/m);
  }));

test("only confirmed changes have colour, until all are asked for", () =>
  withViewer(page, {}, async (graph) => {
    const confirmed = { fresh: "added", old: "removed", parse: "grew", send: "shrank" };
    assert.deepEqual(await graph.colours(), confirmed);
    await graph.press("All changes");
    assert.deepEqual(await graph.colours(), { ...confirmed, log: "more" });
    assert.ok((await graph.texts(".v-legend li")).includes("More, not confirmed"));
    await graph.press("Sandwich");
    assert.deepEqual((await graph.table())[4], ["log", 500, 540, 40]);
    await graph.press("Confirmed only");
    assert.deepEqual((await graph.table()).map(([name]) => name).sort(), Object.keys(confirmed));
  }));

test("what a failing service saves has neither the colour of a gain nor its legend", () => {
  const side = (errors, work) =>
    loadRuns(
      [20, 21, 22].map((p95) => ({ p95, errors })),
      {},
      (run) => ({
        "cpu.folded": stacks({ ...STEADY, work: work + run }),
      }),
    );
  return withViewer(written("diff", side(0, 4000), side(500, 1000)), {}, async (graph) => {
    assert.deepEqual(await graph.colours(), { work: "no-gain" });
    const legend = ["Grew", "Fell, but is no gain", "No confirmed change"];
    assert.deepEqual(await graph.texts(".v-legend li"), legend);
  });
});

test("a change in total cost colours the callers too", () => {
  const pair = [1000, 3000].map((weight) => file(stacks({ ...STEADY, "api;parse": weight })));
  return withViewer(written("diff", ...pair), {}, async (graph) => {
    assert.deepEqual(await graph.colours(), { parse: "grew" });
    await graph.press("Total");
    assert.deepEqual(await graph.colours(), { main: "grew", api: "grew", parse: "grew" });
  });
});

test("a function in a comparison's table opens its sandwich, whose citation is of the change", () => {
  const home = folder({
    "a.folded": stacks(BEFORE),
    "b.folded": stacks(AFTER),
    "notes.md": "![Change](b.folded#flame&vs=a.folded)\n\n![Top](b.folded#top&vs=a.folded)\n",
  });
  return withViewer(written("report", join(home, "notes.md")), {}, async (graph, page) => {
    const citations = [];
    for (const name of ["parse", "old", "fresh"]) {
      await page.locator(".diff-table").getByRole("link", { name, exact: true }).click();
      assert.deepEqual(await graph.pressed(), ["Sandwich", "Difference"]);
      assert.match(await graph.text(".v-head"), new RegExp(`^${name} Total [+−]`));
      citations.push(await graph.copied(() => graph.press("Copy citation")));
    }
    await graph.press("All changes");
    await graph.press("log");
    citations.push(await graph.copied(() => graph.press("Copy citation")));
    assert.deepEqual(citations, [
      '[100.0% higher](b.folded#self&vs=a.folded "parse")',
      '[100.0% lower](b.folded#self&vs=a.folded "old")',
      '[](b.folded#self&vs=a.folded "fresh")',
      '[8.0% higher](b.folded#self&vs=a.folded&unconfirmed "log")',
    ]);
    writeFileSync(join(home, "pasted.md"), citations.join("\n\n"));
    assert.deepEqual(json(["check", join(home, "pasted.md")]).problems, []);
  });
});

test("a real comparison has diff's figures, top's for each side, and no verdict under a filter", () => {
  const runs = ["before", "after"].map((side) => sample(`orders/${side}`));
  const { functions } = json(["diff", ...runs, "--limit", "0"]);
  return withViewer(written("diff", ...runs), { hash: "#g0.view=table" }, async (graph, page) => {
    const changed = functions.filter(({ change }) => change !== "none");
    const rows = await graph.table();
    assert.deepEqual(rows.map(([name]) => name).sort(), changed.map(({ name }) => name).sort());
    for (const [name, ...costs] of rows) {
      const { before, after } = changed.find((one) => one.name === name);
      assertNear(costs[0] / before.self, 1, 1e-6);
      assertNear(costs[1] / after.self, 1, 1e-6);
    }

    await graph.keys("/", "Escape", "a");
    await assertAsTop(graph, runs[1]);
    await graph.press("Difference");
    await graph.drag(".v-strip", [0.1, 0.5], [0.6, 0.5]);
    assert.match(await graph.text(".v-tally"), /^share of each side's .* untested$/);
    assert.deepEqual(new Set(await graph.texts(".v-table td small")), new Set(["untested"]));
    await graph.press("Flamegraph");
    assert.deepEqual(new Set(Object.values(await graph.colours())), new Set(["more", "less"]));

    await unfoldAll(page);
    await page.getByRole("link", { name: "154 µs" }).first().click();
    assert.match(await page.getByRole("complementary").innerText(), /per request: 154 µs/);
    assert.deepEqual(await graph.pressed(), ["Flamegraph", "After"]);
    assert.match(await graph.text(".v-chips, .v-selection"), /^ ?serializeOrder/);
  });
});
