// For the tests of load-result readers.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { artifact, file, fixture } from "./cli.mjs";

export const fixtureText = (path) => readFileSync(fixture(path), "utf8");

/** The text up to the end of the first `last`. */
export function cutAfter(text, last) {
  assert.ok(text.includes(last));
  return text.slice(0, text.indexOf(last) + last.length);
}

/** Asserts the fields in `want` of the result in `text`; `latency` is all that it may report. */
export function expectRun(text, want) {
  const result = artifact(file(text));
  const known = Object.entries(result.latency_ms ?? {}).filter(([, ms]) => ms !== null);
  const run = { ...result, latency: Object.fromEntries(known) };
  assert.deepEqual(Object.fromEntries(Object.keys(want).map((key) => [key, run[key]])), want);
  return run;
}
