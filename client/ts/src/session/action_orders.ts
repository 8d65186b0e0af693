// Fetches the data of animation actions during play, a few at a time.
import type { ActionEntry } from "../rules/animations.js";
import type { Clip } from "../rules/clip.js";
import { decodeAction } from "../wire/decode_animations.js";
import type { wire } from "../wire/messages.js";
import type { Clock } from "./clock.js";
import { type AssetCache, cached, Download, unasked } from "./handshake.js";
import type { Outbox } from "./outbox.js";

const MOST_UNANSWERED = 16;
const RETRY = 1000;

/** What has come of asking for an action. */
export interface FetchedAction {
  /** None until it has arrived. */
  readonly directions?: readonly Clip[];
  /** Why the last try failed, if it did. */
  readonly failure?: string;
}

export class ActionOrders {
  /** Each may be asked for again from `retryAt`. */
  private readonly orders = new Map<bigint, { result: FetchedAction; retryAt: number }>();
  private readonly queue: ActionEntry[] = [];
  private readonly sent = new Map<bigint, { entry: ActionEntry; download: Download }>();

  constructor(
    private readonly cache: AssetCache,
    private readonly outbox: Outbox,
    private readonly clock: Clock,
  ) {}

  get(entry: ActionEntry): FetchedAction {
    const order = this.orders.get(entry.hash);
    if (order && this.clock.local < order.retryAt) return order.result;

    const bytes = cached(this.cache, entry.hash);
    const result = bytes ? { directions: decodeAction(bytes) } : (order?.result ?? {});
    this.orders.set(entry.hash, { result, retryAt: Infinity });
    if (!bytes) this.queue.push(entry);
    return result;
  }

  sendQueued(): void {
    for (const entry of this.queue.splice(0, MOST_UNANSWERED - this.sent.size)) {
      this.sent.set(entry.hash, { entry, download: new Download(entry.hash, entry.size) });
      this.outbox.say({ actions: [entry.hash] });
    }
  }

  read(chunk: wire.ActionChunk): void {
    const { hash, failure } = chunk;
    const download = this.sent.get(hash)?.download;
    if (!download) throw unasked();

    if (failure !== "") {
      this.orders.set(hash, { result: { failure }, retryAt: this.clock.local + RETRY });
    } else {
      const bytes = download.add(chunk);
      if (!bytes) return;

      this.orders.set(hash, { result: { directions: decodeAction(bytes) }, retryAt: Infinity });
      this.cache.set(hash, bytes);
    }
    this.sent.delete(hash);
  }

  /** For another scene, whose shard may have other animations. */
  forget(): void {
    for (const [hash, { result }] of this.orders) if (!result.directions) this.orders.delete(hash);
    this.queue.length = 0;
    this.sent.clear();
  }

  /** A session that resumes has lost what it was waiting for. */
  askAgain(): void {
    this.queue.unshift(...[...this.sent.values()].map(({ entry }) => entry));
    this.sent.clear();
  }
}
