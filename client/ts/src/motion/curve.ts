// Where a curve has its body at any time. Client and shard compute the same poses from its entry parameters.
import { add, atHeight, between, clamp, type Pose, rotate, scale, subtract, type Vec3, wrapped } from "../geometry.js";
import { barred } from "../map/sweep.js";
import type { Terrain } from "../map/terrain.js";
import { type Clip, rootAt } from "../rules/clip.js";
import type { Curve, Flight } from "../world/entity.js";

export function curvePose(curve: Curve, time: number, terrain: Terrain): Pose {
  const elapsed = time - curve.start;
  if (elapsed >= curve.duration) return curve.to;
  if (elapsed <= 0) return curve.from;

  const { position: from, yaw } = curve.from;
  const to = curve.to.position;
  if (curve.flight) {
    const place = between(from, to, progress(curve.flight, elapsed));
    return { position: atHeight(place, from.y + rise(curve.flight, elapsed)), yaw };
  }

  // Whatever the curve would miss its end by is spread over its length.
  const part = elapsed / curve.duration;
  const soFar = travel(curve, elapsed);
  const whole = travel(curve, curve.duration);
  let position = add(add(from, soFar), scale(subtract(subtract(to, from), whole), part));

  // Following the ground there keeps it to its own floor.
  const walk = terrain.sweep(from, position);
  const ground = barred(walk) ? terrain.ground(position) : walk.end.y;
  if (ground !== undefined) {
    const lift = from.y - (terrain.ground(from) ?? from.y);
    position = atHeight(position, ground + Math.max(0, lift * (1 - part) + soFar.y - whole.y * part));
  }

  const { clip } = curve;
  return { position, yaw: clip ? wrapped(yaw + rootAt(clip, clipTime(clip, curve.span, elapsed)).yaw) : yaw };
}

/** How far into its clip a dash is, if the whole clip takes `span`. */
export function clipTime(clip: Clip, span: number | undefined, elapsed: number): number {
  if (elapsed >= (span ?? clip.duration)) return clip.duration;
  return span === undefined ? elapsed : Math.floor((elapsed * clip.duration) / span);
}

/** How far above its start a flight is. */
export function rise({ lift, gravity, topAt }: Flight, elapsed: number): number {
  const up = lift > 0 ? Math.min(elapsed, topAt) / 1000 : 0;
  const down = Math.max(elapsed - topAt, 0) / 1000;
  return lift * up - (gravity * (up * up + down * down)) / 2;
}

function progress({ drift, heldAt, heldFor }: Flight, elapsed: number): number {
  return drift > 0 ? Math.min(elapsed - clamp(elapsed - heldAt, 0, heldFor), drift) / drift : 0;
}

/** How far along the ground a curve has come, and how high above it, before it is fitted to its end. */
function travel(curve: Curve, elapsed: number): Vec3 {
  const { clip, scale: factor = 1, height = 0 } = curve;
  if (clip) {
    const { offset } = rootAt(clip, clipTime(clip, curve.span, elapsed));
    return atHeight(scale(rotate(offset, curve.from.yaw), factor), offset.y * (curve.heightScale ?? factor));
  }

  const part = elapsed / curve.duration;
  const way = subtract(curve.to.position, curve.from.position);
  if (curve.state === "knockback") return atHeight(scale(way, (part * (2 - part * factor)) / (2 - factor)), 0);
  return atHeight(scale(way, part), height * 4 * part * (1 - part));
}
