// A speed cheat of the usual kind: the client is honest, but its clock runs fast.

const FAST = 2;

export class CheatClock {
  private rate = 1;
  private real = 0;
  private shown = 0;

  readonly read = (): number => {
    const real = performance.now();
    this.shown += (real - this.real) * this.rate;
    this.real = real;
    return this.shown;
  };

  cheat(on: boolean): void {
    this.read();
    this.rate = on ? FAST : 1;
  }
}
