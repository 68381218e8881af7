import assert from "node:assert/strict";
import { test } from "node:test";
import { caveatCodes, file, refused } from "../../../support/cli.mjs";
import { caveatText, figures, fixtureText, inspected } from "../../../support/statements.mjs";

const entry = (seconds, text, extra = "") => `# Time: 2024-05-01T10:00:00.000000Z
# User@Host: app[app] @ localhost []  Id:     8
# Query_time: ${seconds}  Lock_time: 0.000001 Rows_sent: 1  Rows_examined: 1
${extra}SET timestamp=1714557600;
${text};
`;

test("entries are summed by shape, across plans, comments and a second banner", () => {
  const found = inspected(fixtureText("mysql-slow-log/mariadb.log"));
  assert.equal(found.format, "mariadb-slow-log");
  // pt-query-digest gives the first four for the same log.
  assert.deepEqual(figures(found), [
    [1, 50.221],
    [2, 0.605],
    [1, 0.501],
    [2, 0.317],
    [1, 0.04],
  ]);
  assert.equal(
    found.statements[2].query,
    "UPDATE orders SET note = 'first;\n# Time: to pay' WHERE id < 3",
  );
  assert.deepEqual(found.caveats, []);
});

test("the session's database is no statement, but a client's own command is", () => {
  const found = inspected(
    entry(0.003, "SELECT 1", "use shop;\n") +
      entry(0.002, "use shop") +
      entry(0.0001, "# administrator command: Quit"),
  );
  assert.equal(found.format, "mysql-slow-log");
  assert.deepEqual(
    found.statements.map((s) => s.query),
    ["SELECT 1", "use shop", "administrator command: Quit"],
  );
});

test("a threshold and a rate limit are pointed out", () => {
  assert.match(caveatText(inspected(entry(0.25, "SELECT 1"))), /250 ms.*long_query_time = 0/);
  const sampled = entry(
    0.0001,
    "SELECT 1",
    "# Log_slow_rate_type: query  Log_slow_rate_limit: 100\n",
  );
  assert.match(caveatText(inspected(sampled)), /one in 100/);
});

test("an entry that is cut off or has no time is left out and counted", () => {
  const found = inspected(
    entry(0.0001, "SELECT 1") + entry("-1", "SELECT 2") + entry(5, "SELECT abc").slice(0, -4),
  );
  assert.deepEqual(figures(found), [[1, 0.1]]);
  assert.deepEqual(caveatCodes(found), ["truncated-file", "skipped-records"]);
});

test("a prompt below the log is not part of the last statement", () => {
  assert.deepEqual(figures(inspected(`${entry(1, "SELECT 1").repeat(2)}me@db:~$ `)), [[2, 2000]]);
});

test("the general log, which has the same banner, is not taken for a slow log", () => {
  const banner = fixtureText("mysql-slow-log/mariadb.log").split("# Time")[0];
  assert.deepEqual(inspected(banner).statements, []);
  refused(["inspect", file(`${banner}240501 10:00:00\t 8 Query\tSELECT a FROM t\n`)], /format/);
});

test("the rows of a write are unknown without Rows_affected, even behind a comment", () => {
  const found = inspected(
    entry(2, "/* app */ UPDATE t SET a = 1") + entry(1, "/* app */ SELECT 1"),
  );
  assert.deepEqual(
    found.statements.map(({ rows }) => rows),
    [null, 1],
  );
});
