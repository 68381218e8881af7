/** @file A graph's state, and the figures, tree, selection and matches that follow from it. */
import { chartLanes, chartTree } from "./chart.js";
import { rankPackages } from "./packages.js";
import { isOrdered, isTimed, possibleState, treeKind } from "./rules.js";
import { MatchWalk, findMatches, matchFunctions } from "./search.js";
import { UNZOOMED, firstState, parsePath, spellPath } from "./state.js";
import { calleeTree, callerTree, follow, lineage } from "./trees.js";
import { UNTESTED, remembered, viewMaker } from "./view.js";
import { kindOf } from "./views.js";

/**
 * @typedef {import("./state.js").State} State
 * @typedef {import("./trees.js").Branch} Branch
 * @typedef {import("./search.js").Matches} Matches
 */

/** A match narrower than this share of its caller is zoomed to itself, not shown among siblings. */
const LEAST_SHARE_IN_CONTEXT = 0.1;

/** @param {Branch} branch */
export const pathTo = (branch) => spellPath(lineage(branch).map(({ key }) => key));

export class Model {
  /** @type {Record<string, ReturnType<typeof remembered<any>>>} */
  memory = {};
  /** @type {Matches?} */
  matches = null;
  /** @type {MatchWalk?} */
  walk = null;
  /** @type {Branch?} */
  picked = null;
  /** @type {ReturnType<typeof chartLanes>} those that the flame chart can show, while it is shown */
  lanes = [];
  /** @type {ReturnType<typeof rankPackages>?} while frames are coloured by package */
  packages = null;
  searchError = "";

  /**
   * @param {import("./tables.js").Data} data
   * @param {import("./tables.js").Entry} entry
   */
  constructor(data, entry) {
    this.data = data;
    this.entry = entry;
    this.first = firstState(entry.metric, (entry.filtered ? data.page.filter : entry.filter) ?? {});
    // A comparison that nothing could test has only untested differences to show.
    this.first.all = entry.diff ? data.column(entry.diff.self).includes(UNTESTED) : false;
    this.state = this.first;
    this.makeView = viewMaker(data, entry, this.first);
    this.view = this.firstView = this.makeView(this.first);
    /** @type {import("./trees.js").Tree} */
    this.tree = calleeTree(this.view, false);
    this.zoomed = this.tree.root;
  }

  /**
   * @template T
   * @param {string} name
   * @param {unknown[]} keys
   * @param {() => T} make called again only when the keys under this name change
   * @returns {T}
   */
  memo(name, keys, make) {
    return (this.memory[name] ??= remembered())(keys, make);
  }

  isTimed() {
    return isTimed(this, this.state);
  }

  isOrdered() {
    return isOrdered(this, this.state);
  }

  /** @param {State} wanted */
  possible(wanted) {
    return possibleState(this, wanted);
  }

  /** The function that is selected, or -1. */
  selected() {
    return kindOf(this.state).framed ? (this.picked?.fn ?? -1) : this.state.fn;
  }

  /** @param {string} metric @returns the view of it under none of the reader's filters */
  plainView(metric) {
    const { data, entry, first } = this;
    if (metric === first.metric) return this.firstView;
    return this.memo("plain", [metric], () => viewMaker(data, entry, first)({ ...first, metric }));
  }

  /** @param {Branch} branch @returns {Partial<State>} selects it and brings it into sight */
  placeAt(branch) {
    const { parent } = branch;
    const zoomed = parent && branch.size >= parent.size * LEAST_SHARE_IN_CONTEXT ? parent : branch;
    return { ...UNZOOMED, zoom: pathTo(zoomed), pick: pathTo(branch), fn: branch.fn };
  }

  /** @param {State} state becomes the graph's, with all that follows from it but the drawing */
  derive(state) {
    const { data } = this;
    this.state = state;
    const view = (this.view = this.makeView(state));
    const kind = treeKind(state);
    const heavy = state.heavy || !kindOf(state).sortable;
    this.lanes = this.memo("lanes", [view, kind], () => (kind === "time" ? chartLanes(view) : []));
    const lane = this.lanes.find(({ label }) => label === state.lane) ?? this.lanes[0];
    this.tree = this.memo("tree", [view, kind, heavy, lane], () => {
      if (kind === "time") return chartTree(view, lane, state);
      return (kind === "up" ? callerTree : calleeTree)(view, heavy);
    });
    this.zoomed = follow(this.tree, parsePath(state.zoom));
    const picked = follow(this.tree, parsePath(state.pick));
    this.picked = picked.parent && picked;

    const matched = this.memo("functions", [state.search, state.regex], () => {
      this.searchError = "";
      try {
        return state.search ? matchFunctions(data, state.search, state.regex) : null;
      } catch {
        this.searchError = "Not a valid regular expression";
        return null;
      }
    });
    const matches = (this.matches = this.memo(
      "matches",
      [view, matched],
      () => matched && findMatches(view, matched),
    ));
    this.walk = this.memo(
      "walk",
      [this.tree, matches],
      () => matches && new MatchWalk(this.tree, matches),
    );

    // Packages are ranked without the reader's filters, so that each keeps its colour under them.
    const byPackage = state.colour === "package" && !view.difference;
    this.packages = byPackage
      ? this.memo("packages", [state.metric], () => rankPackages(this.plainView(state.metric)))
      : null;
  }
}
