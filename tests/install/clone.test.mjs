// A user's `git clone`, then `make install` into a folder of their own.
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { folder, root } from "../support/cli.mjs";
import { assertReports, repository } from "../support/installed.mjs";
import { execute } from "../support/project.mjs";

test("the program installed from a clone writes a report once the clone is gone", () => {
  const clone = join(folder(), "my clone");
  const prefix = folder();
  execute(["git", "clone", pathToFileURL(repository()).href, clone]);
  // The archive's test compiles the same files from nothing. This one bundles, links and installs.
  for (const built of ["build/settings", "build/obj/ingest", "build/obj/render"])
    cpSync(join(root, built), join(clone, built), { recursive: true });
  execute(["make", "install", `PREFIX=${prefix}`], { cwd: clone });
  rmSync(clone, { recursive: true });
  assertReports(join(prefix, "bin/flamecite"));
});
