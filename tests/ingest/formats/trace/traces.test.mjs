// OpenTelemetry's Node SDK recorded shop.otlp.json from two services: eight requests for an order,
// each with 14 database calls, and four checkouts. shop.jaeger.json holds the same spans.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import {
  artifact,
  assertNear,
  caveatCodes,
  file,
  fixture,
  folded,
  folder,
  json,
  ok,
  refused,
} from "../../../support/cli.mjs";

const recorded = gunzipSync(readFileSync(fixture("traces/shop.otlp.json.gz"))).toString();

/** One line of OTLP for each span of [name, parent, from, to, more], with times in milliseconds. */
const otlp = (spans, traceId = "a1") =>
  spans
    .map(([name, parentSpanId, from, to, { service = "s", ...more } = {}]) => {
      const [startTimeUnixNano, endTimeUnixNano] = [from, to].map((ms) => `${1e9 + ms * 1e6}`);
      const span = {
        traceId,
        spanId: name,
        parentSpanId,
        name,
        startTimeUnixNano,
        endTimeUnixNano,
      };
      const resource = { attributes: [{ key: "service.name", value: { stringValue: service } }] };
      const scopeSpans = [{ spans: [{ ...span, ...more }] }];
      return `${JSON.stringify({ resourceSpans: [{ scopeSpans, resource }] })}\n`;
    })
    .join("");

/** The folded milliseconds, without the default service's name. */
const path = (spans) =>
  Object.fromEntries(
    Object.entries(folded(file(otlp(spans)))).map(([stack, ns]) => [
      stack.replaceAll("s: ", ""),
      ns / 1e6,
    ]),
  );

test("both formats give the root spans' time, endpoints and statements", () => {
  const roots = recorded
    .trim()
    .split("\n")
    .flatMap((line) => JSON.parse(line).resourceSpans[0].scopeSpans.flatMap(({ spans }) => spans))
    .filter((span) => !span.parentSpanId);
  const total = roots.reduce(
    (sum, span) => sum + Number(BigInt(span.endTimeUnixNano) - BigInt(span.startTimeUnixNano)),
    0,
  );
  for (const format of ["otlp", "jaeger"]) {
    const read = artifact(fixture(`traces/shop.${format}.json.gz`), "--no-redact");
    assertNear(read.metrics[0].total, total, 12_000);
    assert.deepEqual(
      read.endpoints.map(({ name, requests }) => [name, requests]),
      [
        ["GET /orders/{id}", 8],
        ["POST /checkout", 4],
      ],
    );
    assert.deepEqual(
      Object.fromEntries(read.statements.map(({ query, calls }) => [query, calls])),
      {
        "SELECT * FROM items WHERE id = ?": 96,
        'SELECT * FROM "orders" WHERE email = ? AND id = ?': 8,
        "redis GET": 8,
      },
    );
    assert.deepEqual(caveatCodes(read), ["sampled-traces"]);
    assert.doesNotMatch(JSON.stringify(read), /hunter2|alice|ann@/);
  }
});

test("parallel calls count once, and time that no child covers is uninstrumented", () => {
  const spans = [
    ["root", "", 0, 100],
    ["first", "root", 10, 30],
    ["slow", "root", 30, 90],
    ["beside", "root", 20, 60],
    ["query", "slow", 40, 70],
  ];
  assert.deepEqual(path(spans), {
    "root;[uninstrumented]": 20,
    "root;first": 20,
    "root;slow;[uninstrumented]": 30,
    "root;slow;query": 30,
  });
});

test("an overlapped call covers its part, and work that nothing awaits covers none", () => {
  const spans = [
    ["root", "", 0, 100],
    ["early", "root", 0, 60],
    ["late", "root", 40, 80],
    ["email", "root", 85, 500],
    ["job", "root", 80, 100, { kind: "SPAN_KIND_CONSUMER" }],
  ];
  assert.deepEqual(path(spans), { "root;early": 40, "root;late": 40, "root;[uninstrumented]": 20 });
});

test("a service whose clock is off is moved into its caller, with all below it", () => {
  const spans = [
    ["call", "", 0, 100],
    ["serve", "call", 5000, 5080, { service: "far", kind: 2 }],
    ["work", "serve", 5000, 5080, { service: "far" }],
  ];
  assert.deepEqual(path(spans), { "call;[uninstrumented]": 20, "call;far: serve;far: work": 80 });
});

test("missing parents, cycles and a cut are reported, and no request is an error", () => {
  const text = otlp([
    ["serve", "gone", 0, 10, { kind: 2 }],
    ["a", "b", 0, 5],
    ["b", "a", 0, 5],
  ]);
  const read = artifact(file(text + text.slice(0, 90)));
  assert.equal(read.requests, 1);
  for (const code of ["partial-traces", "skipped-records", "truncated-file"])
    assert.ok(caveatCodes(read).includes(code), code);
  refused(["inspect", file(otlp([["a", "a", 0, 5]]))], /no span that starts a request/);
});

test("traces are cited, shown and verified", () => {
  const cwd = folder({
    "t.json": recorded,
    "n.md":
      'Of [8](t.json#requests "orders") orders, items take [8](t.json#per-request "items") calls.\n',
  });
  ok(["report", "n.md", "-o", "r.html"], { cwd });
  assert.match(readFileSync(`${cwd}/r.html`, "utf8"), /Traced endpoints/);
  ok(["verify", "r.html", "--against", "."], { cwd });
});

test("without load results, traced endpoints give the verdict", () => {
  const side = (ms) =>
    folder(
      Object.fromEntries([0, 1, 2].map((i) => [`run-${i}/t.json`, otlp([["pay", "", 0, ms + i]])])),
    );
  const { verdict, subjects } = json(["diff", side(100), side(300)]);
  assert.deepEqual(
    [verdict, subjects[0].name, subjects[0].after.median],
    ["REGRESSION", "pay", 301],
  );
});

test("a span that is named by its statement loses the literals, with no attribute to say so", () => {
  const name = "SELECT a FROM t WHERE k = 'hunter2'";
  const text = otlp([
    ["root", "", 0, 10],
    ["b", "root", 0, 10, { name }],
  ]);
  assert.deepEqual(folded(file(text)), { "s: root;s: SELECT": 10e6 });
});

test("a link to another trace is no parent, and a DELETE request is no statement", () => {
  const span = (traceID, operationName, more) => ({
    traceID,
    spanID: "1",
    operationName,
    startTime: 1e6,
    duration: 5000,
    ...more,
  });
  const spans = [
    span("a", "DELETE /orders/7?force=1", { tags: [{ key: "http.method", value: "DELETE" }] }),
    span("b", "refund", { references: [{ refType: "FOLLOWS_FROM", traceID: "a", spanID: "9" }] }),
  ];
  const read = artifact(file(JSON.stringify({ data: [{ spans }] })));
  assert.deepEqual(read.endpoints.map(({ name }) => name).sort(), [
    "DELETE /orders/{id}",
    "refund",
  ]);
  assert.deepEqual(caveatCodes(read), ["sampled-traces"]);
});
