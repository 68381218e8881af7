// What every way of installing must give.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { folder, ok, sample } from "./cli.mjs";
import { execute, projectCopy, release } from "./project.mjs";

export const version = ok(["--version"], { program: release }).trim().split(" ")[1];

/** Unoptimised, since these builds only have to show that nothing is missing. */
export const QUICK_BUILD = ["CFLAGS=-O0", "HARDENING=-fPIE"];

/** A new git repository whose one commit is the working tree, less what git ignores. */
export function repository() {
  const cwd = projectCopy();
  const env = { GIT_CONFIG_GLOBAL: "/dev/null" };
  const git = (...args) => execute(["git", ...args], { cwd, env });
  git("init");
  git("add", "--all");
  git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "Test");
  return cwd;
}

function reportBy(program) {
  const cwd = folder();
  cpSync(sample("orders"), cwd, { recursive: true });
  ok(["report", "notes.md"], { program, cwd });
  return readFileSync(join(cwd, "report.html"), "utf8");
}

/** Asserts that `program`, away from any checkout, writes the whole report that the build does. */
export function assertReports(program) {
  const report = reportBy(program);
  assert.match(report, /<style>[^]*<svg[^]*measured \(sampling, [\d,]+ samples[^]*<script/);
  assert.ok(report === reportBy(release), "the installed program writes another report");
}
