// Benchmarks as subjects: their verdicts, their citations, and their way through a report.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  assertNear,
  caveatCodes,
  fixture,
  folder,
  json,
  ok,
  refused,
  run,
} from "../../support/cli.mjs";

const SPREAD = [1, 1.01, 0.99, 1.02, 0.98, 1];

/** What one process prints for `{name: nanoseconds}`. */
const go = (times, { cpu = "Alpha", spread = SPREAD, unit = "ns/op", more = "" } = {}) =>
  `goos: linux\ngoarch: amd64\npkg: shop\ncpu: ${cpu}\n${Object.entries(times)
    .flatMap(([name, ns]) => spread.map((by) => `Benchmark${name}-4\t100\t${ns * by} ${unit}\n`))
    .join("")}${more}PASS\n`;

const diff = (a, b, ...flags) => json(["diff", "a", "b", ...flags], { cwd: folder({ a, b }) });
const outcome = ({ verdict, gate, reasons }) => [verdict, gate, ...reasons.map(({ code }) => code)];
const BASE = go({ Parse: 1000, Sort: 4000 });

test("one benchmark that is worse fails the gate, whatever the others gain", () => {
  const result = diff(BASE, go({ Parse: 1200, Sort: 1000 }));
  assert.deepEqual(outcome(result), ["REGRESSION", "fail", "subject-slower", "faster"]);
  assert.match(result.headline, /^BenchmarkParse-4: time rose from 1 µs to 1.2 µs \(\+20.0%\)/);
  const [parse, sort] = result.subjects;
  assert.deepEqual(
    [parse.kind, parse.measure, parse.after.median, sort.verdict],
    ["benchmark", "time", 1200, "IMPROVEMENT"],
  );
  // Six values a side that do not overlap: 2 of the 924 ways to choose six from twelve.
  assertNear(parse.p, 2 / 924);
  assertNear(result.geometric_means[0].ratio, Math.sqrt(1.2 / 4));
  assert.deepEqual(caveatCodes(result), ["one-process"]);
});

test("a gain that may be chance is not called no change", () => {
  const sides = {
    a: go({ Parse: 1000 }, { spread: [1, 1.01, 0.99, 1.02, 0.98, 0.49] }),
    b: go({ Parse: 500 }, { spread: [1, 1.01, 0.99, 1.02, 2, 2] }),
  };
  const result = diff(sides.a, sides.b);
  assert.deepEqual(outcome(result), ["NO-CHANGE", "pass", "within-noise"]);
  assert.match(result.headline, /not worse, the gain is not confirmed\.$/);
  assert.match(result.advice, /More repeats/);
  assert.doesNotMatch(ok(["diff", "a", "b"], { cwd: folder(sides) }), /no change {2}/);
});

test("the verdict is that of the benchmark which fares worst", () => {
  const wide = [1, 1.3, 0.8, 1.2, 0.9, 1];
  for (const [after, ...expected] of [
    [go({ Parse: 1030, Sort: 4001 }), "NO-CHANGE", "pass", "within-noise"],
    [go({ Parse: 500, Sort: 4001 }), "IMPROVEMENT", "pass", "faster"],
    [go({ Parse: 1000, Sort: 4000 }, { spread: wide }), "TOO-NOISY", "undecided", "noisy"],
    [
      go({ Parse: 9000, Sort: 4000 }, { spread: [1] }),
      "INSUFFICIENT-RUNS",
      "undecided",
      "few-runs",
    ],
    [
      go({ Parse: 2000, Sort: 4000 }, { cpu: "Beta" }),
      "NOT-COMPARABLE",
      "undecided",
      "conditions-differ",
    ],
    [go({ Other: 1000 }), "NOT-COMPARABLE", "undecided", "subject-missing"],
    [
      go({ Parse: 500 }, { more: "--- FAIL: BenchmarkSort\n" }),
      "NOT-COMPARABLE",
      "undecided",
      "subject-missing",
    ],
    [
      go({ Parse: 500 }).replace("PASS\n", "BenchmarkSo"),
      "NOT-COMPARABLE",
      "undecided",
      "subject-missing",
    ],
  ])
    assert.deepEqual(outcome(diff(BASE, after)), expected);
});

