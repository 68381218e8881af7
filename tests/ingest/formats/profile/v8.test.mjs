// Figures for the captures were worked out from their JSON by a separate script.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { artifact, caveatCodes, file, fixture, folded, refused } from "../../../support/cli.mjs";
import { functions, jsonFile, selfOf, totals } from "../../../support/profiles.mjs";

const call = (functionName, lineNumber = 0, columnNumber = 0) => ({
  functionName,
  url: functionName === "(root)" ? "" : "file:///app/main.js",
  lineNumber,
  columnNumber,
});
const node = (id, name, children, hitCount = 0) => ({
  id,
  callFrame: call(name),
  hitCount,
  children,
});
const profile = (changes) => ({
  nodes: [node(1, "(root)", [2]), node(2, "main", [3], 5), node(3, "work", [], 7)],
  startTime: 1000,
  endTime: 1100,
  samples: [2, 3, 3],
  timeDeltas: [10, 20, 30],
  ...changes,
});
const STACKS = { main: 20_000, "main;work": 70_000 };

test("Node's and Chromium's CPU profiles give wall-clock time and sample counts", () => {
  const path = fixture("cpuprofile/node.cpuprofile");
  assert.deepEqual(totals(path), { time: [2_526_632_000, 1936] });
  assert.equal(artifact(path).metrics[0].clock, "wall");
  assert.equal(artifact(path).duration_s, 2.53145);
  assert.equal(selfOf(functions(path), "计算总价"), 592_516_000);
  assert.deepEqual(totals(fixture("cpuprofile/chromium.cpuprofile")), {
    time: [2_105_737_000, 2428],
  });
});

test("a sample lasts until the next, and the last until the end", () => {
  assert.deepEqual(folded(jsonFile(profile())), STACKS);
});

test("samples that a negative delta puts out of order are sorted by time", () => {
  const path = jsonFile(profile({ samples: [2, 3, 2], timeDeltas: [10, 40, -20] }));
  assert.deepEqual(folded(path), { main: 40_000, "main;work": 50_000 });
});

test("--since and --until count from the first sample", () => {
  const path = jsonFile(profile());
  assert.deepEqual(folded(path, "--since", "0.02ms", "--until", "0.05ms"), { "main;work": 30_000 });
});

test("nodes and members may come in any order, with parents in place of children", () => {
  const nodes = [
    { parent: 7e9, callFrame: call("work"), id: 3 },
    { callFrame: call("(root)"), id: 1 },
    { id: 7e9, parent: 1, callFrame: call("main") },
  ];
  const { endTime, startTime, timeDeltas } = profile();
  const path = jsonFile({ timeDeltas, samples: [7e9, 3, 3], endTime, startTime, nodes });
  assert.deepEqual(folded(path), STACKS);
});

test("a profile is found inside the DevTools protocol's reply", () => {
  assert.deepEqual(folded(jsonFile({ profile: profile() })), STACKS);
  assert.deepEqual(folded(jsonFile({ id: 3, result: { profile: profile() } })), STACKS);
});

test("hitCount serves only when no samples are listed", () => {
  const untimed = { timeDeltas: undefined };
  assert.deepEqual(folded(jsonFile(profile(untimed))), { main: 1, "main;work": 2 });
  const path = jsonFile(profile({ ...untimed, samples: undefined }));
  assert.deepEqual(folded(path), { main: 5, "main;work": 7 });
  assert.deepEqual(totals(path), { samples: [12, 12] });
});

test("the old layout nests its nodes, counts lines from 1 and starts in seconds", () => {
  const old = (id, functionName, children) => ({
    children,
    functionName,
    id,
    lineNumber: 4,
    url: id > 1 ? "/app/main.js" : "",
  });
  const path = jsonFile({
    head: old(1, "(root)", [old(2, "main", [old(3, "", [])]), old(4, "other", [])]),
    startTime: 5,
    endTime: 5.001,
    samples: [2, 3, 4],
    timestamps: [5_000_100, 5_000_300, 5_000_600],
  });
  const stacks = { main: 200_000, "main;(anonymous) main.js:4": 300_000, other: 400_000 };
  assert.deepEqual(folded(path), stacks);
});

