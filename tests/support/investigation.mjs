// A small investigation whose figures can be worked out by eye.
import { readFileSync } from "node:fs";
import { sample } from "./cli.mjs";

export const PROFILE = "main;parse;leaf 300\nmain;render;leaf 200\nmain;query 400\nmain 100\n";
export const CHART = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>\n';

export const NOTES = `# Slow checkout

The query takes [40%](run/cpu.folded#total "query") of the time, and p95 is [25.1 ms](run/#p95).

![The shape of it](pictures/chart.svg)
`;

/** Files for `folder`. The citation of p95 passes only with the evidence.ini. */
export const FILES = {
  "notes.md": NOTES,
  "pictures/chart.svg": CHART,
  "evidence.ini": "[k6.json]\ncommand = k6 run --token=hunter2hunter2 load.js\nmodel = open\n",
  "run/cpu.folded": PROFILE,
  "run/k6.json": readFileSync(sample("orders/before/run-1/k6.json")),
};
