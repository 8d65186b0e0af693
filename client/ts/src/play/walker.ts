// Walks the client's body at once, in a way that the shard's checks accept.
//
// It only ever steps to a place that a straight line from its last report reaches, and where such a line would cut a
// wall's corner it reports the place before. A vehicle's every stride is first put to the shard's own check. Once a
// jump or a dash begins, the walker stands at its end and waits for its time.
import {
  ahead, asFloats, atHeight, between, clamp, flatDistance, flatLength, ORIGIN, type Pose, scale, type Vec3, wrapped,
  yawToward,
} from "../geometry.js";
import { barred, slide } from "../map/sweep.js";
import type { Terrain } from "../map/terrain.js";
import { layJump } from "../motion/flight.js";
import { strain } from "../motion/momentum.js";
import { type Archetype, onLegs, steered } from "../rules/catalog.js";
import type { Outbox } from "../session/outbox.js";
import { type Curve, endOf, type Entity } from "../world/entity.js";
import { Helm, PACE } from "./helm.js";
import { type Control, Track } from "./track.js";

/** After a longer pause, such as a hidden tab's, the rest of the time is not walked: the report would be stale. */
const LONGEST_STEP = 250;
/** A vehicle is steered at least this often, however seldom the game updates. */
const LONGEST_STRIDE = 20;
/** It does not turn round for a point that only rounding keeps it from. */
const NEAR_ENOUGH = 0.005;
/** The part of the shard's allowance that it will use, since the shard's momentum is not quite its own. */
const MOST_STRAIN = 0.5;

export interface Footing {
  readonly terrain: Terrain;
  readonly self: Entity;
  readonly gravity: () => number;
}

export class Walker {
  readonly track: Track;

  private readonly helm = new Helm();
  private route: Vec3[] = [];
  private overLedges = false;
  private turningTo: number | undefined;
  /** It has had to stop on this leg, and has reported no step since. */
  private balked = false;
  /** Its latest curve, and one that a cast has announced and is yet to begin. */
  private begun: Curve | undefined;
  private announced: Curve | undefined;

  constructor(
    private readonly footing: Footing,
    private readonly outbox: Outbox,
    pose: Pose,
  ) {
    this.track = new Track(footing.terrain, outbox, pose);
  }

  get body(): Entity | undefined {
    return this.track.control.body;
  }

  /** The body's archetype, if that is the client's own and no vehicle. */
  get legs(): Archetype | undefined {
    const { self } = this.footing;
    return this.body === self && onLegs(self.archetype) ? self.archetype : undefined;
  }

  get walking(): boolean {
    return this.route.length > 0;
  }

  get planned(): boolean {
    return this.announced !== undefined;
  }

  /** The curve of its own that is not over by then. */
  curve(time: number): Curve | undefined {
    return this.begun && time < endOf(this.begun) ? this.begun : undefined;
  }

  /** Returns whether a new epoch began. */
  obey(control: Control, pose: Pose, now: number): boolean {
    const fresh = control.epoch !== this.track.control.epoch;
    // What was walked at the old speed is reported under the old serial.
    if (fresh) this.carry(pose, now);
    else this.flush();

    this.track.control = control;
    return fresh;
  }

  /** Takes the place to which the shard or another has brought it. */
  carry(pose: Pose, now: number): void {
    this.begun = this.announced = this.turningTo = undefined;
    this.route = [];
    this.track.place(pose, now);
  }

  /** Stands where it is, with nothing to walk until the next control. */
  freeze(now: number): void {
    this.carry(this.track.pose, now);
    this.track.control = { epoch: -1, body: undefined, speed: 0, speedSerial: 0 };
  }

  /** Begins an announced curve if it is due. It must be called whenever the clock moves. */
  keepTime(now: number): void {
    if (!this.announced || now < this.announced.start) return;

    this.begun = this.announced;
    this.announced = undefined;
    this.track.place(this.begun.to, endOf(this.begun));
  }

  /** Follows a curve from its start. A report before then gives it up. */
  lead(curve: Curve, now: number): void {
    this.announced = curve;
    this.keepTime(now);
  }

