// A session's hold on the shard: it notices a dead link, keeps a quiet one alive, and times the tries to resume.
import { wire } from "../wire/messages.js";
import { Backoff } from "./backoff.js";
import type { Clock } from "./clock.js";
import { encode } from "./outbox.js";

/** A shard sends the time every second, however little happens. */
const SILENCE = 5000;
const KEEP_ALIVE = 10_000;
const VERDICTS_PER_REPORT = 32;

export const GREETING = { versions: [1], codecs: [wire.Codec.PACKED_16] };

export class Lifeline {
  private session: wire.Session | undefined;
  private attempt = 0;
  private verdicts = 0;
  private verdictsTold = 0;
  private heard = 0;
  private spoke = 0;

  /** When the session lost its connection, and when the try that is under way began. */
  private dropped: number | undefined;
  private dialed: number | undefined;
  private readonly backoff: Backoff;

  private greeting = false;
  private loggingOut = false;

  constructor(
    private readonly login: { character: string; animations?: bigint },
    private readonly clock: Clock,
  ) {
    this.backoff = new Backoff(clock);
  }

  get resuming(): boolean {
    return this.dropped !== undefined;
  }

  /** Whether there is a connection, as far as it knows. */
  get linked(): boolean {
    return this.dropped === undefined || this.dialed !== undefined;
  }

  get silent(): boolean {
    return this.session !== undefined && this.linked && this.clock.local - this.heard >= SILENCE;
  }

  /** The first frame of a connection has come. */
  begin(session: wire.Session): void {
    this.session = session;
    this.dropped = this.dialed = undefined;
    this.spoke = this.clock.local;
  }

  heardFrame(): void {
    this.heard = this.clock.local;
  }

  heardVerdict(): void {
    this.verdicts++;
  }

  /** Returns whether it is worth trying to resume, or trying again. */
  drop(): boolean {
    const { dropped, dialed } = this;
    const grace = Number(this.session?.grace ?? 0);
    this.greeting = this.loggingOut = false;
    if (dropped === undefined) {
      this.dropped = this.clock.local;
      this.backoff.reset();
      return grace > 0;
    }
    if (dialed === undefined) return true;

    this.backoff.pause();
    this.dialed = undefined;

    // The shard may have noticed later than the client did, so the last try is one that began after the grace.
    return dialed - dropped < grace;
  }

  redial(): boolean {
    if (this.linked || !this.backoff.due) return false;

    this.dialed = this.heard = this.clock.local;
    this.greeting = true;
    return true;
  }

  /** Ends the next frame that has nothing else to say. */
  logOut(): void {
    this.loggingOut = true;
  }

  /** The parts of a frame, with whatever the session has to add. Both may be empty. */
  complete(parts: Uint8Array[]): Uint8Array[] {
    const verdictsHeard = BigInt(this.verdicts);
    if (this.greeting && this.session) {
      this.greeting = false;
      const resume = { token: this.session.token, attempt: ++this.attempt, verdictsHeard };
      return [encode({ hello: { ...GREETING, ...this.login, resume } })];
    }

    const quiet = parts.length === 0;
    if (quiet && this.loggingOut) {
      this.loggingOut = false;
      return [encode({ logout: true })];
    }
    if (!this.session || this.resuming) return parts;

    const { local } = this.clock;
    const due = quiet ? local - this.spoke >= KEEP_ALIVE : this.verdicts - this.verdictsTold >= VERDICTS_PER_REPORT;
    if (due || !quiet) this.spoke = local;
    if (!due) return parts;

    this.verdictsTold = this.verdicts;
    return [...parts, encode({ verdictsHeard })];
  }
}
