// A client that is sent on, with the test as its shards.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Client, Connection, hashOf, type Socket } from "../src/index.js";
import { RecentAssets } from "../src/session/recent_assets.js";
import { wire } from "../src/wire/messages.js";
import { bytesOf, fieldOf, firstFrame, type Frame, OTHER, Script, welcomeTo } from "./script.js";

const PASS = Uint8Array.of(9, 9);
const CRYPT = fieldOf(40);
const ELSEWHERE = { address: "there:7000", url: "ws://there/ws" };

function moved(onward: object = { ticket: PASS, scene: "crypt" }): Frame {
  return { goodbye: { reason: wire.Goodbye_Reason.MOVED, onward } };
}

/** Hangs up and waits until it is time to connect. Gives no hello if the client has given up. */
function redial(script: Script): { hello: wire.Hello | undefined; waited: number } {
  script.client.dropped("refused");
  let waited = 0;
  for (; script.client.status !== "closed" && !script.client.redial(); waited += 10) script.pass(10);
  return { hello: script.sent()[0]?.hello, waited };
}

/** From the welcome on, at 50 on the scene's clock. Returns whether it fetched the map. */
function join(script: Script, terrain = CRYPT): boolean {
  script.tell(welcomeTo("crypt", terrain));
  const said = script.sent();
  const fetched = said.some(({ fetch }) => fetch);
  if (fetched) script.tell({ chunk: { hash: hashOf(terrain), data: terrain } });
  said.push(...script.sent());

  assert.deepEqual(said.flatMap(({ commands }) => commands), []);
  assert.ok(said.at(-1)?.join);
  script.tell(firstFrame(50n));
  return fetched;
}

test("a client that is sent on tells its game, empties its view, and arrives on the new scene's clock", () => {
  const script = new Script();
  const { client, heard } = script;
  script.tell(moved({ ticket: PASS, scene: "crypt", ...ELSEWHERE }));
  assert.deepEqual(heard.depart, [{ scene: "crypt" }]);
  assert.deepEqual(heard.leave.map(({ id }) => id), [OTHER]);
  assert.deepEqual([client.visible, client.linkDead(), client.destination], [[], true, ELSEWHERE]);

  const { hello, waited } = redial(script);
  assert.deepEqual([hello?.character, hello?.onwardTicket, waited], ["ann", PASS, 0]);
  assert.deepEqual([hello?.scene, hello?.credential, hello?.resume], ["", "", undefined]);

  join(script);
  assert.deepEqual(heard.status, ["playing", "travelling", "playing"]);
  assert.deepEqual(heard.arrive.map(({ key }) => key), ["field", "crypt"]);
  assert.deepEqual([client.now, client.visible.length], [50, 1]);
  assert.equal(client.pose(heard.leave[0] ?? assert.fail()).position.x, 20);
});

test("no command crosses into the new scene, and each is answered once", () => {
  const script = new Script();
  const { client } = script;
  const sent = client.send("wave");
  client.setTarget(OTHER);
  script.sent();
  script.tell(moved());
  redial(script);

  const onTheWay = client.send("wave");
  client.setTarget(OTHER);
  client.walk([{ x: 20, y: 0, z: 10 }]);
  assert.deepEqual([client.cast({ skill: "shout" }).refusal, client.jump()], ["unable", false]);
  join(script);
  script.pass(200);
  assert.deepEqual(script.sent(), []);
  assert.ok(client.send("wave") > onTheWay);

  assert.deepEqual(script.heard.verdict, [
    { request: sent, refusal: "stale", lost: true },
    { request: onTheWay, refusal: "stale", unsent: true },
  ]);
});

test("a hit that the game asks for too late is not taken for one in the new scene", () => {
  const { client, heard } = new Script();
  const blow = { entity: BigInt(OTHER), hits: [{ amount: 5n }] };
  client.receive(bytesOf({ updates: [blow], messages: [{ name: "farewell" }] }));
  client.receive(bytesOf(moved()));
  client.dropped("sent on");
  client.redial();
  for (const frame of [welcomeTo("crypt", fieldOf(100)), firstFrame(50n)]) client.receive(bytesOf(frame));

  client.update();
  assert.deepEqual([client.status, heard.hit.length, heard.message.length], ["playing", 0, 1]);
});

