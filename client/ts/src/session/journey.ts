// Follows a character that is in another scene or on another shard: where to connect, when, and with what ticket.
// Every journey ends, since its hops, its tries and the silence on each are all bounded.
import type { wire } from "../wire/messages.js";
import { Backoff } from "./backoff.js";
import type { Clock } from "./clock.js";

const MOST_HOPS = 8;
/** The least that a shard keeps a traveller for. */
const TICKET_LIFE = 30_000;
const SILENCE_WITH_TICKET = 10_000;
/** A login gets one try, since its credential may be good for one. It may also wait for the store. */
const SILENCE_WITHOUT_TICKET = 30_000;

/** The shard that a client has been sent on to. Either may be empty. */
export interface Destination {
  /** As `host:port`, for TCP. */
  readonly address: string;
  /** A ws:// or wss:// URL. */
  readonly url: string;
}

export class Journey {
  destination: Destination | undefined;
  /** With none, the login is made again as it was. */
  ticket: Uint8Array | undefined;

  /** It is `leaving` until the connection that sent it on has ended. */
  private stage: "none" | "leaving" | "waiting" | "dialed" = "none";
  private readonly backoff: Backoff;
  private hops = 0;
  private setOutAt = 0;
  private dialed = 0;
  private heard = 0;

  constructor(private readonly clock: Clock) {
    this.backoff = new Backoff(clock);
  }

  get underWay(): boolean {
    return this.stage !== "none";
  }

  /** Whether it has no connection to where it is going. */
  get between(): boolean {
    return this.stage === "leaving" || this.stage === "waiting";
  }

  get linkDead(): boolean {
    if (this.stage !== "dialed") return this.stage === "leaving";
    return this.clock.local - this.heard >= (this.ticket ? SILENCE_WITH_TICKET : SILENCE_WITHOUT_TICKET);
  }

  /** A shard has sent the client on. Returns false if that has happened too often with no join between. */
  setOut({ address, url, ticket }: wire.Onward): boolean {
    if (++this.hops > MOST_HOPS) return false;

    // A transport may use the frame's memory again.
    this.ticket = ticket.length > 0 ? Uint8Array.from(ticket) : undefined;
    // Two shards may each name the other for a moment, while a character passes between them.
    if (this.hops === 1 || this.ticket) this.backoff.reset();
    else this.backoff.pause();

    if (address || url) this.destination = { address, url };
    this.setOutAt = this.clock.local;
    this.stage = "leaving";
    return true;
  }

  arrive(): void {
    this.stage = "none";
    this.ticket = undefined;
    this.hops = 0;
  }

  heardFrame(): void {
    this.heard = this.clock.local;
  }

  /** Returns whether there is another try to come. */
  drop(): boolean {
    const tried = this.stage === "dialed";
    this.stage = "waiting";
    if (!tried) return true;

    this.backoff.pause();
    return this.ticket !== undefined && this.dialed - this.setOutAt < TICKET_LIFE;
  }

  redial(): boolean {
    if (this.stage !== "waiting" || !this.backoff.due) return false;

    this.stage = "dialed";
    this.dialed = this.heard = this.clock.local;
    return true;
  }
}
