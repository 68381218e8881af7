// node seeds.mjs CORPUS [FOLDER...]
// Sorts the fixtures, the samples and any further captures into CORPUS/TARGET/, cut to a size that
// runs quickly.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gunzipSync, gzipSync, inflateSync } from "node:zlib";
import { tar, zip } from "../support/archives.mjs";
import { fixture, folder, ok, root, run, sample } from "../support/cli.mjs";

const [corpus, ...more] = process.argv.slice(2);
const SMALL = 6000;
const LARGEST = 160_000;

/** Dialects, and the format that reads them. */
const TARGET_OF = [
  [/^pgss/, "pgss"],
  [/-explain$/, "postgres-explain"],
  [/^postgres/, "postgres-log"],
  [/^k6-(handle|machine)/, "k6-summary-export"],
  [/^mariadb/, "mysql-slow-log"],
  [/^oha-text/, "hey-text"],
  [/-anon$/, "pt-query-digest-json"],
];

function add(target, bytes) {
  if (bytes.length > LARGEST) return;
  mkdirSync(join(corpus, target), { recursive: true });
  writeFileSync(join(corpus, target, createHash("sha1").update(bytes).digest("hex")), bytes);
}

/** Keeps a few items of each JSON list. A trace's root is the last of its spans to end. */
function cut(key, value) {
  if (!Array.isArray(value)) return value;
  if (key === "spans") return value.slice(-8);
  return value.slice(0, value[0]?.spans || value[0]?.scopeSpans ? 2 : 12);
}

/** JSON with its lists cut short, or the first and last lines of other text. */
function shrunk(bytes, target) {
  if (bytes.length <= SMALL || bytes.includes(0)) return bytes;
  const events = bytes.toString().match(/<event type="jdk.(Exec|JVM|Garbage).*?<\/event>/gs);
  if (events) {
    const kinds = new Map(events.map((event) => [event.slice(0, 24), event.replace(/\n */g, "")]));
    return Buffer.from(
      `${bytes.subarray(0, bytes.indexOf("<event "))}${[...kinds.values()].join("")}</events></recording>`,
    );
  }
  const head = bytes.subarray(0, bytes.lastIndexOf("\n", SMALL) + 1);
  // Its last lines use names that the lines between define.
  if (target === "callgrind") return head.subarray(0, head.lastIndexOf("\nfn=") + 1);
  try {
    const text = bytes.toString();
    // An OTLP file has a document on each line.
    const document = target === "otlp-json" ? text.split("\n")[0] : text;
    return Buffer.from(JSON.stringify(JSON.parse(document, cut)));
  } catch {
    return Buffer.concat([head, bytes.subarray(bytes.indexOf("\n", bytes.length - 400) + 1)]);
  }
}

/** The sections of a page's data, and then those of its attached files. */
function sectionsOf(page) {
  const elements = [...page.matchAll(/id="flamecite-(?:data|originals)"[^>]*>([^<]*)</g)];
  return Buffer.concat(elements.map(([, base64]) => inflateSync(Buffer.from(base64, "base64"))));
}

function addReport(page) {
  const block = sectionsOf(page);
  if (block.length > 2 * SMALL) return;
  add("data-block", block);
  add("report", Buffer.from(page.replace(/<(script|style)( type="module")?>.*?<\/\1>/gs, "")));
}

const seen = new Map();

function addCapture(path) {
  const stored = readFileSync(path);
  const inspected = run(["inspect", path, "--json"]);
  if (inspected.status !== 0) return add("detect", stored.subarray(0, 2000));
  const [{ format }] = JSON.parse(inspected.stdout).artifacts;
  const target = TARGET_OF.find(([dialect]) => dialect.test(format))?.[1] ?? format;
  const bytes = stored[0] === 0x1f ? gunzipSync(stored, { finishFlush: 2 }) : stored;
  const small = shrunk(bytes, target);
  add(target, small);
  // Cutting may spoil a capture, and each target needs one that it accepts.
  const isSpoilt = () => run(["inspect", "-"], { input: small }).status !== 0;
  if (bytes.length < 5 * SMALL || (!seen.has(target) && isSpoilt())) add(target, bytes);
  seen.set(target, (seen.get(target) ?? 0) + 1);
  if (seen.get(target) > 3) return;
  const head = small.subarray(0, SMALL);
  add(
    "detect",
    [head, gzipSync(head), Buffer.from(`\uFEFF${head}`, "utf16le")][seen.get(target) - 1],
  );
  const prefix = ["2026-03-02T10:15:00.017Z ", "k6-1  | ", "> "][seen.get(target) - 1];
  const logged = Buffer.from(head.toString().replace(/^/gm, prefix));
  add("detect", logged);
  const files = { "evidence.ini": "cache = warm\n", "a/b": Buffer.concat([head, head]), logged };
  add("archive", [tar(files), zip(files), tar({ "in.zip": zip(files) })][seen.get(target) - 1]);
  const report = run(["report", path, "-o", "-"]);
  if (report.status === 0) addReport(report.stdout);
}

for (const top of [fixture(""), sample(""), ...more]) {
  for (const name of readdirSync(top, { recursive: true }).sort()) {
    const path = join(top, name);
    if (!statSync(path).isFile() || statSync(path).size > 10 * LARGEST) continue;
    if (basename(path).endsWith(".ini")) add("evidence-ini", readFileSync(path));
    else if (path.endsWith(".md")) add("write-up", readFileSync(path));
    else if (path.endsWith(".map")) add("source-map", readFileSync(path));
    else if (path.endsWith(".map.gz")) add("source-map", gunzipSync(readFileSync(path)));
    else addCapture(path);
  }
}

const notes = readFileSync(sample("orders/notes.md"), "utf8");
for (const paragraph of notes.split("\n\n")) add("write-up", Buffer.from(paragraph));
const cwd = folder({
  "notes.md":
    '[3 ms](k6.json#p95), [75%](cpu#self "a")\n\n![](cpu#flame)\n\n[](sql#calls "orders")',
  "k6.json": readFileSync(sample("orders/before/run-1/k6.json")),
  sql: readFileSync(sample("orders/before/run-1/queries.csv")),
  cpu: "main;a 300\nmain;b 100\n",
});
addReport(ok(["report", "notes.md", "--draft", "-o", "-"], { cwd }));

const picture = "<svg/>";
const ticket = folder({
  "docs/notes.md": '[75%](../run/cpu#self "a") ![](a.svg) ![](../shots/b.svg) ![](.c/d.svg)',
  "docs/a.svg": picture,
  "docs/.c/d.svg": picture,
  "shots/b.svg": `${picture}\n`,
  "run/cpu": "main;a 300\nmain;b 100\n",
  "run/evidence.ini": "cache = warm\n",
});
for (const words of [
  "docs/notes.md --root .",
  "docs/notes.md --root . --attach --hide ^b",
  "run --attach",
])
  add("extract", sectionsOf(ok(["report", ...words.split(" "), "-o", "-"], { cwd: ticket })));

const regressions = join(root, "tests/fuzz/regressions");
for (const target of readdirSync(regressions))
  for (const name of readdirSync(join(regressions, target)))
    add(target, readFileSync(join(regressions, target, name)));
