/** @file Controls that each show and set one field of a graph's state. */
import { button, html, icon } from "../ui/dom.js";

/**
 * @typedef {import("../data/state.js").State} State
 * @typedef {import("../ui/dom.js").Child} Child
 */

/** @param {Element} [spared] */
export function closeMenus(spared) {
  for (const menu of document.querySelectorAll(".v-menu[open]")) {
    if (!menu.contains(spared ?? null)) menu.removeAttribute("open");
  }
}

/**
 * @param {string} label
 * @param {Child[]} items
 */
export function menu(label, ...items) {
  const summary = html("summary", {}, label, icon("M4.5 6.5L8 10l3.5-3.5"));
  const keydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Escape" || !summary.parentElement?.hasAttribute("open")) return;
    event.stopPropagation();
    closeMenus();
    summary.focus();
  };
  const panel = html("div", { class: "v-card" }, ...items);
  return html("details", { class: "v-menu", keydown }, summary, panel);
}

export class Controls {
  /** @type {((state: State) => void)[]} */
  updates = [];

  /** @param {import("./graph.js").Graph} graph */
  constructor(graph) {
    this.graph = graph;
  }

  /** @param {State} state */
  update(state) {
    for (const update of this.updates) update(state);
  }

  /**
   * @template {HTMLElement} T
   * @param {(state: State) => unknown} applies
   * @param {T} element
   */
  shownIf(applies, element) {
    this.updates.push((state) => (element.hidden = !applies(state)));
    return element;
  }

  /**
   * Buttons of which one is pressed.
   * @param {string} label
   * @param {keyof State} field
   * @param {[label: string, value: string | boolean, hint?: string][]} choices
   * @param {(state: State) => unknown} read the value in force
   */
  choice(label, field, choices, className = "v-choice", read = (state) => state[field]) {
    const buttons = choices.map(([text, value, title]) => {
      const element = button(text, () => this.graph.set({ [field]: value }), { title });
      this.updates.push((state) =>
        element.setAttribute("aria-pressed", `${read(state) === value}`),
      );
      return element;
    });
    return html("div", { class: className, role: "group", "aria-label": label }, ...buttons);
  }

  /**
   * @param {string} label
   * @param {keyof State} field
   * @param {import("../ui/dom.js").Attributes} attributes
   */
  toggle(label, field, attributes) {
    const element = button(label, () => this.graph.flip(field), attributes);
    this.updates.push((state) => element.setAttribute("aria-pressed", `${state[field]}`));
    return element;
  }

  /**
   * @param {string} label
   * @param {keyof State} field
   */
  check(label, field) {
    const box = html("input", { type: "checkbox", change: () => this.graph.flip(field) });
    this.updates.push((state) => (box.checked = state[field] === true));
    return html("label", { class: "v-check" }, box, label);
  }

  /**
   * @param {string} label
   * @param {string[][]} options each a value and its text
   * @param {(state: State) => string} read
   * @param {(value: string) => Partial<State>} write
   */
  select(label, options, read, write) {
    /** @type {HTMLSelectElement} */
    const list = html("select", { change: () => this.graph.set(write(list.value)) });
    for (const [value, text] of options) list.append(html("option", { value }, text));
    // Tracks and the command line can choose several values, or one that is not in the list.
    const other = html("option", { value: "…", hidden: true }, "As listed over the graph");
    list.append(other);
    this.updates.push((state) => {
      list.value = read(state);
      other.selected ||= list.selectedIndex < 0;
    });
    return html("label", { class: "v-field" }, html("span", {}, label), list);
  }

  /**
   * One end of the time range, in seconds; left empty, it is `open`.
   * @param {string} label
   * @param {"since" | "until"} field
   * @param {number} open
   */
  seconds(label, field, open) {
    const change = () => {
      this.graph.set({ [field]: input.value ? Math.round(input.valueAsNumber * 1e9) : open });
    };
    const placeholder = open ? "end" : "start";
    const input = html("input", { type: "number", min: 0, step: "any", placeholder, change });
    this.updates.push((state) => {
      input.value = state[field] === open ? "" : String(state[field] / 1e9);
    });
    return html("label", { class: "v-field" }, html("span", {}, label), input);
  }
}
