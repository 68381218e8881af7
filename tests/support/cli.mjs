// Runs the program as a user would. FLAMECITE names the binary under test.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const root = resolve(dirname(fileURLToPath(import.meta.url)), "../..");
export const binary = resolve(root, process.env.FLAMECITE ?? "build/sanitized/flamecite");
export const fixture = (path) => join(root, "tests/fixtures", path);
export const sample = (path) => join(root, "samples", path);

const scratchRoot = realpathSync(mkdtempSync(join(tmpdir(), "flamecite-test-")));
process.on("exit", () => rmSync(scratchRoot, { recursive: true, force: true }));

/** A new folder that holds `files`, an object from relative path to content. */
export function folder(files = {}) {
  const top = mkdtempSync(join(scratchRoot, "t"));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(top, path)), { recursive: true });
    writeFileSync(join(top, path), content);
  }
  return top;
}

/** A new file whose name says nothing of its format. */
export const file = (content, name = "capture") => join(folder({ [name]: content }), name);

// A sanitizer's finding must not pass for exit status 1, which means a failed check.
const SANITIZER_STATUS = 99;

/**
 * Gives { status, stdout, stderr }. Options are spawnSync's; `env` adds to the environment, and
 * `program` names another build.
 */
export function run(args, { program = binary, ...options } = {}) {
  const done = spawnSync(program, args, {
    encoding: "utf8",
    maxBuffer: 1 << 30,
    timeout: 120_000,
    ...options,
    env: {
      ...process.env,
      ASAN_OPTIONS: `exitcode=${SANITIZER_STATUS}`,
      TSAN_OPTIONS: `exitcode=${SANITIZER_STATUS}`,
      UBSAN_OPTIONS: `exitcode=${SANITIZER_STATUS}:print_stacktrace=1`,
      ...options.env,
    },
  });
  const crashed = done.status === null || done.status === SANITIZER_STATUS;
  assert.ok(!crashed, `flamecite ${args.join(" ")}: ${done.signal ?? ""}\n${done.stderr}`);
  return done;
}

/** Standard output of a run that must succeed. */
export function ok(args, options) {
  const done = run(args, options);
  assert.equal(done.status, 0, `flamecite ${args.join(" ")}\n${done.stderr}`);
  return done.stdout;
}

export const json = (args, options) => JSON.parse(ok([...args, "--json"], options));

/** Asserts exit status 2 with a message that matches `cause`, and gives the message. */
export function refused(args, cause, options) {
  const done = run(args, options);
  assert.equal(done.status, 2, `expected a refusal, got:\n${done.stdout}${done.stderr}`);
  assert.match(done.stderr, cause);
  return done.stderr;
}

/** What `inspect` says of one file. */
export const artifact = (path, ...flags) => json(["inspect", path, ...flags]).artifacts[0];

export const caveatCodes = (holder) => holder.caveats.map((caveat) => caveat.code);

/** `fold`'s output as an object from stack to weight. */
export function folded(path, ...flags) {
  const lines = ok(["fold", path, ...flags]).split("\n");
  return Object.fromEntries(
    lines.filter(Boolean).map((line) => {
      const space = line.lastIndexOf(" ");
      return [line.slice(0, space), Number(line.slice(space + 1))];
    }),
  );
}

export function assertNear(got, want, margin = 1e-9) {
  assert.ok(typeof got === "number" && Math.abs(got - want) <= margin, `got ${got}, not ${want}`);
}
