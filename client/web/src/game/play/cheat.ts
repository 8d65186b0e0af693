// A speed cheat of the usual kind: the client is honest, but its clock runs fast.
//
// A clock that only slowed down again would stay ahead, and the player's next honest move would be blamed. So once the
// cheat is off, the clock stands still until it has given back what it gained.
import { clamp } from "../../draw/geometry";

const FAST = 2;
/** So that giving it back is soon over. */
const LONGEST_LEAD_MS = 1000;
/** What it may gain between the client's hearing of a refusal and the page's. */
const UNHEARD_LEAD_MS = 250;

export class CheatClock {
  cheating = false;
  private real = 0;
  private shown = 0;
  private lead = 0;

  readonly read = (): number => {
    const real = performance.now();
    const passed = real - this.real;
    const lead = clamp(this.lead + passed * (this.cheating ? FAST - 1 : -1), 0, LONGEST_LEAD_MS);
    this.shown += passed + lead - this.lead;
    this.real = real;
    this.lead = lead;
    return this.shown;
  };

  /** The client has been told that its clock is ahead, and has set it by the shard's. */
  corrected(): void {
    this.lead = Math.min(this.lead, UNHEARD_LEAD_MS);
  }
}
