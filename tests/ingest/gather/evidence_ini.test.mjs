import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { caveatCodes, fixture, folder, json, refused, run, sample } from "../../support/cli.mjs";
import { loadRuns } from "../../support/diff.mjs";

const k6 = readFileSync(sample("orders/before/run-1/k6.json"));
const profile = readFileSync(sample("orders/before/run-1/cpu.cpuprofile.gz"));

const inspect = (cwd, ...args) => json(["inspect", ...args], { cwd }).artifacts;
const cacheOf = (cwd, ...args) => inspect(cwd, ...args)[0].provenance.cache;

test("--set beats the deepest evidence.ini, which beats those above it", () => {
  const top = folder({
    "evidence.ini": "[k6.json]\ncache = top\nbuild = top\n",
    "a/evidence.ini": "[run]\ncache = deep\n",
    "a/k6.json": k6,
  });
  const { cache, build } = inspect(top, "a")[0].provenance;
  assert.deepEqual({ cache, build }, { cache: "deep", build: "top" });
  assert.equal(cacheOf(top, "a", "--set", "cache=flag"), "flag");
  assert.equal(cacheOf(top, "a", "--set", "k6*:cache=glob", "--set", "cache=flag"), "glob");
  assert.equal(cacheOf(top, "a", "--set", "cache="), undefined);
});

test("a name beats a glob, then a folder, then [run], in whatever order they are written", () => {
  const sections = ["k6.json", "*.json", "a/", "run"];
  for (const [index, strongest] of sections.entries()) {
    const ini = sections.slice(index).map((name) => `[${name}]\ncache = ${name}\n`);
    assert.equal(
      cacheOf(folder({ "evidence.ini": ini.join(""), "a/k6.json": k6 }), "."),
      strongest,
    );
  }
});

test("the search climbs to the input folder or the working directory, whichever is higher", () => {
  const top = folder({ "evidence.ini": "cache = warm\n", "a/b/k6.json": k6, "other/x": "" });
  assert.equal(cacheOf(top, "a/b/k6.json"), "warm");
  assert.equal(cacheOf(top, join(top, "a/b")), "warm");
  assert.equal(cacheOf(join(top, "a"), "b"), undefined);
  assert.equal(cacheOf(join(top, "a/b"), "../.."), "warm");
  assert.equal(cacheOf(join(top, "other"), top), "warm");
});

test("evidence.ini may be saved from Windows, and named by a shell's wildcard", () => {
  const ini = Buffer.from("\ufeff; note\r\n[RUN]\r\nCache = warm # and = this\r\n", "utf16le");
  const top = folder({ "evidence.ini": ini, "k6.json": k6 });
  assert.equal(cacheOf(top, "evidence.ini", "k6.json"), "warm # and = this");
});

test("a load tool's command and rate under [run] are not given to a profile", () => {
  const ini = "[run]\ncommand = k6 run load.js\nrate = 2,400/min\n";
  const [cpu, load] = inspect(folder({ "evidence.ini": ini, "cpu.gz": profile, k6: k6 }), ".");
  assert.equal(load.target_rate, 40);
  assert.equal(cpu.provenance.command, undefined);
  assert.equal(cpu.provenance.rate, undefined);
});

test("the command gives the model and rate, against which a shortfall is a caveat", () => {
  const command = "command=oha -q 100000 --latency-correction http://localhost/";
  const [load] = inspect(".", fixture("oha/rejections.json"), "--set", command);
  assert.deepEqual([load.model, load.target_rate], ["open", 100000]);
  assert.ok(caveatCodes(load).includes("rate-missed"));
});

test("contradicting a field of the file is an error, and an inference a warning", () => {
  refused(["inspect", fixture("k6/vus.txt"), "--set", "model=open"], /contradicts.*says closed/);
  const done = run(["inspect", "--json", fixture("autocannon/rate.json"), "--set", "model=open"]);
  assert.match(done.stderr, /warning: .*suggests paced/);
  assert.equal(JSON.parse(done.stdout).artifacts[0].model, "open");
});

test("an unknown key, and a --set that matches nothing, warn", () => {
  const cwd = folder({ "evidence.ini": "\ncahce = warm\n", "k6.json": k6 });
  const done = run(["inspect", ".", "--set", "k7*:cache=x"], { cwd });
  assert.equal(done.status, 0);
  assert.match(done.stderr, /evidence\.ini:2: unknown key "cahce"/);
  assert.match(done.stderr, /"k7\*" matches no capture/);
});

test("a line or a value that cannot be meant is refused with its place", () => {
  for (const [line, cause] of [
    ["model open", /expected KEY = VALUE/],
    ["[k6.json", /expected KEY = VALUE/],
    ["model = opne", /must be one of open, paced/],
    ["rate = 1,5", /must be a number/],
    ["rate = 200 # each second", /a comment needs a line of its own/],
    ["waive.closed-model =", /needs a reason/],
  ]) {
    const cwd = folder({ "evidence.ini": `[run]\n${line}\n`, "k6.json": k6 });
    assert.match(refused(["inspect", "."], cause, { cwd }), /evidence\.ini:2:/);
  }
  refused(["inspect", sample("orders/before"), "--set", "cache"], /KEY=VALUE/);
});

test("a stated unit stops folded weights from being taken for sample counts", () => {
  const top = folder({ "a.folded": "main;work 7\n" });
  const [metric] = inspect(top, ".", "--set", "unit=bytes")[0].metrics;
  assert.deepEqual([metric.unit, metric.total, metric.samples], ["bytes", 7, null]);
});

test("a stated number is multiplied as it is written, or its unit is said to be dropped", () => {
  const cwd = loadRuns([10], { rate: "" });
  const stating = (setting) => run(["inspect", ".", "--json", "--set", setting], { cwd });
  const taken = (key, value) =>
    JSON.parse(stating(`${key}=${value}`).stdout).artifacts[0].provenance[key];
  assert.equal(taken("rate", "1.5K/s"), "1500");
  assert.equal(taken("rate", "6 k req/min"), "100");
  assert.equal(taken("work", "2 million rows"), "2000000");
  assert.match(stating("work=1.2 GB").stderr, /work is taken as 1\.2 without its unit/);
});
