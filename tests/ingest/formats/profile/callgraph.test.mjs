import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import {
  artifact,
  caveatCodes,
  file,
  fixture,
  folded,
  folder,
  json,
  ok,
  refused,
} from "../../../support/cli.mjs";

const unpacked = (path) => gunzipSync(readFileSync(fixture(path)));
const top = (path, ...flags) => json(["top", path, "--limit", "0", ...flags]);
const costs = ({ functions }, name) => {
  const { self, total, calls } = functions.find((row) => row.name.startsWith(name));
  return [self, total, calls];
};
const RECURSION = fixture("cprofile/recursion.prof");
const TREE = fixture("callgrind/tree.out.gz");

test("cProfile: every function of a tangle of imports has pstats' calls, self and total", () => {
  const { functions, caveats } = top(fixture("cprofile/imports.prof.gz"), "--exact-names");
  const read = functions
    .filter(({ name }) => !["[recursion]", "[unlisted]"].includes(name))
    .map((row) => [row.file ?? "~", row.line ?? 0, row.name, row.calls, row.self, row.total]);
  const expected = JSON.parse(unpacked("cprofile/imports.pstats.json.gz"));
  assert.deepEqual(read.sort(), expected.sort());
  assert.deepEqual(caveatCodes({ caveats }), ["call-graph-only"]);
});

test("cProfile: recursion counts once, and a shared callee is split by its callers' costs", () => {
  const listed = top(RECURSION);
  assert.equal(listed.metric.total, 720388241);
  assert.deepEqual(costs(listed, "fib"), [144505378, 144505378, 150049]);
  assert.deepEqual(costs(listed, "is_odd"), [51696884, 61076077, 30000]);
  assert.deepEqual(costs(listed, "time.sleep"), [100109953, 100109953, 1]);
  const stacks = folded(RECURSION);
  const below = (caller) => stacks[`builtins.exec;<module>;main;${caller}`];
  assert.equal(below("cheap_caller;shared") + below("cheap_caller;shared;burn"), 897518);
  assert.equal(below("is_even;is_odd;is_even"), 9379193);
});

test("a call graph is called instrumentation, shows its calls, and its report verifies", () => {
  const text = ok(["top", RECURSION]);
  assert.match(text, /measured \(instrumentation, cProfile\)/);
  assert.match(text, /Calls.*\n(.*\n)*.* 150,049 .* fib/);
  assert.doesNotMatch(ok(["top", RECURSION, "--focus", "fib"]), /Calls/);
  const report = join(folder(), "report.html");
  ok(["report", RECURSION, "-o", report]);
  const page = readFileSync(report, "utf8").replace(/<(script|style).*?<\/\1>/gs, "");
  assert.match(page, />150,049</);
  assert.doesNotMatch(page.replace(/<[^>]*>/g, ""), /\bsamples?\b/i);
  ok(["verify", report]);
  assert.deepEqual(top(report).functions, top(RECURSION).functions);
});

test("cProfile: a damaged dump is refused with its place and cause", () => {
  const whole = readFileSync(RECURSION);
  refused(["top", file(whole.subarray(0, 700))], /byte \d+: the file is cut off/);
  refused(["top", file(Buffer.concat([whole, whole]))], /more follows the profile/);
  const key = "\xfb)\x03z\x01a" + "i\x01\0\0\0";
  refused(["top", file(Buffer.from(`${key}r\x09\0\0\0`, "latin1"))], /names no earlier object/);
  refused(["top", file(Buffer.from(`${key}r\0\0\0\0`, "latin1"))], /expected a string/);
});

test("callgrind: every event is a metric, with callgrind_annotate's costs", () => {
  assert.deepEqual(
    artifact(TREE).metrics.map(({ name }) => name),
    "Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw calls".split(" "),
  );
  const listed = top(TREE);
  assert.equal(listed.metric.total, 14423038);
  assert.deepEqual(costs(listed, "_int_malloc").slice(0, 2), [2842724, 3142137]);
  assert.equal(costs(listed, "geo::index_points")[1], 6749510);
  assert.deepEqual(costs(listed, "geo::build").slice(1), [3834975, 2 ** 15 - 1]);
  assert.equal(top(TREE, "--metric", "D1mr").metric.total, 127833);
  const { source, line } = listed.functions.find(({ name }) => name.startsWith("geo::sum"));
  assert.deepEqual([source.split("/").pop(), line], ["tree.cpp", 8]);
});

/** What callgrind would write for `stacks`, pairs of function names and a cost. */
function callgrindOf(stacks) {
  const lines = ["# callgrind format", "creator: callgrind-3.19.0", "events: Ir", "fl=a.c"];
  for (const [names, cost] of stacks) {
    const marked = names.map((name, i) => (names.indexOf(name) < i ? `${name}'2` : name));
    marked.forEach((name, i) => {
      lines.push(`fn=${name}`);
      if (i + 1 < names.length) lines.push(`cfn=${marked[i + 1]}`, "calls=1 1");
      lines.push(`${1 + (cost % 3)} ${cost}`);
    });
  }
  return `${lines.join("\n")}\ntotals: ${stacks.reduce((sum, [, cost]) => sum + cost, 0)}\n`;
}

