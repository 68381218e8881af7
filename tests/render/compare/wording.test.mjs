// What a comparison leads with, in every output.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, ok } from "../../support/cli.mjs";
import { STEADY, diff, loadRuns, outcome, stacks } from "../../support/diff.mjs";

/** The comparison as each medium words it. The draft has passed `check --strict`. */
function outputs(before, after) {
  const cwd = folder();
  cpSync(before, join(cwd, "before"), { recursive: true });
  cpSync(after, join(cwd, "after"), { recursive: true });
  const written = (name, ...args) => {
    ok([...args, "-o", name], { cwd });
    return readFileSync(join(cwd, name), "utf8");
  };
  const all = {
    terminal: ok(["diff", "before", "after", "--gate"], { cwd }),
    html: written("diff.html", "diff", "before", "after"),
    markdown: written("diff.md", "diff", "before", "after"),
    draft: written("draft.md", "draft", "after", "--before", "before"),
  };
  ok(["check", "--strict", "draft.md"], { cwd });
  return all;
}

const STATED = { command: "k6 run load.js" };
const SLOW = [24.2, 15.3, 14.9];
const FAST = [6.5, 6.83, 6.69];

test("a fall that one slow baseline run leaves unconfirmed is never called no change", () => {
  // The band is 24.2 - 15.3 = 8.9 ms, and the fall 15.3 - 6.69 = 8.61 ms.
  const sides = [loadRuns(SLOW, STATED), loadRuns(FAST, STATED)];
  assert.equal(outcome(diff(...sides)), "NO-CHANGE within-noise");
  for (const [medium, text] of Object.entries(outputs(...sides))) {
    assert.match(text, /not slower, the fall is not confirmed/, medium);
    assert.match(text, /One more run a side would confirm the fall/, medium);
    assert.doesNotMatch(text, /shows no change|p95 .*−56\.3%.* no change/, medium);
  }
});

test("the one more run that is advised does confirm the fall, however wide the band", () => {
  const noisy = diff(loadRuns([60, 15.3, 14.9]), loadRuns(FAST));
  assert.equal(outcome(noisy), "TOO-NOISY noisy");
  assert.match(noisy.advice, /^One more run a side/);
  const four = loadRuns([...FAST, 7]);
  assert.match(diff(loadRuns(SLOW), four).advice, /^One more run before/);
  assert.equal(outcome(diff(loadRuns([60, 15.3, 14.9, 15]), four)), "IMPROVEMENT faster");
});

test("a fall among runs that overlap gets a number of runs, and a trifle gets none", () => {
  const before = loadRuns([88, 90, 92]);
  // The pooled variance is (8 + 97.3) / 4 and the fall 6, so 2.1 × 26.3 × (2.8 / 6)² = 12.04 runs.
  const result = diff(before, loadRuns([84, 76, 89.9]));
  assert.match(result.headline, /not slower, the fall is not confirmed/);
  assert.equal(result.advice, "About 13 runs a side would decide.");
  const trifle = diff(before, loadRuns([87, 89, 91]));
  assert.doesNotMatch(trifle.headline, /fall/);
  assert.equal(trifle.advice, null);
});

/** Stacks in which `main.ofDay` has no cost of its own, and spends `parsing` in each of five
 * functions of a library. */
function profile(parsing, index) {
  const weights = { "main.serve;main.ofDay;java.time.Time.YearDay": 100, "main.tick": 1 + index };
  for (const [name, weight] of Object.entries(STEADY)) weights[`main.serve;main.${name}`] = weight;
  for (const name of parsing ? ["parse", "match", "skip", "lookup", "getnum"] : [])
    weights[`main.serve;main.ofDay;java.time.Parse;java.time.${name}`] = parsing;
  return stacks(weights).replace(/^main;/gm, "main.main;");
}

const profiled = (p95s, parsing) =>
  loadRuns(p95s, STATED, (index) => ({ "cpu.folded": profile(parsing, index) }));

test("the own function above a library's saving leads, and its callers do not", () => {
  const { draft, ...pages } = outputs(profiled([20, 21, 22], 800), profiled([10, 11, 12], 0));
  // 4,100 and 100 samples in 1,000 requests.
  for (const [medium, text] of Object.entries(pages))
    assert.match(
      text,
      /largest change in .* is in \S*main\.ofDay\S* and what it calls, from 4\.1 samples to 0\.1 /,
      medium,
    );
  assert.match(pages.terminal, /Function\n {2}total shrank .*−97\.6% {2}main\.ofDay\n/);
  assert.match(pages.html, /Around <code>main\.ofDay/);
  assert.match(draft, /\| `main\.ofDay` \| shrank \| \[-97\.6%\]\(after\/#total&vs=before\//);
  assert.doesNotMatch(draft, /\| `main\.serve`/);
});

test("it leads a verdict from profiles alone too, for a rise as for a fall", () => {
  const side = (parsing) =>
    folder(Object.fromEntries([0, 1, 2].map((i) => [`run-${i}/cpu.folded`, profile(parsing, i)])));
  assert.match(diff(side(800), side(0)).headline, /main\.ofDay, with what it calls, shrank/);
  assert.match(diff(side(0), side(800)).headline, /main\.ofDay, with what it calls, grew/);
});
