// `trend` on series whose changes are planted, so that every expected value is arithmetic.
import assert from "node:assert/strict";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertNear, caveatCodes, folder, json, ok, refused, run } from "../../support/cli.mjs";
import {
  heapSnapshots,
  historyFolder,
  k6Points,
  k6Summary,
  randomFrom,
  simulateHistory,
} from "../../support/histories.mjs";
import { pprof } from "../../support/profiles.mjs";

const USUAL = { parse: 900, render: 700, query: 600, log: 300, hash: 300, escape: 200 };

/** Folded text of `count` commits. `change(commit)` gives factors by function, and `all`. */
function profiles(count, change = () => ({})) {
  const { poisson } = randomFrom(count);
  const callerOf = (name) => (["log", "hash"].includes(name) ? "audit;" : "");
  return Array.from({ length: count }, (_, commit) => {
    const factors = change(commit);
    const cost = (name) => poisson(USUAL[name] * (factors[name] ?? 1) * (factors.all ?? 1));
    return Object.keys(USUAL)
      .map((name) => `main;${callerOf(name)}${name} ${cost(name)}\n`)
      .join("");
  });
}

/** Load results whose p95 is `p95(commit)`, give or take 2%. */
function loads(count, p95) {
  const { normal } = randomFrom(count);
  return Array.from({ length: count }, (_, i) => k6Summary({ p95: p95(i) * (1 + normal() / 50) }));
}

const from = (first, factors) => (commit) => (commit >= first ? factors : {});
const trend = (...args) => json(["trend", ...args]);
const told = ({ findings }) => findings.map((row) => [row.code, row.at, row.function]);
const ofProfiles = (...args) => trend(historyFolder(profiles(...args)));
const ofLoads = (...args) => trend(historyFolder(loads(...args), "json"));

test("a step names its first commit and its function, and none of the callers", () => {
  const result = ofProfiles(14, from(9, { escape: 2 }));
  assert.deepEqual(told(result), [["step", "c10", "escape"]]);
  assertNear(result.findings[0].before, 200 / 3000, 0.01);
  assertNear(result.findings[0].after, 400 / 3200, 0.01);
});

test("one bad run is no step, even as the last", () => {
  const bad = (commit) => (commit === 6 || commit === 13 ? { escape: 3, all: 2 } : {});
  assert.deepEqual(told(ofProfiles(14, bad)), []);
});

test("one good run as the last passes, and is not said to lie within the noise", () => {
  const history = historyFolder(
    loads(14, (i) => (i === 13 ? 10 : 20)),
    "json",
  );
  const { verdict, reason } = trend(history, "--gate");
  assert.equal(verdict, "NO-CHANGE");
  assert.match(reason, /p95 latency fell .* the fall is not confirmed\. 3 runs would decide/);
});

test("a slower machine is blamed on no function", () => {
  assert.deepEqual(told(ofProfiles(14, from(8, { all: 1.5 }))), [["step", "c9", null]]);
});

test("cost that goes from one function to another has moved", () => {
  const result = ofProfiles(14, from(8, { escape: 2.5, query: 0.5 }));
  assert.deepEqual(told(result), [["moved", "c9", "escape"]]);
  assert.match(result.headline, /cost moved from query to escape/);
});

test("callees that go together are one finding, in their caller", () => {
  assert.deepEqual(told(ofProfiles(14, from(8, { log: 0, hash: 0 }))), [["step", "c9", "audit"]]);
});

test("a slope is one drift, and a regression that was mended is two steps", () => {
  const codes = (result) => result.findings.map(({ code, measure }) => `${code} ${measure}`);
  assert.deepEqual(codes(ofLoads(40, (i) => 20 + i / 4)), ["drift p95"]);
  const mended = ofLoads(30, (i) => (i >= 10 && i < 16 ? 30 : 20));
  assert.deepEqual(
    mended.findings.map(({ at, worse }) => [at, worse]),
    [
      ["c11", true],
      ["c17", false],
    ],
  );
});

