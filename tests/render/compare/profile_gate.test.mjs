// Ways to fool a gate that has only profiles, each beside the harmless case that resembles it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, caveatCodes, file, folder, ok, refused, run } from "../../support/cli.mjs";
import {
  STEADY,
  changes,
  cpuprofile,
  diff,
  loadRuns,
  outcome,
  stacks,
} from "../../support/diff.mjs";

/** Three runs a thousandth apart. `weights` may be a function of the run's number. */
const runs = (weights, stated = "") =>
  folder({
    "evidence.ini": `[run]\nrelation = repeats\n${stated}\n`,
    ...Object.fromEntries(
      [0, 1, 2].map((index) => {
        const given = typeof weights === "function" ? weights(index) : weights;
        const text = stacks({ ...given, tick: 1 + index }).replace(/[\d.]+$/gm, Math.round);
        return [`run-${index + 1}/cpu.folded`, text];
      }),
    ),
  });

const times = (weights, factor) =>
  Object.fromEntries(Object.entries(weights).map(([name, weight]) => [name, weight * factor]));

const many = (count, prefix, weight) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`${prefix}${index}`, weight]));

const verdict = (...args) => outcome(diff(...args));
const steady = runs(STEADY);

test("a renamed function is matched, and a new name hides no growth", () => {
  const side = (name, own) => runs({ ...STEADY, [name]: own, [`${name};lex`]: 500 });
  const before = side("parse", 1000);
  const same = diff(before, side("decode", 1000));
  assert.equal(outcome(same), "NO-CHANGE within-noise");
  const { was } = same.functions.find(({ name }) => name === "decode");
  assert.deepEqual(was, { name: "parse", file: null, match: "renamed" });
  assert.match(same.basis_note, /parse is taken to be renamed to decode/);

  const slower = side("decode", 2000);
  assert.equal(verdict(before, slower), "REGRESSION slower");
  assert.match(ok(["diff", before, slower]), /grew .* renamed from parse .* decode\n/);
  assert.deepEqual(changes(diff(before, slower, "--exact-names")), {
    parse: "removed",
    decode: "added",
  });
});

test("a renamed class keeps its methods apart, and two like leaves are not guessed at", () => {
  const side = (type, get, put) => runs({ ...STEADY, [`${type}.get`]: get, [`${type}.put`]: put });
  const result = diff(side("Cart", 500, 500), side("Basket", 500, 1200));
  assert.deepEqual(changes(result), { "Basket.put": "grew" });
  const unsure = diff(runs({ ...STEADY, x: 500, y: 500 }), runs({ ...STEADY, p: 500, q: 500 }));
  assert.ok(unsure.functions.every(({ was }) => was === null));
  assert.equal(outcome(unsure), "NO-CHANGE within-noise");
});

test("a function that calls nothing is renamed only if it keeps its cost or the stem of its name", () => {
  const before = runs({ ...STEADY, parse: 600 });
  const after = (name, weight) => changes(diff(before, runs({ ...STEADY, [name]: weight })));
  assert.deepEqual(after("decode", 610), {});
  assert.deepEqual(after("decode", 800), { parse: "removed", decode: "added" });
  assert.deepEqual(after("parseAll", 1200), { parseAll: "grew" });
});

test("cost that moves is no change, and a large saving does not hide a larger loss", () => {
  const moved = diff(steady, runs({ ...STEADY, a: 400, b: 1500 }));
  assert.equal(outcome(moved), "NO-CHANGE within-noise");
  assert.match(moved.headline, /^Cost moved from a to b/);
  assertNear(moved.metric.net.moved, 600 / 4002, 0.005);
  assert.match(moved.sensitivity, /largest rise that could hide is \d\.\d% of the whole/);

  const worse = diff(steady, runs({ ...STEADY, a: 100, b: 2200 }));
  assert.equal(outcome(worse), "REGRESSION slower");
  const { change, interval } = worse.metric.net;
  assertNear(change, 400 / 4002, 0.005);
  assert.ok(interval[0] > 0 && interval[0] < change && interval[1] > change);
});

test("splitting a function into crumbs is neither a gain nor a hiding place", () => {
  const before = runs({ ...STEADY, hot: 1200 });
  assert.equal(
    verdict(before, runs({ ...STEADY, ...many(400, "p", 3) })),
    "NO-CHANGE within-noise",
  );
  assert.equal(verdict(before, runs({ ...STEADY, ...many(600, "p", 3) })), "REGRESSION slower");
  assert.equal(
    verdict(runs({ ...STEADY, ...many(40, "p", 30) }), before),
    "NO-CHANGE within-noise",
  );
});

