// Markup in any field of the input stays text, in the page as written and as the viewer redraws it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { closeBrowser, withPage } from "../support/browser.mjs";
import { ok } from "../support/cli.mjs";
import { plantedFolder } from "../support/planted.mjs";

after(closeBrowser);

const plant = (field) =>
  `${field}"' planted=1 ]]>--></script></style></title><img planted src=x onerror=alert(1)>{{body}}`;
const cwd = plantedFolder(plant);
const TITLE = ["--title", plant("title")];

/** Elements and attributes that could only have come from the input. */
const intruders = (page) =>
  page.evaluate(() =>
    [...document.querySelectorAll("*")]
      .filter(
        (element) =>
          element.localName === "parsererror" ||
          [...element.attributes].some(
            ({ name, value }) =>
              /^(planted|on)/.test(name) ||
              (/href$/.test(name) && /^\s*(javascript|data:text)/i.test(value.replace(/\s/g, ""))),
          ),
      )
      .map((element) => element.outerHTML.slice(0, 200)),
  );

/** Presses, points at and chooses everything, so that the viewer draws every name that it has. */
async function useEverything(page) {
  for (const canvas of await page.locator("canvas:visible").all()) {
    const { width, height } = await canvas.boundingBox();
    for (const y of [10, 28, 46].filter((each) => each < height))
      await canvas.click({ position: { x: width / 3, y }, force: true, timeout: 5000 });
    assert.deepEqual(await intruders(page), []);
  }
  const drawn = await page.evaluate(async () => {
    let count = 0;
    const settle = async () => {
      await new Promise(requestAnimationFrame);
      count += document.querySelectorAll("[planted]").length;
    };
    for (const select of document.querySelectorAll("select")) {
      for (const { value } of [...select.options]) {
        select.value = value;
        select.dispatchEvent(new Event("change", { bubbles: true }));
        await settle();
      }
    }
    for (const target of document.querySelectorAll('summary, [role=tab], main a[href^="#"]'))
      target.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
    await settle();
    return count;
  });
  assert.equal(drawn, 0);
}

/** Each output, with the fields that it must show. */
const OUTPUTS = [
  [
    ["report", "notes.md", "after", "--draft", ...TITLE, "-o", "report.html"],
    "title heading code cell caption footnote symbol thread query url rule " +
      "threshold table row command build environment cache dataset commit tool note waiver run",
  ],
  [["diff", "before", "after", ...TITLE, "-o", "diff.html"], "title query build"],
  [
    ["svg", "after/perf.txt", ...TITLE, "--subtitle", plant("sub"), "-o", "one.svg"],
    "title sub symbol",
  ],
  [["diff", "before/perf.txt", "after/perf.txt", ...TITLE, "-o", "diff.svg"], "title symbol"],
];

for (const [args, fields] of OUTPUTS) {
  test(`markup stays text in ${args.at(-1)}`, async () => {
    ok([...args, "--no-redact"], { cwd });
    await withPage(join(cwd, args.at(-1)), {}, async (page) => {
      assert.deepEqual(await intruders(page), []);
      const text = await page.evaluate(() => {
        const copy = document.documentElement.cloneNode(true);
        for (const script of copy.querySelectorAll("script")) script.remove();
        return copy.textContent;
      });
      const missing = fields.split(" ").filter((field) => !text.includes(`${field}"'`));
      assert.deepEqual(missing, []);
      await useEverything(page);
      assert.deepEqual(await intruders(page), []);
    });
  });
}
