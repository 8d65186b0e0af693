// An operator at the dashboard of a real shard.
import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { BarePlayer } from "./bare_player";
import { type Bench, browserTest, LAPTOP, PHONE, type Shard, source, until, untilText } from "./harness";

const TOKEN = "correct-horse-battery";
const KENNEL = source("client/web/tests/kennel");
const NAME = "李小龙 <img src=x>";

interface Scene {
  shard: Shard;
  page: Page;
  player: BarePlayer;
}

function serve(bench: Bench, game: string): Promise<Shard> {
  return bench.shard(["serve", game, "--admin", "127.0.0.1:0", "--grace", "600"], { FRAY_ADMIN_TOKEN: TOKEN });
}

async function operate(bench: Bench, game = KENNEL, device = LAPTOP): Promise<Scene> {
  const shard = await serve(bench, game);
  const player = await BarePlayer.join(shard.ready.listen ?? "", NAME);
  return { shard, player, page: await bench.open(`${shard.ready.dashboard ?? ""}#token=${TOKEN}`, device) };
}

function show(page: Page, part: string): Promise<void> {
  return page.getByRole("link", { name: part }).click();
}

/** Waits for a pixel of a colour that only the data is drawn in. */
async function untilPainted(page: Page, canvas: string, colour: string): Promise<void> {
  const painted = (): Promise<boolean> =>
    page.locator(canvas).evaluate((element: HTMLCanvasElement, wanted) => {
      const { data = [] } = element.getContext("2d")?.getImageData(0, 0, element.width, element.height) ?? {};
      const pixels = new DataView(Uint8Array.from(data).buffer);
      for (let at = 0; at < pixels.byteLength; at += 4) if (pixels.getUint32(at) >>> 8 === wanted) return true;
      return false;
    }, parseInt(colour.slice(1), 16));
  await until(`${canvas} has ${colour}`, painted, Boolean);
}

browserTest("the demo's link opens the dashboard in one step, and its token leaves the address", async (bench) => {
  const { ready } = await bench.shard(["demo", KENNEL, "--bots", "3", "--play", "walk"]);
  const page = await bench.open(ready.dashboard ?? "");

  await untilText(page, "#headlines div", /^players\s+3$/);
  await untilText(page, "#scenes tr", /^cellar\s+0\s+20 Hz/);
  await untilText(page, "#traffic .row", /^moves\s+[1-9][\d.]* (B|KiB)$/);
  await untilText(page, "#phases li", /^rules\s+[1-9]/);
  await untilText(page, "#animations li", /^failed\s+0$/);
  await untilPainted(page, "#tick-chart", "#5eead4");
  assert.doesNotMatch(page.url(), /token/);

  await page.reload();
  await untilText(page, "#game", "Kennel");
});

