import assert from "node:assert/strict";
import { test } from "node:test";
import { file } from "../../../support/cli.mjs";
import { jfrChunk, jfrStack, jfrString } from "../../../support/jfr.mjs";
import { totals } from "../../../support/profiles.mjs";

const TYPES = [
  { id: 2, name: "long" },
  ...jfrStack.types,
  { id: 4, name: "jdk.ExecutionSample", fields: [jfrStack.field] },
  { id: 5, name: "jdk.NativeMethodSample" },
  {
    id: 6,
    name: "jdk.ActiveSetting",
    fields: [
      { name: "id", class: 2 },
      { name: "name", class: 90 },
      { name: "value", class: 90 },
    ],
  },
];

/** Two samples of Java code, taken at `period`. */
function chunk(period) {
  const setting = (type, value) => [6, type, jfrString("period"), jfrString(value)];
  const sample = [4, jfrStack.value];
  return jfrChunk(TYPES, [], [setting(4, period), setting(5, "20 ms"), sample, sample]);
}

test("samples of several periods are not all weighed by the last", () => {
  const weights = (...periods) =>
    Object.values(totals(file(Buffer.concat(periods.map(chunk))))).map(([total]) => total);
  assert.deepEqual(weights("10 ms", "10 ms"), [4, 40e6]);
  assert.deepEqual(weights("20 ms", "10 ms"), [4]);
});
