// A scene's map, unpacked for look-up by cell.
import type { Point, SceneMap } from "../shard/messages";
import { type Area, clamp } from "./geometry";

export class Terrain {
  readonly area: Area;
  private readonly walls: Uint8Array;

  constructor(readonly map: SceneMap) {
    this.area = { x: map.origin[0], z: map.origin[2], width: map.width * map.cell, depth: map.height * map.cell };
    this.walls = new Uint8Array(map.width * map.height);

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
    return this.map.heights[this.index(column, row)] ?? 0;
  }

  /** The y of the ground at a point. */
  ground({ x, z }: Point): number {
    const { cell, origin } = this.map;
    return origin[1] + this.height(Math.floor((x - origin[0]) / cell), Math.floor((z - origin[2]) / cell));
  }

  /** A cell off the map is like the nearest one on it. */
  private index(column: number, row: number): number {
    return clamp(row, 0, this.map.height - 1) * this.map.width + clamp(column, 0, this.map.width - 1);
  }
}