  advance(now: number): void {
    const { track } = this;
    if (now <= track.at) return;
    if (this.turningTo !== undefined) return this.pivot(this.turningTo, now);
    if (!this.walking) return;

    track.at = Math.max(track.at, now - LONGEST_STEP);
    for (let [next] = this.route; next && track.control.speed > 0 && track.at < now; [next] = this.route) {
      const goal = atHeight(next, track.pose.position.y);
      if (steered(track.handling)) this.drive(goal, now);
      else this.step(goal, now);
    }
    track.at = Math.max(track.at, now);

    if (this.route.length === 0) this.stop();
    else if (track.due(now) && track.hasNews) this.report(false);
  }

  walk(route: readonly Vec3[], overLedges: boolean, now: number): void {
    const points = route.filter((point) => Number.isFinite(flatLength(point)));
    if (!this.body || points.length === 0) return this.stop();

    if (!this.walking) {
      this.track.at = Math.max(this.track.at, now);
      this.helm.speed = 0;
    }
    if (this.planned) this.report(true);

    this.route = points;
    this.overLedges = overLedges;
    this.turningTo = undefined;
    this.balked = false;
    this.helm.endLeg();
  }

  /** With no velocity, the way that it is walking. Returns whether it left the ground. */
  jump(velocity: Vec3 | undefined, now: number): boolean {
    this.advance(now);
    if (!this.legs || this.curve(now)) return false;

    const { control, pose } = this.track;
    const most = control.speed * PACE;
    const [next] = this.route;
    const way = velocity ?? (next ? ahead(most, yawToward(pose.position, next)) : ORIGIN);
    const speed = flatLength(way);
    if (!Number.isFinite(speed)) return false;

    this.flush();
    return this.leap(speed > most ? scale(way, most / speed) : way, true, now);
  }

  /** Stops, and reports that it faces that way. With a turn rate, that takes time. */
  turn(yaw: number, now: number): void {
    if (this.curve(now)) return;

    this.stop();
    if (!this.body) return;

    this.track.at = Math.max(this.track.at, now);
    if (this.track.handling.turnRate === undefined) {
      this.face(yaw);
      this.report(true);
    } else {
      this.turningTo = yaw;
    }
  }

  /** The shard turns a caster in the same way, so this needs no report. */
  face(yaw: number): void {
    if (this.track.handling.turnRate === undefined) this.track.pose = { ...this.track.pose, yaw };
  }

  stop(): void {
    this.route = [];
    this.turningTo = undefined;
    if (this.track.reportedMoving || this.track.hasNews) this.report(true);
    this.track.settle();
  }

  /** Tells the shard of any walking that it has not heard of. */
  flush(): void {
    if (this.track.hasNews) this.report(false);
    this.track.settle();
  }

  private report(stop: boolean): void {
    this.announced = undefined;
    if (this.track.report(stop)) this.balked = false;
    this.helm.speed = Math.min(this.helm.speed, this.track.momentum.speed);
  }

  /** Walks until `now` or the goal, or reports a corner, or gives up the route. */
  private step(goal: Vec3, now: number): void {
    const { track } = this;
    const from = track.pose.position;
    const distance = flatDistance(from, goal);
    if (distance === 0) return this.nextLeg();

    const pace = (track.control.speed * PACE) / 1000;
    const metres = Math.min(distance, (now - track.at) * pace);
    const arrives = metres === distance;
    const aim = arrives ? goal : between(from, goal, metres / distance);
    if (this.overLedges && this.stepOff(aim, goal, now)) return;

    const refused = (place: Vec3): boolean => track.asReported(place).stop !== "none";
    let to = slide(track.map, from, aim);
    if (refused(to)) {
      if (track.hasNews) return this.report(false);

      to = track.map.sweep(from, aim).end;
      if (refused(to)) return this.giveUp();
    }
    if (!arrives && flatDistance(from, to) < metres / 100) return this.giveUp();

    track.pose = { position: to, yaw: yawToward(from, goal) };
    track.at = arrives ? Math.min(now, track.at + metres / pace) : now;
    if (arrives) this.nextLeg();
  }

