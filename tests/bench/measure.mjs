// Runs pipelines for their time and peak memory. A pipeline is an array of shell commands.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

export const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

export const installed = (program) => spawnSync("sh", ["-c", `command -v ${program}`]).status === 0;

/** What a shell command prints. Throws when any part of it fails. */
export function output(command) {
  const done = spawnSync("bash", ["-o", "pipefail", "-c", command], {
    encoding: "utf8",
    maxBuffer: 2 ** 29,
  });
  if (done.status !== 0) throw new Error(`${command}\n${done.stderr}`);
  return done.stdout;
}

export const median = (values) => [...values].sort((a, b) => a - b)[values.length >> 1];

const GNU_TIME = installed("gtime") ? "gtime" : "env time";
export const canMeasure = () => spawnSync("sh", ["-c", `${GNU_TIME} -f %M true`]).status === 0;

/** Stages run at once, so their peaks add up. `feed` supplies standard input and is not counted. */
function runOnce({ stages, feed }, scratch) {
  const timed = stages.map((stage, i) => `${GNU_TIME} -f %M -o ${scratch}/peak-${i} ${stage}`);
  const start = performance.now();
  output(`${[feed ?? [], timed].flat().join(" | ")} > /dev/null`);
  const seconds = (performance.now() - start) / 1000;
  const peaks = stages.map((_, i) => Number(readFileSync(`${scratch}/peak-${i}`, "utf8")));
  return { seconds, mebibytes: peaks.reduce((a, b) => a + b) / 1024 };
}

/** Each round runs every contender once, so that a slow spell of the machine falls on all alike. */
export function race(contenders, rounds, scratch) {
  const tries = contenders.map(() => []);
  for (let round = 0; round < rounds; round++)
    contenders.forEach((contender, i) => tries[i].push(runOnce(contender, scratch)));
  return tries.map((runs) => ({
    seconds: median(runs.map((run) => run.seconds)),
    mebibytes: median(runs.map((run) => run.mebibytes)),
  }));
}
