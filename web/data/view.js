/** @file The numbers that a state asks for. Every figure in the viewer comes from a View. */
import { KINDS, MARK } from "./tables.js";
import { buildShape, withTotals } from "./shape.js";
import { buildSide, metricsOf } from "./slices.js";
import { changedFields } from "./state.js";
import { sideOf } from "./views.js";

/**
 * @typedef {import("./tables.js").Data} Data
 * @typedef {import("./tables.js").Entry} Entry
 * @typedef {import("./slices.js").Side} Side
 * @typedef {import("./state.js").State} State
 *
 * @typedef {object} Comparison
 * @property {[Side, Side]} sides before and after
 * @property {number[]} scales put each side's weights on the basis
 * @property {string} basis "" where each side's shares are compared for want of the report's basis
 * @property {boolean} gainsAreVoid whether the after side saves by failing or by doing less
 * @property {string} unit of a cost on the basis, or "share"
 * @property {Record<string, Float64Array>?} changes by "self" or "total", then by function: a
 *   place in CHANGES. Statistics stay in C, so under a filter of the reader's there are none.
 *
 * @typedef {object} View
 * @property {Data} data
 * @property {import("./shape.js").Shape} shape
 * @property {Side} shown in a difference, the after side
 * @property {Comparison?} comparison of the graph's two sides, whichever is shown
 * @property {Comparison?} difference the same, when it is what is shown
 * @property {import("./shape.js").Cost} size what widths are drawn from; never negative
 * @property {Line[][]} [lines] kept by hottestLines
 */

export const CHANGES = ["none", "grew", "shrank", "added", "removed", "untested"];
export const UNTESTED = CHANGES.indexOf("untested");

/** The fields of a state that change its figures. */
const FILTER_FIELDS =
  "metric run threads labels since until idle patterns own focus merged dropped".split(" ");
const FOREIGN_KINDS = ["library", "runtime", "kernel"];

/**
 * Makes a function that calls `make` again only when its keys change.
 * @template T
 * @returns {(keys: unknown[], make: () => T) => T}
 */
export function remembered() {
  /** @type {{keys: unknown[], value: T}?} */
  let last = null;
  return (keys, make) => {
    if (!last || keys.some((key, i) => key !== last?.keys[i])) last = { keys, value: make() };
    return last.value;
  };
}

/**
 * @param {State} state
 * @param {State} first
 * @returns {string[][]} the filters in which they differ, each with its value
 */
export const changedFilters = (state, first) =>
  changedFields(state, first).filter(([key]) => FILTER_FIELDS.includes(key));

/**
 * The metrics that a graph can show; in a comparison, those that both sides have.
 * @param {Data} data
 * @param {Entry} entry
 */
export function metricNames(data, { runs, metric, diff }) {
  const namesOf = (/** @type {typeof runs} */ side) =>
    metricsOf(data, side).map((source) => source.metric.name);
  const before = namesOf(diff?.runs ?? runs);
  return [...new Set(namesOf(runs))].filter((name) => name === metric || before.includes(name));
}

/**
 * The shape that a state's hiding, merging, focus and drops leave.
 * @param {Data} data
 * @param {Entry} entry
 * @param {State} state
 */
function shapeFor(data, { diff }, state) {
  const { functions, stacks, frames } = data;
  const map = diff && data.column(diff.map);
  const [merged, dropped] = [state.merged, state.dropped].map((list) => new Set(list.map(Number)));
  const shownAs = new Int32Array(functions.count).map((_, fn) => {
    const counted = map?.[fn] ?? fn;
    const isHidden =
      merged.has(counted) ||
      (state.patterns && functions.marks[fn] & MARK.hide) ||
      (state.own && FOREIGN_KINDS.includes(KINDS[functions.kind[fn]]));
    return isHidden && counted !== state.focus ? -1 : counted;
  });
  const shape = buildShape(data, shownAs, state.fold, state.focus);
  if (state.focus < 0 && !dropped.size) return shape;
  const excluded = new Uint8Array(stacks.parent.length);
  for (let stack = 1; dropped.size && stack < excluded.length; stack++) {
    const fn = frames.fn[stacks.value[stack]];
    excluded[stack] = excluded[stacks.parent[stack]] || +dropped.has(map?.[fn] ?? fn);
  }
  // Under a focus, a stack without the function has no frame left.
  if (state.focus >= 0) shape.ofStack.forEach((node, stack) => (excluded[stack] ||= +!node));
  return { ...shape, excluded };
}

/**
 * @param {Data} data
 * @param {import("./tables.js").DiffEntry} diff
 * @param {[Side, Side]} sides
 * @param {string[]} filters the fields that the reader changed
 * @returns {Comparison}
 */
