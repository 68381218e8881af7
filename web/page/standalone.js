/**
 * @file Zoom and search for a standalone SVG, which holds only the frames that it draws. Each is an
 * `svg.f` whose x and width are percentages, and comes after its caller.
 */
import { fitLabel, measureFontOf } from "../ui/label.js";

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
/** Percentages are rounded in the file, so edges that meet may differ by this much. */
const SLACK = 0.002;
const LABEL_MARGINS = 7;

/** @type {(id: string) => HTMLElement | SVGElement} */
const part = (id) => document.getElementById(id) ?? document.createElementNS(SVG_NAMESPACE, "text");

const frames = [...part("frames").querySelectorAll("svg.f")].map((element) => {
  const [x, y, width] = ["x", "y", "width"].map((name) => {
    return parseFloat(element.getAttribute(name) ?? "0");
  });
  const lines = (element.querySelector("title")?.textContent ?? "").split("\n");
  return { element: /** @type {SVGSVGElement} */ (element), x, y, width, name: lines[0], lines };
});
const model = part("frames").querySelector("text");

/** @typedef {(typeof frames)[number]} Frame */

/** @param {Frame} frame */
const depthOf = (frame) => Math.abs(frame.y - frames[0].y);

/**
 * Whether the middle of `inner` lies within `outer`, which rounding cannot upset.
 * @param {Frame} outer
 * @param {Frame} inner
 */
function spans(outer, inner) {
  const middle = inner.x + inner.width / 2;
  return middle >= outer.x && middle <= outer.x + outer.width;
}

/**
 * A frame that was too narrow for a label gets one when it has room, styled as the others are.
 * @param {Frame} frame
 * @param {number} pixels
 */
function label({ element, name }, pixels) {
  const fitted = fitLabel(name, pixels - LABEL_MARGINS);
  let text = element.querySelector("text");
  if (!text && fitted && model) {
    text = element.appendChild(/** @type {SVGTextElement} */ (model.cloneNode()));
  }
  if (text) text.textContent = fitted;
}

/** @param {Frame?} chosen null shows everything */
function zoom(chosen) {
  const whole = /** @type {SVGSVGElement} */ (part("frames")).width.baseVal.value;
  measureFontOf(part("frames"));
  for (const frame of frames) {
    const isCaller = !!chosen && depthOf(frame) < depthOf(chosen) && spans(frame, chosen);
    const isShown =
      !chosen || isCaller || (depthOf(frame) >= depthOf(chosen) && spans(chosen, frame));
    frame.element.style.display = isShown ? "" : "none";
    frame.element.style.opacity = isCaller ? "0.55" : "";
    if (!isShown) continue;
    const scale = 100 / (chosen?.width ?? 100);
    const x = isCaller ? 0 : (frame.x - (chosen?.x ?? 0)) * scale;
    const width = isCaller ? 100 : frame.width * scale;
    frame.element.setAttribute("x", `${x}%`);
    frame.element.setAttribute("width", `${width}%`);
    label(frame, (width * whole) / 100);
  }
  part("reset").style.display = chosen && chosen.width < 100 ? "inline" : "none";
}

/** @param {string} query a regular expression; one that does not compile is taken as text */
function tester(query) {
  try {
    const pattern = new RegExp(query, /[A-Z]/.test(query.replace(/\\./g, "")) ? "" : "i");
    return (/** @type {string} */ name) => pattern.test(name);
  } catch {
    return (/** @type {string} */ name) => name.includes(query);
  }
}

/** @param {string} query */
function search(query) {
  const test = tester(query);
  const hits = frames.filter(({ element, name }) => {
    const isHit = query !== "" && test(name);
    element.classList.toggle("match", isHit);
    return isHit;
  });
  // A match within another adds nothing, so each stack counts once.
  let [covered, end] = [0, -1];
  for (const { x, width } of hits.sort((a, b) => a.x - b.x)) {
    if (x + width > end + SLACK) covered += x + width - Math.max(x, end);
    end = Math.max(end, x + width);
  }
  const found = hits.length
    ? `Matched ${covered.toFixed(1)}% of the width`
    : "No drawn frame matches";
  part("matched").textContent = query && found;
}

/** Puts a text field over the word "Search". */
function openSearch() {
  const open = document.querySelector("input");
  if (open) return open.select();
  const { right, top, height } = part("search").getBoundingClientRect();
  const origin = document.documentElement.getBoundingClientRect();
  const holder = document.createElementNS(SVG_NAMESPACE, "foreignObject");
  const box = {
    x: right - origin.left - 200,
    y: top - origin.top + height / 2 - 13,
    width: 204,
    height: 26,
  };
  for (const [name, value] of Object.entries(box)) holder.setAttribute(name, `${value}`);
  const field = /** @type {HTMLInputElement} */ (
    document.createElementNS("http://www.w3.org/1999/xhtml", "input")
  );
  field.setAttribute("aria-label", "Search");
  field.style.cssText = "box-sizing:border-box;width:200px;height:22px;margin:2px;font:inherit";
  field.addEventListener("input", () => search(field.value));
  field.addEventListener("blur", () => field.value || holder.remove());
  holder.append(field);
  document.documentElement.append(holder);
  field.focus();
}

/** @param {Event} event */
const frameOf = ({ target }) =>
  frames.find(({ element }) => element.contains(/** @type {Node} */ (target)));

part("frames").addEventListener("click", (event) => zoom(frameOf(event) ?? null));
part("frames").addEventListener("pointerover", (event) => {
  part("details").textContent = frameOf(event)?.lines.join(" · ") ?? "";
});
part("frames").addEventListener("pointerleave", () => (part("details").textContent = ""));
part("reset").addEventListener("click", () => zoom(null));
part("search").addEventListener("click", openSearch);
part("search").style.display = "inline";

addEventListener("keydown", (event) => {
  const field = document.querySelector("input");
  const isFind = event.key === "f" && (event.ctrlKey || event.metaKey);
  if (isFind || (event.key === "/" && event.target !== field)) {
    event.preventDefault();
    openSearch();
  } else if (event.key === "Escape" && field) {
    search((field.value = ""));
    field.focus();
    field.blur();
  } else if (event.key === "Escape") zoom(null);
});
