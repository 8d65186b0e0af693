// The cells that blockers fill.
import { add, subtract, type Vec3 } from "../geometry.js";
import { type Cell, cellAt, cornerOf, type Grid, numberOf, SKIN, type Solid } from "./grid.js";

/** A box that is solid while it is closed, such as a gate. Nobody can stand on it. */
export interface Blocker {
  readonly key: string;
  /** The middle of its underside. */
  readonly at: Vec3;
  /** Its width, height and depth, along its own axes. */
  readonly size: Vec3;
  readonly yaw: number;
  readonly stopsSight: boolean;
}

export interface PlacedBlocker extends Blocker {
  readonly closedAtFirst: boolean;
}

/** A blocker's share of one cell. */
export interface Cover extends Solid {
  readonly blocker: number;
  readonly stopsSight: boolean;
}

/** By cell. */
export function coversOf(grid: Grid, blockers: readonly Blocker[]): Map<number, Cover[]> {
  const covers = new Map<number, Cover[]>();
  for (const [index, blocker] of blockers.entries()) {
    const cover = {
      blocker: index,
      stopsSight: blocker.stopsSight,
      bottom: Math.fround(blocker.at.y - grid.origin.y),
      top: Math.fround(blocker.at.y + blocker.size.y - grid.origin.y),
    };
    for (const cell of cellsUnder(grid, blocker)) {
      const number = numberOf(grid, cell);
      if (number >= 0) covers.set(number, [...(covers.get(number) ?? []), cover]);
    }
  }
  return covers;
}

function* cellsUnder(grid: Grid, { at, size, yaw }: Blocker): Generator<Cell> {
  // Platforms differ in the last bits of a sine.
  const coarse = (value: number): number => Math.sign(value) * Math.round(Math.abs(value) * 2 ** 24) * 2 ** -24;
  const sin = coarse(Math.sin(yaw));
  const cos = coarse(Math.cos(yaw));

  // A box drawn along the borders of cells does not spill into their neighbours.
  const shrunk = (side: number): number => side / 2 - Math.min(SKIN / 4, side / 4);
  const [x, z] = [shrunk(size.x), shrunk(size.z)];
  const reach = { x: x * Math.abs(cos) + z * Math.abs(sin), y: 0, z: x * Math.abs(sin) + z * Math.abs(cos) };
  const spread = ((Math.abs(sin) + Math.abs(cos)) * grid.cell) / 2;
  const toMiddle = { x: grid.cell / 2, y: 0, z: grid.cell / 2 };

  const first = cellAt(grid, subtract(at, reach));
  const last = cellAt(grid, add(at, reach));
  for (let row = first.row; row <= last.row; row++) {
    for (let column = first.column; column <= last.column; column++) {
      const offset = subtract(add(cornerOf(grid, { column, row }), toMiddle), at);
      const across = Math.abs(offset.x * cos - offset.z * sin);
      const along = Math.abs(offset.x * sin + offset.z * cos);
      if (across <= x + spread && along <= z + spread) yield { column, row };
    }
  }
}
