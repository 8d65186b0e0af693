// What each cell of a map looks like. A map has only heights and walls, so the materials are inferred from those.
import type { Slab, Terrain, Vec3 } from "@fray/client";

/** A metre of height goes this far up the screen. */
export const RISE = 0.4;
/** For a wall that has no height of its own. */
const WALL_HEIGHT = 3.5;
const FINEST_CELL = 0.25;
const CLIFF = 0.7;
/** Nobody walks under a slab that is lower than this, so it is drawn as the ground. */
const LOWEST_DECK = 1.8;
/** Raised ground this many cells from a cliff is taken for masonry. */
const MASONRY_REACH = 5;
const SIDES = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
] as const;

export interface Surface {
  material: "grass" | "paving" | "wall" | "void";
  height: number;
}

/** Its cells are near a metre, whatever the map's are: an open scene is one cell, and another's may be a centimetre. */
export class Land {
  readonly origin: Vec3;
  readonly cell: number;
  readonly width: number;
  readonly height: number;
  /** The map's cells to one of these. */
  private readonly ratio: number;
  private readonly known = new Map<number, Surface>();

  /** `floor` is what open ground is made of. */
  constructor(
    private readonly terrain: Terrain,
    private readonly floor: "grass" | "paving",
  ) {
    this.ratio = terrain.cell > 1 ? 1 / Math.round(terrain.cell) : Math.ceil(FINEST_CELL / terrain.cell);
    this.origin = terrain.origin;
    this.cell = terrain.cell * this.ratio;
    this.width = Math.round(terrain.width / this.ratio);
    this.height = Math.round(terrain.height / this.ratio);
  }

  surface(ownColumn: number, ownRow: number): Surface {
    const [column, row] = [this.onMap(ownColumn), this.onMap(ownRow)];
    if (!this.holds(column, row)) return { material: "void", height: this.origin.y };

    const index = row * this.terrain.width + column;
    const surface = this.known.get(index) ?? this.infer(column, row);
    this.known.set(index, surface);
    return surface;
  }

  /** Bridges and roofs. */
  slabs(ownColumn: number, ownRow: number): Slab[] {
    const [column, row] = [this.onMap(ownColumn), this.onMap(ownRow)];
    const { height } = this.surface(ownColumn, ownRow);
    return this.holds(column, row) ? this.terrain.slabsOf(column, row).filter(({ top }) => top > height) : [];
  }

  /** Of the highest thing in a cell. */
  top(column: number, row: number): number {
    return this.slabs(column, row).at(-1)?.top ?? this.surface(column, row).height;
  }

  private onMap(index: number): number {
    return Math.floor((index + 0.5) * this.ratio);
  }

  // What follows goes by the map's own cells.

  private holds(column: number, row: number): boolean {
    return column >= 0 && row >= 0 && column < this.terrain.width && row < this.terrain.height;
  }

  private infer(column: number, row: number): Surface {
    const { kind, height } = this.terrain.groundOf(column, row);
    const platform = this.terrain
      .slabsOf(column, row)
      .filter(({ bottom }) => bottom - height < LOWEST_DECK)
      .at(-1);
    if (platform) return { material: "paving", height: platform.top };
    if (kind === "void") return { material: "void", height };

    const built = SIDES.some(([across, down]) => this.endsInCliff(column, row, across, down));
    if (kind === "wall") return { material: "wall", height: built ? height : height + WALL_HEIGHT };
    if (!built) return { material: this.floor, height };

    // Where thick walls meet, a cell or two on top is wide enough to count as a floor.
    const steep = ([across, down]: readonly [number, number]): boolean =>
      !this.holds(column + across, row + down) || this.terrain.groundOf(column + across, row + down).kind === "steep";
    return { material: kind === "steep" || SIDES.filter(steep).length > 1 ? "wall" : "paving", height };
  }

  /** Whether the ground runs level from a cell in that direction, and soon drops sheer. */
  private endsInCliff(column: number, row: number, across: number, down: number): boolean {
    const own = this.terrain.groundOf(column, row).height;
    for (let step = 1; step <= MASONRY_REACH && this.holds(column + across * step, row + down * step); ++step) {
      const drop = own - this.terrain.groundOf(column + across * step, row + down * step).height;
      if (Math.abs(drop) > 0.05) return drop > CLIFF;
    }
    return false;
  }
}
