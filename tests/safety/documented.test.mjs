// docs/limits.md says what the program does.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { file, json, root } from "../support/cli.mjs";
import { LIMITS } from "../support/limits.mjs";

const page = readFileSync(join(root, "docs/limits.md"), "utf8");

test("the tables give every limit and budget of the header, with its value", () => {
  const SCALES = { KiB: 2 ** 10, MiB: 2 ** 20 };
  const rows = [...page.matchAll(/\| ([\d,]+) ?(KiB|MiB)? \| `([A-Z_]+)` \|/g)];
  const listed = rows.map(([, digits, unit, name]) => [
    name,
    Number(digits.replaceAll(",", "")) * (SCALES[unit] ?? 1),
  ]);
  assert.deepEqual(Object.fromEntries(listed), LIMITS);
});

test("each example of redaction becomes what the table says", () => {
  const rows = [...page.matchAll(/\| `([^`]+)` \| `([^`]+)` \|$/gm)];
  assert.ok(rows.length >= 10);
  const stacks = rows.map(([, example], i) => `${example} ${rows.length - i}\n`).join("");
  const { functions } = json(["top", file(stacks), "--format", "folded", "--exact-names"]);
  assert.deepEqual(
    functions.map(({ name }) => name),
    rows.map(([, , redacted]) => redacted),
  );
});
