import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { artifact, file, folded, folder, json, ok, refused } from "../../support/cli.mjs";

const paths = (list) => list.map((entry) => entry.path);

test("a folder is read in natural order, and what is no capture is listed", () => {
  const cwd = folder({
    "prof/run-10/cpu": "a;b 1\n",
    "prof/run-2/cpu": "a;b 20\n",
    "prof/todo.txt": "Ask about the cache.\n",
    "prof/.git/index": "a;b 300\n",
  });
  symlinkSync("..", join(cwd, "prof/run-2/up"));
  const found = json(["inspect", "./prof//"], { cwd });
  assert.deepEqual(paths(found.artifacts), ["prof/run-2/cpu", "prof/run-10/cpu"]);
  assert.deepEqual(paths(found.ignored).sort(), ["prof/run-2/up", "prof/todo.txt"]);
});

test("a file named twice, or copied, counts once", () => {
  const top = folder({ one: "a;b 5\n", copy: "a;b 5\n", other: "a;b 7\n" });
  assert.deepEqual(folded(top, join(top, "one")), { "a;b": 12 });
});

test("a damaged capture in a folder is an error, and so is a folder with no capture", () => {
  const cut = gzipSync("a;b 1\n".repeat(9)).subarray(0, 12);
  refused(["top", folder({ good: "a;b 1\n", "bad.gz": cut })], /bad\.gz: .*cut off/);
  refused(["top", folder({ "todo.txt": "nothing\n" })], /ignored .*todo\.txt[^]*holds no capture/);
  refused(["top", "no-such-file"], /no-such-file: cannot open/);
});

test("a pipe is read with - or with no input, compressed or not", () => {
  assert.equal(ok(["fold", "-"], { input: gzipSync("a;b 3\n") }), "a;b 3\n");
  assert.equal(ok(["fold"], { input: "a;b 3\n" }), "a;b 3\n");
  refused(["fold"], /empty/, { input: "" });
});

test("the hash is of the stored bytes", () => {
  const stored = gzipSync("a;b 3\r\n");
  assert.equal(artifact(file(stored)).sha256, createHash("sha256").update(stored).digest("hex"));
});

test("a folder of reports is refused with the command that reads it", () => {
  const cwd = folder({ "cpu.folded": "main;work 9\n", "history/notes.txt": "nothing\n" });
  ok(["report", "cpu.folded", "-o", "history/monday.html"], { cwd });
  for (const command of ["summary", "report", "top"])
    refused([command, "history"], /history: .*only by "flamecite trend".*name a report/, { cwd });
});
