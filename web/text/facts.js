/** @file What the viewer says about a frame or a function: its figures, change and colour. */
import { KINDS, baseName } from "../data/tables.js";
import { spellFixed, spellMeasure, spellSamples, spellShare, spellWeight } from "./spell.js";
import { CHANGES, UNTESTED, hottestLines } from "../data/view.js";

/**
 * @typedef {import("../data/slices.js").Side} Side
 * @typedef {import("../data/state.js").State} State
 * @typedef {import("../data/trees.js").Branch} Branch
 * @typedef {import("../data/trees.js").Tree} Tree
 * @typedef {import("../data/view.js").Comparison} Comparison
 * @typedef {import("../data/view.js").View} View
 *
 * Reads the costs of one frame or function.
 * @typedef {(side: Side, column: import("../data/slices.js").Column, part: "self" | "total") => number} Costs
 */

/** @type {["total", "self"]} */
const PARTS = ["total", "self"];
export const HEADINGS = { total: "Total", self: "Self" };

/** @type {(tree: Tree, branch: Branch) => Costs} */
export const branchCosts = (tree, branch) => (side, column, part) =>
  tree.cost(branch, side, column, part);

/** @type {(fn: number) => Costs} */
export const functionCosts = (fn) => (side, column, part) => side.functions[column][part][fn];

/** @type {(view: View, branch: Branch) => string} */
export const branchName = ({ data }, { fn, label }) => (fn < 0 ? label : data.functions.name(fn));

/** @type {(view: View, fn: number) => string} where it starts, else its hottest line */
export function placeOf(view, fn) {
  if (fn < 0) return "";
  const { functions } = view.data;
  const start = { file: functions.file(fn), line: functions.line[fn] };
  const { file, line } = start.line ? start : (hottestLines(view, fn)[0] ?? start);
  return file && line ? `${file}:${line}` : file;
}

/** @type {(view: View, fn: number) => string} its place without folders, unless its name gives that */
export function briefPlaceOf(view, fn) {
  const place = baseName(placeOf(view, fn));
  return view.data.functions.name(fn).endsWith(place) ? "" : place;
}

/** @type {(side: Side, weight: number) => string} */
export const shareOf = (side, weight) => spellShare(weight / Math.abs(side.whole.weight));

/**
 * Half the width of the 95% Wilson interval for a share of the weight, which unlike the usual
 * formula holds for few samples. Samples of unequal weight count as the number of equal ones that
 * would give the share the same variance.
 * @param {{weight: number, square: number}} part the sums of its weights and of their squares
 * @param {{weight: number, square: number}} whole
 */
export function samplingError(part, whole) {
  const z = 1.96;
  const share = part.weight / whole.weight;
  const spread = (1 - share) ** 2 * part.square + share ** 2 * (whole.square - part.square);
  const variance = spread / whole.weight ** 2;
  const samples = (share * (1 - share)) / variance;
  return (z * Math.sqrt(variance + (z / (2 * samples)) ** 2)) / (1 + (z * z) / samples);
}

/** @type {(difference: Comparison, costs: Costs, part: "self" | "total") => number[]} */
export const costsOnBasis = ({ sides, scales }, costs, part) =>
  sides.map((side, i) => costs(side, "weight", part) * scales[i]);

/** @param {Comparison} difference what its costs are, as a noun */
export const spellBasis = ({ basis, sides }) =>
  basis || `share of each side's ${spellMeasure(sides[1].metric)}`;

/** @type {(difference: Comparison, cost: number) => string} a cost on the basis */
export const spellCost = ({ unit }, cost) =>
  unit === "share" ? spellShare(cost) : spellWeight({ unit, places: 0 }, cost);

/** @type {(difference: Comparison, costs: number[]) => string} before and after, on the basis */
export const spellSides = (difference, costs) =>
  costs.map((cost) => spellCost(difference, cost)).join(" → ");

/** @type {(difference: Comparison, change: number) => string} */
export const spellChange = (difference, change) =>
  (change > 0 ? "+" : change < 0 ? "−" : "") +
  // A change of share is in points, which "%" would pass off as a relative change.
  spellCost(difference, Math.abs(change)).replace(/%$/, difference.unit === "share" ? " pp" : "%");

/** @type {(difference: Comparison, fn: number, part: string) => string} one of CHANGES */
export const changeOf = ({ changes }, fn, part) => CHANGES[changes?.[part][fn] ?? UNTESTED];

/** @param {string} change one of CHANGES */
export const isConfirmed = (change) => change !== "none" && change !== "untested";

