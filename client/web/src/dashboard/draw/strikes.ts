// Strikes and ground areas. A shape flashes where it lands, a strike with none streaks to its target, and a projectile
// flies there.
import type { Camera } from "../model/camera";
import { mix, TURN } from "../../draw/geometry";
import { isDimmed, type Moment } from "../model/moment";
import type { Point, Shape, Strike } from "../shard/messages";
import { COLOUR, factionColour } from "../../draw/palette";
import { fill, inOwnAxes, line, type Pen, stroke } from "../../draw/pen";

const FLASH_MS = 450;
const PROJECTILE_PIXELS = 3;
/** The canvas angle of +y, which is ahead in a strike's own axes. */
const AHEAD = TURN / 4;

function traceShape(pen: Pen, shape: Shape, scale: number): void {
  const radius = Math.max(shape.radius * scale, 0);
  const inner = Math.max(shape.inner_radius * scale, 0);

  pen.beginPath();
  switch (shape.kind) {
    case "sphere":
      pen.arc(0, 0, radius, 0, TURN);
      break;
    case "rectangle":
      pen.rect((-shape.width / 2) * scale, 0, shape.width * scale, shape.length * scale);
      break;
    case "sector":
      pen.moveTo(0, 0);
      pen.arc(0, 0, radius, AHEAD - shape.angle / 2, AHEAD + shape.angle / 2);
      pen.closePath();
      break;
    case "ring":
      pen.arc(0, 0, radius, 0, TURN);
      pen.moveTo(inner, 0);
      pen.arc(0, 0, inner, TURN, 0, true);
      break;
  }
}

function traceStreak(pen: Pen, camera: Camera, from: Point, to: Point, age: number): void {
  const tail = { x: mix(from.x, to.x, age), z: mix(from.z, to.z, age) };
  pen.beginPath();
  line(pen, camera.toScreen(tail), camera.toScreen(to));
}

function drawShape(pen: Pen, camera: Camera, place: Point & { yaw: number }, shape: Shape, colour: string): void {
  const at = camera.toScreen(place);
  const reach = shape.kind === "rectangle" ? shape.length + shape.width : shape.radius;
  if (!camera.shows(at, reach * camera.scale)) return;

  inOwnAxes(pen, at, place.yaw, () => {
    traceShape(pen, shape, camera.scale);
    fill(pen, `${colour}40`);
    stroke(pen, colour, 1.5);
  });
}

function drawProjectile(pen: Pen, camera: Camera, from: Point, to: Point, part: number, colour: string): void {
  const at = camera.toScreen({ x: mix(from.x, to.x, part), z: mix(from.z, to.z, part) });
  pen.beginPath();
  pen.arc(at.x, at.y, PROJECTILE_PIXELS, 0, TURN);
  fill(pen, COLOUR.text);
  stroke(pen, colour, 2);
}

export function drawAreas(pen: Pen, camera: Camera, moment: Moment): void {
  for (const area of moment.areas) {
    pen.globalAlpha = isDimmed(moment, area.id) ? 0.2 : 0.6;
    drawShape(pen, camera, area, area.shape, factionColour(area.faction));
  }
  pen.globalAlpha = 1;
}

export function drawStrikes(pen: Pen, camera: Camera, moment: Moment, strikes: Strike[]): void {
  for (const strike of strikes) {
    const flying = strike.kind === "launch";
    const age = (moment.time - strike.time) / (flying ? strike.flight : FLASH_MS);
    if (!(age >= 0 && age < 1)) continue;

    const caster = moment.bodies.get(strike.caster);
    const target = moment.bodies.get(strike.target);
    const from = strike.kind === "chain" ? strike.from : caster;
    const colour = caster ? factionColour(caster.faction) : COLOUR.quiet;
    pen.globalAlpha = (flying ? 1 : 1 - age * age) * (isDimmed(moment, strike.caster) ? 0.25 : 1);

    if (flying) {
      drawProjectile(pen, camera, strike.from, target ?? strike, age, colour);
    } else if (strike.shape) {
      drawShape(pen, camera, strike, strike.shape, colour);
    } else if (from && target) {
      traceStreak(pen, camera, from, target, age);
      stroke(pen, colour, 2);
    }
  }
  pen.globalAlpha = 1;
}
