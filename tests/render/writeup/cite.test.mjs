// In the orders case's own files, p95 is 25.1339 ms before and 5.82 ms after, p50 is 13.6 ms before,
// and a request sends 21 queries before and 2 after. In PROFILE, `leaf` is in 50 of 100 samples.
import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { fixture, folder, json, ok, refused, run, sample } from "../../support/cli.mjs";

const orders = folder();
for (const side of ["before", "after"])
  cpSync(sample(`orders/${side}`), join(orders, side), { recursive: true });

const PROFILE = "main;parse;leaf 30\nmain;render;leaf 20\nmain;encode 37\nmain 13\n";
const read = (cwd, name = "t.md") => readFileSync(join(cwd, name), "utf8");
const withoutLinks = (text) => text.replace(/\[([^\]]*)\]\(.*?\)/g, "$1");

function check(text, cwd = orders, ...flags) {
  writeFileSync(join(cwd, "t.md"), text);
  const done = run(["check", "t.md", "--json", ...flags], { cwd });
  return { status: done.status, problems: JSON.parse(done.stdout).problems };
}

/** Each case is [markdown, "severity code" or ""], and stands under a heading of its own. */
function expectEach(cases, cwd) {
  const { problems } = check(cases.map(([text]) => `# Case\n${text}\n`).join(""), cwd);
  let line = 1;
  for (const [text, wanted] of cases) {
    const first = line;
    line += 1 + text.split("\n").length;
    const here = problems.filter((problem) => problem.line >= first && problem.line < line);
    const found = new Set(here.map(({ severity, code }) => `${severity} ${code}`));
    assert.equal([...found].join(), wanted, `${text}\n${here.map((problem) => problem.text)}`);
  }
}

test("cite links what value and words agree on, keeps every other byte, and passes check", () => {
  const cited = [
    "\uFEFF# Orders",
    "",
    "The median went from [13.6](before/#p50) to [3.2 ms](after/#p50), and p95 fell by",
    "[77%](after/#p95&vs=before/) to **[5.8 ms](after/#p95)**, against an SLO of [10 ms](#target).",
    '`serializeOrder` held about [65%](before/#total "serializeOrder") of the old profile.',
    "A cache would save [2 ms](#estimate). The timeout is [30 s](#setting). See OPS-21.",
    "",
    "| | Before | After |",
    "|---|---|---|",
    "| Queries per request | [21](before/#per-request) | [2](after/#per-request) |",
    "| p95 | [`25 ms`](before/#p95) | [under 6 ms](after/#p95) |",
    "",
  ].join("\r\n");
  const plain = withoutLinks(cited);
  writeFileSync(join(orders, "t.md"), plain);
  assert.equal(json(["cite", "t.md"], { cwd: orders }).citations.length, 12);
  assert.equal(read(orders), plain);
  assert.match(ok(["cite", "t.md"], { cwd: orders }), /9 cited, 3 marked .*, 0 left/);
  assert.equal(read(orders), cited);
  assert.match(ok(["cite", "t.md"], { cwd: orders }), /0 cited/);
  assert.equal(read(orders, "t.md.bak"), plain);
  ok(["check", "t.md", "--strict"], { cwd: orders });
});

test("cite leaves a coincidence, and says when the words name a fact of another value", () => {
  const text = [
    "After the fix, p95 is 25.1 ms.",
    "The deploy script sleeps 13.6 ms.",
    "The p99 is 13.6 ms.",
    "We must note that p95 is 3 ms.",
    "p95 is 25.1 ms,7 runs in.",
    "<!-- flamecite: allow uncited: quoted -->\n> p95 was 25.1 ms",
  ];
  writeFileSync(join(orders, "t.md"), text.join("\n\n# Next\n\n"));
  const { citations, left } = json(["cite", "t.md", "before", "after"], { cwd: orders });
  assert.deepEqual(citations, []);
  assert.deepEqual(
    left.map(({ line, column }) => `${line}:${column}`),
    ["1:23", "5:26", "9:12", "13:26", "17:8"],
  );
  assert.equal(left[0].reason, "the words name after/#p95, which is 5.82 ms");
  assert.deepEqual(
    left[0].nearest.slice(0, 2).map(({ target }) => target),
    ["after/#p95", "before/#p95"],
  );
});

