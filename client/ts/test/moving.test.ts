import assert from "node:assert/strict";
import { test } from "node:test";

import { flatDistance, type Vec3 } from "../src/index.js";
import { assertNear, at, Shard } from "./shard.js";

const LAG = { rtt: 200, jitter: 80 };

test("a player on a bad link walks round a wall at once, and is never put back", async (t) => {
  const shard = await Shard.start(t);
  const ann = await shard.join("blue", at(18, 9), { lag: LAG });
  const { client } = ann;

  const path = client.path(at(24, 9));
  assert.ok(path.some(({ z }) => z > 13), "the way leads through the gap");
  client.walk(path);
  assert.equal(client.motion(client.self).state, "move");

  assertNear(await ann.rest(), at(24, 9), 0.001);
  assert.deepEqual(ann.heard.crossing, [{ region: "east", entered: true }]);
  assert.deepEqual([...client.regions], ["east"]);
});

test("a walk into a wall slides along it", async (t) => {
  const ann = await (await Shard.start(t)).join("blue", at(18, 6));
  ann.client.walk([at(24, 10)]);

  const { x, z } = await ann.rest();
  assert.ok(x > 19.99 && x < 20 && z > 9.5, `it stands at ${x}, ${z}`);
});

test("a jump and a step off a ledge are predicted, and the shard agrees", async (t) => {
  const shard = await Shard.start(t);
  const ann = await shard.join("blue", at(2, 2, 2), { lag: LAG });
  const { client } = ann;

  client.walk([at(8, 2)]);
  assertNear(await ann.rest(), at(4, 2, 2), 0.01);

  client.walk([at(10, 2)], { ledges: "drop" });
  assertNear(await ann.rest(), at(10, 2), 0.001);

  assert.ok(client.jump(at(0, 5)));
  assert.equal(client.motion(client.self).state, "jump");
  assert.equal(client.jump(), false);
  assert.ok((await ann.rest()).z > 4);
});

test("a far walker is shown in small steps, though its records are few", async (t) => {
  const shard = await Shard.start(t);
  const ann = await shard.join("blue", at(2, 16));
  const bob = await shard.join("red", at(18, 16));
  const seen = await ann.see(bob);

  const shown = new Set<number>();
  const sent = new Set<number>();
  let last = 0;
  bob.client.walk([at(38, 16)]);
  await shard.until("it has arrived", () => {
    const { x } = ann.client.pose(seen).position;
    const record = ann.client.sentPose(seen).position.x;
    assert.ok(x >= last && x <= record, "it neither goes back nor guesses ahead");
    shown.add((last = x));
    sent.add(record);
    return x > 37.9;
  });
  assert.ok([...shown].some((x) => !sent.has(x)), "it is shown between its records");
});

test("a closed gate stops a walk, and one that has opened does not", async (t) => {
  const shard = await Shard.start(t);
  const ann = await shard.join("blue", at(32, 10));
  ann.client.walk([at(38, 10)]);
  assertNear(await ann.rest(), at(34, 10), 0.01);

  ann.cast({ skill: "unbar" });
  await shard.until("it opens", () => !ann.client.scene.terrain.closed(0));
  ann.client.walk([at(38, 10)]);
  assertNear(await ann.rest(), at(38, 10), 0.001);
  assert.deepEqual(ann.heard.blocker, [{ blocker: 0, closed: false }]);
});

test("a driver steers a cart through the gap, with a rider who aims within the seat's arc", async (t) => {
  const shard = await Shard.start(t);
  const ann = await shard.join("blue", at(13, 5), { lag: LAG });
  const bob = await shard.join("blue", at(15, 5));
  const cart = await shard.until("it sees the cart", () => bob.client.visible.find((e) => e.archetype.key === "cart"));

  await ann.accepted(ann.client.board(cart.id));
  await bob.accepted(bob.client.board(cart.id, 1));
  await bob.accepted(bob.client.fit(0, "horn"));
  await shard.until("both are seated", () => ann.client.body === cart.id && cart.parts[0] === "horn");

  bob.client.face(Math.PI);
  assert.ok(Math.abs(bob.client.pose(bob.client.self).yaw - (3 * Math.PI) / 4) < 0.001);

  const goal = at(26, 10);
  ann.client.walk(ann.client.path(goal));
  await ann.rest();
  await shard.until("the rider is there", () => flatDistance(bob.client.pose(cart).position, goal) < 0.03);
  assert.ok(Math.abs(flatDistance(bob.place, goal) - 1) < 0.03 && bob.place.y === 1);

  await bob.accepted(bob.client.alight());
  await shard.until("it is on foot", () => bob.client.body === bob.id);
});

test("a clock that runs fast is caught, and the client recovers once it keeps time", async (t) => {
  const shard = await Shard.start(t);
  shard.hasCheat = true;
  let gained = 0;
  const ann = await shard.join("blue", at(2, 16), { clock: () => performance.now() + gained });

  ann.client.walk([at(38, 16)]);
  await shard.until("it is caught", () => {
    // The correction puts its clock right, so one more gain after it would leave the clock ahead.
    if (ann.heard.correction.includes("bad_stamp")) return true;
    gained += 10;
    return false;
  });

  await shard.until("it has walked home", () => {
    if (!ann.client.walking) ann.client.walk([at(2, 10)]);
    return flatDistance(ann.place, at(2, 10)) < 0.001;
  });
  await ann.goTo(at(2, 16));
  ann.heard.correction.length = 0;
  ann.client.walk([at(6, 16)]);
  assertNear(await ann.rest(), at(6, 16), 0.001);
});

test("a witness is asked about another's walk", async (t) => {
  const shard = await Shard.start(t);
  const ann = await shard.join("blue", at(2, 10));
  const bob = await shard.join("red", at(2, 16));
  const asked: [Vec3, Vec3][] = [];
  ann.client.witness = (from, to) => {
    asked.push([from, to]);
    return ann.client.scene.terrain.sweep(from, to).stop !== "none";
  };

  await shard.until("it is asked", () => {
    if (!bob.client.walking) bob.client.walk([at(12, 16), at(2, 16)]);
    return asked.some(([from, to]) => from.z === 16 && to.z === 16);
  });
  await ann.rest();
});
