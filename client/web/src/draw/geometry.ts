// Arithmetic on the ground plane.

export const TURN = 2 * Math.PI;

/** In metres. On the screen, +x runs right and +z down. */
export interface Point {
  x: number;
  z: number;
}

/** In CSS pixels. */
export interface Pixel {
  x: number;
  y: number;
}

/** From its corner toward -x and -z. */
export interface Area extends Point {
  width: number;
  depth: number;
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

export function mix(from: number, to: number, part: number): number {
  return from + (to - from) * part;
}

/** Goes the short way round. */
export function mixYaw(from: number, to: number, part: number): number {
  const turn = to - from;
  return from + (turn - TURN * Math.round(turn / TURN)) * part;
}

export function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.z - b.z);
}
