// Where and how large each body is on the screen. Drawing and clicking both go by this.
import type { Camera, Pixel } from "../model/camera";
import { clamp } from "../../draw/geometry";
import { type Body, isDimmed, isVehicle, type Moment } from "../model/moment";
import type { Terrain } from "../model/terrain";
import type { Entity } from "../shard/messages";

/** Below this many pixels a metre, a body is only a dot. */
export const DETAIL_FROM = 2.5;
const CLICK_SLACK = 8;
const AIRBORNE = new Set<Entity["motion"]>(["jump", "fall", "knockback", "knock_up"]);

export interface Figure {
  body: Body;
  at: Pixel;
  /** On the ground: below `at` while the body is in the air. */
  foot: Pixel;
  radius: number;
  watched: boolean;
  /** Undefined outside the watched player's view. */
  tier: number | undefined;
  dimmed: boolean;
}

/** Far dots are dimmed less, or they would be lost in the ground. */
export function opacity({ dimmed }: Figure, scale: number): number {
  if (!dimmed) return 1;
  return scale < DETAIL_FROM ? 0.6 : 0.33;
}

function figureOf(body: Body, moment: Moment, camera: Camera, terrain: Terrain): Figure {
  const lift = AIRBORNE.has(body.motion) ? clamp(body.y - terrain.ground(body), 0, 6) : 0;
  const foot = camera.toScreen(body);
  const smallest = clamp(camera.scale * 0.8, 2, 5) * (body.boss ? 1.8 : 1);

  return {
    body,
    at: { x: foot.x, y: foot.y - lift * camera.scale * 0.7 },
    foot,
    radius: Math.max(body.radius * camera.scale, smallest) * (1 + lift * 0.1),
    watched: body.id === moment.watch?.id,
    tier: moment.tiers.get(body.id),
    dimmed: isDimmed(moment, body.id),
  };
}

function layer({ body, watched, dimmed }: Figure): number {
  if (isVehicle(body)) return 1;
  if (body.motion === "dead") return 0;
  if (watched) return 4;
  return dimmed ? 2 : 3;
}

/** The figures on the screen, back to front. A keeper is drawn as its blocker. */
export function layOut(moment: Moment, camera: Camera, terrain: Terrain): Figure[] {
  const keepers = new Set(moment.blockers.map(({ keeper }) => keeper));
  return Array.from(moment.bodies.values(), (body) => figureOf(body, moment, camera, terrain))
    .filter(({ body, at, radius }) => !keepers.has(body.id) && camera.shows(at, 2 * radius + 60))
    .sort((a, b) => layer(a) - layer(b));
}

/** The figure under the pointer. Players come first, or a rider could not be told from its vehicle. */
export function figureAt(figures: Figure[], pointer: Pixel): Figure | undefined {
  const gap = ({ at }: Figure): number => Math.hypot(at.x - pointer.x, at.y - pointer.y);
  const near = figures.filter((figure) => gap(figure) <= figure.radius + CLICK_SLACK).sort((a, b) => gap(a) - gap(b));
  return near.find(({ body }) => body.player) ?? near[0];
}
