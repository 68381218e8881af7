// Writes JFR chunks that no JVM would.
import { varint } from "./profiles.mjs";

const HEADER_BYTES = 68;
const bytesOf = (parts) =>
  Buffer.concat(parts.flat(Infinity).map((part) => (Buffer.isBuffer(part) ? part : varint(part))));

export const jfrString = (text) => [3, Buffer.byteLength(text), Buffer.from(text)];

/** An event's size counts itself, so it is padded to four bytes, as the JVM does. */
function event(...parts) {
  const body = bytesOf(parts);
  const size = [0, 7, 14, 21].map((shift) => ((body.length + 4) >> shift) & 0x7f);
  return Buffer.concat([Buffer.from(size.map((bits, i) => (i < 3 ? bits | 0x80 : bits))), body]);
}

function metadata(types) {
  const strings = [];
  const string = (text) => strings.push(String(text)) - 1;
  const element = (tag, attributes, children = []) => [
    string(tag),
    Object.keys(attributes).length,
    Object.entries(attributes).flat().map(string),
    children.length,
    children,
  ];
  const classes = types.map(({ fields = [], ...attributes }) =>
    element(
      "class",
      attributes,
      fields.map((field) => element("field", field)),
    ),
  );
  const tree = element("root", {}, classes);
  return event(0, 0, 0, 0, strings.length, strings.map(jfrString), tree);
}

/**
 * `types` are { id, name, fields }, with each field's attributes. A constant is [type, key, value]
 * and an event [type, ...values]; values are numbers, bytes, or lists of them.
 */
export function jfrChunk(types, constants, events = []) {
  const pools = constants.map(([type, key, value]) => [type, 1, key, value]);
  const checkpoint = event(1, 0, 0, 0, 0, pools.length, pools);
  const body = Buffer.concat([checkpoint, metadata(types), ...events.map((each) => event(each))]);
  const header = Buffer.alloc(HEADER_BYTES);
  header.write("FLR\0\0\x02");
  [
    HEADER_BYTES + body.length,
    HEADER_BYTES,
    HEADER_BYTES + checkpoint.length,
    1,
    1,
    0,
    1e9,
  ].forEach((value, i) => header.writeBigInt64BE(BigInt(value), 8 + 8 * i));
  header.writeInt32BE(1, 64);
  return Buffer.concat([header, body]);
}

/** The types (ids 90 to 93), the field and the value that give an event a stack of one method. */
export const jfrStack = {
  types: [
    { id: 90, name: "java.lang.String" },
    { id: 91, name: "Method", fields: [{ name: "name", class: 90 }] },
    { id: 92, name: "Frame", fields: [{ name: "method", class: 91 }] },
    { id: 93, name: "Stack", fields: [{ name: "frames", class: 92, dimension: 1 }] },
  ],
  field: { name: "stackTrace", class: 93 },
  value: [1, jfrString("work")],
};
