// `make deb`. The package is unpacked, not installed, so that this needs no root.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import { folder, root } from "../support/cli.mjs";
import { assertReports, version } from "../support/installed.mjs";
import { execute, needs } from "../support/project.mjs";

describe("the Debian package", needs("dpkg-shlibdeps"), () => {
  const tree = folder();
  const program = join(tree, "usr/bin/flamecite");
  let deb;
  const field = (name) => execute(["dpkg-deb", "--field", deb, name]).stdout.trim();

  before(() => {
    deb = join(root, /^Wrote (.+)$/m.exec(execute(["make", "deb"], { cwd: root }).stdout)[1]);
    execute(["dpkg-deb", "--raw-extract", deb, tree]);
  });

  test("holds a program that writes a report", () => assertReports(program));

  test("names its version, and the package of each library that the program loads", () => {
    assert.equal(field("Version"), version);
    const elf = execute(["readelf", "--dynamic", program]).stdout;
    const owners = [...elf.matchAll(/\(NEEDED\).*\[(.+)\]/g)].map(
      ([, library]) => execute(["dpkg-query", "--search", `*/${library}`]).stdout,
    );
    const depends = field("Depends").match(/(?<=^|, )[^ ,]+/g);
    assert.ok(owners.length > 0);
    for (const lines of owners) {
      const packages = lines.match(/^[^:\n]+/gm);
      assert.ok(
        packages.some((name) => depends.includes(name)),
        `Depends lacks ${lines}`,
      );
    }
    assert.match(field("Built-Using"), /^libiberty \(= .+\)$/);
  });

  test("carries the notices of the code that is compiled in", () => {
    const notices = readFileSync(join(tree, "usr/share/doc/flamecite/copyright"), "utf8");
    assert.match(notices, /libiberty[^]*LGPL[^]*xxHash[^]*Yann Collet[^]*SUCH DAMAGE\.\n$/);
  });

  test("puts root's files where Debian looks for them, with their sums", () => {
    const listing = execute(["dpkg-deb", "--contents", deb]).stdout;
    for (const line of listing.trim().split("\n"))
      assert.match(line, /^(drwxr-xr-x|-rwxr-xr-x|-rw-r--r--) root\/root /);
    for (const path of [
      "man/man1/flamecite.1.gz",
      "bash-completion/completions/flamecite",
      "zsh/vendor-completions/_flamecite",
      "fish/vendor_completions.d/flamecite.fish",
      "doc/flamecite/copyright",
    ])
      assert.ok(listing.includes(` ./usr/share/${path}\n`), path);
    execute(["md5sum", "--check", "--quiet", "DEBIAN/md5sums"], { cwd: tree });
  });

  test("is hardened", () => {
    const elf = execute(["readelf", "-W", "--dynamic", "--segments", "--dyn-syms", program]).stdout;
    assert.match(elf, /Flags:.* NOW.* PIE/);
    assert.match(elf, /GNU_RELRO/);
    assert.match(elf, /GNU_STACK .* RW +0x/);
    assert.match(elf, /__stack_chk_fail/);
    assert.match(elf, /__v?snprintf_chk/);
  });
});
