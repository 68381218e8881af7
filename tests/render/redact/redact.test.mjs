// Every planted secret holds "hush", so one search finds any that gets out.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync, inflateSync } from "node:zlib";
import {
  artifact,
  file,
  fixture,
  folder,
  json,
  ok,
  refused,
  run,
  sample,
} from "../../support/cli.mjs";
import { fixtureText } from "../../support/load.mjs";
import { pprof } from "../../support/profiles.mjs";

const SECRET = /hush/i;

function k6Summary() {
  const summary = JSON.parse(readFileSync(sample("orders/before/run-1/k6.json"), "utf8"));
  summary.setup_data = { token: "hush-setup" };
  summary.metrics["http_req_duration{url:http://shop/orders?api_key=hush-tag}"] = {
    ...summary.metrics.http_req_duration,
    thresholds: { "p(95)<1": true },
  };
  return JSON.stringify(summary);
}

const slowLog = (text) => `# Time: 2024-05-01T10:00:00.000000Z
# User@Host: hush-user[hush-user] @ localhost []  Id: 8
# Query_time: 0.000500  Lock_time: 0.000001 Rows_sent: 1  Rows_examined: 1
SET timestamp=1714557600;
${text};
`;

const PLANTED = {
  "prof/evidence.ini": `[run]
environment = staging at postgres://app:hush-url@db/shop
dataset = /home/hush-home/dump.sql
[k6.json]
command = k6 run -e TOKEN=hush-env --summary-export k6.json /Users/hush-mac/load.js
model = open
note = checked with curl -u ann:hush-basic -H 'Authorization: Bearer hush-bearer' -H "Cookie: a=hush"
[cpu.folded]
command = PGPASSWORD=hush-pg java -Ddb.password=hush-jvm -jar C:\\Users\\hush win\\app.jar
[slow.log]
command = mysql -uroot -phush-mysql shop
`,
  "prof/k6.json": k6Summary(),
  "prof/cpu.folded": `worker 7:"python app.py --token hush-arg";main (/home/hush-home/app.py:1);work (/home/hush-home/app.py:9) 300
worker 7:"python app.py --token hush-arg";main (/home/hush-home/app.py:1) 100
`,
  "prof/slow.log":
    slowLog(`SELECT id FROM users WHERE email = 'hush@example.com' /* user='hush' */`) +
    slowLog(`UPDATE users SET name = "it's \\"hush\\"" WHERE id = 7`),
  "prof/perf.data": "PERFILE2",
};

const WRITEUP = `# Orders

Seeded from /home/hush-home/dump.sql through https://ann:hush-prose@git.example/seed.

[75%](prof/cpu.folded#self "work") of the time is in one function, and
\`SELECT id FROM users WHERE email = 'hush@example.com'\` ran
[1](prof/slow.log#calls "email = 'hush@example.com'") time.

\`\`\`sh
PGPASSWORD=hush-block psql shop
\`\`\`
`;

/** A page's text, followed by every data block in it, inflated. */
function pageText(path) {
  const page = readFileSync(path, "latin1");
  const blocks = [...page.matchAll(/<script type="application\/octet-stream"[^>]*>([^<]*)</g)];
  assert.ok(blocks.length > 0);
  const inflated = blocks.map(([, text]) => inflateSync(Buffer.from(text, "base64")));
  return page.replace(/[\w+/=]{200,}/g, "") + Buffer.concat(inflated).toString("latin1");
}

function assertClean(text) {
  const at = text.search(SECRET);
  assert.equal(at, -1, text.slice(Math.max(0, at - 80), at + 80));
}

const cwd = folder({ ...PLANTED, "notes.md": WRITEUP });

for (const args of [
  ["inspect", "prof"],
  ["inspect", "prof", "--json"],
  ["top", "prof"],
  ["top", "prof", "--json"],
  ["svg", "prof"],
  ["draft", "prof"],
  ["diff", "prof", "prof", "--json"],
]) {
  test(`no secret reaches the output of ${args.join(" ")}`, () => {
    const done = run(args, { cwd });
    assert.equal(done.status, 0, done.stderr);
    assertClean(done.stdout + done.stderr);
  });
}

test("no secret reaches a report or its data, and citations still resolve", () => {
  ok(["report", "notes.md", "prof", "-o", "clean.html"], { cwd });
  const text = pageText(join(cwd, "clean.html"));
  assertClean(text);
  assert.match(text, /TOKEN=REDACTED --summary-export/);
  assert.match(text, /email = \?/);
});

