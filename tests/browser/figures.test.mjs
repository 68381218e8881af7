// The viewer's figures, read from its table, against those of `flamecite top`.
import { readdirSync } from "node:fs";
import { after, test } from "node:test";
import { closeBrowser } from "../support/browser.mjs";
import { sample } from "../support/cli.mjs";
import { assertAsTop, shopCapture, withViewer, written } from "../support/viewer.mjs";

after(closeBrowser);

const ORDERS = sample("orders/before");

/** Opens a report on its sandwich. The figures are read from the markup, so little is painted. */
const withTable = (args, body) =>
  withViewer(
    written("report", ...args),
    { viewport: { width: 800, height: 400 } },
    async (graph, page) => {
      await page.addStyleTag({
        content: ".v-sandwich, main > :not(#flamegraph) { display: none }",
      });
      await graph.keys("/", "Escape", "2");
      await body(graph);
    },
  );

const profiles = readdirSync(sample(""), { recursive: true })
  .map(sample)
  .filter((path) => /\.(cpuprofile|heapprofile|folded|perf|jfr|pb|pprof)(\.gz)?$/.test(path));

for (const path of profiles) {
  test(`figures equal top's for ${path.slice(sample("").length)}`, () =>
    withTable([path], (graph) => assertAsTop(graph, path)));
}

test("figures equal top's for pooled runs, one run, idle samples and a range of time", () =>
  withTable([ORDERS], async (graph) => {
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
  return withTable([shop], async (graph) => {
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
  return withTable([ORDERS, ...patterns, ...slices], async (graph) => {
    await assertAsTop(graph, ORDERS, ...patterns, ...slices);
    await graph.root.getByRole("button", { name: "--focus server" }).click();
    await assertAsTop(graph, ORDERS, ...slices);
  });
});
