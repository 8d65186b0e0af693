// The map on the screen, from tiles that are painted as they come into sight.
import type { Vec3 } from "@fray/client";
import { clamp } from "../../draw/geometry";
import type { Pen } from "../../draw/pen";
import { hinged } from "../art/brush";
import { type Land, RISE } from "../art/land";
import { type Tile, TilePainter } from "../art/tiles";
import { paintEmblem, type Scenery } from "../art/scenery";
import { forestFill } from "../art/turf";
import { paintVault } from "../art/vault";
import type { Camera } from "./camera";

const TILE_METRES = 12;
/** Kept beyond those on the screen. */
const SPARE_TILES = 30;
/** A frame paints no more tiles after this long. */
const PAINTING_MS = 12;
/** How far south of the screen, or of a figure, something tall can stand and still reach it. */
const OVERHANG = 4;
const BEDROCK = "#0b0a12";

export class Ground {
  /** The last drawn come last. */
  private readonly tiles = new Map<number, Tile>();
  private readonly cells: number;
  private density = 0;
  private surround: CanvasPattern | string = "";

  constructor(
    readonly land: Land,
    private readonly scenery: Scenery,
  ) {
    this.cells = clamp(Math.round(TILE_METRES / land.cell), 1, 48);
  }

  /** `level` is the height of the ground in the middle of the screen. */
  draw(pen: Pen, camera: Camera, level: number): void {
    if (camera.density !== this.density) {
      this.density = camera.density;
      this.surround = this.scenery.underground ? BEDROCK : forestFill(camera.density);
      this.tiles.clear();
    }

    const { origin, cell, width, height } = this.land;
    const first = camera.toScene({ x: 0, y: 0 }, level);
    const last = camera.toScene({ x: camera.width, y: camera.height }, level);
    const [right, bottom] = [origin.x + width * cell, origin.z + height * cell];
    if (first.x < origin.x || first.z < origin.z + OVERHANG || last.x > right || last.z > bottom - OVERHANG) {
      pen.fillStyle = this.surround;
      pen.fillRect(first.x, first.z - level * RISE, last.x - first.x, last.z - first.z);
    }
    if (this.scenery.underground) {
      hinged(pen, origin.x, origin.z, 0, () => paintVault(pen, width * cell, height * cell));
    }

    const place = (metres: number, cells: number): number =>
      Math.floor(clamp(metres / cell, 0, cells - 1) / this.cells);
    const deadline = this.tiles.size === 0 ? Infinity : performance.now() + PAINTING_MS;
    // Tiles that are shrunk overlap a little, or their seams would show.
    const bleed = camera.scale * camera.sharpness < camera.density - 0.01 ? 1 / camera.scale : 0;

    let shown = 0;
    for (
      let row = place(first.z - origin.z - OVERHANG, height);
      row <= place(last.z - origin.z + OVERHANG, height);
      ++row
    ) {
      for (let column = place(first.x - origin.x, width); column <= place(last.x - origin.x, width); ++column) {
        const tile = this.tile(column, row, deadline);
        if (!tile) continue;

        const { picture, x, y } = tile;
        pen.drawImage(picture, x, y, picture.width / this.density + bleed, picture.height / this.density + bleed);
        ++shown;
      }
    }
    for (const key of this.tiles.keys()) if (this.tiles.size > shown + SPARE_TILES) this.tiles.delete(key);

    for (const emblem of this.scenery.emblems) {
      const top = this.land.top(Math.floor((emblem.x - origin.x) / cell), Math.floor((emblem.z - origin.z) / cell));
      hinged(pen, emblem.x, emblem.z - top * RISE, 0, () => paintEmblem(pen, emblem));
    }
  }

  /** Underground, the light fails with distance from the player. The pen works in pixels. */
  drawGloom(pen: Pen, { width, height, scale }: Camera): void {
    if (!this.scenery.underground) return;

    const light = pen.createRadialGradient(width / 2, height / 2, 3 * scale, width / 2, height / 2, 24 * scale);
    light.addColorStop(0, "#140d2a20");
    light.addColorStop(1, "#0a0618d8");
    pen.fillStyle = light;
    pen.fillRect(0, 0, width, height);
  }

  /** The part of the plane where a figure at this place is not behind a wall or under a deck, if any of it is. */
  uncovered(at: Vec3, radius: number): Path2D | undefined {
    const { origin, cell } = this.land;
    const index = (metres: number): number => Math.floor(metres / cell);
    const ownRow = index(at.z - origin.z);
    const feet = at.z - at.y * RISE + 0.3;
    const open = new Path2D();
    let covered = false;

    for (let column = index(at.x - radius - origin.x); column <= index(at.x + radius - origin.x); ++column) {
      let horizon = feet + radius;
      for (let row = ownRow; row <= ownRow + OVERHANG / cell; ++row) {
        const top = this.land.top(column, row);
        const beside = row === ownRow && this.land.slabs(column, row).length === 0;
        if (top > at.y + 1.2 && !beside) horizon = Math.min(horizon, origin.z + row * cell - top * RISE);
      }
      open.rect(origin.x + column * cell, horizon - 50, cell, 50);
      covered ||= horizon < feet;
    }
    return covered ? open : undefined;
  }

  private tile(column: number, row: number, deadline: number): Tile | undefined {
    const key = row * this.land.width + column;
    let tile = this.tiles.get(key);
    if (!tile && performance.now() > deadline) return undefined;

    tile ??= new TilePainter(this.land, this.scenery.tracks, this.density).paint(
      column * this.cells,
      row * this.cells,
      this.cells,
    );
    this.tiles.delete(key);
    this.tiles.set(key, tile);
    return tile;
  }
}
