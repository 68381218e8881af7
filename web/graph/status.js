/** @file The words around a graph: its filters, breadcrumb, matches and selection. */
import { lineage, sumAt } from "../data/trees.js";
import { changedFilters } from "../data/view.js";
import { kindOf, sideOf } from "../data/views.js";
import { branchName, costsOnBasis, shareOf, spellBasis, spellSides } from "../text/facts.js";
import {
  spellCount,
  spellFixed,
  spellMoment,
  spellSamples,
  spellShare,
  spellWeight,
} from "../text/spell.js";
import { CROSS, button, html, icon } from "../ui/dom.js";
import { describeBranch } from "../ui/tooltip.js";
import { actionBar } from "./actions.js";
import { copyStack } from "./share.js";

/**
 * @typedef {import("./graph.js").Graph} Graph
 * @typedef {import("../data/state.js").State} State
 */

const CRUMBS_SHOWN = 4;

/**
 * Each filter in force, with the change of state that lifts it.
 * @param {Graph} graph
 * @returns {[string, Partial<State>][]}
 */
function filtersInForce(graph) {
  const { state, first, data } = graph;
  const { threads, labels, since, until } = state;
  const patterns = /** @type {const} */ (["focus", "ignore", "hide"]).flatMap((key) =>
    (data.page.filter?.[key] ?? []).map((pattern) => `--${key} ${pattern}`),
  );
  const range = `${spellMoment(since)} to ${until < Infinity ? spellMoment(until) : "the end"}`;
  const { name } = data.functions;
  /** @type {(list: "merged" | "dropped", verb: string) => [unknown, string, Partial<State>][]} */
  const removed = (list, verb) =>
    state[list].map((fn) => [
      true,
      `${verb} ${name(Number(fn))}`,
      { [list]: state[list].filter((at) => at !== fn) },
    ]);
  /** @type {[unknown, string, Partial<State>][]} */
  const filters = [
    [state.metric !== first.metric, `Metric ${state.metric}`, { metric: first.metric }],
    [state.run >= 0, state.run >= 0 ? graph.runName(state.run) : "", { run: -1 }],
    [
      threads.length,
      `Thread${threads.length > 1 ? "s" : ""} ${threads.join(", ")}`,
      { threads: [] },
    ],
    [labels.length, labels.join(", "), { labels: [] }],
    [since > 0 || until < Infinity, range, { since: 0, until: Infinity }],
    [state.idle, "Idle counted", { idle: false }],
    [state.patterns, patterns.join(" "), { patterns: false }],
    [state.own, "Library code hidden", { own: false }],
    [state.focus >= 0, state.focus >= 0 ? `Focus on ${name(state.focus)}` : "", { focus: -1 }],
    ...removed("merged", "Merged away"),
    ...removed("dropped", "Dropped"),
    [state.fold, "Recursion folded", { fold: false }],
    [state.invert && kindOf(state).sortable, "Inverted", { invert: false }],
  ];
  return filters.filter(([applies]) => applies).map(([, text, lift]) => [text, lift]);
}

/** @param {Graph} graph */
export function filterChips(graph) {
  return filtersInForce(graph).map(([text, lift]) => {
    const chip = button(html("span", {}, text), () => graph.set(lift), {
      "aria-label": `${text}: remove`,
    });
    chip.append(icon(CROSS));
    return chip;
  });
}

/** @param {Graph} graph */
export function breadcrumb(graph) {
  const { zoomed, tree, view, state } = graph;
  if (kindOf(state).pane !== "flame") return [];
  if (!zoomed.parent && !state.width)
    return [html("span", { class: "v-hint" }, "Choose a frame to zoom in.")];
  const line = lineage(zoomed);
  const shown = [tree.root, ...line.slice(-CRUMBS_SHOWN)];
  const crumbs = shown.map((branch) => {
    const name = branchName(view, branch);
    const current = branch === zoomed && !state.width && "location";
    const attributes = { title: name, "aria-current": current, "data-key": branch.depth };
    return button(name, () => graph.zoomTo(branch), attributes);
  });
  if (line.length > CRUMBS_SHOWN) {
    const next = line[line.length - CRUMBS_SHOWN - 1];
    const label = `Up to ${branchName(view, next)}`;
    crumbs.splice(
      1,
      0,
      button("…", () => graph.zoomTo(next), { "aria-label": label, title: label }),
    );
  }
  return crumbs;
}

/**
 * What the shares are of. The page states the idle share of its own view, so that is given only
 * for another, or where the page is out of sight.
 * @param {Graph} graph
 */