test("cite writes paths from the write-up's folder, and needs a write-up and captures", () => {
  const cwd = folder({ "docs/t.md": "`encode` takes 37% of it.", "cpu.folded": PROFILE });
  refused(["cite", "docs/t.md"], /no capture lies beside it/, { cwd });
  refused(["cite", "cpu.folded"], /needs a write-up/, { cwd });
  refused(["cite", "docs/t.md", "none/"], /none/, { cwd });
  assert.ok(!existsSync(join(cwd, "docs/t.md.bak")));
  ok(["cite", "docs/t.md", "cpu.folded"], { cwd });
  assert.equal(read(cwd, "docs/t.md"), '`encode` takes [37%](../cpu.folded#total "encode") of it.');
});

const OLD = "[25 ms](before/#p95)";
const NEW = "[5.8 ms](after/#p95)";

test("words that plainly name another side, measure, subject or direction are an error", () => {
  expectEach(
    [
      `After the fix, p95 is ${OLD}.`,
      `p95 was ${NEW} before the patch.`,
      `The median latency is ${OLD}.`,
      `The database takes ${OLD}.`,
      `p95 rose from ${OLD} to ${NEW}.`,
      `The fix took p95 from ${NEW} to ${OLD}.`,
      "p95 got worse by [-77%](after/#p95&vs=before/).",
      '`writev` takes [64.5%](before/#total "serializeOrder").',
      `| | Old | New |\n|---|---|---|\n| p95 | ${NEW} | ${OLD} |`,
    ].map((text) => [text, "error misdescribed"]),
  );
});

test("a true sentence passes, whatever words it shares with a false one", () => {
  expectEach(
    [
      `Before we merge, note that the patched p95 is ${NEW}.`,
      `After warm-up, p95 is ${OLD}.`,
      `Compared with the baseline, p95 is ${NEW}.`,
      `After the fix, p95 fell from ${OLD} to ${NEW}.`,
      `After the fix p95 is ${NEW}, against ${OLD} before.`,
      `Reverting the fix takes p95 from ${NEW} to ${OLD}.`,
      `p95 before and after was ${OLD} and ${NEW}.`,
      `The p50, the p90 and p95 were [13.6](before/#p50), [23](before/#p90) and ${OLD}.`,
      `p95 was noisy. The median was ${OLD}.`,
      `With the fix, the gain on ${OLD} is large.`,
      `With lock contention requests take ${OLD}.`,
      `It made [401](before/#requests), 1 more than planned, and dropped [0](before/#dropped).`,
      "p95 improved by [77%](after/#p95&vs=before/), and [more than halved](after/#p95&vs=before/).",
      `<!-- flamecite: allow misdescribed: of the runs -->\nThe median is ${OLD}.`,
    ].map((text) => [text, ""]),
  );
});

test("a doubt, a count or a measurement in code is a warning, which --strict makes an error", () => {
  const text = `We measured a p95 of [3 ms](#setting).\n\nIt leaks 900 goroutines in \`3 ms\`.`;
  const severities = ({ status, problems }) => [status, ...problems.map((each) => each.severity)];
  assert.deepEqual(severities(check(text)), [0, "warning", "warning", "warning"]);
  assert.deepEqual(severities(check(text, orders, "--strict")), [1, "error", "error", "error"]);
});

test("--fix rewrites no claim whose words are in doubt, and turns no rise into a fall", () => {
  const text = [
    '[2.4 ms](before/#mean "FROM order_items")',
    '[2.4 s](before/#sum "serializeOrder")',
    "After the fix, p95 is [6 ms](before/#p95).",
    "[+20%](after/#p95&vs=before/)",
    "p95 rose by [20%](after/#p95&vs=before/)",
  ].join("\n\n");
  assert.equal(check(text, orders, "--fix").status, 1);
  assert.equal(read(orders), text);
});

test("a sum counts a stack once, a star names like files, and a cost can be for each run", () => {
  const cwd = folder({
    "a/run-1/cpu.folded": PROFILE,
    "a/run-2/cpu.folded": PROFILE.replace("13", "113"),
  });
  expectEach(
    [
      ['[67%](a/run-1/#total&plus=encode "parse")', ""],
      ['[50%](a/run-1/#total&plus=parse&plus=render "leaf")', ""],
      ['[50](a/run-1/#self&plus=main "encode")', ""],
      ['[](a/run-1/#total&plus=leaf "leaf")', "error no-such-fact"],
      ["[300 samples](a/*/cpu.folded#sum), [150](a/run-*/#sum&per=run) per run", ""],
      ["[300](a/#sum) per run", "warning misdescribed"],
      ["[](a/*/heap.folded#sum)", "error no-such-file"],
      ["[](../*/a/#sum)", "error no-such-file"],
      ['[100](a/run-1/#sum "all samples")', "warning no-such-fact"],
    ],
    cwd,
  );
});