test("a rise spread over a function's callees does not pass, and a new wrapper does", () => {
  const side = (caller, weight) => runs({ ...STEADY, ...many(30, `${caller};lib`, weight) });
  const before = side("encode", 14);
  const result = diff(before, side("encode", 20));
  assert.equal(outcome(result), "SUSPECTED-REGRESSION overlap");
  assert.match(result.headline, /^encode, with what it calls, grew/);
  assert.equal(verdict(before, side("retry;encode", 14)), "NO-CHANGE within-noise");
  const inShares = (after) => verdict(before, after, "--basis", "share");
  assert.equal(inShares(side("encode", 20)), "SUSPECTED-REGRESSION overlap");
  assert.equal(inShares(side("retry;encode", 14)), "NO-CHANGE within-noise");
});

test("another program, or one that lost its names, is not compared", () => {
  const other = runs({ a: 100, gzip: 900, tls: 700, x: 500 });
  assert.equal(verdict(steady, other, "--basis", "total"), "NOT-COMPARABLE unlike-profiles");
  const waived = diff(steady, other, "--basis", "total", "--waive", "unlike-profiles=rewritten");
  assert.deepEqual([waived.verdict, waived.gate], ["IMPROVEMENT", "pass"]);

  const stripped = diff(steady, runs({ c: 800, d: 700, e: 600, "[unknown]": 1500 }));
  assert.equal(outcome(stripped), "NOT-COMPARABLE unlike-profiles");
  assert.match(stripped.headline, /after side has lost the names/);

  const loaded = (weights) => loadRuns([90], {}, () => ({ "cpu.folded": stacks(weights) }));
  const beside = diff(loaded(STEADY), loaded({ a: 1000, "[unknown]": 3000 }));
  assert.ok(caveatCodes(beside).includes("unlike-profiles"));
});

test("a crash is no improvement, unless the work that was done is stated", () => {
  const crashed = times(STEADY, 0.05);
  for (const flags of [[], ["--basis", "total"]])
    assert.equal(verdict(steady, runs(crashed), ...flags), "INSUFFICIENT-RUNS few-samples");
  assert.equal(run(["diff", steady, runs(crashed), "--gate"]).status, 3);
  const cut = diff(steady, runs({ a: 50 }), "--basis", "total");
  assert.deepEqual([...new Set(Object.values(changes(cut)))], ["untested"]);
  const work = "work = 10";
  assert.equal(verdict(runs(STEADY, work), runs(crashed, work)), "IMPROVEMENT faster");
  assert.equal(verdict(runs(crashed), steady, "--basis", "total"), "REGRESSION slower");
});

test("code that got slower everywhere does not pass, even beside a real saving", () => {
  assert.equal(verdict(steady, runs(times(STEADY, 1.08))), "SUSPECTED-REGRESSION total-moved");
  const most = { ...times(STEADY, 2), e: 600 };
  assert.equal(verdict(steady, runs(most)), "SUSPECTED-REGRESSION total-moved");
  const uneven = (index) => times(STEADY, [0.6, 1, 1.4][index]);
  const hidden = diff(runs(uneven), runs(times(STEADY, 1.08)));
  assert.equal(outcome(hidden), "TOO-NOISY noisy");
  const drifting = (shift) => runs((index) => times(STEADY, [0.94, 1, 1.06][index] + shift));
  assert.equal(verdict(drifting(0), drifting(0.06)), "NO-CHANGE within-noise");
});

test("small functions that all got faster do not make a large one look slower", () => {
  const before = runs({ ...STEADY, hot: 20000 });
  const result = diff(before, runs({ ...times(STEADY, 0.4), hot: 20000 }));
  assert.equal(outcome(result), "NOT-COMPARABLE no-majority");
  assert.equal(changes(result).hot, "untested");
});

test("without a majority, equal durations give cost per second, unless the program is always busy", () => {
  const second = (weights, idle) =>
    cpuprofile([
      ...Object.entries(weights).map(([name, samples]) => [name, "file:///a.js", 1, samples]),
      ["(idle)", "", -1, idle],
    ]);
  const reshaped = { a: 50, b: 150, c: 400, d: 1000, e: 2400 };
  const result = diff(second(STEADY, 4000), second(times(reshaped, 0.5), 6000));
  assert.deepEqual([outcome(result), result.basis], ["IMPROVEMENT faster", "second"]);
  assertNear(result.metric.net.change, -0.5, 0.001);
  assert.equal(verdict(second(STEADY, 1), second(reshaped, 1)), "NOT-COMPARABLE no-majority");
  refused(["diff", steady, steady, "--basis", "second"], /needs the duration/);
});

