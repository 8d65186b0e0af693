// Smooths another's walk between its movement records, at whatever rate its tier sends them.
//
// It runs from where it is shown to the newest record, in the time that the next is expected to take and a little more.
// So it trails by about one period, never guesses ahead, and stays within what the shard rewinds a target by.
import { between, clamp, flatDistance, type Pose, wrapped } from "../geometry.js";

/** A record may come this late before the walk is seen to pause. */
const SLACK = 50;
const SHORTEST = 100;
const LONGEST = 1000;
/** A record this much further off than a walk explains is a teleport. */
const LEAP = 2;

export class Glide {
  /** The time between its last two records in one walk. */
  period: number | undefined;

  private from: Pose;
  private began = 0;
  private duration = 0;

  /** `speed` is 0 while it stands. `time` is on the scene's clock, and every `local` on the client's. */
  constructor(
    public to: Pose,
    private time: number,
    private speed: number,
  ) {
    this.from = to;
  }

  at(local: number): Pose {
    if (local >= this.began + this.duration || this.from === this.to) return this.to;

    const { from, to } = this;
    const part = (local - this.began) / this.duration;
    const yaw = wrapped(from.yaw + wrapped(to.yaw - from.yaw) * part);
    return { position: between(from.position, to.position, part), yaw };
  }

  follow(to: Pose, speed: number, time: number, local: number): void {
    const gap = time - this.time;
    const pace = Math.max(speed, this.speed) / 1000;
    const walksOn = speed > 0 && this.speed > 0 && gap <= LONGEST;
    const leaps = flatDistance(this.to.position, to.position) > LEAP + pace * Math.min(gap, 2 * LONGEST);
    if (walksOn) this.period = gap;

    this.from = leaps ? to : this.at(local);
    const walk = pace > 0 ? flatDistance(this.from.position, to.position) / pace : 0;
    const expected = walksOn ? gap : Math.max(walk, this.period ?? 0);
    this.duration = clamp(speed > 0 ? expected + SLACK : walk, SHORTEST, LONGEST);
    this.began = local;
    this.to = to;
    this.time = time;
    this.speed = speed;
  }

  /** For one that a curve or a seat has carried. */
  finish(): void {
    this.from = this.to;
  }
}
