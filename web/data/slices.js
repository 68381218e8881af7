/** @file Chooses samples and adds them up, as render/measure/view.c does. */
import { IDLE_KEY, MARK } from "./tables.js";
import { byFunction, withTotals } from "./shape.js";

/**
 * @typedef {import("./tables.js").Data} Data
 * @typedef {import("./tables.js").Metric} Metric
 * @typedef {import("./shape.js").Cost} Cost
 * @typedef {import("./state.js").State} State
 * @typedef {"weight" | "count" | "square"} Column
 * @typedef {Record<Column, number>} Sum
 *
 * One metric of one file, with the rows that are left of it. `peers` are the files of its run.
 * @typedef {{run: string, artifact: number, peers: number[], metric: Metric, rows: Int32Array}} Source
 *
 * @typedef {object} Side one group of runs, pooled and filtered
 * @property {Metric} metric
 * @property {boolean} counted whether every file knows its sample counts
 * @property {Source[]} sources
 * @property {Sum} whole the denominator: what the slices keep, less idle unless that is kept
 * @property {Sum} idle within the slices, kept or not
 * @property {Cost} weight by node
 * @property {Cost} count by node
 * @property {Cost} square by node
 * @property {Record<Column, Cost>} functions
 */

const THREAD_KEYS = ["thread", "tid"];

/**
 * @param {[string, string][]} labels
 * @param {string} key
 */
export const labelOf = (labels, key) => labels.find((label) => label[0] === key)?.[1];

/** @param {string} label "key=value" */
export const keyOf = (label) => label.split("=", 1)[0];

/**
 * Every metric of the runs' files.
 * @param {Data} data
 * @param {import("./tables.js").Run[]} runs
 */
export function metricsOf(data, runs) {
  return runs.flatMap(({ name, artifacts, metrics }) =>
    artifacts.flatMap((id) =>
      (metrics?.get(id) ?? data.artifacts[id].metrics ?? []).map((metric) => ({
        run: name,
        artifact: id,
        peers: artifacts,
        metric,
      })),
    ),
  );
}

/**
 * The files that a state pools. Of levels only the last is used, with the other parts of its run.
 * @param {Data} data
 * @param {import("./tables.js").Run[]} runs
 * @param {string} name of the metric
 * @param {number} run its number, or -1 for all
 */
export function pooledMetrics(data, runs, name, run) {
  const chosen = run < 0 ? runs : runs.slice(run, run + 1);
  const found = metricsOf(data, chosen).filter(({ metric }) => metric.name === name);
  if (!found[0]?.metric.snapshot) return found;
  const { lead } = found[found.length - 1].metric;
  return lead === undefined ? found.slice(-1) : found.filter(({ metric }) => metric.lead === lead);
}

/** @type {WeakMap<Data, Uint8Array>} */
const knownStackMarks = new WeakMap();

/** @param {Data} data @returns {Uint8Array} by stack: the MARK bits of all of its functions */
function stackMarks(data) {
  let marks = knownStackMarks.get(data);
  if (marks) return marks;
  const { stacks, frames, functions } = data;
  knownStackMarks.set(data, (marks = new Uint8Array(stacks.parent.length)));
  for (let stack = 1; stack < marks.length; stack++) {
    const fn = frames.fn[stacks.value[stack]];
    marks[stack] =
      marks[stacks.parent[stack]] | functions.marks[fn] | (functions.flags[fn] & MARK.idle);
  }
  return marks;
}

/**
 * @param {Data} data
 * @param {State} state
 * @returns {boolean[]} by label set
 */
function passingSets({ sets }, { threads, labels }) {
  return sets.map((set) => {
    const held = set.filter(([key, value]) => labels.includes(`${key}=${value}`));
    const onThread = set.some(
      ([key, value]) => THREAD_KEYS.includes(key) && threads.includes(value),
    );
    return (
      (onThread || !threads.length) &&
      labels.every((label) => held.some(([key]) => label.startsWith(`${key}=`)))
    );
  });
}

