// Words that come and go: who slew whom, the player's tally, and why something was refused.
import type { Client, Entity, Hit } from "@fray/client";
import { colourOf } from "../view/actors";
import { nameOf } from "../words";
import { create, element, setText } from "./dom";

const MOST_LINES = 5;

/** Shows a line for as long as its animation lasts. */
function post(list: HTMLElement, line: HTMLElement, most: number): void {
  line.addEventListener("animationend", () => line.remove());
  list.append(line);
  while (list.children.length > most) list.firstElementChild?.remove();
}

export function announce(text: string, tone: "warning" | "triumph" | "word" = "warning"): void {
  post(element("toast"), create("p", tone, text), 1);
}

function named(entity: Entity): HTMLElement {
  const name = create("bdi", "", nameOf(entity));
  name.style.color = colourOf(entity);
  return name;
}

/** The killer may be out of view. */
function obituary(victim: Entity, killer: Entity | undefined): HTMLElement {
  return create("li", "", ...(killer ? [named(killer), " slew ", named(victim)] : [named(victim), " fell"]));
}

export class News {
  private slain = 0;
  private falls = 0;
  private dealt = 0;

  constructor(private readonly client: Client) {
    element("feed").replaceChildren();
    this.showTally();
    client.on("hit", (hit) => this.note(hit));
    client.on("message", ({ name, body }) => {
      const text = name === "say" && typeof body === "object" && body !== null && "text" in body ? body.text : null;
      if (typeof text === "string") announce(text, "word");
    });
  }

  private note(hit: Hit): void {
    const { client } = this;
    const victim = client.find(hit.target);
    const mine = hit.source === client.self.id && victim !== client.self && !hit.heal;
    if (mine) this.dealt += hit.amount;

    if (hit.killed && victim) {
      const { player, boss } = victim.archetype;
      if (mine || player || boss) post(element("feed"), obituary(victim, client.find(hit.source)), MOST_LINES);
      this.slain += Number(mine);
      this.falls += Number(victim === client.self);
      if (mine || boss) {
        announce(mine ? `You slew ${nameOf(victim)}` : `${nameOf(victim)} has fallen`, "triumph");
      }
    }
    this.showTally();
  }

  private showTally(): void {
    setText(element("tally"), `${this.slain} slain · ${this.falls} lost · ${this.dealt} damage`);
  }
}
