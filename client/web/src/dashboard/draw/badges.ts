// What hangs around a body: health, stun and name above it; cast bar and effects below.
import type { Pixel } from "../model/camera";
import { clamp, TURN } from "../../draw/geometry";
import { healthShare, isVehicle } from "../model/moment";
import type { Figure } from "./figure";
import { COLOUR, effectColour, healthColour } from "../../draw/palette";
import { circle, fill, label, type Pen } from "../../draw/pen";
import { hullOf } from "./vehicle";

const MOST_EFFECTS = 6;
const LONGEST_NAME = 24;

function shorten(name: string): string {
  const letters = Array.from(name);
  return letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME).join("")}…` : name;
}

/** How far from the middle of a figure its badges start. */
function clearance({ body, radius, watched }: Figure, scale: number): number {
  return (isVehicle(body) ? hullOf(body, scale).end : radius * 1.15) + (watched ? 8 : 5);
}

export function drawBar(pen: Pen, { x, y }: Pixel, width: number, share: number, colour: string): void {
  pen.fillStyle = COLOUR.ink;
  pen.fillRect(x - width / 2 - 1, y - 1, width + 2, 5);
  pen.fillStyle = colour;
  pen.fillRect(x - width / 2, y, width * clamp(share, 0, 1), 3);
}

function drawEffects(pen: Pen, { x, y }: Pixel, effects: string[]): void {
  effects.forEach((key, index) => {
    circle(pen, { x: x + (index - (effects.length - 1) / 2) * 6, y }, 2.5);
    fill(pen, effectColour(key));
  });
}

function drawStun(pen: Pen, { at, radius }: Figure, time: number): void {
  for (let spark = 0; spark < 3; ++spark) {
    const angle = time / 160 + (spark * TURN) / 3;
    circle(pen, { x: at.x + Math.cos(angle) * (radius + 3), y: at.y - radius * 0.7 + Math.sin(angle) * 3 }, 2);
    fill(pen, COLOUR.gold);
  }
}

export function drawBadges(pen: Pen, figure: Figure, scale: number, time: number): void {
  const { body, at, radius } = figure;
  if (body.motion === "dead") return;

  const gap = clearance(figure, scale);
  const width = clamp(radius * 3, 14, 64);
  const health = healthShare(body);
  const hurt = body.health < body.max_health;
  if (hurt || body.boss) drawBar(pen, { x: at.x, y: at.y - gap - 3 }, width, health, healthColour(health));

  let below = at.y + gap;
  if (body.action === "stun" || body.action === "fear") drawStun(pen, figure, time);
  if (body.action === "cast" || body.action === "channel") {
    const share = body.action === "cast" ? body.progress : 1 - body.progress;
    drawBar(pen, { x: at.x, y: below }, width, share, COLOUR[body.action]);
    below += 6;
  }
  drawEffects(pen, { x: at.x, y: below + 2 }, body.effects.slice(0, MOST_EFFECTS));
}

export function drawName(pen: Pen, figure: Figure, scale: number): void {
  const { body, at } = figure;
  const place = { x: at.x, y: at.y - clearance(figure, scale) - 8 };
  label(pen, shorten(body.name || body.archetype), place, body.boss ? COLOUR.gold : COLOUR.text);
}
