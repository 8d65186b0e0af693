import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { type Bench, browserTest, until, untilText } from "./harness";
import { holdUntil, join, untilPlace, YARD } from "./playing";

async function openMachinery(bench: Bench, command: string[]): Promise<Page> {
  const page = await join(bench, (await bench.shard(command)).url, "ann", "Guard");
  await page.getByText("Machinery").click();
  return page;
}

function untilNumber(page: Page, selector: string, wanted: (value: number) => boolean): Promise<number> {
  return until(
    `${selector} fits ${wanted.toString()}`,
    async () => parseFloat(await page.locator(selector).innerText()),
    wanted,
  );
}

const DEMO = ["demo", YARD, "--bots", "1", "--play", "walk"];

browserTest("lag delays a cast's answer, and draws no suspicion", async (bench) => {
  const page = await openMachinery(bench, DEMO);
  for (const name of ["Nine-grid", "Tiers", "Where the server"]) await page.getByRole("checkbox", { name }).click();
  await page.getByRole("slider", { name: "Lag" }).fill("400");
  await page.getByRole("slider", { name: "Jitter" }).fill("100");
  await untilText(page, "#tiers li", /^tier 0: [12]$/);

  await holdUntil(page, "KeyS", ({ z }) => z > 205);
  await untilText(page, "#confirm", /ms$/, () => page.keyboard.press("Digit2"));
  assert.ok((await untilNumber(page, "#confirm", (delay) => delay > 0)) >= 400);
  await untilNumber(page, "#received", (bytes) => bytes > 0);
  await untilText(page, "#move-error", /^moves: \d+ of 2000 ms$/);
  assert.deepEqual(await page.locator("#caught, #suspicion").allInnerTexts(), ["0", "0.0"]);
});

browserTest("the speed cheat is caught, and the player walks on once it is off", async (bench) => {
  const page = await openMachinery(bench, DEMO);
  await page.getByRole("checkbox", { name: "Speed cheat" }).click();
  await page.keyboard.down("KeyS");
  await untilNumber(page, "#caught", (moves) => moves > 0);
  await untilNumber(page, "#suspicion", (score) => score > 0);

  await page.getByRole("checkbox", { name: "Speed cheat" }).click();
  const { z: from } = await untilPlace(page, () => true);
  await untilPlace(page, ({ z }) => z > from + 10);
});

browserTest("a player who did nothing while the speed cheat was on is not blamed afterwards", async (bench) => {
  const page = await openMachinery(bench, DEMO);
  await page.getByRole("checkbox", { name: "Speed cheat" }).click();
  await page.waitForTimeout(1500);
  await page.getByRole("checkbox", { name: "Speed cheat" }).click();

  await holdUntil(page, "KeyS", ({ z }) => z > 205);
  await page.waitForResponse(/inspect/);
  assert.deepEqual(await page.locator("#caught, #suspicion").allInnerTexts(), ["0", "0.0"]);
});

browserTest("a shard that is no demo keeps its own view to itself, and the panel says so", async (bench) => {
  const page = await openMachinery(bench, ["serve", YARD]);
  await page.locator("#uninspected").waitFor();

  // Chromium itself logs the refusal, which is asked for only once.
  assert.match(bench.errors.pop() ?? "", /404.*inspect/);
});
