// A command that cannot finish ends cleanly, and leaves an earlier output as it was.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, linkSync, readFileSync, readdirSync, symlinkSync, watch } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, refused } from "../support/cli.mjs";
import { release, runAfter } from "../support/limits.mjs";

const stacks = (count) =>
  Array.from({ length: count }, (_, i) => `main;part${i % 97};work${i} ${1 + (i % 7)}\n`).join("");

const prepared = (count) => folder({ capture: stacks(count), "out.html": "earlier" });

function assertUntouched(cwd) {
  assert.deepEqual(readdirSync(cwd).sort(), ["capture", "out.html"]);
  assert.equal(readFileSync(join(cwd, "out.html"), "utf8"), "earlier");
}

const REPORT = ["report", "capture", "-o", "out.html", "--jobs", "1"];
const ON_LINUX = { skip: process.platform !== "linux" };

test("running out of memory at any stage is a message and exit 2", ON_LINUX, () => {
  const notes = "- *a* [b](c.html) `d`\n".repeat(8000);
  for (const [args, files] of [
    [REPORT, { capture: stacks(40_000) }],
    [["report", "notes.md", "-o", "out.html"], { "notes.md": notes }],
  ]) {
    const cwd = folder({ ...files, "out.html": "earlier" });
    const capped = (mib, words) => runAfter(`ulimit -v ${mib * 1024}`, words, { cwd });
    let mib = 8;
    while (capped(mib, ["--version"]).status !== 0) mib += 4;
    let failures = 0;
    for (let done; (done = capped(mib, args)).status !== 0; mib += 6, failures++) {
      assert.deepEqual([done.signal, done.status], [null, 2], done.stderr);
      assert.match(done.stderr, /^flamecite: out of memory/);
      assert.equal(readdirSync(cwd).length, 2);
      assert.equal(readFileSync(join(cwd, "out.html"), "utf8"), "earlier");
    }
    assert.ok(failures > 0);
  }
});

test("a file that cannot grow is a message and exit 2", () => {
  const cwd = prepared(2000);
  for (const command of [["report"], ["svg"], ["fold"], ["convert", "--to", "speedscope"]]) {
    const done = runAfter("ulimit -f 8", [...command, "capture", "-o", "out.html"], { cwd });
    assert.equal(done.status, 2);
    assert.match(done.stderr, /out\.html: cannot write: File too large/);
    assertUntouched(cwd);
  }
});

test("a full disk under standard output is too", { skip: !existsSync("/dev/full") }, () => {
  const done = runAfter("exec >/dev/full", ["top", "capture"], { cwd: prepared(10) });
  assert.equal(done.status, 2);
  assert.match(done.stderr, /standard output: cannot write: No space left/);
});

async function ending(child) {
  let stderr = "";
  child.stderr.on("data", (text) => (stderr += text));
  const [status, signal] = await once(child, "close");
  return { status, signal, stderr };
}

test("a closed pipe is no failure", async () => {
  const child = spawn(release, ["fold", "capture"], { cwd: prepared(60_000) });
  child.stdout.once("data", () => child.stdout.destroy());
  assert.deepEqual(await ending(child), { status: 0, signal: null, stderr: "" });
});

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  test(`${signal} while writing removes the unfinished file`, async () => {
    const busy = stacks(40_000);
    // The command may finish before the signal arrives; that proves nothing, so try again.
    for (let attempt = 0; attempt < 20; attempt++) {
      const cwd = folder({ capture: busy, "out.html": "earlier" });
      const watcher = watch(cwd, () => child.kill(signal));
      const child = spawn(release, REPORT, { cwd });
      const ended = await ending(child);
      watcher.close();
      if (readFileSync(join(cwd, "out.html"), "utf8").endsWith("</html>\n")) continue;
      assert.deepEqual(ended, { status: null, signal, stderr: "" });
      return assertUntouched(cwd);
    }
    assert.fail("the signal never arrived in time");
  });
}

test("an output never replaces an input, under any name", () => {
  const files = {
    "prof/cpu.svg": "main;a 1\n",
    "prof/evidence.ini": "[run]\nbuild = production\n",
    "picture.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>',
    "notes.md": "[](prof/#samples) ![](picture.svg)\n",
  };
  const cwd = folder(files);
  symlinkSync("prof/cpu.svg", join(cwd, "soft.svg"));
  symlinkSync("prof/evidence.ini", join(cwd, "settings.html"));
  linkSync(join(cwd, "prof/cpu.svg"), join(cwd, "hard.svg"));
  for (const line of [
    "report prof -o prof/cpu.svg",
    "report prof -o prof/evidence.ini",
    "report prof -o settings.html",
    "report notes.md -o notes.md",
    "report notes.md -o picture.svg",
    "report notes.md -o prof/cpu.svg",
    "svg prof/cpu.svg -o soft.svg",
    "fold soft.svg -o prof/../prof/cpu.svg",
    "convert prof --to pprof -o hard.svg",
    "diff prof prof -o hard.svg",
    "draft prof -o soft.svg",
  ])
    refused(line.split(" "), /is an input|exists/, { cwd });
  const redirected = runAfter("exec <hard.svg", ["fold", "-o", "hard.svg"], { cwd });
  assert.match(redirected.stderr, /is an input/);
  for (const [path, text] of Object.entries(files))
    assert.equal(readFileSync(join(cwd, path), "utf8"), text);
});