/** @param {string} change one of CHANGES */
export const spellVerdict = (change) => (change === "none" ? "not confirmed" : change);

/** @type {(state: State) => "self" | "total"} the cost that colours a difference */
export const judgedPart = (state) => (state.cost === "total" ? "total" : "self");

/** @type {(difference: Comparison, state: State, fn: number) => string} */
function paintOfChange(difference, state, fn) {
  if (fn < 0) return "none";
  const change = changeOf(difference, fn, state.cost);
  if (isConfirmed(change)) return change;
  const whole = changeOf(difference, fn, "total");
  if (whole === "added" || whole === "removed") return whole;
  const sparing = !state.all && difference.changes;
  if (sparing && change !== "untested") return "none";
  const [before, after] = costsOnBasis(difference, functionCosts(fn), judgedPart(state));
  const slight = (difference.sides[0].whole.weight * difference.scales[0]) / 200;
  if (sparing && Math.abs(after - before) <= slight) return "none";
  // A twentieth either way stays grey, or every frame would have a colour.
  if (Math.abs(after - before) <= Math.abs(before) / 20) return "none";
  return after > before ? "more" : "less";
}

/** @type {(difference: Comparison, paint: string) => boolean} a saving of a service that fails */
export const isVoidGain = ({ gainsAreVoid }, paint) =>
  gainsAreVoid && ["shrank", "removed", "less"].includes(paint);

/** @type {(view: View, state: State, fn: number) => string} the class that colours its frames */
export function paintOf({ data, difference }, state, fn) {
  if (!difference) return fn < 0 ? "other" : KINDS[data.functions.kind[fn]];
  const paint = paintOfChange(difference, state, fn);
  return isVoidGain(difference, paint) ? "no-gain" : paint;
}

/**
 * Figures as rows of a small table, each starting with its heading.
 * @param {View} view
 * @param {Costs} costs
 * @returns {string[][]}
 */
export function figureRows({ shown, difference }, costs) {
  return PARTS.map((part) => {
    const heading = HEADINGS[part];
    if (difference) {
      const [before, after] = costsOnBasis(difference, costs, part);
      const counts = difference.sides.map((side) => spellFixed(costs(side, "count", part)));
      return [
        heading,
        spellChange(difference, after - before),
        spellSides(difference, [before, after]),
        shown.counted ? `${counts.join(" → ")} samples` : "",
      ];
    }
    const [weight, count] = [costs(shown, "weight", part), costs(shown, "count", part)];
    const { metric, counted, whole } = shown;
    const sampled = counted && !metric.traced && count > 0 && weight > 0 && weight < whole.weight;
    const error = sampled
      ? samplingError({ weight, square: costs(shown, "square", part) }, whole) * 100
      : 0;
    return [
      heading,
      shareOf(shown, weight),
      sampled ? `± ${spellFixed(error, error < 0.095 ? 2 : 1)} pp` : "",
      spellWeight(metric, weight),
      counted && metric.unit !== "samples" ? spellSamples(metric, count) : "",
    ];
  });
}

/**
 * A function's figures over all its calls, as the tables give them, in rows like figureRows.
 * @param {View} view
 * @param {number} fn
 */
export function functionRows(view, fn) {
  const { shown, difference } = view;
  return PARTS.map((part) => {
    const weight = shown.functions.weight[part][fn];
    if (!difference)
      return [HEADINGS[part], shareOf(shown, weight), spellWeight(shown.metric, weight)];
    const [before, after] = costsOnBasis(difference, functionCosts(fn), part);
    return [
      HEADINGS[part],
      spellChange(difference, after - before),
      spellSides(difference, [before, after]),
      spellVerdict(changeOf(difference, fn, part)),
    ];
  });
}

/**
 * A line to go under the figures. On one side of a comparison it gives the function's cost on the
 * basis, which is the unit of the comparison's tables.
 * @param {View} view
 * @param {number} fn
 */
export function figureNote({ shown, comparison, difference }, fn) {
  if (difference) {
    return `In ${spellBasis(difference)}${difference.changes ? "" : "; untested, as a filter is in force"}.`;
  }
  const error = shown.counted && !shown.metric.traced ? "± is the sampling error, at 95%." : "";
  if (!comparison || fn < 0) return error;
  const [total, self] = PARTS.map((part) =>
    spellSides(comparison, costsOnBasis(comparison, functionCosts(fn), part)),
  );
  return `All its calls, before → after, in ${spellBasis(comparison)}: total ${total}, self ${self}. ${error}`;
}
