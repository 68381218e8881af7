/** @file Starts the viewer in a report. Whatever fails, the static page stays as it was. */
import { unpackBlock } from "../data/block.js";
import { Evidence, linkChangedFunctions, topOf } from "./claims.js";
import { followMetric } from "./metric.js";
import { closeMenus } from "../graph/controls.js";
import { readData } from "../data/tables.js";
import { html, isTyping, unfold } from "../ui/dom.js";
import { Graph } from "../graph/graph.js";
import { runShortcut } from "../graph/help.js";
import { Journal } from "../ui/history.js";
import { matchFunctions } from "../data/search.js";
import { changedFields, parseState } from "../data/state.js";

/**
 * @param {HTMLElement} figure
 * @param {unknown} error
 */
function keepStatic(figure, error) {
  console.warn("flamecite:", error);
  figure.classList.remove("v-live", "v-altered");
  figure.querySelector(".viewer")?.remove();
  const text = "This graph is static: its data could not be read in this browser.";
  figure.prepend(html("p", { class: "v-warning" }, text));
}

/**
 * @param {Graph[]} graphs
 * @param {Evidence} evidence
 * @param {URLSearchParams} fields
 */
function showFields(graphs, evidence, fields) {
  const states = graphs.map((graph) =>
    graph.possible(parseState((key) => fields.get(`${graph.id}.${key}`), graph.first)),
  );
  // Only one graph can fill the window, and any other gives it up first.
  const full = states.findIndex((state) => state.full);
  const show = (/** @type {number} */ i) => {
    const state = { ...states[i], full: i === full };
    if (changedFields(state, graphs[i].state).length) graphs[i].show(state);
  };
  graphs.forEach((_, i) => i === full || show(i));
  if (full >= 0) show(full);
  evidence.show(
    fields.get("note") ?? "",
    graphs.find(({ id }) => id === fields.get("at")),
  );
}

/**
 * @param {Graph[]} graphs
 * @param {string} at a graph or an element; a link that names neither leads to a graph that it changes
 */
function arrive(graphs, at) {
  const element = document.getElementById(at);
  const graph = graphs.find(({ id, state, first }) => (at ? id === at : state !== first));
  if (graph) return graph.visit();
  if (element) unfold(element);
  element?.scrollIntoView();
}

/** @param {Graph[]} graphs */
function followPage(graphs) {
  document.addEventListener("pointerdown", ({ target }) =>
    closeMenus(/** @type {Element} */ (target)),
  );
  document.addEventListener("focusin", ({ target }) => {
    if (target instanceof Element && !target.matches(".viewer")) closeMenus(target);
  });
  // These two keys work from anywhere, on the first graph that has not scrolled past.
  document.addEventListener("keydown", (event) => {
    if (isTyping(event) || (event.key !== "?" && event.key !== "/")) return;
    const ahead = graphs.filter(({ figure }) => topOf(figure) + figure.offsetHeight > 80);
    const isOpen = (/** @type {Graph} */ { figure }) => !figure.closest("details:not([open])");
    const graph =
      graphs.find(({ state }) => state.full) ??
      ahead.find(isOpen) ??
      ahead[0] ??
      graphs[graphs.length - 1];
    if (event.key === "/") unfold(graph.figure);
    runShortcut(graph, event);
  });
  for (const graph of graphs) {
    let width = graph.element.clientWidth;
    // This also draws a graph that started inside a closed <details>, once that opens.
    const refit = () => {
      if (graph.printing || width === (width = graph.element.clientWidth) || !width) return;
      requestAnimationFrame(() => graph.show(graph.state));
    };
    new ResizeObserver(refit).observe(graph.element);
    addEventListener("beforeprint", () => graph.printing || graph.print());
  }
}

/**
 * @param {HTMLElement[]} figures
 * @param {Journal} journal
 */
async function takeOver(figures, journal) {
  const block = document.getElementById("flamecite-data")?.textContent ?? "";
  const data = readData(await unpackBlock(block));
  return figures.flatMap((figure) => {
    try {
      const entry = data.page.graphs?.[Number(figure.dataset.graph)];
      if (!entry) return [];
      const graph = new Graph(data, entry, figure, journal);
      figure.classList.add("v-live");
      figure.prepend(graph.element);
      graph.show(graph.state);
      followMetric(graph);
      return graph;
    } catch (error) {
      keepStatic(figure, error);
      return [];
    }
  });
}

/** Opens what is folded while the page prints, so that its graphs have a width to be drawn in. */
function printInFull() {
  /** @type {Element[]} */
  let opened = [];
  addEventListener("beforeprint", () => {
    opened = [...document.querySelectorAll("details:is(.appendix, .more, .filling):not([open])")];
    for (const fold of opened) fold.setAttribute("open", "");
  });
  addEventListener("afterprint", () => opened.forEach((fold) => fold.removeAttribute("open")));
}

async function start() {
  printInFull();
  /** @type {Graph[]} */
  const graphs = [];
  /** @type {Journal} */
  const journal = new Journal(
    () => [
      ...graphs.flatMap((graph) => graph.fields()),
      ...(evidence.note ? [["note", evidence.note]] : []),
    ],
    (fields) => showFields(graphs, evidence, fields),
    (at) => arrive(graphs, at),
  );
  const evidence = new Evidence(graphs, journal);

  const figures = [...document.querySelectorAll("figure")].filter((at) => at.dataset.graph);
  try {
    if (figures.length) graphs.push(...(await takeOver(figures, journal)));
  } catch (error) {
    for (const figure of figures) keepStatic(figure, error);
  }
  linkChangedFunctions(graphs);
  journal.restore();
  // A reload closes the appendices, but keeps the views of their graphs.
  for (const graph of graphs) if (graph.fields().length) unfold(graph.figure);
  if (graphs.length) followPage(graphs);
  document.documentElement.dataset.viewer = "ready";
  // Decodes every name once the graphs are painted, which spares the first search from it.
  setTimeout(() => graphs[0] && matchFunctions(graphs[0].data, "", false), 200);
}

start();
