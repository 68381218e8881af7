// How often the gate is wrong about endpoints. COMPARISONS=200 gives the table in docs/statistics.md.
import assert from "node:assert/strict";
import { test } from "node:test";
import { diff, loadRuns } from "../../support/diff.mjs";
import { k6Endpoints } from "../../support/endpoints.mjs";
import { randomFrom } from "../../support/histories.mjs";

const COMPARISONS = Number(process.env.COMPARISONS ?? 4);

/** The share of each outcome of the gate, when the first of twenty endpoints slows by `factor`. */
function rates(context, noise, runs, factor) {
  const { normal } = randomFrom(1);
  const endpoints = (slowdown) =>
    Object.fromEntries(
      Array.from({ length: 20 }, (_, i) => [
        `r${i}`,
        { p95: 100 * (i ? 1 : slowdown) * Math.exp(noise * normal()) },
      ]),
    );
  const side = (slowdown) =>
    loadRuns(Array(runs).fill(20), {}, (run) => ({
      "k6.json": k6Endpoints(endpoints(slowdown), run),
    }));
  const counts = { fail: 0, undecided: 0, pass: 0 };
  for (let i = 0; i < COMPARISONS; i++) counts[diff(side(1), side(factor)).gate]++;
  const cells = Object.values(counts).map((count) => `${(100 * count) / COMPARISONS}%`);
  context.diagnostic(`| ${100 * noise}% | ${runs} | ${factor}× | ${cells.join(" | ")} |`);
  return { fail: counts.fail / COMPARISONS, pass: counts.pass / COMPARISONS };
}

test("twenty unchanged endpoints seldom fail the gate, and quiet ones pass", (context) => {
  assert.equal(rates(context, 0.01, 3, 1).pass, 1);
  assert.ok(rates(context, 0.05, 3, 1).fail <= 0.05);
  assert.ok(rates(context, 0.05, 5, 1).fail <= 0.05);
  assert.ok(rates(context, 0.2, 3, 1).fail <= 0.05);
});

test("one endpoint that is far slower than its noise seldom passes", (context) => {
  assert.ok(rates(context, 0.05, 3, 1.5).pass <= 0.05);
  assert.ok(rates(context, 0.2, 3, 3).pass <= 0.05);
});
