// Which part of the ground is on the screen: +x runs right and +z down. Pixels are CSS pixels.
import type { Point } from "../shard/messages";
import { type Area, clamp, mix } from "../../draw/geometry";

const CLOSEST_SCALE = 80;
const GLIDE_MS = 160;

export interface Pixel {
  x: number;
  y: number;
}

export class Camera {
  mode: "follow" | "fit" | "free" = "follow";
  width = 1;
  height = 1;
  /** Pixels a metre. */
  scale = 1;
  private centre: Point = { x: 0, z: 0 };
  private map: Area = { x: 0, z: 0, width: 1, depth: 1 };
  /** The viewer's own zoom while following, against a scale that just holds the nine cells. */
  private followZoom = 1;
  private placed = false;

  /** The same map again, as after a reconnect, leaves the camera where it is. */
  setMap(map: Area): void {
    if (JSON.stringify(map) === JSON.stringify(this.map)) return;

    this.map = map;
    this.placed = false;
    if (this.mode !== "fit") this.follow();
  }

  follow(): void {
    this.mode = "follow";
    this.followZoom = 1;
  }

  toScreen({ x, z }: Point): Pixel {
    return {
      x: (x - this.centre.x) * this.scale + this.width / 2,
      y: (z - this.centre.z) * this.scale + this.height / 2,
    };
  }

  toGround({ x, y }: Pixel): Point {
    return {
      x: (x - this.width / 2) / this.scale + this.centre.x,
      z: (y - this.height / 2) / this.scale + this.centre.z,
    };
  }

  shows({ x, y }: Pixel, margin: number): boolean {
    return x > -margin && y > -margin && x < this.width + margin && y < this.height + margin;
  }

  /** Drags the ground by so many pixels. The middle of the screen stays on the map. */
  pan(right: number, down: number): void {
    const { x, z, width, depth } = this.map;
    this.mode = "free";
    this.centre = {
      x: clamp(this.centre.x - right / this.scale, x, x + width),
      z: clamp(this.centre.z - down / this.scale, z, z + depth),
    };
  }

  /** Keeps the ground under `anchor` in place, unless following. */
  zoom(factor: number, anchor: Pixel = { x: this.width / 2, y: this.height / 2 }): void {
    const held = this.toGround(anchor);
    const before = this.scale;
    this.scale = this.allowed(before * factor);

    if (this.mode === "follow") {
      this.followZoom *= this.scale / before;
    } else {
      const slipped = this.toScreen(held);
      this.pan(anchor.x - slipped.x, anchor.y - slipped.y);
    }
  }

  /** Glides toward what the mode asks for. With nobody to follow, that is the whole map. */
  update(elapsed: number, followed: Point | undefined, interestCell: number): void {
    if (this.mode === "free") return;

    const { x, z, width, depth } = this.map;
    const subject = this.mode === "follow" ? followed : undefined;
    const centre = subject ?? { x: x + width / 2, z: z + depth / 2 };
    // From the edge of the middle cell, the nine reach two cells away.
    const nineCells = Math.max(Math.min(this.width, this.height) / (4 * interestCell), this.wholeMap());
    const scale = this.allowed((subject ? nineCells : this.wholeMap()) * (this.mode === "fit" ? 1 : this.followZoom));

    const part = this.placed ? 1 - Math.exp(-elapsed / GLIDE_MS) : 1;
    this.centre = { x: mix(this.centre.x, centre.x, part), z: mix(this.centre.z, centre.z, part) };
    this.scale = mix(this.scale, scale, part);
    this.placed = true;
  }

  private wholeMap(): number {
    return 0.94 * Math.min(this.width / this.map.width, this.height / this.map.depth);
  }

  private allowed(scale: number): number {
    return clamp(scale, this.wholeMap() / 2, CLOSEST_SCALE);
  }
}
