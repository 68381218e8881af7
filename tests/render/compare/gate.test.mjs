// Ways to fool the gate through files and load results. None may pass, and honest runs must.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { caveatCodes, fixture, folder, ok, refused, run, sample } from "../../support/cli.mjs";
import { diff, k6Summary, loadRuns, outcome, stacks, STEADY } from "../../support/diff.mjs";
import { pprof } from "../../support/profiles.mjs";

const BASE = [89, 91, 90];
const FAST = [44, 46, 45];
const thrice = (values, figures) => values.map((p95) => ({ p95, ...figures }));
const before = loadRuns(BASE);
const UNREAD = "NOT-COMPARABLE unread-evidence";
const UNLIKE = "NOT-COMPARABLE load-differs";
const STATUS = { REGRESSION: 1, IMPROVEMENT: 0, "NO-CHANGE": 0 };

/** Asserts the verdict with its reasons, and that the exit status goes with it. */
function expectGate(sides, want, ...flags) {
  const done = run(["diff", ...sides, "--gate", "--json", ...flags]);
  assert.ok(done.stdout, done.stderr);
  const result = JSON.parse(done.stdout);
  assert.equal(outcome(result), want);
  assert.equal(done.status, STATUS[result.verdict] ?? 3);
  return result;
}

/** `top` with files written, or removed where the content is null. */
function edited(top, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(join(top, path, ".."), { recursive: true });
    if (content === null) rmSync(join(top, path));
    else writeFileSync(join(top, path), content);
  }
  return top;
}

/** What `check` says of a sentence about two sides. */
function problems(sides, sentence) {
  const cwd = folder({ "notes.md": sentence });
  sides.forEach((side, i) => cpSync(side, join(cwd, ["before", "after"][i]), { recursive: true }));
  const done = run(["check", "notes.md", "--json", "--set", "command=k6 run x.js"], { cwd });
  return JSON.parse(done.stdout).problems.map(({ code }) => code);
}

const GAIN = "It changed by [](after/#p95&vs=before/).";
const profile = (i) => ({ "cpu.folded": stacks(STEADY, 1 + i / 100).replace(/\.\d+/g, "") });

test("quiet runs pass beside logs and notes, and every output names those and the noise", () => {
  const logs = () => ({ "server.log": "started\n", "k6.log": "", "logs/app.txt": "ready\n" });
  const sides = [loadRuns(BASE, {}, logs), loadRuns([90, 90.5, 89.1], {}, logs)];
  const { unread, noise, caveats } = expectGate(sides, "NO-CHANGE within-noise");
  assert.deepEqual([unread.length, unread.every(({ harmless }) => harmless)], [18, true]);
  assert.deepEqual([noise.before.toFixed(4), noise.after.toFixed(4)], ["0.0111", "0.0100"]);
  assert.deepEqual(caveats, []);
  for (const name of ["out.md", "out.html"]) {
    const path = join(folder(), name);
    for (const text of [ok(["diff", ...sides, "-o", path]), readFileSync(path, "utf8")])
      assert.match(
        text,
        /±1\.1% before and ±1\.0% after[^]*Not read:.*k6\.log \(6 files\), app\.txt.*server\.log/,
      );
  }
});

test("the worst run cannot be lost: emptied, garbled, deleted or never started", () => {
  const four = (files) => edited(loadRuns([...FAST, 45.5], {}, profile), files);
  const empty = four({ "run-4/k6.json": "" });
  assert.match(expectGate([before, empty], UNREAD).reasons[0].text, /run-4.k6\.json.*is empty/);
  expectGate([before, four({ "run-4/k6.json": "ERRO[0060] out of memory\n" })], UNREAD);
  expectGate([before, four({ "run-4/k6.json": null })], UNREAD);
  expectGate([before, four({ "run-5/crash.log": "killed\n" })], UNREAD);
  expectGate([before, four({ "k6.json.zst": "" })], UNREAD);
  const unstarted = four({});
  mkdirSync(join(unstarted, "run-5"));
  expectGate([before, unstarted], UNREAD);
  expectGate([before, empty], `IMPROVEMENT unread-evidence faster`, "--waive", "unread-evidence=x");
  assert.deepEqual(problems([before, empty], GAIN), ["unread-evidence"]);
  const page = join(folder(), "out.html");
  ok(["diff", before, empty, "-o", page]);
  ok(["verify", page]);
});

