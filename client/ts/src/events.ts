// What a client tells its game of. Listeners run only within Client.update(), in the order that things happened.
import type { Pose, Vec3 } from "./geometry.js";
import type { Catalog, Skill } from "./rules/catalog.js";
import type { Shape } from "./rules/shape.js";
import type { Scene } from "./session/handshake.js";
import type { Cause, Entity, EntityId, Value } from "./world/entity.js";

/**
 * While it is `resuming`, the world reads as it last was, and every command is refused. While it is `travelling` to
 * another scene it is the same, but with nobody in view.
 */
export type Status = "connecting" | "playing" | "resuming" | "travelling" | "closed";

/** In the order of their numbers on the wire, from 1. */
export const REFUSALS = [
  "bad_value", "bad_stamp", "stale", "time_error", "cooldown", "global_cooldown", "busy", "interrupted", "unable",
  "unknown_skill", "cost", "no_target", "out_of_range", "out_of_sight", "no_seat", "too_fast", "wall", "slowed",
  "bad_hit_list", "silenced", "locked_out", "combo", "too_close", "not_facing", "no_slot", "handling", "flying",
  "diverged", "witnessed", "disabled", "declined",
] as const;

export type Refusal = (typeof REFUSALS)[number];

/** What became of a cast, a boarding, an alighting, a fitting or a message. Every request gets exactly one. */
export interface Verdict {
  readonly request: number;
  /** None if it was accepted. */
  readonly refusal: Refusal | undefined;
  /** For a cast that was sent: how long the shard's verdict took. */
  readonly delay?: number | undefined;
  /** It never reached the shard. */
  readonly unsent?: true;
  /** The session ended or the character travelled first. It is given as `stale`, but may have been carried out. */
  readonly lost?: true;
  /** For a message: the game's own words if it was declined, or which field of it is wrong. */
  readonly explanation?: string;
}

/** `source` may be out of view, and is 0 if it is hidden. */
export interface Hit extends Cause {
  readonly time: number;
  readonly source: EntityId;
  readonly target: EntityId;
  /** The health lost or gained. */
  readonly amount: number;
  readonly absorbed: number;
  readonly heal: boolean;
  readonly missed: boolean;
  readonly immune: boolean;
  readonly crit: boolean;
  readonly killed: boolean;
  readonly school: string | undefined;
}

/** A step landed, launched a projectile from `from` toward `at`, or jumped along a chain from `from` to `target`. */
export interface Strike extends Cause {
  readonly time: number;
  readonly kind: "land" | "launch" | "chain";
  readonly caster: EntityId;
  readonly target: EntityId;
  /** Its position in the skill, or its trigger's in the effect: from 0, where content counts from 1. */
  readonly step: number;
  readonly shape: Shape | undefined;
  /** A landing has `at` only if it has a shape. Neither gives the place of one who is hidden. */
  readonly at: Pose | undefined;
  readonly from: Vec3 | undefined;
  /** How long a projectile flies, unless its target moves. */
  readonly flight: number;
}

export interface Interruption {
  readonly time: number;
  readonly source: EntityId;
  readonly caster: EntityId;
  readonly skill: Skill;
}

/** The client's character was to go to another scene, and stays where it is. */
export interface Stay {
  readonly scene: string;
  /** There is no room, no shard that has the scene answers, or the character's vehicle cannot be there. */
  readonly reason: "full" | "down" | "unfit" | "unknown";
}

export interface Events {
  status: Status;
  /** It came into view, and may have left again since. */
  enter: Entity;
  /** As it last was. */
  leave: Entity;
  strike: Strike;
  hit: Hit;
  interruption: Interruption;
  verdict: Verdict;
  /** The shard refused a move, and put the client back. */
  correction: Refusal;
  /** A change after the entity has entered. */
  property: { readonly entity: Entity; readonly key: string; readonly value: Value };
  /** One of the game's own. `entity` is whom it is about, who may be out of view. */
  message: { readonly entity: EntityId; readonly name: string; readonly body: Value };
  /** One of `Terrain.blockers` opened or closed. How they stand on joining is no event. */
  blocker: { readonly blocker: number; readonly closed: boolean };
  /** Of the client's own entity. */
  crossing: { readonly region: string; readonly entered: boolean };
  /** The game's content was reloaded. */
  catalog: Catalog;
  /** The character has left for that scene, which is empty if the shard did not say. Everyone in view leaves. */
  depart: { readonly scene: string };
  /** The client has joined a scene, its first or another. Its ids, clock, map and catalog are now that scene's. */
  arrive: Scene;
  stay: Stay;
}

type Listeners = { [Type in keyof Events]?: readonly ((event: Events[Type]) => void)[] };

/** Keeps events until the game is ready for them. */
export class Journal {
  private readonly listeners: Listeners = {};
  private waiting: { type: keyof Events; tell: () => void }[] = [];

  on<Type extends keyof Events>(type: Type, listener: (event: Events[Type]) => void): () => void {
    const listeners: { [Key in Type]?: readonly ((event: Events[Key]) => void)[] } = this.listeners;
    listeners[type] = [...(listeners[type] ?? []), listener];
    return () => {
      listeners[type] = listeners[type]?.filter((other) => other !== listener) ?? [];
    };
  }

  add<Type extends keyof Events>(type: Type, event: Events[Type]): void {
    const tell = (): void => {
      for (const listener of this.listeners[type] ?? []) listener(event);
    };
    this.waiting.push({ type, tell });
  }

  /** Drops those of these types that the game has not been told of. */
  withdraw(...types: (keyof Events)[]): void {
    this.waiting = this.waiting.filter(({ type }) => !types.includes(type));
  }

  /** What listeners cause waits for the next time, as does whatever follows an event whose listener throws. */
  publish(): void {
    for (let left = this.waiting.length; left > 0; left--) this.waiting.shift()?.tell();
  }
}
