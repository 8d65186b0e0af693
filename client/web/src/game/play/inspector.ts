// The server's own view of the player. The protocol never tells a client this, so only `fray demo` answers.
const EVERY_MS = 100;
const RETRY_MS = 2000;
const PATIENCE_MS = 5000;

export interface Inspection {
  x: number;
  y: number;
  z: number;
  yaw: number;
  cell: number;
  cap: number;
  tier_edges: number[];
  /** Toward -x and -z, of the middle cell of the nine. */
  corner: [x: number, z: number];
  view: [id: number, tier: number][];
  /** Those near the player that it is not told of. */
  unseen: [x: number, z: number][];
  cast_error: number;
  move_error: number;
  window: number;
  suspicion: number;
}

export class Inspector {
  latest: Inspection | undefined;
  /** The page's shard does not offer it, or does not have the character. */
  refused = false;
  private due = 0;

  constructor(private readonly character: string) {}

  /** Call it each frame while the answers are wanted. */
  poll(): void {
    if (this.refused || performance.now() < this.due) return;

    this.due = Infinity;
    this.ask().then(
      () => (this.due = performance.now() + EVERY_MS),
      () => {
        this.latest = undefined;
        this.due = performance.now() + RETRY_MS;
      },
    );
  }

  private async ask(): Promise<void> {
    const query = new URLSearchParams({ character: this.character });
    const response = await fetch(`inspect?${query.toString()}`, { signal: AbortSignal.timeout(PATIENCE_MS) });
    this.refused = [403, 404, 409].includes(response.status);
    this.latest = response.ok ? ((await response.json()) as Inspection) : undefined;
  }
}