test("latency and the function behind it are one finding, and new conditions are marked", () => {
  const files = { "evidence.ini": "dataset = small\n[n9/*]\ndataset = large\n" };
  const results = loads(9, (i) => (i >= 5 ? 30 : 20));
  profiles(9, from(5, { parse: 2 })).forEach((text, i) => {
    files[`n${i + 1}/cpu.folded`] = text;
    files[`n${i + 1}/k6.json`] = results[i];
  });
  const nights = folder(files);
  const result = trend(nights);
  assert.deepEqual(told(result), [
    ["step", "n6", "parse"],
    ["conditions", "n9", null],
  ]);
  assert.equal(result.findings[0].measure, "p95");
  assert.match(run(["trend", nights, "--gate"]).stdout, /^NOT-COMPARABLE.*dataset changed/);
});

test("benchmarks have trends, and repeats let a short history decide", () => {
  const { normal } = randomFrom(1);
  const lines = (name, ns) =>
    Array.from({ length: 5 }, () => `Benchmark${name}-8 1000 ${ns * (1 + normal() / 50)} ns/op\n`);
  const commit = (ns) => ["goos: linux\n", ...lines("Parse", ns), ...lines("Sort", 70)].join("");
  const { findings } = trend(historyFolder([100, 100, 100, 150, 150].map(commit), "txt"));
  assert.deepEqual(
    findings.map(({ at, subject }) => [at, subject]),
    [["c4", "BenchmarkParse-8"]],
  );
});

test("an endpoint's step shows when the whole stays level", () => {
  const withEndpoints = (text, i) => {
    const summary = JSON.parse(text);
    const whole = summary.metrics.http_req_duration;
    for (const [name, factor] of Object.entries({ cart: i >= 7 ? 0.8 : 0.4, list: 1 }))
      summary.metrics[`http_req_duration{name:${name}}`] = Object.fromEntries(
        Object.entries(whole).map(([key, ms]) => [key, ms * factor]),
      );
    return JSON.stringify(summary);
  };
  const { findings } = trend(historyFolder(loads(12, () => 20).map(withEndpoints), "json"));
  assert.deepEqual(
    findings.map(({ code, at, measure, subject }) => [code, at, measure, subject]),
    [["step", "c8", "p95", "cart"]],
  );
  assertNear(findings[0].before, 8, 0.3);
  assertNear(findings[0].after, 16, 0.6);
});

test("a noisy step is no drift", () => {
  const history = simulateHistory(5003, { commits: 25, factor: (i) => (i >= 14 ? 1.4 : 1) });
  assert.deepEqual(told(trend(historyFolder(history))), [["step", "c15", null]]);
});

test("nights whose load was raised once are commits, not a ramp", () => {
  const night = (_, i) => k6Summary({ p95: 20, rate: i < 7 ? 100 : 200 });
  const result = trend(historyFolder(Array.from({ length: 12 }, night), "json"));
  assert.deepEqual([result.axis, result.points.length], ["commit", 12]);
  assert.ok(result.findings.some(({ code, at }) => code === "conditions" && at === "c8"));
});

test("too few points are undecided, and one is refused", () => {
  assert.equal(ofProfiles(3).undecided, true);
  refused(["trend", historyFolder(profiles(1))], /one point/);
  refused(["trend", historyFolder(profiles(3)), "--by", "size"], /--by takes/);
});

test("commits are in the order named, else of `order`, else of their paths", () => {
  const cwd = historyFolder(profiles(10));
  const labels = (...args) => json(["trend", ...args], { cwd }).points.map(({ label }) => label);
  assert.deepEqual(labels(".").slice(-2), ["c9", "c10"]);
  assert.deepEqual(labels("c3.folded", "c1.folded", "c2.folded"), ["c3", "c1", "c2"]);
  const sorted = json(["trend", "c1.folded", "c10.folded", "c2.folded"], { cwd });
  assert.deepEqual(caveatCodes(sorted), ["order-unclear"]);
  assert.equal(labels(".", "--set", "order=2", "--set", "c7.folded:order=1")[0], "c7");
});

