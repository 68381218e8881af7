// A user's `git clone`, then `make install` into a folder of their own.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { folder } from "../support/cli.mjs";
import { assertReports, QUICK_BUILD, repository } from "../support/installed.mjs";
import { execute } from "../support/project.mjs";

test("the program installed from a clone writes a report once the clone is gone", () => {
  const clone = join(folder(), "my clone");
  const prefix = folder();
  execute(["git", "clone", pathToFileURL(repository()).href, clone]);
  execute(["make", "install", `PREFIX=${prefix}`, ...QUICK_BUILD], { cwd: clone });
  rmSync(clone, { recursive: true });
  assertReports(join(prefix, "bin/flamecite"));
});
