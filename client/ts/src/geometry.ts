// Points and angles. Units are metres, milliseconds and radians. Axes are right-handed with y up, and yaw is 0 along +z
// and grows toward +x.

export interface Vec3 {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

export interface Pose {
  readonly position: Vec3;
  readonly yaw: number;
}

export const ORIGIN: Vec3 = { x: 0, y: 0, z: 0 };
export const TURN = 2 * Math.PI;

export function add(a: Vec3, b: Vec3): Vec3 {
  return { x: a.x + b.x, y: a.y + b.y, z: a.z + b.z };
}

export function subtract(a: Vec3, b: Vec3): Vec3 {
  return { x: a.x - b.x, y: a.y - b.y, z: a.z - b.z };
}

export function scale(a: Vec3, factor: number): Vec3 {
  return { x: a.x * factor, y: a.y * factor, z: a.z * factor };
}

export function between(from: Vec3, to: Vec3, part: number): Vec3 {
  return add(from, scale(subtract(to, from), part));
}

export function atHeight(point: Vec3, y: number): Vec3 {
  return { x: point.x, y, z: point.z };
}

/** Over the ground: height plays no part in speed or range. */
export function flatDistance(a: Vec3, b: Vec3): number {
  // Math.hypot may differ from the shard's arithmetic in its last bit.
  const x = b.x - a.x;
  const z = b.z - a.z;
  return Math.sqrt(x * x + z * z);
}

export function flatLength(way: Vec3): number {
  return flatDistance(ORIGIN, way);
}

export function yawToward(from: Vec3, to: Vec3): number {
  return Math.atan2(to.x - from.x, to.z - from.z);
}

/** Takes an offset from a model's own axes (+z ahead, +x to its left) into the scene's. */
export function rotate(offset: Vec3, yaw: number): Vec3 {
  const sin = Math.sin(yaw);
  const cos = Math.cos(yaw);
  return { x: offset.x * cos + offset.z * sin, y: offset.y, z: offset.z * cos - offset.x * sin };
}

/** A level step of that length, the way that a yaw faces. */
export function ahead(metres: number, yaw: number): Vec3 {
  return rotate({ x: 0, y: 0, z: metres }, yaw);
}

/** The same direction, from -pi to pi. */
export function wrapped(angle: number): number {
  const rest = angle % TURN;
  return Math.abs(rest) > Math.PI ? rest - Math.sign(rest) * TURN : rest;
}

export function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

/** As the wire's 32-bit floats hold it. */
export function asFloats(point: Vec3): Vec3 {
  return { x: Math.fround(point.x), y: Math.fround(point.y), z: Math.fround(point.z) };
}
