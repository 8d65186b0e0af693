// Keeps one scene coming from the shard, a snapshot at a time. After any failure it starts again from the list of
// scenes, since the shard that comes back may run another game.
import type { SceneList, SceneMap, Snapshot } from "./messages";
import { getMap, getScenes, getSnapshot } from "./requests";

const POLL_MS = 100;
const RETRY_MS = 1000;
const RELIST_MS = 3000;

export interface Listener {
  scenes(list: SceneList, shown: string): void;
  /** Starts a new run of snapshots, whose times never go back. */
  map(map: SceneMap): void;
  snapshot(snapshot: Snapshot): void;
  trouble(message: string): void;
}

function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

export class Feed {
  private watched = 0;
  /** Counts calls of open(), so that a late answer about the scene before is dropped. */
  private visit = 0;

  constructor(private readonly listener: Listener) {}

  /** Shows `scene`, or the game's first if it has none of that name. */
  open(scene: string): void {
    this.watched = 0;
    void this.run(scene, ++this.visit);
  }

  watch(id: number): void {
    this.watched = id;
  }

  private async run(wanted: string, visit: number): Promise<void> {
    const current = (): boolean => visit === this.visit;
    while (current()) {
      try {
        await this.connect(wanted, current);
      } catch (error) {
        if (current()) this.listener.trouble(error instanceof Error ? error.message : String(error));
        await sleep(RETRY_MS);
      }
    }
  }

  private async connect(wanted: string, current: () => boolean): Promise<void> {
    const list = await getScenes();
    if (!current()) return;

    const scene = list.scenes.find(({ key }) => key === wanted) ?? list.scenes[0];
    if (!scene) throw new Error("The shard has no scenes.");
    this.listener.scenes(list, scene.key);

    const map = await getMap(scene.key);
    if (!current()) return;

    this.listener.map(map);
    await this.poll(scene.key, current);
  }

  /** Returns when the scene is left, or when its clock goes back because the shard has restarted. */
  private async poll(scene: string, current: () => boolean): Promise<void> {
    let after = 0;
    let listed = performance.now();

    while (current()) {
      const pause = sleep(POLL_MS);
      if (!document.hidden) {
        const asked = this.watched;
        const snapshot = await getSnapshot(scene, asked, after);
        if (!current() || snapshot.time < after) return;

        // Stay with the shard's pick, unless the viewer has made one meanwhile.
        if (this.watched === asked) this.watched = snapshot.watch?.id ?? 0;
        after = snapshot.time;
        this.listener.snapshot(snapshot);

        if (performance.now() - listed > RELIST_MS) {
          const list = await getScenes();
          if (current()) this.listener.scenes(list, scene);
          listed = performance.now();
        }
      }
      await pause;
    }
  }
}
