// The panel that shows the server's machinery, and lets a player make its link worse or cheat.
import type { Client, Connection, Refusal } from "@fray/client";
import { tierColour } from "../../draw/palette";
import type { CheatClock } from "../play/cheat";
import { type Inspection, Inspector } from "../play/inspector";
import type { Extras } from "../view/stage";
import { create, element, refill, setShare, setShown, setText } from "./dom";
import { announce } from "./news";

const SAMPLE_MS = 1000;
/** The reasons for a correction that lag cannot explain. */
const CHEATING = new Set<Refusal>(["bad_stamp", "time_error", "too_fast"]);

function input(id: string): HTMLInputElement {
  return element(id, HTMLInputElement);
}

function tierLine([tier, count]: readonly [number, number]): HTMLElement {
  const line = create("li", "", `tier ${tier}: ${count}`);
  line.style.color = tierColour(tier);
  return line;
}

export class Switches {
  private readonly panel = element("machinery", HTMLDetailsElement);
  private inspector: Inspector;
  private sample = { time: performance.now(), bytes: 0, sentBytes: 0 };
  private caught = 0;

  constructor(
    private readonly client: Client,
    private readonly connection: Connection,
    private readonly clock: CheatClock,
    character: string,
    signal: AbortSignal,
  ) {
    this.inspector = new Inspector(character);
    client.on("arrive", () => (this.inspector = new Inspector(character)));
    this.sample = { ...this.sample, ...client.traffic };
    input("cheat").checked = false;
    this.apply();

    this.panel.addEventListener("input", () => this.apply(), { signal });
    element("drop").addEventListener("click", () => connection.drop(), { signal });
    client.on("verdict", ({ delay, refusal }) => {
      if (refusal === "bad_stamp") clock.corrected();
      if (delay !== undefined) setText(element("confirm"), `${Math.round(delay)} ms`);
    });
    client.on("correction", (refusal) => {
      if (refusal === "bad_stamp") clock.corrected();
      if (!CHEATING.has(refusal)) return;
      ++this.caught;
      announce(`Caught: the server refused that move (${refusal}) and put you back`);
    });
  }

  /** What the switches add to the scene. */
  get overlays(): Pick<Extras, "grid" | "tiers" | "ghost"> {
    const when = (id: string): Inspection | undefined => (input(id).checked ? this.inspector.latest : undefined);
    return { grid: when("show-grid"), tiers: when("show-tiers"), ghost: when("show-ghost") };
  }

  show(): void {
    const { client, inspector } = this;
    const wanted = this.panel.open || this.panel.querySelector(".inspected :checked") !== null;
    if (wanted && client.status === "playing") inspector.poll();
    this.showTraffic();
    if (!this.panel.open) return;

    setShown(element("uninspected"), inspector.refused);
    this.panel.classList.toggle("refused", inspector.refused);
    setText(element("caught"), String(this.caught));
    setText(element("view"), `${client.visible.length} of ${client.scene.cap} in view`);
    setShare(element("view"), client.visible.length / client.scene.cap);
    if (inspector.latest) this.showInspection(inspector.latest);
  }

  private apply(): void {
    const [rtt, jitter] = [input("lag").valueAsNumber, input("jitter").valueAsNumber];
    this.connection.lag = { rtt, jitter };
    this.clock.cheating = input("cheat").checked;
    setText(element("lag-shown"), `${rtt} ms`);
    setText(element("jitter-shown"), `${jitter} ms`);
  }

  private showTraffic(): void {
    const [last, next] = [this.sample, { ...this.client.traffic, time: performance.now() }];
    if (next.time - last.time < SAMPLE_MS) return;

    const rate = (bytes: number): string => `${Math.round((bytes * 1000) / (next.time - last.time))} B/s`;
    setText(element("received"), rate(next.bytes - last.bytes));
    setText(element("sent"), rate(next.sentBytes - last.sentBytes));
    this.sample = next;
  }

  private showInspection({ view, tier_edges, cast_error, move_error, window, suspicion }: Inspection): void {
    const counts = [...tier_edges, Infinity].map(
      (_, tier) => [tier, view.filter((seen) => seen[1] === tier).length] as const,
    );
    refill(element("tiers"), counts, () => counts.map(tierLine));

    for (const [kind, error] of [
      ["move", move_error],
      ["cast", cast_error],
    ] as const) {
      setText(element(`${kind}-error`), `${kind}s: ${error} of ${window} ms`);
      setShare(element(`${kind}-error`), error / window);
    }
    setText(element("suspicion"), suspicion.toFixed(1));
    element("suspicion").classList.toggle("alarm", suspicion >= 0.5);
  }
}