/**
 * Applies the slices, patterns, focus and drops to one metric of one file, and adds to the sums.
 * @param {Data} data
 * @param {import("./shape.js").Shape} shape
 * @param {Metric} metric
 * @param {State} state
 * @param {Sum} whole
 * @param {Sum} idle
 * @returns {Int32Array} the rows that are left
 */
export function chooseRows(data, { excluded }, metric, state, whole, idle) {
  const { stack, set, time, weight, count, square } = data.samples;
  const marks = stackMarks(data);
  const passes = passingSets(data, state);
  const idleSets = data.sets.map((labels) => labelOf(labels, IDLE_KEY) !== undefined);
  const needed = state.patterns && data.page.filter?.focus?.length ? MARK.focus : 0;
  const tested = needed | (state.patterns ? MARK.ignore : 0);
  const ranged = state.since > 0 || state.until < Infinity;

  const rows = new Int32Array(metric.rows);
  let kept = 0;
  for (let row = metric.first; row < metric.first + metric.rows; row++) {
    const ns = time[row] * metric.time_step;
    if (!passes[set[row]]) continue;
    if (ranged && (time[row] < 0 || ns < state.since || ns >= state.until)) continue;
    if (marks[stack[row]] & MARK.idle || idleSets[set[row]]) {
      idle.weight += weight[row];
      idle.count += count[row];
      if (!state.idle) continue;
    }
    whole.weight += weight[row];
    whole.count += count[row];
    whole.square += square[row];
    if ((marks[stack[row]] & tested) === needed && !excluded?.[stack[row]]) rows[kept++] = row;
  }
  return rows.subarray(0, kept);
}

/**
 * Gives `target` a cost for each column, worked out when it is first read. Drawing needs only the
 * weights.
 * @template {object} T
 * @param {T} target
 * @param {(column: Column) => Cost} make
 */
function withColumns(target, make) {
  for (const column of /** @type {const} */ (["weight", "count", "square"])) {
    /** @type {Cost | undefined} */
    let cost;
    Object.defineProperty(target, column, { get: () => (cost ??= make(column)) });
  }
  return /** @type {T & Record<Column, Cost>} */ (target);
}

/**
 * @param {Data} data
 * @param {import("./shape.js").Shape} shape
 * @param {{runs: import("./tables.js").Run[], metric: string}} group
 * @param {State} state
 * @returns {Side}
 */
export function buildSide(data, shape, { runs, metric }, state) {
  const pooled = pooledMetrics(data, runs, metric, state.run);
  const known = pooled.length ? pooled : pooledMetrics(data, runs, metric, -1);
  // Files may hold decimal weights to different numbers of places.
  const places = Math.max(...known.map((source) => source.metric.places));
  const scaleOf = (/** @type {Metric} */ metric) => {
    const scale = 10 ** (places - metric.places);
    return { weight: scale, count: 1, square: scale * scale };
  };
  const newSums = () => [0, 0].map(() => ({ weight: 0, count: 0, square: 0 }));
  const sums = newSums();

  const sources = pooled.map((source) => {
    const own = newSums();
    const rows = chooseRows(data, shape, source.metric, state, own[0], own[1]);
    for (const [key, scale] of Object.entries(scaleOf(source.metric))) {
      const column = /** @type {Column} */ (key);
      sums.forEach((sum, i) => (sum[column] += own[i][column] * scale));
    }
    return { ...source, rows };
  });

  const byNode = (/** @type {Column} */ column) => {
    const { stack, [column]: values } = data.samples;
    const self = new Float64Array(shape.fn.length);
    for (const { rows, metric } of sources) {
      const scale = scaleOf(metric)[column];
      for (let i = 0; i < rows.length; i++)
        self[shape.ofStack[stack[rows[i]]]] += values[rows[i]] * scale;
    }
    return withTotals(shape, self);
  };
  /** @type {Side} */
  const side = withColumns(
    {
      metric: { ...known[0].metric, places, busy: sums[1].weight > 0 && !state.idle },
      counted: known.every((source) => source.metric.counted),
      sources,
      whole: sums[0],
      idle: sums[1],
      functions: withColumns({}, (column) => byFunction(shape, side[column], data.functions.count)),
    },
    byNode,
  );
  return side;
}
