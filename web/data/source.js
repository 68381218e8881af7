/** @file A function's embedded source with the cost of each line, as render/lines/lines.c gives it. */
import { baseName } from "./tables.js";

/**
 * @typedef {import("./view.js").View} View
 * @typedef {{line: number, self: number, total: number, text: string}} SourceLine
 */

const ANONYMOUS = 8;

/**
 * The excerpts that the shown profiles hold for the function, or for any that is counted as it.
 * @param {View} view
 * @param {number} fn
 */
function excerptsOf({ data: { artifacts, functions }, shape: { shownAs }, shown }, fn) {
  const all = shown.sources.flatMap(({ artifact }) => artifacts[artifact].excerpts ?? []);
  /** @type {typeof all} */
  const found = [];
  for (let id = 0; all.length && id < functions.count; id++) {
    if (shownAs[id] !== fn) continue;
    const [name, file] = [functions.name(id), functions.file(id)];
    const column = functions.flags[id] & ANONYMOUS ? functions.column[id] : 0;
    found.push(
      ...all.filter((it) => it.function === name && it.file === file && it.column === column),
    );
  }
  return found;
}

/**
 * A stack adds to a line's total once, however often it passes the line.
 * @param {View} view
 * @param {number} fn
 * @param {string} file of the lines
 * @param {Map<number, SourceLine>} lines
 * @returns {number} the cost that is on any of them
 */
function addCosts({ data, shape: { shownAs }, shown }, fn, file, lines) {
  const { frames, samples, stacks } = data;
  const count = stacks.parent.length;
  const total = new Float64Array(count);
  for (const { rows, metric } of shown.sources) {
    const scale = 10 ** (shown.metric.places - metric.places);
    for (const row of rows) total[samples.stack[row]] += samples.weight[row] * scale;
  }
  const self = total.slice();
  for (let stack = count - 1; stack > 0; stack--) {
    total[stacks.parent[stack]] += total[stack];
    if (shownAs[frames.fn[stacks.value[stack]]] < 0) self[stacks.parent[stack]] += self[stack];
  }
  // The nearest stack, at or above each, that ends on one of the lines.
  const above = new Int32Array(count);
  let placed = 0;
  for (let stack = 1; stack < count; stack++) {
    const frame = stacks.value[stack];
    let outer = (above[stack] = above[stacks.parent[stack]]);
    const row = shownAs[frames.fn[frame]] === fn && lines.get(frames.line[frame]);
    if (!row || baseName(data.text(frames.source[frame]) || file) !== baseName(file)) continue;
    above[stack] = stack;
    if (!outer) placed += total[stack];
    while (outer && frames.line[stacks.value[outer]] !== row.line)
      outer = above[stacks.parent[outer]];
    row.self += self[stack];
    if (!outer) row.total += total[stack];
  }
  return placed;
}

/**
 * @param {View} view
 * @param {number} fn
 * @returns {{path: string, stale: string, lines: SourceLine[], placed: number}?} null without source
 */
export function sourceOf(view, fn) {
  const excerpts = excerptsOf(view, fn);
  if (!excerpts.length) return null;
  const { path, stale, source } = excerpts.find((it) => it.stale) ?? excerpts[0];
  /** @type {Map<number, SourceLine>} */
  const lines = new Map();
  for (const excerpt of excerpts) {
    if (stale || excerpt.path !== path) continue;
    const texts = excerpt.text.split("\n");
    excerpt.lines.forEach((line, i) =>
      lines.set(line, { line, self: 0, total: 0, text: texts[i] ?? "" }),
    );
  }
  const placed = addCosts(view, fn, source, lines);
  return { path, stale, placed, lines: [...lines.values()].sort((a, b) => a.line - b.line) };
}
