/** @file The call tree: a graph's frames as rows that open and close, top-down or bottom-up. */
import { outlineRows } from "../data/outline.js";
import {
  branchCosts,
  branchName,
  briefPlaceOf,
  costsOnBasis,
  placeOf,
  shareOf,
  spellChange,
  spellCost,
} from "../text/facts.js";
import { spellWeight } from "../text/spell.js";
import { html, icon, setAttributes, setChildren } from "../ui/dom.js";
import { swatch } from "./legend.js";

/** @typedef {import("../data/outline.js").Row} Row */

/** Rows all have this height, so only those near the scrolled place need to exist. */
const ROW_PIXELS = 24;
const ROWS_DRAWN = 120;
const ROWS_ABOVE = 20;
const WIDEST_INDENT = 14;

/**
 * @param {import("./graph.js").Graph} graph
 * @param {import("../data/trees.js").Branch} branch
 * @returns {string[]} three figures, of which a phone shows the first and last
 */
function figuresOf({ view: { shown, difference }, tree }, branch) {
  const costs = branchCosts(tree, branch);
  if (difference) {
    const [before, after] = costsOnBasis(difference, costs, "total");
    const sides = [before, after].map((cost) => spellCost(difference, cost));
    return [...sides, spellChange(difference, after - before)];
  }
  const [total, self] = [costs(shown, "weight", "total"), costs(shown, "weight", "self")];
  return [
    shareOf(shown, total),
    spellWeight(shown.metric, total),
    self ? shareOf(shown, self) : "",
  ];
}

export class Outline {
  /** @type {Map<number, boolean>} */
  opened = new Map();
  /** @type {Row[]} */
  rows = [];
  first = 0;
  /** @type {unknown} the frame last scrolled to */
  followed = null;
  head = html("tr", { "aria-rowindex": 1 });
  body = html("tbody");
  grid = html(
    "table",
    {
      role: "treegrid",
      "aria-label": "Call tree",
      tabindex: 0,
      keydown: (event) => this.key(event),
    },
    html("thead", {}, this.head),
    this.body,
  );
  /** Paper cannot scroll, so it says which rows it has. */
  extent = html("p", { class: "v-label" });
  element = html(
    "div",
    { class: "v-outline", scroll: () => this.scrolled() },
    this.grid,
    this.extent,
  );

  /** @param {import("./graph.js").Graph} graph */
  constructor(graph) {
    this.graph = graph;
  }

  focus() {
    this.grid.focus({ preventScroll: true });
  }

  flames() {
    return [];
  }

  draw() {
    const { tree, picked, view } = this.graph;
    const { element } = this;
    this.rows = outlineRows(tree, this.opened, picked);
    const headings = view.difference ? ["Before", "After", "Change"] : ["Total", "Amount", "Self"];
    const callers = tree.reads === "up" ? "callers" : "callees";
    setChildren(
      this.head,
      [...headings, `Function, then its ${callers}`].map((text) =>
        html("th", { scope: "col" }, text),
      ),
    );
    this.grid.setAttribute("aria-rowcount", `${this.rows.length + 1}`);
    this.drawRows(element.scrollTop);
    if (!picked || picked === this.followed) return;
    this.followed = picked;
    const top = this.rows.findIndex(({ branch }) => branch === picked) * ROW_PIXELS;
    const least = top + 3 * ROW_PIXELS - element.clientHeight;
    element.scrollTop = Math.min(top, Math.max(element.scrollTop, least));
    this.scrolled();
  }

  scrolled() {
    const { scrollTop } = this.element;
    if (this.firstFor(scrollTop) !== this.first) this.drawRows(scrollTop);
  }

  /** @param {number} scrollTop */
  firstFor(scrollTop) {
    const above = (Math.floor(scrollTop / ROW_PIXELS / ROWS_ABOVE) - 1) * ROWS_ABOVE;
    return Math.max(0, Math.min(above, this.rows.length - ROWS_DRAWN));
  }