test("the gate judges the newest point, with the statuses of diff", () => {
  const status = (history) => run(["trend", history, "--gate"]).status;
  const ofHistory = (...args) => status(historyFolder(profiles(...args)));
  assert.equal(ofHistory(12), 0);
  assert.equal(ofHistory(12, from(11, { escape: 2 })), 1);
  const since = run(["trend", historyFolder(profiles(12, from(9, { escape: 2 }))), "--gate"]);
  assert.equal(since.status, 1);
  assert.match(
    since.stdout,
    /^REGRESSION +This step .*\s+At c10,/,
    "the commit that did it, not the newest",
  );
  assert.equal(ofHistory(12, from(6, { escape: 2 })), 0, "an old step is the level");
  assert.equal(ofHistory(12, from(11, { escape: 2.5, query: 0.5 })), 0, "moved");
  assert.equal(ofHistory(12, from(11, { all: 1.5 })), 3, "the machine");
  assert.equal(ofHistory(3), 3);
  assert.equal(status(historyFolder([...profiles(12), ""])), 3, "an empty capture");
  const slowFrom = (first) => loads(12, (i) => (i >= first ? 40 : 20));
  assert.equal(status(historyFolder(slowFrom(11), "json")), 3, "one run");
  assert.equal(status(historyFolder(slowFrom(10), "json")), 1);
});

test("a pass names a benchmark whose noise could hide more than that of the others", () => {
  const commit = (_, i) =>
    Object.entries({ A: 100 + (i % 2), B: 70 + (i % 2), Wild: [100, 180, 130][i % 3] })
      .map(([name, ns]) => `Benchmark${name}-8 1000 ${ns} ns/op\n`)
      .join("");
  const { gate, reason } = trend(
    historyFolder(Array.from({ length: 12 }, commit), "txt"),
    "--gate",
  );
  assert.equal(gate, "pass");
  assert.match(reason, /greatest in the time of BenchmarkWild-8, where a loss of \d\d/);
});

test("a folder of reports is a history, whose page verifies and links each point", () => {
  const nightly = folder();
  const cwd = folder();
  profiles(8, from(5, { escape: 3 })).forEach((text, i) => {
    writeFileSync(join(cwd, "cpu.folded"), text.replace("main;", "<b>main;"));
    ok(["report", "cpu.folded", "-o", join(nightly, `night-${i + 1}.html`)], { cwd });
  });
  const page = join(nightly, "trend.html");
  assert.deepEqual(told(trend(nightly, "-o", page)), [["step", "night-6", "escape"]]);
  assert.equal(trend(nightly).points.length, 8, "a trend's own page is no point");
  assert.match(ok(["verify", page]), /verified/);
  const html = readFileSync(page, "utf8");
  assert.equal(html.match(/<a href="#point-\d"/g).length, 8);
  assert.match(html, /What changed between/);
  assert.doesNotMatch(html, /<b>main/);
});

const ramp = (steps) =>
  folder(Object.fromEntries(steps.map((step) => [`r${step.rate}/k6.json`, k6Summary(step)])));
const LIGHT = [50, 100].map((rate) => ({ rate, p95: 10 + rate / 100 }));

test("the knee is the first step that misses its rate, fails, or triples p95", () => {
  const knee = (step) => trend(ramp([...LIGHT, { rate: 200, p95: 12, ...step }]));
  assert.match(knee({ p95: 31.5 }).headline, /holds 100 requests a second, but not 200: p95/);
  assert.match(knee({ dropped: 0.2 }).headline, /20.0% of its load was never sent/);
  assert.match(knee({ failed: 0.1 }).headline, /10.0% of its requests failed/);
  assert.deepEqual(told(knee({ p95: 31 })), []);
});

test("closed runs with more and more connections are a ramp", () => {
  const wrk = ([connections, rate, p99]) => `Running 10s test @ http://localhost/
  2 threads and ${connections} connections
  Thread Stats   Avg      Stdev     Max   +/- Stdev
    Latency     ${p99 / 2}ms    1.00ms  ${2 * p99}ms   80.00%
    Req/Sec     1.00k   100.00     1.20k    70.00%
  Latency Distribution
     50%    ${p99 / 2}ms
     99%    ${p99}ms
  ${10 * rate} requests in 10.00s, 1.00MB read
Requests/sec:   ${rate}.00
Transfer/sec:    100.00KB
`;
  const steps = [
    [4, 1000, 8],
    [8, 1900, 8],
    [64, 1800, 70],
  ];
  const results = historyFolder(steps.map(wrk), "txt");
  const { axis, headline } = trend(results);
  assert.match(ok(["summary", results]), /^The service holds 1,900/);
  assert.equal(axis, "rate");
  assert.match(headline, /holds 1,900 requests a second, but only achieves 1,800 .*p99 is 70 ms/);
});

