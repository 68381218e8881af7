// Several load tests on a side, whose latencies are too alike to tell them apart.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { caveatCodes, folder, json, ok, run } from "../../support/cli.mjs";
import { diff, k6Summary, outcome, stacks, STEADY } from "../../support/diff.mjs";

const LAYOUTS = {
  folder: (side, name, n) => `${side}/${name}/run-${n}/k6.json`,
  "two folders": (side, name, n) => `${side}/${name}/results/${n}.json`,
  "inner folder": (side, name, n) => `${side}/run-${n}/${name}/k6.json`,
  file: (side, name, n) => `${side}/run-${n}/${name}.json`,
  "numbered file": (side, name, n) => `${side}/k6-${name}-${n}.json`,
};
const LOST = "NOT-COMPARABLE unread-evidence";
const SAME = "NO-CHANGE within-noise";

/** A folder with both sides, below one that is named like a test. A side maps each name to the p95
 * of its runs, or to that of the middle one of three. */
function write(path, before, after, stated = "") {
  const files = { "search/evidence.ini": `[run]\nmodel = open\nrate = 100\n${stated}` };
  for (const [side, tests] of Object.entries({ before, after }))
    for (const [name, p95] of Object.entries(tests))
      (p95.length ? p95 : [p95 - 0.1, p95, p95 + 0.1]).forEach((value, i) => {
        files[`search/${path(side, name, i + 1)}`] = k6Summary(value, Object.keys(files).length);
      });
  return join(folder(files), "search");
}

/** The comparison of the two sides, and that of the one folder that holds them. */
function bothWays(...args) {
  const cwd = write(...args);
  return [json(["diff", "../search/before", "after"], { cwd }), diff(cwd)];
}

function expectAll(path, before, after, want, text = /./) {
  const results = bothWays(path, before, after);
  for (const result of results) {
    assert.equal(outcome(result), want);
    assert.match(result.reasons[0].text, text);
  }
  return results;
}

for (const [layout, path] of Object.entries(LAYOUTS)) {
  test(`a test named by its ${layout} cannot go missing`, () => {
    const both = { list: 80, search: 81 };
    expectAll(path, both, { list: 80 }, LOST, /results for search/);
    expectAll(path, both, { search: 81 }, LOST, /results for list/);
    expectAll(path, both, { cart: 80, list: 80 }, LOST, /results for search/);
    expectAll(path, { list: 80, search: [81] }, { list: 80 }, LOST, /results? for search/);
    expectAll(path, { list: 80, "list-all": 95 }, { "list-all": 95 }, LOST, /results for list\b/);
  });

  test(`a test named by its ${layout} is judged against itself`, () => {
    for (const result of expectAll(path, { list: 80 }, { cart: 95, list: 80 }, SAME))
      assert.deepEqual(caveatCodes(result), ["one-sided"]);
    for (const [before, after] of [
      [{ list: 80 }, { cart: 70, list: 90 }],
      [
        { list: 80, search: 90 },
        { list: 90, search: 80 },
      ],
      [
        { "api-cart": 95, "api-list": 80 },
        { admin: 70, "api-cart": 95, "api-list": 90 },
      ],
    ])
      for (const result of expectAll(path, before, after, "REGRESSION slower"))
        assert.match(result.headline, /p95 rose from 80(\.0)? ms to 90(\.0)? ms/);
  });

  test(`tests named by their ${layout} are not paired with a stranger`, () => {
    const unlike = "NOT-COMPARABLE conditions-differ";
    expectAll(path, { cart: 200 }, { list: 80, user: 200 }, unlike, /list/);
    expectAll(path, { list: 80, user: 200 }, { cart: 200 }, unlike, /list/);
  });
}

test("nor can one run of a test, which may have been its worst", () => {
  const four = [80, 80.1, 80.2, 80.3];
  for (const path of [LAYOUTS.file, LAYOUTS["inner folder"]])
    expectAll(
      path,
      { list: four, search: four },
      { list: four, search: 80 },
      LOST,
      /run-4. holds no result for search/,
    );
  expectAll(LAYOUTS.folder, { list: four, search: four }, { list: four, search: 80 }, SAME);
});

test("a test may hold the two sides, or lie beside runs that have no name", () => {
  const outer = (side, name, n) => `${name}/${side}/run-${n}/k6.json`;
  assert.equal(outcome(diff(write(outer, { list: 80, search: 81 }, { list: 80 }))), LOST);
  expectAll(LAYOUTS.folder, { ".": 80, search: 81 }, { ".": 80 }, LOST, /results for search/);
});

test("profiles that give the verdict are told apart by their folders too", () => {
  for (const path of [(name, n) => `${name}/run-${n}`, (name, n) => `run-${n}/${name}`]) {
    const side = (tests) => {
      const files = {};
      for (const [name, a] of Object.entries(tests))
        for (const n of [1, 2, 3])
          files[`${path(name, n)}/cpu.folded`] = stacks({ ...STEADY, a: a + n }, 10);
      return folder(files);
    };
    const before = side({ list: 1000, search: 1050 });
    assert.equal(outcome(diff(before, side({ list: 1005, search: 1055 }))), SAME);
    assert.equal(outcome(diff(before, side({ list: 1005 }))), LOST);
    assert.match(diff(before, side({ list: 1005, search: 1850 })).headline, /^search: .* grew/);
  }
});

