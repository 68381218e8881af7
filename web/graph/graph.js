/** @file One figure of the page: its parts, and the steps that a reader takes in it. */
import { buildHeat } from "../data/heat.js";
import { Model, pathTo } from "../data/model.js";
import { nextState } from "../data/rules.js";
import { pathToCostliest } from "../data/search.js";
import { UNZOOMED, changedFields } from "../data/state.js";
import { follow } from "../data/trees.js";
import { kindOf } from "../data/views.js";
import { branchName, paintOf } from "../text/facts.js";
import { headingOf, html, isTyping, rebuild, setChildren, unfold } from "../ui/dom.js";
import { Controls } from "./controls.js";
import { fillWindow, titleOf } from "./explorer.js";
import { FlamePane } from "./flame.js";
import { runShortcut } from "./help.js";
import { legendItems, packagePaint, readingGuide, termsInUse } from "./legend.js";
import { Outline } from "./outline.js";
import { Sandwich } from "./sandwich.js";
import {
  breadcrumb,
  describeChoices,
  filterChips,
  matchSteps,
  selectionBar,
  spellMatches,
  spellWhole,
} from "./status.js";
import { Timeline } from "./timeline.js";
import { buildToolbar, viewControls } from "./toolbar.js";

/**
 * @typedef {import("../data/state.js").State} State
 * @typedef {import("../data/trees.js").Branch} Branch
 */

/** The width of a sheet's text, in CSS pixels. */
const PRINT_WIDTH = 700;
/** The explorer opens with its tracks in a window taller and wider than this. */
const TRACKS_ROOM = 600;
/** The static caption holds for as long as only these fields change. */
const PLACING = [
  ...Object.keys(UNZOOMED),
  ..."fn rows search regex heat tracks sort full".split(" "),
];

export class Graph extends Model {
  /** @type {(fn: number) => string} the classes that colour a function */
  paint = () => "";
  /** @type {(metric: string) => void} */
  onMetric = () => {};
  printing = false;

  title = html("p", { class: "v-title" });
  chips = html("div", { class: "v-chips" });
  warning = html("p", { class: "v-warning" });
  crumbs = html("div", { class: "v-crumbs", role: "group", "aria-label": "Zoom" });
  tally = html("span", { class: "v-tally", role: "status" });
  steps = html("span", { class: "v-steps" });
  selection = html("div", { class: "v-selection" });
  legend = html("ul", { class: "v-legend" });
  terms = html("p", { class: "v-terms" });
  guide = html("p", { class: "v-guide" });
  voice = html("div", { class: "v-voice", "aria-live": "polite" });

  /**
   * @param {import("../data/tables.js").Data} data
   * @param {import("../data/tables.js").Entry} entry
   * @param {HTMLElement} figure
   * @param {import("../ui/history.js").Journal} journal
   */
  constructor(data, entry, figure, journal) {
    super(data, entry);
    this.figure = figure;
    this.journal = journal;
    /** Its name in the fragment. */
    this.id = `g${figure.dataset.graph}`;
    /** @type {Controls} */
    this.controls = new Controls(this);
    /** @type {Timeline} */
    this.timeline = new Timeline(this.controls);
    /** @type {{flame: FlamePane, sandwich: Sandwich, outline: Outline}} */
    this.panes = {
      flame: new FlamePane(this),
      sandwich: new Sandwich(this),
      outline: new Outline(this),
    };
    /** @type {HTMLElement} */
    this.element = html(
      "div",
      {
        class: "viewer",
        tabindex: -1,
        keydown: (event) => isTyping(event) || runShortcut(this, event),
      },
      this.title,
      ...buildToolbar(this.controls),
      this.timeline.element,
      this.chips,
      this.warning,
      html("div", { class: "v-key" }, this.legend, this.terms),
      html(
        "div",
        { class: "v-line v-status" },
        ...viewControls(this.controls),
        this.crumbs,
        this.tally,
        this.steps,
      ),
      html(
        "div",
        { class: "v-stage" },
        ...Object.values(this.panes).map((pane) => pane.element),
        this.selection,
      ),
      this.guide,
      this.voice,
    );
  }

  /** @param {number} run */
  runName(run) {
    const names = [this.entry.diff, this.entry].map((side) => side?.runs[run]?.name);
    return [...new Set(names.filter(Boolean))].join(" and ") || `Run ${run + 1}`;
  }

  pane() {
    return this.panes[kindOf(this.state).pane];
  }

  /** Its fields in the fragment. */
  fields() {
    return changedFields(this.state, this.first).map(([key, text]) => [`${this.id}.${key}`, text]);
  }

  /**
   * Changes the view as a step that Back undoes.
   * @param {Partial<State>} change
   * @param {unknown} [gesture] see Journal.record
   */
  set(change, gesture) {
    this.show(nextState(this, this.state, change));
    const isSameGraph = this.journal.at === this.id;
    this.journal.at = this.id;
    if (!isSameGraph) this.journal.gesture = null;
    this.journal.record(gesture);
  }

  /** @param {boolean} full whether to fill the window, where there is room for the tracks */
  explore(full) {
    this.set({ full, tracks: full && Math.min(innerWidth, innerHeight) > TRACKS_ROOM });
    this.focus();
  }

