// Runs the `sh` blocks of README.md and docs/ as a reader would: a page at a time, in order, from
// the root of a fresh copy of the project, with flamecite on PATH.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { test } from "node:test";
import { folder, root } from "../support/cli.mjs";
import { execute, filesUnder, projectCopy, release } from "../support/project.mjs";

const docs = filesUnder(join(root, "docs")).filter((name) => name.endsWith(".md"));
const PAGES = ["README.md", ...docs.map((name) => `docs/${name}`)];

// These very tests run under `make setup-dev test`, and must install nothing. So in an example make
// only proves that it has each goal, and sudo adds no rights.
const PRELUDE = `set -e -o pipefail
sudo() { "$@"; }
make() {
  local word rules=$(command make -pq FORCE)
  for word; do
    [[ $word == -* || $word == *=* ]] || grep -q "^$word:" <<<"$rules" ||
      { echo "make has no goal $word" >&2; return 1; }
  done
}
`;

/** The page's fenced blocks as { language, text }, and the prose that is left. */
function parse(page) {
  const blocks = [];
  const fence = /^( *)(`{3,})(\w*).*\n([^]*?)^\1\2$/gm;
  const prose = readFileSync(join(root, page), "utf8").replace(fence, (...match) => {
    blocks.push({ language: match[3], text: match[4] });
    return "";
  });
  return { blocks, prose };
}

const outsideBuild = (project) =>
  filesUnder(project)
    .filter((name) => !name.startsWith("build/"))
    .map((name) => `${name} ${statSync(join(project, name)).mtimeMs}`);

function runExample(script) {
  const cwd = projectCopy();
  const files = outsideBuild(cwd);
  mkdirSync(join(cwd, "build"));
  symlinkSync(release, join(cwd, "build/flamecite"));
  const env = { PATH: join(cwd, "build") + delimiter + process.env.PATH, HOME: folder() };
  execute(["bash", "-c", PRELUDE + script], { cwd, env });
  assert.deepEqual(outsideBuild(cwd), files, "the example wrote outside build/");
}

test("an example may write only under build/", () => {
  assert.throws(() => runExample("cd samples/orders\nflamecite report before"), /wrote outside/);
  assert.throws(() => runExample("flamecite report samples/orders/before"), /wrote outside/);
});

test("an example fails with any of its commands, or with a goal that make lacks", () => {
  assert.throws(() => runExample("flamecite top absent | cat\ntrue"), /flamecite: absent/);
  assert.throws(() => runExample("make setup nonsense"), /make has no goal nonsense/);
});

for (const page of PAGES) {
  const { blocks, prose } = parse(page);
  const scripts = blocks.filter(({ language }) => language === "sh").map(({ text }) => text);
  if (scripts.length > 0) test(`the examples of ${page} run`, () => runExample(scripts.join("")));

  const links = [...prose.replace(/`[^`]*`/g, "").matchAll(/\]\(([^):#\s]+)[#)\s]/g)];
  if (links.length > 0) {
    test(`the links of ${page} lead to files`, () => {
      const isBroken = (path) => !existsSync(join(root, dirname(page), path));
      assert.deepEqual(links.map((link) => link[1]).filter(isBroken), []);
    });
  }
}

test("make demo writes a report and prints its path", () => {
  const { stdout } = execute(["make", "demo"], { cwd: root });
  const report = /^Open (\/.+)$/m.exec(stdout)[1];
  assert.match(readFileSync(report, "utf8"), /measured \(sampling, [\d,]+ samples/);
});
