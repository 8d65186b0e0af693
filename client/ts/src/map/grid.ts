// A map's cells, and the order in which a straight line enters them. Everything in this folder keeps the order of the
// shard's arithmetic, so that both get the same bits.
import { between, clamp, type Vec3 } from "../geometry.js";

/** How far short of a wall a body stops. */
export const SKIN = 0.004;

export const GROUND_KINDS = ["floor", "wall", "steep", "void"] as const;
export type GroundKind = (typeof GROUND_KINDS)[number];

export interface Cell {
  readonly column: number;
  readonly row: number;
}

/** Something that fills a cell between two heights. */
export interface Solid {
  readonly bottom: number;
  readonly top: number;
}

/** A piece of a bridge or a roof. `floor` says whether its top can be stood on. */
export interface Slab extends Solid {
  readonly floor: boolean;
}

/** Cells go row by row, and heights count from the origin. */
export interface Grid {
  readonly width: number;
  readonly height: number;
  readonly cell: number;
  readonly origin: Vec3;
  readonly maxStep: number;
  readonly headroom: number;
  /** Positions in GROUND_KINDS. */
  readonly ground: Uint8Array;
  /** Empty for a level map. */
  readonly heights: Float32Array;
  /** By cell, and then upward. */
  readonly slabs: ReadonlyMap<number, readonly Slab[]>;
}

/** Anything beyond the map, however far, is in a cell just outside it. */
export function cellAt(grid: Grid, point: Vec3): Cell {
  const along = (offset: number, count: number): number => {
    const cells = offset / grid.cell;
    return cells >= 0 ? Math.min(Math.floor(cells), count) : -1;
  };
  return { column: along(point.x - grid.origin.x, grid.width), row: along(point.z - grid.origin.z, grid.height) };
}

/** The one of least x and z. */
export function cornerOf({ origin, cell }: Grid, { column, row }: Cell): Vec3 {
  return { x: origin.x + column * cell, y: origin.y, z: origin.z + row * cell };
}

/** -1 off the map. */
export function numberOf({ width, height }: Grid, { column, row }: Cell): number {
  return column >= 0 && column < width && row >= 0 && row < height ? row * width + column : -1;
}

export function sameCell(a: Cell, b: Cell): boolean {
  return a.column === b.column && a.row === b.row;
}

/** Off the map is a wall. */
export function kindOf(grid: Grid, number: number): GroundKind {
  return GROUND_KINDS[grid.ground[number] ?? -1] ?? "wall";
}

/** A wall reaches the sky, and a void has no bottom. */
export function groundTop(grid: Grid, number: number): number {
  const kind = kindOf(grid, number);
  if (kind === "wall") return Infinity;
  return kind === "void" ? -Infinity : (grid.heights[number] ?? 0);
}

/** At least the gap between one float and the next, around a point. */
export function floatGap(point: Vec3): number {
  return Math.max(Math.abs(point.x), Math.abs(point.z)) * 2 ** -23;
}

export interface Crossing {
  readonly left: Cell;
  /** A diagonal neighbour only where the line goes exactly through a corner. */
  readonly entered: Cell;
  readonly point: Vec3;
}

/** For finite points. It ends in the cell that holds `to`, whatever rounding does on the way. */
export function* crossings(grid: Grid, from: Vec3, to: Vec3): Generator<Crossing> {
  const nextBorder = (now: number, last: number, axis: "x" | "z"): number => {
    if (now === last) return Infinity;

    const border = last > now ? now + 1 : now;
    return Math.min((grid.origin[axis] - from[axis] + border * grid.cell) / (to[axis] - from[axis]), 1);
  };

  const last = cellAt(grid, to);
  for (let left = cellAt(grid, from); !sameCell(left, last); ) {
    const x = nextBorder(left.column, last.column, "x");
    const z = nextBorder(left.row, last.row, "z");
    const entered = {
      column: left.column + (x <= z ? Math.sign(last.column - left.column) : 0),
      row: left.row + (z <= x ? Math.sign(last.row - left.row) : 0),
    };
    yield { left, entered, point: between(from, to, clamp(Math.min(x, z), 0, 1)) };
    left = entered;
  }
}
