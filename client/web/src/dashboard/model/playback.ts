// Plays snapshots back a little late, so that there is nearly always one on each side of the instant shown.
// That instant never goes back, and never passes the newest snapshot: nothing is guessed.
import type { Hit, Snapshot, Strike } from "../shard/messages";
import { clamp, mix } from "../../draw/geometry";
import { type Keyframe, keyframe, type Moment, momentBetween } from "./moment";

/** How long a hit or a strike is kept once it has been reached. */
export const EVENT_MS = 1100;
const LONGEST_LAG_MS = 2000;

export class Playback {
  hits: Hit[] = [];
  strikes: Strike[] = [];
  private readonly frames: Keyframe[] = [];
  private time = -Infinity;
  /** The usual time between snapshots, which is longer on a slow link. */
  private gap = 100;

  add(snapshot: Snapshot): void {
    const last = this.frames.at(-1)?.snapshot;
    if (last?.time === snapshot.time) this.frames.pop();
    else if (last) this.gap = mix(this.gap, Math.min(snapshot.time - last.time, LONGEST_LAG_MS / 2), 0.1);
    this.frames.push(keyframe(snapshot));

    if (snapshot.time - this.time > LONGEST_LAG_MS) this.seek(snapshot.time);

    const fresh = (event: Hit | Strike): boolean => event.time > this.time - EVENT_MS;
    this.hits = this.hits.concat(snapshot.hits).filter(fresh);
    this.strikes = this.strikes.concat(snapshot.strikes).filter(fresh);
  }

  /** Moves on by `elapsed` milliseconds of the viewer's time. Null until there is a snapshot. */
  advance(elapsed: number): Moment | null {
    const newest = this.frames.at(-1)?.snapshot.time;
    if (newest === undefined) return null;

    // Running slightly fast or slow holds the lag steady with no visible jump.
    const excess = newest - this.time - 1.5 * this.gap;
    const rate = clamp(1 + excess / 1000, 0.5, 2);
    this.seek(Math.min(this.time + elapsed * rate, newest));

    const [from, to] = this.frames;
    return from ? momentBetween(from, to ?? from, this.time) : null;
  }

  private seek(time: number): void {
    this.time = time;
    while ((this.frames[1]?.snapshot.time ?? Infinity) <= time) this.frames.shift();
  }
}