function compareSides(data, diff, sides, filters) {
  const changes = filters.length
    ? null
    : { self: data.column(diff.self), total: data.column(diff.total) };
  const gainsAreVoid = diff.gains_are_void;
  // The scales were found for one metric of whole runs, and say nothing of any other stretch.
  if (filters.some((key) => ["metric", "run", "since", "until"].includes(key))) {
    const scales = sides.map((side) => 1 / (side.whole.weight || 1));
    return { sides, scales, basis: "", unit: "share", changes, gainsAreVoid };
  }
  const { basis, unit } = diff;
  return {
    sides,
    scales: [diff.before_scale, diff.after_scale],
    basis,
    unit,
    changes,
    gainsAreVoid,
  };
}

/**
 * A difference gives each stack the larger of its two costs, so removed code stays visible.
 * @param {import("./shape.js").Shape} shape
 * @param {Side} shown
 * @param {Comparison?} difference
 */
function sizesOf(shape, shown, difference) {
  const { self } = shown.weight;
  if (!difference) {
    return self.some((cost) => cost < 0) ? withTotals(shape, self.map(Math.abs)) : shown.weight;
  }
  const { sides, scales } = difference;
  const larger = (/** @type {number} */ cost, /** @type {number} */ node) =>
    Math.max(Math.abs(sides[0].weight.self[node]) * scales[0], Math.abs(cost) * scales[1]);
  return withTotals(shape, self.map(larger));
}

/**
 * @param {Data} data
 * @param {Entry} entry
 * @param {State} first
 * @returns {(state: State) => View} gives the same View for as long as its figures stay the same
 */
export function viewMaker(data, entry, first) {
  /** @type {ReturnType<typeof remembered<import("./shape.js").Shape>>} */
  const shapes = remembered();
  /** @type {ReturnType<typeof remembered<Side[]>>} */
  const pools = remembered();
  /** @type {ReturnType<typeof remembered<View>>} */
  const views = remembered();
  const { runs, diff } = entry;

  return (state) => {
    const { patterns, own, fold, focus, merged, dropped } = state;
    const shape = shapes([patterns, own, fold, focus, `${merged} ${dropped}`], () =>
      shapeFor(data, entry, state),
    );
    const filters = changedFilters(state, first);
    const sides = pools([shape, JSON.stringify(filters)], () => {
      const { metric } = state;
      const groups = [{ runs, metric }];
      if (diff) groups.unshift(metric === entry.metric ? diff : { runs: diff.runs, metric });
      return groups.map((group) => buildSide(data, shape, group, state));
    });
    const side = sideOf(state);
    return views([sides, side], () => {
      const shown = sides[side === "before" ? 0 : sides.length - 1];
      const changed = filters.map(([key]) => key);
      const comparison = diff ? compareSides(data, diff, [sides[0], sides[1]], changed) : null;
      const difference = side === "diff" ? comparison : null;
      return {
        data,
        shape,
        shown,
        comparison,
        difference,
        size: sizesOf(shape, shown, difference),
      };
    });
  };
}

/** @typedef {{file: string, line: number, weight: number}} Line */

/**
 * The cost of a frame that is left out goes to the line that called it.
 * @param {View} view
 * @returns {Line[][]} by function
 */
function linesByFunction({ data, shape: { shownAs }, shown }) {
  const { frames, samples, stacks, functions } = data;
  const lastShown = new Int32Array(stacks.parent.length).fill(-1);
  for (let stack = 1; stack < lastShown.length; stack++) {
    const frame = stacks.value[stack];
    lastShown[stack] = shownAs[frames.fn[frame]] < 0 ? lastShown[stacks.parent[stack]] : frame;
  }
  const weights = new Float64Array(frames.fn.length);
  for (const { rows, metric } of shown.sources) {
    const scale = 10 ** (shown.metric.places - metric.places);
    for (const row of rows) {
      const frame = lastShown[samples.stack[row]];
      if (frame >= 0) weights[frame] += samples.weight[row] * scale;
    }
  }
  /** @type {Line[][]} */
  const lines = new Array(functions.count);
  weights.forEach((weight, frame) => {
    const [fn, line] = [frames.fn[frame], frames.line[frame]];
    if (!weight || !line) return;
    const file = data.text(frames.source[frame]) || functions.file(fn);
    (lines[shownAs[fn]] ??= []).push({ file, line, weight });
  });
  return lines;
}

/**
 * The self cost of each line of a function, costliest first. Frames without a line are left out.
 * @param {View} view
 * @param {number} fn
 */
export function hottestLines(view, fn) {
  view.lines ??= linesByFunction(view);
  return (view.lines[fn] ?? []).sort((a, b) => b.weight - a.weight);
}
