import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { file, fixture, folder, json, ok, refused, sample } from "../../support/cli.mjs";
import { k6Points, k6Summary } from "../../support/histories.mjs";
import { perfText } from "../../support/perf.mjs";

const page = (...args) => ok(["report", ...args, "-o", "-"]);
const words = (html) =>
  html
    .replaceAll(/<[^>]*>/g, " ")
    .replaceAll(/\s+/g, " ")
    .trim();
const tables = (html) => html.match(/<table class="hot"[^]*?<\/table>/g);
const rows = (table) => table.match(/<tr [^]*?<\/tr>|<tfoot>.*/g).map(words);

const LIBC = "@/usr/lib/libc.so.6";
const PROFILE = file(
  perfText({
    [`main;serve;encode;memcpy${LIBC}`]: 40,
    "main;serve;encode": 10,
    "main;serve;query": 30,
    [`main;serve;query;memcpy${LIBC}`]: 5,
    "main;tick": 15,
  }),
);

test("hot functions come with their first own-code caller and the remainder", () => {
  const [bySelf] = tables(page(PROFILE));
  assert.deepEqual(rows(bySelf), [
    "memcpy libc.so.6 45.0% 45 µs 45.0% encode app",
    "query app 30.0% 30 µs 35.0% serve app",
    "tick app 15.0% 15 µs 15.0% main app",
    "encode app 10.0% 10 µs 50.0% serve app",
    "Unattributed remainder all other functions 0.0% 0 ms",
  ]);
});

test("the ranking by total skips frames that pass everything down", () => {
  const names = rows(tables(page(PROFILE))[1]).map((row) => row.split(" ")[0]);
  assert.deepEqual(names, ["serve", "encode", "memcpy", "query", "tick", "Unattributed"]);
});

test("--own says which code is one's own", () => {
  assert.match(rows(tables(page(PROFILE, "--own", "^serve$"))[0])[0], /^memcpy .* serve app$/);
});

test("a sandwich splits a function among its callers", () => {
  const callers = page(PROFILE).match(/aria-label="Callers">[^]*?\n<\/svg>/)[0];
  assert.match(callers, /width="88.8889%"[^>]*><title>encode\n40.0%/);
  assert.match(callers, /width="11.1111%"[^>]*><title>query\n5.0%/);
});

test("the page states the method and the hash, and forbids the network", () => {
  const html = page(fixture("perf/header-and-uneven-periods.txt"));
  assert.ok(html.includes("measured (sampling, 4 samples, perf@6.1.187)"));
  assert.ok(
    html.includes(
      json(["inspect", fixture("perf/header-and-uneven-periods.txt")]).artifacts[0].sha256,
    ),
  );
  assert.match(html, /Content-Security-Policy" content="default-src 'none'/);
});

test("a second run gives the same bytes, even with the first report among the inputs", () => {
  const cwd = folder({ cpu: "a;b 3\n" });
  const [first, second] = [1, 2].map(() => {
    ok(["report", "."], { cwd });
    return readFileSync(join(cwd, "report.html"), "utf8");
  });
  assert.ok(first === second);
});

test("a report is an input that gives what its captures gave", () => {
  const original = sample("orders/before");
  const html = page(original);
  const saved = file(html);
  assert.ok(page(saved) === html);
  for (const flags of [[], ["--since", "2s", "--until", "3s"]])
    assert.deepEqual(json(["top", saved, ...flags]), json(["top", original, ...flags]));
  assert.deepEqual(json(["inspect", saved]), json(["inspect", original]));
});

test("a damaged or newer report is refused with the cause", () => {
  const html = page(PROFILE);
  const start = html.indexOf('data-version="1">') + 17;
  refused(["top", file(html.slice(0, start + 40))], /missing or cut off/);
  refused(["top", file(html.slice(0, start + 40) + html.slice(start + 48))], /damaged/);
  refused(["top", file(html.replace('data-version="1"', 'data-version="99"'))], /newer flamecite/);
});

test("a profile of a thousand samples makes a page under 250 KB", () => {
  const out = join(folder(), "report.html");
  const parts = ["cpp-header", "cpp-threads-pid", "cpp-dwarf-inline-srcline", "node-basic-prof"];
  const inputs = parts.map((name) => fixture(`perf/${name}.txt.gz`));
  assert.equal(json(["top", ...inputs]).metric.samples, 257 + 274 + 288 + 193);
  ok(["report", ...inputs, "-o", out]);
  assert.ok(statSync(out).size < 250_000, `${statSync(out).size} bytes`);
});

test("markup in a name stays text", () => {
  const html = page(file("main;</script><img/onerror=alert(1)> 5\n"));
  assert.ok(!html.includes("<img/"));
  assert.ok(html.includes("&lt;/script&gt;&lt;img/onerror=alert(1)&gt;"));
});

test("a long name loses its template arguments before its end", () => {
  const string = "std::basic_string<char, std::char_traits<char>, std::allocator<char> >";
  const html = page(file(`main;Table<${string}>::operator<< 9\nmain;Box<std::string>::get 1\n`));
  assert.match(html, /"answer"><code><span title="[^"]*">Table&lt;…&gt;::operator&lt;&lt;</);
  assert.match(html, /href="#sandwich\.2">Box&lt;std::string&gt;::get</);
});

test("Go's standard library is never taken for own code", () => {
  const callers = page(fixture("pprof/go-cpu.pb.gz")).match(/(?<=<td class="caller">)[^<]+/g);
  assert.deepEqual(
    callers.filter((name) => !name.startsWith("main.")),
    [],
  );
});

test("a trend that leads a report leaves its files' caveats to the summary", () => {
  const run = folder({
    "k6.json": k6Points(30, (second) => ({ rate: 20, ms: second === 15 ? 900 : 10 })),
    "cpu.folded": "main;work 900\nmain;torn",
  });
  const markdown = join(folder(), "report.md");
  ok(["report", run, "-o", markdown]);
  const [caveat] = json(["inspect", join(run, "cpu.folded")]).artifacts[0].caveats;
  const text = readFileSync(markdown, "utf8");
  assert.match(text, /stalled/);
  assert.equal(text.split(caveat.code).length, 2, text);
});

test("of many percentiles the usual ones come first, and none is lost", () => {
  const percents = Array.from({ length: 24 }, (_, i) => 76 + i);
  const latency = Object.fromEntries(percents.map((percent) => [`p(${percent})`, percent]));
  const summary = JSON.parse(k6Summary({ p95: 95 }));
  Object.assign(summary.metrics.http_req_duration, latency);
  const [first, rest] = page(file(JSON.stringify(summary)))
    .match(/<thead>.*?<\/thead>/g)
    .map(words);
  assert.equal(first, "Run Min p50 p90 p95 p99 Max Mean");
  const unusual = percents.filter((percent) => ![90, 95, 99].includes(percent));
  assert.equal(rest, `Run p${unusual.join(" p")}`);
});
