// Where the client's body is, and what the shard has been told of that.
//
// The shard takes each report as a straight line between ends that are floats, and allows nothing for their rounding.
// So a report is rounded toward the one before, and the body goes on from what was reported.
import { clamp, flatDistance, type Pose, type Vec3 } from "../geometry.js";
import { Footprint } from "../map/footprint.js";
import type { Sweep, Walkable } from "../map/sweep.js";
import { AT_REST, type Momentum, momentumAfter } from "../motion/momentum.js";
import { type Handling, steered } from "../rules/catalog.js";
import type { Outbox } from "../session/outbox.js";
import type { Entity } from "../world/entity.js";

const REPORT_EVERY = 100;
/** A report goes this much early rather than wait a whole update more. */
const REPORT_SLACK = 25;

const ON_FOOT: Handling = { footprint: 0, acceleration: undefined, turnRate: undefined };

/** What the shard lets the client walk. */
export interface Control {
  readonly epoch: number;
  readonly body: Entity | undefined;
  readonly speed: number;
  readonly speedSerial: number;
}

export class Track {
  control: Control = { epoch: -1, body: undefined, speed: 0, speedSerial: 0 };
  /** When it was at `pose`. It may be between two milliseconds. */
  at = 0;

  reported: Pose;
  momentum = AT_REST;
  reportedMoving = false;
  private reportedAt = 0;
  private nextReport = 0;

  constructor(
    private readonly terrain: Walkable,
    private readonly outbox: Outbox,
    public pose: Pose,
  ) {
    this.reported = pose;
  }

  get handling(): Handling {
    return this.control.body?.archetype.handling ?? ON_FOOT;
  }

  get map(): Walkable {
    return new Footprint(this.terrain, this.handling.footprint);
  }

  get hasNews(): boolean {
    return this.hasStepped || (this.handling.turnRate !== undefined && this.pose.yaw !== this.reported.yaw);
  }

  /** Whether a report now would be a step, and one that its stamp covers. */
  private get hasStepped(): boolean {
    const distance = flatDistance(this.reported.position, this.asReported(this.pose.position).end);
    return distance > 0 && distance <= (this.control.speed * (this.at - this.reportedAt)) / 1000;
  }

  due(now: number): boolean {
    return now + REPORT_SLACK >= this.nextReport;
  }

  /** Stands where the shard has it, or will have it, from that time on. */
  place(pose: Pose, time: number): void {
    this.pose = this.reported = pose;
    this.at = this.reportedAt = time;
    this.momentum = AT_REST;
    this.reportedMoving = false;
  }

  /** Gives up whatever of the walk has not been reported. */
  settle(): void {
    this.pose = { position: this.reported.position, yaw: this.pose.yaw };
  }

  /** What the shard would make of a report of `place`. */
  asReported(place: Vec3): Sweep {
    const last = this.reported.position;
    const sent = { x: roundToward(last.x, place.x), y: place.y, z: roundToward(last.z, place.z) };
    const stays = sent.x === Math.fround(last.x) && sent.z === Math.fround(last.z);
    return stays ? { end: last, stop: "none" } : this.map.sweep(last, sent);
  }

  momentumAt(to: Pose, time: number): Momentum {
    const report = { from: this.reported, to, seconds: (time - this.reportedAt) / 1000, topSpeed: this.control.speed };
    return momentumAfter(this.momentum, this.handling, report);
  }

  /** Returns whether it was a step. */
  report(stop: boolean): boolean {
    const stepped = this.hasStepped;
    const { yaw } = this.pose;
    const position = stepped ? this.asReported(this.pose.position).end : this.reported.position;
    if (steered(this.handling)) this.momentum = this.momentumAt({ position, yaw }, this.at);
    if (stop) this.momentum = { ...this.momentum, speed: 0 };

    const stamp = Math.ceil(this.at);
    const { epoch, speedSerial } = this.control;
    this.outbox.add({ case: "move", value: { stamp: BigInt(stamp), ...position, yaw, stop, epoch, speedSerial } });

    this.pose = this.reported = { position, yaw };
    this.at = this.reportedAt = stamp;
    this.reportedMoving = !stop;
    const next = this.nextReport + REPORT_EVERY;
    this.nextReport = clamp(next, stamp + REPORT_EVERY / 2, stamp + REPORT_EVERY + REPORT_SLACK);
    return stepped;
  }
}

const float = new DataView(new ArrayBuffer(4));

/** A float beside `value`, which is no further from `start` if there is such a one. */
function roundToward(start: number, value: number): number {
  const nearest = Math.fround(value);
  if (Math.abs(nearest - start) <= Math.abs(value - start) || nearest === 0) return nearest;

  // The bits of a float count up from zero, on either side.
  float.setFloat32(0, nearest);
  float.setUint32(0, float.getUint32(0) + Math.sign(start - nearest) * Math.sign(nearest));
  const other = float.getFloat32(0);
  return Math.abs(other - start) < Math.abs(nearest - start) ? other : nearest;
}