test("callgrind: in random programs full of cycles, costs are those of the true stacks", () => {
  let seed = 7;
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  for (let round = 0; round < 12; round++) {
    const count = 3 + round * 6;
    const callees = Array.from({ length: count }, () => [below(count), below(count), below(count)]);
    const stacks = Array.from({ length: 150 }, () => {
      const path = [below(2)];
      for (let depth = below(14); depth > 0; depth--) path.push(callees[path.at(-1)][below(3)]);
      return [["main", ...path.map((id) => `f${id}`)], 1 + below(10 ** (1 + below(6)))];
    });
    const expected = {};
    for (const [names, cost] of stacks) {
      for (const name of new Set(names)) (expected[name] ??= [0, 0])[1] += cost;
      expected[names.at(-1)][0] += cost;
    }
    const path = file(callgrindOf(stacks));
    const rows = top(path).functions.filter(({ name }) => name !== "[recursion]");
    assert.deepEqual(
      Object.fromEntries(rows.map(({ name, self, total }) => [name, [self, total]])),
      expected,
    );
    const pairs = (names) => names.slice(1).map((name, i) => `${names[i]};${name}`);
    const calls = new Set(stacks.flatMap(([names]) => pairs(names)));
    for (const pair of Object.keys(folded(path)).flatMap((stack) => pairs(stack.split(";"))))
      assert.ok(calls.has(pair) || pair.includes("[recursion]"), `${pair} is no recorded call`);
  }
});

test("callgrind: a graph with 2^40 paths gives a bounded number of stacks", () => {
  const lines = ["events: Ir", "fn=top", "cfn=a0", "calls=1 1", "1 1000000000"];
  lines.push("cfn=b0", "calls=1 1", "1 1000000000");
  for (let level = 0; level < 40; level++)
    for (const side of "ab") {
      lines.push(`fn=${side}${level}`);
      if (level === 39) lines.push("1 1000000000");
      else
        for (const next of "ab") lines.push(`cfn=${next}${level + 1}`, "calls=1 1", "1 500000000");
    }
  const path = file(`${lines.join("\n")}\n`);
  assert.ok(Object.keys(folded(path)).length < 10_000);
  assert.deepEqual(costs(top(path), "b20"), [0, 1e9, 2]);
});

test("callgrind: a cut file says so, and totals that cannot be right are not repeated", () => {
  const whole = unpacked("callgrind/tree.out.gz").toString();
  assert.ok(caveatCodes(artifact(file(whole.slice(0, 90_000)))).includes("truncated-file"));
  refused(["top", file(whole.replace("0xd43e0 27 1", "0xd43e0 27 5"))], /lines above add up to/);
  const claims = top(file("events: Ir\nfn=a\n1 10\ncfn=b\ncalls=1 1\n1 900\nfn=b\n1 90\n"));
  assert.deepEqual(costs(claims, "a").slice(0, 2), [10, 100]);
  assert.ok(caveatCodes(claims).includes("totals-disagree"));
  refused(["top", file("events: Ir\nfn=(4)\n1 10\n")], /:2: no earlier line gives this name/);
  refused(["top", file("events: Ir\nfn=a\n1 10 20\n")], /:3: holds more costs than/);
});

test("Xdebug's times are in tens of nanoseconds", () => {
  const text = `version: 1\ncreator: xdebug 3.2.0 (PHP 8.2.7)\npositions: line
events: Time_(10ns) Memory_(bytes)\n\nfl=(1) php:internal\nfn=(1) php::usleep\n2 300 0\n
fl=(2) /srv/index.php\nfn=(2) {main}\n1 50 64\ncfl=(1)\ncfn=(1)\ncalls=1 0 0\n2 300 0\n
summary: 350 64\n`;
  assert.deepEqual(folded(file(text)), { "{main}": 500, "{main};php::usleep": 3000 });
});

test("cachegrind's and Xdebug's files are known to be cut, as they end with a summary", () => {
  const body = "events: Ir\nfl=a.c\nfn=a\n1 10\nfn=b\n1 250";
  const read = (text) => {
    const found = artifact(file(text));
    return [found.metrics[0].total, caveatCodes(found).includes("truncated-file")];
  };
  for (const header of ["cmd: ./a\n", "creator: xdebug 3.2.0\ncmd: a.php\n"]) {
    assert.deepEqual(read(`${header}${body}\nsummary: 260`), [260, false]);
    assert.deepEqual(read(`${header}${body.slice(0, -1)}`), [10, true]);
  }
  assert.deepEqual(read(`creator: yappi\ncmd: a.py\n${body}`), [260, false]);
});
