// The index of a game's animations. The data of an action is fetched when it is needed.
import { TURN, type Vec3 } from "../geometry.js";

export interface Animations {
  /** By animation id. */
  readonly descriptors: ReadonlyMap<string, Descriptor>;
  /** By raw id, and then by name. */
  readonly actions: ReadonlyMap<string, ReadonlyMap<string, ActionEntry>>;
}

export interface Descriptor {
  readonly id: string;
  /** Variants that have the same one share its actions. */
  readonly rawId: string;
  /** Multiplies root motion. */
  readonly scale: number;
  /** The kind of part, such as body, hair or weapon. */
  readonly kind: string;
  /** The point of the model that rests on the entity's position. */
  readonly stand: Vec3;
  /** The radius of its shadow. */
  readonly shadow: number;
}

export interface ActionEntry {
  readonly rawId: string;
  readonly name: string;
  /** Of its first direction. */
  readonly duration: number;
  readonly directions: number;
  /** Both of its encoded data. */
  readonly hash: bigint;
  readonly size: number;
}

/** Which of an action's directions a body with that yaw shows. */
export function directionOf(directions: number, yaw: number): number {
  const turns = yaw / TURN;
  return Math.round((turns - Math.floor(turns)) * directions) % Math.max(1, directions);
}
