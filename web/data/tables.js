/** @file The tables of a data block, ready for use. docs/data-block.md names each field. */
import { decodeColumn, decodeText, pieceBounds } from "./block.js";
import { applyStandIns } from "./stand_ins.js";

/**
 * @typedef {object} Metric
 * @property {string} name
 * @property {string} unit
 * @property {number} clock
 * @property {boolean} counted
 * @property {boolean} traced
 * @property {boolean} snapshot
 * @property {number} places
 * @property {number} rows
 * @property {boolean} timed
 * @property {boolean} [ordered] whether its times are only places in an order
 * @property {boolean} [busy] whether a view of it sets idle samples aside
 * @property {number} time_step
 * @property {number} time_shift
 * @property {boolean} usual whether it is its file's default
 * @property {number} first its first row in the sample columns
 * @property {number} [lead] the artifact of the first part of its run, if it is a part
 * @property {number} last its latest time
 *
 * @typedef {object} Excerpt the source of one function
 * @property {string} function
 * @property {string} file
 * @property {number} column
 * @property {string} source
 * @property {string} path
 * @property {string} stale
 * @property {number[]} lines
 * @property {string} text
 *
 * @typedef {object} Artifact
 * @property {Excerpt[]} [excerpts]
 * @property {Metric[]} [metrics]
 * @property {number} [default_metric]
 * @property {number} [first_sample_s]
 * @property {{start_s: number, ms: number}[]} [pauses]
 * @property {{started_s?: number?, step_s: number, series: {start_s: number, p95_ms: number?}[]}} [load]
 *
 * @typedef {object} Run
 * @property {string} name
 * @property {number[]} artifacts
 * @property {import("./stand_ins.js").StandIn[]} [stand_ins]
 * @property {Map<number, Metric[]>} [metrics] those of the stand-ins, by artifact
 *
 * @typedef {object} DiffEntry
 * @property {Run[]} runs
 * @property {string} metric
 * @property {number} before_scale
 * @property {number} after_scale
 * @property {boolean} gains_are_void
 * @property {string} basis
 * @property {string} unit
 * @property {string} map
 * @property {string} self
 * @property {string} total
 * @property {string} [cite]
 *
 * @typedef {object} Entry
 * @property {Run[]} runs
 * @property {string} metric
 * @property {boolean} filtered
 * @property {Filter} [filter] its own, when the page's does not apply
 * @property {string} [cite]
 * @property {DiffEntry} [diff]
 *
 * @typedef {object} Filter
 * @property {string[]} [focus]
 * @property {string[]} [ignore]
 * @property {string[]} [hide]
 * @property {string[]} [threads]
 * @property {string[]} [labels]
 * @property {number?} [since_ns]
 * @property {number?} [until_ns]
 * @property {boolean} [keep_idle]
 *
 * @typedef {ReturnType<typeof readData>} Data
 */

export const MARK = { focus: 1, ignore: 2, hide: 4, idle: 16 };
export const KINDS = ["own", "library", "runtime", "kernel", "gc", "other"];
export const IDLE_KEY = "(idle)";

/** @param {string} path */
export const baseName = (path) => path.replace(/^.*[/\\]/, "");

/** @param {Float64Array} column differences, which become their running sum */
function runningSum(column) {
  for (let i = 1; i < column.length; i++) column[i] += column[i - 1];
  return column;
}

/**
 * A tree whose node 0, the root, has no row in the block.
 * @param {Float64Array} up
 * @param {Float64Array} values
 */
function readTree(up, values) {
  const parent = new Int32Array(up.length + 1);
  const value = new Int32Array(up.length + 1);
  for (let i = 0; i < up.length; i++) {
    if (!(up[i] >= 1 && up[i] <= i + 1)) throw new Error("the data block is damaged");
    parent[i + 1] = i + 1 - up[i];
  }
  value.set(values, 1);
  return { parent, value };
}

/**
 * Names are decoded when first asked for: the first graph needs few of them.
 * @param {Uint8Array} bytes
 * @returns {(name: number) => string}
 */
function readNames(bytes) {
  const bounds = pieceBounds(bytes);
  const texts = new Array(bounds.length / 2);
  return (name) =>
    (texts[name] ??= decodeText(bytes.subarray(bounds[2 * name], bounds[2 * name + 1])));
}

/** @param {import("./block.js").Sections} sections */
export function readData(sections) {
  const section = (/** @type {string} */ name) => sections.get(name) ?? new Uint8Array();
  const column = (/** @type {string} */ name) => decodeColumn(section(name));
  const text = readNames(section("names"));

  /** @type {Artifact[]} */
  const artifacts = JSON.parse(decodeText(section("evidence"))).artifacts;
  const time = column("sample.time");
  let rows = 0;
  for (const { metrics = [], default_metric } of artifacts) {
    for (const metric of metrics) {
      metric.usual = metric === metrics[default_metric ?? 0];
      metric.first = rows;
      metric.last = 0;
      for (const end = rows + metric.rows; rows < end; rows++)
        metric.last = Math.max(metric.last, time[rows]);
    }
  }

  const [keys, values] = [column("label.key"), column("label.value")];
  const tree = readTree(column("set.up"), column("set.label"));
  /** @type {[key: string, value: string][][]} */
  const sets = [[]];
  for (let set = 1; set < tree.parent.length; set++) {
    const label = tree.value[set];
    sets.push([...sets[tree.parent[set]], [text(keys[label]), text(values[label])]]);
  }

  const [names, files] = [runningSum(column("function.name")), column("function.file")];
  /** @type {{filter?: Filter, graphs?: Entry[]}} */
  const page = JSON.parse(decodeText(section("page")));
  const samples = {
    stack: new Int32Array(runningSum(column("sample.stack"))),
    set: new Int32Array(column("sample.labels")),
    time,
    weight: column("sample.weight"),
    count: column("sample.count"),
  };
  const runs = (page.graphs ?? []).flatMap((entry) => [...entry.runs, ...(entry.diff?.runs ?? [])]);
  applyStandIns({ artifacts, sets, samples }, runs);
  return {
    page,
    artifacts,
    column,
    text,
    sets,
    functions: {
      count: names.length,
      name: (/** @type {number} */ fn) => text(names[fn]),
      file: (/** @type {number} */ fn) => text(files[fn]),
      line: column("function.line"),
      column: column("function.column"),
      flags: column("function.flags"),
      kind: column("function.kind"),
      marks: column("function.marks"),
    },
    frames: {
      fn: new Int32Array(runningSum(column("frame.function"))),
      source: column("frame.source"),
      line: column("frame.line"),
    },
    stacks: readTree(column("stack.up"), column("stack.frame")),
    samples: {
      ...samples,
      /** The sum of the squares of a row's weights, taking its samples to weigh the same. */
      square: samples.weight.map((sum, row) => (sum * sum) / (samples.count[row] || 1)),
    },
  };
}