test("no secret reaches any form of a comparison in which the secret rows change", () => {
  const changed = folder({
    ...PLANTED,
    "prof/evidence.ini": PLANTED["prof/evidence.ini"].replace("dump.sql", "other.sql"),
    "prof/cpu.folded": PLANTED["prof/cpu.folded"].replace(" 300", " 9000"),
    "prof/slow.log": PLANTED["prof/slow.log"].repeat(30),
  });
  const sides = ["diff", "prof", join(changed, "prof")];
  const printed = ["html", "md", "svg", "json"].map((kind) => {
    const terminal = ok([...sides, "-o", `diff.${kind}`], { cwd });
    const path = join(cwd, `diff.${kind}`);
    const text = kind === "html" ? pageText(path) : readFileSync(path, "utf8");
    assert.match(text, /USER|REDACTED/, kind);
    return terminal + text;
  });
  assertClean(printed.join(""));
});

test("no secret reaches a draft of a comparison, a check's messages or an extracted write-up", () => {
  const wrong = folder({
    ...PLANTED,
    "notes.md": WRITEUP.replace("[1]", "[7]") + '[1](prof/#calls "no")',
  });
  const checked = run(["check", "notes.md", "--json"], { cwd: wrong });
  assert.equal(checked.status, 1);
  ok(["report", "notes.md", "-o", "packed.html"], { cwd });
  const unpacked = join(folder(), "out");
  ok(["extract", "packed.html", "-o", unpacked], { cwd });
  const extracted = readdirSync(unpacked, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath ?? entry.path, entry.name), "utf8"));
  assert.match(extracted.join(""), /PGPASSWORD=REDACTED/);
  assertClean(checked.stdout + extracted + ok(["draft", "prof", "--before", "prof"], { cwd }));
});

const inflated = (path) => gunzipSync(readFileSync(fixture(path))).toString("latin1");
const withSecretUrls = (text) =>
  text.replace(/http:\/\/([\w.:/]+)/g, "http://ann:hush@$1?access_token=hush");
const withSecretLiterals = (text) => text.replace(/(WHERE) /g, "$1 pin = 'hush' AND ");

/** Where each tool itself puts secrets. */
const IN_CAPTURES = {
  "a JFR recording's arguments and environment": () =>
    Buffer.from(inflated("jfr/jdk17.jfr.gz").replaceAll("hunter2", "hush123"), "latin1"),
  "jfr print's": () => inflated("jfr-print/jdk17.json.gz").replaceAll("hunter2", "hush"),
  "perf's command line": () =>
    fixtureText("perf/header-and-uneven-periods.txt").replace(
      "-- ranker",
      "-- env API_KEY=hush /home/hush/ranker --password hush",
    ),
  "pprof's labels and comments": () =>
    pprof(
      ["cpu/nanoseconds"],
      [
        [
          "main",
          [5],
          [
            ["session_id", "hush1"],
            ["url", "/a?token=hush"],
          ],
        ],
      ],
      (string) => [[13, string("DB_PASSWORD=hush /home/hush/app")]],
    ),
  "a V8 profile's scripts": () =>
    fixtureText("cpuprofile/node.cpuprofile").replaceAll("file:///", "file:///home/hush/"),
  "wrk's URL": () => withSecretUrls(fixtureText("wrk/errors.txt")),
  "hey's errors": () => withSecretUrls(fixtureText("hey/errors.txt")),
  "autocannon's URL": () => withSecretUrls(fixtureText("autocannon/rate.json")),
  "k6's tags": () => withSecretUrls(fixtureText("k6/points.ndjson")),
  "k6's handleSummary": () =>
    JSON.stringify({ ...JSON.parse(fixtureText("k6/errors.handle.json")), setup_data: "hush" }),
  "PostgreSQL's statements and parameters": () =>
    withSecretLiterals(fixtureText("postgres-log/stderr.log")).replaceAll("$1 = '", "$1 = 'hush"),
  "pg_stat_statements' utility statements": () =>
    "calls,total_time,query\n1,1,ALTER ROLE a PASSWORD 'hush'\n1,1,DO $$ hush $$\n",
  "pt-query-digest's examples": () => withSecretLiterals(fixtureText("pt-query-digest/whole.json")),
};