export function spellWhole({ view, first, state }, standsAlone = state.full) {
  const { shown, difference } = view;
  if (difference) return spellBasis(difference) + (difference.changes ? "" : " · untested");
  const { metric, whole, idle, counted } = shown;
  const idleShare = idle.weight / (whole.weight + (state.idle ? 0 : idle.weight));
  const isStated = !standsAlone && !changedFilters(state, first).length;
  const parts = [
    !(counted && metric.unit === "samples") && spellWeight(metric, whole.weight),
    counted && spellSamples(metric, whole.count),
    idle.weight &&
      `${isStated ? "" : `${spellShare(idleShare)} `}idle ${state.idle ? "included" : "set aside"}`,
  ];
  return parts.filter(Boolean).join(" · ");
}

/** @param {Graph} graph */
export function spellMatches({ view: { shown, difference }, matches, searchError }) {
  if (!matches) return searchError;
  const { outermost } = matches;
  if (!outermost.length) return "No match";
  if (!difference) return `Matched ${shareOf(shown, sumAt(outermost, shown.weight.total))}`;
  const costs = costsOnBasis(difference, (side) => sumAt(outermost, side.weight.total), "total");
  return `Matched ${spellSides(difference, costs)}`;
}

/** @param {Graph} graph */
export function matchSteps(graph) {
  if (!graph.matches?.outermost.length) return [];
  /** @type {(label: string, step: number, path: string) => HTMLElement} */
  const stepper = (label, step, path) =>
    button(icon(path), () => graph.stepMatch(step), {
      "aria-label": label,
      title: label,
      "data-key": step,
    });
  const { walk, picked, state } = graph;
  let counter = "";
  if (walk && kindOf(state).framed) {
    const { count, isFloor } = walk.count();
    const place = picked ? walk.seen.indexOf(picked) + 1 : 0;
    counter =
      (place ? `${spellFixed(place)} of ` : "") +
      (isFloor ? "at least " : "") +
      spellCount(count, "frame");
  }
  return [
    counter && html("span", { class: "v-counter" }, counter),
    stepper("Previous match", -1, "M10 3.5L5.5 8l4.5 4.5"),
    stepper("Next match", 1, "M6 3.5L10.5 8 6 12.5"),
  ];
}

/** @param {Graph} graph */
export function selectionBar(graph) {
  const { view, tree, picked, state } = graph;
  if (!picked || !kindOf(state).framed) return [];
  const [name, figures, note] = describeBranch(view, tree, picked);
  const open = () => graph.set({ view: "table", fn: picked.fn });
  return [
    name,
    figures,
    note,
    actionBar(graph, ["Open sandwich", open], ["Copy stack", copyStack]),
  ];
}

/** @type {(state: State) => string} */
const spellSide = (state) => ({ before: "Before", after: "After" })[sideOf(state)] ?? "Difference";

/** @type {(state: State) => string} */
const spellSearch = ({ search, regex }) =>
  search && `Search for ${regex ? `/${search}/` : `“${search}”`}`;

/**
 * The choices that only the controls show, which paper lacks.
 * @param {Graph} graph
 * @param {boolean} isHeaded whether a heading names the view
 */
export function describeChoices({ state, first, entry }, isHeaded) {
  const choices = [
    !isHeaded && state.view !== first.view && kindOf(state).title,
    entry.diff && sideOf(state) !== "diff" && spellSide(state),
    spellSearch(state),
  ];
  return choices.filter(Boolean).join(" · ");
}

/** @param {Graph} graph @returns {string[]} what is shown, for a picture that leaves the page */
export function describeView(graph) {
  const { state, view, entry, zoomed, tree } = graph;
  const filters = filtersInForce(graph).map(([text]) => text);
  const names = lineage(zoomed).map((branch) => branchName(view, branch));
  const path = [...(names.length > CRUMBS_SHOWN ? ["…"] : []), ...names.slice(-CRUMBS_SHOWN)];
  const part = [state.left, state.left + state.width].map(spellShare).join(" to ");
  const zoom = state.width ? `the stretch from ${part} of the graph` : path.join(" › ");
  return [
    [
      entry.diff && spellSide(state),
      state.metric,
      spellWhole(graph, true),
      ...filters,
      tree.axis && tree.root.label,
    ],
    [
      kindOf(state).framed
        ? zoom && `Zoomed to ${zoom}`
        : `Callers and callees of ${view.data.functions.name(state.fn)}`,
    ],
    [spellSearch(state), spellMatches(graph)],
  ]
    .map((facts) => facts.filter(Boolean).join(" · "))
    .filter(Boolean);
}
