// speedscope itself opens what `convert` writes. Its own export then tells what it understood.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { after, test } from "node:test";
import { closeBrowser, openPage } from "../support/browser.mjs";
import { fixture, folded, folder, ok } from "../support/cli.mjs";

const APP = createRequire(import.meta.url).resolve("speedscope/dist/release/index.html");

after(closeBrowser);

async function throughSpeedscope(input, to, name) {
  const path = join(folder(), name);
  ok(["convert", input, "--to", to, "-o", path]);
  const { page, errors } = await openPage(APP, { viewport: { width: 640, height: 240 } });
  try {
    await page.setInputFiles("input[type=file]", path);
    await page.getByText("Left Heavy").waitFor();
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.keyboard.press("Control+s"),
    ]);
    assert.deepEqual(errors, []);
    return JSON.parse(readFileSync(await download.path(), "utf8"));
  } finally {
    await page.context().close();
  }
}

/** The folded stacks of an export's profiles in nanoseconds. */
function stacksOf({ shared, profiles }) {
  const stacks = {};
  for (const { events } of profiles.filter((profile) => profile.unit === "nanoseconds")) {
    const open = [];
    events.forEach(({ type, frame, at }, i) => {
      const gap = i > 0 ? at - events[i - 1].at : 0;
      if (gap > 0) stacks[open.join(";")] = (stacks[open.join(";")] ?? 0) + gap;
      if (type === "O") open.push(shared.frames[frame].name.replaceAll(";", ":"));
      else open.pop();
    });
  }
  return stacks;
}

const summary = ({ profiles }) => profiles.map(({ name, endValue }) => [name, endValue]);

test("speedscope shows each metric, the default first, with the same stacks", async () => {
  const input = fixture("pprof/go-cpu.pb.gz");
  const shown = await throughSpeedscope(input, "speedscope", "cpu.speedscope.json");
  assert.deepEqual(summary(shown), [
    ["cpu", 2_930_000_000],
    ["samples", 293],
  ]);
  assert.deepEqual(stacksOf(shown), folded(input));
});

test("speedscope shows each thread as a profile", async () => {
  const input = fixture("speedscope/py-spy-threads.speedscope.json");
  assert.deepEqual(summary(await throughSpeedscope(input, "speedscope", "threads.json")), [
    ["Thread 17377", 160_000_000],
    ["Zahlung ü", 1_220_000_000],
    ["db [pool-2]", 1_440_000_000],
    ["http worker 1", 1_350_000_000],
  ]);
});

test("speedscope opens the pprof output too", async () => {
  const input = fixture("cpuprofile/node.cpuprofile");
  assert.deepEqual(stacksOf(await throughSpeedscope(input, "pprof", "cpu.pb.gz")), folded(input));
});