test("a short recording, or one awful run, is too noisy to pass", () => {
  const short = runs(times(STEADY, 0.03));
  const result = diff(short, short);
  assert.equal(outcome(result), "TOO-NOISY noisy");
  assert.ok(result.metric.net.interval[1] > 0.1);
  assert.equal(verdict(short, short, "--threshold", "25"), "NO-CHANGE within-noise");
  const awful = runs((index) => ({ ...STEADY, c: index === 1 ? 4000 : 800 }));
  assert.equal(diff(steady, awful).gate, "undecided");
});

test("where one function jumps between runs, a like jump of another is not confirmed", () => {
  const side = (jumpy, lucky) =>
    runs((index) => ({ ...times(STEADY, 3), jumpy: jumpy[index], lucky }));
  const result = diff(side([50, 1200, 50], 50), side([50, 50, 50], 900));
  assert.deepEqual([changes(result), result.gate], [{}, "undecided"]);
  assert.equal(result.functions.find(({ name }) => name === "lucky").doubt, "erratic");
  assert.deepEqual(changes(diff(side([50, 50, 50], 50), side([50, 50, 50], 900))), {
    lucky: "grew",
  });
});

test("shares always add up, so they do not carry the verdict", () => {
  assert.equal(
    verdict(steady, runs({ ...STEADY, c: 1600 }), "--basis", "share"),
    "REGRESSION slower",
  );
  assert.equal(
    verdict(steady, runs({ ...STEADY, c: 100 }), "--basis", "share"),
    "IMPROVEMENT faster",
  );
});

test("the verdict is about what the patterns leave", () => {
  const after = runs({ ...STEADY, c: 1600 });
  assert.equal(verdict(steady, after, "--ignore", "^c$"), "NO-CHANGE within-noise");
  assertNear(diff(steady, after, "--focus", "^c$").metric.net.change, 1, 0.005);
});

test("exact counts of instructions need one run a side, and go by the threshold alone", () => {
  const counts = (weights) =>
    file(
      `# callgrind format\nevents: Ir\n${Object.entries(weights)
        .map(([name, count]) => `fn=${name}\n1 ${count * 1000}\n`)
        .join("")}`,
    );
  const before = counts(STEADY);
  const slightly = counts({ ...STEADY, e: 720 });
  assert.equal(verdict(before, slightly), "NO-CHANGE within-noise");
  const strict = diff(before, slightly, "--threshold", "1");
  assert.deepEqual([outcome(strict), changes(strict)], ["REGRESSION slower", { e: "grew" }]);
  assertNear(strict.metric.net.change, 0.03);
  assert.equal(verdict(before, counts(times(STEADY, 1.06))), "REGRESSION slower");
  assert.equal(verdict(before, counts(times(STEADY, 0.9))), "IMPROVEMENT faster");
  assert.equal(verdict(before, counts({ a: 30 })), "INSUFFICIENT-RUNS few-samples");
});

test("one run a side decides only a plain change", () => {
  const one = (work) => file(stacks({ ...STEADY, work }));
  // The whole is 5,000, so these are changes of 12% and of 40%.
  assert.equal(outcome(diff(one(1000), one(1600))), "SUSPECTED-REGRESSION few-runs");
  assert.equal(outcome(diff(one(1000), one(400))), "INSUFFICIENT-RUNS few-runs");
  assert.equal(outcome(diff(one(1000), one(3000))), "REGRESSION slower");
});

test("a rise of 12% takes three runs a side to fail the gate, unless a new function holds it", () => {
  const status = (count, after) => {
    const side = (weights) =>
      folder({
        "evidence.ini": "[run]\nrelation = repeats\n",
        ...Object.fromEntries(
          Array.from({ length: count }, (_, index) => [
            `run-${index + 1}/cpu.folded`,
            stacks({ ...weights, tick: 1 + index }, 10),
          ]),
        ),
      });
    return run(["diff", side(STEADY), side({ ...STEADY, ...after }), "--gate"]).status;
  };
  // The whole is 4,000, so 480 is 12% of it and 1,000 is 25%.
  const statuses = (after) => [1, 2, 3].map((count) => status(count, after));
  assert.deepEqual(statuses({ a: 1480 }), [3, 3, 1]);
  assert.deepEqual(statuses({ fresh: 480 }), [1, 1, 1]);
  assert.deepEqual(statuses({ a: 2000 }), [1, 1, 1]);
  assert.deepEqual(statuses({ a: 520 }), [3, 3, 0]);
});

test("a fall of the whole that may be chance passes, and is said to be unconfirmed", () => {
  const side = (factors) => runs((index) => times(STEADY, factors[index]), "work = 1");
  const result = diff(side([1, 1.1, 0.9]), side([0.8, 0.9, 0.85]));
  assert.equal(outcome(result), "NO-CHANGE within-noise");
  assert.match(result.headline, /15\.0% smaller: not slower, the fall is not confirmed/);
  assert.match(result.advice, /More runs/);
});

