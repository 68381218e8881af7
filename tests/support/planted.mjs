// An investigation in which every field that holds text holds some of the caller's choosing.
import { folder } from "./cli.mjs";
import { fixtureText } from "./load.mjs";
import { perfSample } from "./perf.mjs";
import { pprof } from "./profiles.mjs";

const STATED = ["command", "build", "environment", "cache", "dataset", "commit", "tool", "note"];

function k6Summary(plant) {
  const { metrics } = JSON.parse(fixtureText("k6/errors.export.json"));
  const thresholds = { [plant("rule")]: true };
  return JSON.stringify({
    metrics: { ...metrics, [plant("threshold")]: { count: 1, thresholds } },
  });
}

const v8Profile = (plant) =>
  JSON.stringify({
    nodes: [
      { id: 1, callFrame: { functionName: "(root)" }, children: [2] },
      { id: 2, callFrame: { functionName: plant("script function"), url: plant("script") } },
    ],
    samples: [2, 2],
    timeDeltas: [1000, 1000],
    startTime: 0,
    endTime: 3000,
  });

function captures(plant, weight) {
  const labels = [[plant("label"), plant("label value")]];
  const title = `GC Pauses ${plant("table")}`;
  const quoted = (text) => `"${text.replaceAll('"', '""')}"`;
  return {
    [plant("file").replaceAll("/", "")]: pprof(
      [`${plant("metric").replaceAll("/", "")}/${plant("unit").replaceAll("/", "")}`],
      [
        [`main;${plant("function")}`, [weight], labels],
        ["main;other", [500]],
      ],
    ),
    [`${plant("ignored").replaceAll("/", "")}.txt`]: "Nothing.",
    "perf.txt": perfSample(`main;${plant("symbol")}@/lib/${plant("module")}`, {
      thread: plant("thread"),
    }).repeat(weight / 10),
    "v8.json": v8Profile(plant),
    "k6.json": k6Summary(plant),
    "wrk.txt": fixtureText("wrk/errors.txt").replace(
      "/api/",
      `/${plant("url").replaceAll(" ", "/")}/`,
    ),
    "sql.csv": `calls,total_time,queryid,query\n${weight},9,${quoted(plant("id"))},${quoted(`SELECT a -- ${plant("query")}`)}\n`,
    "view.txt": fixtureText("jfr-view/gc-pauses.txt")
      .replace("GC Pauses\n---------", `${title}\n${"-".repeat(title.length)}`)
      .replace("Total Pause Time", plant("row")),
    "evidence.ini": `[run]
${STATED.map((key) => `${key} = ${plant(key)}`).join("\n")}
run = ${plant("run")}
waive.closed-model = ${plant("waiver")}
${plant("key").replaceAll("=", "")} = unknown
`,
  };
}

const writeUp = (plant) => `# \`${plant("heading")}\`

${plant("prose")} <!-- ${plant("comment")} -->

<div>${plant("block")}</div>

[](after/perf.txt#total "main") [5 ms](#external (${plant("source").replace(/[()]/g, "")}))
[\`${plant("claim")}\`](after/#p95) ![\`${plant("caption")}\`](after/perf.txt#flame) ![a](picture.svg)
[a](javascript:alert(1)) [b](JaVa&#x09;Script:alert(1)) [c](data:text/html,a) <javascript:alert(1)>
![d](javascript:alert(1)) [e](x"onclick="alert(1)) [^1]

[^1]: \`${plant("footnote")}\`

| \`${plant("cell")}\` |
|---|

~~~${plant("language")}
${plant("code")}
~~~
`;

/** A folder with before/, after/ and notes.md. `plant(field)` gives a text with no semicolon. */
export function plantedFolder(plant, encode = (content) => content) {
  const side = (name, weight) =>
    Object.entries(captures(plant, weight)).map(([path, content]) => [
      `${name}/${path}`,
      typeof content === "string" ? encode(content) : content,
    ]);
  return folder({
    ...Object.fromEntries([...side("before", 500), ...side("after", 5000)]),
    "notes.md": encode(writeUp(plant)),
    "picture.svg":
      '<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"><script>alert(1)</script></svg>',
  });
}
