// The yard's guard starts at (200, 200), its thief 5 m to the east, and its cart 6 m to the north.
import assert from "node:assert/strict";
import { Cable } from "./cable";
import { browserTest, PHONE, source, until, untilText } from "./harness";
import { beside, drag, findRed, holdUntil, join, placeOf, untilPlace, YARD } from "./playing";

/** For a click that is made again if it does nothing. */
const BRIEFLY = { timeout: 10_000 };

browserTest(
  "the demo offers the arena's classes, and a raider joins with its plain attack on the first key",
  async (bench) => {
    const { url } = await bench.shard(["demo", source("examples/arena"), "--bots", "4"]);
    const page = await join(bench, url, "ann", "Raider");

    assert.deepEqual(await page.locator(".card strong").allTextContents(), ["Knight", "Mage", "Raider", "Witch"]);
    await untilText(page, "#self .name", "ann");
    await untilText(page, "#self .effects li", "Thirst");
    assert.deepEqual(await page.locator(".caption").allTextContents(), [
      "Gash",
      "Flurry",
      "Skewer",
      "Roll",
      "Hook",
      "Vanish",
    ]);
  },
);

browserTest("the hint names the keys of the skills that there are", async (bench) => {
  const guard = await join(bench, (await bench.shard(["serve", YARD])).url, "ann", "Guard");
  await untilText(guard, "#skill-keys", "1–3");
});

browserTest("a player moves by keys and by a click", async (bench) => {
  const page = await join(bench, (await bench.shard(["serve", YARD])).url, "ann", "Guard");
  assert.deepEqual(await placeOf(page), { x: 200, z: 200 });

  assert.equal((await holdUntil(page, "KeyA", ({ x }) => x < 198)).z, 200);
  const { x, y } = beside(page, 0, 150);
  await until("the click is walked to", () => page.mouse.click(x, y).then(() => placeOf(page)), ({ z }) => z > 204);
});

browserTest("a cast's damage shows in both tabs, whose names stay text", async (bench) => {
  const { url } = await bench.shard(["serve", YARD]);
  const markup = "<img src=x><b>ann</b>";
  const guard = await join(bench, url, markup, "Guard");
  const thief = await join(bench, url, "李白", "Thief");

  for (const [page, other] of [
    [guard, "李白"],
    [thief, markup],
  ] as const) {
    const look = (): Promise<string[]> =>
      page.keyboard.press("KeyQ").then(() => page.locator("#target .name").allTextContents());
    await until(`${other} is the target`, look, ([name]) => name === other);
  }
  await untilText(thief, "#self .health", "260 / 300", () => guard.keyboard.press("Digit1"));
  await untilText(guard, "#target .health", "260 / 300");
  await untilText(guard, "#tally", /\b40 damage/);
  for (const page of [guard, thief]) assert.equal(await page.locator("img, b").count(), 0);
});

browserTest("a second player is drawn where it stands, and a click on it attacks", async (bench) => {
  const { url } = await bench.shard(["serve", YARD]);
  const thief = await join(bench, url, "bo", "Thief");
  const guard = await join(bench, url, "ann", "Guard");

  // The second faction is red, and nothing else on the grass is.
  const { x, y } = (await until("the thief is drawn", () => findRed(guard), Boolean)) ?? beside(guard, 0, 0);
  assert.ok(x > beside(guard, 50, 0).x);
  await untilText(thief, "#self .health", "260 / 300", () => guard.mouse.click(x, y));
});

browserTest("a shape is aimed while its key is held, and cast when it is let go", async (bench) => {
  const { url } = await bench.shard(["serve", YARD]);
  const thief = await join(bench, url, "bo", "Thief");
  const guard = await join(bench, url, "ann", "Guard");
  const [west, east] = [beside(guard, -200, 0), beside(guard, 200, 0)];

  await untilText(thief, "#self .health", "275 / 300", async () => {
    await guard.mouse.move(west.x, west.y);
    await guard.keyboard.down("Digit2");
    await guard.locator(".skill.lit").waitFor();
    await guard.mouse.move(east.x, east.y);
    await guard.keyboard.up("Digit2");
  });
});

browserTest("a cast's bar and cooldown show in the frame after its key", async (bench) => {
  const page = await join(bench, (await bench.shard(["serve", YARD])).url, "ann", "Guard");

  const shown = await page.evaluate(async () => {
    dispatchEvent(new KeyboardEvent("keydown", { code: "Digit3" }));
    await new Promise(requestAnimationFrame);
    return ["#cast:not([hidden])", ".skill:last-child .dial"].map((part) => document.querySelector(part)?.textContent);
  });
  assert.equal(shown[0], "Chant");
  assert.ok(Number(shown[1]) > 400, `7 minutes of cooldown show as ${shown[1] ?? "nothing"}`);
});

