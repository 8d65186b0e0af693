// A straight walk over a map's floors.
import { asFloats, atHeight, clamp, type Vec3 } from "../geometry.js";
import { type Cell, cellAt, cornerOf, crossings, floatGap, sameCell, SKIN } from "./grid.js";
import type { Storey, Storeys } from "./storeys.js";

export interface Sweep {
  /** The last place reached, on the ground. */
  readonly end: Vec3;
  /**
   * `x` and `z` name the axis along which the way was barred. With `floor` nothing barred it, but it ended over or
   * under the floor that its goal belongs to.
   */
  readonly stop: "none" | "x" | "z" | "floor";
}

/** A map as one body meets it. */
export interface Walkable {
  sweep(from: Vec3, to: Vec3): Sweep;
  clearance(from: Vec3, to: Vec3, limit: number): number;
}

export function barred({ stop }: Sweep): boolean {
  return stop === "x" || stop === "z";
}

export function sweep(floors: Storeys, from: Vec3, to: Vec3): Sweep {
  const { grid } = floors;
  let spot = floors.spot(cellAt(grid, from), from.y);
  if (!spot || !Number.isFinite(to.x) || !Number.isFinite(to.z)) return { end: from, stop: "x" };

  for (const { entered, point } of crossings(grid, from, to)) {
    const next = floors.move(spot, entered);
    if (!next) return stopShort(floors, from, point, spot, entered);
    spot = next;
  }

  // A goal so close to a wall that it would be reported inside it, or on another floor, has met that wall.
  const end = atHeight(to, grid.origin.y + spot.floor);
  const reported = cellAt(grid, asFloats(to));
  if (!sameCell(reported, spot)) {
    const next = floors.move(spot, reported);
    if (!next || !floors.owns(next, end.y)) return stopShort(floors, from, to, spot, reported);
  }
  return { end, stop: floors.owns(spot, to.y) ? "none" : "floor" };
}

/** Walks toward `to`; on meeting a wall, drops the blocked axis and goes on along the other. */
export function slide(map: Walkable, from: Vec3, to: Vec3): Vec3 {
  const first = map.sweep(from, to);
  if (!barred(first)) return first.end;
  return map.sweep(first.end, first.stop === "x" ? { ...first.end, z: to.z } : { ...first.end, x: to.x }).end;
}

function barredAxis(floors: Storeys, from: Storey, to: Cell): "x" | "z" {
  if (from.column === to.column) return "z";
  if (from.row === to.row) return "x";

  const byX = floors.step(from, { column: to.column, row: from.row });
  return byX && !floors.step(from, { column: from.column, row: to.row }) ? "z" : "x";
}

/** Ends a walk that began at `start` and, at `contact`, could not get from `spot` into `next`. */
function stopShort(floors: Storeys, start: Vec3, contact: Vec3, spot: Storey, next: Cell): Sweep {
  const { grid } = floors;
  const skin = Math.min(Math.max(SKIN, floatGap(contact)), grid.cell / 4);
  const low = cornerOf(grid, spot);
  const inset = {
    x: clamp(contact.x, low.x + skin, low.x + grid.cell - skin),
    y: grid.origin.y + spot.floor,
    z: clamp(contact.z, low.z + skin, low.z + grid.cell - skin),
  };

  // Give way on the barred axis alone, and no further back than the start, unless rounding could then change cell.
  const stop = barredAxis(floors, spot, next);
  const end = { x: contact.x, y: inset.y, z: contact.z };
  end[stop] = clamp(inset[stop], Math.min(start[stop], contact[stop]), Math.max(start[stop], contact[stop]));

  const secure = sameCell(cellAt(grid, end), spot) && sameCell(cellAt(grid, asFloats(end)), spot);
  return { end: secure ? end : inset, stop };
}
