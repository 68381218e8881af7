// Asks flamecite about profiles, and writes small pprof files to ask about.
import { artifact, file, json } from "./cli.mjs";

export const jsonFile = (value) => file(JSON.stringify(value));

/** Each metric's [total, samples], by name. */
export const totals = (path, ...flags) =>
  Object.fromEntries(artifact(path, ...flags).metrics.map((m) => [m.name, [m.total, m.samples]]));

/** `top`'s rows, idle included. */
export const functions = (path, ...flags) =>
  json(["top", path, "--limit", "0", "--keep-idle", ...flags]).functions;

/** The self weight of all the functions called `name`. */
export const selfOf = (rows, name) =>
  rows.filter((row) => row.name === name).reduce((sum, row) => sum + row.self, 0);

export function varint(number) {
  const bytes = [];
  let rest = BigInt.asUintN(64, BigInt(number));
  for (; rest > 0x7fn; rest >>= 7n) bytes.push(Number(rest & 0x7fn) | 0x80);
  return Buffer.from([...bytes, Number(rest)]);
}

/** A protobuf message from [field, value] pairs; a value is a number, a string or bytes. */
export const message = (...fields) =>
  Buffer.concat(
    fields.flatMap(([number, value]) => {
      if (typeof value === "number" || typeof value === "bigint")
        return [varint(number << 3), varint(value)];
      return [varint((number << 3) | 2), varint(Buffer.byteLength(value)), Buffer.from(value)];
    }),
  );

/**
 * A pprof profile. `types` are "name/unit". A sample is [stack, values, labels]: the stack reads
 * "root;caller+inlined;leaf", and labels are [key, text or number, unit]. `more(string)` gives
 * further fields of the profile.
 */
export function pprof(types, samples, more = () => []) {
  const numbering = (known) => (key) => {
    if (!known.includes(key)) known.push(key);
    return known.indexOf(key);
  };
  const [strings, names, locations] = [[""], [null], [null]];
  const [string, name, location] = [strings, names, locations].map(numbering);
  const label = ([key, value, unit = ""]) =>
    message([1, string(key)], typeof value === "string" ? [2, string(value)] : [3, value], [
      4,
      string(unit),
    ]);
  const fields = types.map((type) => [
    1,
    message(...type.split("/").map((text, i) => [i + 1, string(text)])),
  ]);
  for (const [stack, values, labels = []] of samples) {
    const ids = stack.split(";").filter(Boolean).reverse().map(location);
    const packed = (numbers) => Buffer.concat(numbers.map(varint));
    const labelFields = labels.map((each) => [3, label(each)]);
    fields.push([2, message([1, packed(ids)], [2, packed(values)], ...labelFields)]);
  }
  locations.slice(1).forEach((calls, i) => {
    const lines = calls.split("+").map((call) => [4, message([1, name(call)])]);
    fields.push([4, message([1, i + 1], ...lines.reverse())]);
  });
  names.slice(1).forEach((text, i) => fields.push([5, message([1, i + 1], [2, string(text)])]));
  fields.push(...more(string));
  return message(...fields, ...strings.map((text) => [6, text]));
}
