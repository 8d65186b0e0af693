// What a snapshot tells beside the map: the watched player's view against the cap, and who is in the scene.
import { factionColour, tierColour } from "../../draw/palette";
import type { Entity, Interest, Snapshot, Watch } from "../shard/messages";
import { create, fill, setShown } from "./dom";
import { whole } from "./format";
import { bar, keyLines, row } from "./parts";

const MOST_FACTIONS = 8;

function tierName(tier: number, edges: number[]): string {
  const metres = (edge: number): string => `${Number(edge.toFixed(1))} m`;
  const outer = edges[tier];
  const inner = edges[tier - 1];
  if (outer !== undefined) return `tier ${tier}, within ${metres(outer)}`;
  return inner === undefined ? "at any distance" : `tier ${tier}, beyond ${metres(inner)}`;
}

function showView(name: string, { view }: Watch, { cap, tier_edges }: Interest): void {
  const tiers = Array.from({ length: tier_edges.length + 1 }, (_, tier) => {
    const count = view.filter((entry) => entry[1] === tier).length;
    return { colour: tierColour(tier), text: tierName(tier, tier_edges), figure: whole(count), share: count / cap };
  });

  fill(
    "view",
    row(name, `${view.length} / ${cap}${view.length >= cap ? ", full" : ""}`),
    bar(...tiers),
    create("ul.keys", ...keyLines(tiers)),
    create("p.quiet", "Its view is chosen from the nine lit cells. The shard tells it nothing of the dimmed."),
  );
}

function showFactions(entities: Entity[], factions: string[]): void {
  const counts = new Map<number, number>();
  for (const { faction } of entities) counts.set(faction, (counts.get(faction) ?? 0) + 1);

  const keys = [...counts]
    .sort(([a], [b]) => a - b)
    .map(([faction, count]) => ({
      colour: factionColour(faction),
      text: faction === 0 ? "everyone's enemy" : (factions[faction] ?? ""),
      figure: whole(count),
    }));
  fill("factions", ...keyLines(keys.slice(0, MOST_FACTIONS)));
}

export function showSnapshot({ population, entities, areas, factions, watch }: Snapshot, interest: Interest): void {
  const shown = entities.length + areas.length;
  fill("population", shown < population ? `the nearest ${whole(shown)} of ${whole(population)} entities` : "");
  showFactions(entities, factions);

  const player = entities.find(({ id }) => id === watch?.id);
  setShown("view-part", player !== undefined);
  if (watch && player) showView(player.name, watch, interest);
}
