import assert from "node:assert/strict";
import { test } from "node:test";
import { caveatCodes, file, refused } from "../../../support/cli.mjs";
import { caveatText, figures, fixtureText, inspected } from "../../../support/statements.mjs";

// One table, which psql 15 printed in each layout.
const TABLE = [
  [1, 50.125],
  [2, 0.394],
  [5, 0.181],
  [1, 0.133],
  [1, 0.046],
  [1, 0.026],
  [1, 0.01],
];

for (const layout of [
  "aligned.txt",
  "border-0.txt",
  "old-ascii.txt",
  "wrapped.txt",
  "unaligned.txt",
  "wide.csv",
  "expanded.txt",
  "unicode-expanded.txt",
  "unaligned-expanded.txt",
  "expanded.csv",
]) {
  test(`psql's layout does not change the statements: ${layout}`, () => {
    const found = inspected(fixtureText(`pgss/layout-${layout}`));
    assert.deepEqual(figures(found), TABLE);
    assert.match(
      found.statements[5].query,
      /^SELECT count\(\*\)\n *FROM orders\n *WHERE id IN \(\$1, \$2, \$3\)$/,
    );
    assert.deepEqual(found.caveats, []);
  });
}

test("bars and wide characters in a statement do not move its figures", () => {
  const aligned = inspected(fixtureText("pgss/orders.txt"));
  assert.deepEqual(figures(aligned), figures(inspected(fixtureText("pgss/orders.csv"))));
  assert.deepEqual(figures(aligned)[1], [10, 137.1]);
  assert.match(aligned.statements[1].query, /^SELECT id \|\| \$1 .*注文 \| <b>/);
});

test("rows that read alike are not merged, and hidden text is explained", () => {
  const found = inspected(fixtureText("pgss/no-privilege.txt"));
  assert.equal(found.statements.length, 14);
  assert.match(caveatText(found), /pg_read_all_stats/);
});

test("a spreadsheet's semicolons, decimal commas and grouped thousands are read", () => {
  const text =
    '\uFEFFcalls;total_exec_time;query\r\n1.200;1.080,5;"SELECT a; b"\r\n3;1,204;SELECT c\r\n';
  assert.deepEqual(figures(inspected(text)), [
    [1200, 1080.5],
    [3, 1.204],
  ]);
});

test("a comma that may mark decimals or thousands is refused", () => {
  refused(
    ["inspect", file('calls,total_time,query\n3,"1,204",SELECT c\n')],
    /:2: .*decimals or thousands/,
  );
});

test("a round number of rows suggests a LIMIT", () => {
  const table = (rows) => `calls,total_time,query\n${"1,2,SELECT a\n".repeat(rows)}`;
  assert.match(caveatText(inspected(table(20))), /Exactly 20 .* LIMIT/);
  assert.equal(caveatText(inspected(table(21))), "");
});

test("a row that the end of the file cuts is left out", () => {
  const found = inspected("query,calls,total_time\nSELECT a,1,2.5\nSELECT b,1");
  assert.deepEqual(figures(found), [[1, 2.5]]);
  assert.deepEqual(caveatCodes(found), ["truncated-file"]);
});

test("two tables in one file are refused", () => {
  for (const layout of ["aligned.txt", "wide.csv"])
    refused(["inspect", file(fixtureText(`pgss/layout-${layout}`).repeat(2))], /second table/);
});

test("a total that was divided but kept its name is pointed out", () => {
  const table = (total) =>
    `query,calls,total_time,mean_time\nSELECT a FROM t,100000,${total},1.5\n`;
  assert.match(caveatText(inspected(table(150)), "doubtful-times"), /150 ms, but .* 150 s/);
  assert.deepEqual(caveatCodes(inspected(table(149000))), []);
});

test("a nested statement is noticed however the client spells false", () => {
  for (const no of ["f", "false", "FALSE"]) {
    const found = inspected(`query,calls,total_exec_time,toplevel\nSELECT 1,2,3.5,${no}\n`);
    assert.deepEqual(caveatCodes(found), ["nested-statements"]);
  }
});
