// Where a cast lands and whom it touches, judged by what the player sees.
import type { Refusal } from "../events.js";
import { atHeight, flatDistance, type Pose, type Vec3, wrapped, yawToward } from "../geometry.js";
import type { Terrain } from "../map/terrain.js";
import type { Skill, Step } from "../rules/catalog.js";
import { type Shape, touches } from "../rules/shape.js";
import { targeted } from "../rules/skill.js";
import type { Entity, EntityId } from "../world/entity.js";
import type { View } from "./view.js";

/** Sight between two bodies runs this far above the ground at each end. */
const CHEST_HEIGHT = 1;
/** More than packing for the wire moves a height, and less than lies between any two floors. */
const SAME_FLOOR = 0.25;
/** Enough for the rounding of a yaw on the wire. */
const YAW_SLACK = 0.001;

const AIMED_AT = { enemy: "enemies", ally: "allies", corpse: "corpses" } as const;

/** Only what the skill's aim reads is used. */
export interface Cast {
  /** Its key. */
  readonly skill: string;
  /** For a skill aimed at an enemy, an ally or a corpse. */
  readonly target?: EntityId | undefined;
  /** For one aimed at a point. Its height says which floor is meant. */
  readonly point?: Vec3 | undefined;
  /** For one aimed at the caster; none for the way that it faces. */
  readonly yaw?: number | undefined;
  /** For one whose hits the client selects; none for the nearest in its shape. */
  readonly hits?: readonly EntityId[] | undefined;
}

/** Where a cast is aimed, and the way from its caster. None if it lacks a target that it could have, or a point. */
export function placement(view: View, cast: Cast, skill: Skill): (Pose & { target: Entity | undefined }) | undefined {
  const own = view.pose(view.self);
  if (skill.aim === "self") return { position: own.position, yaw: cast.yaw ?? own.yaw, target: undefined };

  let place = cast.point;
  let target: Entity | undefined;
  if (skill.aim !== "point") {
    target = view.mirror.find(cast.target ?? 0);
    place = target && view.affects(AIMED_AT[skill.aim], target) ? view.pose(target).position : undefined;
  }
  if (!place) return undefined;

  const position = atHeight(place, view.scene.terrain.ground(place) ?? own.position.y);
  return { position, yaw: flatDistance(own.position, place) > 0 ? yawToward(own.position, place) : own.yaw, target };
}

export function checkAim(view: View, cast: Cast, skill: Skill): Refusal | undefined {
  const aim = placement(view, cast, skill);
  if (!aim) return "no_target";

  const { terrain } = view.scene;
  const own = view.pose(view.self);
  const distance = flatDistance(own.position, aim.position);
  const radius = aim.target?.archetype.radius ?? 0;
  if (skill.aim !== "self") {
    const gap = distance - radius;
    if (!spans(terrain, footOf(terrain, own.position), aim.position, gap, skill.range)) return "out_of_range";
    if (skill.minRange > 0 && gap < skill.minRange) return "too_close";
    if (!targeted(skill) && terrain.ground(aim.position) === undefined) return "out_of_sight";
    if (skill.needsSight && !inSight(terrain, own.position, aim.position)) return "out_of_sight";
  }
  if (aim.target === view.self) return undefined;

  // A target need only reach into an arc.
  const outside = (arc: number | undefined, middle: number): boolean =>
    arc !== undefined && Math.abs(wrapped(aim.yaw - middle)) > arc / 2 + YAW_SLACK + Math.atan2(radius, distance);
  if (skill.aim !== "self" && outside(skill.arc, own.yaw)) return "not_facing";

  const ride = view.rideOf(view.self);
  return ride && outside(ride.seat.arc, view.pose(ride.vehicle).yaw + ride.seat.yaw) ? "not_facing" : undefined;
}

/** Those in a step's shape, the nearest first. */
export function hitList(view: View, step: Step, aim: Pose): EntityId[] {
  const { terrain } = view.scene;
  const { shape } = step;
  if (!shape) return [];

  const position = footOf(terrain, step.onSelf ? view.pose(view.self).position : aim.position);
  return [view.self, ...view.mirror.visible]
    .filter((entity) => view.affects(step.affects, entity))
    .map((entity) => ({ entity, base: view.pose(entity).position }))
    .filter(({ entity, base }) => {
      const { radius, height } = entity.archetype;
      if (!touches(shape, { position, yaw: aim.yaw }, { base, radius, height })) return false;
      return onItsFloor(terrain, shape, position, footOf(terrain, base)) && inSight(terrain, position, base);
    })
    .sort((a, b) => flatDistance(position, a.base) - flatDistance(position, b.base) || a.entity.id - b.entity.id)
    .map(({ entity }) => entity.id);
}

/** The ground under a body that may be in a seat or in the air. */
function footOf(terrain: Terrain, place: Vec3): Vec3 {
  return atHeight(place, terrain.ground(place) ?? place.y);
}

/** Rounding, or a seat, can put an entity a little way into a wall. Sight is then left to the shard. */
function inSight(terrain: Terrain, from: Vec3, to: Vec3): boolean {
  const here = terrain.ground(from);
  const there = terrain.ground(to);
  if (here === undefined || there === undefined) return true;
  return terrain.sight(atHeight(from, here + CHEST_HEIGHT), atHeight(to, there + CHEST_HEIGHT));
}

function level(a: number, b: number): boolean {
  return Math.abs(a - b) <= SAME_FLOOR;
}

/** A slope or a stair costs nothing: a drop counts only between places that a straight walk does not join. */
function spans(terrain: Terrain, from: Vec3, to: Vec3, gap: number, range: number): boolean {
  if (!(gap <= range)) return false;
  if (level(from.y, to.y) || Math.hypot(Math.max(gap, 0), to.y - from.y) <= range) return true;
  return terrain.sweep(from, to).stop === "none";
}

/** All shapes but the sphere keep to their own floor: they pass under a bridge, and over what is beneath it. */
function onItsFloor(terrain: Terrain, shape: Shape, at: Vec3, foot: Vec3): boolean {
  if (shape.kind === "sphere" || level(at.y, foot.y)) return true;

  const [upper, lower] = foot.y > at.y ? [foot, at] : [at, foot];
  const beneath = terrain.ground(atHeight(upper, lower.y));
  return beneath === undefined || level(beneath, upper.y) || terrain.sweep(at, foot).stop === "none";
}
