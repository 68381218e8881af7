// Figures for the captures are those of `go tool pprof -top`.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { artifact, file, fixture, folded, json, refused, run } from "../../../support/cli.mjs";
import { functions, message, pprof, selfOf, totals } from "../../../support/profiles.mjs";

const GO_CPU = fixture("pprof/go-cpu.pb.gz");
const CPU = ["samples/count", "cpu/nanoseconds"];
const defaultOf = (path) => artifact(path).metrics.find((metric) => metric.default).name;
const slice = (path, ...flags) => json(["top", path, ...flags]).metric.total;

test("a Go CPU profile gives time, counts, inlined calls, files and labels", () => {
  assert.deepEqual(totals(GO_CPU), { samples: [293, 293], cpu: [2_930_000_000, 293] });
  const mix = functions(GO_CPU).find((row) => row.name === "main.mix");
  assert.deepEqual([mix.self, mix.self_samples], [280_000_000, 28]);
  assert.match(mix.file, /\.go$/);
  assert.equal(slice(GO_CPU, "--label", "tenant=müller"), 1_080_000_000);
});

test("objects and contentions are metrics, not sample counts", () => {
  assert.deepEqual(totals(fixture("pprof/go-heap.pb.gz")), {
    alloc_objects: [7_064_396, null],
    alloc_space: [815_222_377, null],
    inuse_objects: [148_862, null],
    inuse_space: [8_566_913, null],
  });
  assert.deepEqual(totals(fixture("pprof/go-block.pb.gz")), {
    "contentions:block": [7018, null],
    "delay:block": [3_496_344_593, null],
  });
});

test("rbspy's thread_id serves --thread", () => {
  const path = fixture("pprof/rbspy.pb.gz");
  assert.equal(slice(path, "--thread", "140666431989696"), 2_970_241_165);
});

test("the default metric is the one that the file names, or else the last", () => {
  const types = ["a/count", "b/count", "c/count"];
  const samples = [["main", [1, 2, 3]]];
  assert.equal(defaultOf(file(pprof(types, samples))), "c");
  assert.equal(defaultOf(file(pprof(types, samples, (string) => [[14, string("b")]]))), "b");
});

test("time in any unit becomes nanoseconds", () => {
  const path = file(pprof(["sample/count", "wall/microseconds"], [["main", [2, 7]]]));
  assert.deepEqual(totals(path), { sample: [2, 2], wall: [7000, 2] });
});

test("sample types with one name are not added together", () => {
  const path = file(pprof(["heap/count", "heap/bytes"], [["main", [2, 64]]]));
  assert.deepEqual(totals(path), { heap: [2, null], "heap#1": [64, null] });
});

test("a difference keeps its signs and has no sample count", () => {
  const samples = [
    ["main;new", [3, 30]],
    ["main;old", [-5, -50]],
  ];
  const path = file(pprof(CPU, samples));
  assert.deepEqual(totals(path).cpu, [-20, null]);
  assert.deepEqual(folded(path), { "main;new": 30, "main;old": -50 });
});

test("a sample without locations counts, under [no stack]", () => {
  const samples = [
    ["", [1, 4]],
    ["main+inlined;leaf", [1, 6]],
  ];
  assert.deepEqual(folded(file(pprof(CPU, samples))), { "[no stack]": 4, "main;inlined;leaf": 6 });
});

test("a location without lines is named by its address and its binary", () => {
  const more = (string) => [
    [2, message([1, 2 ** 40], [2, 1], [2, 9])],
    [3, message([1, 7], [5, string("/lib/libz.so")])],
    [4, message([1, 2 ** 40], [2, 7], [3, 0xbeef])],
  ];
  const [row] = functions(file(pprof(CPU, [], more)), "--exact-names");
  assert.deepEqual([row.name, row.file, row.self], ["0xbeef", "/lib/libz.so", 9]);
});

test("locations may have ids of any size, as callers too", () => {
  const ids = [2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1, 2 ** 32, 2 ** 50];
  const more = () => [
    [2, message(...ids.map((id) => [1, id]), [2, 1], [2, 9])],
    ...ids.map((id, i) => [4, message([1, id], [3, i + 1])]),
  ];
  assert.deepEqual(folded(file(pprof(CPU, [], more)), "--exact-names"), {
    "0x5;0x4;0x3;0x2;0x1": 9,
  });
});

test("drop_frames removes a match and all below it, but spares the outermost frames", () => {
  const samples = [
    ["alloc;main;alloc(int);mmap", [1, 1]],
    ["main;allocate", [1, 2]],
    ["main;grow+alloc+zero;mmap", [1, 4]],
    ["main;alloc_kept;mmap", [1, 8]],
  ];
  const more = (string) => [
    [7, string("alloc|alloc_.*")],
    [8, string(".*kept")],
  ];
  assert.deepEqual(folded(file(pprof(CPU, samples, more))), {
    "alloc;main": 1,
    "main;allocate": 2,
    "main;grow": 4,
    "main;alloc_kept;mmap": 8,
  });
  const pruned = functions(fixture("pprof/derived-drop-frames.pb.gz"));
  assert.equal(selfOf(pruned, "sort.Slice"), 670_000_000);
});

test("numeric and repeated labels are kept as text", () => {
  const labels = [
    ["bytes", 64],
    ["wait", 5, "ms"],
    ["tag", "a"],
    ["tag", "b"],
  ];
  const samples = [
    ["main", [1, 3], labels],
    ["main", [1, 4]],
  ];
  const path = file(pprof(CPU, samples));
  for (const label of ["bytes=64", "wait=5 ms", "tag=a,b"])
    assert.equal(slice(path, "--label", label), 3);
});

test("damage is refused with its byte and cause", () => {
  const with_ = (...fields) => file(pprof(CPU, [["main", [1, 1]]], () => fields));
  for (const [path, cause] of [
    [with_([2, message([1, 9], [2, 1], [2, 1])]), /byte \d+: .*location 9/],
    [with_([2, message([1, 1], [2, 1])]), /1 value for 2 sample types/],
    [with_([4, message([1, 2], [4, message([1, 9])])]), /function 9/],
    [with_([5, message([1, 2], [2, 99])]), /string 99/],
    [with_([5, message([1, 1])]), /two functions have the id 1/],
    [with_([2, 5]), /field 2 has the wrong type/],
    [file(pprof(CPU, [["main", [1, 1]]], (string) => [[7, string("(")]])), /drop_frames/],
    [file(pprof(["cpu/seconds"], [["main", [2n ** 62n]]])), /too large/],
    [file(pprof(CPU, [])), /no samples/],
  ])
    refused(["top", path], cause);
});

test("a cut-off profile is refused, never read in part", () => {
  const whole = gunzipSync(readFileSync(GO_CPU));
  for (let part = 1; part < 12; part++) {
    const cut = file(whole.subarray(0, Math.floor((whole.length * part) / 12)));
    assert.equal(run(["top", cut]).status, 2);
  }
});
