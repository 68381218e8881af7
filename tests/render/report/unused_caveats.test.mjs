import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, ok } from "../../support/cli.mjs";
import { pprof } from "../../support/profiles.mjs";

const TYPES = ["alloc_space/bytes", "inuse_space/bytes"];
const [DURATION, DEFAULT_TYPE] = [10, 14];

test("allocations are called cumulative only if those that are shown are", () => {
  const heap = pprof(TYPES, [["main.load", [9000, 500]]]);
  const allocs = (duration) =>
    pprof(TYPES, [["main.serve", [700, 20]]], (string) => [
      [DURATION, duration],
      [DEFAULT_TYPE, string("alloc_space")],
    ]);
  const report = (files) => {
    const cwd = folder(files);
    ok(["report", ".", "-o", "r.md"], { cwd });
    return readFileSync(join(cwd, "r.md"), "utf8");
  };
  assert.doesNotMatch(report({ "heap.pprof": heap, "allocs.pprof": allocs(13e9) }), /cumulative/);
  assert.match(report({ "heap.pprof": heap, "allocs.pprof": allocs(0) }), /cumulative/);
  assert.match(report({ "heap.pprof": heap }), /cumulative/);
});
