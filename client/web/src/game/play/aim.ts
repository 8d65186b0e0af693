// From where the player points to what a cast is aimed at.
import type { Cast, Client, Entity, Skill, Vec3 } from "@fray/client";
import { flatDistance, yawToward } from "@fray/client";

/** An enemy further off than this is not chosen unasked. */
const NOTICE = 26;
/** A point is kept a little inside a skill's range, so that rounding cannot put it out. */
const WITHIN = 0.98;

export interface Aim {
  point: Vec3;
  yaw: number;
  target: Entity | undefined;
}

/** Either may be missing, as for a tap on a skill's button. */
export interface Pointing {
  floor?: Vec3 | undefined;
  over?: Entity | undefined;
}

export function placeOf(client: Client, entity: Entity): Vec3 {
  return client.pose(entity).position;
}

export function gapTo(client: Client, entity: Entity): number {
  return flatDistance(placeOf(client, client.self), placeOf(client, entity));
}

export function nearestFirst(client: Client, wanted: (entity: Entity) => boolean): Entity[] {
  return client.visible.filter(wanted).sort((a, b) => gapTo(client, a) - gapTo(client, b));
}

/** An empty vehicle can be attacked, but is more likely to be wanted for a ride. */
export function isFoe(client: Client, entity: Entity): boolean {
  return client.affects("enemies", entity) && (entity.archetype.seats.length === 0 || entity.side.crewed);
}

/** Whether a skill's key is held to aim it, and let go to cast. */
export function needsAiming(skill: Skill): boolean {
  if (skill.aim !== "self") return skill.aim === "point";
  return skill.steps.some((step) => step.shape ?? step.projectile ?? step.movement);
}

/** The one under the pointer, else the player's target, else the nearest. A friendly skill falls back on its caster. */
function chooseTarget(client: Client, skill: Skill, candidates: (Entity | undefined)[]): Entity | undefined {
  const affects = skill.aim === "ally" ? "allies" : skill.aim === "corpse" ? "corpses" : "enemies";
  const chosen = candidates.find((entity) => entity && client.affects(affects, entity));
  if (chosen) return chosen;
  if (affects === "allies") return client.self;

  const fits = (entity: Entity): boolean =>
    affects === "enemies" ? isFoe(client, entity) : client.affects(affects, entity);
  return nearestFirst(client, (entity) => fits(entity) && gapTo(client, entity) < NOTICE)[0];
}

export function aimOf(client: Client, skill: Skill, { floor, over }: Pointing, current: Entity | undefined): Aim {
  const own = client.pose(client.self);
  const target = chooseTarget(client, skill, [over, current]);
  const escaping = skill.aim === "self" && client.walking && skill.steps.some((step) => step.movement?.kind === "dash");
  const wanted = floor ?? (target && !escaping ? placeOf(client, target) : undefined);
  const gap = wanted ? flatDistance(own.position, wanted) : 0;
  const yaw = wanted && gap > 0.05 ? yawToward(own.position, wanted) : own.yaw;

  const reach = Math.min(wanted ? gap : skill.range / 2, skill.range * WITHIN);
  const { x, y, z } = own.position;
  const point = { x: x + Math.sin(yaw) * reach, y: wanted?.y ?? y, z: z + Math.cos(yaw) * reach };
  return { point: { ...point, y: client.scene.terrain.ground(point) ?? point.y }, yaw, target };
}

export function castOf(skill: Skill, { point, yaw, target }: Aim): Cast {
  if (skill.aim === "point") return { skill: skill.key, point };
  if (skill.aim === "self") return needsAiming(skill) ? { skill: skill.key, yaw } : { skill: skill.key };
  return { skill: skill.key, target: target?.id ?? 0 };
}
