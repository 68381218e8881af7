/** @file Turns a layout into SVG. */
import { setAttributes, setChildren, svg } from "./dom.js";
import { branchName } from "../text/facts.js";
import { fitLabel, measureFontOf } from "./label.js";

/**
 * @typedef {import("../data/layout.js").Box} Box
 *
 * @typedef {object} Scene
 * @property {import("../data/view.js").View} view
 * @property {(fn: number) => string} paint the classes that colour a function
 * @property {import("../data/trees.js").Tree} tree
 * @property {import("../data/search.js").Matches?} matches
 * @property {import("../data/trees.js").Branch} zoomed
 * @property {import("../data/trees.js").Branch?} picked
 * @property {import("../data/layout.js").Sight} sight
 * @property {import("../data/layout.js").Layout} layout
 * @property {number} rows how many the picture has room for
 * @property {boolean} rises whether the first row is at the bottom
 */

export const ROW_HEIGHT = 20;
const NARROWEST_LABEL = 30;
const LABEL_MARGIN = 4;

/** @type {(scene: Scene, row: number) => number} */
const rowTop = ({ rows, rises }, row) => (rises ? rows - 1 - row : row) * ROW_HEIGHT;

/**
 * A box less the gap that parts it from its neighbours.
 * @param {Scene} scene
 * @param {Box} box
 */
export function rectangleOf(scene, { x, width, row }) {
  const gap = width > 4 ? 1 : width / 4;
  const tidy = (/** @type {number} */ length) => Math.round(length * 100) / 100;
  return { x: tidy(x), y: rowTop(scene, row), width: tidy(width - gap), height: ROW_HEIGHT - 1 };
}

/**
 * Frames without a label share one path for each colour, which keeps a redraw within a few hundred
 * elements whatever the profile.
 * @param {Scene} scene
 */
export function frameElements(scene, hasLabels = true) {
  const { view, tree, matches, zoomed, picked, sight } = scene;
  /** @type {Map<string, string>} */
  const paths = new Map();
  /** @type {(classes: string, shape: ReturnType<typeof rectangleOf>) => void} */
  const trace = (classes, { x, y, width, height }) => {
    paths.set(classes, `${paths.get(classes) ?? ""}M${x} ${y}h${width}v${height}h${-width}z`);
  };
  const paint = (/** @type {number} */ fn) => (matches?.functions[fn] ? "match" : scene.paint(fn));
  const labelled = [];

  for (const box of scene.layout.boxes) {
    const { branch, narrow } = box;
    const shape = rectangleOf(scene, box);
    if (narrow) {
      if (box.width > 0.5) trace("v-narrow", shape);
      let marked = -1;
      for (const small of matches ? narrow : []) {
        const x = Math.floor(((small.x - sight.left) * sight.pixels) / sight.size);
        if (x <= marked || !matches || !tree.holds(small, matches)) continue;
        trace("match", { ...shape, x: (marked = x), width: 1 });
      }
      continue;
    }
    let classes = paint(branch.fn);
    if (branch.depth < zoomed.depth || (matches && classes !== "match")) classes += " v-faded";
    if (branch.fn >= 0 && branch.fn === picked?.fn) trace("v-namesake", shape);
    const label =
      hasLabels &&
      box.width >= NARROWEST_LABEL &&
      fitLabel(branchName(view, branch), box.width - LABEL_MARGIN - 2);
    if (label) {
      const text = svg("text", { x: shape.x + LABEL_MARGIN, y: shape.y + 13.5 }, label);
      labelled.push(svg("g", { class: `f ${classes}` }, svg("rect", shape), text));
    } else {
      trace(`f ${classes}`, shape);
    }
  }
  for (const { row, x, width, calls } of scene.layout.glimpses) {
    const paints = calls.map(paint);
    for (let from = 0, to = 0; from < paints.length; from = to) {
      while (paints[to] === paints[from]) to++;
      const y = Math.min(rowTop(scene, row + from), rowTop(scene, row + to - 1));
      const faded = matches && paints[from] !== "match" ? "v-faded" : "";
      trace(`f ${faded} ${paints[from]}`, { x, y, width, height: (to - from) * ROW_HEIGHT - 1 });
    }
  }
  const shapes = [...paths].map(([classes, d]) => svg("path", { class: classes, d }));
  const isMark = (/** @type {Element} */ path) => !path.matches(".f, .v-narrow");
  return [...shapes.filter((path) => !isMark(path)), ...labelled, ...shapes.filter(isMark)];
}

/**
 * @param {SVGSVGElement} picture
 * @param {Scene} scene
 */
export function drawScene(picture, scene) {
  measureFontOf(picture);
  const chosen = scene.layout.boxes.find((box) => box.branch === scene.picked && !box.narrow);
  setAttributes(picture, { viewBox: `0 0 ${scene.sight.pixels} ${scene.rows * ROW_HEIGHT}` });
  setChildren(picture, [
    ...frameElements(scene),
    chosen && svg("rect", { class: "v-picked", ...rectangleOf(scene, chosen) }),
  ]);
}
