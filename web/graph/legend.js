/** @file What a graph's colours and lengths mean: its legend and its caption. */
import { KINDS } from "../data/tables.js";
import { UNTESTED } from "../data/view.js";
import { kindOf } from "../data/views.js";
import { isVoidGain, spellBasis } from "../text/facts.js";
import { spellMeasure } from "../text/spell.js";
import { html, svg } from "../ui/dom.js";

/** @typedef {import("./graph.js").Graph} Graph */

const KIND_LABELS = [
  "Own code",
  "Libraries",
  "Runtime",
  "Kernel",
  "Garbage collection",
  "Idle or unnamed",
];

/** The metric of a distributed trace, whose frames are spans and not code. */
const SPAN_METRIC = "critical-path";
/** @type {Record<string, string>} */
const SPAN_LABELS = { own: "Spans", runtime: "Uninstrumented or runtime" };

/** @param {number} place among the packages that have a colour, or -1 */
export const packagePaint = (place) => (place >= 0 ? `v-package v-p${place}` : "other");

/** @param {string} paint a frame's class */
export const swatch = (paint) =>
  svg(
    "svg",
    { class: `v-swatch f ${paint}`, "aria-hidden": "true" },
    svg("rect", { width: 10, height: 10, rx: 2 }),
  );

/**
 * @param {Graph} graph
 * @returns {string[][]} the class and meaning of each colour in use
 */
function colourKey({ view: { data, shown, difference }, state, packages }) {
  if (packages) {
    return [
      ...packages.names.map((name, i) => [packagePaint(i), name]),
      [packagePaint(-1), "Other"],
    ];
  }
  if (!difference) {
    const held = KINDS.map(() => false);
    shown.functions.weight.total.forEach(
      (total, fn) => (held[data.functions.kind[fn]] ||= !!total),
    );
    const labels = shown.metric.name === SPAN_METRIC ? SPAN_LABELS : {};
    return KINDS.map((kind, i) => [kind, labels[kind] ?? KIND_LABELS[i]]).filter((_, i) => held[i]);
  }
  const key = changeKey(difference.changes?.[state.cost], state);
  const kept = key.filter(([paint]) => !isVoidGain(difference, paint));
  if (kept.length < key.length) kept.splice(-1, 0, ["no-gain", "Fell, but is no gain"]);
  return kept;
}

/** @type {(changes: Float64Array | undefined, state: {all: boolean}) => string[][]} */
function changeKey(changes, state) {
  const doubt = changes && !changes.includes(UNTESTED) ? "not confirmed" : "untested";
  const pale = [
    ["more", `More, ${doubt}`],
    ["less", `Less, ${doubt}`],
    ["none", "About the same"],
  ];
  if (!changes || changes.includes(UNTESTED)) return pale;
  const confirmed = [
    ["grew", "Grew"],
    ["shrank", "Shrank"],
    ["added", "Added"],
    ["removed", "Removed"],
  ];
  return [
    ...confirmed.filter((_, i) => i < 2 || changes.includes(i + 1)),
    ...(state.all ? pale : [["none", "No confirmed change"]]),
  ];
}

/** @param {Graph} graph */
export function legendItems(graph) {
  const key = colourKey(graph);
  if (graph.matches?.count) key.push(["match", "Match"]);
  return key.map(([paint, label]) => html("li", {}, swatch(paint), label));
}

/** @param {Graph} graph what the words mean that its view and its choices put in sight */
export function termsInUse({ view: { difference }, state }) {
  const { pane } = kindOf(state);
  return [
    pane === "sandwich" && "A sandwich shows one function between its callers and its callees.",
    (difference || pane !== "flame") && "Self is a function's own cost; total adds what it calls.",
    difference?.changes &&
      !difference.changes[state.cost].includes(UNTESTED) &&
      "Confirmed means large and unlikely to be chance.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** @param {Graph} graph how to read what is shown, where the static caption would be wrong */
export function readingGuide({ view: { shown, difference }, state, entry }) {
  const measure = spellMeasure(shown.metric);
  const [near, far] = state.flame ? ["bottom", "above"] : ["top", "below"];
  const order = `Left to right is ${state.heavy ? "heaviest first" : "alphabetical"}, not time.`;
  const side = entry.diff ? `, ${state.side === "before" ? "before" : "after"} the change` : "";
  const colour = `colour is the change in the function's ${state.cost} cost`;
  const width = difference
    ? `Width is the larger of the two sides, in ${spellBasis(difference)}; ${colour}.`
    : `Width is share of ${measure}${side}.`;
  const axis = shown.metric.timed
    ? "Left to right is time, and a gap is time without a sample."
    : `The file records the order of samples but no clock, so the axis is the ${measure} sampled so far, and waits take no width.`;
  /** @type {Record<string, string>} */
  const guides = {
    graph: state.invert
      ? `${width} The functions that were running are at the ${near}, with their callers ${far}. ${order}`
      : `${width} Each function has its callees ${far} it. ${order}`,
    table: `Totals count recursion once. ${width}`,
    chart: `A flame chart of one thread${side}: a function appears once for each stretch in which it was seen. ${axis}`,
    tree:
      (state.invert
        ? "The first rows are the functions that were running. A row under one is the part of that cost that came through this caller. "
        : "") +
      (difference
        ? `Figures are totals in ${spellBasis(difference)}; ${colour}.`
        : `Shares are of ${measure}${side}.`),
  };
  const untested = difference && !difference.changes;
  return (
    guides[state.view] +
    (untested
      ? " Differences under a filter are untested and may be chance; flamecite diff with the same filter tests them."
      : "")
  );
}
