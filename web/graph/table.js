/** @file The sandwich's table of every function. */
import { button, html, rebuild } from "../ui/dom.js";
import {
  HEADINGS,
  changeOf,
  costsOnBasis,
  functionCosts,
  isConfirmed,
  judgedPart,
  placeOf,
  shareOf,
  spellChange,
  spellCost,
  spellVerdict,
} from "../text/facts.js";
import { swatch } from "./legend.js";
import { spellCount, spellFixed, spellWeight } from "../text/spell.js";
import { remembered } from "../data/view.js";

/**
 * @typedef {import("../data/view.js").View} View
 * @typedef {import("../data/state.js").State} State
 *
 * @typedef {object} Column
 * @property {string} key
 * @property {string} heading
 * @property {(fn: number) => number} value
 * @property {(fn: number) => string[]} spell the figure, and a lesser one to go under it
 * @property {(fn: number) => number} [rank] what it sorts by, if not its value
 */

const FIRST_ROWS = 50;

/**
 * @param {View} view
 * @param {State} state
 * @returns {Column[]}
 */
function figureColumns({ shown, difference }, state) {
  if (!difference) {
    return /** @type {const} */ (["self", "total"]).map((key) => {
      const weights = shown.functions.weight[key];
      return {
        key,
        heading: HEADINGS[key],
        value: (fn) => weights[fn] / 10 ** shown.metric.places,
        spell: (fn) => [shareOf(shown, weights[fn]), spellWeight(shown.metric, weights[fn])],
      };
    });
  }
  const part = judgedPart(state);
  const costs = (/** @type {number} */ fn) => costsOnBasis(difference, functionCosts(fn), part);
  const change = (/** @type {number} */ fn) => costs(fn)[1] - costs(fn)[0];
  /** @type {Column[]} */
  const sides = ["Before", "After"].map((heading, side) => ({
    key: heading.toLowerCase(),
    heading,
    value: (fn) => costs(fn)[side],
    spell: (fn) => [spellCost(difference, costs(fn)[side])],
  }));
  return [
    ...sides,
    {
      key: "change",
      heading: "Change",
      value: change,
      rank: (fn) => Math.abs(change(fn)),
      spell: (fn) => [
        spellChange(difference, change(fn)),
        spellVerdict(changeOf(difference, fn, part)),
      ],
    },
  ];
}

/**
 * @param {View} view
 * @param {State} state
 * @param {Uint8Array} [matched]
 */
export function listFunctions(view, state, matched) {
  const { shown, difference } = view;
  const columns = figureColumns(view, state);
  const wanted = state.sort.replace("-", "");
  const column = columns.find(({ key }) => key === wanted) ?? columns[difference ? 2 : 0];
  const sides = (difference?.sides ?? [shown]).map((side) => side.functions);
  const confirmedOnly = difference?.changes && !state.all;
  const listed = [...shown.functions.weight.total.keys()].filter(
    (fn) =>
      sides.some(({ weight, count }) => weight.total[fn] || weight.self[fn] || count.total[fn]) &&
      (!matched || matched[fn]) &&
      (!confirmedOnly || isConfirmed(changeOf(difference, fn, state.cost))),
  );
  if (wanted !== "name") {
    const ranks = new Float64Array(view.data.functions.count);
    for (const fn of listed) ranks[fn] = (column.rank ?? column.value)(fn);
    const { total } = shown.functions.weight;
    listed.sort((a, b) => ranks[b] - ranks[a] || total[b] - total[a] || a - b);
  }
  if (state.sort.startsWith("-")) listed.reverse();
  return { columns, listed, sorted: wanted === "name" ? wanted : column.key, confirmedOnly };
}

export class FunctionTable {
  /** @type {ReturnType<typeof remembered<ReturnType<typeof listFunctions>>>} */
  lists = remembered();
  most = FIRST_ROWS;
  element = html("div", { class: "v-table", keydown: (event) => this.key(event) });

  /** @param {import("./graph.js").Graph} graph */
  constructor(graph) {
    this.graph = graph;
  }

  list() {
    const { view, state, matches } = this.graph;
    return this.lists([view, matches, state.sort, state.cost, state.all], () => {
      this.most = FIRST_ROWS;
      this.element.scrollTop = 0;
      return listFunctions(view, state, matches?.functions);
    });
  }

  /** @param {number} step how many rows to move the choice by */
  move(step) {
    const { listed } = this.list();
    const at = Math.max(0, Math.min(listed.indexOf(this.graph.state.fn) + step, listed.length - 1));
    this.most = Math.max(this.most, at + 1);
    this.graph.set({ fn: listed[at] ?? -1 }, "choose");
    const chosen = this.element.querySelector("tr[aria-current] button");
    chosen?.scrollIntoView({ block: "nearest" });
    return chosen;
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const step = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10 }[event.key];
    if (!step) return;
    event.preventDefault();
    /** @type {HTMLElement?} */ (this.move(step))?.focus();
  }

  /**
   * @param {string} key
   * @param {string} heading
   */
  heading(key, heading) {
    const isSorted = this.list().sorted === key;
    const reversed = this.graph.state.sort.startsWith("-");
    const direction = reversed === (key === "name") ? "descending" : "ascending";
    const sort = () => this.graph.set({ sort: isSorted && !reversed ? `-${key}` : key });
    const attributes = { scope: "col", "aria-sort": isSorted && direction };
    return html("th", attributes, button(heading, sort, { "data-key": key }));
  }

  /**
   * @param {number} fn
   * @param {boolean} isTabStop Tab stops at one row; arrow keys reach the rest
   */
  row(fn, isTabStop) {
    const { view, state } = this.graph;
    const [name, place] = [view.data.functions.name(fn), placeOf(view, fn)];
    const opener = html("button", { type: "button", tabindex: isTabStop ? 0 : -1, "data-key": fn });
    opener.append(swatch(this.graph.paint(fn)), name);
    const cells = this.list().columns.map(({ value, spell }) => {
      const [figure, lesser] = spell(fn);
      return html(
        "td",
        {},
        html("data", { value: value(fn) }, figure),
        lesser && html("small", {}, lesser),
      );
    });
    return html(
      "tr",
      {
        "aria-current": fn === state.fn && "true",
        click: () => this.graph.panes.sandwich.choose(fn),
      },
      html(
        "th",
        { scope: "row", title: `${name}\n${place}` },
        opener,
        html("small", {}, place.replace(/.*\/(?=.*\/)/, "…/")),
      ),
      ...cells,
    );
  }

  draw() {
    const { columns, listed, confirmedOnly } = this.list();
    const shown = listed.slice(0, this.most);
    const stop = shown.includes(this.graph.state.fn) ? this.graph.state.fn : shown[0];
    const more = () => {
      this.most *= 4;
      this.draw();
    };
    const headings = columns.map(({ key, heading }) => this.heading(key, heading));
    const table = html(
      "table",
      { "aria-label": "Functions", "aria-rowcount": listed.length + 1 },
      html("thead", {}, html("tr", {}, this.heading("name", "Function"), ...headings)),
      html("tbody", {}, ...shown.map((fn) => this.row(fn, fn === stop))),
    );
    const isCut = shown.length < listed.length;
    const foot = html(
      "p",
      { class: "v-line" },
      isCut && `${spellFixed(shown.length)} of `,
      spellCount(listed.length, confirmedOnly ? "confirmed change" : "function"),
      isCut && button("Show more", more, { class: "v-link", "data-key": "more" }),
    );
    const { scrollTop } = this.element;
    rebuild(this.element, [table, foot], this.graph.element);
    this.element.scrollTop = scrollTop;
  }
}