test("a remainder names the functions that it leaves out", () => {
  const text =
    '[](cpu.folded#total "parse") [](cpu.folded#total "encode") [33%](cpu.folded#remainder)';
  const cwd = folder({ "cpu.folded": PROFILE, "t.md": text });
  assert.match(ok(["report", "t.md", "-o", "-"], { cwd }), /outside parse and encode/);
});

test("a remainder leaves out the functions that &plus= adds", () => {
  const text = '[67%](cpu.folded#total&plus=encode "parse") [33%](cpu.folded#remainder)';
  assert.deepEqual(check(text, folder({ "cpu.folded": PROFILE })).problems, []);
});

test("a goal, a wish or a setting that equals a fact is not cited as that fact", () => {
  const cases = [
    ["We would like to keep the old p95 within 25.1 ms.", undefined],
    ["Product asked for a p99 of 8.1 ms.", "#target"],
    ["Keep the patched median under 4 ms.", undefined],
    ["The patched median is under 4 ms.", "after/#p50"],
    ["We drove the service at 40 req/s.", "#setting"],
    ["We missed the SLO: p95 was 26 ms.", undefined],
    ["You will see that the old p95 is 25.1 ms.", "before/#p95"],
  ];
  writeFileSync(join(orders, "t.md"), cases.map(([text]) => `# Case\n${text}\n`).join(""));
  const { citations } = json(["cite", "t.md"], { cwd: orders });
  cases.forEach(([text, target], at) =>
    assert.equal(citations.find(({ line }) => line === 2 * at + 2)?.target, target, text),
  );
});

test("a side, an outcome or the whole is misdescribed only by words that describe the number", () => {
  expectEach([
    ["The patched build has a median of [13.6 ms](before/#p50).", "error misdescribed"],
    ["The old p95 is [5.82 ms](after/#p95).", "warning misdescribed"],
    ["The old p95 is now [5.82 ms](after/#p95).", ""],
    ["At a fixed rate of [40/s](before/#rate), all is well.", ""],
    ["The slowest request took [25.1 ms](before/#p95).", "error misdescribed"],
    ["The slowest request in twenty takes [25.1 ms](before/#p95).", ""],
    ["[0](before/#errors) requests succeeded.", "error misdescribed"],
    ["All but [0](before/#errors) requests succeeded.", ""],
    ["The success rate is [0%](before/#error-rate).", "error misdescribed"],
    ["Next to the success rate, the error rate is [0%](before/#error-rate).", ""],
    ["None of [401](before/run-1/#requests) requests failed.", ""],
    [
      'Excluding callees, `listOrders` takes [68%](before/#total "listOrders").',
      "error misdescribed",
    ],
  ]);
});

test("one missing line of provenance is reported once, with the text to add", () => {
  const cwd = folder({ "k6.json": readFileSync(sample("orders/before/run-1/k6.json")) });
  const { problems } = check("[](k6.json#p95) [](k6.json#p50) [](k6.json#p90)", cwd);
  const lacking = problems.filter(({ code }) => code === "no-command");
  assert.equal(lacking.length, 1);
  assert.match(lacking[0].text, /command = .*2 more claims/);
});

