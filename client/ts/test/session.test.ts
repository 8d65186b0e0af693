import assert from "node:assert/strict";
import { appendFileSync, cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { hashOf, type Value } from "../src/index.js";
import { assertNear, at, Shard } from "./shard.js";

test("a login that the shard refuses closes the client, with the reason", async (t) => {
  const shard = await Shard.start(t);
  const { client, heard } = shard.connect({ character: "ann", archetype: "dragon" });
  await shard.until("it is closed", () => heard.status.length > 0);

  assert.deepEqual(heard.status, ["closed"]);
  assert.match(client.closeReason ?? "", /dragon/);
  assert.throws(() => client.self, /has not joined/);
});

test("assets and actions are fetched once, and a damaged copy is fetched again", async (t) => {
  const shard = await Shard.start(t);
  const cache = new Map<bigint, Uint8Array>();
  const { client } = await shard.join("blue", at(4, 10), { cache });

  const wave = client.scene.animations.actions.get("human")?.get("wave") ?? assert.fail();
  const directions = await shard.until("it has come", () => client.fetchAction(wave).directions);
  assert.deepEqual(directions.map(({ delays }) => delays), [[100, 200, 300]]);

  const kept = [...cache.values()];
  kept[0]?.fill(0);
  const second = await shard.join("blue", at(4, 12), { cache });
  assert.deepEqual(second.client.fetchAction(wave), { directions });
  assert.deepEqual([...cache.values()].map((bytes) => kept.includes(bytes)), [false, true, true, true, true]);
  for (const [hash, bytes] of cache) assert.equal(hashOf(bytes), hash);
});

test("the game's own properties and messages keep their values", async (t) => {
  const shard = await Shard.start(t);
  const ann = await shard.join("blue", at(4, 10));
  const bob = await shard.join("red", at(6, 10));
  const seen = await bob.see(ann);

  ann.client.send("motto", { text: "侠客行 <b>" });
  const change = await shard.until("he is told", () => bob.heard.property[0]);
  assert.deepEqual(change, { entity: seen, key: "motto", value: "侠客行 <b>" });
  assert.equal(seen.properties.get("motto"), "侠客行 <b>");

  const data = JSON.parse('{"list": [1, -2.5, true, "é"], "big": 9007199254740991, "__proto__": {"a": 1}}') as Value;
  ann.client.send("echo", { data });
  assert.deepEqual((await ann.message("echo")).body, data);
  assert.equal((await ann.verdictOn(ann.client.send("no_such_message"))).refusal, "bad_value");
});

test("a dropped connection resumes with the same entities, and tells what changed meanwhile", async (t) => {
  const shard = await Shard.start(t);
  const ann = await shard.join("blue", at(4, 10));
  const bob = await shard.join("red", at(6, 10));
  const cat = await shard.join("red", at(8, 10));
  const seen = await ann.see(bob);
  await ann.see(cat);
  const entered = ann.heard.enter.length;

  const request = ann.cast({ skill: "blast", target: bob.id });
  ann.connection.lag = { rtt: 1000, jitter: 0 };
  ann.connection.drop();
  assert.deepEqual(ann.client.cast({ skill: "jab", target: bob.id }), { refusal: "unable" });
  bob.client.send("motto", { text: "meanwhile" });
  cat.connection.close();

  assert.deepEqual(await ann.verdictOn(request), { request, refusal: "stale", unsent: true });
  await shard.until("it has the news", () => ann.heard.leave.length > 0 && ann.heard.property.length > 0);
  ann.connection.lag = { rtt: 0, jitter: 0 };

  assert.deepEqual(ann.heard.status, ["playing", "resuming", "playing"]);
  assert.deepEqual([ann.heard.enter.length, ann.heard.leave.map(({ id }) => id)], [entered, [cat.id]]);
  assert.equal(ann.client.find(bob.id), seen);
  assert.deepEqual(ann.heard.property.map(({ value }) => value), ["meanwhile"]);

  await ann.accepted(ann.cast({ skill: "blast", target: bob.id }));
  ann.client.walk([at(4, 13)]);
  assertNear(await ann.rest(), at(4, 13), 0.001);
});

test("a cast whose answer was lost with the connection is answered once, and not made twice", async (t) => {
  const shard = await Shard.start(t);
  const ann = await shard.join("blue", at(4, 10));
  const bob = await shard.join("red", at(6, 10));
  await ann.see(bob);

  const request = ann.cast({ skill: "blast", target: bob.id });
  ann.client.update();
  await Promise.resolve();
  ann.connection.lag = { rtt: 600_000, jitter: 0 };
  await shard.until("it has landed", () => bob.client.self.health === 900);
  ann.connection.lag = { rtt: 0, jitter: 0 };
  ann.connection.drop();

  await ann.accepted(request);
  await ann.rest();
  assert.equal(ann.heard.verdict.filter((answer) => answer.request === request).length, 1);
  assert.deepEqual([bob.client.self.health, ann.client.resource("mana").value], [900, 70]);
});

test("a skill that is added while the shard runs can be cast", async (t) => {
  const game = mkdtempSync(join(tmpdir(), "fray-"));
  cpSync("test/game", game, { recursive: true });
  const shard = await Shard.start(t, game, "--watch");
  t.after(() => rmSync(game, { recursive: true }));
  const ann = await shard.join("blue", at(4, 10));

  const archetypes = join(game, "archetypes.toml");
  appendFileSync(join(game, "skills.toml"), "[amble]\ncooldown = 100\nblink = 2\n");
  writeFileSync(archetypes, readFileSync(archetypes, "utf8").replace('"unbar"', '"unbar", "amble"'));
  await shard.until("it knows the skill", () => ann.client.skills.some(({ skill }) => skill.key === "amble"));

  assert.equal(ann.heard.catalog.at(-1), ann.client.catalog);
  await ann.accepted(ann.cast({ skill: "amble", yaw: 0 }));
  assertNear(await ann.rest(), at(4, 12), 0.001);
});

test("a second login takes the character, and the first is told", async (t) => {
  const shard = await Shard.start(t);
  const first = shard.connect({ character: "张三" });
  await shard.until("it has joined", () => first.client.status === "playing");
  await first.goTo(at(4, 10));

  const second = shard.connect({ character: "张三" });
  await shard.until("the first is out", () => first.client.status === "closed");
  await shard.until("the second is in", () => second.client.status === "playing");
  assert.deepEqual(first.heard.status, ["playing", "closed"]);
  assertNear(await second.rest(), at(4, 10), 0.001);
});
