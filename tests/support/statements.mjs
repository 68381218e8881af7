// What the tests of database formats ask of an artifact.
import { artifact, file } from "./cli.mjs";

export { fixtureText } from "./load.mjs";

/** What `inspect` says of `text`, with the literals left in. */
export const inspected = (text) => artifact(file(text), "--no-redact");

/** Each statement as [calls, milliseconds], slowest first. */
export const figures = (found) => found.statements.map((s) => [s.calls, s.total_ms]);

/** The texts of an artifact's caveats with one code, joined. */
export const caveatText = (found, code = "partial-query-list") =>
  found.caveats.flatMap((caveat) => (caveat.code === code ? [caveat.text] : [])).join("\n");