test("one run a side does not pass, unless it is one file or the threshold allows for processes", () => {
  const [one, other] = [file(stacks(STEADY, 10)), file(stacks({ ...STEADY, a: 999 }, 10))];
  const result = diff(one, other);
  assert.equal(outcome(result), "TOO-NOISY noisy");
  assert.match(result.headline, /^With one run a side, a rise of up to 20\.0%/);
  assert.ok(result.metric.net.interval[1] >= 0.2);
  assert.equal(verdict(one, other, "--threshold", "15"), "NO-CHANGE within-noise");
  assert.equal(verdict(one, one), "NO-CHANGE within-noise");
});

test("nor do two runs, or many against one", () => {
  const side = (flag, count, weights = STEADY) => [
    flag,
    ...Array.from({ length: count }, (_, i) => file(stacks({ ...weights, tick: flag.length + i }))),
  ];
  const compare = (before, after, weights) =>
    diff(
      ...side("--before", before),
      ...side("--after", after, weights),
      "--set",
      "relation=repeats",
    );
  assert.equal(outcome(compare(3, 3)), "NO-CHANGE within-noise");
  assert.equal(outcome(compare(2, 2)), "TOO-NOISY noisy");
  assert.match(compare(6, 1).headline, /^With one run after, a rise of up to 20/);
  assert.equal(outcome(compare(2, 3, { ...STEADY, a: 500 })), "INSUFFICIENT-RUNS few-runs");
});

test("a part that is missing after is no saving, unless the work is stated", () => {
  const pods = (names, stated = "") =>
    folder({
      "evidence.ini": `[run]\n${stated}\n`,
      ...Object.fromEntries(
        names.flatMap((ofRun, index) =>
          [...ofRun].map((name, place) => [
            `run-${index + 1}/pod-${name}.folded`,
            stacks({ ...STEADY, tick: 1 + index + 3 * place }),
          ]),
        ),
      ),
    });
  const [both, half] = [Array(3).fill("ab"), Array(3).fill("a")];
  const lost = diff(pods(both), pods(half));
  assert.deepEqual([outcome(lost), lost.gate], ["NOT-COMPARABLE unread-evidence", "undecided"]);
  assert.match(lost.reasons[0].text, /2 parts \(pod-a, pod-b\), but the run of .* has 1 /);
  assert.doesNotMatch(lost.headline, /less/);
  assert.equal(diff(pods(both), pods(half), "--basis", "total").gate, "undecided");
  assert.match(diff(pods(both), pods(["ab", "a", "ab"])).reasons[0].text, /run-2/);
  assert.equal(verdict(pods(both), pods(Array(3).fill("cd"))), "NO-CHANGE within-noise");
  assert.equal(verdict(pods(half), pods(both), "--basis", "total"), "REGRESSION slower");
  const stated = diff(pods(both, "work = 10"), pods(half, "work = 10"));
  assert.deepEqual([stated.gate, caveatCodes(stated).includes("one-sided")], ["pass", true]);
});

test("a slowdown of everything hides neither in a large threshold nor in equal windows", () => {
  const swinging = (factor) => runs((index) => times(STEADY, factor * [0.88, 1, 1.12][index]));
  assert.equal(verdict(swinging(1), swinging(1.15), "--threshold", "10"), "TOO-NOISY noisy");
  const worked = (factor) => runs(times(STEADY, factor), "work = 10");
  assert.equal(verdict(worked(1), worked(1.3)), "REGRESSION slower");
  assert.match(diff(steady, runs(times(STEADY, 1.02))).sensitivity, /if the after runs did less/);

  // Five seconds each, of which `idle` milliseconds are idle.
  const windows = (flag, shift, idle) => [
    flag,
    ...[0, 1, 2].map((index) => {
      const weights = { ...STEADY, f: 1000 - idle - shift - index, g: 1 + shift + index };
      const leaves = Object.entries(weights).map(([name, n]) => [name, "file:///a.js", 1, n]);
      return cpuprofile([...leaves, ["(idle)", "", -1, idle]]);
    }),
  ];
  const sides = (idle) => [...windows("--before", 0, idle), ...windows("--after", 3, idle)];
  const busy = [...sides(1), "--set", "relation=repeats"];
  assert.equal(verdict(...busy), "NOT-COMPARABLE no-majority");
  assert.equal(verdict(...busy, "--basis", "second"), "NO-CHANGE within-noise");
  assert.equal(verdict(...sides(900), "--set", "relation=repeats"), "NO-CHANGE within-noise");
});
