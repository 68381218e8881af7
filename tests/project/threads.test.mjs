// The threaded readers, under ThreadSanitizer: no race, and the same bytes for any --jobs.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { file, fixture, folder, root, run, sample } from "../support/cli.mjs";
import { perfSample } from "../support/perf.mjs";
import { message, pprof } from "../support/profiles.mjs";

const program = join(root, "build/tsan/flamecite");

// One file is split among threads only if it has over 4 MiB.
const LARGE = 5 << 20;

const FORMATS = `0x async-profiler-html autocannon bpf-stacks chrome-trace cpuprofile firefox
  flamegraph-svg folded heapprofile hey jfr jfr-print jfr-summary jfr-view k6 mongo-profile
  mysql-slow-log oha perf pgss postgres-log pprof pt-query-digest speedscope wrk`.split(/\s+/);

/** What one job gives, having checked that several give the same. */
function sameForAnyJobs(args) {
  const [alone, ...others] = [1, 2, 7].map((jobs) => {
    const { status, stdout, stderr } = run([...args, `--jobs=${jobs}`], { program });
    return { status, stdout, stderr };
  });
  for (const other of others) {
    assert.deepEqual([other.status, other.stderr], [alone.status, alone.stderr]);
    assert.ok(other.stdout === alone.stdout, `the output of ${args[0]} depends on --jobs`);
  }
  return alone;
}

/** Later stacks bring new functions, so that each thread meets them in its own order. */
const stackOf = (i) =>
  ["main", `route_${i % 7}`, `step_${(i * 31) % 11}`, `leaf_${i >> 9}`]
    .map((name) => name.padEnd(60, "_"))
    .join(";");

/** `record(0)`, `record(1)` and so on, until they make a large file. */
function largeRecords(record) {
  const records = [];
  for (let size = 0; size < LARGE; size += records.at(-1).length)
    records.push(record(records.length));
  return records;
}

const perfRecords = largeRecords((i) =>
  perfSample(stackOf(i), { thread: `pool-${i >> 10}`, tid: 10 + (i >> 10), time: 1 + i / 1000 }),
);
const foldedRecords = largeRecords((i) => `${stackOf(i)} 3\n`);

const sumOfWeights = (text) => text.match(/\d+$/gm).reduce((sum, word) => sum + Number(word), 0);

test("the program under test has ThreadSanitizer", () => {
  const { stderr } = run(["--version"], { program, env: { TSAN_OPTIONS: "help=1" } });
  assert.match(stderr, /ThreadSanitizer/);
});

test("one large perf file gives the same report, with every sample", () => {
  const { stdout } = sameForAnyJobs(["report", file(perfRecords.join("")), "-o", "-"]);
  assert.ok(stdout.includes(`${perfRecords.length.toLocaleString("en-US")} samples`));
});

test("one large compressed folded file gives the same stacks, with all their weight", () => {
  const { stdout } = sameForAnyJobs(["fold", file(gzipSync(foldedRecords.join("")))]);
  assert.equal(sumOfWeights(stdout), 3 * foldedRecords.length);
});

test("blocks that are read ahead join across CRLF and across lines longer than a block", () => {
  const lines = foldedRecords.map((line, i) =>
    i % 4000 === 3999 ? `${"deep;".repeat(i)}${"x".repeat(40 * i)} 3\n` : line,
  );
  const { stdout, stderr } = sameForAnyJobs([
    "fold",
    file(lines.join("").replaceAll("\n", "\r\n")),
  ]);
  assert.deepEqual([sumOfWeights(stdout), stderr], [3 * lines.length, ""]);
});

test("one large pprof file gives the same stacks, and the same first damage", () => {
  const samples = Array.from({ length: 3000 }, (_, i) => [
    stackOf(i),
    [3],
    [["route", `r${i % 5}`]],
  ]);
  const padding = (string) => [[13, string("x".repeat(1 << 20))]];
  const { stdout } = sameForAnyJobs(["fold", file(pprof(["wait/count"], samples, padding))]);
  assert.equal(sumOfWeights(stdout), 9000);
  const damage = (string) => [[2, message([1, 1])], [5, message([1, 1])], ...padding(string)];
  const { stderr } = sameForAnyJobs(["fold", file(pprof(["wait/count"], samples, damage))]);
  assert.match(stderr, /two functions have the id 1/);
});

test("a profile of many functions gives the same picture, report and difference", () => {
  const name = (i) => `com.example.orders.Handler${(i * 7919) % 100_003}.serve`;
  const [before, after] = [1, 2].map((weight) =>
    file(
      Array.from(
        { length: 17_000 },
        (_, i) => `main;${name(i % 40)};${name(i)};leaf ${weight + (i % 3)}\n`,
      ).join(""),
    ),
  );
  const { stdout } = sameForAnyJobs(["svg", before, "--minwidth=0"]);
  assert.equal(stdout.match(/<title>leaf\n/g).length, 17_000);
  assert.equal(sameForAnyJobs(["report", before, "-o", "-"]).status, 0);
  assert.equal(sameForAnyJobs(["diff", before, after]).status, 0);
});

test("a line that a later thread skips keeps its number", () => {
  const lines = [...foldedRecords];
  const line = lines.length - 1000;
  lines[line - 1] = lines[line + 700] = "no weight here\n";
  const { stdout } = sameForAnyJobs(["inspect", file(lines.join(""))]);
  assert.match(stdout.replaceAll(",", ""), new RegExp(`line ${line}\\b`));
});

test("many files merge into the same stacks", () => {
  const hosts = Array.from({ length: 60 }, (_, host) => [
    `host-${host}.folded`,
    foldedRecords.slice(host * 300, host * 300 + 40).join(""),
  ]);
  const { stdout } = sameForAnyJobs(["fold", folder(Object.fromEntries(hosts))]);
  assert.equal(sumOfWeights(stdout), 60 * 40 * 3);
});

test("every reader can run beside itself and the others", () => {
  const { status, stdout } = sameForAnyJobs(["inspect", "--json", ...FORMATS.map(fixture)]);
  assert.equal(status, 0);
  assert.ok(JSON.parse(stdout).artifacts.length > FORMATS.length);
});

test("a write-up and the files that it cites give the same report", () => {
  assert.equal(sameForAnyJobs(["report", sample("orders/notes.md"), "-o", "-"]).status, 0);
});

test("of several damaged files, the first is the one named", () => {
  const cut = gzipSync(foldedRecords[0]).fill(0xff, 10);
  const top = folder({ "a.folded": foldedRecords[0], "b.gz": cut, "c.gz": cut, "d.gz": cut });
  const { status, stderr } = sameForAnyJobs(["top", top]);
  assert.equal(status, 2);
  assert.match(stderr, /b\.gz/);
});
