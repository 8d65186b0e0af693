// Steers a vehicle toward one point after another, a little inside the limits of its handling.
//
// It takes a bend slowly enough to stay clear of the walls beside the leg, on the spot if there is no room, and to keep
// the point well outside its turning circle. So the bearing always closes, and it never circles.
import { add, ahead, between, flatDistance, type Pose, type Vec3, wrapped, yawToward } from "../geometry.js";
import type { Walkable } from "../map/sweep.js";
import type { Handling } from "../rules/catalog.js";

/** The part of each limit that a client uses. The rest pays for the rounding of floats. */
export const PACE = 0.999;
/** In the open, it swings this many metres wide of a leg. */
const WIDEST_SWING = 3;

export interface Leg {
  readonly from: Pose;
  readonly goal: Vec3;
  readonly handling: Handling;
  readonly topSpeed: number;
}

export interface Stride {
  readonly to: Pose;
  readonly time: number;
  readonly speed: number;
  readonly arrives: boolean;
}

export class Helm {
  speed = 0;
  /** The fastest that it may go until it faces the end of this leg. */
  private bendSpeed: number | undefined;

  /** Where it would get to in `time`, or in less if it arrives. */
  plan(map: Walkable, leg: Leg, time: number): Stride {
    this.bendSpeed ??= bendSpeed(map, leg);

    let best = this.stride(leg, time);
    while (best.arrives && best.time > 1) {
      const sooner = this.stride(leg, best.time - 1);
      if (!sooner.arrives) break;
      best = sooner;
    }
    return best;
  }

  /** The next plan is toward another point. */
  endLeg(): void {
    this.bendSpeed = undefined;
  }

  /** Stops, and makes the rest of this leg's turn on the spot. */
  brake(): void {
    this.speed = this.bendSpeed = 0;
  }

  private stride({ from, goal, handling, topSpeed }: Leg, time: number): Stride {
    const { acceleration, turnRate } = handling;
    const seconds = time / 1000;
    const distance = flatDistance(from.position, goal);
    const angle = angleTo(from, goal);
    const rate = (turnRate ?? Infinity) * PACE;
    const linedUp = Math.abs(angle) <= rate * seconds;

    let limit = topSpeed * PACE;
    if (!linedUp) {
      const radiusToGoal = distance / (2 * Math.sin(Math.min(Math.abs(angle), Math.PI / 2)));
      limit = Math.min(limit, this.bendSpeed ?? 0, (rate * radiusToGoal) / 2);
    }
    const first = acceleration === undefined ? limit : Math.min(this.speed, limit);
    const speed = Math.min(limit, first + (acceleration ?? 0) * PACE * seconds);
    const metres = ((first + speed) / 2) * seconds;

    const turn = linedUp ? angle : Math.sign(angle) * rate * seconds;
    const arrives = linedUp && metres >= distance;
    const position = linedUp
      ? between(from.position, goal, metres / distance)
      : add(from.position, ahead(metres, from.yaw + turn / 2));
    return { to: { position: arrives ? goal : position, yaw: wrapped(from.yaw + turn) }, time, speed, arrives };
  }
}

function angleTo(from: Pose, goal: Vec3): number {
  return wrapped(yawToward(from.position, goal) - from.yaw);
}

function bendSpeed(map: Walkable, { from, goal, handling }: Leg): number {
  if (handling.turnRate === undefined) return 0;

  // A leg that runs into a wall has no room at its end, which is no reason to crawl at its start.
  const { end, stop } = map.sweep(from.position, goal);
  const open = stop === "none" ? end : between(from.position, end, 0.5);
  const swing = map.clearance(from.position, open, 2 * WIDEST_SWING) / 2;
  return (swing * handling.turnRate) / Math.max(1 - Math.cos(angleTo(from, goal)), 1e-9);
}
