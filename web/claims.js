/** @file Joins the text of a page to its graphs: claims open their evidence, and names a sandwich. */
import { CROSS, button, html, icon, setChildren } from "./dom.js";
import { firstState } from "./state.js";

/** @typedef {import("./graph.js").Graph} Graph */

/**
 * The graph that an element of the text is about: the one it names, else one of the same files,
 * else the nearest before it, else the first.
 * @param {Graph[]} graphs
 * @param {HTMLElement} element
 */
function graphFor(graphs, element) {
  const named = element.closest("[data-graph]")?.getAttribute("data-graph");
  if (named) return graphs.find((graph) => graph.figure.dataset.graph === named);
  const files = element.dataset.artifacts?.match(/\d+/g)?.map(Number) ?? [];
  const fitting = graphs.filter(({ entry }) => {
    const held = [...entry.runs, ...(entry.diff?.runs ?? [])].flatMap((run) => run.artifacts);
    return files.every((file) => held.includes(file));
  });
  const isBefore = (/** @type {Graph} */ { figure }) =>
    figure.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING;
  return fitting.filter(isBefore).pop() ?? fitting[0];
}

/**
 * @param {Graph} graph
 * @param {HTMLElement} element
 */
function functionFor({ data, entry }, element) {
  const fn = Number(element.dataset.function);
  return entry.diff ? (data.column(entry.diff.map)[fn] ?? fn) : fn;
}

/** @param {Graph} graph */
function bringIntoSight(graph) {
  graph.figure.scrollIntoView({ block: "start" });
  graph.focus();
}

/** The card that shows one evidence note without leaving the place that cites it. */
export class Evidence {
  /** The note's number, or "" when the card is closed. */
  note = "";
  /** @type {HTMLElement?} */
  opener = null;
  card = html("aside", {
    class: "v-evidence v-card",
    "aria-label": "Evidence",
    tabindex: -1,
    hidden: true,
  });

  /**
   * @param {Graph[]} graphs
   * @param {import("./history.js").Journal} journal
   */
  constructor(graphs, journal) {
    this.graphs = graphs;
    this.journal = journal;
    document.body.append(this.card);
    document.addEventListener("click", (event) => this.click(event));
    const escape = (/** @type {KeyboardEvent} */ event) => {
      if (event.key !== "Escape" || !this.note || document.querySelector(".v-sheet")) return;
      event.stopPropagation();
      this.close();
    };
    document.addEventListener("keydown", escape, { capture: true });
  }

  /** @param {string} note */
  show(note) {
    const source = note ? document.getElementById(`note-${note}`) : null;
    this.note = source ? note : "";
    this.card.hidden = !source;
    if (!source) return;
    const copy = html("div", { class: "notes" });
    copy.append(...[...source.childNodes].map((node) => node.cloneNode(true)));
    for (const part of copy.querySelectorAll("[id]")) part.removeAttribute("id");
    setChildren(this.card, [
      button(icon(CROSS), () => this.close(), { class: "v-close", "aria-label": "Close" }),
      html("p", { class: "v-label" }, `Evidence note ${note}`),
      copy,
    ]);
  }

  close() {
    if (this.card.contains(document.activeElement)) this.opener?.focus({ preventScroll: true });
    this.show("");
    this.journal.record();
  }

  /** @param {MouseEvent} event */
  click(event) {
    const { target, ctrlKey, metaKey, shiftKey } = event;
    if (!(target instanceof Element) || ctrlKey || metaKey || shiftKey) return;
    const claim = target.closest('a.claim[href^="#note-"]');
    const element = claim ?? target.closest("[data-function]");
    if (!(element instanceof HTMLElement)) return;
    const graph = element.dataset.function ? graphFor(this.graphs, element) : undefined;
    if (!claim && (!graph || getSelection()?.toString())) return;
    event.preventDefault();
    this.opener = element;
    this.show(claim?.getAttribute("href")?.slice("#note-".length) ?? "");

    if (!graph) this.journal.record();
    else if (claim) graph.reveal(functionFor(graph, element), citedState(graph, element));
    else graph.set({ ...graph.first, view: "table", fn: functionFor(graph, element) });
    if (graph) bringIntoSight(graph);
    if (claim) this.card.focus({ preventScroll: true });
  }
}

/**
 * The state in which a graph shows the figure that a claim states.
 * @param {Graph} graph
 * @param {HTMLElement} claim
 */
function citedState({ first, state }, { dataset }) {
  const { metric = first.metric, thread, idle } = dataset;
  const own = firstState(metric, { threads: thread ? [thread] : [], keep_idle: idle === "keep" });
  const isPlain = dataset.metric || thread || idle;
  return { ...(isPlain ? own : first), flame: state.flame, heavy: state.heavy };
}
