// The viewer's modules, run in Node on a report of every profile among the fixtures.
import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { test } from "node:test";
import { firstState } from "../../web/state.js";
import { metricNames, viewMaker } from "../../web/view.js";
import { fixture, json, run } from "../support/cli.mjs";
import { dataOf, written } from "../support/viewer.mjs";

/** One file from each folder of fixtures that starts with a profile. */
const profiles = readdirSync(fixture("")).flatMap((format) => {
  const files = readdirSync(fixture(format)).map((name) => fixture(`${format}/${name}`));
  const [largest] = files
    .filter((path) => statSync(path).isFile())
    .sort((a, b) => statSync(b).size - statSync(a).size);
  return largest && run(["top", largest]).status === 0 ? [[format, largest]] : [];
});

test("the fixtures hold profiles", () => assert.ok(profiles.length > 3));

for (const [format, path] of profiles) {
  test(`weights and counts equal top's for ${format}`, async () => {
    const data = await dataOf(written("report", path));
    const [entry] = data.page.graphs;
    const first = firstState(entry.metric, {});
    for (const metric of metricNames(data, entry).slice(0, 3)) {
      const { shown } = viewMaker(data, entry, first)({ ...first, metric });
      const { weight, count } = shown.functions;
      const scale = 10 ** shown.metric.places;
      const figures = [...weight.total.keys()].map((fn) => [
        data.functions.name(fn),
        weight.self[fn] / scale,
        weight.total[fn] / scale,
        shown.counted ? count.self[fn] : null,
        shown.counted ? count.total[fn] : null,
      ]);
      const top = json(["top", path, "--metric", metric, "--limit", "0"]);
      const expected = top.functions.map((f) => [
        f.name,
        f.self,
        f.total,
        f.self_samples,
        f.total_samples,
      ]);
      const held = (rows) => rows.filter((row) => row.slice(1).some(Boolean)).sort();
      assert.deepEqual(held(figures), held(expected), metric);
      assert.equal(shown.whole.weight / scale, top.metric.total);
    }
  });
}
