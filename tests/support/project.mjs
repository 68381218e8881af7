// The project as a user gets it, and the other programs that a user runs on it.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { folder, root } from "./cli.mjs";

/** The optimised program, as `make` builds it. */
export const release = join(root, "build/flamecite");

const NOT_SOURCE = /^(\.git|build|tests\/node_modules)$/;

/** A new folder that holds the working tree, without its history or anything built. */
export function projectCopy() {
  const copy = folder();
  cpSync(root, copy, { recursive: true, filter: (path) => !NOT_SOURCE.test(relative(root, path)) });
  return copy;
}

/** The files under `top`, as sorted relative paths. */
export function filesUnder(top) {
  const walk = (at) =>
    readdirSync(join(top, at), { withFileTypes: true }).flatMap((entry) =>
      entry.isDirectory() ? walk(join(at, entry.name)) : join(at, entry.name),
    );
  return walk("").sort();
}

// The make that runs the tests, or a git hook, must not steer the programs that they start.
const INHERITED = /^(MAKE|MFLAGS$|GIT_|DESTDIR$|PREFIX$)/;

/** Runs a program that must succeed, and gives { stdout, stderr }. `env` adds to the environment. */
export function execute([program, ...args], options = {}) {
  const env = Object.entries(process.env).filter(([name]) => !INHERITED.test(name));
  const done = spawnSync(program, args, {
    encoding: "utf8",
    maxBuffer: 1 << 30,
    timeout: 1_200_000,
    ...options,
    env: { ...Object.fromEntries(env), ...options.env },
  });
  assert.ifError(done.error);
  assert.equal(done.status, 0, `${program} ${args.join(" ")}\n${done.stdout}${done.stderr}`);
  return done;
}

/** Options for a test that cannot run without `program`. CI has them all, and never skips. */
export function needs(program) {
  const isThere = spawnSync("sh", ["-c", 'command -v "$0"', program]).status === 0;
  return { skip: !isThere && !process.env.CI && `${program} is not installed` };
}