test("anonymous functions on one line are told apart by column", () => {
  const nodes = [2, 3].map((id) => ({ id, parent: 1, callFrame: call("", 9, id) }));
  const rows = functions(jsonFile(profile({ nodes: [node(1, "(root)"), ...nodes] })));
  assert.deepEqual(
    rows.map((row) => [row.name, row.line, row.self]),
    [
      ["(anonymous) main.js:10", 10, 70_000],
      ["(anonymous) main.js:10", 10, 20_000],
    ],
  );
});

test("a call frame that comes again is the same, and one that only starts alike is not", () => {
  const names = ["f}a", "f}b", "g", "f}a", "f}b", "g"];
  const nodes = [node(1, "(root)", [2]), ...names.map((name, i) => node(i + 2, name, [i + 3]))];
  const deep = profile({ nodes, samples: [7], timeDeltas: [0] });
  for (const indent of [0, 1])
    assert.deepEqual(folded(file(JSON.stringify(deep, null, indent))), {
      [names.join(";")]: 100_000,
    });
  const text = JSON.stringify(deep, null, 1).replace('"samples"', "?");
  const line = text.slice(0, text.indexOf("?")).split("\n").length;
  refused(["top", file(text)], new RegExp(`:${line}: expected a key`));
});

test("a sample of a missing node is counted as skipped, and its time goes to nobody", () => {
  const path = jsonFile(profile({ samples: [2, 99, 3] }));
  assert.deepEqual(folded(path), { main: 20_000, "main;work": 40_000 });
  assert.ok(caveatCodes(artifact(path)).includes("skipped-records"));
});

test("a tree that contradicts itself is refused", () => {
  const root = node(1, "(root)", [2]);
  for (const [changes, cause] of [
    [{ nodes: [node(2, "a", [3]), node(3, "b", [2])] }, /its own caller/],
    [{ nodes: [root, node(2, "a"), node(2, "b")] }, /two nodes .* id 2/],
    [{ nodes: [root, node(2, "a"), node(3, "b", [2])] }, /node 2 .* two parents/],
    [{ timeDeltas: [1, 2] }, /3 samples but 2 times/],
    [{ timeDeltas: [9e15, 9e15, 1] }, /more than 64 bits/],
    [{ nodes: [root], samples: [], timeDeltas: [] }, /no samples/],
  ])
    refused(["top", jsonFile(profile(changes))], cause);
});

test("a prompt below the JSON is passed over, but not other JSON or a cut", () => {
  const text = JSON.stringify(profile());
  assert.deepEqual(folded(file(`$ cat cpu.cpuprofile\n${text}\n[me@host app]$ `)), STACKS);
  refused(["top", file(`${text}\n{"a": 1}\n`)], /:2: what follows the result/);
  refused(["top", file(text.slice(0, -3))], /cut off/);
});

test("a heap profile gives the tree's sizes, and counts the samples behind them", () => {
  const path = fixture("heapprofile/node.heapprofile");
  const { samples } = JSON.parse(readFileSync(path, "utf8"));
  // Two of its samples name nodes that V8 added after it had copied the tree.
  assert.deepEqual(totals(path), { selfSize: [2_948_504, samples.length - 2] });
  assert.equal(artifact(path).format, "heapprofile");
  assert.equal(selfOf(functions(path), "loadItems"), 1_501_400);
});

test("a heap profile may nest as deep as a stack may be, and no deeper", () => {
  const nested = (depth) => {
    const open = '{"callFrame":{"functionName":"f"},"selfSize":8,"children":[';
    return file(`{"head":${open.repeat(depth)}${"]}".repeat(depth)}}`);
  };
  assert.deepEqual(totals(nested(65_536)), { selfSize: [8 * 65_536, null] });
  refused(["inspect", nested(65_537)], /deeper than the limit/);
});
