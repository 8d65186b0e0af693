// What a client knows of a game's rules. Rows name each other by key, which lasts when the game's content changes.
// A row's position in its list is its number on the wire.
import type { Vec3 } from "../geometry.js";
import type { Clip } from "./clip.js";
import type { Shape } from "./shape.js";

export interface Catalog {
  readonly game: string;
  readonly attributes: readonly string[];
  readonly resources: readonly string[];
  readonly tags: readonly string[];
  /** The first is empty, and stands for none. */
  readonly factions: readonly string[];
  readonly schools: readonly string[];
  readonly gear: readonly string[];
  /** Empty in the place of each that no client is shown. */
  readonly properties: readonly string[];
  /** Both at rank 1. */
  readonly effects: readonly Effect[];
  readonly skills: readonly Skill[];
  readonly archetypes: readonly Archetype[];
  /** All that the rules use. */
  readonly clips: readonly NamedClip[];
  /** The kinds of an animation's parts. */
  readonly partKinds: readonly { readonly key: string; readonly decorative: boolean }[];
  /** The attribute that shortens hasted skills. */
  readonly haste: string | undefined;
  /** A cast that is asked for up to this early is held. */
  readonly inputQueue: number;
  readonly friendlyFire: number;
  readonly gravity: number;
}

/** The first direction of an animation's action. */
export interface NamedClip extends Clip {
  readonly rawId: string;
  readonly name: string;
}

export interface Effect {
  readonly key: string;
  /** Infinity for no end. */
  readonly duration: number;
  readonly maxStacks: number;
  readonly tags: ReadonlySet<string>;
  /** Its bearer is not meant to be shown it. */
  readonly hidden: boolean;
  /** The actions that its bearer plays in place of others. */
  readonly replace: ReadonlyMap<string, string>;
  readonly replacePriority: number;
  readonly higherRanks: readonly Effect[];
}

export type Affects = "enemies" | "allies" | "party" | "all" | "corpses";

/** How a step moves its caster. `gap` is how far short of its aim it ends. */
export type Movement =
  | {
      readonly kind: "dash";
      readonly action: string;
      readonly distance: number | undefined;
      readonly gap: number | undefined;
    }
  | { readonly kind: "rush"; readonly speed: number; readonly gap: number }
  | { readonly kind: "blink"; readonly metres: number };

export interface Projectile {
  readonly speed: number;
  readonly homing: boolean;
  readonly range: number;
  readonly width: number;
  readonly pierce: number;
}

/** One entry of a skill's timeline. What it does to those that it selects stays with the shard. */
export interface Step {
  /** From the end of the cast time, and again after each `every`. */
  readonly at: number;
  readonly every: number;
  /** Unless this is empty, it runs at each event of this name in its skill's action. */
  readonly event: string;
  /** It lands on the caster, whatever the cast is aimed at. */
  readonly onSelf: boolean;
  readonly projectile: Projectile | undefined;
  readonly area: { readonly duration: number; readonly period: number } | undefined;
  readonly shape: Shape | undefined;
  readonly chain: { readonly jumps: number; readonly range: number } | undefined;
  readonly affects: Affects;
  readonly clientSelects: boolean;
  readonly maxTargets: number;
  readonly movement: Movement | undefined;
}

export interface Skill {
  readonly key: string;
  readonly tags: ReadonlySet<string>;
  readonly school: string | undefined;

  readonly cooldown: number;
  readonly charges: number;
  readonly group: { readonly tag: string; readonly cooldown: number } | undefined;
  readonly globalCooldown: number;
  readonly castTime: number;
  readonly channelTime: number;
  readonly hasted: boolean;
  readonly combo: { readonly after: readonly string[]; readonly from: number; readonly until: number } | undefined;
  readonly costs: readonly { readonly resource: string; readonly amount: number }[];

  readonly movingEnds: boolean;
  readonly interruptible: boolean;
  readonly spell: boolean;
  readonly unstoppable: boolean;

  readonly aim: "self" | "enemy" | "ally" | "point" | "corpse";
  readonly minRange: number;
  readonly range: number;
  /** The whole opening that its aim must lie in. */
  readonly arc: number | undefined;
  readonly needsSight: boolean;

  readonly steps: readonly Step[];
  /** The effect that it switches on and off. */
  readonly toggle: string | undefined;
  /** The actions that its caster plays; empty for none. A single one is a wind-up alone. */
  readonly windUp: string;
  readonly loop: string;
  readonly end: string;
  readonly higherRanks: readonly Skill[];
}

export interface Seat {
  /** In the vehicle's own axes. */
  readonly offset: Vec3;
  readonly driver: boolean;
  readonly exposed: boolean;
  /** Its rider can aim within `arc`, the whole opening, around `yaw` from the vehicle's own. None for all round. */
  readonly yaw: number;
  readonly arc: number | undefined;
  readonly skills: readonly string[];
  readonly ownSkills: boolean;
}

/** A vehicle's limits. */
export interface Handling {
  readonly footprint: number;
  readonly acceleration: number | undefined;
  readonly turnRate: number | undefined;
}

export interface Archetype {
  readonly key: string;
  readonly player: boolean;
  readonly boss: boolean;
  /** That of ground areas, which nothing can select. */
  readonly area: boolean;
  /** What it begins with. */
  readonly faction: number;
  readonly party: number;
  readonly radius: number;
  readonly height: number;
  readonly skills: readonly string[];
  readonly seats: readonly Seat[];
  /** `parts` is the gear that a slot takes. `seat` counts from 0, where content and Lua count from 1. */
  readonly slots: readonly { readonly key: string; readonly seat: number; readonly parts: readonly string[] }[];
  readonly handling: Handling;
  readonly needsDriver: boolean;
  readonly jumpHeight: number;
  /** The animation ids of its parts. The rules use the actions of the first. */
  readonly animations: readonly string[];
  /** By action. */
  readonly clips: ReadonlyMap<string, NamedClip>;
  /** Multiplies their root motion. */
  readonly rootScale: number;
}

export function atRank<Row extends { readonly higherRanks: readonly Row[] }>(row: Row, rank: number): Row {
  return row.higherRanks[Math.min(rank - 2, row.higherRanks.length - 1)] ?? row;
}

/** Whether it is no vehicle. Only such a body jumps, goes over ledges, and starts its curves on its client. */
export function onLegs({ seats, handling }: Archetype): boolean {
  return seats.length === 0 && handling.footprint === 0 && !steered(handling);
}

/** Without these limits, a vehicle walks. */
export function steered(handling: Handling): boolean {
  return handling.acceleration !== undefined || handling.turnRate !== undefined;
}
