/** @file Numbers as people read them, spelled as ingest/base/spell.c spells them. */

/**
 * Rounds half away from zero and separates thousands.
 * @param {number} value
 * @param {number} places
 */
export function spellFixed(value, places = 0) {
  if (!Number.isFinite(value)) return "unknown";
  const scaled = Math.abs(value) * 10 ** places;
  const rounded = Math.round(scaled < 1e14 ? scaled * (1 + 1e-15) : scaled) / 10 ** places;
  const digits = rounded.toFixed(places).replace(/^\d+/, (whole) => {
    return whole.replace(/\B(?=(\d{3})+$)/g, ",");
  });
  return value < 0 && rounded > 0 ? `-${digits}` : digits;
}

/** @param {number} value spelled with three significant digits, or its whole part */
function spellNumber(value) {
  const places = value === 0 ? 0 : 2 - Math.floor(Math.log10(Math.abs(value)));
  const text = spellFixed(value, Math.max(0, Math.min(places, 12)));
  return text.includes(".") ? text.replace(/\.?0+$/, "") : text;
}

/** @param {number} fraction */
export function spellShare(fraction) {
  if (!Number.isFinite(fraction)) return "unknown";
  return fraction > 0 && fraction < 0.0005 ? "<0.1%" : `${spellFixed(fraction * 100, 1)}%`;
}

/** @param {number} ns */
export function spellTime(ns) {
  const size = Math.abs(ns);
  if (size >= 999.5e6) return `${spellNumber(ns / 1e9)} s`;
  if (size >= 999.5e3 || size === 0) return `${spellNumber(ns / 1e6)} ms`;
  return size >= 999.5 ? `${spellNumber(ns / 1e3)} µs` : `${spellNumber(ns)} ns`;
}

/** @param {number} ns an offset, spelled in seconds with every digit that it has */
export const spellMoment = (ns) => `${spellFixed(ns / 1e9, 9).replace(/\.?0+$/, "")} s`;

/**
 * A place on the axis of a flame chart.
 * @param {import("../data/tables.js").Metric} metric
 * @param {number} place
 */
export const spellPlace = ({ timed, unit, places }, place) =>
  timed || unit === "nanoseconds" ? spellMoment(place) : spellFixed(place / 10 ** places, places);

/** @param {number} bytes */
function spellBytes(bytes) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  let unit = 0;
  for (; Math.abs(bytes) >= 1024 && unit < units.length - 1; unit++) bytes /= 1024;
  return `${spellNumber(bytes)} ${units[unit]}`;
}

/**
 * @param {{unit: string, places: number}} metric
 * @param {number} weight
 */
export function spellWeight({ unit, places }, weight) {
  const value = weight / 10 ** places;
  if (unit === "nanoseconds") return spellTime(value);
  if (unit === "bytes") return spellBytes(value);
  if (!unit || unit === "count") return spellNumber(value);
  return `${spellNumber(value)} ${value === 1 ? unit.replace(/s$/, "") : unit}`;
}

/**
 * @param {number} count
 * @param {string} noun in the singular
 */
export const spellCount = (count, noun) => `${spellFixed(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(metric: {traced: boolean}, count: number) => string} */
export const spellSamples = ({ traced }, count) => spellCount(count, traced ? "event" : "sample");

/** @param {import("../data/tables.js").Metric} metric named as a noun for sentences */
export function spellMeasure({ name, unit, clock, snapshot, busy }) {
  const sampled = unit === "samples" || name === "samples";
  if (clock && (sampled || unit === "nanoseconds")) {
    return clock === 1 ? "CPU time" : busy ? "busy time" : "wall-clock time";
  }
  if (unit === "bytes") return snapshot ? "memory in use" : "allocated memory";
  return sampled ? "samples" : name;
}
