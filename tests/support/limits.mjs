// For tests that take the program to its limits.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { folder, root } from "./cli.mjs";

const SCALES = { KIB: 2 ** 10, MIB: 2 ** 20 };
const header = readFileSync(join(root, "ingest/base/limits.h"), "utf8");

/** The values in the header, by name. */
export const LIMITS = Object.fromEntries(
  [...header.matchAll(/^#define ((?:LIMIT|BUDGET)_\w+) (?:(KIB|MIB)\()?(\d*)/gm)].map(
    ([, name, unit, digits]) => [name, Number(digits) * (SCALES[unit] ?? 1)],
  ),
);

/** AddressSanitizer cannot start under a cap on address space, so these run the release build. */
export const release = resolve(root, process.env.FLAMECITE_RELEASE ?? "build/flamecite");

/** Runs the release build after the shell command `setUp`. Options are spawnSync's. */
export const runAfter = (setUp, args, options = {}) =>
  spawnSync("sh", ["-c", `${setUp}; exec "$0" "$@"`, release, ...args], {
    encoding: "utf8",
    maxBuffer: 1 << 30,
    ...options,
  });

/** Runs within 2 GiB of address space. The cap on processor time turns a hang into a failure. */
export function runCapped(args, files) {
  const done = runAfter("ulimit -v 2097152; ulimit -t 120", args, { cwd: folder(files) });
  assert.equal(done.signal, null, done.stderr);
  return done;
}

/** gzip data that inflates to the parts, each a text or [text, times], without ever holding them. */
export function inflatingTo(...parts) {
  const members = parts.flatMap((part) => {
    if (!Array.isArray(part)) return [gzipSync(part)];
    const [text, times] = part;
    const batch = Math.min(times, Math.ceil(2 ** 20 / text.length));
    const whole = Array(Math.floor(times / batch)).fill(gzipSync(text.repeat(batch)));
    return [...whole, gzipSync(text.repeat(times % batch))];
  });
  return Buffer.concat(members);
}

/** A report's page around a data block, which is already deflated. */
export const pageAround = (deflated) =>
  '<meta name="generator" content="flamecite 0"><script type="application/octet-stream" ' +
  `id="flamecite-data" data-version="1">${deflated.toString("base64")}</script>`;