browserTest("a player boards a wagon, drives it and gets down", async (bench) => {
  const { url } = await bench.shard(["serve", YARD]);
  const driver = await join(bench, url, "ann", "Guard");
  await untilText(driver, "#seats .own", /^Driver\s+ann$/, () => driver.keyboard.press("KeyE"));

  const passenger = await join(bench, url, "bo", "Guard");
  await untilText(passenger, "#seats .taken", /^Driver\s+ann$/);
  const seat = passenger.getByRole("button", { name: "Passenger" });
  await untilText(driver, "#seats .taken", /^Passenger\s+bo$/, () => seat.click(BRIEFLY));
  await untilText(driver, ".keys", /^WASD.* target\s*$/);
  await untilText(passenger, ".keys", /^hold.* target\s*$/);

  await holdUntil(driver, "KeyW", ({ z }) => z < 185);
  await untilPlace(passenger, ({ z }) => z < 188);
  await driver.keyboard.press("KeyE");
  await untilText(passenger, "#seats .free", /^Driver\s+free$/);
});

browserTest("a rider who gives way is asked for its seat", async (bench) => {
  const { url } = await bench.shard(["serve", YARD]);
  const squire = await join(bench, url, "squire", "Guard");
  await untilText(squire, "#seats .own", /^Driver/, () => squire.keyboard.press("KeyE"));

  const page = await join(bench, url, "ann", "Guard");
  await untilText(page, "#seats .free", /^Driver\s+from squire$/);
  const seat = page.getByRole("button", { name: "Driver" });
  await untilText(page, "#seats .own", /^Driver\s+ann$/, () => seat.click(BRIEFLY));
});

browserTest("a player whose connection drops comes back as it was, and plays on", async (bench) => {
  const { url } = await bench.shard(["serve", YARD]);
  const cable = new Cable(url);
  const thief = await join(bench, url, "bo", "Thief");
  const guard = await join(bench, await cable.lay(), "ann", "Guard");

  cable.cut();
  await guard.getByText("Reconnecting").waitFor();
  const shoot = (): Promise<string> => thief.keyboard.press("Digit1").then(() => thief.locator("#tally").innerText());
  await until("the thief has hit", shoot, (tally) => tally.includes("40 damage"));
  cable.mend();

  await guard.getByText("Reconnecting").waitFor({ state: "hidden" });
  await untilText(guard, "#self .health", "460 / 500");
  await untilText(thief, "#self .health", "260 / 300", () => guard.keyboard.press("Digit1"));
  await holdUntil(guard, "KeyS", ({ z }) => z > 202);

  // Chromium itself logs an attempt that is given up while the cable is cut.
  bench.errors.splice(0, Infinity, ...bench.errors.filter((error) => !error.startsWith("WebSocket connection")));
});

browserTest("a player who is replaced by a second tab is told why, and can join again", async (bench) => {
  const { url } = await bench.shard(["serve", YARD]);
  const first = await join(bench, url, "ann", "Guard");
  await join(bench, url, "ann", "Guard");
  await untilText(first, "#trouble", /^The session ended: \w/);

  await first.getByRole("textbox", { name: "Name" }).fill("bo");
  await first.getByRole("button", { name: "Play" }).click();
  await untilText(first, "#self .name", "bo");
  await holdUntil(first, "KeyD", ({ x }) => x > 201);
});

browserTest("on a phone, a drag aims a skill, a drag walks and a tap boards", async (bench) => {
  const { url } = await bench.shard(["serve", YARD]);
  const thief = await join(bench, url, "bo", "Thief");
  const phone = await join(bench, url, "ann", "Guard", PHONE);

  const button = await phone.getByRole("button", { name: "Sweep" }).boundingBox();
  assert.ok(button && button.width >= 44 && button.x >= 0 && button.y + button.height <= 780);
  await untilText(thief, "#self .health", "275 / 300", async () => {
    const letGo = await drag(phone, { x: button.x + 20, y: button.y + 20 }, 60, 0);
    await letGo();
  });

  const seat = phone.getByRole("button", { name: "Driver" });
  await untilText(phone, "#seats .own", /^Driver\s+ann$/, () => seat.tap(BRIEFLY));
  const lift = await drag(phone, beside(phone, -60, 100), -50, 0);
  await untilPlace(phone, ({ x }) => x < 196);
  await lift();
});
