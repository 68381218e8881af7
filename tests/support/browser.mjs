// Opens files in real Chromium, as a reader would. CHROMIUM names the browser; else it is on PATH.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const PROGRAMS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

function findChromium() {
  if (process.env.CHROMIUM) return process.env.CHROMIUM;
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = PROGRAMS.flatMap((name) => folders.map((at) => join(at, name))).find(existsSync);
  assert.ok(found, "Chromium is not on PATH; install it or set CHROMIUM");
  return found;
}

let launched;

/** The one browser of this process. Test files end it with `after(closeBrowser)`. */
export function browser() {
  launched ??= chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-gpu", "--disable-quic", "--disable-sync"],
  });
  return launched;
}

export async function closeBrowser() {
  const closing = launched;
  launched = undefined;
  await (await closing)?.close();
}

/**
 * Opens `path` from file:// and gives { page, errors, requests, close }. `errors` collects console
 * errors, exceptions and dialogs; `requests`, every address asked for but the file itself. `close`
 * asserts that both are empty. `hash` is the fragment and `initScript` runs before the page's own
 * scripts; the other options are those of a Playwright context, such as `colorScheme`, `viewport`
 * and `javaScriptEnabled`.
 */
export async function openPage(path, { hash = "", initScript, ...options } = {}) {
  const settings = { viewport: { width: 1280, height: 900 }, offline: true, ...options };
  const context = await (await browser()).newContext(settings);
  if (initScript) await context.addInitScript(initScript);
  const page = await context.newPage();
  page.setDefaultTimeout(120_000);
  const address = pathToFileURL(path).href;
  const errors = [];
  const requests = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.stack ?? String(error)));
  page.on("dialog", (dialog) => {
    errors.push(`a dialog opened: ${dialog.message()}`);
    dialog.dismiss();
  });
  page.on("request", (request) => {
    const url = request.url().split("#")[0];
    if (url !== address && !/^(data|blob):/.test(url)) requests.push(url);
  });
  await page.goto(address + hash);
  const close = async () => {
    await context.close();
    assert.deepEqual({ errors, requests }, { errors: [], requests: [] });
  };
  return { page, errors, requests, close };
}

/** Runs `body(page)` on a page that must log no error and make no request. */
export async function withPage(path, options, body) {
  const { page, errors, close } = await openPage(path, options);
  try {
    await body(page);
  } catch (error) {
    await page.context().close();
    throw errors.length ? new Error(errors.join("\n"), { cause: error }) : error;
  }
  await close();
}

/** What axe-core finds serious or critical within `part` as it stands, one line for each element. */
export async function seriousFindings(page, part = "html") {
  if (!(await page.evaluate(() => "axe" in window))) {
    const path = createRequire(import.meta.url).resolve("axe-core/axe.min.js");
    await page.evaluate(readFileSync(path, "utf8"));
  }
  const { violations } = await page.evaluate(
    (selector) => window.axe.run(selector, { resultTypes: ["violations"] }),
    part,
  );
  return violations
    .filter((violation) => ["serious", "critical"].includes(violation.impact))
    .flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.target} ${node.failureSummary}`),
    );
}
