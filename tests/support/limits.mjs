// The values in ingest/base/limits.h, by name.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./cli.mjs";

const SCALES = { KIB: 2 ** 10, MIB: 2 ** 20 };
const header = readFileSync(join(root, "ingest/base/limits.h"), "utf8");

export const LIMITS = Object.fromEntries(
  [...header.matchAll(/^#define ((?:LIMIT|BUDGET)_\w+) (?:(KIB|MIB)\()?(\d*)/gm)].map(
    ([, name, unit, digits]) => [name, Number(digits) * (SCALES[unit] ?? 1)],
  ),
);
