// The viewer's figures, read from its table, against those of `flamecite top`.
import { readdirSync } from "node:fs";
import { after, test } from "node:test";
import { closeBrowser } from "../support/browser.mjs";
import { sample } from "../support/cli.mjs";
import { assertAsTop, shopCapture, withViewer, written } from "../support/viewer.mjs";

after(closeBrowser);

const TABLE = { hash: "#g0.view=table" };
const ORDERS = sample("orders/before");

const profiles = readdirSync(sample(""), { recursive: true })
  .map(sample)
  .filter((path) => /\.(cpuprofile|heapprofile|folded|perf|jfr|pb|pprof)(\.gz)?$/.test(path));

for (const path of profiles) {
  test(`figures equal top's for ${path.slice(sample("").length)}`, () =>
    withViewer(written("report", path), TABLE, (graph) => assertAsTop(graph, path)));
}

test("figures equal top's for pooled runs, one run, idle samples and a range of time", () =>
  withViewer(written("report", ORDERS), TABLE, async (graph) => {
    await assertAsTop(graph, ORDERS);
    await graph.check("Layout", "Fold recursion");
    await assertAsTop(graph, ORDERS);
    await graph.check("Filter", "Count idle");
    await assertAsTop(graph, ORDERS, "--keep-idle");
    await graph.inMenu("Filter", async () => {
      await graph.root.getByLabel("From (s)").fill("1.25");
      await graph.root.getByLabel("Until (s)").fill("3");
    });
    const flags = ["--keep-idle", "--since", "1.25s", "--until", "3s"];
    await assertAsTop(graph, ORDERS, ...flags);
    await graph.inMenu("Filter", () => graph.root.getByLabel("Run").selectOption({ index: 2 }));
    await assertAsTop(graph, sample("orders/before/run-2"), ...flags);
  }));

test("figures equal top's for a thread, a label, a metric and hidden libraries", () => {
  const shop = shopCapture();
  return withViewer(written("report", shop), TABLE, async (graph) => {
    await graph.check("Filter", "Hide library code");
    await assertAsTop(graph, shop, "--hide", "libc");
    await graph.press("Library code hidden: remove");
    await graph.select("Thread", "web");
    await assertAsTop(graph, shop, "--thread", "web");
    await graph.select("Thread", "All");
    await graph.select("tid", "12");
    await assertAsTop(graph, shop, "--label", "tid=12");
    await graph.select("Metric", "page-faults");
    await assertAsTop(graph, shop, "--label", "tid=12", "--metric", "page-faults");
  });
});

test("the command line's filters start in force, and can be lifted", () => {
  const patterns = ["--focus", "server", "--ignore", "serialize", "--hide", "node:"];
  const slices = ["--since", "500ms", "--keep-idle"];
  return withViewer(written("report", ORDERS, ...patterns, ...slices), TABLE, async (graph) => {
    await assertAsTop(graph, ORDERS, ...patterns, ...slices);
    await graph.root.getByRole("button", { name: "--focus server" }).click();
    await assertAsTop(graph, ORDERS, ...slices);
  });
});
