// Finding a profile's files under --source, and its functions in them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { folder, ok } from "../../support/cli.mjs";

test("a script is found whatever its address escapes", () => {
  for (const name of ["[id].js", "café au lait.js", "100%.js"]) {
    const url = pathToFileURL(`/srv/${name}`).href;
    const callFrame = { functionName: "copy", url, lineNumber: 0, columnNumber: 13 };
    const nodes = [
      { id: 1, callFrame: { functionName: "(root)", url: "" }, children: [2] },
      { id: 2, callFrame },
    ];
    const profile = { nodes, startTime: 0, endTime: 3000, samples: [2, 2], timeDeltas: [1e3, 1e3] };
    const cwd = folder({
      [`src/${name}`]: "function copy(rows) {\n  return [...rows];\n}\n",
      "a.cpuprofile": JSON.stringify(profile),
    });
    const shown = ok(["show", "copy", "a.cpuprofile", "--source", "src"], { cwd });
    assert.match(shown, /return \[\.\.\.rows\]/, name);
  }
});

test("a name that only resembles one that a runtime makes up is checked against its file", () => {
  for (const name of ["Cart.initialise", "load_operators"]) {
    const cwd = folder({
      "src/app.py": "def other():\n    return 41\n",
      "cpu.folded": `${name} (app.py:2) 9\n`,
    });
    const shown = ok(["show", name, "cpu.folded", "--source", "src"], { cwd });
    assert.match(shown, /is not at line 2/, name);
    assert.doesNotMatch(shown, /return 41/, name);
  }
});
