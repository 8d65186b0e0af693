// What a map says about single floors and their neighbours. Sweeps, clearances and paths all ask here, so they agree on
// where a body may go.
import type { Cover } from "./blockers.js";
import { type Cell, type Grid, groundTop, kindOf, numberOf, SKIN, type Slab } from "./grid.js";

/** A floor of one cell that a body can stand on. Its heights count from the map's origin. */
export interface Storey extends Cell {
  readonly floor: number;
  readonly ceiling: number;
}

/** The open space between two solids. */
export interface Gap {
  /** Minus infinity over a void. */
  readonly floor: number;
  /** Infinity under the sky. */
  readonly ceiling: number;
  /** Not a steep slope, a closed blocker, or under too low a ceiling. */
  readonly standable: boolean;
}

const NONE: readonly never[] = [];

export class Storeys {
  /** `closed` goes by blocker. */
  constructor(
    readonly grid: Grid,
    private readonly covers: ReadonlyMap<number, readonly Cover[]>,
    readonly closed: boolean[],
  ) {}

  slabs(cell: Cell): readonly Slab[] {
    return this.grid.slabs.get(numberOf(this.grid, cell)) ?? NONE;
  }

  closedCovers(cell: Cell): readonly Cover[] {
    return this.covers.get(numberOf(this.grid, cell))?.filter((cover) => this.closed[cover.blocker]) ?? NONE;
  }

  /** The floor that a body at height `y` belongs to. */
  spot(cell: Cell, y: number): Storey | undefined {
    const reach = y - this.grid.origin.y + this.grid.maxStep + SKIN;
    const storeys = this.downward(cell);
    return storeys.find((storey) => storey.floor <= reach) ?? storeys.at(-1);
  }

  owns(storey: Storey, y: number): boolean {
    return this.spot(storey, y)?.floor === storey.floor;
  }

  /** The floor that is level enough with `from`, over a side of its cell, whatever blockers are there. */
  beside(from: Storey, to: Cell): Storey | undefined {
    return this.downward(to).find(({ floor, ceiling }) => {
      // Heights are floats, and a stair drawn exactly one step high must not be barred by their rounding.
      const rounding = (Math.abs(from.floor) + Math.abs(floor)) * 2 ** -24;
      const level = Math.abs(floor - from.floor) <= this.grid.maxStep + rounding;
      return level && this.fits(Math.max(from.floor, floor), Math.min(from.ceiling, ceiling));
    });
  }

  /** Whether `to` is in a closed blocker that `from` is not in. */
  shutOut(from: Storey, to: Storey): boolean {
    const holds = (cover: Cover, feet: number): boolean => cover.top > feet + SKIN && !this.fits(feet, cover.bottom);
    return this.closedCovers(to).some(
      (cover) => holds(cover, to.floor) && !(holds(cover, from.floor) && this.closedCovers(from).includes(cover)),
    );
  }

  /** Where a body gets by stepping over a side of its cell. */
  step(from: Storey, to: Cell): Storey | undefined {
    const there = this.beside(from, to);
    return there && !this.shutOut(from, there) ? there : undefined;
  }

  /** For any of the eight neighbours. A diagonal needs both ways round to be open, and to meet. */
  move(from: Storey, to: Cell): Storey | undefined {
    if (from.column === to.column || from.row === to.row) return this.step(from, to);

    const byX = this.step(from, { column: to.column, row: from.row });
    const byZ = this.step(from, { column: from.column, row: to.row });
    if (!byX || !byZ) return undefined;

    const there = this.step(byX, to);
    return there?.floor === this.step(byZ, to)?.floor ? there : undefined;
  }

  gap(cell: Cell, y: number): Gap | undefined {
    const { grid } = this;
    const height = y - grid.origin.y;
    let floor = groundTop(grid, numberOf(grid, cell));
    let ceiling = Infinity;
    let standable = kindOf(grid, numberOf(grid, cell)) === "floor";
    if (!Number.isFinite(y) || floor > height + SKIN) return undefined;

    for (const slab of this.slabs(cell)) {
      if (slab.top > height + SKIN) ceiling = Math.min(ceiling, slab.bottom);
      else [floor, standable] = [slab.top, slab.floor];
    }
    for (const cover of this.closedCovers(cell)) {
      if (cover.top <= floor + SKIN) continue;

      if (cover.top > height + SKIN) ceiling = Math.min(ceiling, cover.bottom);
      else [floor, standable] = [cover.top, false];
    }

    if (ceiling <= Math.max(height, floor)) return undefined;
    standable &&= this.fits(floor, ceiling);
    return { floor: grid.origin.y + floor, ceiling: grid.origin.y + ceiling, standable };
  }

  private downward(cell: Cell): readonly Storey[] {
    const { column, row } = cell;
    const number = numberOf(this.grid, cell);
    const slabs = this.grid.slabs.get(number);
    let floor = groundTop(this.grid, number);
    let standable = kindOf(this.grid, number) === "floor";
    if (!slabs) return standable ? [{ column, row, floor, ceiling: Infinity }] : NONE;

    const storeys: Storey[] = [];
    for (const slab of slabs) {
      if (standable && this.fits(floor, slab.bottom)) storeys.push({ column, row, floor, ceiling: slab.bottom });
      floor = slab.top;
      standable = slab.floor;
    }
    if (standable) storeys.push({ column, row, floor, ceiling: Infinity });
    return storeys.reverse();
  }

  private fits(floor: number, ceiling: number): boolean {
    return ceiling - floor >= this.grid.headroom - SKIN;
  }
}
