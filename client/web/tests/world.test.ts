// The example game on two shards. The meadow's only portal is west of where a player starts there, and leads to a place
// in the arena that is east of the portal back.
import assert from "node:assert/strict";
import { browserTest, untilText } from "./harness";
import { join, placeOf, walkInto } from "./playing";

browserTest("a page from one shard follows its player to the other and back", async (bench) => {
  const { url } = await bench.world();
  const hosts: string[] = [];
  const page = await join(bench, `${url}?scene=meadow`, "ann", "Knight");
  page.on("websocket", (socket) => hosts.push(new URL(socket.url()).host));
  await untilText(page, "#scene", "Meadow");

  await walkInto(page, "KeyA", "Arena");
  assert.deepEqual(await placeOf(page), { x: 12, z: 31 });
  assert.equal(hosts.at(-1), new URL(url).host);

  await walkInto(page, "KeyA", "Meadow");
  assert.deepEqual(await placeOf(page), { x: 12, z: 24 });
  assert.notEqual(hosts.at(-1), new URL(url).host);
  await untilText(page, "#self .name", "ann");
});
