// What a real shard cannot be made to do on cue.
import assert from "node:assert/strict";
import { test } from "node:test";

import type { Value } from "../src/index.js";
import { wire } from "../src/wire/messages.js";
import { catalogOf, controlAt, firstFrame, type Frame, OTHER, poseAt, Script, SELF } from "./script.js";

const WALKING = { entity: BigInt(OTHER), motion: { state: wire.Motion_State.MOVE, speed: 5 } };

function moveTo(x: number): Uint8Array {
  return Uint8Array.of(0x20, ...poseAt(x).subarray(0, 4));
}

test("the clock stays behind the scene's, never goes back, and does not count a sleep", () => {
  const script = new Script();
  script.pass(1000, 100);
  assert.equal(script.client.now, 1000 + 999 - 1);

  script.tell({ time: 1500n });
  script.pass(60_000);
  assert.equal(script.client.now, 1998);

  script.tell({ time: 62_000n });
  assert.equal(script.client.now, 62_000);
});

test("a walk is reported ten times a second, and no report is faster than the body", () => {
  const script = new Script();
  script.client.walk([{ x: 20, y: 0, z: 10 }]);
  script.pass(2400, 16);

  const moves = script.sent().flatMap(({ commands }) => commands.map(({ kind }) => kind.value as wire.Move));
  assert.ok(moves.length >= 20 && moves.length <= 22, `there were ${moves.length}`);
  assert.deepEqual(moves.filter(({ stop }) => stop).map(({ x }) => x), [20]);
  for (const [index, { x, stamp }] of moves.entries()) {
    const last = moves[index - 1] ?? { x: 10, stamp: 1000n };
    assert.ok(x - last.x <= (5 * Number(stamp - last.stamp)) / 1000);
  }
});

test("another's walk is shown at an even speed in any tier, and its teleport at once", () => {
  for (const period of [100, 200, 400]) {
    const script = new Script();
    const speeds = [];
    let time = 1000;
    for (let x = 20; x < 40; ) {
      script.tell({ time: BigInt((time += period)), updates: [WALKING], moves: moveTo((x += period / 200)) });
      for (let half = 0; half < 2; half++) {
        const before = script.xOf(OTHER) ?? NaN;
        script.pass(period / 2);
        speeds.push((((script.xOf(OTHER) ?? NaN) - before) * 2000) / period);
      }
    }
    assert.ok(speeds.slice(10).every((speed) => Math.abs(speed - 5) < 0.05), speeds.join(" "));
    assert.equal(script.client.period(script.client.find(OTHER) ?? assert.fail()), period);

    script.tell({ time: BigInt(time + period), moves: moveTo(80) });
    assert.equal(script.xOf(OTHER), 80);
  }
});

test("a refused blink gives back its cost and its cooldown, and the shard puts the player back", () => {
  const script = new Script(catalogOf({ blink: { cooldown: 5000n, blink: 6 } }));
  const { client } = script;
  const state = () => [script.xOf(SELF), client.resource("mana").value, client.charges("blink")];

  const { request = 0 } = client.cast({ skill: "blink", yaw: Math.PI / 2 });
  assert.deepEqual(state(), [16, 70, 0]);

  script.pass(120);
  const verdicts = [{ request, refusal: wire.Refusal.SILENCED }];
  script.tell({ time: 1100n, own: { verdicts, control: controlAt(10, 2) } });
  assert.deepEqual(state(), [10, 100, 1]);
  assert.deepEqual(script.heard.verdict, [{ request, refusal: "silenced", delay: 120 }]);
});

test("a hit with no source is its target's own, and one with a source of 0 is nobody's", () => {
  const script = new Script();
  script.tell({ updates: [{ entity: BigInt(OTHER), hits: [{ amount: 1n }, { amount: 2n, source: 0n }] }] });
  assert.deepEqual(script.heard.hit.map(({ source }) => source), [OTHER, 0]);
});

test("a declined message brings the game's own words", () => {
  const script = new Script();
  const request = script.client.send("flare");
  script.pass(50);

  const explanation = "no flares left";
  script.tell({ time: 1100n, own: { verdicts: [{ request, refusal: wire.Refusal.DECLINED, explanation }] } });
  assert.deepEqual(script.heard.verdict, [{ request, refusal: "declined", delay: undefined, explanation }]);
});

test("a reload renames and changes a skill, whose cooldown runs on", () => {
  const script = new Script();
  const { client } = script;
  script.tell({ time: 1100n, own: { cooldowns: { skills: [{ skill: 0, ready: 6000n }] } } });

  const catalog = catalogOf({ roar: { cooldown: 9000n }, whisper: { cooldown: 1n } });
  script.tell({ time: 1200n, catalog });
  assert.deepEqual(client.skills.map(({ skill }) => [skill.key, skill.cooldown]), [["roar", 9000]]);
  assert.equal(client.readyAt("roar"), 6000);
  assert.equal(client.self.archetype, client.catalog.archetypes[0]);

  script.tell({ time: 1300n, catalog });
  assert.deepEqual(script.heard.catalog, [client.catalog]);
});

