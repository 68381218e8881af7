import assert from "node:assert/strict";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { file, fixture, folder, json, ok, refused, run, sample } from "../../support/cli.mjs";
import { dataOf } from "../../support/viewer.mjs";

const JOB = `import rows

def walk(depth):
    password = "hunter2-secret"
    if depth:
        return walk(depth - 1)
    return rows.load()  # <b>

def rare():
    return "seldom run"
`;
const STACKS = [
  "walk (job.py:6);walk (job.py:6);walk (job.py:7);load (rows.py:2) 600",
  "walk (job.py:6);walk (job.py:5) 300",
  "walk (job.py:7) 99",
  "rare (job.py:10) 1\n",
].join("\n");
const job = (more = {}) => folder({ cpu: STACKS, "src/app/job.py": JOB, ...more });
const shown = (args, cwd) => json(["show", ...args], { cwd }).functions[0];
const costs = ({ lines }) => lines.map(({ line, self, total }) => [line, self, total]);
const ORDERS = ["before", "after"].map((side) => sample(`orders/${side}`));
const ORDERS_SOURCE = ["--source", sample("orders/source")];

test("each line has its self and total cost, and recursion counts once", () => {
  const walk = shown(["walk", "cpu", "--source", "src"], job());
  assert.deepEqual(costs(walk), [
    [3, 0, 0],
    [4, 0, 0],
    [5, 300, 300],
    [6, 0, 900],
    [7, 99, 699],
  ]);
  assert.deepEqual([walk.self, walk.total, walk.source], [399, 999, "app/job.py"]);
  assert.deepEqual(walk.callees, [{ name: "load", file: "rows.py", total: 600 }]);
  assert.equal(walk.lines[1].text, "    password = REDACTED");
  assert.deepEqual(costs(shown(["walk", "cpu", "--hide", "load"], job())).at(-1), [7, 699, 699]);
});

test("a literal that is assigned to a credential's name is redacted, in any syntax", () => {
  const body = [
    'password := "hidden"',
    "app.secret_key = b'hidden'",
    'string apiToken = @"hidden";',
    'var token string = "hidden"',
    "const dbPassword: string = `hidden`;",
    "opts = {'api_key' => 'hidden'}",
    'token := "hidden=="; name := "kept"',
  ];
  const cwd = folder({ cpu: "f (a.go:2) 5\n", "a.go": `func f() {\n\t${body.join("\n\t")}\n}\n` });
  const text = ok(["show", "f", "cpu", "--source", "."], { cwd });
  assert.equal(text.match(/REDACTED/g).length, 7);
  assert.doesNotMatch(text, /hidden/);
  assert.match(text, /name := "kept"/);
});

