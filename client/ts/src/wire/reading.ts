// What every reader of the shard's bytes needs. Nothing that comes is trusted to be in range.
import { type DescMessage, fromBinary, type MessageShape } from "@bufbuild/protobuf";

import { ORIGIN, type Vec3 } from "../geometry.js";

/** Bytes that no shard should send. Its message goes on from "bad frame from the shard:". */
export class BadFrame extends Error {
  override readonly name = "BadFrame";
}

export function parse<Schema extends DescMessage>(schema: Schema, bytes: Uint8Array): MessageShape<Schema> {
  try {
    return fromBinary(schema, bytes, { readUnknownFields: false });
  } catch (cause) {
    throw new BadFrame(`it is not a ${schema.name}`, { cause });
  }
}

export function rowOf<Row>(table: readonly Row[], position: number): Row {
  const row = table[position];
  if (row === undefined) throw new BadFrame("it names a row that the game lacks");
  return row;
}

export function optionalRowOf<Row>(table: readonly Row[], position: number | undefined): Row | undefined {
  return position === undefined ? undefined : rowOf(table, position);
}

/** A length, a speed or an angle. */
export function measureOf(value: number): number {
  if (!(Math.abs(value) <= 1e12)) throw new BadFrame("it holds an impossible number");
  return value;
}

export function optionalMeasureOf(value: number | undefined): number | undefined {
  return value === undefined ? undefined : measureOf(value);
}

export function pointOf({ x, y, z }: Vec3 = ORIGIN): Vec3 {
  return { x: measureOf(x), y: measureOf(y), z: measureOf(z) };
}

/** 64-bit FNV-1a, which names an asset. */
export function hashOf(bytes: Uint8Array): bigint {
  // In halves, since a bigint for each byte is slow. The prime is 2^40 + 0x1b3.
  let high = 0xcbf29ce4;
  let low = 0x84222325;
  for (const byte of bytes) {
    low = (low ^ byte) >>> 0;
    const product = low * 0x1b3;
    high = (Math.imul(high, 0x1b3) + (low << 8) + Math.floor(product / 2 ** 32)) >>> 0;
    low = product >>> 0;
  }
  return (BigInt(high) << 32n) | BigInt(low);
}

export function joined(chunks: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    whole.set(chunk, offset);
    offset += chunk.length;
  }
  return whole;
}