test("a silent link is given up, and a resume answers what never arrived and leaves out the credential", () => {
  const script = new Script();
  const { client } = script;
  const [arrived, vanished] = [client.send("first"), client.send("second")];
  script.sent();
  script.pass(4999);
  assert.ok(!client.linkDead());
  script.pass(1);
  assert.ok(client.linkDead());

  client.dropped("silence");
  assert.ok(client.redial());
  const { resume, credential, character } = script.sent()[0]?.hello ?? assert.fail();
  assert.deepEqual([resume?.attempt, credential, character], [1, "", "ann"]);

  script.tell(firstFrame(7000n, 1n));
  assert.deepEqual(script.heard.verdict, [{ request: vanished, refusal: "stale", unsent: true }]);
  client.close();
  client.update();
  assert.deepEqual(script.heard.verdict[1], { request: arrived, refusal: "stale", lost: true });
  assert.deepEqual(script.sent().map(({ logout }) => logout), [true]);
});

test("a client stops trying to resume once the grace period is over", () => {
  const script = new Script();
  script.client.dropped("lost");

  let waited = 0;
  for (; script.client.status === "resuming" && waited < 10_000; waited += 10) {
    if (script.client.redial()) script.client.dropped("refused");
    script.pass(10);
  }
  assert.ok(waited >= 3000 && waited <= 5020, `it waited ${waited} ms`);
  assert.match(script.client.closeReason ?? "", /grace period is over: refused/);
});

test("an idle client speaks every ten seconds", () => {
  const script = new Script();
  script.pass(9999);
  assert.deepEqual(script.sent(), []);
  script.pass(1);
  assert.deepEqual(script.sent().map(({ verdictsHeard }) => verdictsHeard), [0n]);
});

test("a message that the wire cannot hold is answered unsent, and large ones go in frames of their own", () => {
  const script = new Script();
  const loop: Value[] = [];
  loop.push(loop);
  for (const body of [NaN, "\ud800", "x".repeat(13_000), loop]) script.client.send("say", body);
  script.client.update();
  assert.deepEqual(script.heard.verdict.map(({ refusal }) => refusal), Array(4).fill("bad_value"));

  for (let count = 0; count < 3; count++) script.client.send("say", "x".repeat(10_000));
  assert.deepEqual(script.sent().map(({ commands }) => commands.length), [1, 1, 1]);
});

test("states, strikes and refusals of a later version are taken for harmless ones", () => {
  const script = new Script();
  const later = Number("99");
  const updates = [{ ...WALKING, motion: { state: later }, action: { state: later }, strikes: [{ kind: later }] }];
  script.tell({ time: 1100n, updates, own: { verdicts: [{ request: 1, refusal: later }] } });

  const other = script.client.find(OTHER);
  assert.deepEqual([other?.motion.state, other?.action.state, script.heard.strike], ["idle", "none", []]);
  assert.equal(script.heard.verdict[0]?.refusal, "unable");
});

test("a frame that makes no sense closes the client, and says why", () => {
  const cases: [Frame, RegExp][] = [
    [{ leaves: [3] }, /alias that is free/],
    [{ moves: Uint8Array.of(0, 1) }, /cut short/],
    [{ updates: [{ entity: 99n }] }, /not in view/],
    [{ enters: [{ alias: 1, archetype: 5, pose: poseAt(1), state: { entity: 9n } }] }, /row that the game lacks/],
    [{ own: { control: { ...controlAt(10, 2), speed: NaN } } }, /impossible number/],
    [{ chunk: { data: Uint8Array.of(1) } }, /not asked for/],
    [firstFrame(2000n), /out of turn/],
  ];
  for (const [frame, reason] of cases) {
    const script = new Script();
    script.tell(frame);
    assert.match(script.client.closeReason ?? "", reason);
  }

  const { client } = new Script();
  client.receive(Uint8Array.of(0x12, 0x7f));
  assert.equal(client.closeReason, "bad frame from the shard: it is not a ServerFrame");
});

test("a listener that throws loses no later event", () => {
  const script = new Script();
  const stop = script.client.on("message", () => assert.fail("the game's own fault"));
  assert.throws(() => script.tell({ time: 1100n, messages: [{ name: "first" }, { name: "second" }] }));

  stop();
  script.client.update();
  assert.deepEqual(script.heard.message.map(({ name }) => name), ["first", "second"]);
});
