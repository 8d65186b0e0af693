// A scene's map, unpacked for look-up by cell.
import type { Point, SceneMap } from "../shard/messages";
import { type Area, clamp } from "../../draw/geometry";

/** A body this little below a slab's top is on it. */
const STEP = 0.5;
/** Nobody is beneath a slab whose top is lower than this, so it is drawn as the ground. */
const LOWEST_DECK = 2;

export class Terrain {
  readonly area: Area;
  /** Of the ground, as in the map. */
  readonly heights: number[];
  private readonly walls: Uint8Array;
  /** The tops of each cell's slabs, upward. */
  private readonly slabs = new Map<number, number[]>();

  constructor(readonly map: SceneMap) {
    this.area = { x: map.origin[0], z: map.origin[2], width: map.width * map.cell, depth: map.height * map.cell };
    this.walls = new Uint8Array(map.width * map.height);

    const level = map.heights.length === 0 && map.slabs.length > 0;
    this.heights = level ? new Array<number>(this.walls.length).fill(0) : [...map.heights];
    for (const [cell, top] of map.slabs) {
      if (top - (this.heights[cell] ?? 0) < LOWEST_DECK) this.heights[cell] = top;
      else this.slabs.set(cell, [...(this.slabs.get(cell) ?? []), top]);
    }

    let start = 0;
    map.runs.forEach((length, index) => {
      if (index % 2 === 1) this.walls.fill(1, start, start + length);
      start += length;
    });
  }

  blocked(column: number, row: number): boolean {
    return this.walls[this.index(column, row)] === 1;
  }

  /** Above the map's origin. */
  height(column: number, row: number): number {
    return this.heights[this.index(column, row)] ?? 0;
  }

  /** The top of a cell's highest slab, above the map's origin. */
  deck(column: number, row: number): number | undefined {
    return this.slabs.get(this.index(column, row))?.at(-1);
  }

  /** The y of the floor that a body is on, or over. */
  ground(body: Point & { y: number }): number {
    const cell = this.cellAt(body);
    const base = this.map.origin[1];
    const beneath = this.slabs.get(cell)?.filter((top) => base + top <= body.y + STEP);
    return base + (beneath?.at(-1) ?? this.heights[cell] ?? 0);
  }

  /** Whether a bridge or a roof is over a body. */
  covers(body: Point & { y: number }): boolean {
    const top = this.slabs.get(this.cellAt(body))?.at(-1);
    return top !== undefined && this.map.origin[1] + top > body.y + STEP;
  }

  private cellAt({ x, z }: Point): number {
    const { cell, origin } = this.map;
    return this.index(Math.floor((x - origin[0]) / cell), Math.floor((z - origin[2]) / cell));
  }

  /** A cell off the map is like the nearest one on it. */
  private index(column: number, row: number): number {
    return clamp(row, 0, this.map.height - 1) * this.map.width + clamp(column, 0, this.map.width - 1);
  }
}
