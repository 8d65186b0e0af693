// A rover starts in the harbour at (20, 20). The ferry to the far isle is to its east, and the ladder to its north.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { browserTest, program, untilText } from "./harness";
import { holdUntil, ISLES, join, placeOf, walkInto } from "./playing";

browserTest("a player walks through a portal, plays on there unblamed, and comes back", async (bench) => {
  const { url } = await bench.shard(["demo", ISLES, "--bots", "1", "--play", "walk"]);
  const page = await join(bench, url, "ann", "Rover");
  await untilText(page, "#scene", "Harbour");

  await walkInto(page, "KeyD", "Far isle");
  assert.deepEqual(await placeOf(page), { x: 70, z: 10 });
  await holdUntil(page, "KeyD", ({ x }) => x > 72);

  await page.getByText("Machinery").click();
  await untilText(page, "#suspicion", "0.0");
  await walkInto(page, "KeyA", "Harbour");
  assert.deepEqual(await placeOf(page), { x: 10, z: 30 });
  assert.equal(await page.locator("#caught").innerText(), "0");
});

browserTest("a player is told that a scene is full, and stays", async (bench) => {
  const { url } = await bench.shard(["serve", ISLES]);
  await join(bench, `${url}?scene=lookout`, "bob", "Rover");
  const page = await join(bench, url, "ann", "Rover");

  // A toast passes, perhaps between two looks.
  const told = page.getByText("Lookout is full").waitFor({ state: "attached" });
  await page.keyboard.down("KeyW");
  await told;
  await untilText(page, "#scene", "Harbour");
});

browserTest("a ticket in the address logs its character in once, and is not needed to travel", async (bench) => {
  const env = { FRAY_TICKET_KEY: "a-secret-of-at-least-thirty-two-characters" };
  const { url } = await bench.shard(["serve", ISLES], env);
  const ticket = execFileSync(program(), ["ticket", "李白"], { env, encoding: "utf8" }).trim();

  const page = await bench.open(`${url}#ticket=${ticket}`);
  await page.getByRole("button", { name: "Play" }).click();
  assert.equal(page.url(), url);
  assert.equal(await page.locator("#name").inputValue(), "李白");
  await walkInto(page, "KeyD", "Far isle");

  await page.getByRole("button", { name: "Leave" }).click();
  await page.getByRole("button", { name: "Play" }).click();
  await untilText(page, "#trouble", /ticket/);
});
