// The side panel: the scene's figures, the watched player, and its view against the cap.
import { formatAmount } from "../draw/numbers";
import { effectColour, factionColour, healthColour, tierColour } from "../../draw/palette";
import { healthShare } from "../model/moment";
import type { Entity, Interest, Snapshot, Watch } from "../shard/messages";
import { setBar, setKeys, setShown, setText } from "./dom";

const MOST_FACTIONS = 8;

const MOTIONS: Record<Entity["motion"], string> = {
  idle: "standing",
  move: "moving",
  jump: "jumping",
  fall: "falling",
  dash: "dashing",
  knockback: "knocked back",
  knock_up: "knocked up",
  ride: "riding",
  dead: "dead",
};

function describe({ motion, action, skill, hidden }: Entity): string {
  const actions = {
    none: "",
    cast: `casting ${skill}`,
    channel: `channelling ${skill}`,
    stun: "stunned",
    fear: "afraid",
  };
  return [MOTIONS[motion], actions[action], hidden ? "hidden" : ""].filter(Boolean).join(", ");
}

function tierName(tier: number, edges: number[]): string {
  const metres = (edge: number): string => `${Number(edge.toFixed(1))} m`;
  const outer = edges[tier];
  const inner = edges[tier - 1];
  if (outer !== undefined) return `tier ${tier}, within ${metres(outer)}`;
  return inner === undefined ? "at any distance" : `tier ${tier}, beyond ${metres(inner)}`;
}

function showPlayer(player: Entity): void {
  const share = healthShare(player);
  setText("name", player.name);
  setText("archetype", player.archetype);
  setText("doing", describe(player));
  setText("health", `${formatAmount(player.health)} / ${formatAmount(player.max_health)}`);
  setBar("health-bar", [{ colour: healthColour(share), share }]);
  setKeys("effects", player.effects.map((key) => ({ colour: effectColour(key), text: key })));
}

function showView({ view }: Watch, { cap, tier_edges }: Interest): void {
  const tiers = Array.from({ length: tier_edges.length + 1 }, (_, tier) => {
    const count = view.filter((entry) => entry[1] === tier).length;
    return { colour: tierColour(tier), text: tierName(tier, tier_edges), count, share: count / cap };
  });

  setText("count", `${view.length} / ${cap}${view.length >= cap ? ", full" : ""}`);
  setBar("view-bar", tiers);
  setKeys("tiers", tiers);
}

function showFactions(entities: Entity[], factions: string[]): void {
  const counts = new Map<number, number>();
  for (const { faction } of entities) counts.set(faction, (counts.get(faction) ?? 0) + 1);

  const keys = [...counts]
    .sort(([a], [b]) => a - b)
    .map(([faction, count]) => ({
      colour: factionColour(faction),
      text: faction === 0 ? "everyone's enemy" : (factions[faction] ?? ""),
      count,
    }));
  setKeys("factions", keys.slice(0, MOST_FACTIONS));
}

export function showSnapshot({ entities, factions, watch, tick_ms }: Snapshot, interest: Interest): void {
  setText("players", String(entities.filter(({ player }) => player).length));
  setText("entities", String(entities.length));
  setText("tick", tick_ms.toFixed(2));
  showFactions(entities, factions);

  const player = entities.find(({ id }) => id === watch?.id);
  setShown("watched", player !== undefined);
  setShown("nobody", player === undefined);
  if (!watch || !player) return;

  showPlayer(player);
  showView(watch, interest);
}
