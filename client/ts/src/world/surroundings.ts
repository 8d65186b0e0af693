// The scene's blockers as they stand, and the regions that the client is in.
import type { Journal } from "../events.js";
import type { Scene } from "../session/handshake.js";
import type { wire } from "../wire/messages.js";
import { rowOf } from "../wire/reading.js";
import type { EntityId } from "./entity.js";

export class Surroundings {
  /** By blocker. */
  readonly keepers: EntityId[] = [];
  regions = new Set<string>();

  constructor(
    private readonly scene: Scene,
    private readonly journal: Journal,
  ) {}

  leave(): void {
    for (const region of this.regions) this.journal.add("crossing", { region, entered: false });
    this.regions = new Set();
  }

  /** The first frame of a connection tells everything again, and only the differences are events. */
  apply(frame: wire.ServerFrame): void {
    const { terrain } = this.scene;
    for (const { blocker, closed, keeper } of frame.blockers) {
      rowOf(terrain.blockers, blocker);
      const switched = blocker in this.keepers && terrain.closed(blocker) !== closed;
      if (switched) this.journal.add("blocker", { blocker, closed });
      terrain.setClosed(blocker, closed);
      this.keepers[blocker] = Number(keeper);
    }

    const before = frame.self ? this.regions : undefined;
    if (before) this.regions = new Set();
    for (const { entered, ...crossing } of frame.own?.crossings ?? []) {
      const region = rowOf(this.scene.regions, crossing.region);
      if (entered) this.regions.add(region);
      else this.regions.delete(region);
      if (!before?.has(region)) this.journal.add("crossing", { region, entered });
    }
    for (const region of before ?? []) {
      if (!this.regions.has(region)) this.journal.add("crossing", { region, entered: false });
    }
  }
}
