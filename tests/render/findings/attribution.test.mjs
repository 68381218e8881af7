// Which cause a sample goes to, and that a finding's numbers mean what they seem to.
import assert from "node:assert/strict";
import { test } from "node:test";
import { file, fixture, folder, json } from "../../support/cli.mjs";
import { k6Summary } from "../../support/histories.mjs";
import { jfrChunk, jfrStack } from "../../support/jfr.mjs";

const summary = (...lines) => json(["summary", file(`${lines.join("\n")}\n`, "cpu.folded")]);
const codes = (story) => story.findings.map((finding) => finding.code);

/** A stack of Go functions, each in a file of its package. */
const go = (...names) => names.map((name) => `${name} (${name.split(".")[0]}/a.go:1)`).join(";");

test("a statement's time says whether it is a request's or the whole run's", () => {
  const load = k6Summary({ p95: 50 });
  const { metrics } = JSON.parse(load);
  const requests = metrics.http_reqs.count ?? metrics.http_reqs.values.count;
  const queries =
    "query,calls,total_exec_time,rows\n" +
    `SELECT * FROM orders LIMIT $1,${requests},${requests * 8},${requests * 20}\n` +
    `SELECT * FROM items WHERE id = $1,${requests * 20},${requests * 3},${requests * 20}\n`;
  const texts = (files) =>
    Object.fromEntries(json(["summary", folder(files)]).findings.map((f) => [f.code, f.text]));
  const loaded = texts({ "k6.json": load, "queries.csv": queries });
  assert.match(loaded["n-plus-one"], /20 times for each request.* 3 ms for each request/);
  assert.match(loaded["slow-statement"], /That is 8 ms for each request/);
  assert.match(texts({ "queries.csv": queries })["n-plus-one"], /In all, that takes/);
});

test("what an encoder or a compressor writes to is not its own work", () => {
  const encode = ["main.reply", "encoding/json.(*Encoder).Encode"];
  const write = "net/http.(*response).Write";
  const gzip = "compress/gzip.(*Writer).Write";
  const cause = (...below) =>
    codes(summary(`${go(...encode, ...below)} 70`, `${go(...encode)} 30`));
  assert.deepEqual(cause("encoding/json.(*encodeState).marshal"), ["serialisation"]);
  assert.deepEqual(cause(write), ["input-output"]);
  assert.deepEqual(cause(write, "slices.SortFunc"), ["input-output"]);
  assert.deepEqual(cause(gzip), ["compression"]);
  assert.deepEqual(cause(gzip, write), ["input-output"]);
  const jackson = "Shop.reply;com.fasterxml.jackson.Mapper.write";
  assert.deepEqual(codes(summary(`${jackson};java.io.FileOutputStream.write 9`)), ["input-output"]);
  const logged = go("main.reply", "log.Printf", "os.(*File).Write");
  assert.deepEqual(codes(summary(`${logged} 9`)), ["logging"]);
});

test("the pattern inside a formatter is part of the formatting", () => {
  const format = "App.label;java.lang.String.format";
  const story = summary(`${format} 45`, `${format};java.util.regex.Matcher.find 55`);
  assert.deepEqual(codes(story), ["string-building"]);
  assert.match(story.headline, /100% of samples, nearly all spent on building strings/);
  const called = go("main.run", "reflect.Value.Call", "regexp.(*Regexp).Find");
  assert.deepEqual(codes(summary(`${called} 9`)), ["pattern-matching"]);
});

test("samples are not listed twice without a word", () => {
  const [sort, find] = ["java.util.Arrays.sort", "java.util.regex.Matcher.find"];
  const within = summary(`App.rank;${sort} 55`, `App.rank;${find} 15`, "App.rest 30");
  assert.deepEqual(codes(within), ["sorting", "hot-code"]);
  assert.match(within.findings[0].text, /holds 70%.*Within it, 15% of samples goes to matching/);

  const spread = (story) => story.findings.find((finding) => !finding.function).text;
  const shared = ["a", "b"].flatMap((name) => [`App.${name} 40`, `App.${name};${find} 10`]);
  assert.match(spread(summary(...shared)), /^20% .* Most of that is counted in other findings/);
  const small = ["a", "b", "c", "d", "e"].map((name) => `App.${name};${find} 4`);
  assert.match(spread(summary("App.rest 80", ...small)), /^20% .* regular expressions\.$/);
});

test("the profiler's own cost is no finding", () => {
  const heap = fixture("pprof/go-heap-of-profiler.pb.gz");
  assert.deepEqual([...new Set(codes(json(["summary", heap])))], ["allocation"]);
  const alone = json(["summary", heap, "--metric", "inuse_space"]);
  assert.match(alone.headline, /only the profiler’s own cost/);

  const asked = "main.main (main/a.go:7);runtime/pprof.WriteHeapProfile (runtime/pprof/a.go:1)";
  const story = summary(`${asked};${go("compress/flate.NewWriter")} 70`, `${go("main.main")} 30`);
  assert.deepEqual(
    story.findings.map(({ code, line, share }) => [code, line, share]),
    [["hot-code", 1, 0.3]],
  );
  const labelled = go("main.main", "runtime/pprof.Do", "compress/flate.NewWriter");
  assert.deepEqual(codes(summary(`${labelled} 9`)), ["compression"]);
});

test("JFR's waits for native locks and for sockets are not work", () => {
  for (const [name, code] of [
    ["profiler.NativeLock", "lock-contention"],
    ["jdk.SocketWrite", "waiting"],
  ]) {
    const types = [
      { id: 2, name: "long" },
      { id: 3, name, fields: [{ name: "duration", class: 2 }, jfrStack.field] },
      ...jfrStack.types,
    ];
    assert.deepEqual(
      codes(json(["summary", file(jfrChunk(types, [], [[3, 5e6, jfrStack.value]]))])),
      [code],
    );
  }
});
