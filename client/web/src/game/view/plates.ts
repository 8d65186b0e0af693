// What hangs over a head: health, a cast in progress and a name. The pen works in pixels.
import type { EntityId } from "@fray/client";
import { clamp, type Pixel } from "../../draw/geometry";
import { label, type Pen } from "../../draw/pen";
import { GOLD, INK, shade } from "../art/brush";
import { nameOf } from "../words";
import { type Actor, healthShare, progressOf } from "./actors";
import type { Camera } from "./camera";
import { standing } from "./figures";

export const STANCE_COLOURS = { friendly: "#6fdc8c", neutral: "#e9d27c", hostile: "#ff5a5f" };

function overhead(camera: Camera, actor: Actor): Pixel {
  const { x, y } = standing(actor);
  return camera.toScreen({ x, y: 0, z: y - actor.height * 1.2 - (actor.vehicle ? 0.8 : 0.15) });
}

function drawBars(pen: Pen, camera: Camera, actor: Actor, targeted: boolean, now: number): void {
  const { entity, action } = actor;
  const idle = actor.vehicle && !entity.side.crewed;
  const { x, y } = overhead(camera, actor);
  const width = clamp(entity.archetype.radius * 2.4 * camera.scale, 22, 90);
  const bar = (down: number, share: number, colour: string): void => {
    pen.fillStyle = colour;
    pen.fillRect(x - width / 2, y + down, width * share, 3);
  };
  const trough = (down: number): void => {
    pen.fillStyle = INK;
    pen.fillRect(x - width / 2 - 1, y + down - 1, width + 2, 5);
  };

  if (entity.health < entity.maxHealth || targeted) {
    trough(0);
    bar(0, actor.shownHealth, "#fff6d8");
    bar(0, healthShare(entity), STANCE_COLOURS[idle ? "neutral" : actor.stance]);
  }
  if (!actor.self && (action.state === "cast" || action.state === "channel")) {
    trough(4);
    bar(4, progressOf(action, now), GOLD);
  }
}

export function drawPlates(pen: Pen, camera: Camera, actors: Actor[], target: EntityId, now: number): void {
  const plated = actors.filter(({ motion, self }) => motion.state !== "dead" && (motion.state !== "ride" || self));
  for (const actor of plated) drawBars(pen, camera, actor, actor.entity.id === target, now);

  // Where names would cover each other, the one that matters most is written.
  const rank = ({ self, entity }: Actor): number =>
    self ? 3 : entity.id === target ? 2 : Number(entity.archetype.boss);
  const written: Pixel[] = [];
  for (const actor of plated.sort((a, b) => rank(b) - rank(a) || a.entity.id - b.entity.id)) {
    const { x, y } = overhead(camera, actor);
    const { archetype } = actor.entity;
    if (rank(actor) === 0 && (!archetype.player || camera.scale < 16)) continue;
    if (written.some((other) => Math.abs(other.x - x) < 44 && Math.abs(other.y - y) < 26)) continue;

    const colour = actor.self ? "#ffffff" : archetype.boss ? GOLD : shade(actor.colour, 0.55);
    label(pen, nameOf(actor.entity), { x, y: y - 4 }, colour, rank(actor) > 0 ? 12 : 10);
    written.push({ x, y });
  }
}