browserTest("without the right token it shows nothing, and it says when the shard has gone", async (bench) => {
  const shard = await serve(bench, KENNEL);
  const page = await bench.open(shard.ready.dashboard ?? "");
  const unlock = async (token: string): Promise<void> => {
    await page.getByLabel("Admin token").fill(token);
    await page.keyboard.press("Enter");
  };
  await page.getByLabel("Admin token").waitFor();
  assert.deepEqual(bench.errors, []);

  await unlock("wrong-horse-battery");
  await untilText(page, "#refusal", /not this shard's admin token/);
  assert.equal(await page.locator("#game").innerText(), "");

  await unlock(TOKEN);
  await untilText(page, "#game", "Kennel");
  await shard.stop();
  await untilText(page, "#notice", /not answering/);

  await page.getByRole("button", { name: "Lock" }).click();
  assert.doesNotMatch(await page.evaluate(() => JSON.stringify(sessionStorage)), /horse/);
  await page.close();
  for (const error of bench.errors.splice(0)) assert.match(error, /^Failed to load resource/);
});

browserTest("the players' page cannot drive the admin routes, even if it knows the token", async (bench) => {
  const { shard, page } = await operate(bench);
  const other = await bench.open(`${shard.url}icon.svg`);

  const kick = { admin: shard.ready.admin ?? "", body: JSON.stringify({ character: NAME }), token: TOKEN };
  const outcomes = await other.evaluate(async ({ admin, body, token }) => {
    const url = `http://${admin}/admin/kick`;
    const headers = { Authorization: `Bearer ${token}` };
    const tries = (["cors", "no-cors"] as const).map((mode) => fetch(url, { method: "POST", mode, headers, body }));
    return (await Promise.allSettled(tries)).map(({ status }) => status);
  }, kick);
  await other.close();
  bench.errors.length = 0;

  // The second is sent, but without its token.
  assert.deepEqual(outcomes, ["rejected", "fulfilled"]);
  await show(page, "Players");
  await untilText(page, "#player-list td", NAME);
});

browserTest("the map explains a player's attributes and wounds, and a click picks the wolf", async (bench) => {
  const { page } = await operate(bench);
  await show(page, "Players");
  await page.locator("#player-list").getByRole("button", { name: NAME }).click();

  await untilText(page, "#entity strong", NAME);
  await untilText(page, "#log li", /wolf#\d+'s bite hits 李小龙 <img src=x>#\d+ for 7: value 7 > hit/);
  await page.locator("#attributes summary", { hasText: "speed" }).click();
  await untilText(page, "#attributes details[open]", /base\s+5\s+layer 2\s+= 3\.5\s+effect limp\s+-30%/);
  assert.equal(await page.locator("img").count(), 0);

  // The camera follows the player, and the wolf stands a little to its right.
  const { width = 0, height = 0 } = (await page.locator("#stage").boundingBox()) ?? {};
  let step = 0;
  const pickFurther = async (): Promise<string> => {
    await page.locator("#stage").click({ position: { x: width / 2 + ((step += 6) % 60), y: height / 2 } });
    await page.waitForResponse(/admin\/entity/);
    return page.locator("#entity strong").innerText();
  };
  await until("the wolf is picked", pickFurther, (name) => name === "wolf");
});

browserTest("on a phone, a cheat is listed with its reason and can be kicked", async (bench) => {
  const { page, player } = await operate(bench, KENNEL, PHONE);
  player.cheat();

  for (const part of ["Overview", "Map", "Scripts", "Content", "Players"]) {
    await show(page, part);
    await page.waitForResponse(/admin\/status/);
    const overflow = await page.locator("main").evaluate((main) => main.scrollWidth - window.screen.width);
    assert.ok(overflow <= 0, `${part} is wider than the screen`);
  }

  await untilText(page, "#suspects tr", /李小龙 <img src=x>[^]*bad_value ×1/);
  await page.locator("#suspects").getByRole("button", { name: "Kick" }).tap();
  await page.getByLabel("Reason").fill("太快了");
  await page.locator("dialog").getByRole("button", { name: "Kick" }).tap();

  await untilText(page, "#player-list", /Nobody is playing/);
  await untilText(page, "#suspects td", "left");
  await until("the player is told why", () => Promise.resolve(player.wasTold("太快了")), Boolean);
});

browserTest("a failing script is shown with its place and profile, and its heap can be defragmented", async (bench) => {
  const { page } = await operate(bench);
  await show(page, "Scripts");

  await untilText(page, "#script-errors tr", /scripts\/howl\.lua:3\s+skill howl\s+<b>hoarse<\/b>/);
  await untilText(page, "#profile tr", /^value\s+scripts\/howl\.lua:2\s+[1-9]/);
  await untilPainted(page, "#blocks", "#5eead4");

  await page.getByRole("button", { name: "Defragment" }).click();
  await untilText(page, "#heap-events tr", /Moved to a fresh VM/);

  await page.getByLabel("Scene", { exact: true }).selectOption("cellar");
  await untilText(page, "#script-errors", /No script has failed/);
});

browserTest("an instance is listed by name while it runs, and its end leads back to the first scene", async (bench) => {
  const { shard, page } = await operate(bench);
  const order = async (route: string): Promise<void> => {
    const { ok } = await fetch(new URL(`admin/${route}`, shard.ready.dashboard), {
      method: "POST",
      headers: { Authorization: `Bearer ${TOKEN}`, "Content-Type": "application/json" },
      body: JSON.stringify({ scene: "den", instance: "<b>pack & 1" }),
    });
    assert.ok(ok);
  };

  await order("open");
  await page.locator("#scenes").getByRole("button", { name: "den · <b>pack & 1" }).click();
  assert.ok((await page.waitForResponse(/admin\/live.*instance=%3Cb/)).ok());

  await order("end");
  await untilText(page, "#toast", "den · <b>pack & 1 is not running.");
  await untilText(page, "#scene option:checked", "yard (1 player)");
  await page.locator("#notice").waitFor({ state: "hidden" });
  assert.deepEqual(bench.errors.splice(0).filter((error) => !error.includes("404")), []);
});

browserTest("a scene that is shedding is marked", async (bench) => {
  const { page } = await operate(bench);
  await page.route(/admin\/status/, async (route) => {
    const body = (await (await route.fetch()).text()).replace('"shedding":0', '"shedding":2');
    await route.fulfill({ body });
  });

  await untilText(page, "#scenes tr", /^yard\s+shedding far and middle updates/);
  await untilText(page, "#scene option:checked", "yard (1 player, shedding)");
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

browserTest("a reload shows its errors, a mended one reaches the fight, and a skill can be disabled", async (bench) => {
  const game = mkdtempSync(join(tmpdir(), "fray-test-"));
  process.once("exit", () => {
    rmSync(game, { recursive: true });
  });
  cpSync(KENNEL, game, { recursive: true });
  const skills = readFileSync(join(game, "skills.toml"), "utf8");

  const { page } = await operate(bench, game);
  const reloadWith = async (line: string): Promise<void> => {
    writeFileSync(join(game, "skills.toml"), skills.replace("damage = 7", line));
    await page.getByRole("button", { name: "Reload" }).click();
  };
  await show(page, "Content");

  await reloadWith("damgae = 9");
  await untilText(page, "#reloaded li", /skills\.toml:4\s+bite.*damgae/);
  await reloadWith("damage = 9");
  await untilText(page, "#reloaded dl div", /^reloads\s+1$/);

  await page.locator("#skills tr", { hasText: "howl" }).getByRole("button", { name: "Disable" }).click();
  await untilText(page, "#skills tr", /^howl\s+disabled\s+Enable$/);

  await show(page, "Map");
  await untilText(page, "#log li", /bite hits .* for 9: /);
});
