// Which metric a profile leads with, and what its weights count. The figures of recordings are those
// of `jfr print --json`.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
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
  refused,
} from "../../../support/cli.mjs";
import { message, pprof, totals } from "../../../support/profiles.mjs";

// Begun by jcmd on a JVM that had allocated 2 GiB. One thread compresses, and one waits in accept().
const warm = fixture("jfr/jdk25-warm.jfr.gz");

const event = (type, fields, method, thread = "main") => `${type} {
  startTime = 10:00:20.000
  ${fields}
  eventThread = "${thread}" (javaThreadId = 1)
  stackTrace = [
    ${method}() line: 4
  ]
}\n\n`;
const allocation = (size, ...rest) =>
  event("jdk.ObjectAllocationSample", `weight = ${size}`, ...rest);
const reasons = (found) =>
  found.skipped.map(({ reason, count }) => `${reason}: ${count}`).join("\n");

test("a warm JVM's first allocation sample is set aside, and unread stacks are named", () => {
  assert.deepEqual(totals(warm)["jdk.ObjectAllocationSample"], [64_551_496, 23]);
  const skipped = reasons(artifact(warm));
  assert.match(skipped, /first allocation samples.*: 1$/m);
  assert.match(skipped, /^jdk\.ThreadSleep events, whose stacks are not read: 49$/m);
});

test("first samples are kept for new threads, and when the recording began with its JVM", () => {
  const MIB = 2 ** 20;
  const text =
    allocation("4.0 GB", "past") +
    allocation("1.0 MB", "work") +
    allocation("2.0 MB", "task", "new");
  assert.deepEqual(folded(file(text)), { "work()": MIB, "task()": 2 * MIB });
  const jvm = (start) => event("jdk.JVMInformation", `jvmStartTime = ${start}`, "none");
  assert.equal(folded(file(jvm("10:00:19.000") + text))["past()"], 4096 * MIB);
  const small = text.replace("4.0 GB", "16.0 MB");
  assert.equal(folded(file(small))["past()"], 16 * MIB);
  assert.equal(folded(file(jvm("09:00:00.000") + small))["past()"], undefined);
});

test("native work is weighed by its period and leads, and a thread in accept() is idle", () => {
  const top = json(["top", warm]);
  assert.equal(top.metric.name, "java+native");
  assert.match(top.functions[0].name, /deflateBytesBytes/);
  assert.equal(top.functions[0].self, 60 * 20e6);
  assert.ok(!top.functions.some(({ name }) => name.includes("accept")));
  assert.ok(caveatCodes(top).includes("may-be-waiting"));
});

test("diff sees work that is native on the after side alone", () => {
  // The same recording, with the compressing class renamed to one of the JDK's waits.
  const bytes = gunzipSync(readFileSync(warm)).toString("latin1");
  const before = file(Buffer.from(bytes.replaceAll("java/util/zip/", "sun/nio/ch/zip"), "latin1"));
  assert.equal(json(["top", before]).metric.name, "jdk.ExecutionSample");
  // Its waiting threads have most of the samples, which says nothing of how busy the others are.
  const joined = json(["top", before, "--metric", "java+native"]);
  assert.ok(!caveatCodes(joined).includes("mostly-idle"));
  assert.equal(json(["diff", before, warm]).metric.name, "java+native");
});

test("CPU-time samples lead where there are any, and unweighed native samples are named", () => {
  const text =
    event("jdk.ExecutionSample", "", "format") + event("jdk.NativeMethodSample", "", "zip");
  assert.ok(caveatCodes(artifact(file(text))).includes("native-unseen"));
  const timed = text + event("jdk.CPUTimeSample", "samplingPeriod = 4.00 ms", "zip");
  assert.deepEqual(folded(file(timed)), { "zip()": 4e6 });
});

