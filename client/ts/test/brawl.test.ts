import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import type { Client, Vec3 } from "../src/index.js";
import { Shard } from "./shard.js";

const SECONDS = Number(process.env.FRAY_BRAWL_SECONDS ?? 5);

/** Park and Miller's generator. */
function seeded(seed: number): () => number {
  return () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
}

/** Presses one button at random, whatever the player is doing. */
function mash(client: Client, random: () => number): void {
  const pick = <Item>(items: readonly Item[]): Item | undefined => items[Math.floor(random() * items.length)];
  const { position: here } = client.pose(client.self);
  const other = pick(client.visible) ?? client.self;
  const point: Vec3 = { x: here.x + 24 * random() - 12, y: here.y, z: here.z + 24 * random() - 12 };
  const cast = () => client.cast({ skill: pick(client.skills)?.skill.key ?? "", target: other.id, point });

  pick([
    cast, cast, cast, cast,
    () => client.walk([point], { ledges: "drop" }),
    () => client.walk([client.pose(other).position]),
    () => client.walk(client.path(point, 30)),
    () => client.jump(),
    () => client.face(7 * random()),
    () => (random() < 0.2 ? client.alight() : client.board(other.id)),
  ])?.();
}

for (const [game, archetypes] of [
  ["test/game", ["blue", "blue", "red"]],
  ["../../examples/arena", ["knight", "mage", "raider", "witch"]],
] as const) {
  test(`nobody who mashes buttons on a bad link is suspected, and each request has one answer: ${game}`, async (t) => {
    const shard = await Shard.start(t, game);
    const lag = { rtt: 150, jitter: 150 };
    const players = archetypes.map((archetype, index) => shard.connect({ character: `p${index}`, archetype }, { lag }));
    await shard.until("all have joined", () => players.every(({ client }) => client.status === "playing"));

    const random = seeded(12_345);
    for (let turn = 0; turn < 100 * SECONDS; turn++) {
      for (const { client, connection } of players) {
        client.update();
        if (random() < 0.15) mash(client, random);
        if (random() < 0.001) connection.drop();
      }
      await sleep(10);
    }

    for (const { client, connection, heard } of players) {
      assert.equal(client.closeReason, undefined);
      const last = client.alight();
      connection.close();
      client.update();
      const answered = heard.verdict.map(({ request }) => request).sort((a, b) => a - b);
      assert.deepEqual(answered, Array.from({ length: last }, (_, index) => index + 1));
      t.diagnostic(`${last} requests; corrections: ${heard.correction.join(" ")}`);
    }
    assert.ok(players.some(({ heard }) => heard.verdict.some(({ refusal, delay }) => !refusal && delay)));
  });
}