test("the terminal marks the hot lines, and a name that matches nothing gets the nearest", () => {
  const cwd = job();
  assert.match(
    ok(["show", "^wa", "cpu", "--source", "."], { cwd }),
    /900 +90\.0% +6 > +return walk/,
  );
  refused(["show", "wolk", "cpu"], /no sampled function matches "wolk"; the nearest are "walk"/, {
    cwd,
  });
  refused(["show"], /needs a function's name/);
  refused(["show", "walk", "cpu", "--source", "cpu"], /--source takes a folder/, { cwd });
});

test("V8's samples are on the lines that its position ticks count", () => {
  const path = sample("orders/before/run-1/cpu.cpuprofile.gz");
  const profile = JSON.parse(gunzipSync(readFileSync(path)));
  const node = profile.nodes.find(({ callFrame }) => callFrame.functionName === "serializeOrder");
  profile.samples = Array(node.hitCount).fill(node.id);
  profile.timeDeltas = profile.samples.map(() => 1);
  profile.endTime = profile.startTime + node.hitCount + 1;
  const ticks = node.positionTicks.map(({ line, ticks }) => [line, 1000 * ticks, 1000 * ticks]);
  const found = costs(shown(["serializeOrder", file(JSON.stringify(profile))]));
  assert.deepEqual(
    found,
    ticks.sort(([a], [b]) => a - b),
  );
});

test("a JVM method is found by its class, and a C function below its return type", () => {
  const event = `jdk.ExecutionSample {
  startTime = 10:00:00.000
  sampledThread = "main" (javaThreadId = 1)
  state = "STATE_RUNNABLE"
  stackTrace = [
    com.shop.Cart$Line.price(int) line: 4
  ]
}

`;
  const cwd = folder({
    java: event.repeat(2),
    "main/com/shop/Cart.java":
      "class Cart {\n  class Line {\n    int price(int n) {\n      return n;\n    }\n  }\n}\n",
    perf: "app 1 [000] 1.0: 1 cycles:\n\t  10 mix+0x1 (/srv/app)\n  /build/w.c:4\n\n",
    "w.c": "static long\r\nmix(long n)\r\n{\r\n    return n;\r\n}\r\nint other;\r\n",
  });
  const numbers = (...args) => shown([...args, "--source", "."], cwd).lines.map(({ line }) => line);
  assert.deepEqual(numbers("price", "java"), [3, 4, 5]);
  assert.deepEqual(numbers("mix", "perf"), [2, 3, 4, 5]);
});

test("a namesake in the file, or a package before the name, does not make it stale", () => {
  const cwd = folder({
    cpu: "fill (a.py:6);fill (a.py:3) 5\nruntime.memmove (m.s:2) 5\n",
    "a.py": "class A:\n    def fill(self):\n        pass\n\ndef fill():\n    A().fill()\n",
    "m.s": "TEXT runtime·memmove(SB)\n\tRET\n",
  });
  for (const name of ["fill", "memmove"]) {
    const { stale, lines } = shown([name, "cpu", "--source", "."], cwd);
    assert.deepEqual([stale, lines.filter(({ text }) => text).length], [null, 2], name);
  }
});

test("a file that cannot be the one profiled is stale, and none of it is shown", () => {
  const stale = (text) =>
    shown(["walk", "cpu", "--source", "src"], job({ "src/app/job.py": text }));
  assert.match(
    stale("def walk():\n    pass\n").stale,
    /it has 2 lines, and the profile names line/,
  );
  const renamed = stale(JOB.replaceAll("walk", "stroll"));
  assert.match(renamed.stale, /walk is not at line 6/);
  assert.ok(renamed.lines.every(({ text }) => text === null));
  const moved = ok([
    "show",
    "serializeOrder",
    ORDERS[1],
    "--source",
    sample("orders/source/before"),
  ]);
  assert.match(moved, /The source is stale.*serializeOrder is not at line 10/);
});

test("neither a link nor a path in the profile leads out of --source", () => {
  const cwd = folder({
    "outside/job.py": JOB,
    "src/other.py": "",
    cpu: STACKS.replaceAll("job.py", "../outside/job.py"),
  });
  symlinkSync(join(cwd, "outside/job.py"), join(cwd, "src/job.py"));
  symlinkSync(join(cwd, "outside"), join(cwd, "src/outside"));
  const { stdout, stderr } = run(["show", "walk", "cpu", "--source", "src"], { cwd });
  assert.doesNotMatch(stdout, /depth/);
  assert.match(stderr, /none of the files that the profiles name is under --source/);
});

test("a report embeds only hot functions, on request, and verifies and reads back with them", async () => {
  const cwd = job();
  const excerpts = async (name) => (await dataOf(join(cwd, name))).artifacts[0].excerpts;
  ok(["report", "cpu", "-o", "bare.html"], { cwd });
  assert.equal(await excerpts("bare.html"), undefined);
  ok(["report", "cpu", "--source", "src", "-o", "r.html"], { cwd });
  assert.deepEqual(
    (await excerpts("r.html")).map((excerpt) => excerpt.function),
    ["walk"],
  );
  assert.doesNotMatch(JSON.stringify(await excerpts("r.html")), /hunter2/);
  assert.match(readFileSync(join(cwd, "r.html"), "utf8"), /rows\.load\(\) {2}# &lt;b/);
  ok(["verify", "r.html", "--against", "."], { cwd });
  ok(["extract", "r.html", "-o", "out"], { cwd });
  const direct = shown(["walk", "cpu", "--source", "src"], cwd);
  assert.deepEqual(shown(["walk", "r.html"], cwd), direct);
  assert.deepEqual(shown(["walk", "bare.html", "--source", "src"], cwd), direct);
});

test("--source-url links a line, and takes only a web address", () => {
  const cwd = job();
  const args = [
    "report",
    "cpu",
    "--source",
    "src",
    "--set",
    "commit=abc",
    "-o",
    "-",
    "--source-url",
  ];
  const page = ok([...args, "https://example.com/{commit}/{path}#L{line}"], { cwd });
  assert.match(page, /href="https:\/\/example\.com\/abc\/app\/job\.py#L6"/);
  refused([...args, "javascript:alert('{path}')"], /takes a web address/, { cwd });
});

test("a line can be cited, and the source is a figure in Markdown too", () => {
  const cwd = job({
    "good.md": 'It takes [90%](cpu#total&line=6 "walk").\n\n![The walk](cpu#source "walk")\n',
    "bad.md": 'It takes [90%](cpu#self&line=5 "walk").\n\nAnd [0%](cpu#total&line=4 "walk").\n',
  });
  ok(["report", "good.md", "--source", "src", "-o", "out.md"], { cwd });
  assert.match(readFileSync(join(cwd, "out.md"), "utf8"), /6 > +return walk\(depth - 1\)/);
  const { stdout } = run(["check", "bad.md"], { cwd });
  assert.match(stdout, /30(\.0)?%/);
  assert.match(stdout, /no sample on line 4; its hottest line is 6/);
});

test("a comparison pairs lines by their text, with each side's own source", () => {
  const text = ok(["diff", ...ORDERS, ...ORDERS_SOURCE]);
  assert.match(text, /−[\d.]+ ms +9 +> - +const date = new Intl/);
  assert.match(text, /−[\d.]+ ms +14 +15 > +items\.push/);
  const cwd = folder();
  ok(["diff", ...ORDERS, ...ORDERS_SOURCE, "-o", "d.html"], { cwd });
  ok(["verify", "d.html"], { cwd });
});

test("the lines of a Go function are those of go tool pprof -list", () => {
  const found = costs(shown(["main.walkCategories", fixture("pprof/go-cpu.pb.gz")]));
  assert.deepEqual(found, [[10, 140e6, 650e6]]);
});

test("a minified file is not called stale for functions far along its line", () => {
  const before = `var a="${"x".repeat(2000)}";function work`;
  const frame = { functionName: "work", url: "file:///srv/app.js", lineNumber: 0 };
  const nodes = [
    { id: 1, callFrame: { functionName: "(root)" }, children: [2] },
    { id: 2, callFrame: { ...frame, columnNumber: before.length } },
  ];
  const cpu = JSON.stringify({ nodes, startTime: 0, endTime: 9, samples: [2], timeDeltas: [1] });
  const stale = (code) =>
    shown(["work", "cpu", "--source", "src"], folder({ cpu, "src/app.js": code })).stale;
  assert.equal(stale(`${before}(){}\n`), null);
  assert.match(stale("function work() {}\n"), /work is not at line 1/);
});