test("equal profiles do not pass for load results that are missing", () => {
  const without = (content) =>
    edited(
      loadRuns(BASE, {}, profile),
      Object.fromEntries([1, 2, 3].map((i) => [`run-${i}/k6.json`, content])),
    );
  expectGate([loadRuns(BASE, {}, profile), without(null)], UNREAD);
  expectGate([without(""), without("")], UNREAD);
});

test("neither do load results for benchmarks that are all missing", () => {
  const bench = (run) => ({ "b.txt": `BenchmarkA-2 10 ${100 + run} ns/op\n` });
  expectGate([loadRuns(BASE, {}, bench), loadRuns(FAST)], UNREAD);
  expectGate([loadRuns(BASE), loadRuns(FAST, {}, bench)], "IMPROVEMENT faster");
});

test("a result that has lost its errors or the marks of its thresholds does not pass", () => {
  const silent = JSON.parse(k6Summary(45));
  delete silent.metrics.http_req_failed;
  expectGate([before, edited(loadRuns(FAST), { "run-3/k6.json": JSON.stringify(silent) })], UNREAD);
  const text = readFileSync(fixture("k6/errors.txt"), "utf8");
  const garbled = folder({ "k6.txt": text.replace(/[✓✗█]/g, "?") });
  const waived = ["failing", "closed-model"].flatMap((code) => ["--waive", `${code}=x`]);
  const result = diff(folder({ "k6.txt": text }), garbled, ...waived);
  assert.match(outcome(result), /^NOT-COMPARABLE .*unread-evidence$/);
});

test("a measured failure outranks a doubt", () => {
  const slower = edited(loadRuns([120, 121, 122]), { "run-4/k6.json": "" });
  expectGate([before, slower], "REGRESSION slower");
  expectGate([before, loadRuns([{ p95: 45, errors: 99 }])], "REGRESSION more-errors");
  const unstated = (runs) => loadRuns(runs, { rate: "" });
  const at = (requests) => [unstated(BASE), unstated(thrice([120, 121, 122], { requests }))];
  expectGate(at(700), "REGRESSION slower");
  expectGate(at(1400), UNLIKE);
});

test("a baseline that fails is no baseline, in the gate or in a write-up", () => {
  const failing = (runs, errors) => loadRuns(thrice(runs, { errors }));
  const sides = [failing(BASE, 51), failing(FAST, 51)];
  expectGate(sides, "NOT-COMPARABLE failing");
  expectGate([failing(BASE, 50), failing(FAST, 50)], "IMPROVEMENT faster");
  assert.deepEqual(problems(sides, GAIN), ["failing"]);
  assert.deepEqual(problems(sides, GAIN.replace("/)", "/&unconfirmed)")), []);
});

test("a lighter, shorter or otherwise different load is no improvement", () => {
  const after = (figures, stated) => loadRuns(thrice(FAST, figures), stated);
  const unstated = loadRuns(BASE, { rate: "" });
  expectGate([unstated, after({ requests: 940 }, { rate: "" })], UNLIKE);
  expectGate([unstated, after({ requests: 960 }, { rate: "" })], "IMPROVEMENT faster");
  const short = after({ requests: 400, seconds: 4 });
  assert.match(expectGate([before, short], UNLIKE).reasons[0].text, /lasted 4 s/);
  assert.deepEqual(problems([before, short], GAIN), ["load-differs"]);
  // Cheap requests were added to each iteration, and push the slow ones out of the percentile.
  expectGate([before, after({ requests: 3000, iterations: 1000 })], UNLIKE);
  // One stated rate covers both sides, but the baseline was sent twice as much.
  expectGate([loadRuns(thrice(BASE, { requests: 2000 })), after({})], UNLIKE);
  // Only one run was cut short, or sent less.
  const one = (figures) => [44, 46, { p95: 45, ...figures }];
  expectGate([before, loadRuns(one({ requests: 300, seconds: 3 }))], UNLIKE);
  expectGate([unstated, loadRuns(one({ requests: 500 }), { rate: "" })], UNLIKE);
});

test("a percentile needs five requests beyond it", () => {
  const of = (runs, requests) => loadRuns(thrice(runs, { requests }), { rate: requests / 10 });
  const sides = [of(BASE, 99), of(FAST, 99)];
  expectGate(sides, "INSUFFICIENT-RUNS few-requests");
  expectGate(sides, "IMPROVEMENT faster", "--percentile", "p50");
  const slower = [of(BASE, 99), of([300, 301, 302], 99)];
  expectGate(slower, "REGRESSION tail-slower");
  expectGate([of(BASE, 100), of(FAST, 100)], "IMPROVEMENT faster");
  assert.deepEqual(problems(sides, GAIN), ["few-requests"]);
  assert.deepEqual(problems(sides, GAIN.replace("p95", "p50")), []);
});

