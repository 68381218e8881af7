// Reads and rewrites a page's data blocks, following docs/data-block.md.
import { deflateSync, inflateSync } from "node:zlib";

const pattern = (element) => new RegExp(`(id="${element}"[^>]*>)([^<]*)`);

function sized(content) {
  const bytes = Buffer.from(content);
  const length = [];
  let rest = bytes.length;
  for (; rest > 127; rest >>>= 7) length.push((rest & 127) | 128);
  return Buffer.concat([Buffer.from([...length, rest]), bytes]);
}

/** An object from section name to Buffer, as the bytes that are deflated. */
export const pack = (sections) => Buffer.concat(Object.entries(sections).flat().map(sized));

/** A block's sections, as an object from name to Buffer. */
export function sectionsOf(page, element = "flamecite-data") {
  const bytes = inflateSync(Buffer.from(page.match(pattern(element))[2], "base64"));
  let at = 0;
  const take = () => {
    let length = 0;
    for (let scale = 1, more = true; more; scale *= 128) {
      length += (bytes[at] & 127) * scale;
      more = bytes[at++] > 127;
    }
    return bytes.subarray(at, (at += length));
  };
  const sections = {};
  while (at < bytes.length) sections[take()] = take();
  return sections;
}

export const withSections = (page, sections, element = "flamecite-data") =>
  page.replace(pattern(element), (_, tag) => tag + deflateSync(pack(sections)).toString("base64"));

/** The page with one section put through `change`, from text to text. */
export function withText(page, name, change) {
  const sections = sectionsOf(page);
  return withSections(page, { ...sections, [name]: change(String(sections[name])) });
}

/** The page with one JSON section changed in place by `change`. */
export const withJson = (page, name, change) =>
  withText(page, name, (text) => {
    const value = JSON.parse(text);
    change(value);
    return JSON.stringify(value);
  });