test("a processor or a platform can be stated, for the benchmarks that record none", () => {
  const bare = BASE.replace(/^(go|cpu).*\n/gm, "");
  const stated = (key, a, b) => ["--set", `a:${key}=${a}`, "--set", `b:${key}=${b}`];
  for (const key of ["processor", "platform"]) {
    const ini = `[a]\n${key} = one\n[b]\n${key} = two\n`;
    const cwd = folder({ a: bare, b: bare, "evidence.ini": ini });
    const done = run(["diff", "a", "b", "--gate", "--json"], { cwd });
    assert.deepEqual([done.status, done.stderr], [3, ""]);
    assert.match(JSON.parse(done.stdout).reasons[0].text, RegExp(`${key} differs: “one” before`));
    assert.equal(diff(bare, bare, ...stated(key, "one", "one")).gate, "pass");
  }
  assert.equal(diff(BASE, bare, "--set", "processor=Alpha").gate, "pass");
  const cwd = folder({ a: BASE });
  refused(["inspect", join(cwd, "a"), "--set", "processor=Beta"], /contradicts .* says Alpha/);
});

test("waiving one reason does not let the next through", () => {
  const after = go({ Parse: 2000 }, { more: "BenchmarkSort-4 1 4000 ns/op\n" });
  const result = diff(BASE, after, "--waive", "subject-slower=accepted");
  assert.deepEqual(outcome(result), ["REGRESSION", "undecided", "subject-slower", "few-runs"]);
});

test("more throughput is better, and a unit of unknown direction never gates", () => {
  const sides = (unit) =>
    [100, 50].map((value) =>
      go({ Copy: value }, { unit, more: SPREAD.map(() => "BenchmarkCopy-4 1 7 ns/op\n").join("") }),
    );
  assert.equal(diff(...sides("MB/s")).verdict, "REGRESSION");
  const { verdict, subjects } = diff(...sides("hits/op"));
  assert.deepEqual([verdict, subjects[0].verdict], ["NO-CHANGE", "NOT-COMPARABLE"]);
});

test("with three files a side, each process counts once", () => {
  const files = {};
  for (const [i, ns] of [1000, 1100, 900].entries()) {
    files[`a/${i}.txt`] = go({ Parse: ns });
    files[`b/${i}.txt`] = go({ Parse: ns + 80 });
  }
  const result = json(["diff", "a", "b"], { cwd: folder(files) });
  assert.deepEqual(result.subjects[0].before.runs, [1000, 1100, 900]);
  assert.deepEqual([result.verdict, caveatCodes(result)], ["TOO-NOISY", []]);
});

test("two suites in one folder are one run", () => {
  const cwd = folder({ "parse.txt": go({ Parse: 1000 }), "sort.txt": go({ Sort: 4000 }) });
  assert.equal(json(["inspect", "."], { cwd }).groups[0].runs.length, 1);
});

test("the profiles beside a benchmark name the call behind its change", () => {
  // The after side compiles a regular expression in each call.
  const sides = ["before", "after"].map((side) => fixture(`benchmarks/slug/${side}`));
  for (const inputs of [sides, sides.toReversed()]) {
    const text = json(["diff", ...inputs])
      .reasons.map((reason) => reason.text)
      .join(" ");
    assert.match(text, /profiles point to regexp\.MustCompile, .* in BenchmarkIsSlug\./);
  }
});