  /** @param {number} scrollTop */
  drawRows(scrollTop) {
    const first = (this.first = this.firstFor(scrollTop));
    const rows = this.rows.slice(first, first + ROWS_DRAWN);
    const depths = rows.map(({ branch }) => branch.depth);
    const least = Math.min(...depths);
    // Deep trees are indented less, so that names stay in sight.
    const room = Math.max(this.graph.pixels(this.element) - 200, 100) * 0.45;
    const indent = Math.min(WIDEST_INDENT, room / (Math.max(...depths) - least));
    const gap = (/** @type {number} */ count) => {
      const row = html("tr", { class: "v-gap", "aria-hidden": "true" });
      row.style.height = `${count * ROW_PIXELS}px`;
      return count > 0 && row;
    };
    setChildren(this.body, [
      gap(first),
      ...rows.map((row, i) => this.row(row, first + i, (row.branch.depth - least) * indent)),
      gap(this.rows.length - first - rows.length),
    ]);
    const isCut = this.graph.printing && rows.length < this.rows.length;
    this.extent.hidden = !isCut;
    this.extent.textContent = `Rows ${first + 1} to ${first + rows.length} of ${this.rows.length}`;
    // The table's layout is fixed, so the columns of figures are given room for their longest.
    const drawn = [this.head, ...this.body.querySelectorAll("tr")];
    [...this.head.cells].slice(0, -1).forEach(({ style }, column) => {
      const lengths = drawn.map(({ cells }) => cells[column]?.textContent?.length ?? 0);
      style.width = `${Math.max(...lengths) + 1}ch`;
    });
    this.element.scrollTop = scrollTop;
    const active = this.body.querySelector("[aria-selected=true]")?.id;
    setAttributes(this.grid, { "aria-activedescendant": active });
  }

  /** @type {(row: Row, index: number, indent: number) => HTMLElement} */
  row(row, index, indent) {
    const { graph } = this;
    const { view, tree, matches, picked } = graph;
    const { branch, isOpen } = row;
    const opens = tree.children(branch).length > 0;
    const [name, place] = [branchName(view, branch), placeOf(view, branch.fn)];
    const twisty = html(
      "i",
      {},
      opens && icon(isOpen ? "M4.5 6.5L8 10l3.5-3.5" : "M6.5 4.5L10 8l-3.5 3.5"),
    );
    twisty.style.marginLeft = `${indent}px`;
    const label = html(matches?.functions[branch.fn] ? "mark" : "span", {}, name);
    const click = (/** @type {MouseEvent} */ { target }) => {
      const toggles = branch === picked || twisty.contains(/** @type {Node} */ (target));
      this.choose(row, toggles ? !isOpen : isOpen);
    };
    return html(
      "tr",
      {
        id: `${graph.id}-row-${index}`,
        "aria-level": branch.depth,
        "aria-rowindex": index + 2,
        "aria-expanded": opens && `${isOpen}`,
        "aria-selected": `${branch === picked}`,
        click,
      },
      ...figuresOf(graph, branch).map((text) => html("td", {}, text)),
      html(
        "td",
        { title: `${name}\n${place}` },
        twisty,
        swatch(graph.paint(branch.fn)),
        label,
        html("small", {}, briefPlaceOf(view, branch.fn)),
      ),
    );
  }

  /** @param {Row} [row] */
  choose(row, isOpen = row?.isOpen) {
    if (!row) return;
    this.opened.set(row.id, !!isOpen);
    this.graph.set(this.graph.placeAt(row.branch), "pick");
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const { rows, graph } = this;
    const at = rows.findIndex(({ branch }) => branch === graph.picked);
    const row = rows[at];
    const { key } = event;
    const step = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -1e9, End: 1e9 }[
      key
    ];
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (step) this.choose(rows[Math.max(0, Math.min(at + step, rows.length - 1))]);
    else if (!row) return;
    else if (key === "Enter" || key === " ") this.choose(row, !row.isOpen);
    else if (key === "ArrowRight") {
      if (rows[at + 1]?.branch.parent === row.branch) this.choose(rows[at + 1]);
      else this.choose(row, true);
    } else if (key === "ArrowLeft") {
      if (rows[at + 1]?.branch.parent === row.branch) this.choose(row, false);
      else this.choose(rows.find(({ branch }) => branch === row.branch.parent));
    } else return;
    event.preventDefault();
  }
}