for (const [place, make] of Object.entries(IN_CAPTURES)) {
  test(`no secret in ${place} reaches a report or its data`, () => {
    const capture = make();
    assert.match(capture.toString(), SECRET);
    const path = file(capture);
    ok(["report", path, "-o", `${path}.html`]);
    assertClean(pageText(`${path}.html`));
  });
}

test("--no-redact keeps the secrets, and reading that report removes them", () => {
  ok(["report", "prof", "--no-redact", "-o", "open.html"], { cwd });
  const text = pageText(join(cwd, "open.html"));
  for (const secret of ["hush-env", "hush-home", "hush-arg", "hush-jvm", "hush@example.com"])
    assert.ok(text.includes(secret), secret);
  assertClean(ok(["inspect", "open.html", "--json"], { cwd }));
});

test("a redacted report is not changed by being read again", () => {
  ok(["report", "prof", "-o", "once.html"], { cwd });
  const inspect = (...flags) => json(["inspect", "once.html", ...flags], { cwd }).artifacts;
  assert.deepEqual(inspect(), inspect("--no-redact"));
});

test("fold gives names as they are", () => {
  assert.match(ok(["fold", "prof/cpu.folded"], { cwd }), /hush-arg/);
});

test("functions that differ only in a secret stay apart, with their own weights", () => {
  const path = file("main;acme_a 5\nmain;acme_b 3\nmain;GET /x?token=a 2\nmain;GET /x?token=b 1\n");
  const { functions } = json(["top", path, "--redact", "acme_\\w+"]);
  assert.deepEqual(
    functions.filter((f) => f.self > 0).map((f) => [f.name, f.self]),
    [
      ["REDACTED", 5],
      ["REDACTED_2", 3],
      ["GET /x?token=REDACTED", 2],
      ["GET /x?token=REDACTED", 1],
    ],
  );
});

test("statements that differ only in a literal stay apart", () => {
  const path = file("calls,total_time,query\n2,5,SET a = 'x'\n1,3,SET a = 'y'\n");
  assert.deepEqual(
    artifact(path).statements.map((s) => [s.query, s.calls, s.total_ms]),
    [
      ["SET a = ?", 2, 5],
      ["SET a = ?", 1, 3],
    ],
  );
});

test("the values in a MongoDB operation are literals", () => {
  const command = { find: "users", filter: { email: "hush", pin: 1234 }, sort: { at: -1 } };
  const path = file(JSON.stringify({ op: "query", ns: "shop.users", command, millis: 0 }));
  assert.equal(
    artifact(path).statements[0].query,
    "find shop.users {filter: {email: ?, pin: ?}, sort: {at: -1}}",
  );
});

test("a pattern is not stored, and changes no figure", () => {
  ok(["report", "prof", "--redact", "stag(?:ing|hush)", "-o", "more.html"], { cwd });
  assert.doesNotMatch(pageText(join(cwd, "more.html")), /staging|hush/);
  const load = (...flags) =>
    json(["inspect", "prof/k6.json", "--set", "rate=200", ...flags], { cwd }).artifacts[0];
  const { model, target_rate, latency_ms } = load("--redact", "\\d+|open");
  assert.deepEqual([model, target_rate, latency_ms], ["open", 200, load().latency_ms]);
});

test("a pattern that is invalid or too costly is refused", () => {
  const path = file(`main;${"a".repeat(40)}! 1\n`);
  refused(["top", path, "--redact", "("], /--redact: bad pattern/);
  refused(["top", path, "--redact", "^(a+)+$"], /--redact: .*limit/);
});

test("a pattern changes neither the order of a trend nor a stated relation", () => {
  const cwd = folder({
    "a/evidence.ini": "order = 20250301\n",
    "a/cpu.folded": "main;x 300\n",
    "b/evidence.ini": "order = 20250101\n",
    "b/cpu.folded": "main;x 100\n",
    "c/evidence.ini": "order = 20250201\n",
    "c/cpu.folded": "main;x 200\n",
  });
  const { points } = json(["trend", ".", "--redact", "[0-9]{8}"], { cwd });
  assert.deepEqual(
    points.map(({ label }) => label),
    ["b", "c", "a"],
  );
  const stated = ["--set", "relation=parts", "--redact", "art"];
  assert.equal(json(["inspect", ".", ...stated], { cwd }).relations[0].relation, "parts");
});
