import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pack, sectionsOf, withJson, withSections } from "../../support/block.mjs";
import { file, folder, ok, refused, run } from "../../support/cli.mjs";
import { CHART, FILES, NOTES, PROFILE } from "../../support/investigation.mjs";

const DATA = "flamecite-data.json";
const ORIGINALS = "flamecite-originals";

const report = (files, ...args) => run(["report", ...args, "-o", "-"], { cwd: folder(files) });
const plain = report(FILES, "notes.md").stdout;
const attached = report(FILES, "notes.md", "--attach");

const filesIn = (dir) =>
  readdirSync(dir, { recursive: true })
    .filter((name) => statSync(join(dir, name)).isFile())
    .sort();

/** Extracts into "out" in a new folder, which is then `cwd`. */
function extract(page) {
  const cwd = folder();
  const done = run(["extract", file(page), "-o", "out"], { cwd });
  assert.equal(done.status, 0, done.stderr);
  const read = (name) => readFileSync(join(cwd, "out", name), "utf8");
  return { ...done, cwd, read, names: filesIn(join(cwd, "out")) };
}

/** The attached page with its list of files changed, and the hash of that put right. */
function withIndex(change) {
  const sections = sectionsOf(attached.stdout, ORIGINALS);
  const index = JSON.parse(sections.index);
  change(index);
  sections.index = JSON.stringify(index);
  const sha256 = createHash("sha256").update(pack(sections)).digest("hex");
  const page = withSections(attached.stdout, sections, ORIGINALS);
  return withJson(page, "page", (about) => (about.attached.sha256 = sha256));
}

test("--attach warns on the terminal and in the page, and keeps the rest redacted", () => {
  assert.match(attached.stderr, /warning: the attached originals \(5 files, .*\) are not redacted/);
  assert.match(attached.stdout, /<main>\n<p[^>]*><strong>The attached originals are not redacted/);
  const data = Buffer.concat(Object.values(sectionsOf(attached.stdout)));
  assert.doesNotMatch(attached.stdout + data, /hunter2/);
  assert.doesNotMatch(plain, /flamecite-originals|not redacted/);
  assert.equal(report(FILES, "notes.md", "--attach").stdout, attached.stdout);
});

test("the originals come back byte for byte, and check passes on them", () => {
  const { cwd, names, read, stdout } = extract(attached.stdout.replaceAll("\n", "\r\n"));
  assert.deepEqual(names, [...Object.keys(FILES), DATA].sort());
  assert.deepEqual(
    stdout.trim().split("\n").sort(),
    names.map((name) => `out/${name}`),
  );
  for (const [name, content] of Object.entries(FILES)) assert.equal(read(name), String(content));
  assert.match(ok(["check", "out/notes.md"], { cwd }), /no errors; claims: 2 measured/);
  const verdict = ok(["verify", file(attached.stdout), "--against", "out"], { cwd });
  assert.match(verdict, /5 attached files intact; 2 captures read again/);
});

test("a write-up that needed --root, --set or --redact checks with the command that is printed", () => {
  const files = {
    "work/docs/notes.md": 'It is [25.1 ms](../../work/acme/#p95), [40%](../acme/#total "query").\n',
    "work/acme/cpu.folded": PROFILE,
    "work/acme/k6.json": FILES["run/k6.json"],
  };
  const flags = ["--root", ".", "--set", "model=open", "--set", "command=k6 run 'a b.js'"];
  const made = report(files, "work/docs/notes.md", ...flags, "--redact", "acme", "--attach");
  const { cwd, stderr } = extract(made.stdout);
  assert.equal(
    stderr.split("flamecite ")[1],
    "check out/work/docs/notes.md --root out --set model=open --set 'command=k6 run '\\''a b.js'\\'''\n",
  );
  ok(["check", "out/work/docs/notes.md", ...flags.with(1, "out")], { cwd });
});

test("without a write-up, paths are as the page shows them, and a pipe is named as left out", () => {
  const done = run(["report", "run", "-", "--attach", "-o", "-"], {
    cwd: folder(FILES),
    input: "piped;in 5\n",
  });
  assert.match(done.stderr, /warning: - is not attached: it was piped in/);
  const expected = ["evidence.ini", DATA, "run/cpu.folded", "run/k6.json"];
  assert.deepEqual(extract(done.stdout).names, expected);
});

