import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import {
  button,
  detailsOf,
  dpu,
  graphOf,
  inspectSsd,
  liesWithin,
  modelText,
  openReport,
  pool,
  region,
  sample,
  saved,
  shows,
} from "./support";

const markedLayers = (page: Page) => graphOf(page).locator(".layer.marked");

test("the graph opens at its subgraphs, and each opens to its layers", async (t) => {
  const graph = graphOf(await openReport(t, inspectSsd));
  assert.equal(await graph.locator(".box").count(), 3);
  await shows(graph.locator(".bytes"), "1.0 kB");
  await button(graph, /CPU #1/).click();
  assert.equal(await graph.locator(".layer.fallback").count(), 6);
  assert.equal(await graph.locator(".open .edge").count(), 5 + 3, "five inside, and three ports");
  await button(graph, /CPU #1/).click();
  assert.equal(await graph.locator(".layer").count(), 0);
});

test("a cause leads to its nodes, and a node to its reasons", async (t) => {
  const page = await openReport(t, inspectSsd);
  await button(page, /in \/l2norm$/).click();
  assert.equal(await markedLayers(page).count(), 6);
  for (const box of await markedLayers(page).all()) assert(await liesWithin(box, graphOf(page)));
  await button(graphOf(page), /l2norm\/Mul/).click();
  const details = detailsOf(page);
  await shows(details, "float32[1, 4, 16, 16]");
  await shows(
    details.locator(".facts"),
    /Value\[1, 2, 3\]Limitone of \[\[\], \[1\]\]Sourcedpu_op_filter/,
  );
  await button(details, "/loc1/Conv").click();
  await shows(details.locator("h3"), "/loc1/Conv");
  assert(await liesWithin(graphOf(page).locator(".selected"), graphOf(page)));
});

test("a quantized layer shows its number formats", async (t) => {
  const model = saved(
    "quantized.onnxtxt",
    modelText(`(uint8[1,2,4,4] x) => (y)
    <float s = {0.25}, uint8 z = {3}, int8[2,2,1,1] q = {1, 2, 3, 4}, float[2] ws = {0.5, 0.125}> {
      f = DequantizeLinear(x, s, z)
      w = DequantizeLinear<axis = 0>(q, ws)
      ["conv"] c = Conv(f, w)
      y = QuantizeLinear(c, s, z) }`),
  );
  const page = await openReport(t, ["inspect", model, "-t", "rpi5"]);
  await button(region(page, "Layers"), "conv").click();
  await shows(detailsOf(page), "Quantized as uint8: scale 0.25, zero point 3");
  await shows(detailsOf(page), "Quantized as int8: 2 scales along axis 0");
  await shows(detailsOf(page), "node 0 (DequantizeLinear), node 2 (Conv), node 3 (QuantizeLinear)");
});

test("an error leads to its blocked node", async (t) => {
  const page = await openReport(t, ["inspect", sample("fpn_missing_dequantize"), "-t", "rpi5"]);
  await shows(page.locator(".stage"), "1 blocked");
  const error = region(page, "Findings").locator("li", { hasText: "quant.missing-dequantize" });
  await error.getByRole("button").first().click();
  await shows(graphOf(page).locator(".selected.blocked"), "✕ Conv");
});

test("a search marks its matches, and Enter steps through them", async (t) => {
  const page = await openReport(t, inspectSsd);
  const search = page.getByLabel("Search the graph");
  const status = region(page, "Graph").getByRole("status");
  await search.pressSequentially("MaxP");
  await shows(status, "2 found");
  assert.equal(await markedLayers(page).count(), 2);
  for (const name of ["pool1", "pool2", "pool1"]) {
    await search.press("Enter");
    await shows(detailsOf(page).locator("h3"), name);
  }
  await search.fill("divisor");
  await shows(markedLayers(page), "/l2norm/Add");
  await search.fill("(.*");
  await shows(status, "0 found");
  await search.fill("pool");
  await shows(status, "2 found");
  await search.fill("");
  await markedLayers(page).first().waitFor({ state: "detached" });
  await search.fill("pool");
  await shows(status, "2 found");
  await button(page, /in \/l2norm$/).click();
  assert.equal(await search.inputValue(), "", "a cause's marks end the search");
});

test("the graph pans and zooms, and the wheel scrolls past it until it is clicked", async (t) => {
  const page = await openReport(t, inspectSsd);
  const graph = graphOf(page);
  const box = async () => (await graph.locator(".box").first().boundingBox()) ?? assert.fail();
  await graph.hover({ position: { x: 30, y: 200 } });
  const before = await box();
  const scrolled = await page.evaluate(() => scrollY);
  await page.mouse.wheel(0, 50);
  await page.waitForFunction((y) => scrollY > y, scrolled);
  assert.equal(Math.round((await box()).width), Math.round(before.width));

  const area = (await graph.boundingBox()) ?? assert.fail();
  await page.mouse.move(area.x + 30, area.y + 200);
  await page.mouse.down();
  await page.mouse.move(area.x + 130, area.y + 200);
  await page.mouse.up();
  assert.equal(Math.round((await box()).x - before.x), 100);
  await page.mouse.wheel(0, -200);
  await graph.locator(":scope > g:not([transform$='scale(1)'])").waitFor();
  assert((await box()).width > before.width);
  await button(page, "Fit").click();
  assert.equal(Math.round((await box()).x), Math.round(before.x));
});

test("the keyboard alone gets from a cause to a node, and around the graph", async (t) => {
  const page = await openReport(t, inspectSsd);
  const tabTo = async (name: RegExp, key = "Tab") => {
    for (let presses = 0; (await button(page, name).and(page.locator(":focus")).count()) === 0;) {
      assert(++presses < 30, `${name.source} cannot be reached`);
      await page.keyboard.press(key);
    }
    await page.keyboard.press("Enter");
  };
  await tabTo(/in \/l2norm$/);
  await tabTo(/^\/l2norm\/Sqrt$/);
  await shows(detailsOf(page), "The DPU has no L2 norm");
  await tabTo(/DPU #2, /, "Shift+Tab");
  const box = graphOf(page).locator(".open.target");
  const before = (await box.boundingBox()) ?? assert.fail();
  await page.keyboard.press("ArrowLeft");
  assert.equal(Math.round(((await box.boundingBox())?.x ?? 0) - before.x), 80);
});

const chains: [name: string, verdict: string, operation: (step: number) => string][] = [
  ["one subgraph", "fits whole", (step) => `${pool}(t${step})`],
  ["as many subgraphs", "5000 target", (step) => `${step % 2 ? "Erf" : pool}(t${step})`],
  [
    "long edges",
    "fits whole",
    (step) => `Add(t${step}, t${Math.max(0, step - 1 - ((step * 37) % 150))})`,
  ],
];
for (const [name, verdict, operation] of chains) {
  test(`10,000 nodes with ${name} never put more than a few hundred on the page`, async (t) => {
    const nodes = Array.from(
      { length: 10_000 },
      (_, n) => `["n${n}."] t${n + 1} = ${operation(n)}`,
    );
    const text = modelText(`(float[1,8,4,4] t0) => (t10000) { ${nodes.join("\n")} }`);
    const page = await openReport(t, ["inspect", saved("long.onnxtxt", text), "-t", dpu]);
    await shows(page.locator(".verdict"), verdict);
    const search = page.getByLabel("Search the graph");
    await search.fill("n");
    await shows(region(page, "Graph").getByRole("status"), "10000 found");
    assert((await graphOf(page).locator(".box").count()) < 1000);
    assert((await page.locator("tr, li").count()) < 200);
    await search.fill("n9876.");
    await search.press("Enter");
    await shows(detailsOf(page).locator("h3"), "n9876.");
    assert(await liesWithin(graphOf(page).locator(".selected"), graphOf(page)));
  });
}
