import assert from "node:assert/strict";
import { test } from "node:test";
import {
  button,
  detailsOf,
  dpu,
  modelText,
  openReport,
  pool,
  region,
  saved,
  shows,
} from "./support";

const modelOf = (op: string) =>
  saved(
    `${op.replace(/<.*/, "")}.onnxtxt`,
    modelText(`(float[1,8,4,4] x) => (y) { ["/head/act"] y = ${op}(x) }`),
  );
const targets = ["-t", "rpi5", "-t", dpu];

test("a matrix of models and targets leads to a failed check, and that to its node", async (t) => {
  const policy = saved("policy.yaml", 'schema: 1\non_target: {nodes: ["/head/*"]}\n');
  const args = ["check", modelOf(pool), modelOf("Erf"), "--policy", policy, ...targets];
  const page = await openReport(t, args, { status: 1 });
  await shows(region(page, "Checks"), /Check failed \(3 passed, 1 failed\).*policy\.yaml/);
  assert.equal(await page.locator("tbody tr").count(), 2);
  assert.equal(await page.getByRole("link", { name: "check passed" }).count(), 3);
  await page.getByRole("link", { name: "check failed" }).click();
  await shows(page.locator("h1"), `Erf.onnxtxt on ${dpu}`);
  await button(region(page, "Checks"), "Show in the graph").first().click();
  await shows(detailsOf(page).locator("h3"), "/head/act");
});

test("one result opens at once, with its outcome", async (t) => {
  const page = await openReport(t, ["check", modelOf(pool), "-t", dpu]);
  await shows(region(page, "Checks"), "Check passed");
  await shows(page.locator(".verdict"), "fits whole");
});

test("an unreadable model is named beside the others' results, or alone", async (t) => {
  const broken = saved("broken.onnx", "not a model");
  for (const others of [[modelOf(pool)], []]) {
    const page = await openReport(t, ["check", broken, ...others, "-t", dpu], { status: 2 });
    await shows(region(page, "Checks"), /Check incomplete.*error.*broken\.onnx/);
    assert.equal(await page.getByRole("link").count(), others.length);
  }
});

test("without scripts the page still says what failed", async (t) => {
  const args = ["check", modelOf("Erf"), ...targets];
  const page = await openReport(t, args, { status: 1, javaScriptEnabled: false });
  assert.match(
    (await page.locator("pre").textContent()) ?? "",
    /FAIL .*Erf\.onnxtxt on .*\nCheck failed/s,
  );
});
