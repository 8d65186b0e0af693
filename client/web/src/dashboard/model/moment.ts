// The scene at one instant between two snapshots. Places are blended; states are those of the earlier snapshot.
import type { Area, Blocker, Entity, Snapshot, Watch } from "../shard/messages";
import { distance, mix, mixYaw } from "../../draw/geometry";

/** In metres a millisecond. Anything faster is a teleport, and is not drawn on its way. */
const FASTEST = 0.08;

export interface Body extends Entity {
  /** Metres a second. */
  vx: number;
  vz: number;
}

export interface Moment {
  time: number;
  bodies: Map<number, Body>;
  areas: Area[];
  blockers: Blocker[];
  watch: Watch | null;
  /** The tier of each entity in the watched player's view. */
  tiers: Map<number, number>;
}

export interface Keyframe {
  snapshot: Snapshot;
  byId: Map<number, Entity>;
}

export function keyframe(snapshot: Snapshot): Keyframe {
  return { snapshot, byId: new Map(snapshot.entities.map((entity) => [entity.id, entity])) };
}

export function isVehicle(entity: Entity): boolean {
  return entity.seats.length > 0;
}

export function healthShare({ health, max_health }: Entity): number {
  return max_health > 0 ? health / max_health : 0;
}

/** Whether a player is watched and knows nothing of this entity. */
export function isDimmed({ watch, tiers }: Moment, id: number): boolean {
  return watch !== null && id !== watch.id && !tiers.has(id);
}

function blend(from: Entity, to: Entity | undefined, part: number, span: number): Body {
  const body = { vx: 0, vz: 0, ...from };
  if (!to || span === 0) return body;

  const respawned = from.motion === "dead" && to.motion !== "dead";
  if (respawned || distance(from, to) > FASTEST * span) return body;

  body.x = mix(from.x, to.x, part);
  body.y = mix(from.y, to.y, part);
  body.z = mix(from.z, to.z, part);
  body.yaw = mixYaw(from.yaw, to.yaw, part);
  body.vx = ((to.x - from.x) / span) * 1000;
  body.vz = ((to.z - from.z) / span) * 1000;
  if (to.skill === from.skill && to.progress > from.progress) body.progress = mix(from.progress, to.progress, part);
  return body;
}

export function momentBetween(from: Keyframe, to: Keyframe, time: number): Moment {
  const span = to.snapshot.time - from.snapshot.time;
  const part = span > 0 ? (time - from.snapshot.time) / span : 0;

  const bodies = new Map<number, Body>();
  for (const entity of from.snapshot.entities) bodies.set(entity.id, blend(entity, to.byId.get(entity.id), part, span));

  const { areas, blockers, watch } = from.snapshot;
  return { time, bodies, areas, blockers, watch, tiers: new Map(watch?.view) };
}
