// Like files are repeats, parts, snapshots, steps or different subjects, and each adds up its way.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { firstState } from "../../../web/data/state.js";
import { metricNames, viewMaker } from "../../../web/data/view.js";
import { caveatCodes, fixture, folder, json, ok, refused, run } from "../../support/cli.mjs";
import { k6Summary, stacks } from "../../support/diff.mjs";
import { pprof } from "../../support/profiles.mjs";
import { dataOf } from "../../support/viewer.mjs";

const OPEN = "[run]\nmodel = open\ncommand = k6 run load.js\n";
const inspect = (cwd, ...flags) => json(["inspect", ".", ...flags], { cwd });
const top = (cwd, ...flags) => json(["top", ".", ...flags], { cwd });
const runsOf = (cwd, ...flags) =>
  inspect(cwd, ...flags).groups.map(({ runs }) => runs.map(({ files }) => files.length));
const relations = (cwd) => [...new Set(inspect(cwd).relations.map(({ relation }) => relation))];

/** The values that `check` gives to these citations. */
function cited(cwd, ...targets) {
  const notes = join(cwd, "notes.md");
  const input = targets.map((target) => `It is [](${target}).\n\n`).join("");
  writeFileSync(notes, input);
  ok(["report", "notes.md", "-o", "out.md"], { cwd });
  const text = readFileSync(join(cwd, "out.md"), "utf8").replaceAll("\u00a0", " ");
  return [...text.matchAll(/^It is \[?([^[\]<\n]+?)(?:[[\]<].*|\.)$/gm)].map(([, value]) => value);
}

/** A CPU profile of ten seconds that starts `second` seconds into 2024. */
const cpu = (second, weight) =>
  pprof(["cpu/nanoseconds"], [["main;work", [weight]]], () => [
    [9, (1704067200n + BigInt(second)) * 10n ** 9n],
    [10, 10n ** 10n],
  ]);

/** Go's heap profile: what two functions have allocated, and what the first holds. */
const heap = (parse, render, live) =>
  pprof(
    ["alloc_space/bytes", "inuse_space/bytes"],
    [
      ["main;parse", [parse, live]],
      ["main;render", [render, 0]],
    ],
  );

const pgss = (items, orders) =>
  "calls,total_exec_time,rows,query\n" +
  `${items},${items / 10},${items},SELECT * FROM items WHERE id = $1\n` +
  `${orders},${orders / 10},${orders},SELECT * FROM orders WHERE id = $1\n`;

/** The total of each metric in the viewer of the report, which must verify. */
async function viewerTotals(cwd, state = {}) {
  ok(["report", ".", "-o", "out.html"], { cwd });
  ok(["verify", "out.html", "--against", "."], { cwd });
  const data = await dataOf(join(cwd, "out.html"));
  const [entry] = data.page.graphs;
  const first = firstState(entry.metric, {});
  const totals = metricNames(data, entry).map((metric) => [
    metric,
    viewMaker(data, entry, first)({ ...first, metric, ...state }).shown.whole.weight,
  ]);
  return Object.fromEntries(totals);
}

test("a process and its workers are one run, and a pid that comes again starts another", () => {
  const named = (time, thread) => `CPU.20240102.${time}.1.${thread}.00${thread + 1}.cpuprofile`;
  const files = ["101500", "101600"].flatMap((time, i) =>
    [0, 1, 2].map((thread) => [named(time, thread), stacks({ work: 100 + 10 * thread + i })]),
  );
  const cwd = folder(Object.fromEntries(files));
  assert.deepEqual(runsOf(cwd), [[3, 3]]);
  assert.match(ok(["top", "."], { cwd }), /one process id.* parts of one run.*\[relation\]/);
  assert.equal(top(cwd, "--label", "part=worker-2").metric.total, 120 + 121);
  refused(["top", ".", "--label", "part=x"], /part=main, part=worker-1, part=worker-2/, { cwd });
  assert.deepEqual(runsOf(cwd, "--set", "relation=repeats"), [[1, 1, 1, 1, 1, 1]]);
});

test("profiles that were recorded at the same time are parts, unless they are named as runs", () => {
  assert.deepEqual(runsOf(folder({ "a/cpu": cpu(0, 5), "b/cpu": cpu(1, 6) })), [[2]]);
  assert.deepEqual(runsOf(folder({ "a/cpu": cpu(0, 5), "b/cpu": cpu(9, 6) })), [[1, 1]]);
  assert.deepEqual(runsOf(folder({ "run-1/cpu": cpu(0, 5), "run-2/cpu": cpu(1, 6) })), [[1, 1]]);
  const some = folder({ "cpu-1": cpu(0, 5), "cpu-2": cpu(1, 6), "cpu-3": cpu(30, 7) });
  assert.match(ok(["inspect", "."], { cwd: some }), /same time.*\[relation-unclear\]/);
});

test("two pods in the folder of a run add up, share its requests, and each is a label", async () => {
  const files = { "evidence.ini": OPEN };
  for (const i of [1, 2]) {
    files[`run-${i}/k6.json`] = k6Summary(10, i);
    files[`run-${i}/pod-a.folded`] = stacks({ work: 1000 + i });
    files[`run-${i}/pod-b.folded`] = stacks({ work: 2000 - i });
    files[`run-${i}/shard-a.csv`] = pgss(1000, 500 + i);
    files[`run-${i}/shard-b.csv`] = pgss(2000, 500 - i);
  }
  const cwd = folder(files);
  assert.deepEqual(await viewerTotals(cwd, { labels: ["part=pod-a"] }), { samples: 2003 });
  assert.deepEqual(cited(cwd, "./#runs", "./#sum&per=request", "./#calls"), [
    "2",
    "3 samples",
    "4,000",
  ]);
});

test("the memory in use of two pods adds up, in the viewer too", async () => {
  const cwd = folder({ "run-1/pod-a/heap": heap(9, 9, 30), "run-1/pod-b/heap": heap(7, 20, 12) });
  assert.equal(top(cwd).metric.total, 42);
  assert.deepEqual(await viewerTotals(cwd), { alloc_space: 45, inuse_space: 42 });
});

test("hosts with nothing else to go by are repeats, with a doubt that the key settles", () => {
  const cwd = folder({ "host1.folded": stacks({ a: 900 }), "host2.folded": stacks({ a: 800 }) });
  assert.match(ok(["diff", ".", "."], { cwd }), /relation = parts.*\[relation-unclear\]/);
  assert.deepEqual(caveatCodes(top(cwd)), [], "their sum is the same either way");
  assert.deepEqual(runsOf(cwd, "--set", "relation=parts"), [[2]]);
  assert.doesNotMatch(ok(["diff", ".", ".", "--set", "relation=repeats"], { cwd }), /unclear/);
  refused(["top", ".", "--set", "relation=all"], /repeats, parts, snapshots, steps/, { cwd });
});

test("snapshots of a heap give what was allocated between them, and the last level", async () => {
  const cwd = folder({
    "heap-1": heap(100, 50, 10),
    "heap-2": heap(300, 90, 30),
    "heap-10": heap(700, 150, 20),
  });
  assert.deepEqual(relations(cwd), ["snapshots"]);
  assert.equal(top(cwd, "--metric", "alloc_space").metric.total, 850 - 150);
  assert.deepEqual(caveatCodes(top(cwd)), ["several-snapshots"]);
  assert.deepEqual(await viewerTotals(cwd), { alloc_space: 700, inuse_space: 20 });
  assert.deepEqual(cited(cwd, "heap-10#sum&metric=alloc_space", "./#sum&metric=alloc_space"), [
    "850 B",
    "700 B",
  ]);
});

test("runs against one process each count less the one before; fresh processes add up", async () => {
  const runs = (...profiles) =>
    folder(Object.fromEntries(profiles.map((bytes, i) => [`run${i + 1}/heap`, bytes])));
  const kept = runs(heap(100, 50, 1), heap(210, 95, 2), heap(300, 150, 3));
  assert.equal(top(kept, "--metric", "alloc_space").metric.total, 450);
  assert.equal((await viewerTotals(kept)).alloc_space, 450);
  assert.equal((await viewerTotals(kept, { run: 1 })).alloc_space, 305 - 150);
  assert.match(ok(["top", ".", "--metric", "alloc_space"], { cwd: kept }), /start to run3\/heap\./);
  const fresh = runs(heap(100, 50, 1), heap(104, 51, 2), heap(105, 53, 3));
  assert.deepEqual(relations(fresh), []);
  assert.equal(top(fresh, "--metric", "alloc_space").metric.total, 463);
});

test("the viewer counts the allocations of Go's heap and allocs profiles once", async () => {
  const go = (name) => readFileSync(fixture(`pprof/go-${name}.pb.gz`));
  const cwd = folder({ "allocs.pb.gz": go("allocs"), "heap.pb.gz": go("heap") });
  const alone = json(["top", "allocs.pb.gz"], { cwd }).metric.total;
  assert.equal((await viewerTotals(cwd)).alloc_space, alone);
});

test("statistics from the start and the end of a run are subtracted, by any usual names", () => {
  for (const [start, end] of [
    ["start", "end"],
    ["before", "after"],
    ["1", "2"],
  ]) {
    const cwd = folder({
      "evidence.ini": OPEN,
      "k6.json": k6Summary(10),
      [`pgss-${start}.csv`]: pgss(600000, 300000),
      [`pgss-${end}.csv`]: pgss(602000, 301000),
    });
    assert.deepEqual(cited(cwd, "./#calls", "./#per-request"), ["3,000", "3"], start);
  }
  const reset = folder({ "start.csv": pgss(600000, 300000), "end.csv": pgss(2000, 1000) });
  assert.deepEqual(cited(reset, "./#calls"), ["3,000"]);
});

test("statistics that were never reset give each run its own calls", () => {
  const runs = (...totals) =>
    folder({
      "evidence.ini": OPEN,
      ...Object.fromEntries(
        totals.flatMap((total, i) => [
          [`run-${i + 1}/k6.json`, k6Summary(10, i)],
          [`run-${i + 1}/pgss.csv`, pgss(2 * total, total)],
        ]),
      ),
    });
  const perRequest = (cwd) => cited(cwd, "./#per-request&of=min", "./#per-request&of=max");
  assert.deepEqual(perRequest(runs(1000, 2000, 3000)), ["3", "3"]);
  const old = runs(900000, 901000, 902000);
  assert.deepEqual(perRequest(old), ["3", "3"]);
  assert.match(inspect(old).left_out[0].reason, /only subtracted/);
  assert.deepEqual(relations(runs(1000, 1001, 1002)), []);
  assert.match(ok(["inspect", "."], { cwd: runs(900000, 901000) }), /\[relation-unclear\]/);
});

test("rates far apart are steps, and so is whatever is stated to be", () => {
  const ramp = [500, 1000, 1010, 2000].map((requests, i) => [
    `${"abcd"[i]}/k6.json`,
    k6Summary({ p95: 10, requests }),
  ]);
  const cwd = folder({ "evidence.ini": OPEN, ...Object.fromEntries(ramp) });
  assert.deepEqual(
    inspect(cwd).groups.map(({ label, runs }) => `${label}: ${runs.length}`),
    ["about 50/s: 1", "about 100/s: 2", "about 200/s: 1"],
  );
  assert.equal(runsOf(cwd, "--set", "relation=repeats").length, 1);
  assert.equal(runsOf(cwd, "--set", "relation=steps").length, 4);
});

test("folded files that are named after different metrics are never added", async () => {
  const cwd = folder({
    "alloc.folded": stacks({ grow: 70000 }),
    "cpu.folded": stacks({ work: 900 }),
  });
  assert.deepEqual(runsOf(cwd), [[2]]);
  assert.equal(top(cwd).metric.total, 900);
  assert.equal(top(cwd, "--metric", "alloc").metric.total, 70000);
  assert.deepEqual(await viewerTotals(cwd), { alloc: 70000, samples: 900 });
});

test("names that come again in each run are subjects; names that do not are repeats", () => {
  const files = { "evidence.ini": OPEN };
  for (const i of [1, 2, 3]) {
    files[`run-${i}/k6-list.json`] = k6Summary(10 + i, i);
    files[`run-${i}/k6-search.json`] = k6Summary(200 + i, i);
    files[`run-${i}/cpu.folded`] = stacks({ work: 1000 + i });
  }
  const cwd = folder(files);
  assert.deepEqual(
    inspect(cwd).groups.map(({ subject, runs }) => [subject, runs.length]),
    [
      ["list", 3],
      ["search", 3],
    ],
  );
  assert.deepEqual(cited(cwd, './#p95 "list"', "./#p95&subject=search", './#self "work"'), [
    "12 ms",
    "202 ms",
    "100%",
  ]);
  writeFileSync(join(cwd, "notes.md"), "It is [](./#p95), [](./#sum&per=request).");
  assert.match(run(["check", "notes.md"], { cwd }).stdout, /one of list, search[^]*covers = GLOB/);
  ok(["draft", ".", "-o", "draft.md"], { cwd });
  assert.match(readFileSync(join(cwd, "draft.md"), "utf8"), /\[202 ms\]\(.\/#p95&subject=search/);
  ok(["check", "draft.md"], { cwd });
  const once = folder({ "monday.json": k6Summary(10), "retest.json": k6Summary(11) });
  assert.deepEqual(runsOf(once), [[1, 1]]);
});

test("a result counts once however it is spelled, and a merge counts not at all", () => {
  const k6 = k6Summary(10);
  const spelled = folder({ "a.json": k6, "b.json": JSON.stringify(JSON.parse(k6), null, 2) });
  assert.match(inspect(spelled).left_out[0].reason, /same figures as a\.json/);
  const merged = (sum) =>
    folder({
      "all.folded": stacks(sum),
      "1/cpu.folded": stacks({ a: 100, b: 200 }),
      "2/cpu.folded": stacks({ a: 110, b: 190 }),
    });
  assert.equal(top(merged({ a: 210, b: 390 })).metric.total, 600);
  assert.equal(top(merged({ a: 200, b: 400 })).metric.total, 1200);
});

test("each of several merges counts not at all, whichever of its neighbours it adds up", () => {
  const sources = [100, 113, 127, 145].map((a, index) => ({ a, b: 200 + index * index }));
  const sum = (...places) =>
    stacks({
      a: places.reduce((total, place) => total + sources[place].a, 0),
      b: places.reduce((total, place) => total + sources[place].b, 0),
    });
  const files = Object.fromEntries(sources.map((_, i) => [`cpu-${i + 1}.folded`, sum(i)]));
  const total = (merges) => top(folder({ ...files, ...merges })).metric.total;
  const alone = 485 + 814;
  assert.equal(total({ "merged-1.folded": sum(0, 1), "merged-2.folded": sum(2, 3) }), alone);
  assert.equal(total({ "odd.folded": sum(0, 2), "all.folded": sum(0, 1, 2, 3) }), alone);
  assert.equal(total({ "other.folded": stacks({ a: 214, b: 400 }) }), alone + 614);

  const loads = { "1.json": 10, "2.json": 12, "3.json": 15, "4.json": 17 };
  const results = folder({
    ...Object.fromEntries(Object.entries(loads).map(([name, p95]) => [name, k6Summary(p95)])),
    "early.json": k6Summary({ p95: 11, requests: 2000 }),
    "late.json": k6Summary({ p95: 16, requests: 2000 }),
  });
  assert.equal(inspect(results).left_out.length, 2);
});

test("benchmark results count once however they are spelled, unless chance may make them equal", () => {
  const lines = ["BenchmarkA-2 \t100\t 1234 ns/op", "BenchmarkB-2 \t100\t 56.78 ns/op"];
  const copies = (text, copy) => inspect(folder({ "1.txt": text, "2.txt": copy })).left_out;
  const [copy] = copies(
    `${lines.join("\n")}\n`,
    `${[...lines].reverse().join("\r\n")}\r\nPASS\r\n`,
  );
  assert.match(copy.reason, /same figures as 1\.txt/);
  assert.deepEqual(
    copies(`${lines.join("\n")}\n`, `${lines.join("\n").replace("34", "35")}\n`),
    [],
  );
  assert.deepEqual(copies(`${lines[0]}\n`, `${lines[0].replace("100", "101")}\n`), []);
});

test("a draft says which relation it assumed, and passes its own check", () => {
  const drafted = (files) => {
    const cwd = folder({ "evidence.ini": OPEN, ...files });
    ok(["draft", ".", "-o", "draft.md"], { cwd });
    ok(["check", "draft.md"], { cwd });
    return readFileSync(join(cwd, "draft.md"), "utf8");
  };
  const ends = { "start.csv": pgss(600000, 300000), "end.csv": pgss(602000, 301000) };
  assert.match(drafted({ "k6.json": k6Summary(10), ...ends }), /snapshots of one database/);
  const rates = [1000, 2000].map((requests, i) => [
    `run-${i}/k6.json`,
    k6Summary({ p95: 10, requests }),
  ]);
  assert.match(drafted(Object.fromEntries(rates)), /taken as repeats, though[^]*steps of a ramp/);
});

test("other measures and lists of counters are not added to a CPU profile", () => {
  const others = ["wallclock.folded", "allocProfile.folded", "malloc.folded", "off-cpu.folded"];
  const cwd = folder({
    "oncpu.folded": stacks({ work: 100 }),
    ...Object.fromEntries(others.map((name, i) => [name, stacks({ work: 7000 + i })])),
    "stats.txt": "requests 900\nerrors 2\n",
  });
  assert.equal(top(cwd).metric.total, 100);
  assert.equal(json(["top", "stats.txt"], { cwd }).metric.total, 902);
});

test("pods with the names that Kubernetes gives are the parts of their run", () => {
  const pods = [
    "1/api-7d9f6b8c5d-bcdfg",
    "1/api-7d9f6b8c5d-x2k4z",
    "2/api-7d9f6b8c5d-mnpqr",
    "2/api-7d9f6b8c5d-ttwv5",
  ];
  const files = pods.map((name, i) => [`run-${name}.folded`, stacks({ work: 100 + i })]);
  const cwd = folder(Object.fromEntries(files));
  assert.deepEqual([runsOf(cwd), relations(cwd)], [[[2, 2]], ["parts"]]);
});

test("statistics in the folders start and end are subtracted", () => {
  const cwd = folder({
    "evidence.ini": OPEN,
    "k6.json": k6Summary(20),
    "start/pgss.csv": pgss(60000, 30000),
    "end/pgss.csv": pgss(62000, 31000),
  });
  assert.deepEqual(relations(cwd), ["snapshots"]);
  assert.match(ok(["draft", "."], { cwd }), /\[2,000\]/);
});

test("a test that is as long as two others together is no merge, as its slowest request shows", () => {
  const hey = (requests, slowest) =>
    readFileSync(fixture("hey/few.txt"), "utf8")
      .replace("\t40 ", `\t${requests} `)
      .replace("0.1016", slowest);
  const leftOut = (slowest) =>
    inspect(
      folder({
        "small.txt": hey(40, "0.1100"),
        "medium.txt": hey(80, "0.1200"),
        "large.txt": hey(120, slowest),
      }),
    ).left_out;
  assert.equal(leftOut("0.1500").length, 0);
  assert.equal(leftOut("0.1200").length, 1);
});

test("one folder is a comparison only if whole words say which group came first", () => {
  const groups = (...names) =>
    folder(
      Object.fromEntries(
        names.flatMap((name, i) => [
          [`${i}/cpu.folded`, stacks({ a: 500 + i })],
          [`${i}/evidence.ini`, `group = ${name}\n`],
        ]),
      ),
    );
  refused(["diff", groups("old-users", "newsfeed")], /diff needs BEFORE and AFTER/);
  for (const names of [
    ["After", "Before"],
    ["newer", "older"],
    ["afterFix", "baseline-2"],
  ])
    assert.equal(json(["diff", groups(...names)]).metric.before.total, 501);
});