test("days, machines and a run that was made again are repeats", () => {
  const pooled = (path, before, after, stated) => {
    for (const result of bothWays(path, before, after, stated))
      assert.deepEqual([outcome(result), caveatCodes(result)], [SAME, []]);
  };
  const { folder: byFolder, "numbered file": byFile } = LAYOUTS;
  pooled(byFolder, { monday: 80, tuesday: 81 }, { tuesday: 80, wednesday: 81 });
  pooled(byFolder, { "2025-03-01": 80, "2025-03-02": 81 }, { "2025-03-02": 80 });
  pooled(byFolder, { "runner-east": 80, "runner-west": 81 }, { "runner-east": 80 });
  pooled(byFolder, { ada: 80, bob: 81 }, { eve: 80 });
  const once = { ada: [80], bob: [80.5], eve: [81] };
  pooled(byFolder, once, once);
  pooled(byFolder, { ".": 80, rerun: [81] }, { ".": 80 });
  pooled(byFile, { list: 80, "list-rerun": [81] }, { list: 80 });
  pooled(byFolder, { ada: 80, bob: 81 }, { ada: 80 }, "relation = repeats\n");
  const profiled = { plain: 80, traced: [80.5] };
  pooled(byFolder, profiled, profiled, "[traced]\nrole = profiled\n");
});

test("two reports may hold their tests at the same paths", () => {
  for (const path of Object.values(LAYOUTS)) {
    const report = (tests) => {
      const cwd = write(path, tests, {});
      ok(["report", "before", "-o", "out.html"], { cwd });
      return join(cwd, "out.html");
    };
    const result = diff(report({ list: 80, search: 81 }), report({ search: 81.5 }));
    assert.equal(outcome(result), LOST);
    assert.match(result.reasons[0].text, /results for list/);
  }
});

test("a write-up cites a change only against the same test", () => {
  const problems = (before, after, target) => {
    const cwd = write(LAYOUTS.file, before, after);
    writeFileSync(join(cwd, "notes.md"), `It is [${target}&vs=before/).`);
    const done = run(["check", "notes.md", "--json", "--set", "command=k6 run x.js"], { cwd });
    return JSON.parse(done.stdout).problems.map(({ code }) => code);
  };
  const both = { cart: 200, list: 80 };
  assert.deepEqual(problems(both, { list: 40 }, "-50%](after/#p95"), []);
  assert.deepEqual(problems({ list: 160 }, both, "-50%](after/#p95&subject=list"), []);
  assert.deepEqual(problems({ list: 400 }, both, "-50%](after/#p95&subject=cart"), [
    "no-such-fact",
  ]);
  assert.notDeepEqual(problems(both, { list: 40 }, "IMPROVEMENT](after/#verdict"), []);
});

test("neither can a night of a trend lose a test, or hide in its noise", () => {
  const gate = (path, night) => {
    const files = {};
    for (let i = 1; i <= 8; i++)
      for (const [name, p95] of Object.entries(night(i)))
        for (const n of [1, 2, 3])
          files[path(`c${i}`, name, n)] = k6Summary(p95 + ((i * n) % 5) / 10, 3 * i + n);
    const top = folder(files);
    const nights = [1, 2, 3, 4, 5, 6, 7, 8].map((i) => join(top, `c${i}`));
    const done = run(["trend", ...nights, "--gate", "--json"]);
    assert.ok(done.stdout, done.stderr);
    const { verdict, reason } = JSON.parse(done.stdout);
    return `${verdict} ${reason}`;
  };
  const all = { cart: 79, list: 80, search: 81 };
  for (const path of [LAYOUTS.folder, LAYOUTS.file]) {
    const newest = (tests, usual = all) => gate(path, (i) => (i < 8 ? usual : tests));
    assert.match(newest(all), /^NO-CHANGE/);
    assert.match(newest({ cart: 79, list: 80 }), /^NOT-COMPARABLE .*\(search\) was not measured/);
    assert.match(newest({ cart: 79 }), /^NOT-COMPARABLE .*\(list\) was not measured/);
    assert.match(newest(all, { list: 80 }), /^NO-CHANGE/);
    assert.match(newest({ ...all, search: 120 }), /^REGRESSION .*\(search\) rose/);
    const erratic = (i) => ({ ...all, search: [70, 100, 85, 60, 110, 75, 95, 85][i - 1] });
    assert.match(gate(path, erratic), /^TOO-NOISY/);
  }
});

test("the functions of a test are shown when the tests before it have no profile", () => {
  const files = { "evidence.ini": "[run]\nmodel = open\nrate = 100\n" };
  for (const side of ["before", "after"]) {
    for (const n of [1, 2, 3]) {
      const id = Object.keys(files).length;
      files[`${side}/list/run-${n}/k6.json`] = k6Summary(20 + n / 10, id);
      files[`${side}/search/run-${n}/k6.json`] = k6Summary(80 + n / 10, id + 1);
      files[`${side}/search/run-${n}/cpu.folded`] = `main;rank ${5000 + id}\n`;
    }
  }
  const { functions } = json(["diff", "before", "after"], { cwd: folder(files) });
  assert.ok(functions.some(({ name }) => name === "rank"));
});
