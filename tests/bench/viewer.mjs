// Times the viewer in Chromium, with speedscope beside it. Exits 1 when a target is missed.
//
//     node tests/bench/viewer.mjs LARGE_PROFILE SMALL.cpuprofile
//
// The targets are for 80,000 samples of perf and 8,000 of V8. FLAMECITE names the binary. Each time
// is the median of several tries, and lasts until the browser has painted; but speedscope's ends when
// it has read the profile, before it draws, as WebGL without a GPU would be unfair to it.
import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { closeBrowser, openPage } from "../support/browser.mjs";
import { median } from "./measure.mjs";

process.env.FLAMECITE ??= "build/flamecite";
const { file } = await import("../support/cli.mjs");
const { written } = await import("../support/viewer.mjs");

const TRIES = 3;

/** Runs in the page before its own scripts. `usable` gives the time from navigation to a graph. */
function watch() {
  window.painted = () =>
    new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
  window.usable = new Promise((done) => {
    const observer = new MutationObserver(() => {
      if (!document.documentElement?.dataset.viewer && !/ - speedscope$/.test(document.title))
        return;
      observer.disconnect();
      done(document.documentElement.dataset.viewer ? window.painted() : performance.now());
    });
    observer.observe(document, {
      subtree: true,
      childList: true,
      attributeFilter: ["data-viewer"],
    });
  });
}

/** Runs in the page: each action once, so that none gains from an earlier try. */
async function act() {
  const viewer = document.querySelector(".viewer");
  const canvas = viewer.querySelector(".v-canvas");
  const field = viewer.querySelector(".v-search input");
  const key = (key) => canvas.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const time = async (action) => {
    await new Promise((done) => setTimeout(done, 300));
    const start = performance.now();
    action();
    return (await window.painted()) - start;
  };
  viewer.scrollIntoView();
  for (let row = 0; row < 6; row++) key("ArrowDown");
  const zoom = await time(() => key("Enter"));
  if (!location.hash.includes("zoom=")) throw new Error("the graph did not zoom");
  key("Escape");
  const invert = await time(() => key("i"));
  key("i");
  field.value = "cache";
  const search = await time(() => field.dispatchEvent(new Event("input")));
  if (!/^Matched/.test(viewer.querySelector(".v-tally").textContent)) throw new Error("no match");
  return { zoom, invert, search };
}

async function measure(path, hash = "", actions = () => ({})) {
  const tries = [];
  for (let i = 0; i < TRIES; i++) {
    const { page } = await openPage(path, { hash, initScript: watch });
    const usable = await page.evaluate(() => window.usable);
    tries.push({ usable, ...(await page.evaluate(actions)) });
    await page.context().close();
  }
  const names = Object.keys(tries[0]);
  return Object.fromEntries(names.map((name) => [name, median(tries.map((one) => one[name]))]));
}

/** Opens a profile the way speedscope's own command does. */
function measureSpeedscope(profile) {
  const home = dirname(createRequire(import.meta.url).resolve("speedscope/package.json"));
  const call = [basename(profile), readFileSync(profile, "base64")].map((text) =>
    JSON.stringify(text),
  );
  const loader = file(`speedscope.loadFileFromBase64(${call})`, "profile.js");
  return measure(join(home, "dist/release/index.html"), `#localProfilePath=${loader}`);
}

const [large, small] = process.argv.slice(2);
if (!small) {
  console.error("usage: node tests/bench/viewer.mjs LARGE_PROFILE SMALL.cpuprofile");
  process.exit(2);
}
const report = written("report", large);
const big = await measure(report, "", act);
const ours = await measure(written("report", small));
const theirs = await measureSpeedscope(small);
await closeBrowser();

const results = [
  ["Large report", statSync(report).size / 1e6, "MB", { most: 2.5 }],
  ["  interactive", big.usable, "ms", { most: 1000 }],
  ["  zoom", big.zoom, "ms", { most: 100 }],
  ["  invert", big.invert, "ms", { most: 100 }],
  ["  search", big.search, "ms", { most: 100 }],
  ["First graph: flamecite", ours.usable, "ms", {}],
  ["  speedscope", theirs.usable, "ms", {}],
  ["  sooner by", theirs.usable / ours.usable, "times", { least: 5 }],
];
for (const [name, value, unit, { most, least }] of results) {
  const missed = value > most || value < least;
  const target = most ? `at most ${most}` : least ? `at least ${least}` : "";
  const figure = value.toFixed(unit === "ms" ? 0 : 2).padStart(7);
  console.log(`${name.padEnd(24)}${figure} ${unit.padEnd(6)} ${target}${missed ? "  MISSED" : ""}`);
  if (missed) process.exitCode = 1;
}