test("Datadog's samples are read, and other stacks are named in each printed form", () => {
  assert.deepEqual(totals(fixture("jfr/datadog.jfr.gz"))["datadog.ExecutionSample"], [40, 40]);
  const frames = [{ method: { type: { name: "A" }, name: "f", descriptor: "()V" } }];
  const events = ["jdk.ExecutionSample", "shop.Slow"].map((type) => ({
    type,
    values: { stackTrace: { frames } },
  }));
  const xml = events.map(
    ({ type }) => `<event type="${type}"><struct name="stackTrace">
<array name="frames" size="1"><struct index="0"><struct name="method"><value name="name">f</value>
</struct></struct></array></struct></event>`,
  );
  const forms = [
    event("jdk.ExecutionSample", "", "f") + event("shop.Slow", "", "f"),
    JSON.stringify({ recording: { events } }),
    `<recording><events>${xml.join("")}</events></recording>`,
  ];
  for (const form of forms) assert.match(reasons(artifact(file(form))), /shop\.Slow events.*: 1/);
});

const HEAP = ["alloc_space/bytes", "inuse_space/bytes"];
const SECONDS = () => [[10, 60e9]];

test("Go's allocations are cumulative unless they were fetched with ?seconds=", () => {
  const codes = (more, metric) =>
    caveatCodes(json(["top", file(pprof(HEAP, [["main", [9, 1]]], more)), "--metric", metric]));
  assert.deepEqual(codes(undefined, "alloc_space"), ["cumulative"]);
  assert.deepEqual(codes(undefined, "inuse_space"), []);
  assert.deepEqual(codes(SECONDS, "alloc_space"), []);
  const fromTrace = (string) => [[11, message([1, string("trace")])]];
  assert.deepEqual(codes(fromTrace, "alloc_space"), []);
});

test("a pprof's default is never a metric of zeros, nor the change in memory in use", () => {
  assert.deepEqual(folded(file(pprof(HEAP, [["main", [9, 0]]]))), { main: 9 });
  assert.deepEqual(folded(file(pprof(HEAP, [["main", [9, 1]]], SECONDS))), { main: 9 });
  assert.deepEqual(folded(file(pprof(HEAP, [["main", [9, 1]]]))), { main: 1 });
});

test("Go's block and mutex profiles are named apart and never added, and delay still names one", () => {
  const waits = (leaf, ns) =>
    pprof(["contentions/count", "delay/nanoseconds"], [[`get;sync.(*Mutex).${leaf}`, [1, ns]]]);
  const cwd = folder({ "a.pb": waits("Lock", 70), "b.pb": waits("Unlock", 50) });
  const total = (path, metric) => json(["top", path, "--metric", metric], { cwd }).metric.total;
  assert.deepEqual(
    [
      total(".", "delay:block"),
      total(".", "delay:mutex"),
      total(".", "delay"),
      total("a.pb", "delay"),
    ],
    [70, 50, 50, 70],
  );
  const plain = file(pprof(["contentions/count", "delay/nanoseconds"], [["get", [1, 40]]]));
  const codes = (before) => json(["diff", before, "b.pb"], { cwd }).reasons.map(({ code }) => code);
  assert.ok(codes("a.pb").includes("conditions-differ"));
  assert.ok(!codes(plain).includes("conditions-differ"));
});

test("memray's CSV gives the memory at the peak, by line", () => {
  const path = fixture("memray/peak.csv");
  assert.deepEqual(totals(path), {
    peak: [4160 + 5_000_500, null],
    "peak-allocations": [501, null],
  });
  const [build] = json(["top", path]).functions;
  assert.deepEqual([build.name, build.file, build.line], ["build", "a.py", 2]);
  const text = readFileSync(path, "utf8");
  assert.deepEqual(totals(file(`${text}Total,501,5004660,,,\n`)), totals(path));
  assert.deepEqual(totals(file(text.trimEnd())), totals(path));
  const cut = file(text.slice(0, text.lastIndexOf("_run_code")));
  assert.deepEqual(totals(cut).peak, [4160, null]);
  assert.ok(caveatCodes(artifact(cut)).includes("truncated-file"));
  refused(["inspect", file(text.replaceAll(",", "\t"))], /expected the columns/);
});
