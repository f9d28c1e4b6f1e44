import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";
import {
  button,
  detailsOf,
  dpu,
  graphOf,
  inspectSsd,
  modelText,
  openReport,
  opfit,
  region,
  sample,
  saved,
  shows,
} from "./support";

test("the first screen has the verdict, the figures, the subgraphs and the causes", async (t) => {
  const page = await openReport(t, inspectSsd);
  await shows(page.locator(".verdict"), "runs in 2 target and 1 fallback subgraph");
  const figures = await page.locator(".figures strong").allInnerTexts();
  const text = opfit(inspectSsd);
  const labels = ["compute on target", "layers on target", "crossing", "estimated time"];
  const printed = [...labels, "RAM", "flash"].map(
    (label) => new RegExp(`${label} +([\\d.]+(%| \\w+))`).exec(text)?.[1],
  );
  assert.deepEqual(figures.slice(0, printed.length), printed);
  assert.deepEqual(await page.locator(".stage .device").allInnerTexts(), [
    "● DPU",
    "◆ CPU",
    "● DPU",
  ]);
  assert.deepEqual(await page.locator(".crossing").allInnerTexts(), ["1.0 kB", "1.0 kB"]);
  await shows(page.locator(".cause"), /in \/l2norm.*saves 2 subgraphs.*Try: Replace the L2 norm/);
  const cause = await page.locator(".cause").boundingBox();
  assert(cause && cause.y + cause.height <= 800);
});

test("time is split, called an estimate, and traced to layers and figures", async (t) => {
  const page = await openReport(t, inspectSsd);
  const time = region(page, "Where the estimated time goes");
  await shows(time.locator(".legend"), /target .* ms.*fallback .* ms.*transfer .* ms/);
  await shows(time, /Times are estimates.*Assumed: /);
  await shows(time.getByRole("row"), /\/trunk\/conv1\/Conv.*DPU.*(-bound|full)/);
  await time.getByText("The figures behind the estimate").click();
  await shows(time.getByRole("row"), /clock_mhz.*assumed/);
});

test("what the estimate leaves out is named", async (t) => {
  const page = await openReport(t, ["inspect", sample("ssd_int8_nms"), "-t", "rpi5"]);
  await shows(page.locator(".figures .card"), /estimated time≥/);
  await shows(page.locator(".figures + .facts"), /leaves out1 layer of unknown size.*NonMax/);
});

test("the table is filtered, sorted and paged", async (t) => {
  const page = await openReport(t, inspectSsd);
  const table = region(page, "Layers");
  const names = () => table.locator("tbody td:nth-child(2)").allInnerTexts();
  await button(table, "Next").click();
  await shows(table.getByRole("status"), "21–28 of 28");
  await table.getByLabel("Device").selectOption({ label: "CPU" });
  await shows(table.getByRole("status"), "1–6 of 6");
  await button(table, "Name").click();
  assert.deepEqual((await names()).slice(0, 2), ["/l2norm/Add", "/l2norm/Div"]);
  await button(table, "Name").click();
  assert.equal((await names())[0], "/l2norm/Sqrt");
  await table.getByLabel("Filter layers").fill(" L2NORM  sum ");
  assert.deepEqual(await names(), ["/l2norm/ReduceSum"]);
  await table.getByLabel("Filter layers").fill("conv");
  await shows(table.getByRole("status"), "No layer matches");
});

test("an operator's coverage leads to its layers", async (t) => {
  const page = await openReport(t, inspectSsd);
  const operators = region(page, "Coverage by operator");
  await shows(operators.getByRole("row"), /^Sqrt0 of 1$/);
  await shows(operators.getByRole("row"), /^Conv7 of 7/);
  await button(operators, "Conv").click();
  await shows(region(page, "Layers").getByRole("status"), "1–7 of 7");
});

test("several targets open at a table that leads to each report, and back", async (t) => {
  const page = await openReport(t, [...inspectSsd, "-t", "rpi5"]);
  await shows(page.getByRole("row"), /^rpi5.*fits whole/);
  await page.getByRole("link", { name: "rpi5" }).click();
  await shows(page.locator("h1"), "ssd_l2norm.onnxtxt on rpi5");
  await page.goBack();
  await page.getByRole("link", { name: dpu }).click();
  await page.getByRole("link", { name: "Layers" }).click();
  await page.reload();
  await shows(page.locator("h1"), `on ${dpu}`);
});

test("every sample opens on each kind of target", async (t) => {
  const targets = [dpu, "rpi5-aidge", "inferentia1", "ethos-u55-128"];
  const folder = dirname(sample("any"));
  for (const file of readdirSync(folder).filter((name) => name.endsWith(".onnxtxt"))) {
    const flags = targets.flatMap((target) => ["-t", target]);
    const page = await openReport(t, ["inspect", `${folder}/${file}`, ...flags]);
    for (const [index, target] of targets.entries()) {
      await page.evaluate((hash) => (location.hash = hash), `r${index}`);
      await shows(page.locator("h1"), `${file} on ${target}`);
    }
  }
});

test("a model that computes nothing has a page too", async (t) => {
  const model = saved("empty.onnxtxt", modelText("(float[2] x) => (float[2] x) {}"));
  const page = await openReport(t, ["inspect", model, "-t", dpu]);
  await shows(page.locator(".verdict"), "computes nothing");
  await button(page, "Fit").click();
  await shows(region(page, "Layers").getByRole("status"), "No layer matches");
});

test("the theme follows the system until its button is pressed", async (t) => {
  const page = await openReport(t, inspectSsd, { colorScheme: "dark" });
  const brightness = () =>
    page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)?.[0]));
  assert((await brightness()) < 50);
  await button(page, "Light theme").click();
  assert((await brightness()) > 200);
});

test("nothing overflows a narrow screen", async (t) => {
  const page = await openReport(t, inspectSsd, { viewport: { width: 340, height: 700 } });
  await page.locator(".cause h3").getByRole("button").click();
  await button(graphOf(page), /l2norm\/Pow/).click();
  await shows(detailsOf(page), "Why it is off the target");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340);
});

test("without scripts the page is the text report", async (t) => {
  const page = await openReport(t, inspectSsd, { javaScriptEnabled: false });
  assert((await page.locator("pre").textContent())?.includes(opfit(inspectSsd)));
});
