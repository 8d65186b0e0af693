// Finds a short walk: A* over a lattice of places, pulled straight afterwards. The shard checks only the walk itself,
// so this need not find the way that it would.
import { flatDistance, type Vec3 } from "../geometry.js";
import { LAST_BITS } from "./footprint.js";
import type { Grid } from "./grid.js";
import { barred, type Walkable } from "./sweep.js";

/** Room left beside walls, for a walker's rounding and a driver's errors. */
const MARGIN = 0.05;
/** A wide body's lattice need not follow the cells. */
const WIDE_SPACING = 0.5;
const MOST_PLACES = 100_000;

interface Place {
  readonly at: Vec3;
  /** How far it is from a wall, if that is near enough to matter. */
  readonly room: number;
  length: number;
  previous?: Place;
  closed?: true;
}

export class Pathfinder {
  private readonly spacing: number;
  /** By point of the lattice, which has one for each floor that has been reached. */
  private readonly places = new Map<number, Place[]>();

  constructor(
    private readonly map: Walkable,
    private readonly grid: Grid,
    private readonly radius: number,
  ) {
    this.spacing = radius > 0 ? WIDE_SPACING : grid.cell;
  }

  find(from: Vec3, to: Vec3, maxLength: number): Vec3[] {
    const { end: goal, stop } = this.map.sweep(to, to);
    const fits = stop === "none" && this.map.clearance(goal, goal, this.radius) >= this.radius;
    if (!fits || !(flatDistance(from, goal) <= maxLength)) return [];
    if (this.clear(from, goal)) return [goal];

    // A way over the lattice is longer than the walk that is made from it.
    const corners = this.straightened(from, this.search(from, goal, maxLength * Math.SQRT2 + 2 * this.spacing));
    const length = corners.reduce((sum, corner, index) => sum + flatDistance(corners[index - 1] ?? from, corner), 0);
    return length <= maxLength ? corners : [];
  }

  /** The places of a way, without its start. */
  private search(start: Vec3, goal: Vec3, longest: number): Vec3[] {
    const open = new Queue(flatDistance(start, goal));
    let place: Place | undefined = { at: start, room: this.roomAt(start), length: 0 };
    for (; place && this.places.size < MOST_PLACES; place = open.take()) {
      if (place.closed) continue;
      place.closed = true;
      if (flatDistance(place.at, goal) <= 2 * this.spacing && this.clear(place.at, goal)) return wayTo(place, goal);

      for (const next of this.around(place)) {
        const length = place.length + flatDistance(place.at, next.at);
        const estimate = length + flatDistance(next.at, goal);
        if (length >= next.length || estimate > longest || !this.roomy(place, next)) continue;

        next.length = length;
        next.previous = place;
        open.put(next, estimate);
      }
    }
    return [];
  }

  /** The places that a body with no width walks to in one step, if that may be a shorter way to them. */
  private around(from: Place): Place[] {
    const { origin, width, cell, maxStep } = this.grid;
    const { at } = from;
    const first = (offset: number): number => Math.floor(offset / this.spacing) - 1;
    const [column, row] = [first(at.x - origin.x), first(at.z - origin.z)];
    const columns = Math.ceil((width * cell) / this.spacing) + 2;

    const found: Place[] = [];
    for (let x = column; x < column + 3; x++) {
      for (let z = row; z < row + 3; z++) {
        const point = { x: origin.x + (x + 0.5) * this.spacing, y: at.y, z: origin.z + (z + 0.5) * this.spacing };
        const floors = this.places.get(z * columns + x) ?? [];
        const known = floors.find((place) => Math.abs(place.at.y - at.y) <= maxStep);
        if (known && known.length <= from.length + flatDistance(at, point) + LAST_BITS) continue;

        const walk = this.map.sweep(at, point);
        if (barred(walk)) continue;

        let place = floors.find((other) => other.at.y === walk.end.y);
        if (!place) {
          place = { at: walk.end, room: this.roomAt(walk.end), length: Infinity };
          this.places.set(z * columns + x, [...floors, place]);
        }
        found.push(place);
      }
    }
    return found;
  }

  private roomAt(point: Vec3): number {
    return this.radius > 0 ? this.map.clearance(point, point, this.radius + MARGIN + this.spacing * 0.75) : 0;
  }

  /** Whether a step keeps the body clear of walls, or else takes it no nearer. */
  private roomy(from: Place, to: Place): boolean {
    const room = Math.min(this.radius + MARGIN, from.room);
    if (room === 0 || Math.min(from.room, to.room) >= room + flatDistance(from.at, to.at) / 2) return true;
    return this.map.clearance(from.at, to.at, room) >= room - LAST_BITS;
  }

  /** Whether a straight leg comes no nearer a wall than its ends must. */
  private clear(from: Vec3, to: Vec3): boolean {
    const { map, radius } = this;
    if (map.sweep(from, to).stop !== "none") return false;

    const room = Math.min(map.clearance(from, from, radius + MARGIN), map.clearance(to, to, radius + MARGIN));
    return map.clearance(from, to, room) >= room - LAST_BITS;
  }

  /** Doubling, then halving, keeps a long leg from costing its length squared. */
  private straightened(start: Vec3, way: readonly Vec3[]): Vec3[] {
    const corners: Vec3[] = [];
    for (let reached = 0; reached < way.length; reached++) {
      const clear = (index: number): boolean => {
        const place = way[index];
        return place !== undefined && this.clear(corners.at(-1) ?? start, place);
      };

      let stride = 1;
      for (; clear(reached + stride); stride *= 2) reached += stride;
      for (stride /= 2; stride >= 1; stride /= 2) if (clear(reached + stride)) reached += stride;
      corners.push(...way.slice(reached, reached + 1));
    }
    return corners;
  }
}

function wayTo(last: Place, goal: Vec3): Vec3[] {
  const way = [goal];
  for (let place = last; place.previous; place = place.previous) way.push(place.at);
  return way.reverse();
}

/** Gives the place of least estimate first, to within a bucket of 5 cm. */
class Queue {
  private readonly buckets: (Place[] | undefined)[] = [];
  private next = 0;

  /** No estimate is below `least`. */
  constructor(private readonly least: number) {}

  put(place: Place, estimate: number): void {
    const bucket = Math.max(Math.floor((estimate - this.least) * 20), this.next);
    (this.buckets[bucket] ??= []).push(place);
  }

  take(): Place | undefined {
    for (; this.next < this.buckets.length; this.next++) {
      const place = this.buckets[this.next]?.pop();
      if (place) return place;
    }
    return undefined;
  }
}
