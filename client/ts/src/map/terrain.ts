// The ground that entities stand on. Client and shard ask it the same questions and get the same answers.
import { atHeight, type Vec3 } from "../geometry.js";
import { type Blocker, coversOf, type PlacedBlocker } from "./blockers.js";
import { clearance } from "./clearance.js";
import { cellAt, cornerOf, type Grid, type GroundKind, groundTop, kindOf, numberOf, type Slab } from "./grid.js";
import { Pathfinder } from "./path.js";
import { sight } from "./sight.js";
import { type Gap, Storeys } from "./storeys.js";
import { type Sweep, sweep } from "./sweep.js";

/**
 * A map of square cells, with its blockers as they now stand. Columns run along +x and rows along +z. A body is a point
 * to it, and the height of a point says which floor is meant.
 */
export class Terrain {
  /** In cells. */
  readonly width: number;
  readonly height: number;
  /** The side of a cell. */
  readonly cell: number;
  /** The corner of the first cell. */
  readonly origin: Vec3;
  /** Holds every floor. */
  readonly bounds: { readonly min: Vec3; readonly max: Vec3 };
  /** Events and `closed` name one by its position here. */
  readonly blockers: readonly Blocker[];

  private readonly floors: Storeys;
  private readonly grid: Grid;

  /** @internal */
  constructor(grid: Grid, blockers: readonly PlacedBlocker[]) {
    this.grid = grid;
    this.blockers = blockers;
    ({ width: this.width, height: this.height, cell: this.cell, origin: this.origin } = grid);
    this.bounds = boundsOf(grid);
    this.floors = new Storeys(grid, coversOf(grid, blockers), blockers.map((blocker) => blocker.closedAtFirst));
  }

  /** For drawing. A wall's height is infinity, and a void's minus infinity. */
  groundOf(column: number, row: number): { kind: GroundKind; height: number } {
    const number = numberOf(this.grid, { column, row });
    return { kind: kindOf(this.grid, number), height: this.origin.y + groundTop(this.grid, number) };
  }

  /** For drawing. The lowest is first. */
  slabsOf(column: number, row: number): Slab[] {
    const { y } = this.origin;
    const slabs = this.floors.slabs({ column, row });
    return slabs.map(({ bottom, top, floor }) => ({ bottom: y + bottom, top: y + top, floor }));
  }

  closed(blocker: number): boolean {
    return this.floors.closed[blocker] ?? false;
  }

  /** @internal */
  setClosed(blocker: number, closed: boolean): void {
    this.floors.closed[blocker] = closed;
  }

  /**
   * The height of the floor that a body at `point` belongs to: the highest that is below it or within a step above it,
   * or else the lowest. None where there is no floor at any height. Blockers play no part.
   */
  ground(point: Vec3): number | undefined {
    const spot = this.floors.spot(cellAt(this.grid, point), point.y);
    return spot && this.origin.y + spot.floor;
  }

  /** The open space that holds a point; none inside a solid or a closed blocker, or off the map. */
  gap(point: Vec3): Gap | undefined {
    return this.floors.gap(cellAt(this.grid, point), point.y);
  }

  /** Walks a straight line as far as walls, steps and the map's edge allow, and stops a few millimetres short. */
  sweep(from: Vec3, to: Vec3): Sweep {
    return sweep(this.floors, from, to);
  }

  /** How near a straight walk comes to anything that would stop one; `limit` if nothing is nearer. */
  clearance(from: Vec3, to: Vec3, limit: number): number {
    return clearance(this.floors, from, to, limit);
  }

  /** Whether the straight line between two points, such as two chests, passes through nothing solid. */
  sight(from: Vec3, to: Vec3): boolean {
    return sight(this.floors, from, to);
  }

  /**
   * The corners of a short walk for a body of that radius, ending at `to`. Empty if it finds none within `maxLength`
   * metres, or within 100,000 places.
   */
  path(from: Vec3, to: Vec3, maxLength: number, radius = 0): Vec3[] {
    return new Pathfinder(this, this.grid, radius).find(from, to, maxLength);
  }
}

function boundsOf(grid: Grid): Terrain["bounds"] {
  let lowest = Infinity;
  let highest = -Infinity;
  const note = (floor: number): void => {
    lowest = Math.min(lowest, floor);
    highest = Math.max(highest, floor);
  };

  for (let number = 0; number < grid.ground.length; number++) {
    if (kindOf(grid, number) === "floor") note(groundTop(grid, number));
  }
  for (const slabs of grid.slabs.values()) {
    for (const slab of slabs) if (slab.floor) note(slab.top);
  }
  if (lowest > highest) note(0);

  const far = cornerOf(grid, { column: grid.width, row: grid.height });
  return { min: atHeight(grid.origin, grid.origin.y + lowest), max: atHeight(far, grid.origin.y + highest) };
}
