// The frames of the player, its target and a boss: portrait, name, health, resources and effects.
import type { ActiveEffect, Client } from "@fray/client";
import { effectColour } from "../art/looks";
import { type Actor, healthShare } from "../view/actors";
import { nameOf, titled } from "../words";
import { create, refill, setShare, setShown, setText } from "./dom";
import { portraitOf } from "./pictures";

const MOST_EFFECTS = 6;

function effectText({ effect, stacks, ends }: ActiveEffect, now: number): string {
  const left = ends < Infinity ? ` ${Math.max(Math.ceil((ends - now) / 1000), 0)}s` : "";
  return `${titled(effect.key)}${stacks > 1 ? ` ×${stacks}` : ""}${left}`;
}

function chip([key, text]: readonly [string, string]): HTMLElement {
  const made = create("li", "", text);
  made.style.color = effectColour(key);
  return made;
}

export class Frame {
  private readonly portrait = create("div", "portrait");
  private readonly name = create("bdi", "name");
  private readonly health = create("div", "bar health");
  private readonly pools = create("div", "pools");
  private readonly effects = create("ul", "effects");

  constructor(
    private readonly root: HTMLElement,
    private readonly client: Client,
  ) {
    root.replaceChildren(this.portrait, create("div", "facts", this.name, this.health, this.pools), this.effects);
  }

  show(actor: Actor | undefined): void {
    setShown(this.root, actor !== undefined);
    if (!actor) return;

    const { entity, colour } = actor;
    refill(this.portrait, [entity.archetype.key, colour], () => [portraitOf(entity.archetype, colour, actor.keeper)]);
    this.root.classList.toggle("hostile", actor.stance === "hostile");
    setText(this.name, nameOf(entity) + (entity.phase > 1 ? ` · phase ${entity.phase}` : ""));
    setText(this.health, `${entity.health} / ${entity.maxHealth}`);
    setShare(this.health, healthShare(entity));
    if (actor.self) this.showPools();

    const effects = entity.effects.filter(({ dormant }) => !dormant);
    const newest = new Map(effects.map((active) => [active.effect.key, effectText(active, this.client.now)]));
    const chips = [...newest].slice(-MOST_EFFECTS);
    refill(this.effects, chips, () => chips.map(chip));
  }

  private showPools(): void {
    const { client } = this;
    const keys = client.catalog.resources.filter((key) => client.resource(key).max > 0);
    refill(this.pools, keys, () => keys.map(() => create("div", "bar pool")));

    keys.forEach((key, index) => {
      const bar = this.pools.children[index] as HTMLElement;
      const { value, max } = client.resource(key);
      setText(bar, `${Math.floor(value)} ${key}`);
      setShare(bar, value / max);
    });
  }
}
