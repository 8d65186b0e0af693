// The ways in which a skill moves its own caster. Each is cut short where it would meet a wall or a ledge.
import {
  add, ahead, clamp, flatDistance, ORIGIN, type Pose, rotate, scale, type Vec3, wrapped, yawToward,
} from "../geometry.js";
import { barred, type Walkable } from "../map/sweep.js";
import type { Actor } from "../rules/actor.js";
import type { Movement, NamedClip } from "../rules/catalog.js";
import { rootAt, strideOf } from "../rules/clip.js";
import { paced } from "../rules/skill.js";
import type { Curve } from "../world/entity.js";
import { clipTime } from "./curve.js";

/** A root that ends nearer its start than this cannot be scaled to a distance. */
const SHORTEST_STRIDE = 0.01;

export interface Setting {
  readonly start: number;
  readonly place: Vec3;
  readonly aim: Pose;
  /** How many times as fast a dash's clip is played. */
  readonly pace: number;
}

/** A blink is a dash that takes no time. None for a movement that has nowhere to go. */
export function layOwnMove(map: Walkable, actor: Actor, movement: Movement, setting: Setting): Curve | undefined {
  const { start, place, aim } = setting;
  const distance = flatDistance(place, aim.position);
  const straight = (yaw: number, metres: number, speed: number): Curve => {
    const { end } = map.sweep(place, add(place, ahead(metres, yaw)));
    const duration = Math.ceil((flatDistance(place, end) / speed) * 1000);
    return { state: "dash", start, duration, from: { position: place, yaw }, to: { position: end, yaw } };
  };

  switch (movement.kind) {
    case "dash": {
      const clip = actor.clip(movement.action);
      return clip && sweepDash(map, aimDash(movement, clip, actor.archetype.rootScale, setting));
    }
    case "rush":
      if (distance <= movement.gap) return undefined;
      return straight(yawToward(place, aim.position), distance - movement.gap, movement.speed);
    case "blink":
      if (distance < 1e-6) return straight(aim.yaw, movement.metres, Infinity);
      return straight(yawToward(place, aim.position), Math.min(movement.metres, distance), Infinity);
  }
}

type AimedDash = Omit<Curve, "duration" | "to"> & { readonly clip: NamedClip; readonly scale: number };

function aimDash(movement: Movement & { kind: "dash" }, clip: NamedClip, size: number, setting: Setting): AimedDash {
  const { start, place, aim } = setting;
  const { distance, gap } = movement;
  const time = paced(clip.duration, setting.pace);
  const span = time === clip.duration ? undefined : time;
  const dash = { state: "dash", start, from: { position: place, yaw: aim.yaw }, clip, scale: size, span } as const;

  const stride = strideOf(clip);
  const scaledTo = (metres: number): AimedDash => ({ ...dash, scale: metres / stride, heightScale: size });
  if (stride < SHORTEST_STRIDE) return dash;
  if (gap === undefined) return distance === undefined ? dash : scaledTo(distance);

  // A clip may end to one side of where it faces.
  const away = flatDistance(place, aim.position);
  const aside = yawToward(ORIGIN, rootAt(clip, clip.duration).offset);
  const yaw = wrapped((away > 0 ? yawToward(place, aim.position) : aim.yaw) - aside);
  return { ...scaledTo(clamp(away - gap, 0, distance ?? Infinity)), from: { position: place, yaw } };
}

/** At a wall a dash keeps its rhythm, and ends at the last whole millisecond before it. */
function sweepDash(map: Walkable, dash: AimedDash): Curve {
  const { clip, span, from } = dash;
  const placeAt = (at: number): Vec3 =>
    add(from.position, scale(rotate(rootAt(clip, at).offset, from.yaw), dash.scale));

  let duration = span ?? clip.duration;
  let position = from.position;
  let reached = 0;
  for (const key of clip.root) {
    const goal = placeAt(key.at);
    const sweep = map.sweep(position, goal);
    if (barred(sweep)) {
      const whole = flatDistance(position, goal);
      const part = whole > 0 ? Math.min(flatDistance(position, sweep.end) / whole, 1) : 0;
      reached += Math.floor((key.at - reached) * part);
      duration = span === undefined ? reached : Math.floor((reached * span) / clip.duration);
      position = map.sweep(position, placeAt(clipTime(clip, span, duration))).end;
      break;
    }
    reached = key.at;
    position = sweep.end;
  }

  const yaw = wrapped(from.yaw + rootAt(clip, clipTime(clip, span, duration)).yaw);
  return { ...dash, duration, to: { position, yaw } };
}
