// A map as a wide body meets it.
import { add, atHeight, clamp, flatDistance, scale, subtract, type Vec3 } from "../geometry.js";
import { SKIN } from "./grid.js";
import type { Sweep, Walkable } from "./sweep.js";

/** Lets a body that is too near a wall run along it, though two ways to one distance differ in their last bits. */
export const LAST_BITS = 1e-9;
const HALVINGS = 24;

/** Keeps a body's middle `radius` from every wall, cliff and edge. One that is nearer already may get no nearer. */
export class Footprint implements Walkable {
  constructor(
    private readonly map: Walkable,
    private readonly radius: number,
  ) {}

  sweep(from: Vec3, to: Vec3): Sweep {
    const { map, radius } = this;
    const middle = map.sweep(from, to);
    if (radius <= 0) return middle;

    const held = map.clearance(from, from, radius + SKIN);
    const room = Math.min(radius, held);
    if (map.clearance(from, middle.end, room) >= room - LAST_BITS) return middle;

    let reached = from;
    let beyond = middle.end;
    for (let halving = 0; halving < HALVINGS; halving++) {
      const midway = scale(add(reached, beyond), 0.5);
      const half = atHeight(midway, map.sweep(reached, midway).end.y);
      if (map.clearance(reached, half, held) >= held - LAST_BITS / HALVINGS) reached = half;
      else beyond = half;
    }

    const { end } = map.sweep(from, reached);
    const roomToward = (x: number, z: number): number => map.clearance(end, add(end, { x, y: 0, z }), held);
    const way = scale(subtract(middle.end, from), SKIN / flatDistance(from, middle.end));
    return { end, stop: roomToward(way.x, 0) < roomToward(0, way.z) ? "x" : "z" };
  }

  /** From the body's edge. */
  clearance(from: Vec3, to: Vec3, limit: number): number {
    return clamp(this.map.clearance(from, to, this.radius + limit) - this.radius, 0, limit);
  }
}
