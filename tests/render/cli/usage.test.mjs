import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { file, folded, folder, json, ok, refused, run } from "../../support/cli.mjs";
import { perfText } from "../../support/perf.mjs";

const STACKS = file(`main;${"long_name_".repeat(12)} 70\nmain;计算总价 30\n`);
const COMMANDS =
  "report diff trend cite check draft summary top show inspect fold svg convert verify extract".split(
    " ",
  );

test("every command is listed, and has help with examples", () => {
  const overview = ok(["--help"]);
  for (const command of COMMANDS) {
    assert.match(overview, new RegExp(`^  ${command} `, "m"));
    assert.match(ok([command, "--help"]), new RegExp(`Examples\n[^]*flamecite ${command}`));
  }
  assert.match(ok(["help", "formats"]), /perf-script/);
  assert.match(ok(["--version"]), /^flamecite \d+\.\d+\.\d+\n$/);
});

test("bad usage exits 2 and says what was meant", () => {
  assert.equal(run([]).status, 2);
  refused(["reprot"], /did you mean report/);
  refused([STACKS], /name a command first/);
  refused(["top", STACKS, "--lim", "3"], /no option --lim; did you mean --limit/);
  refused(["top", STACKS, "--gate"], /top has no option --gate/);
  refused(["top", STACKS, "--limit"], /needs a value/);
  refused(["top", STACKS, "--limit=-1"], /whole number/);
  refused(["top", STACKS, "--sort", "name"], /self\|total/);
  refused(["top", STACKS, "--json=yes"], /takes no value/);
  refused(["top", STACKS, "--format", "csv"], /no format is called/);
});

test("top limits and sorts", () => {
  const names = (...flags) =>
    json(["top", STACKS, ...flags]).functions.map((f) => f.name.slice(0, 4));
  assert.deepEqual(names(), ["long", "计算总价", "main"]);
  assert.deepEqual(names("--sort=total", "--limit", "2"), ["main", "long"]);
});

test("top fits the terminal's width, and a pipe gets no colour", () => {
  for (const width of [40, 60, 100]) {
    const text = ok(["top", STACKS], { env: { COLUMNS: String(width) } });
    assert.ok(
      text.split("\n").every((line) => [...line].length <= width),
      text,
    );
    assert.match(text, /70(\.0)?%.*long_name.*…/);
    assert.ok(!text.includes("\x1b"));
  }
});

test("fold starts stacks with the thread, and marks kinds of frame, when asked", () => {
  const stack = "run@/tmp/perf-9.map;read@[kernel.kallsyms]";
  const path = file(perfText({ [stack]: 1 }, { thread: "a;b", tid: "9/12" }));
  const line = (...flags) => Object.keys(folded(path, ...flags))[0];
  assert.equal(line(), "run;read");
  assert.equal(line("--by-thread", "--kernel"), "a:b;run;read_[k]");
  assert.equal(line("--pid", "--jit"), "a:b-9;run_[j];read");
  assert.equal(line("--tid", "--all"), "a:b-9/12;run_[j];read_[k]");
});

test("namesakes are apart in top and share a line in fold", () => {
  const path = file(perfText({ "main;init@/lib/a.so": 1, "main;init@/lib/b.so": 2 }));
  assert.equal(json(["top", path]).functions.filter((f) => f.name === "init").length, 2);
  assert.equal(ok(["fold", path, "--count"]), "main;init 3\n");
});

test("with no input and no pipe, a command asks for one", () => {
  refused(["top"], /top needs a file or a folder/, { stdio: ["ignore", "pipe", "pipe"] });
});

test("an extension means the same to every command, in any case", () => {
  const cwd = folder({
    "1/cpu.folded": "a;b 100\n",
    "2/cpu.folded": "a;b 200\n",
    "3/cpu.folded": "a;b 400\n",
    "1/NOTES.MD": "a;b 7\n",
  });
  const trend = ["trend", "1", "2", "3", "--by", "commit", "-o"];
  refused([...trend, "out.txt"], /trend writes \.html, \.md or \.json/, { cwd });
  ok([...trend, "OUT.JSON"], { cwd });
  assert.equal(JSON.parse(readFileSync(join(cwd, "OUT.JSON"), "utf8")).axis, "commit");
  assert.equal(json(["top", "1"], { cwd }).metric.total, 100);
});
