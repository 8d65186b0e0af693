// What a client knows of an entity. Times are on the scene's clock.
import type { Pose } from "../geometry.js";
import type { Archetype, Effect, NamedClip, Skill } from "../rules/catalog.js";
import type { Shape } from "../rules/shape.js";

/** Names one entity for as long as it exists, and never another. 0 names nobody. */
export type EntityId = number;

/** A game's own plain data. `null` is nothing. */
export type Value = null | boolean | number | string | readonly Value[] | { readonly [key: string]: Value };

/** One object stands for an entity while it is in view, and is kept up to date. `Client.pose` says where it is. */
export interface Entity {
  readonly id: EntityId;
  readonly archetype: Archetype;
  readonly health: number;
  readonly maxHealth: number;
  /** Both as the shard last sent them. `Client.motion` and `Client.action` add what the client predicts. */
  readonly motion: Motion;
  readonly action: Action;
  /** `Client.playing` says what comes of these three. */
  readonly acting: Acting;
  readonly side: Side;
  /** Who summoned it. */
  readonly owner: EntityId;
  readonly phase: number;
  readonly level: number;
  /** The game's own, as far as this client may know them. Those that hold nothing are left out. */
  readonly properties: ReadonlyMap<string, Value>;
  readonly effects: readonly ActiveEffect[];
  /** If it is a ground area. */
  readonly zone: Zone | undefined;
  /** The gear in each of a vehicle's slots, in the order of its archetype's `slots`. */
  readonly parts: readonly (string | undefined)[];
}

export interface ActiveEffect {
  /** At its rank. */
  readonly effect: Effect;
  readonly rank: number;
  readonly stacks: number;
  /** Infinity for no end. */
  readonly ends: number;
  readonly source: EntityId;
  /** Outdone by a stronger one. Its time runs, but it does nothing. */
  readonly dormant: boolean;
}

/** At most one of the two. */
export interface Cause {
  readonly skill: Skill | undefined;
  readonly effect: Effect | undefined;
}

export interface Zone extends Cause {
  /** As in a strike, from 0. */
  readonly step: number;
  /** Placed at the entity's pose. */
  readonly shape: Shape;
  readonly ends: number;
}

export type Stance = "friendly" | "neutral" | "hostile";

/** A 0 matches nothing. */
export interface Side {
  /** A position in the catalog's factions. */
  readonly faction: number;
  readonly party: number;
  readonly guild: number;
  readonly duel: number;
  /** The one whose side it takes. */
  readonly master: EntityId;
  /** It is a vehicle with riders. */
  readonly crewed: boolean;
}

export type Motion =
  | { readonly state: "idle" }
  | { readonly state: "move"; readonly speed: number }
  // `seat` counts from 0, where content and Lua count from 1.
  | { readonly state: "ride"; readonly vehicle: EntityId; readonly seat: number; readonly aim: number }
  | { readonly state: "dead"; readonly start: number }
  | Curve;

/** A motion that is laid out in advance, and ends exactly at `to`. */
export interface Curve {
  readonly state: "jump" | "fall" | "dash" | "knockback" | "knock_up";
  readonly start: number;
  readonly duration: number;
  readonly from: Pose;
  readonly to: Pose;
  /** Knock-up: the top of the arc. */
  readonly height?: number | undefined;
  /** Dash: its root motion. With none it runs straight, at one speed. */
  readonly clip?: NamedClip | undefined;
  /** Dash: what the root motion is multiplied by. Knockback: the part of its easing that is played. */
  readonly scale?: number | undefined;
  /** Dash: what the clip's height is multiplied by, if not by `scale`. */
  readonly heightScale?: number | undefined;
  /** Dash: how long the whole clip takes, if haste has changed that. */
  readonly span?: number | undefined;
  /** Without it a curve follows the ground. */
  readonly flight?: Flight | undefined;
}

/** A way through the air. Its times count from the start of its curve. */
export interface Flight {
  readonly lift: number;
  readonly gravity: number;
  readonly topAt: number;
  readonly drift: number;
  readonly heldAt: number;
  readonly heldFor: number;
}

export interface Action {
  readonly state: "none" | "cast" | "channel" | "stun" | "fear";
  readonly start: number;
  readonly duration: number;
  /** Cast and channel. */
  readonly skill: Skill | undefined;
  readonly target: EntityId;
}

/** Clips fitted to a length. A single clip is a wind-up alone. */
export interface Composite {
  readonly windUp: NamedClip | undefined;
  readonly loop: NamedClip | undefined;
  readonly end: NamedClip | undefined;
  readonly length: number;
}

/** What a cast plays. Haste makes `duration` differ from `length`. */
export interface Gesture extends Composite {
  readonly start: number;
  readonly duration: number;
  /** The caster's own client began it. */
  readonly led: boolean;
}

/** What an entity shows beyond its motion and its action. */
export interface Acting {
  readonly gesture?: Gesture | undefined;
  readonly stopFrame?: { readonly clip: NamedClip; readonly at: number } | undefined;
  readonly hitStop?: { readonly start: number; readonly duration: number } | undefined;
}

export const IDLE: Motion = { state: "idle" };
export const NO_ACTION: Action = { state: "none", start: 0, duration: 0, skill: undefined, target: 0 };

export function isCurve(motion: Motion): motion is Curve {
  return "duration" in motion;
}

export function onFoot(motion: Motion): boolean {
  return motion.state === "idle" || motion.state === "move";
}

export function isCasting(action: Action): boolean {
  return action.state === "cast" || action.state === "channel";
}

export function restrained({ action }: Entity): boolean {
  return action.state === "stun" || action.state === "fear";
}

/** Its effects that do something at that time, oldest first. */
export function awakeEffects(entity: Entity, time: number): Effect[] {
  return entity.effects.filter(({ dormant, ends }) => !dormant && time < ends).map(({ effect }) => effect);
}

export function endOf(curve: Curve): number {
  return curve.start + curve.duration;
}
