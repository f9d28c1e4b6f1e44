import assert from "node:assert/strict";
import { test } from "node:test";
import { dpu, modelText, openReport, opfit, region, sample, saved, shows } from "./support";

/** The second model's Mul is a tenth off, and it has a Neg that the first lacks. */
function comparePair(name = "m"): string[] {
  const file = (stem: string, factor: number, last: string) =>
    saved(
      `${stem}.onnxtxt`,
      modelText(`(float[8] x) => (y) <float k = {${factor}}> {
        a = Abs(x)  "${name}" = Mul(a, k)  ${last} }`),
    );
  return [
    "compare",
    file("first", 1, `y = Relu("${name}")`),
    file("second", 1.1, `n = Neg("${name}")  y = Abs(n)`),
  ];
}

const compareSsd = ["compare", sample("ssd_l2norm"), "-t", dpu, "--dim", "batch=1"];

test("a comparison has the verdict, the statements and the tables of its text", async (t) => {
  const page = await openReport(t, [...comparePair(), "--min-sqnr", "30"], { status: 1 });
  assert.equal(await page.title(), "second.onnxtxt against first.onnxtxt · opfit");
  await shows(page.locator(".verdict"), "the output has an SQNR of 20.0 dB");
  await shows(page.getByRole("row"), "largest drop'm' (Mul, node 1), from exact to 20.0 dB");
  await shows(page.getByRole("row"), "failed at 'y': 20.0 dB, under 30 dB");
  await shows(region(page, "Outputs").getByRole("row"), /^yAbs20.0 dB20.0 dB1.000000/);
  await shows(region(page, "Where SQNR drops most").getByRole("row"), /^mMulexact20.0 dB/);
  await shows(region(page, "Only in the model"), "n (Neg)");
});

test("a plot has its points on its scale, with the limit and the largest drop", async (t) => {
  const page = await openReport(t, [...comparePair(), "--min-sqnr", "30"], { status: 1 });
  const plot = page.getByRole("group", { name: "SQNR by layer" });
  const heightOf = async (label: string) => {
    const level = plot.locator("g", { hasText: new RegExp(`^${label}$`) }).locator("path");
    return Number(/ ([\d.]+)H/.exec((await level.getAttribute("d")) ?? "")?.[1]);
  };
  const point = async (index: number, axis: string) =>
    Number(await plot.locator("circle").nth(index).getAttribute(axis));
  assert.equal(await point(0, "cy"), await heightOf("exact"));
  assert(Math.abs((await point(1, "cy")) - (await heightOf("20 dB"))) < 0.1);
  assert.equal(await heightOf("--min-sqnr 30"), await heightOf("30 dB"));
  const mark = await plot.locator(".place path").getAttribute("d");
  assert(mark?.startsWith(`M${await point(1, "cx")} `));
  await shows(region(page, "Largest error by layer").locator(".tick"), /^0\.1$/);
});

test("a point leads to its row, and is hollow for a layer on the fallback", async (t) => {
  const page = await openReport(t, compareSsd);
  const plot = page.getByRole("group", { name: "SQNR by layer" });
  const rows = await region(page, "Layers").locator("tbody tr").count();
  assert.equal(await plot.locator("circle").count(), rows);
  assert.equal(await plot.locator(".hollow").count(), 6);
  await plot.locator(".hollow", { hasText: "(Sqrt)" }).click();
  await shows(page.locator("tr:target"), "Sqrt");
});

test("a tensor's name stays text in a comparison", async (t) => {
  const name = "</script><img src=x onerror='console.log(1)'>&amp;";
  const page = await openReport(t, comparePair(name));
  await shows(region(page, "Layers"), name);
  await shows(page.locator("circle"), name);
  assert.equal(await page.locator("img").count(), 0);
});

test("a comparison does not overflow a narrow screen", async (t) => {
  const page = await openReport(t, compareSsd, { viewport: { width: 340, height: 700 } });
  await shows(page.locator(".verdict"), "SQNR");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340);
});

test("without scripts a comparison is its text report", async (t) => {
  const page = await openReport(t, compareSsd, { javaScriptEnabled: false });
  assert((await page.locator("pre").textContent())?.includes(opfit(compareSsd)));
});
