// A real `fray serve` of test/game for one test, and players in it.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket } from "ws";

import {
  type Cast, Client, type ClientOptions, Connection, type Entity, type Events, flatDistance, type Lag,
  type Login, type Motion, type Vec3, type Verdict,
} from "../src/index.js";
import { heardFrom, type Heard } from "./heard.js";

/** Only a failure waits this long, so it can suit the slowest machine. */
const PATIENCE = 60_000;

export function at(x: number, z: number, y = 0): Vec3 {
  return { x, y, z };
}

export function assertNear(actual: Vec3, expected: Vec3, metres: number): void {
  const miss = Math.hypot(actual.x - expected.x, actual.y - expected.y, actual.z - expected.z);
  assert.ok(miss <= metres, `${JSON.stringify(actual)} is ${miss} m from ${JSON.stringify(expected)}`);
}

export class Shard {
  /** Whether it should have suspected anyone by the end. */
  hasCheat = false;
  private readonly players: Player[] = [];

  private constructor(readonly url: string) {}

  /** It gets free ports on loopback, keeps nothing, and ends with the test. */
  static async start(test: TestContext, game = "test/game", ...flags: string[]): Promise<Shard> {
    const program = process.env.FRAY_PROGRAM ?? assert.fail("FRAY_PROGRAM is not set: use test/run.sh");
    const own = ["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", "--data", "", "--seconds", "300", "--json"];
    const child = spawn(program, ["serve", game, ...own, ...flags], { stdio: ["ignore", "pipe", "pipe"] });
    const exit = once(child, "close");
    const log: string[] = [];
    createInterface(child.stderr).on("line", (line) => log.push(line));
    const ready = once(createInterface(child.stdout), "line");
    const [line] = (await Promise.race([ready, exit.then(() => assert.fail(log.join("\n")))])) as [string];

    const shard = new Shard(`ws://${(JSON.parse(line) as { http: string }).http}/ws`);
    test.after(async () => {
      for (const { connection } of shard.players) connection.close();
      child.kill();
      await exit;
      assert.equal(log.some((entry) => entry.includes("is suspected")), shard.hasCheat, log.join("\n"));
    });
    return shard;
  }

  connect(login: Login, options: ClientOptions & { lag?: Lag } = {}): Player {
    const player = new Player(this, new Connection(new Client(login, options), this.url, { WebSocket, ...options }));
    this.players.push(player);
    return player;
  }

  /** A character of the archetype that has its name, standing there. */
  async join(archetype: string, place: Vec3, options: ClientOptions & { lag?: Lag } = {}): Promise<Player> {
    const player = this.connect({ character: `${archetype} ${this.players.length}`, archetype }, options);
    await this.until("it has joined", () => player.client.status === "playing");
    await player.goTo(place);
    return player;
  }

  /** Runs every player's loop until `ask` gives something. */
  async until<Found>(what: string, ask: () => Found | false | undefined): Promise<Found> {
    for (const deadline = performance.now() + PATIENCE; performance.now() < deadline; ) {
      for (const { client } of this.players) client.update();
      const found = ask();
      if (found) return found;
      await sleep(8);
    }
    const states = this.players.map(({ client, heard }) => [client.closeReason, ...heard.correction].join(" "));
    return assert.fail(`gave up waiting until ${what} (${states.join("; ")})`);
  }
}

export class Player {
  readonly client: Client;
  readonly heard: Heard;

  constructor(
    private readonly shard: Shard,
    readonly connection: Connection,
  ) {
    this.client = connection.client;
    this.heard = heardFrom(this.client);
  }

  get id(): number {
    return this.client.self.id;
  }

  get place(): Vec3 {
    return this.client.pose(this.client.self).position;
  }

  verdictOn(request: number | undefined): Promise<Verdict> {
    return this.shard.until("a verdict comes", () => this.heard.verdict.find((each) => each.request === request));
  }

  async accepted(request: number | undefined): Promise<void> {
    assert.equal((await this.verdictOn(request)).refusal, undefined);
  }

  /** Returns once the cast has been sent or held. */
  cast(cast: Cast): number {
    const { refusal, request } = this.client.cast(cast);
    return request ?? assert.fail(`${cast.skill} was refused as ${refusal}`);
  }

  async goTo(place: Vec3): Promise<void> {
    await this.accepted(this.client.send("go", { ...place }));
    await this.shard.until("it has been moved", () => flatDistance(this.place, place) < 0.001);
  }

  /** Waits until it is shown the other at rest, where the other has itself. */
  see(other: Player): Promise<Entity> {
    return this.shard.until("it sees the other", () => {
      const entity = this.client.find(other.id);
      return entity && flatDistance(this.client.pose(entity).position, other.place) < 0.03 && entity;
    });
  }

  async message(name: string): Promise<Events["message"]> {
    const index = () => this.heard.message.findIndex((message) => message.name === name);
    await this.shard.until(`a message ${name} comes`, () => index() >= 0);
    return this.heard.message.splice(index(), 1)[0] ?? assert.fail();
  }

  /** Waits until it is at rest, and checks that the shard has it there too, and has never had to put it back. */
  async rest(): Promise<Vec3> {
    const { client } = this;
    const still = ({ state }: Motion): boolean => state === "idle" || state === "ride";
    await this.shard.until("it stands", () => !client.walking && still(client.motion(client.self)));
    // The shard may not have begun to show its last move until it has answered something later.
    await this.accepted(client.send("motto", { text: "at rest" }));
    await this.shard.until("the shard shows it standing", () => still(client.self.motion));

    client.send("where");
    const [x = NaN, y = NaN, z = NaN] = (await this.message("here")).body as number[];
    assert.deepEqual(this.heard.correction, []);
    assertNear(this.place, { x, y, z }, 0.001);
    return this.place;
  }
}
