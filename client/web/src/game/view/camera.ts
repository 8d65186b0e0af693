// Which part of the scene is on the screen. A point lies on the screen's plane at (x, z - y * RISE), in metres.
import type { Vec3 } from "@fray/client";
import { clamp, mix, type Pixel } from "../../draw/geometry";
import type { Pen } from "../../draw/pen";
import { RISE } from "../art/land";

const GLIDE_MS = 110;
/** After a longer leap, as on a respawn, the camera cuts. */
const LONGEST_GLIDE = 25;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

export function onPlane({ x, y, z }: Vec3): Pixel {
  return { x, y: z - y * RISE };
}

export class Camera {
  /** In CSS pixels. */
  width = 1;
  height = 1;
  /** The canvas's pixels to one CSS pixel. */
  sharpness = 1;
  /** The canvas's pixels to a metre, when not zoomed out. */
  density = 1;
  /** CSS pixels to a metre. */
  scale = 1;
  private zoom = 1;
  private shaking = 0;
  private centre: Pixel = { x: Infinity, y: Infinity };
  /** Where the plane's origin is, in the canvas's pixels. Whole, so that the ground is copied and not resampled. */
  private offset: Pixel = { x: 0, y: 0 };

  fit(canvas: HTMLCanvasElement, cell: number): void {
    this.width = canvas.clientWidth;
    this.height = canvas.clientHeight;
    this.sharpness = Math.min(devicePixelRatio, 2);
    const [width, height] = [Math.round(this.width * this.sharpness), Math.round(this.height * this.sharpness)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });

    const wanted = clamp(Math.sqrt(this.width * this.height) / 35, 19, 44) * this.sharpness;
    this.density = Math.max(Math.round(wanted * cell), 1) / cell;
  }

  /** With a `span`, it draws back until so many metres fit on the screen. */
  follow(subject: Vec3, span: number, elapsed: number): void {
    const goal = onPlane(subject);
    const far = Math.hypot(goal.x - this.centre.x, goal.y - this.centre.y) > LONGEST_GLIDE;
    const part = 1 - Math.exp(-elapsed / GLIDE_MS);
    this.centre = far ? goal : { x: mix(this.centre.x, goal.x, part), y: mix(this.centre.y, goal.y, part) };

    const zoom = clamp((Math.min(this.width, this.height) * this.sharpness) / (span * this.density), 0.25, 1);
    this.zoom = Math.abs(zoom - this.zoom) < 0.005 ? zoom : mix(this.zoom, zoom, part);
    this.scale = (this.density * this.zoom) / this.sharpness;

    this.shaking *= 1 - part;
    const place = (room: number, centre: number): number =>
      Math.round((room / 2 - centre * this.scale + (Math.random() - 0.5) * this.shaking) * this.sharpness);
    this.offset = { x: place(this.width, this.centre.x), y: place(this.height, this.centre.y) };
  }

  /** It does not glide to wherever it follows next. */
  cut(): void {
    this.centre = { x: Infinity, y: Infinity };
  }

  shake(pixels: number): void {
    if (!calm.matches) this.shaking = Math.max(this.shaking, pixels);
  }

  toScreen(point: Vec3): Pixel {
    const { x, y } = onPlane(point);
    return { x: x * this.scale + this.offset.x / this.sharpness, y: y * this.scale + this.offset.y / this.sharpness };
  }

  /** The point at height `y` that is drawn at a pixel. */
  toScene(pixel: Pixel, y: number): Vec3 {
    const x = (pixel.x - this.offset.x / this.sharpness) / this.scale;
    return { x, y, z: (pixel.y - this.offset.y / this.sharpness) / this.scale + y * RISE };
  }

  inMetres(pen: Pen): void {
    const scale = this.scale * this.sharpness;
    pen.setTransform(scale, 0, 0, scale, this.offset.x, this.offset.y);
  }

  inPixels(pen: Pen): void {
    pen.setTransform(this.sharpness, 0, 0, this.sharpness, 0, 0);
  }
}
