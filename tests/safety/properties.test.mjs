// What holds for any profile, tried on seeded random ones in several formats.
import assert from "node:assert/strict";
import { test } from "node:test";
import { file, folded, folder, json, ok } from "../support/cli.mjs";
import { perfSample } from "../support/perf.mjs";
import { functions, pprof } from "../support/profiles.mjs";

const SEEDS = [1, 2];

/** Gives a function from `end` to a whole number below it. */
function randomFrom(seed) {
  let state = seed;
  return (end) => (state = (state * 48271) % 0x7fffffff) % end;
}

/** [stack, weight] pairs over few names, so that recursion and repeats are common. */
function randomSamples(random) {
  const names = 2 + random(20);
  const stack = () => Array.from({ length: 1 + random(9) }, () => `f${random(names)}`).join(";");
  return Array.from({ length: 20 + random(300) }, () => [stack(), 1 + random(10 ** random(9))]);
}

const shuffled = (list, random) =>
  list
    .map((item) => [random(1e9), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);

const namesIn = (samples) => [...new Set(samples.flatMap(([stack]) => stack.split(";")))];

function heapprofile(samples) {
  const node = (functionName) => ({ callFrame: { functionName }, selfSize: 0, children: [] });
  const head = node("(root)");
  for (const [stack, weight] of samples) {
    let at = head;
    for (const name of stack.split(";")) {
      const known = at.children.find((child) => child.callFrame.functionName === name);
      at = known ?? at.children[at.children.push(node(name)) - 1];
    }
    at.selfSize += weight;
  }
  return JSON.stringify({ head });
}

function speedscope(samples) {
  const names = namesIn(samples);
  const profile = {
    type: "sampled",
    unit: "bytes",
    samples: samples.map(([stack]) => stack.split(";").map((name) => names.indexOf(name))),
    weights: samples.map(([, weight]) => weight),
  };
  return JSON.stringify({
    shared: { frames: names.map((name) => ({ name })) },
    profiles: [profile],
  });
}

const WRITERS = {
  folded: (samples) => samples.map(([stack, weight]) => `${stack} ${weight}\n`).join(""),
  perf: (samples) => samples.map(([stack, period]) => perfSample(stack, { period })).join(""),
  pprof: (samples) =>
    pprof(
      ["cpu/nanoseconds"],
      samples.map(([stack, weight]) => [stack, [weight]]),
    ),
  speedscope,
  heapprofile,
};

const weightOf = (samples, holds) =>
  samples.reduce((sum, [stack, weight]) => sum + (holds(stack) ? weight : 0), 0);

const byStack = (samples) =>
  Object.fromEntries(samples.map(([one]) => [one, weightOf(samples, (stack) => stack === one)]));

Object.entries(WRITERS).forEach(([format, write], place) => {
  for (const seed of SEEDS) {
    const random = randomFrom(1000 * seed + place);
    const samples = randomSamples(random);
    const path = file(write(samples));
    const about = `${format}, seed ${seed}`;

    test(`${about}: every weight survives a report and a conversion`, () => {
      const cwd = folder();
      ok(["report", path], { cwd });
      ok(["convert", "report.html", "--to", "pprof", "-o", "again"], { cwd });
      assert.deepEqual(folded(`${cwd}/again`), byStack(samples));
    });

    test(`${about}: self and total are the sums of their stacks, in any order of input`, () => {
      const rows = functions(path);
      assert.equal(rows.length, namesIn(samples).length);
      for (const { name, self, total } of rows) {
        const selfSum = weightOf(samples, (stack) => stack.split(";").at(-1) === name);
        const totalSum = weightOf(samples, (stack) => stack.split(";").includes(name));
        assert.deepEqual([self, total], [selfSum, totalSum], name);
        assert.ok(self <= total);
      }
      assert.deepEqual(functions(file(write(shuffled(samples, random)))), rows);
    });

    test(`${about}: a profile compared with itself shows nothing`, () => {
      const found = json(["diff", path, file(write(shuffled(samples, random)))]);
      assert.doesNotMatch(found.verdict, /REGRESSION|IMPROVEMENT/);
      assert.ok(found.functions.length > 0);
      for (const { before, after, change } of found.functions) {
        assert.deepEqual([after.self, after.total], [before.self, before.total]);
        assert.match(change, /^(none|untested)$/);
      }
    });
  }
});

test("the order of files changes no figure, and the number of threads no byte of a report", () => {
  const random = randomFrom(7);
  const files = Object.fromEntries(
    [..."abcde"].map((n) => [n, WRITERS.perf(randomSamples(random))]),
  );
  const cwd = folder(files);
  const names = Object.keys(files);
  const top = (inputs) => json(["top", ...inputs, "--limit", "0"], { cwd }).functions;
  assert.deepEqual(top(shuffled(names, random)), top(names));
  const report = (jobs) => ok(["report", ".", "-j", jobs, "-o", "-"], { cwd });
  assert.ok(report("4") === report("1"));
});
