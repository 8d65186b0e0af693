// Flies a body through the terrain, a few milliseconds at a time, exactly as the shard will.
import { add, atHeight, clamp, flatLength, type Pose, scale, type Vec3 } from "../geometry.js";
import type { Gap } from "../map/storeys.js";
import type { Terrain } from "../map/terrain.js";
import type { Archetype } from "../rules/catalog.js";
import type { Curve, Flight } from "../world/entity.js";
import { rise } from "./curve.js";

/** A hop of the flight is no longer than either. */
const LONGEST_HOP = 0.1;
const LONGEST_HOP_TIME = 10;
/** An imported map keeps bodies back from its ledges, so a fall may begin with a level run to the brink. */
const LONGEST_RUN_UP = 1;
const LONGEST_RUN_UP_TIME = 2000;
/** Heights nearer than this are level. */
const LEVEL = 0.005;

export interface Launch {
  readonly start: number;
  readonly from: Pose;
  /** Over the ground, as the floats that are sent. */
  readonly velocity: Vec3;
  /** Without it, this is a step off a ledge. */
  readonly lift: boolean;
  readonly gravity: number;
}

type Body = Pick<Archetype, "height" | "jumpHeight">;

/**
 * One that would come down where nobody can stand drops onto the last floor that it passed over. None if there is no
 * such floor, no ledge to fall from, or no spring in the body.
 */
export function layJump(terrain: Terrain, body: Body, launch: Launch): Curve | undefined {
  const gap = terrain.gap(launch.from.position);
  if (!gap || launch.gravity <= 0 || (launch.lift && body.jumpHeight <= 0)) return undefined;

  const flyer = new Flyer(terrain, body, launch, gap, Infinity);
  const curve = flyer.fly();
  return curve || flyer.lastFloor === undefined ? curve : new Flyer(terrain, body, launch, gap, flyer.lastFloor).fly();
}

/** One try at a flight. */
class Flyer {
  /** How long it had drifted when it was last over a floor. */
  lastFloor: number | undefined;

  private readonly flight: { -readonly [Key in keyof Flight]: number };
  private readonly startY: number;
  private readonly height: number;
  private readonly hopTime: number;
  private time = 0;

  constructor(
    private readonly terrain: Terrain,
    body: Body,
    private readonly launch: Launch,
    private gap: Gap,
    private longestDrift: number,
  ) {
    const { gravity } = launch;
    const lift = launch.lift ? Math.sqrt(2 * gravity * body.jumpHeight) : 0;
    this.flight = { lift, gravity, topAt: Math.round((lift / gravity) * 1000), drift: 0, heldAt: 0, heldFor: 0 };
    this.startY = launch.from.position.y;
    // One that is too tall for where it stands stoops.
    this.height = Math.min(body.height, gap.ceiling - this.startY);
    this.hopTime = Math.round(clamp((LONGEST_HOP * 1000) / flatLength(launch.velocity), 1, LONGEST_HOP_TIME));
    if (gap.standable) this.lastFloor = 0;
  }

  fly(): Curve | undefined {
    const { flight } = this;
    const { start, from, lift } = this.launch;
    if (!lift && !this.runUp()) return undefined;

    do this.hop();
    while (this.time < this.landing());
    if (!this.gap.standable) return undefined;

    // A sweep moves the end clear of any edge that rounding to floats would take it over.
    const end = this.place(flight.drift, this.gap.floor);
    const to = { position: this.terrain.sweep(end, end).end, yaw: from.yaw };
    return { state: lift ? "jump" : "fall", start, duration: this.time, from, to, flight };
  }

  private place(drift: number, y: number): Vec3 {
    return atHeight(add(this.launch.from.position, scale(this.launch.velocity, drift / 1000)), y);
  }

  /** Whether it gets to where nothing is under its feet. */
  private runUp(): boolean {
    const speed = flatLength(this.launch.velocity);
    while (this.gap.floor > this.startY - LEVEL) {
      const tooFar = speed * (this.time / 1000) > LONGEST_RUN_UP || this.time > LONGEST_RUN_UP_TIME;
      if (tooFar || this.flight.drift === this.longestDrift || !this.moveOn(this.hopTime, this.startY)) return false;
      this.time = this.flight.topAt = this.flight.drift;
    }
    return true;
  }

  /** When it would come down on what is under it now. */
  private landing(): number {
    const { topAt, gravity } = this.flight;
    const abyss = this.terrain.bounds.min.y - 1;
    const drop = Math.max(0, this.startY + rise(this.flight, topAt) - Math.max(this.gap.floor, abyss));
    return topAt + Math.ceil(Math.sqrt((2 * drop) / gravity) * 1000 - 1e-6);
  }

  private hop(): void {
    const { flight, time } = this;
    const head = this.startY + rise(flight, Math.min(time + this.hopTime, flight.topAt)) + this.height;
    if (time < flight.topAt && head > this.gap.ceiling) flight.topAt = time;

    const span = clamp(this.landing() - time, 1, this.hopTime);
    const feet = Math.max(this.startY + rise(flight, time + span), this.gap.floor);
    if (flight.drift < this.longestDrift && !this.moveOn(span, feet)) this.hold(span);
    this.time += span;
  }

  /** The first thing in its way holds it until it has risen or sunk past. The second stops it. */
  private hold(span: number): void {
    const { flight } = this;
    if (flight.heldFor === 0) flight.heldAt = this.time;

    if (flight.heldAt + flight.heldFor === this.time) flight.heldFor += span;
    else this.longestDrift = flight.drift;
  }

  /** Drifts, unless something is in the way at that height. */
  private moveOn(span: number, feet: number): boolean {
    const drift = Math.min(this.flight.drift + span, this.longestDrift);
    const gap = this.terrain.gap(this.place(drift, feet));
    if (!gap || feet + this.height > gap.ceiling + LEVEL) return false;
    // Otherwise it could slip between two walls that meet at a corner.
    if (!this.terrain.sight(this.place(this.flight.drift, feet + LEVEL), this.place(drift, feet + LEVEL))) return false;

    this.flight.drift = drift;
    this.gap = gap;
    if (gap.standable) this.lastFloor = drift;
    return true;
  }
}