test("a cold first step does not hide the knee", () => {
  const steps = [60, 10, 12, 100].map((p95, i) => ({ rate: 50 * 2 ** i, p95 }));
  assert.match(trend(ramp(steps)).headline, /but not 400: p95 is 100 ms, against 10 ms/);
});

test("the knee names the cost per request that rose, or says that none did", () => {
  const kneeWith = (spinning) => {
    const files = {};
    for (const step of [...LIGHT, { rate: 200, p95: 90 }]) {
      const cost = (ms) => [step.rate * ms, step.rate * ms * 1e7];
      const samples = [
        ["main.serve;main.parse", cost(1)],
        ["main.serve;main.spin", cost(step.rate === 200 ? spinning : 1)],
      ];
      files[`r${step.rate}/k6.json`] = k6Summary(step);
      files[`r${step.rate}/cpu.pb`] = pprof(["samples/count", "cpu/nanoseconds"], samples, () => [
        [10, 1e10],
      ]);
    }
    return trend(folder(files)).findings[0];
  };
  const [risen, steady] = [kneeWith(4), kneeWith(1)];
  assert.match(risen.text, /CPU time per request rose from 2 ms to 5 ms, mostly in main.spin/);
  assert.match(steady.text, /No measured cost rose there.*so requests wait/);
  assert.deepEqual([risen.function, steady.function], ["main.spin", null]);
});

