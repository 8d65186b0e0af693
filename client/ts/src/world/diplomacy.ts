// Who fights whom.
import type { wire } from "../wire/messages.js";
import type { Entity, EntityId, Stance } from "./entity.js";

/** By their numbers on the wire. */
const STANCES = ["friendly", "neutral", "hostile"] as const;

export class Diplomacy {
  private readonly factions = new Map<string, Stance>();
  private readonly wars = new Set<string>();

  constructor(sent?: wire.Diplomacy) {
    for (const { faction, other, stance } of sent?.factions ?? []) {
      this.factions.set(pair(faction, other), STANCES[stance as number] ?? "neutral");
    }
    for (const { guild, other } of sent?.wars ?? []) this.wars.add(pair(guild, other));
  }

  stance(one: Entity, other: Entity): Stance {
    const { side: a } = one;
    const { side: b } = other;
    if (match(a.master, b.master) || match(crewOf(one), crewOf(other))) return "friendly";
    if (match(a.duel, b.duel)) return "hostile";
    if (match(a.party, b.party)) return "friendly";
    if (this.wars.has(pair(a.guild, b.guild))) return "hostile";
    return this.factions.get(pair(a.faction, b.faction)) ?? (match(a.faction, b.faction) ? "friendly" : "hostile");
  }
}

function pair(a: number, b: number): string {
  return `${Math.min(a, b)} ${Math.max(a, b)}`;
}

function match(a: number, b: number): boolean {
  return a !== 0 && a === b;
}

function crewOf({ id, side, motion }: Entity): EntityId {
  if (side.crewed) return id;
  return motion.state === "ride" ? motion.vehicle : 0;
}
