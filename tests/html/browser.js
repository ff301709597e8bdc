// Opens reports in headless Chromium. Any console message, dialog or request fails the test.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

const { chromium } = createRequire(import.meta.url)("playwright-core");
const { MLPD2CLRPROF, builddir, srcdir } = process.env;

const executablePath = execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
const browser = await chromium.launch({ executablePath });
const folder = mkdtempSync(join(tmpdir(), "mprof-html-"));
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export const realLog = (name) => join(srcdir, "tests/logs", `${name}.mlpd.gz`);

export function craftedLog(...recipe) {
  const maker = join(builddir, "tests/support/make_log");
  const path = join(folder, recipe.join("-"));
  writeFileSync(path, execFileSync(maker, recipe, { maxBuffer: Infinity }));
  return path;
}

const reports = new Map();

function reportOf(log) {
  if (!reports.has(log)) {
    const path = join(folder, `${reports.size}.html`);
    // The machine may or may not have the assemblies of a committed log.
    const words = ["convert", "--no-assemblies", "-o", path, log];
    const { status, stderr } = spawnSync(MLPD2CLRPROF, words);
    assert.ok(status === 0 || status === 3, String(stderr));
    reports.set(log, pathToFileURL(path).href);
  }
  return reports.get(log);
}

/** A test whose body gets the page of a log's report. The options are Playwright's. */
export function pageTest(name, log, body, options = {}) {
  test(name, async () => {
    const url = reportOf(log);
    const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...options });
    const surprises = [];
    page.on("console", (message) => surprises.push(message.text()));
    page.on("pageerror", (error) => surprises.push(error.stack));
    page.on("dialog", (dialog) => surprises.push(dialog.message()) && dialog.dismiss());
    page.on("request", (request) => request.url() === url || surprises.push(request.url()));
    try {
      await page.goto(url);
      await body(page);
    } finally {
      await page.close();
      assert.deepEqual(surprises, []);
    }
  });
}

/** Waits until what is drawn to fit its width has been. */
export async function settle(page) {
  for (let frame = 0; frame < 3; frame++) await page.evaluate("new Promise(requestAnimationFrame)");
}

export async function openTab(page, name) {
  await page.getByRole("tab", { name }).click();
  await settle(page);
  return page.getByRole("tabpanel");
}

/** Opens every tab in turn. */
export async function eachPanel(page, visit) {
  const names = await page.getByRole("tab").allTextContents();
  assert.equal(names.length, 8);
  for (const name of names) await visit(await openTab(page, name), name);
}

const plain = (text) => text.replaceAll("\u00a0", " ");

export const textOf = async (locator) => plain(await locator.innerText());

/** A table's rows, each as an object with the headings for keys, and "name" for its first cell. */
export async function rowsOf(table) {
  const cells = (rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent));
  const [headings, ...rows] = await table.locator("tr").evaluateAll(cells);
  const keys = ["name", ...headings.slice(1)];
  return rows.map((row) => Object.fromEntries(row.map((text, at) => [keys[at], plain(text)])));
}

export async function rowNamed(table, part) {
  const row = (await rowsOf(table)).find(({ name }) => name.includes(part));
  assert.ok(row, `no row holds "${part}"`);
  return row;
}