test("a report of a ramp leads with the trend, in place of each step", () => {
  const steps = ramp([...LIGHT, { rate: 200, p95: 90 }]);
  const page = join(folder(), "report.html");
  ok(["report", steps, "-o", page]);
  assert.match(readFileSync(page, "utf8"), /class="answer">The service holds 100 requests/);
  assert.doesNotMatch(readFileSync(page, "utf8"), /id="latency/);
  assert.match(ok(["summary", steps]), /^The service holds 100 requests/);
  assert.equal(json(["summary", steps]).findings[0].code, "knee");
  assert.match(ok(["verify", page]), /verified/);
});

test("the stages of one run are a ramp, and dropped iterations count as offered", () => {
  const rate = (second) => [20, 40, 80][Math.min(Math.floor(second / 3), 2)];
  const points = k6Points(10, (second) => ({ rate: rate(second), most: 50, ms: 5 }));
  const result = trend(folder({ "points.json": points }));
  assert.deepEqual(
    result.points.map(({ x, holds }) => [x, holds]),
    [
      [20, true],
      [40, true],
      [80, false],
    ],
  );
});

test("one long run shows its warm-up, a stall and a drift", () => {
  const codes = (ms) => {
    const points = k6Points(41, (second) => ({ rate: 25, ms: ms(second) }));
    return trend(folder({ "points.json": points })).findings.map(({ code, at }) => `${code} ${at}`);
  };
  assert.deepEqual(
    codes(() => 5),
    [],
  );
  assert.deepEqual(
    codes((second) => (second < 4 ? 15 : second === 20 ? 200 : 5)),
    ["stall 20 s", "warm-up 0 s"],
  );
  assert.match(codes((second) => 5 + second / 8).join(), /^drift \d+ s$/);
});

test("a run too light to show a stall is not called steady, nor are two snapshots", () => {
  const light = k6Points(41, (second) => ({ rate: 5, ms: second === 20 ? 500 : 5 }));
  assert.match(trend(folder({ "points.json": light })).headline, /^Undecided: .* tell a stall/);
  const repeats = (ns) => [0, 1, 2, 3, 4].map((i) => `BenchmarkA-8 10 ${ns + i} ns/op\n`).join("");
  assert.ok(trend(historyFolder([100, 200].map(repeats), "txt"), "--by", "time").undecided);
});

test("growth has its rate and its function; a warm-up and a sawtooth are none", () => {
  const MIB = 2 ** 20;
  const findings = (level) => trend(heapSnapshots(16, 10, (i) => level(i) * MIB)).findings;
  const [leak, ...others] = findings((i) => 3 * i + (i % 3));
  assert.deepEqual([leak.code, leak.function, others], ["growth", "remember", []]);
  assert.ok(leak.interval[0] < 0.3 * MIB && 0.3 * MIB < leak.interval[1]);
  const warmUps = [(i) => 40 - 40 * 0.6 ** i, (i) => 8 * Math.min(i, 10)];
  for (const level of [...warmUps, (i) => 10 * (i % 4), (i) => (i < 9 ? 1 : 30)])
    assert.deepEqual(findings(level), []);
});

test("statement snapshots are subtracted, so that a slowing statement shows", () => {
  let total = 0;
  const snapshot = (_, i) => {
    total += 1000 * (1 + i);
    return `query,calls,total_exec_time,rows\nSELECT a FROM t,${1000 * (i + 1)},${total},0\n`;
  };
  const snapshots = historyFolder(Array.from({ length: 8 }, snapshot), "csv");
  const [growth, ...others] = trend(snapshots, "--by", "time").findings;
  assert.deepEqual([growth.measure, growth.before, growth.after, others], ["per-call", 2, 8, []]);
});

test("statement snapshots grow per second by stated times, or by the load beside each", () => {
  const slope = (beside) => {
    const files = {};
    for (let i = 1; i <= 8; i++) {
      files[`s${i}/stats.csv`] =
        `query,calls,total_exec_time,rows\nSELECT a FROM t,${1000 * i},${500 * i * (i + 1)},0\n`;
      const [name, text] = beside(i);
      files[`s${i}/${name}`] = text;
    }
    const [growth] = trend(folder(files), "--by", "time").findings;
    assert.match(growth.text, /a second/);
    return growth.slope;
  };
  assertNear(
    slope((i) => ["evidence.ini", `time = 2024-01-01T00:0${i}:00Z\n`]),
    1 / 60,
    1e-6,
  );
  assertNear(
    slope(() => ["k6.json", k6Summary({ p95: 20 })]),
    1 / 10,
    1e-6,
  );
  refused(["trend", historyFolder(profiles(2)), "--set", "time=noon"], /time is "noon"/);
});

test("findings can be cited, and a wrong or absent one is an error", () => {
  const files = {};
  loads(10, (i) => (i >= 6 ? 40 : 20)).forEach(
    (text, i) => (files[`nights/n${i + 1}.json`] = text),
  );
  for (const step of [...LIGHT, { rate: 200, p95: 90 }])
    files[`ramp/r${step.rate}/k6.json`] = k6Summary(step);
  const cwd = folder(files);
  renameSync(
    heapSnapshots(8, 2, (i) => (i + 1) * 2 ** 21),
    join(cwd, "heaps"),
  );
  const errors = (text) => {
    writeFileSync(join(cwd, "notes.md"), `${text}\n`);
    const { problems } = JSON.parse(run(["check", "notes.md", "--json"], { cwd }).stdout);
    return problems.filter(({ severity }) => severity === "error").map(({ code }) => code);
  };
  assert.deepEqual(errors("It holds [200/s](ramp/#held)."), ["mismatch"]);
  assert.deepEqual(errors("It rose by [5%](nights/#drift)."), ["no-such-fact"]);
  const truths = [
    "It holds [100/s](ramp/#held), but not [200/s](ramp/#knee).",
    'It leaks [1 MiB/s](heaps/#growth "remember").',
    'Since [n7](nights/#step-at "p95"), p95 is [2×](nights/#step "p95") what it was.',
    "![The ramp](ramp/#trend)",
  ];
  assert.deepEqual(errors(truths.join("\n\n")), []);
  ok(["report", "notes.md", "-o", "report.html"], { cwd });
  assert.match(readFileSync(join(cwd, "report.html"), "utf8"), /class="cited"[^]*?class="trend"/);
  assert.match(ok(["verify", "report.html"], { cwd }), /verified/);
  ok(["report", "notes.md", "-o", "report.md"], { cwd });
});
