/** @file The sandwich: every function, and the callers, callees and hottest lines of one. */
import { html, rebuild, setChildren } from "../ui/dom.js";
import {
  branchName,
  figureNote,
  figureRows,
  functionCosts,
  functionRows,
  placeOf,
  shareOf,
} from "../text/facts.js";
import { Flame } from "../ui/flame.js";
import { actionBar } from "./actions.js";
import { sourceBlock } from "./source.js";
import { spellMeasure, spellWeight } from "../text/spell.js";
import { FunctionTable } from "./table.js";
import { figureTable, nameBlock } from "../ui/tooltip.js";
import { baseName } from "../data/tables.js";
import { calleeTree, callerTree } from "../data/trees.js";
import { hottestLines, remembered } from "../data/view.js";

/**
 * @typedef {import("./graph.js").Graph} Graph
 * @typedef {Pick<import("../ui/flame.js").Subject, "tree" | "picked" | "span" | "rows">} Place
 */

const HALF_ROWS = 9;
const MOST_LINES = 8;

/** The callers or the callees. Choosing a frame moves the sandwich to its function. */
class Half {
  /** @type {ReturnType<typeof remembered<Place>>} */
  places = remembered();

  /**
   * @param {Graph} graph
   * @param {"Callers" | "Callees"} label
   */
  constructor(graph, label) {
    this.graph = graph;
    this.rises = label === "Callers";
    this.flame = new Flame(label, {
      open: ({ fn }) => graph.set({ fn }),
      pan: (span) => this.change({ span }),
      deepen: (rows) => this.change({ rows }),
      pick: (picked) => {
        this.change({ picked, span: null });
        graph.say(`${branchName(graph.view, picked)}, depth ${picked.depth}`);
      },
    });
    this.element = html("div", {}, html("p", { class: "v-label" }, label), this.flame.element);
  }

  place() {
    const { view, state } = this.graph;
    return this.places([view, state.fn, state.full], () => {
      const tree = (this.rises ? callerTree : calleeTree)(view, true, state.fn);
      return { tree, picked: null, span: null, rows: HALF_ROWS * (state.full ? 2 : 1) };
    });
  }

  /** @param {Partial<Place>} change */
  change(change) {
    Object.assign(this.place(), change);
    this.draw();
  }

  draw() {
    const { graph, rises } = this;
    const { view, paint, matches } = graph;
    const place = this.place();
    const subject = { ...place, view, paint, matches, rises, zoomed: place.tree.root };
    this.flame.draw(subject, graph.pixels(this.element));
  }
}

/**
 * @param {import("../data/view.js").View} view
 * @param {number} fn
 */
function lineTable(view, fn) {
  const { shown, difference } = view;
  const lines = hottestLines(view, fn);
  const sum = (/** @type {typeof lines} */ some) =>
    some.reduce((all, { weight }) => all + weight, 0);
  const rest = sum(lines.slice(MOST_LINES));
  const unplaced = shown.functions.weight.self[fn] - sum(lines);
  /** @type {(heading: string, weight: number) => string[]} */
  const row = (heading, weight) => [
    heading,
    shareOf(shown, weight),
    spellWeight(shown.metric, weight),
  ];
  const rows = lines.slice(0, MOST_LINES).map(({ file, line, weight }) => {
    return row(file ? `${baseName(file)}:${line}` : `Line ${line}`, weight);
  });
  if (rest) rows.push(row("Other lines", rest));
  if (rows.length && unplaced) rows.push(row("No line recorded", unplaced));
  const label = `Hottest lines, by self ${spellMeasure(shown.metric)}${difference ? " after the change" : ""}`;
  return rows.length ? [html("p", { class: "v-label" }, label), figureTable(rows)] : [];
}

export class Sandwich {
  head = html("div", { class: "v-head" });
  lines = html("div", { class: "v-lines" });

  /** @param {Graph} graph */
  constructor(graph) {
    this.graph = graph;
    this.table = new FunctionTable(graph);
    this.halves = [new Half(graph, "Callers"), new Half(graph, "Callees")];
    const halves = this.halves.map((half) => half.element);
    this.detail = html("div", { class: "v-detail" }, this.head, ...halves, this.lines);
    this.element = html("div", { class: "v-sandwich" }, this.table.element, this.detail);
  }

  focus() {
    this.graph.element.focus({ preventScroll: true });
  }

  /** The pictures in sight. */
  flames() {
    return this.halves.filter((half) => !half.element.hidden).map((half) => half.flame);
  }

  /** @param {number} fn */
  choose(fn) {
    this.graph.set({ fn });
    // On a narrow screen the detail lies under the table.
    this.head.scrollIntoView({ block: "nearest" });
  }

  draw() {
    const { graph } = this;
    const { view, state } = graph;
    if (state.fn < 0) state.fn = this.table.list().listed[0] ?? -1;
    const { fn } = state;
    this.table.draw();
    const isHeld = fn >= 0 && this.halves[0].place().tree.root.size > 0;
    for (const half of this.halves) {
      half.element.hidden = !isHeld;
      if (isHeld) half.draw();
    }
    const source = isHeld && sourceBlock(view, fn);
    setChildren(
      this.lines,
      source ? [...source.parts, ...(source.hasCode ? [] : lineTable(view, fn))] : [],
    );
    const name = fn >= 0 && nameBlock(view.data.functions.name(fn), placeOf(view, fn));
    if (!isHeld) {
      const why = name && html("p", {}, "No sample in this view holds it.");
      rebuild(this.head, [name, why], graph.element);
      return;
    }
    const actions = actionBar(graph, ["Show in the graph", () => graph.reveal(fn)]);
    const figures = figureTable(
      view.difference ? functionRows(view, fn) : figureRows(view, functionCosts(fn)),
    );
    rebuild(
      this.head,
      [name, figures, html("p", {}, figureNote(view, fn)), actions],
      graph.element,
    );
  }
}