test("a benchmark is cited by its title, and a change only where diff confirms it", () => {
  const lines = [
    ['[1 µs](a#time "Parse")'],
    ['[3 µs](a#time "BenchmarkParseAll")'],
    ['[−50%](b#time&vs=a "Parse")'],
    ['[4](a#hits/op "Cache")'],
    ['[2 µs](a#time "Parse")', "mismatch"],
    ['[1 µs](a#time "Pars")', "ambiguous"],
    ["[1 µs](a#time)", "ambiguous"],
    ['[1 µs](a#time "Render")', "no-such-fact"],
    ['[1 B](a#bytes "Parse")', "no-such-fact"],
    ['[1 µs](a#tiem "Parse")', "no-such-fact"],
    ['[+1%](b#time&vs=a "ParseAll")', "inside-noise"],
  ];
  const more = "BenchmarkCache-4 1 4 hits/op\n";
  const cwd = folder({
    a: go({ Parse: 1000, ParseAll: 3000 }, { more }),
    b: go({ Parse: 500, ParseAll: 3030 }, { more }),
    "notes.md": lines.map(([text]) => `- ${text}\n`).join(""),
  });
  const { problems } = JSON.parse(run(["check", "notes.md", "--json"], { cwd }).stdout);
  assert.deepEqual(
    problems.map(({ line, code }) => [line, code]),
    lines.flatMap(([, code], i) => (code ? [[i + 1, code]] : [])),
  );
});

test("a draft of benchmarks cites them, and passes its own check", () => {
  const cwd = folder({ "a/bench.txt": BASE, "b/bench.txt": go({ Parse: 500, Sort: 4000 }) });
  const draft = ok(["draft", "b", "--before", "a"], { cwd });
  assert.match(draft, /\[[−-]50%\]\(b\/#time&vs=a\/ "BenchmarkParse-4"\)/);
  writeFileSync(join(cwd, "notes.md"), draft.replace(/^> .*\n/gm, ""));
  ok(["check", "notes.md"], { cwd });
});

test("a report redacts a benchmark's name, plots every value, and is verified against its file", () => {
  const result = (command, times) =>
    JSON.stringify({ results: [{ command, median: 0, system: 0, times }] });
  const command = "curl -H 'Authorization: Bearer s3cr3tT0ken12345' <b>";
  const cwd = folder({ "run/bench.json": result(command, [0.1, 0.2, 0.4]) });
  ok(["report", "run", "-o", "report.html"], { cwd });
  const page = readFileSync(join(cwd, "report.html"), "utf8");
  assert.deepEqual(
    [...page.matchAll(/<circle cx="([\d.]+)%"/g)].map(([, x]) => Number(x)),
    [25, 50, 100],
  );
  assert.doesNotMatch(page, /s3cr3t|' <b>/);
  const [held] = json(["inspect", "report.html"], { cwd }).artifacts[0].benchmarks;
  assert.deepEqual(
    [held.name, held.values],
    ["curl -H 'Authorization: Bearer REDACTED' <b>", [1e8, 2e8, 4e8]],
  );
  ok(["verify", "report.html", "--against", "."], { cwd });
});

test("a benchmark that is gone holds the gate until that is waived, and a new one does not", () => {
  const fewer = go({ Parse: 1001 });
  const gone = diff(BASE, fewer);
  assert.deepEqual(outcome(gone), ["NOT-COMPARABLE", "undecided", "subject-missing"]);
  assert.match(gone.reasons[0].text, /BenchmarkSort-4/);
  const waived = diff(BASE, fewer, "--waive", "subject-missing=removed");
  assert.deepEqual([waived.verdict, waived.gate], ["NO-CHANGE", "pass"]);
  assert.equal(diff(fewer, BASE).gate, "pass");
});

test("a noisy benchmark that looks better does not hold back another's improvement", () => {
  const text = (name) => readFileSync(fixture(`benchmarks/go-${name}.txt`), "utf8");
  const result = diff(text("before"), text("after"));
  assert.deepEqual(outcome(result), ["IMPROVEMENT", "pass", "faster"]);
  assert.match(result.sensitivity, /could hide a loss .* BenchmarkPriceHit/);
  assert.ok(result.noise.before > 0.1, "the noise is that of the times, not of the allocations");
  const wide = go({ Sort: 4100 }, { spread: [1, 1.15, 0.9, 1.12, 0.92, 1] });
  assert.equal(diff(BASE, go({ Parse: 500 }) + wide).verdict, "TOO-NOISY");
});
