// A lower bound on the scene's clock: the highest time received, plus the local time since, less 200 ppm for drift.
// No half round trip is added. An estimate that could run ahead would get an honest player blamed.

/** A longer gap between two readings may be a sleep, which a machine times coarsely. It counts for nothing. */
const LONGEST_GAP = 2000;

export class Clock {
  /** It never goes back within a scene. */
  now = 0;
  /** The time of the latest frame. */
  heard = 0;
  /** The latest reading of the local clock, in whole milliseconds. */
  local = -Infinity;

  private anchor = -Infinity;
  private sinceAnchor = 0;

  advance(reading: number): void {
    const gap = Math.floor(reading) - this.local;
    if (!(gap > 0)) return;

    this.local = Math.floor(reading);
    if (gap <= LONGEST_GAP) this.sinceAnchor += gap;
    this.now = Math.max(this.now, this.estimate());
  }

  /** The local clock must have been read since the frame arrived. */
  hear(time: number): void {
    this.heard = Math.max(this.heard, time);
    if (time > this.estimate()) this.restart();
    this.now = Math.max(this.now, this.estimate());
  }

  /** Counts from the latest frame. If the estimate had run ahead, `now` stands still until the scene has caught up. */
  restart(): void {
    this.anchor = this.heard;
    this.sinceAnchor = 0;
  }

  /** For another scene, which has a time of its own. */
  forget(): void {
    this.now = this.heard = this.sinceAnchor = 0;
    this.anchor = -Infinity;
  }

  private estimate(): number {
    // Two readings in whole milliseconds can be almost one further apart than the moments that they were taken at.
    const elapsed = Math.max(0, this.sinceAnchor - 1);
    return this.anchor + elapsed - Math.ceil(elapsed / 5000);
  }
}
