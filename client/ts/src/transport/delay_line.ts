// One direction of a simulated link. As on TCP, nothing is lost or overtaken: what follows a late frame waits for it.

export interface Lag {
  /** Half of it each way. */
  readonly rtt: number;
  /** Each frame takes up to this much longer, each way. */
  readonly jitter: number;
}

export class DelayLine {
  private readonly waiting: { due: number; deliver: () => void }[] = [];
  private timer: ReturnType<typeof setTimeout> | undefined;

  /** With no lag, and nothing ahead of it, it is delivered at once. */
  put({ rtt, jitter }: Lag, deliver: () => void): void {
    this.waiting.push({ due: performance.now() + rtt / 2 + jitter * Math.random(), deliver });
    this.release();
  }

  clear(): void {
    this.waiting.length = 0;
    clearTimeout(this.timer);
  }

  private release(): void {
    for (let next = this.waiting[0]; next; next = this.waiting[0]) {
      const wait = next.due - performance.now();
      if (wait > 0) {
        clearTimeout(this.timer);
        this.timer = setTimeout(() => this.release(), wait);
        return;
      }
      this.waiting.shift();
      next.deliver();
    }
  }
}