test("slowness cannot hide above or below the percentile", () => {
  const tail = loadRuns(thrice(BASE, { p99: 270 }));
  assert.match(expectGate([before, tail], "REGRESSION tail-slower").headline, /^p99 rose.*p95/);
  expectGate([before, tail], "NO-CHANGE within-noise", "--percentile", "p95");
  expectGate([before, loadRuns(thrice(BASE, { p50: 80 }))], "REGRESSION tail-slower");
  // k6 reports nothing above p95 by default, so only the mean shows a few very slow requests.
  const mean = expectGate(
    [before, loadRuns(thrice(BASE, { mean: 150 }))],
    "REGRESSION tail-slower",
  );
  assert.match(mean.headline, /^mean rose/);
  const few = (figures) => loadRuns(thrice(BASE, { requests: 400, ...figures }), { rate: 40 });
  expectGate([few({}), few({ p99: 800 })], "NO-CHANGE within-noise");
});

test("one bad run after is not hidden by the median", () => {
  expectGate([before, loadRuns([44, 46, 183])], "SUSPECTED-REGRESSION outlier-run");
  expectGate([before, loadRuns([89, 90, 150])], "TOO-NOISY noisy");
  expectGate([before, loadRuns([89, 90, 97])], "NO-CHANGE within-noise");
});

test("one run does not become three by being copied, reformatted, merged or split", () => {
  const k6 = k6Summary(45);
  const copies = { "run-2/k6.json": `${k6}\n`, "run-3/k6.json": k6.replaceAll(",", ", ") };
  expectGate([before, edited(loadRuns([45]), copies)], "INSUFFICIENT-RUNS few-runs");
  const side = (p95) =>
    folder(
      Object.fromEntries(
        [0, 1, 2, 3].map((i) => [`run-${i >> 1}/gen-${"ab"[i & 1]}.json`, k6Summary(p95 + i / 9)]),
      ),
    );
  const flags = ["--set", "model=open"];
  expectGate([side(90), side(45)], "INSUFFICIENT-RUNS few-runs few-runs", ...flags);
  const names = (p95) =>
    folder({
      "list.json": k6Summary(p95),
      "cart.json": k6Summary(p95 + 1),
      "user.json": k6Summary(p95 + 2),
    });
  assert.equal(diff(names(90), names(45), ...flags).verdict, "INSUFFICIENT-RUNS");
});

test("a stale copy of the baseline is pointed out", () => {
  assert.deepEqual(caveatCodes(diff(before, loadRuns(BASE))), ["same-files"]);
  assert.match(diff(before, before).caveats[0].text, /on both sides, and so for 3 of the 3/);
});

test("each subject is judged alone, and none may fail, slow down or go missing", () => {
  const side = (list, search) =>
    edited(
      loadRuns(list, {}, (i) => (search ? { "search.json": k6Summary(search[i], i) } : {})),
      Object.fromEntries(
        list.flatMap((p95, i) => [
          [`run-${i + 1}/k6.json`, null],
          [`run-${i + 1}/list.json`, k6Summary(p95, i)],
        ]),
      ),
    );
  const base = side(BASE, [10, 10.1, 10.2]);
  const slower = expectGate([base, side(FAST, [20, 20.1, 20.2])], "REGRESSION slower");
  assert.match(slower.headline, /^search: p95 rose from 10\.1 ms to 20\.1 ms/);
  assert.deepEqual(
    slower.subjects.map(({ name, verdict }) => `${name} ${verdict}`),
    ["list IMPROVEMENT", "search REGRESSION"],
  );
  expectGate([base, side(FAST, thrice([9, 9.1, 9.2], { errors: 30 }))], "REGRESSION more-errors");
  expectGate([base, side(FAST)], UNREAD);
  const same = side([90, 90.5, 89.1], [10.05, 10.1, 10.15]);
  expectGate([base, same], "NO-CHANGE within-noise");
  assert.match(ok(["diff", base, same]), /Load of list[^]*Load of search/);
});

test("under a verdict that rests on errors, nothing is painted as a gain", () => {
  const page = (after) => {
    const path = join(folder(), "out.html");
    ok(["diff", sample("orders/before"), after, "-o", path]);
    return readFileSync(path, "utf8").replace(/<(style|script)[^]*?<\/\1>/g, "");
  };
  const broken = page(fixture("orders/broken"));
  assert.doesNotMatch(broken, /class="[^"]*better|rests on p95|detectable change in p95/);
  assert.match(broken, /not judged[^]*the costs that fell are no gain/);
  const fixed = page(sample("orders/after"));
  assert.match(fixed, /was replaced by <code>[^<]*= ANY[^]*rests on p95/);
  assert.match(fixed, /class="better stressed".*>replaced<.*\n.*class="better.*>replacement</);
});

