// What a headline must not blame, and what it must not be sure of.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { file, fixture, folder, json, ok, run } from "../../support/cli.mjs";
import { pprof } from "../../support/profiles.mjs";

const headline = (...lines) =>
  json(["summary", file(`${lines.join("\n")}\n`, "cpu.folded")]).headline;
const WAITS = ["contentions/count", "delay/nanoseconds"];
const CPU = ["samples/count", "cpu/nanoseconds"];

test("waiting for other threads, or for work, is not the story", () => {
  const block = pprof(WAITS, [
    ["main.main;sync.(*WaitGroup).Wait", [1, 5e9]],
    ["main.drain;runtime.chanrecv2", [9, 3e9]],
    ["main.emit;runtime.chansend1", [9, 2e9]],
  ]);
  const run1 = folder({ "block.pprof": block, "cpu.pprof": pprof(CPU, []) });
  const story = json(["summary", run1]);
  assert.match(story.headline, /^main\.emit waits in runtime\.chansend1: 20%/);
  assert.match(story.findings[1].text, /nothing to do/);
  assert.match(story.findings[2].text, /only waits for other threads/);
  assert.match(run(["summary", run1]).stderr, /cpu\.pprof: the profile holds no samples/);
  assert.match(
    headline(
      "System.Private.CoreLib!System.Threading.LowLevelLifoSemaphore.Wait(int32) 850",
      "Shop!Shop.Orders.Load(int32);Npgsql!Npgsql.NpgsqlCommand.ExecuteReader() 150",
    ),
    /^Shop\.Orders\.Load holds 15% .*database calls/,
  );
});

test("each kind of profile names its own holder", () => {
  const run1 = folder({
    "block.pprof": pprof(WAITS, [["main.emit;runtime.chansend1", [9, 2e9]]]),
    "heap.pprof": pprof(["inuse_space/bytes"], [["main.remember", [1 << 30]]]),
    "goroutine.pprof": pprof(["goroutine/count"], [["main.watch;runtime.gopark", [5000]]]),
  });
  const named = json(["summary", run1]).findings.map((finding) => finding.function);
  assert.deepEqual(named.sort(), ["main.emit", "main.remember", "main.watch"]);
});

test("the C library, the kernel and the JVM are not own code in folded stacks", () => {
  for (const stack of [
    "app`main;save;libc.so.1`mbrtowc",
    "main;save;memcpy",
    "main;save;entry_SYSCALL_64;ksys_write;ext4_file_write_iter",
  ])
    assert.match(headline(`${stack} 90`), /^save holds 100%/, stack);
  assert.match(
    headline("thread_entry;shop/Log.save;java/io/FileOutputStream.write;handleWrite 90"),
    /^shop\/Log\.save holds/,
  );
});

test("a close second, a handful of samples and skipped frames are each admitted", () => {
  assert.match(
    headline("main;alpha 41", "main;beta 39", "main 20"),
    /beta is close behind, with 39%/,
  );
  assert.doesNotMatch(headline("main;alpha 60", "main;beta 40"), /beta/);
  const of = (count) =>
    json(["summary", file(pprof(CPU, [["main.work", [count, count * 1e7]]]))]).headline;
  assert.match(of(29), /^There are too few samples to be sure/);
  assert.match(of(30), /^main\.work holds/);
  assert.match(
    headline("std::rt::lang_start;core::slice::index 80", "std::rt::lang_start;shop::main 20"),
    /No function can be blamed.*frame pointers/,
  );
});

test("under --source, code elsewhere is a library, and the terminal lists lines", () => {
  const cwd = folder({
    "src/app.rb": "def report\n  Sheet.fill\nend\n",
    "cpu.folded": "report - /srv/src/app.rb:2;fill - /opt/sheet/fill.rb:7 90\n",
  });
  assert.match(json(["summary", "cpu.folded"], { cwd }).headline, /^fill holds/);
  const stdout = ok(["summary", "cpu.folded", "--source", "src"], { cwd });
  assert.match(stdout, /^report holds 100% of samples, nearly all in fill/);
  assert.match(stdout, /^ +1 {3}def report\n +90 +100\.0% +2 > {3}Sheet\.fill\n/m);
});

test("the source shows a cause that V8 gives no frame", () => {
  const callFrame = { functionName: "copy", url: "file:///a.js", lineNumber: 0, columnNumber: 13 };
  const nodes = [
    { id: 1, callFrame: { functionName: "(root)", url: "" }, children: [2] },
    { id: 2, callFrame, hitCount: 40, positionTicks: [{ line: 2, ticks: 40 }] },
  ];
  const [samples, timeDeltas] = [2, 1000].map((value) => Array(40).fill(value));
  const top = folder({
    "a.js": "function copy(rows) {\n  return JSON.stringify(rows);\n}\n",
    "a.cpuprofile": JSON.stringify({ nodes, startTime: 0, endTime: 41000, samples, timeDeltas }),
  });
  const code = (...flags) =>
    json(["summary", join(top, "a.cpuprofile"), ...flags]).findings[0].code;
  assert.deepEqual([code(), code("--source", top)], ["hot-code", "serialisation"]);
});

test("spans are not called functions or samples", () => {
  const cwd = folder();
  ok(["report", fixture("traces/shop.jaeger.json.gz"), "-o", "r.md"], { cwd });
  const text = readFileSync(join(cwd, "r.md"), "utf8");
  assert.match(text, /Slowest spans/);
  assert.doesNotMatch(text, /Hot functions|function’s own code|sample count unknown/);
});

test("a caveat on a lesser profile names it", () => {
  const top = folder({
    "block.pprof": pprof(WAITS, [["main.put;sync.(*Mutex).Lock", [900, 9e9]]]),
    "cpu.pprof": pprof(CPU, [["main.work", [18, 18e7]]]),
  });
  const { headline: lead, caveats } = json(["summary", top]);
  assert.match(lead, /^main\.put waits/);
  assert.match(caveats.find(({ code }) => code === "few-samples").text, /^For cpu: Only 18/);
});

test("CPU time in a lock is contention only where the stacks show a wait", () => {
  const code = (metrics, stack) => {
    const top = folder({ "a.pprof": pprof(metrics, [[`main.put;${stack}`, [900, 9e9]]]) });
    return json(["summary", top]).findings[0].code;
  };
  const lock = "sync.(*Mutex).Lock";
  assert.equal(code(CPU, lock), "locking");
  assert.equal(code(CPU, `${lock};internal/sync.(*Mutex).lockSlow`), "lock-contention");
  assert.equal(code(WAITS, lock), "lock-contention");
});
