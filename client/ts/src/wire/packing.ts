// Poses and movement records, which the wire packs into a few bytes each.
import { TURN } from "../geometry.js";
import { BadFrame } from "./reading.js";

/** Four 16-bit numbers. With no `y` it stands on the lowest floor. */
export interface PackedPose {
  readonly x: number;
  readonly z: number;
  readonly yaw: number;
  readonly y: number | undefined;
}

// A record's first byte.
const GAP = 0x1f;
const ABSOLUTE = 0x20;
const HAS_YAW = 0x40;
const HAS_HEIGHT = 0x80;

const ON_THE_GROUND = 0xffff;

export function unpackYaw(value: number): number {
  return ((value << 16) >> 16) * (TURN / 0x10000);
}

export function readPose(bytes: Uint8Array): PackedPose {
  if (bytes.length !== 6 && bytes.length !== 8) throw new BadFrame("a pose has the wrong length");

  const reader = new Reader(bytes);
  return { x: reader.word(), z: reader.word(), yaw: reader.word(), y: reader.done ? undefined : reader.word() };
}

/** Gives each alias that has a record, with what the record makes of its `known` pose. */
export function* readMoves(bytes: Uint8Array, known: (alias: number) => PackedPose): Generator<[number, PackedPose]> {
  const reader = new Reader(bytes);
  for (let alias = 0; !reader.done; alias++) {
    const header = reader.byte();
    alias += (header & GAP) === GAP ? reader.word() : header & GAP;

    const before = known(alias);
    const along = (old: number): number => (header & ABSOLUTE ? reader.word() : (old + reader.signedByte()) & 0xffff);
    const x = along(before.x);
    const z = along(before.z);
    const yaw = header & HAS_YAW ? reader.word() : before.yaw;
    const y = header & HAS_HEIGHT ? reader.word() : before.y;
    yield [alias, { x, z, yaw, y: y === ON_THE_GROUND ? undefined : y }];
  }
}

class Reader {
  private offset = 0;

  constructor(private readonly bytes: Uint8Array) {}

  get done(): boolean {
    return this.offset === this.bytes.length;
  }

  byte(): number {
    const byte = this.bytes[this.offset++];
    if (byte === undefined) throw new BadFrame("a movement record is cut short");
    return byte;
  }

  signedByte(): number {
    return (this.byte() << 24) >> 24;
  }

  word(): number {
    return this.byte() | (this.byte() << 8);
  }
}
