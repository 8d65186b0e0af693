// The terrain and its blockers, from their assets.
import { unzlibSync } from "fflate";

import type { PlacedBlocker } from "../map/blockers.js";
import { type Grid, GROUND_KINDS, type Slab } from "../map/grid.js";
import { assets } from "./messages.js";
import { BadFrame, measureOf, parse, pointOf } from "./reading.js";

const MOST_CELLS = 2 ** 26;
const MOST_SLABS = 2 ** 25;
const MOST_LEVELS = 2 ** 17;
const LONGEST_VARINT = 5;

export function decodeGrid(bytes: Uint8Array): Grid {
  const map = parse(assets.TerrainSchema, bytes);
  if (map.version !== 1) throw new BadFrame(`the terrain is of version ${map.version}, and this client reads 1`);

  const cells = map.width * map.height;
  const tooLarge = cells > MOST_CELLS || map.slabCount > MOST_SLABS || map.levelCount > MOST_LEVELS;
  if (cells === 0 || tooLarge || measureOf(map.cell) <= 0) throw new BadFrame("the terrain's size is impossible");

  const kinds = new Numbers(map.ground, cells);
  const ground = Uint8Array.from({ length: cells }, () => kinds.below(GROUND_KINDS.length));
  return {
    width: map.width,
    height: map.height,
    cell: map.cell,
    origin: pointOf(map.origin),
    maxStep: measureOf(map.maxStep),
    headroom: measureOf(map.headroom),
    ground,
    heights: readHeights(map),
    slabs: readSlabs(map),
  };
}

export function decodeBlockers(bytes: Uint8Array): PlacedBlocker[] {
  return parse(assets.BlockersSchema, bytes).blockers.map((blocker) => ({
    key: blocker.key,
    at: pointOf(blocker.at),
    size: pointOf(blocker.size),
    yaw: measureOf(blocker.yaw),
    stopsSight: blocker.stopsSight,
    closedAtFirst: blocker.closed,
  }));
}

function readHeights(map: assets.Terrain): Float32Array {
  if (map.heights.length === 0) return new Float32Array();

  let code = 0;
  const codes = new Numbers(map.levels, map.levelCount);
  const levels = Array.from({ length: map.levelCount }, () => (code = codes.changed(code)));

  const heights = new Float32Array(map.width * map.height);
  const numbers = new Numbers(map.heights, heights.length);
  // This row's numbers up to the cell, and those of the row above from there on.
  const row = new Uint32Array(map.width);
  for (let cell = 0, left = 0, aboveLeft = 0; cell < heights.length; cell++) {
    const column = cell % map.width;
    const above = row[column] ?? 0;
    left = row[column] = numbers.changed(column === 0 ? above : left + above - aboveLeft);
    aboveLeft = above;
    heights[cell] = heightOf(levels.length > 0 ? levels[left] : left);
  }
  return heights;
}

function readSlabs(map: assets.Terrain): Map<number, Slab[]> {
  const slabs = new Map<number, Slab[]>();
  const numbers = new Numbers(map.slabs, 4 * map.slabCount);
  for (let left = map.slabCount, cell = 0, bottom = SIGN, top = SIGN; left > 0; left--) {
    cell = numbers.changed(cell);
    bottom = numbers.changed(bottom);
    top = numbers.changed(top);
    if (cell >= map.width * map.height) throw damaged();

    const stack = slabs.get(cell) ?? [];
    stack.push({ bottom: heightOf(bottom), top: heightOf(top), floor: numbers.below(2) === 1 });
    slabs.set(cell, stack);
  }
  return slabs;
}

/** Also the code of a height of 0. */
const SIGN = 0x80000000;
const float = new DataView(new ArrayBuffer(4));

function heightOf(code: number | undefined): number {
  if (code === undefined) throw damaged();

  float.setUint32(0, code >= SIGN ? code - SIGN : ~code);
  const height = float.getFloat32(0);
  if (!Number.isFinite(height)) throw damaged();
  return height;
}

function damaged(cause?: unknown): BadFrame {
  return new BadFrame("the terrain is damaged", { cause });
}

/** A zlib stream of 32-bit varints. */
class Numbers {
  private readonly bytes: Uint8Array;
  private offset = 0;

  /** No more is inflated than `count` numbers can take. */
  constructor(stream: Uint8Array, count: number) {
    try {
      this.bytes = count > 0 ? unzlibSync(stream, { out: new Uint8Array(count * LONGEST_VARINT) }) : new Uint8Array();
    } catch (cause) {
      throw damaged(cause);
    }
  }

  below(limit: number): number {
    let number = 0;
    for (let shift = 0; shift < 7 * LONGEST_VARINT; shift += 7) {
      const byte = this.bytes[this.offset++];
      if (byte === undefined) break;

      number += (byte & 0x7f) * 2 ** shift;
      if (number >= limit) break;
      if (byte < 0x80) return number;
    }
    throw damaged();
  }

  changed(expected: number): number {
    const zigzag = this.below(2 ** 32);
    return (expected + ((zigzag >>> 1) ^ -(zigzag & 1))) >>> 0;
  }
}
