// How near a line comes to the sides of cells that cannot be stepped over.
import { clamp, flatDistance, subtract, type Vec3 } from "../geometry.js";
import { type Cell, cellAt, cornerOf, crossings, type Grid, numberOf } from "./grid.js";
import type { Storey, Storeys } from "./storeys.js";

type Line = readonly [Vec3, Vec3];

const SIDES = [[1, 0], [-1, 0], [0, 1], [0, -1]] as const;

/** Spreads out from the line's own floors, so that what stands on another floor does not count. */
export function clearance(floors: Storeys, from: Vec3, to: Vec3, limit: number): number {
  const { grid } = floors;
  const reached = floorsAlong(floors, from, to);
  const [start] = reached;
  if (!start) return 0;

  const seen = new Set(reached.map((storey) => keyOf(floors, storey)));
  let least = limit;
  for (const here of reached) {
    for (const [columns, rows] of SIDES) {
      const next = { column: here.column + columns, row: here.row + rows };
      const there = floors.beside(here, next);
      if (there && seen.has(keyOf(floors, there))) continue;

      const distance = betweenLines([from, to], sideBetween(grid, here, next));
      if (distance >= least) continue;

      // A blocker that the line starts in is no obstacle, or a wide body could never leave it.
      if (!there || floors.shutOut(start, there)) {
        least = distance;
      } else {
        seen.add(keyOf(floors, there));
        reached.push(there);
      }
    }
  }
  return least;
}

function keyOf(floors: Storeys, storey: Storey): number {
  const slab = floors.slabs(storey).findIndex(({ top }) => top === storey.floor);
  return numberOf(floors.grid, storey) + (slab + 1) * floors.grid.ground.length;
}

/** None if a walk along the line is barred. */
function floorsAlong(floors: Storeys, from: Vec3, to: Vec3): Storey[] {
  let spot = floors.spot(cellAt(floors.grid, from), from.y);
  if (!spot || !floors.spot(cellAt(floors.grid, to), to.y)) return [];

  const passed = [spot];
  for (const { entered } of crossings(floors.grid, from, to)) {
    spot = floors.move(spot, entered);
    if (!spot) return [];
    passed.push(spot);
  }
  return passed;
}

function sideBetween(grid: Grid, a: Cell, b: Cell): Line {
  const column = Math.max(a.column, b.column);
  const row = Math.max(a.row, b.row);
  const last = a.row === b.row ? { column, row: row + 1 } : { column: column + 1, row };
  return [cornerOf(grid, { column, row }), cornerOf(grid, last)];
}

function betweenLines(a: Line, b: Line): number {
  if (a[0] === a[1]) return fromLine(a[0], b);
  if (straddles(a, b) && straddles(b, a)) return 0;
  return Math.min(fromLine(a[0], b), fromLine(a[1], b), fromLine(b[0], a), fromLine(b[1], a));
}

function straddles(line: Line, [from, to]: Line): boolean {
  const side = (point: Vec3): number => (to.x - from.x) * (point.z - from.z) - (to.z - from.z) * (point.x - from.x);
  return side(line[0]) * side(line[1]) < 0;
}

function fromLine(point: Vec3, [from, to]: Line): number {
  const wayX = to.x - from.x;
  const wayZ = to.z - from.z;
  const square = wayX * wayX + wayZ * wayZ;
  const share = square > 0 ? clamp(((point.x - from.x) * wayX + (point.z - from.z) * wayZ) / square, 0, 1) : 0;
  return flatDistance(subtract(point, from), { x: wayX * share, y: 0, z: wayZ * share });
}