test("a map is fetched only the first time", () => {
  const script = new Script();
  const fetches = [CRYPT, fieldOf(100), CRYPT].map((terrain) => {
    script.tell(moved());
    redial(script);
    return join(script, terrain);
  });
  assert.deepEqual(fetches, [true, false, false]);
});

test("the default cache forgets what has gone unused the longest", () => {
  const cache = new RecentAssets(25);
  for (const hash of [1n, 2n]) cache.set(hash, new Uint8Array(10));
  cache.get(1n);
  cache.set(3n, new Uint8Array(10));
  assert.deepEqual([1n, 2n, 3n].map((hash) => cache.get(hash)?.length), [10, undefined, 10]);
});

test("a connection that fails on the way is tried again with the ticket for half a minute", () => {
  const script = new Script();
  script.tell(moved());

  let time = 0;
  for (let next = redial(script); next.hello; next = redial(script)) {
    assert.deepEqual(next.hello.onwardTicket, PASS);
    time += next.waited;
  }
  assert.ok(time >= 30_000 && time <= 32_010, `it tried for ${time} ms`);
  assert.match(script.client.closeReason ?? "", /could not be followed: refused/);
});

test("a resume may be sent on, and an expired ticket ends the session", () => {
  const script = new Script();
  assert.ok(redial(script).hello?.resume);
  script.tell(moved());
  assert.deepEqual(redial(script).hello?.onwardTicket, PASS);

  script.tell({ goodbye: { reason: wire.Goodbye_Reason.EXPIRED, message: "too late" } });
  assert.deepEqual(script.heard.status, ["playing", "resuming", "travelling", "closed"]);
  assert.equal(script.client.closeReason, "too late");
});

test("with no ticket the login is made again as it was, but not for ever", () => {
  const script = new Script();
  const waits = [];
  script.tell(moved(ELSEWHERE));
  while (script.client.status !== "closed") {
    const { hello, waited } = redial(script);
    assert.deepEqual([hello?.scene, hello?.credential, hello?.onwardTicket.length], ["field", "secret", 0]);
    waits.push(waited);
    script.tell(moved(ELSEWHERE));
  }
  assert.deepEqual(waits.map((wait) => wait >= 125), [false, true, true, true, true, true, true, true]);
  assert.match(script.client.closeReason ?? "", /keep sending/);
});

test("a stay is an event, and play goes on", () => {
  const script = new Script();
  script.tell({ stays: [1, 2, 3, 40].map((reason) => ({ scene: "crypt", reason })) });
  assert.deepEqual(script.heard.stay.map(({ reason }) => reason), ["full", "down", "unfit", "unknown"]);
  assert.equal(script.heard.stay[0]?.scene, "crypt");
  assert.equal(script.client.status, "playing");
});

/** The URLs that a connection dials when its first shard sends it on, and why its client closed. */
function follow(from: string, onward: object): [string[], string | undefined] {
  const dialed: string[] = [];
  let deliver: ((event: { data: unknown }) => void) | undefined;
  class Stub implements Socket {
    binaryType = "";
    send = (): void => undefined;
    close = (): void => undefined;
    constructor(url: string) {
      dialed.push(url);
    }
    addEventListener(type: string, listener: (event: { data: unknown }) => void): void {
      if (type === "message") deliver = listener;
    }
  }

  const connection = new Connection(new Client({ character: "ann" }), from, { WebSocket: Stub });
  deliver?.({ data: bytesOf(moved(onward)) });
  const { closeReason } = connection.client;
  connection.close();
  return [dialed, closeReason];
}

test("a connection goes where it is sent, and never gives up TLS", () => {
  assert.deepEqual(follow("ws://here/ws", ELSEWHERE), [["ws://here/ws", "ws://there/ws"], undefined]);
  assert.deepEqual(follow("wss://here/ws", { ticket: PASS }), [["wss://here/ws", "wss://here/ws"], undefined]);
  assert.deepEqual(follow("WSS://here/ws", ELSEWHERE), [
    ["WSS://here/ws"],
    'cannot follow the character to "ws://there/ws": it has no TLS, and this connection had',
  ]);
  assert.match(follow("ws://here/ws", { address: "there:7000" })[1] ?? "", /"there:7000": that shard has no WebSocket/);
});
