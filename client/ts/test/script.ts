// A client with a clock that a test turns, and a shard whose frames it writes.
import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { zlibSync } from "fflate";

import { Client, hashOf } from "../src/index.js";
import { assets, wire } from "../src/wire/messages.js";
import { heardFrom } from "./heard.js";

export type Frame = MessageInitShape<typeof wire.ServerFrameSchema>;

export const SELF = 7;
export const OTHER = 8;

/** Each skill is cast on the caster, and costs 30 mana. */
export function catalogOf(skills: Record<string, { cooldown: bigint; blink?: number }>): Uint8Array {
  const rows = Object.entries(skills).map(([key, { cooldown, blink }]) => {
    const steps = blink === undefined ? [] : [{ movement: { case: "blink", value: blink } as const }];
    return { key, cooldown, costs: [{ amount: 30 }], steps };
  });
  const catalog = { resources: ["mana"], skills: rows, archetypes: [{ key: "man" }], gravity: 20 };
  return toBinary(assets.CatalogSchema, create(assets.CatalogSchema, catalog));
}

/** At z = 10, with steps of 2 cm. */
export function poseAt(x: number): Uint8Array {
  return new Uint8Array(Uint16Array.of(x * 50, 500, 0).buffer);
}

/** At 5 m a second. */
export function controlAt(x: number, epoch: number) {
  return { epoch, position: { x, y: 0, z: 10 }, body: BigInt(SELF), speed: 5 };
}

/** The client stands at x = 10, and another at x = 20 with alias 0. */
export function firstFrame(time: bigint, commands = 0n): Frame {
  return {
    time,
    session: { token: Uint8Array.of(1), grace: 3000n, commands },
    self: { pose: poseAt(10), state: { entity: BigInt(SELF), health: 1n } },
    enters: [{ pose: poseAt(20), state: { entity: BigInt(OTHER), health: 1n } }],
    own: { control: controlAt(10, 1), pools: [{ value: 100, max: 100 }], build: { skills: [{ skill: 0 }] } },
  };
}

export function fieldOf(side: number): Uint8Array {
  const map = { version: 1, width: side, height: side, cell: 1, headroom: 2 };
  const ground = zlibSync(new Uint8Array(side * side));
  return toBinary(assets.TerrainSchema, create(assets.TerrainSchema, { ...map, ground }));
}

export const SHOUTING = catalogOf({ shout: { cooldown: 5000n } });

export function welcomeTo(scene: string, terrain: Uint8Array, catalog = SHOUTING): Frame {
  const asset = (bytes: Uint8Array) => ({ hash: hashOf(bytes), size: BigInt(bytes.length) });
  const named = { scene, catalog: asset(catalog), terrain: asset(terrain) };
  return { welcome: { version: 1, codec: wire.Codec.PACKED_16, cap: 8, step: 0.02, ...named } };
}

export function bytesOf(frame: Frame): Uint8Array {
  return toBinary(wire.ServerFrameSchema, create(wire.ServerFrameSchema, frame));
}

export class Script {
  readonly client: Client;
  readonly heard;
  private local = 500;

  /** It has joined an open field, at 1,000 on the scene's clock. */
  constructor(catalog = SHOUTING) {
    const terrain = fieldOf(100);
    const cache = new Map([catalog, terrain].map((bytes) => [hashOf(bytes), bytes]));

    const login = { character: "ann", scene: "field", credential: "secret" };
    this.client = new Client(login, { clock: () => this.local, cache });
    this.heard = heardFrom(this.client);
    this.sent();
    this.tell(welcomeTo("field", terrain, catalog));
    this.sent();
    this.tell(firstFrame(1000n));
  }

  tell(frame: Frame): void {
    this.client.receive(bytesOf(frame));
    this.client.update();
  }

  /** Updates the client after each `step`. */
  pass(time: number, step = time): void {
    for (let passed = 0; passed < time; passed += step) {
      this.local += step;
      this.client.update();
    }
  }

  /** Takes all that the client has to say. */
  sent(): wire.ClientFrame[] {
    const frame = this.client.takeFrame();
    return frame ? [fromBinary(wire.ClientFrameSchema, frame), ...this.sent()] : [];
  }

  xOf(id: number): number | undefined {
    const entity = this.client.find(id);
    return entity && Number(this.client.pose(entity).position.x.toFixed(6));
  }
}
