// The three `endpoints.*` files are forms of one run of k6 1.2, so its summary checks its points.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { artifact, assertNear, caveatCodes, file, fixture, ok } from "../../../support/cli.mjs";
import { k6Points } from "../../../support/endpoints.mjs";

const { metrics } = JSON.parse(readFileSync(fixture("k6/endpoints.export.json"), "utf8"));
const row = (list, name) => list.find((each) => each.name === name);
const names = (list) => list.map(({ name }) => name).sort();

test("every form of a k6 result gives its endpoints, slices and checks", () => {
  for (const [form, orders, margin] of [
    ["export.json", "/orders/{id}", 1e-6],
    ["txt", "/orders/{id}", 0.011],
    ["ndjson.gz", "GET /orders/{id}", 1e-6],
  ]) {
    const { endpoints, slices, checks } = artifact(fixture(`k6/endpoints.${form}`));
    const checkout = row(endpoints, "checkout");
    assert.deepEqual([checkout.requests, checkout.errors], [9, 2]);
    const p95 = (tags) =>
      Object.entries(metrics).find(([key]) => key.match(`^http_req_duration.*${tags}`))[1]["p(95)"];
    assertNear(checkout.latency_ms.p95, p95("checkout"), margin);
    assertNear(row(endpoints, orders).latency_ms.p95, p95("orders"), margin);
    assertNear(row(slices, "tier:db").latency_ms.p95, p95("tier"), margin);
    assert.equal(row(endpoints, "unused"), undefined);
    assert.deepEqual(checks, {
      passed: 152,
      failed: 8,
      failing: [{ name: "has results", failed: 8 }],
    });
  }
});

test("scenarios and groups are slices, and a tag that no threshold names is not kept", () => {
  const points = fixture("k6/endpoints.ndjson.gz");
  const all = ["group:account", "scenario:browse", "scenario:buy", "tier:db"];
  assert.deepEqual(names(artifact(points).slices), all);
  assert.doesNotMatch(ok(["inspect", points, "--json", "--no-redact"]), /hunter2|alice|shoes/);
  const { slices } = artifact(fixture("k6/endpoints.txt"));
  assert.equal(row(slices, "scenario:browse,group:account").requests, 80);
});

test("ids in a path are folded, words are not, and hosts and queries are dropped", () => {
  const templates = {
    "/orders/17/items/3?token=abc": "/orders/{id}/items/{id}",
    "/u/3f2b8c1e-9a4d-4c6b-8e2f-1a2b3c4d5e6f": "/u/{id}",
    "/blob/deadbeef01.json": "/blob/{id}.json",
    "/people/ann@example.com/": "/people/{id}/",
    "/sku/SKU-7;jsessionid=abc": "/sku/{id}",
    "/reset/qWErTyUiOpAsDfGhJk": "/reset/{id}",
    "/v2/oauth2/sha256/recommendations-for-you": "/v2/oauth2/sha256/recommendations-for-you",
    "?q=1": "/",
  };
  const requests = Object.keys(templates).map((path) => [`http://ann:pw@shop.test${path}`, 1]);
  const wanted = Object.values(templates).map((path) => `GET ${path}`);
  assert.deepEqual(names(artifact(file(k6Points(requests))).endpoints), wanted.sort());
});

test("endpoints past the budget share one row, and no request is lost", () => {
  const read = artifact(file(k6Points(Array.from({ length: 260 }, (_, i) => [`page ${i}`, i]))));
  assert.equal(read.endpoints.length, 251);
  assert.equal(row(read.endpoints, "(other endpoints)").requests, 10);
  assert.ok(caveatCodes(read).includes("many-endpoints"));
});

test("a summary's sub-metrics that would share a name are left out, not mistaken for each other", () => {
  const trend = (ms) => ({ avg: ms, max: ms, "p(95)": ms });
  const read = artifact(
    file(
      JSON.stringify({
        metrics: {
          http_req_duration: trend(500),
          "http_req_duration{url:http://shop.test/orders/1}": trend(900),
          "http_req_duration{url:http://shop.test/orders/2}": trend(5),
          "http_req_duration{url:http://shop.test/cart/7}": trend(20),
          "http_req_duration{url:http://shop.test/cart/8}": trend(0),
          "http_reqs{name: http://shop.test/cart/7}": { count: 30 },
        },
      }),
    ),
  );
  assert.deepEqual(
    read.endpoints.map(({ name, requests, latency_ms }) => [name, requests, latency_ms.p95]),
    [["/cart/{id}", 30, 20]],
  );
  assert.ok(caveatCodes(read).includes("skipped-records"));
});
