/** @file Tells the package of a function from its name and file, and ranks packages by cost. */

const PACKAGE_COLOURS = 8;
/** The flag of a function whose file is a binary. */
const IN_BINARY = 4;

const INSTALLED = /.*\/(?:node_modules|(?:site|dist)-packages|gems)\/((?:@[^/]+\/)?[^/]+)/;
/** Java's "com.shop.Cart.add" or "com/shop/Cart.add", Go's "shop/cart.Add", and "shop::add". */
const QUALIFIED = /^((?:[a-z_][\w-]*[./])*[a-z_][\w-]*)[./][A-Z]|^([\w.-]+\/[\w/-]+)\.|^<?(\w+)::/;
const GO_PACKAGE = /^(?:[^([]*\/)?[^.]+/;

/**
 * An installed package, else what qualifies the name, else the binary or the source's folder.
 * @param {string} name
 * @param {string} file
 * @param {boolean} isBinary
 * @returns {string} "" when nothing tells
 */
export function packageOf(name, file, isBinary) {
  const path = file.replaceAll("\\", "/");
  if (path.startsWith("node:")) return "node";
  if (path.endsWith(".go")) return GO_PACKAGE.exec(name)?.[0] ?? "";
  const found = INSTALLED.exec(`/${path}`) ?? QUALIFIED.exec(name.slice(0, 200));
  const parts = path.split("/");
  return found?.slice(1).find(Boolean) ?? ((!isBinary && parts.at(-2)) || parts[parts.length - 1]);
}

/**
 * The packages that take the most room in a graph, which each get a colour.
 * @param {import("./view.js").View} view
 * @returns {{names: string[], colourOf: Int8Array}} by function: its place in `names`, or -1
 */
export function rankPackages({ data: { functions }, shape, size }) {
  const areas = new Float64Array(functions.count);
  for (let node = 1; node < shape.fn.length; node++) areas[shape.fn[node]] += size.total[node];
  /** @type {Map<string, number>} */
  const sums = new Map();
  const packages = Array.from(areas, (area, fn) => {
    const isBinary = (functions.flags[fn] & IN_BINARY) > 0;
    const name = packageOf(functions.name(fn), functions.file(fn), isBinary);
    if (name && area) sums.set(name, (sums.get(name) ?? 0) + area);
    return name;
  });
  const ranked = [...sums].sort((a, b) => b[1] - a[1]).slice(0, PACKAGE_COLOURS);
  const names = ranked.map(([name]) => name);
  return { names, colourOf: Int8Array.from(packages, (name) => names.indexOf(name)) };
}