  /** Brings it into sight, and gives it the keyboard. */
  visit() {
    unfold(this.figure);
    // With no scene to keep the height of, the picture is only as tall as its frames.
    this.panes.flame.flame.scene = null;
    this.show(this.state);
    this.figure.scrollIntoView();
    this.scrollToPicked();
    this.focus();
  }

  scrollToPicked() {
    this.element.querySelector(".v-picked")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {keyof State} field */
  flip(field) {
    this.set({ [field]: !this.state[field] });
  }

  /** @param {Branch?} branch */
  zoomTo(branch) {
    if (!branch) return;
    const path = pathTo(branch);
    this.set({ ...UNZOOMED, zoom: path, pick: path, fn: branch.fn });
  }

  /** @param {Branch} branch selected, with the zoom widened if it lies outside */
  pick(branch) {
    const change = { pick: pathTo(branch), fn: branch.fn };
    const zoom = branch.depth < this.zoomed.depth ? { ...UNZOOMED, zoom: change.pick } : {};
    this.set({ ...zoom, ...change }, "pick");
    const texts = [...this.selection.querySelectorAll("b, caption, th, td")].map(
      (cell) => cell.textContent,
    );
    this.say(texts.join(" ") || branchName(this.view, branch));
  }

  /**
   * Goes to the frame that holds most of a function's total or self cost.
   * @param {number} fn
   * @param {State} from
   * @param {"self" | "total"} part
   */
  reveal(fn, from = this.state, part = "total") {
    this.derive(this.possible({ ...from, view: "graph", invert: false }));
    const branch = follow(this.tree, pathToCostliest(this.view, fn, part));
    this.set(branch.parent ? this.placeAt(branch) : { view: "table", fn });
  }

  /** @param {number} step 1 for the next match, -1 for the one before; both wrap round */
  stepMatch(step) {
    if (!this.walk) return;
    if (!kindOf(this.state).framed) return void this.panes.sandwich.table.move(step);
    const branch = this.walk.step(step);
    if (!branch) return;
    this.set(this.placeAt(branch));
    this.scrollToPicked();
  }

  /** @param {string} text for screen readers */
  say(text) {
    this.voice.textContent = text;
  }

  focus() {
    this.pane().focus();
  }

  /** @param {HTMLElement} holder the width to draw at */
  pixels(holder) {
    return this.printing ? PRINT_WIDTH : holder.clientWidth || PRINT_WIDTH;
  }

  /** @param {State} state */
  show(state) {
    const { element } = this;
    const hadFocus = element.contains(document.activeElement);
    this.derive(state);
    const { view, packages } = this;
    const paint = (/** @type {number} */ fn) =>
      packages ? packagePaint(packages.colourOf[fn]) : paintOf(view, state, fn);
    this.paint = this.memo("paint", [view, packages, state.cost, state.all], () => paint);
    if (state.full) unfold(this.figure);
    fillWindow(element, state.full);
    for (const pane of Object.values(this.panes)) pane.element.hidden = pane !== this.pane();
    this.memo("metric", [state.metric], () => this.onMetric(state.metric));
    this.timeline.draw(this.memo("heat", [view], () => buildHeat(view, state)));
    this.controls.update(state);
    this.writeWords();
    this.pane().draw();
    const active = document.activeElement;
    const isAdrift = active === element || !element.contains(active) || active?.closest("[hidden]");
    if ((hadFocus || state.full) && isAdrift && !active?.closest("dialog")) this.focus();
  }

  writeWords() {
    const { state, tree } = this;
    rebuild(this.chips, filterChips(this));
    rebuild(this.crumbs, breadcrumb(this));
    rebuild(this.steps, matchSteps(this));
    rebuild(this.selection, selectionBar(this));
    setChildren(this.legend, legendItems(this));
    this.terms.textContent = termsInUse(this);
    const tally = spellMatches(this) || spellWhole(this);
    if (this.tally.textContent !== tally) this.tally.textContent = tally;
    setChildren(this.warning, [!tree.root.size && "No samples are left under these filters."]);
    const isAltered = changedFields(state, this.first).some(([key]) => !PLACING.includes(key));
    this.figure.classList.toggle("v-altered", isAltered);
    this.guide.textContent = isAltered || state.full ? readingGuide(this) : "";
    if (!this.printing) this.title.textContent = state.full ? titleOf(this.figure) : "";
  }

  /** Draws it for paper, where the heading names the view in place of the tabs. */
  print() {
    const heading = headingOf(this.figure.closest("section:not(.writeup)"))?.firstChild;
    const [usual, title] = [this.first, this.state].map((state) => kindOf(state).title);
    const words = heading?.nodeValue ?? "";
    this.printing = true;
    this.show(this.state);
    if (heading) heading.nodeValue = words.replace(new RegExp(`^${usual}`), title);
    this.title.textContent = describeChoices(this, words.startsWith(usual));
    const restore = () => {
      this.printing = false;
      if (heading) heading.nodeValue = words;
      this.show(this.state);
    };
    addEventListener("afterprint", restore, { once: true });
  }
}
