// Times the tries at a connection: each pause is twice the last, up to a limit.
import type { Clock } from "./clock.js";

const FIRST_PAUSE = 250;
const LONGEST_PAUSE = 2000;

export class Backoff {
  private nextTry = 0;
  private nextPause = FIRST_PAUSE;

  constructor(private readonly clock: Clock) {}

  get due(): boolean {
    return this.clock.local >= this.nextTry;
  }

  /** The next try is due at once. */
  reset(): void {
    this.nextTry = this.clock.local;
    this.nextPause = FIRST_PAUSE;
  }

  pause(): void {
    // Clients that lost one shard together come back apart.
    this.nextTry = this.clock.local + this.nextPause * (1 - Math.random() / 2);
    this.nextPause = Math.min(2 * this.nextPause, LONGEST_PAUSE);
  }
}
