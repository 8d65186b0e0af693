// A stay in one part of the dashboard. Only what is on the screen is asked for, and nothing from a hidden tab.
const RETRY_MS = 1000;

function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

export class Visit {
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  private readonly troubles = new Map<unknown, Error>();

  /** `report` is told after each round what is still failing, if anything. */
  constructor(private readonly report: (trouble: Error | undefined) => void) {}

  end(): void {
    this.controller.abort();
  }

  /** Runs `work` now and then every `period` ms, never twice at once, until the visit ends. */
  poll(period: number, work: () => Promise<void>): void {
    void (async () => {
      while (!this.signal.aborted) {
        const pause = sleep(period);
        if (!document.hidden && !(await this.attempt(work))) await sleep(RETRY_MS);
        await pause;
      }
    })();
  }

  private async attempt(work: () => Promise<void>): Promise<boolean> {
    try {
      await work();
      this.troubles.delete(work);
    } catch (error) {
      this.troubles.set(work, error instanceof Error ? error : new Error(String(error)));
    }
    if (!this.signal.aborted) this.report([...this.troubles.values()][0]);
    return !this.troubles.has(work);
  }
}
