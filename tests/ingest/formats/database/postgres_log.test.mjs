import assert from "node:assert/strict";
import { test } from "node:test";
import { caveatCodes } from "../../../support/cli.mjs";
import { caveatText, figures, fixtureText, inspected } from "../../../support/statements.mjs";

// The logged durations, added by hand. pgbench ran the second statement five times, in 14 steps.
const SUMS = [
  [1, 50.38],
  [5, 2.958],
  [2, 1.545],
  [2, 0.719],
  [1, 0.289],
];
const stderr = fixtureText("postgres-log/stderr.log");

for (const name of ["stderr.log", "csvlog.csv", "jsonlog.json"]) {
  test(`parse, bind and execute are one call: ${name}`, () => {
    const found = inspected(fixtureText(`postgres-log/${name}`));
    assert.deepEqual(figures(found), SUMS);
    assert.equal(
      found.statements[3].query,
      "SELECT count(*)\n  FROM orders\n WHERE id IN (1, 2, 3)",
    );
    assert.deepEqual(found.caveats, []);
  });
}

test("the line prefix does not matter", () => {
  const prefix = /^2026.*?\] (postgres@postgres )?/gm;
  for (const text of [
    stderr.replace(prefix, ""),
    stderr.replace(prefix, "2024-05-01 10:00:00 UTC:10.0.0.1(5123):app@shop:[77]:"),
    stderr.replace(/^(?=.)/gm, "db-1  | "),
  ])
    assert.deepEqual(figures(inspected(text)), SUMS);
});

test("under log_statement, a duration belongs to its own session's statement", () => {
  const found = inspected(`[1] LOG:  statement: SELECT a
[2] LOG:  statement: SELECT b
[1] LOG:  duration: 7.000 ms
[2] LOG:  duration: 0.500 ms
`);
  assert.deepEqual(
    found.statements.map((s) => [s.query, s.total_ms]),
    [
      ["SELECT a", 7],
      ["SELECT b", 0.5],
    ],
  );
  assert.deepEqual(figures(inspected(fixtureText("postgres-log/log-statement.log"))), [
    [1, 50.335],
    [2, 1.583],
    [2, 1.207],
    [2, 0.864],
    [1, 0.446],
    [1, 0.246],
  ]);
});

test("a duration that cannot be tied to a statement is counted as skipped", () => {
  const found = inspected("LOG:  statement: SELECT a\nLOG:  duration: 7.000 ms\n");
  assert.deepEqual(found.statements, []);
  assert.ok(caveatCodes(found).includes("skipped-records"));
});

test("auto_explain does not count a statement twice, and a threshold is pointed out", () => {
  const found = inspected(`[1] LOG:  duration: 299.000 ms  plan:
\tQuery Text: SELECT a
[1] LOG:  duration: 300.000 ms  statement: SELECT a
`);
  assert.deepEqual(figures(found), [[1, 300]]);
  assert.match(caveatText(found), /log_min_duration_statement = 0/);
});

test("a record that is cut off is left out", () => {
  for (const name of ["csvlog.csv", "jsonlog.json"]) {
    const text = fixtureText(`postgres-log/${name}`);
    const found = inspected(text.slice(0, text.indexOf("pg_sleep")));
    assert.deepEqual(figures(found), SUMS.slice(2));
    assert.deepEqual(caveatCodes(found), ["truncated-file"]);
  }
});

test("a plan between a statement and its duration does not part them", () => {
  const found = inspected(`[1] LOG:  statement: SELECT a
[1] LOG:  duration: 0.400 ms  plan:
\tQuery Text: SELECT a
\tResult  (cost=0.00..0.01 rows=1 width=4)
[1] LOG:  duration: 0.900 ms
`);
  assert.deepEqual(figures(found), [[1, 0.9]]);
  assert.ok(!caveatCodes(found).includes("skipped-records"));
});
