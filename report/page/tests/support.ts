// Makes reports with the program that OPFIT names, and opens them in OPFIT_CHROMIUM.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, type TestContext } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { type BrowserContextOptions, chromium, type Locator, type Page } from "playwright-core";

const { OPFIT: program, OPFIT_CHROMIUM: executablePath } = process.env;
assert(program && executablePath, "Run these through tests/page/browser_test.sh");

// Not in /tmp, which a browser from a snap cannot read.
const scratch = mkdtempSync(join(dirname(program), "page-tests-"));
const browser = await chromium.launch({
  executablePath,
  args: ["--disable-gpu", "--disable-quic"],
});
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

export const dpu = "DPUCZDX8G_ISA1_B1024";

/** An operator that the DPU runs by itself. */
export const pool = "MaxPool<kernel_shape = [1, 1]>";

export function sample(name: string): string {
  return fileURLToPath(new URL(`../../../samples/${name}.onnxtxt`, import.meta.url));
}

export const inspectSsd = ["inspect", sample("ssd_l2norm"), "-t", dpu, "--dim", "batch=1"];

export function saved(name: string, content: string | Buffer): string {
  writeFileSync(join(scratch, name), content);
  return join(scratch, name);
}

export function modelText(graph: string): string {
  return `<ir_version: 8, opset_import: ["" : 13]> g ${graph}`;
}

export function opfit(args: string[], status = 0): string {
  const run = spawnSync(String(program), args, { cwd: scratch, encoding: "utf8", maxBuffer: 1e8 });
  assert.equal(run.status, status, run.stderr);
  return run.stdout;
}

/** The test fails if, by its end, the page has logged anything, thrown or asked for any file. */
export async function openReport(
  t: TestContext,
  args: string[],
  { status, ...options }: BrowserContextOptions & { status?: number } = {},
): Promise<Page> {
  const file = join(mkdtempSync(join(scratch, "report-")), "report.html");
  opfit([...args, "-o", file], status);
  const url = pathToFileURL(file).href;
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  const faults: string[] = [];
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("request", (request) => request.url() === url || faults.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

export const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
export const graphOf = (page: Page) => page.getByRole("group", { name: "Graph of the model" });
export const detailsOf = (page: Page) => page.getByRole("complementary", { name: "Details" });
export const button = (within: Page | Locator, name: string | RegExp) =>
  within.getByRole("button", { name, exact: true });

/** Waits until the element holds the text. */
export async function shows(element: Locator, text: string | RegExp): Promise<void> {
  await element.filter({ hasText: text }).first().waitFor();
}

export async function liesWithin(inner: Locator, outer: Locator): Promise<boolean> {
  const [a, b] = [await inner.boundingBox(), await outer.boundingBox()];
  assert(a && b);
  return (
    a.x >= b.x && a.y >= b.y && a.x + a.width <= b.x + b.width && a.y + a.height <= b.y + b.height
  );
}