test("without --attach, the write-up, its images and the data come back", () => {
  const { names, read, stderr } = extract(plain);
  assert.deepEqual(names, [DATA, "notes.md", "pictures/chart.svg"]);
  assert.deepEqual([read("notes.md"), read("pictures/chart.svg")], [NOTES, CHART]);
  assert.match(stderr, /were not attached/);

  const data = JSON.parse(read(DATA));
  const column = (name) => data.columns[name];
  const nameOf = (stack) =>
    data.names[column("function.name")[column("frame.function")[column("stack.frame")[stack - 1]]]];
  const pathOf = (stack) =>
    stack ? [...pathOf(stack - column("stack.up")[stack - 1]), nameOf(stack)] : [];
  const lines = column("sample.stack").map(
    (s, row) => `${pathOf(s).join(";")} ${column("sample.weight")[row]}`,
  );
  assert.deepEqual(lines.sort(), PROFILE.trim().split("\n").sort());
  const { http_req_duration: latency } = JSON.parse(FILES["run/k6.json"]).metrics;
  assert.equal(data.evidence.artifacts[1].load.max_ms, latency.max);
});

test("the data file is never taken for a capture", () => {
  const files = { "t.md": "It has [1,000 samples](./#samples).\n", "cpu.folded": PROFILE };
  const { cwd } = extract(report(files, "t.md", "--attach").stdout);
  ok(["check", "out/t.md"], { cwd });
});

test("an image above the write-up stays within the folder, and within reach", () => {
  const files = {
    "a/b/t.md": "![x](../../chart.svg) ![y](cpu.folded#flame)\n",
    "chart.svg": CHART,
  };
  const page = report({ ...files, "a/b/cpu.folded": PROFILE }, "a/b/t.md", "--root", ".").stdout;
  const { cwd, names } = extract(page);
  assert.deepEqual(names, ["chart.svg", DATA, "writeup/writeup/t.md"]);
  assert.deepEqual(readdirSync(cwd), ["out"]);
});

test("a path that leads outside the folder is refused before anything is written", () => {
  const cwd = folder();
  const paths = ["../escaped", "run/../../escaped", join(cwd, "escaped"), "", "run//x"];
  const pages = paths.flatMap((path) => [
    withIndex((index) => (index.files[2].path = path)),
    withJson(plain, "writeup", (about) => (about.name = path)),
  ]);
  for (const page of pages)
    refused(["extract", file(page), "-o", "out"], /leads outside its folder/, { cwd });
  const clash = withIndex((index) => (index.files[2].path = "notes.md/x"));
  refused(["extract", file(clash), "-o", "out"], /two different things called "notes.md"/, { cwd });
  assert.deepEqual(readdirSync(cwd), []);

  const absolute = withJson(plain, "writeup", ({ paths: cited }) => {
    cited.find(({ image }) => image).path = join(cwd, "escaped");
  });
  assert.match(extract(absolute).stderr, /by an absolute path/);
  assert.deepEqual(readdirSync(cwd), []);
});

test("a symbolic link in the folder is never followed", () => {
  for (const [link, target] of [
    ["run", ""],
    ["notes.md", "new.md"],
  ]) {
    const [dir, elsewhere] = [folder(), folder()];
    symlinkSync(join(elsewhere, target), join(dir, link));
    refused(["extract", file(attached.stdout), "-o", dir], /is a symbolic link/);
    assert.deepEqual([readdirSync(dir), readdirSync(elsewhere)], [[link], []]);
  }
});

test("nothing is overwritten, and extracting twice is harmless", () => {
  const path = file(attached.stdout);
  const dir = folder({ "run/k6.json": "mine" });
  refused(["extract", path, "-o", dir], /run\/k6.json: already exists/);
  assert.deepEqual(filesIn(dir), ["run/k6.json"]);
  assert.equal(readFileSync(join(dir, "run/k6.json"), "utf8"), "mine");

  const deep = join(folder(), "a/b");
  assert.equal(ok(["extract", path, "-o", deep]), ok(["extract", path, "-o", `${deep}/`]));
  refused(["extract", path], /needs a folder/);
  refused(["extract", path, "-o", path], /is not a folder/);
});

test("hidden files go only into a new or empty folder", () => {
  const page = withIndex((index) => (index.files[2].path = ".config/x"));
  const used = folder({ other: "" });
  refused(["extract", file(page), "-o", used], /is hidden/);
  assert.ok(!existsSync(join(used, ".config")));
  assert.ok(extract(page).names.includes(".config/x"));
});

test("attachments that were changed or removed fail verify and extract", () => {
  const sections = sectionsOf(attached.stdout, ORIGINALS);
  const hash = createHash("sha256").update(PROFILE).digest("hex");
  assert.equal(String(sections[hash]), PROFILE);
  const element = attached.stdout.match(/<script[^>]*flamecite-originals.*\n/)[0];
  const cases = [
    [withSections(attached.stdout, { ...sections, [hash]: "x 1\n" }, ORIGINALS), /are not those/],
    [attached.stdout.replace(element, ""), /are missing/],
  ];
  for (const [page, message] of cases) {
    const done = run(["verify", file(page)]);
    assert.equal(done.status, 1);
    assert.match(done.stdout, message);
    refused(["extract", file(page), "-o", folder()], message);
  }
  assert.equal(run(["verify", file(plain.replace("</body>", `${element}</body>`))]).status, 1);
});