test("a row that is unconfirmed although its interval excludes zero says why", () => {
  assert.match(ok(["diff", before, loadRuns([93, 93.2, 93.4])]), /p95 .*no change: under 5%/);
  assert.match(ok(["diff", before, loadRuns([90.5, 100, 104])]), /p95 .*slower: runs overlap/);
});

test("a picture does not paint the savings of a failing service as gains", () => {
  const side = (run, work) =>
    loadRuns(thrice(BASE, run), {}, (i) => ({
      "cpu.folded": stacks({ ...STEADY, work: work + i }),
    }));
  const fills = (after) => {
    const path = join(folder(), "out.svg");
    ok(["diff", side({}, 4000), after, "-o", path]);
    return new Set(readFileSync(path, "utf8").match(/(?<=class="f )[a-z-]+/g));
  };
  assert.deepEqual(fills(side({ errors: 500 }, 100)), new Set(["none", "no-gain"]));
  assert.deepEqual(fills(side({}, 100)), new Set(["none", "shrank"]));
});

test("logs and counters whose lines end in a number are no profiles", () => {
  const logs = () => ({
    "a.log": "started 0\nstarted 0\n",
    "stats.txt": "requests 900\nerrors 2\n",
  });
  const result = expectGate([before, loadRuns(FAST, {}, logs)], "IMPROVEMENT faster");
  assert.deepEqual([result.unread.length, caveatCodes(result)], [6, []]);
});

test("tests in folders of their own are judged apart, however close their latencies", () => {
  const side = (path, list, search) => {
    const files = { "evidence.ini": "[run]\nmodel = open\nrate = 100\n" };
    for (const run of [1, 2, 3])
      for (const [name, p95] of Object.entries({ list, search }))
        files[path(name, run)] = k6Summary(p95 + run / 10);
    return folder(files);
  };
  for (const path of [(name, n) => `run-${n}/${name}/k6.json`, (name, n) => `${name}/${n}.json`]) {
    const result = expectGate([side(path, 80, 100), side(path, 100.5, 80.5)], "REGRESSION slower");
    assert.match(result.headline, /^list: p95 rose from 80.2 ms/);
  }
});

test("a second subject does not drop out when its load is lost, or an option does not suit it", () => {
  const side = (path, search, metric = "cpu") => {
    const files = { "evidence.ini": "[run]\nmodel = open\nrate = 100\n" };
    for (const n of [1, 2, 3]) {
      for (const [name, p95] of Object.entries({ cart: 20, list: 50, search })) {
        const column = `${name === "search" ? metric : "cpu"}/nanoseconds`;
        files[`${path(name, n)}.pb`] = pprof([column], [[`main.${name}`, [900 + n]]]);
        if (p95) files[`${path(name, n)}.json`] = k6Summary(p95 + n / 10);
      }
    }
    return folder(files);
  };
  const byFile = (name, n) => `run-${n}/${name}`;
  expectGate([side(byFile, 100), side(byFile, 100.5)], "NO-CHANGE within-noise");
  expectGate([side(byFile, 100), side(byFile, null)], UNREAD);
  const sides = [100, 200].map((p95) => side((name, n) => `${name}/run-${n}/a`, p95, "wall"));
  refused(["diff", ...sides, "--gate", "--metric", "cpu"], /search cannot be compared: no metric/);
});

test("a failed benchmark beside load results holds the gate, and another URL is a caveat", () => {
  const bench = (more) => (run) => ({ "b.txt": `BenchmarkA-2 10 ${100 + run} ns/op\n${more}` });
  const sides = [
    loadRuns(BASE, {}, bench("")),
    loadRuns(FAST, {}, bench("--- FAIL: BenchmarkB\n")),
  ];
  expectGate(sides, "NOT-COMPARABLE subject-missing");
  const wrk = readFileSync(fixture("wrk/errors.txt"), "utf8");
  const at = (url) => folder({ "wrk.txt": wrk.replace(/@ \S+/, `@ http://localhost${url}`) });
  assert.ok(caveatCodes(diff(at("/cart"), at("/health"))).includes("unlike-runs"));
  assert.ok(!caveatCodes(diff(at(":81/cart"), at(":82/cart"))).includes("unlike-runs"));
});
