// Whether a straight line passes through anything solid.
import type { Vec3 } from "../geometry.js";
import type { Cover } from "./blockers.js";
import { type Cell, cellAt, crossings, groundTop, numberOf, SKIN, type Solid } from "./grid.js";
import type { Storeys } from "./storeys.js";

export function sight(floors: Storeys, from: Vec3, to: Vec3): boolean {
  // Always looking the same way along a line makes sight mutual, to the last bit.
  if (to.x < from.x || (to.x === from.x && to.z < from.z)) return sight(floors, to, from);

  const { grid } = floors;
  // A solid counts as a little lower than it is, so that a point on it sees, and yet a thin one has no cracks.
  const lift = SKIN - grid.origin.y;
  const pierces = (solid: Solid, y: number, otherY: number): boolean =>
    Math.max(y, otherY) + lift >= solid.bottom && Math.min(y, otherY) + lift < solid.top;
  const encloses = (cover: Cover, point: Vec3): boolean =>
    pierces(cover, point.y, point.y) && floors.closedCovers(cellAt(grid, point)).includes(cover);
  const hides = (cover: Cover): boolean => cover.stopsSight && !encloses(cover, from) && !encloses(cover, to);

  const open = (cell: Cell, y: number, otherY = y): boolean =>
    grid.origin.y + groundTop(grid, numberOf(grid, cell)) < Math.min(y, otherY) + SKIN &&
    !floors.slabs(cell).some((slab) => pierces(slab, y, otherY)) &&
    !floors.closedCovers(cell).some((cover) => pierces(cover, y, otherY) && hides(cover));

  if (!open(cellAt(grid, from), from.y) || !open(cellAt(grid, to), to.y)) return false;

  let entry = from.y;
  for (const { left, entered, point } of crossings(grid, from, to)) {
    if (!open(left, entry, point.y)) return false;
    entry = point.y;

    if (left.column === entered.column || left.row === entered.row) continue;
    if (!open({ ...left, column: entered.column }, entry) || !open({ ...left, row: entered.row }, entry)) return false;
  }
  return open(cellAt(grid, to), entry, to.y);
}