  /** The same for a vehicle that must be steered, by one short stride. */
  private drive(goal: Vec3, now: number): void {
    const { track, helm } = this;
    if (flatDistance(track.pose.position, goal) < NEAR_ENOUGH) return this.nextLeg();

    const leg = { from: track.pose, goal, handling: track.handling, topSpeed: track.control.speed };
    const { to, time, speed, arrives } = helm.plan(track.map, leg, Math.min(LONGEST_STRIDE, Math.ceil(now - track.at)));
    const { end, stop } = track.asReported(to.position);

    if (stop !== "none" || strain(track.momentumAt({ ...to, position: end }, track.at + time), end) > MOST_STRAIN) {
      if (track.hasNews) return this.report(false);
      if (this.balked) return this.giveUp();

      this.balked = true;
      track.settle();
      return helm.brake();
    }

    helm.speed = speed;
    track.pose = { ...to, position: atHeight(to.position, end.y) };
    track.at += time;
    if (arrives) this.nextLeg();
  }

  private pivot(yaw: number, now: number): void {
    const { track } = this;
    const seconds = Math.min(now - track.at, LONGEST_STEP) / 1000;
    const most = (track.handling.turnRate ?? Infinity) * PACE * seconds;
    const left = wrapped(yaw - track.pose.yaw);
    track.pose = { ...track.pose, yaw: wrapped(track.pose.yaw + clamp(left, -most, most)) };
    track.at = now;

    if (Math.abs(left) <= most) this.turningTo = undefined;
    if (this.turningTo === undefined || track.due(now)) this.report(true);
  }

  private nextLeg(): void {
    this.route.shift();
    this.helm.endLeg();
    this.balked = false;
  }

  private giveUp(): void {
    this.route = [];
  }

  /** If a ledge lies before `aim`, walks up to it and over, and returns true. */
  private stepOff(aim: Vec3, goal: Vec3, now: number): boolean {
    const { track } = this;
    const from = track.pose.position;
    const sweep = track.map.sweep(from, aim);
    const brink = { position: sweep.end, yaw: yawToward(from, goal) };
    const fallAt = (pace: number): Curve | undefined => this.lay(brink, ahead(pace, brink.yaw), false, now);

    const speed = track.control.speed * PACE;
    const fall = barred(sweep) && fallAt(speed);
    if (!fall) return false;

    // It would rather land short of its goal than have to turn back.
    const gentle = (speed * flatDistance(sweep.end, goal)) / flatDistance(sweep.end, fall.to.position);
    const pace = gentle < speed && fallAt(gentle) ? gentle : speed;

    if (track.asReported(sweep.end).stop !== "none" && track.hasNews) this.report(false);
    track.pose = brink;
    track.at = Math.min(now, track.at + (flatDistance(from, sweep.end) / speed) * 1000);
    this.flush();
    if (!this.leap(ahead(pace, brink.yaw), false, Math.ceil(track.at))) this.giveUp();
    return true;
  }

  private lay(from: Pose, velocity: Vec3, lift: boolean, start: number): Curve | undefined {
    const { terrain, gravity } = this.footing;
    const launch = { start, from, velocity: asFloats(velocity), lift, gravity: gravity() };
    return this.legs && layJump(terrain, this.legs, launch);
  }

  /** From the place last reported. */
  private leap(velocity: Vec3, lift: boolean, stamp: number): boolean {
    const { pose, control } = this.track;
    const flight = this.lay(pose, velocity, lift, stamp);
    if (!flight) return false;

    const { x, z } = velocity;
    const { epoch, speedSerial } = control;
    const jump = { stamp: BigInt(stamp), x, z, yaw: pose.yaw, lift, epoch, speedSerial, end: curveEnd(flight) };
    this.outbox.add({ case: "jump", value: jump });
    this.lead(flight, stamp);
    return true;
  }
}

export function curveEnd(curve: Curve): { place: Vec3; time: bigint } {
  return { place: curve.to.position, time: BigInt(endOf(curve)) };
}