test("a number of another time or system is left, though a fact equals it", () => {
  const sentences = [
    "Last year's p95 was 25.1 ms on another service.",
    "Search had a median of 13.6 ms in 2024.",
    "The p95 was 25.1 ms in March.",
    "The p95 was 25.1 ms, which is worse than last year.",
  ];
  writeFileSync(join(orders, "t.md"), sentences.join("\n\n"));
  const { citations, left } = JSON.parse(run(["cite", "t.md", "--json"], { cwd: orders }).stdout);
  assert.deepEqual(
    citations.map(({ line }) => line),
    [7],
  );
  assert.deepEqual(
    left.map(({ reason }) => reason.match(/"(.*)" may make it #external/)?.[1]),
    ["Last year", "2024", "in March"],
  );
});

test("a candidate's figure, and what something now takes, are doubted on the before side", () => {
  expectEach([
    ["The candidate's p95 is [25.1 ms](before/#p95).", "warning misdescribed"],
    ["The list now runs in [25.1 ms](before/#p95).", "warning misdescribed"],
    ["The candidate's p95 is [5.82 ms](after/#p95).", ""],
    ["Right now p95 is [25.1 ms](before/#p95).", ""],
    ["We now know that p95 was [25.1 ms](before/#p95).", ""],
  ]);
});

test("a number of a named service is cited only if the title or the captures have that name", () => {
  const others = {
    "Billing has a p95 of 25.1 ms.": "Billing",
    "Billing, for comparison, reports a p95 of 25.1 ms.": "Billing",
    "Billing also has a median of 9 ms, and a p95 of 25.1 ms.": "Billing",
    "That is fine, but Billing’s p95 is 25.1 ms.": "Billing",
    "The p95 for Billing is 25.1 ms.": "Billing",
    "In the billing service, p95 is 25.1 ms.": "billing",
    "The p95 is 25.1 ms on the payments API.": "payments",
    "Last year, p95 was 25.1 ms.": "Last year",
    "In 2024, p95 was 25.1 ms.": "2024",
  };
  const ours = [
    "Storefront has a p95 of 25.1 ms.",
    "The orders service has a p95 of 25.1 ms.",
    "The service's p95 is 25.1 ms.",
    "Users see a p95 of 25.1 ms.",
    "k6 reports a p95 of 25.1 ms.",
    "The p95 is 25.1 ms with the billing service stubbed.",
    "Billing calls us often, and p95 is 25.1 ms.",
    "Unlike last year, p95 is 25.1 ms.",
    "Last year, it was fine, but p95 is 25.1 ms.",
  ];
  const lines = ["# Storefront is slow", ...Object.keys(others), ...ours];
  writeFileSync(join(orders, "t.md"), lines.join("\n## Case\n"));
  const { citations, left } = JSON.parse(run(["cite", "t.md", "--json"], { cwd: orders }).stdout);
  const sentence = ({ line }) => lines[(line - 1) / 2];
  assert.deepEqual(citations.map(sentence), ours);
  const named = left
    .filter(({ text }) => text === "25.1 ms")
    .map((number) => [sentence(number), number.reason.match(/"(.*)" may make it #external/)?.[1]]);
  assert.deepEqual(Object.fromEntries(named), others);
});

test("a gain is doubted when it ends on the before side, or starts on the after side", () => {
  const [before, after] = ["[25.1 ms](before/#p95)", "[5.82 ms](after/#p95)"];
  const doubted = [
    `We got p95 down to ${before}.`,
    `Batching cut the p95 of the list to ${before}.`,
    `p95 improved to ${before}.`,
    `p95 is down from ${after}.`,
    'We reduced `serializeOrder` to [64.5%](before/#total "serializeOrder").',
  ];
  const sound = [
    `We got p95 down to ${after}, down from ${before}.`,
    `p95 rose to ${before}.`,
    `At night p95 drops to ${before}.`,
    `In the baseline p95 fell to ${before}.`,
    `We never got p95 down to ${before}.`,
    `We can cut p95 further from ${after}.`,
    "We tracked the slowness down to [21](before/#per-request) queries for each request.",
    "We increased the load to [40 req/s](before/#rate).",
  ];
  expectEach([
    ...doubted.map((text) => [text, "warning misdescribed"]),
    ...sound.map((text) => [text, ""]),
  ]);
});

test("no total of a profile passes for a cost per request", () => {
  expectEach([
    ['[](before/#own "serializeOrder") ms per request', "error mismatch"],
    ["[](before/#part&in=gc) ms per request", "error mismatch"],
    ['[](before/#total&per=run "serializeOrder") ms per request', "error mismatch"],
    ['[](before/#own&per=request "serializeOrder") ms per request', ""],
  ]);
});

test("&plus= refuses a node's time with those below it, and a slice of the requests", () => {
  const cwd = folder();
  for (const file of ["explain/spill.txt", "k6/tagged-full.txt"])
    cpSync(fixture(file), join(cwd, basename(file)));
  // The plan's Sort takes 18.5 ms itself, and the Hash Join below it 21.1 ms.
  expectEach(
    [
      ['[40 ms](spill.txt#self&plus=Hash%20Join "Sort")', ""],
      ['[](spill.txt#time&plus=Hash%20Join "Sort")', "error no-such-fact"],
      ['[](tagged-full.txt#requests&plus=scenario:s "search")', "error no-such-fact"],
    ],
    cwd,
  );
});
