// One actor on the screen: its shadow, its body, and what its effects look like.
import { clamp, TURN } from "../../draw/geometry";
import type { Pen } from "../../draw/pen";
import { glow, GOLD, hinged, patch, shade, spot } from "../art/brush";
import { RISE } from "../art/land";
import { effectColour, painterOf } from "../art/looks";
import { FIGURE_HEIGHT } from "../art/posture";
import { paintWagon } from "../art/works";
import { type Actor, progressOf } from "./actors";
import { onPlane } from "./camera";
import { drawRing } from "./shapes";

const SWING_MS = 280;
const FLINCH_MS = 180;
const FADE_MS = 250;
/** Height off the ground is drawn in full, where the land's is foreshortened. */
const LEAP = 1 - RISE;

/** One frame's time on the page's clock, and on the scene's. */
export interface Moment {
  time: number;
  now: number;
}

/** Where on the plane its feet are drawn. */
export function standing({ position, foot }: Actor): { x: number; y: number } {
  const { x, y } = onPlane(position);
  return { x, y: y - (position.y - foot.y) * LEAP };
}

export function drawFooting(pen: Pen, actor: Actor, targeted: boolean): void {
  const { foot, entity, motion } = actor;
  if (actor.keeper || motion.state === "ride") return;

  const { x, y } = onPlane(foot);
  const radius = entity.archetype.radius * (actor.vehicle ? 1.35 : 1) + 0.15;
  const squash = actor.vehicle ? 0.9 : 0.5;
  spot(pen, x, y, radius, "#0b141c55", squash);
  if (targeted) drawRing(pen, foot, radius + 0.35, actor.stance === "friendly" ? "#7dff9e" : "#ff4d5e", 0.14, squash);
  if (!actor.self || motion.state === "dead") return;

  drawRing(pen, foot, radius + 0.3, "#fff6d8", 0.1, squash);
  pen.save();
  pen.translate(x, y);
  pen.scale(1, squash);
  pen.rotate(-actor.yaw);
  pen.translate(0, radius + 0.4);
  patch(pen, "M-0.3 0H0.3L0 0.5Z", "#fff6d8");
  pen.restore();
}

/** How far it leans forward, in radians. */
function tilt({ motion, pace }: Actor, now: number): number {
  if (motion.state === "dead") return -TURN / 4;
  if (!("duration" in motion)) return pace * 0.08;

  const part = clamp((now - motion.start) / Math.max(motion.duration, 1), 0, 1);
  if (motion.state === "knock_up") return -TURN * part;
  if (motion.state === "dash") return motion.clip?.name === "roll" ? TURN * part : 0.45;
  return motion.state === "knockback" ? -0.6 : 0;
}

function drawBody(pen: Pen, actor: Actor, { time, now }: Moment): void {
  const { entity, action, yaw, height } = actor;
  const dead = actor.motion.state === "dead";
  const stride = Math.sin((actor.travelled * 5.5) / height) * actor.pace;
  const flinch = Math.max(1 - (time - actor.hurtAt) / FLINCH_MS, 0);
  const breath = dead ? 0 : Math.sin(time / 380 + (entity.id % 7)) * 0.015;
  const unit = height / FIGURE_HEIGHT;

  pen.scale(unit * (Math.sin(yaw) < -0.01 ? -1 : 1) * (1 + flinch * 0.12), unit * (1 + breath - flinch * 0.12));
  hinged(pen, 0, dead ? -4 : -18 - Math.abs(stride) * 1.8, tilt(actor, now) - flinch * 0.2, () => {
    pen.translate(0, 18);
    painterOf(entity.archetype)(pen, {
      colour: dead ? "#6c6f7a" : shade(actor.colour, Math.round(flinch) * 0.6 - 0.08),
      away: !dead && Math.cos(yaw) < -0.75,
      swing: Math.max(1 - (time - actor.struckAt) / SWING_MS, 0),
      charge: action.state === "cast" ? progressOf(action, now) : Number(action.state === "channel"),
      stride,
      dead,
      time,
    });
  });
}

function drawVehicle(pen: Pen, actor: Actor, riders: Actor[]): void {
  const { archetype, parts, id } = actor.entity;
  const guns = archetype.slots.flatMap((slot, index) => {
    const [seat, part] = [archetype.seats[slot.seat], parts[index]];
    const gunner = riders.find(
      ({ motion }) => motion.state === "ride" && motion.vehicle === id && motion.seat === slot.seat,
    );
    return seat && part !== undefined ? [{ seat: seat.offset, part, yaw: gunner?.yaw ?? actor.yaw + seat.yaw }] : [];
  });
  const colour = actor.motion.state === "dead" ? "#3a3540" : actor.colour;
  paintWagon(pen, { archetype, yaw: actor.yaw, colour, travelled: actor.travelled, guns });
}

/** Motes rise from whoever bears an effect that ends, and stars circle the stunned. */
function drawAfflictions(pen: Pen, { entity, action, height }: Actor, time: number): void {
  const width = entity.archetype.radius + 0.2;
  const passing = entity.effects.filter(({ dormant, ends }) => !dormant && ends < Infinity).slice(0, 3);
  passing.forEach(({ effect }, index) => {
    const colour = effectColour(effect.key);
    if (effect.key === "ward") glow(pen, 0, -height / 2, height * 0.9, shade(colour, -0.6));
    for (let mote = 0; mote < 3; ++mote) {
      const age = (time / 900 + mote / 3 + index * 0.13) % 1;
      spot(pen, Math.sin(mote * 2.4 + index + age * 2) * width, -age * height, 0.12 * (1 - age) + 0.02, colour);
    }
  });

  if (action.state !== "stun" && action.state !== "fear") return;
  for (let star = 0; star < 3; ++star) {
    const angle = time / 150 + (star * TURN) / 3;
    spot(
      pen,
      Math.cos(angle) * width,
      Math.sin(angle) * 0.2 - height,
      0.13,
      action.state === "stun" ? GOLD : "#b877ff",
    );
  }
}

export function drawFigure(pen: Pen, actor: Actor, everyone: Actor[], moment: Moment, opacity = 1): void {
  const { x, y } = standing(actor);
  const dead = actor.motion.state === "dead";
  const unseen = actor.entity.effects.some(({ effect }) => effect.hidden);
  const arrived = clamp((moment.time - actor.seenAt) / FADE_MS, 0.1, 1);

  pen.globalAlpha = opacity * arrived * (dead || unseen ? 0.55 : 1);
  hinged(pen, x, y, 0, () => {
    if (actor.vehicle) drawVehicle(pen, actor, everyone);
    else drawBody(pen, actor, moment);
  });
  if (!dead) {
    hinged(pen, x, y, 0, () => {
      drawAfflictions(pen, actor, moment.time);
    });
  }
  pen.globalAlpha = 1;
}
