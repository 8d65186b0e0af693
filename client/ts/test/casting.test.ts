import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";

import { assertNear, at, Shard } from "./shard.js";

/** Ann is on a bad link, 6 m from her enemy. */
async function duel(t: TestContext) {
  const shard = await Shard.start(t);
  const ann = await shard.join("blue", at(4, 10), { lag: { rtt: 200, jitter: 80 } });
  const bob = await shard.join("red", at(10, 10));
  await ann.see(bob);
  await bob.see(ann);
  return { shard, ann, bob, client: ann.client };
}

test("a cast costs at once, and both players see its hit", async (t) => {
  const { shard, ann, bob, client } = await duel(t);
  assert.equal(client.check({ skill: "blast", target: ann.id }), "no_target");

  const request = ann.cast({ skill: "blast", target: bob.id });
  assert.deepEqual(client.resource("mana"), { value: 70, max: 100 });
  assert.equal(client.readyAt("blast"), client.now + 60_000);
  assert.deepEqual(client.cast({ skill: "blast", target: bob.id }), { refusal: "cooldown" });

  await ann.accepted(request);
  for (const player of [ann, bob]) {
    const { source, target, amount, skill } = await shard.until("the hit is seen", () => player.heard.hit[0]);
    assert.deepEqual([source, target, amount, skill?.key], [ann.id, bob.id, 100, "blast"]);
    assert.equal(player.client.find(bob.id)?.health, 900);
    assert.deepEqual(player.heard.strike.map((strike) => [strike.kind, strike.caster]), [["land", ann.id]]);
  }
  assert.equal(client.resource("mana").value, 70);
});

test("an early cast is held until it is ready, and a newer one replaces it", async (t) => {
  const { shard, ann, bob, client } = await duel(t);
  const jab = { skill: "jab", target: bob.id };
  const [first, second, third] = [client.cast(jab), client.cast(jab), client.cast(jab)];
  assert.deepEqual([first.held, second.held, third.held], [false, true, true]);

  const { request } = second;
  assert.deepEqual(await ann.verdictOn(request), { request, refusal: "interrupted", unsent: true });
  await ann.accepted(third.request);
  await shard.until("two jabs have landed", () => bob.client.self.health === 980);
});

test("a hasted cast shows at once, and walking ends it", async (t) => {
  const { ann, client } = await duel(t);
  const request = ann.cast({ skill: "pray" });
  const { state, start, duration } = client.action(client.self);
  assert.deepEqual([state, start, duration], ["cast", client.now, 50_000 / 1.25]);

  await ann.accepted(request);
  assert.ok(client.casting);
  client.walk([at(4, 12)]);
  assert.equal(client.action(client.self).state, "none");
  await ann.rest();
});

test("a sector's hit list has the nearest enemies in it, and nobody behind", async (t) => {
  const shard = await Shard.start(t);
  const ann = await shard.join("blue", at(10, 10));
  const enemies = [];
  for (const x of [13.5, 12, 11, 8.5]) enemies.push(await shard.join("red", at(x, 10)));
  for (const enemy of enemies) await ann.see(enemy);

  await ann.accepted(ann.cast({ skill: "cleave", yaw: Math.PI / 2 }));
  await shard.until("the hits are seen", () => ann.heard.hit.length >= 2);
  assert.deepEqual(enemies.map(({ id }) => ann.client.find(id)?.health), [1000, 993, 993, 1000]);
  assert.equal(ann.heard.strike[0]?.shape?.kind, "sector");
});

test("dashes, a rush and a blink are made at once, and end where the shard has them", async (t) => {
  const { ann, bob, client } = await duel(t);

  let request = ann.cast({ skill: "tumble", yaw: 0 });
  assert.equal(client.playing(client.self)?.action, "roll");
  assert.deepEqual({ ...client.motion(client.self), duration: 500 / 1.25 }, client.motion(client.self));
  await ann.accepted(request);
  assertNear(await ann.rest(), at(4, 14), 0.001);

  request = ann.cast({ skill: "blink", point: at(4, 0) });
  assertNear(ann.place, at(4, 9), 0.001);
  await ann.accepted(request);
  await ann.rest();

  await ann.goTo(at(4, 10));
  await ann.accepted(ann.cast({ skill: "lunge", target: bob.id }));
  assertNear(await ann.rest(), at(9, 10), 0.03);

  await ann.goTo(at(10, 18));
  await ann.accepted(ann.cast({ skill: "charge", target: bob.id }));
  assertNear(await ann.rest(), at(10, 12), 0.03);

  await ann.goTo(at(18, 10));
  await ann.accepted(ann.cast({ skill: "tumble", yaw: Math.PI / 2 }));
  assertNear(await ann.rest(), at(20, 10), 0.03);
});

test("a knockback carries its victim along a curve, and gives the body back", async (t) => {
  const { shard, ann, bob } = await duel(t);
  ann.cast({ skill: "shove", target: bob.id });
  await shard.until("he has been thrown", () => bob.place.x > 13.9 && bob.client.body === bob.id);

  assertNear(await bob.rest(), at(14, 10), 0.001);
  await ann.see(bob);
});

test("a toggle counts as on at once, and is free to switch off", async (t) => {
  const { shard, ann, client } = await duel(t);
  ann.cast({ skill: "guard" });
  assert.ok(client.toggled("guard"));
  await shard.until("it bears the effect", () => client.self.effects[0]?.effect.key === "guarded");

  await ann.accepted(ann.cast({ skill: "guard" }));
  assert.deepEqual([client.toggled("guard"), client.resource("mana").value], [false, 90]);
});
