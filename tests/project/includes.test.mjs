// The layers of the C code: which may include which, and which may print.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../support/cli.mjs";

/** Each may include itself and those before it. */
const LAYERS = [
  ...["base", "decode", "model", "formats"].map((name) => `ingest/${name}`),
  ...["analysis", "cite", "output", "cli"].map((name) => `render/${name}`),
];

const inside = (path) => readdirSync(join(root, path)).map((name) => `${path}/${name}`);
const read = (path) => readFileSync(join(root, path), "utf8");

/** The includes of `text` that a file in `layer` may not have. */
function forbiddenIncludes(layer, text) {
  const names = LAYERS.map((path) => path.split("/")[1]);
  const allowed = names.slice(0, LAYERS.indexOf(layer) + 1);
  return [...text.matchAll(/^\s*#\s*include\s*(["<])([^">]+)/gm)]
    .filter(([, quote, path]) => quote === '"' || names.includes(path.split("/")[0]))
    .map(([, , path]) => path)
    .filter((path) => !allowed.includes(/^(\w+)\/\w+\.h$/.exec(path)?.[1]));
}

const PRINTS_OR_EXITS =
  /\b(?:v?f?printf|f?puts|putchar|perror|_?exit)\(|\(std(?:out|err)\b|\bSTD(?:OUT|ERR)_FILENO/g;
const withoutCommentsOrStrings = (text) => text.replace(/\/\*[^]*?\*\/|"(?:\\.|[^"\\\n])*"/g, "");

/** What `find(text)` gives for the files of `layer`, each after its file's name. */
const findings = (layer, find) =>
  inside(layer).flatMap((path) => find(read(path)).map((found) => `${path}: ${found}`));

test("the check sees an include that goes the wrong way, however it is written", () => {
  const wrong = ["output/out.h", "base/../cli/help.h", "nearby.h"];
  const text = [...wrong, "base/str.h", "cite/scan.h"].map((path) => `#include "${path}"\n`);
  assert.deepEqual(
    forbiddenIncludes("render/cite", `${text.join("")}#include <math.h>\n# include <cli/x.h>\n`),
    [...wrong, "cli/x.h"],
  );
});

test("every folder of C is a layer", () => {
  assert.deepEqual([...inside("ingest"), ...inside("render")].sort(), [...LAYERS].sort());
});

for (const layer of LAYERS) {
  test(`${layer} includes no later layer`, () => {
    assert.deepEqual(
      findings(layer, (text) => forbiddenIncludes(layer, text)),
      [],
    );
  });
}

test("only the command line prints or exits", () => {
  const calls = (text) => withoutCommentsOrStrings(text).match(PRINTS_OR_EXITS) ?? [];
  assert.deepEqual(calls('/* exit(1) */ buf_printf(&b, "puts("); exit(2);'), ["exit("]);
  assert.deepEqual(
    LAYERS.slice(0, -1).flatMap((layer) => findings(layer, calls)),
    [],
  );
});
