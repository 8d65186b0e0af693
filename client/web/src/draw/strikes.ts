// Strikes as they land: the shape flashes on the ground, and one with no shape streaks from caster to target.
import type { Camera } from "../model/camera";
import { mix, TURN } from "../model/geometry";
import { isDimmed, type Moment } from "../model/moment";
import type { Point, Shape, Strike } from "../shard/messages";
import { COLOUR, factionColour } from "./palette";
import { fill, inOwnAxes, line, type Pen, stroke } from "./pen";

const FLASH_MS = 450;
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

export function drawStrikes(pen: Pen, camera: Camera, moment: Moment, strikes: Strike[]): void {
  for (const strike of strikes) {
    const age = (moment.time - strike.time) / FLASH_MS;
    if (age < 0 || age >= 1) continue;

    const { shape } = strike;
    const caster = moment.bodies.get(strike.caster);
    const target = moment.bodies.get(strike.target);
    const colour = caster ? factionColour(caster.faction) : COLOUR.quiet;
    pen.globalAlpha = (1 - age * age) * (isDimmed(moment, strike.caster) ? 0.25 : 1);

    if (shape) {
      const at = camera.toScreen(strike);
      const reach = shape.kind === "rectangle" ? shape.length + shape.width : shape.radius;
      if (!camera.shows(at, reach * camera.scale)) continue;

      inOwnAxes(pen, at, strike.yaw, () => {
        traceShape(pen, shape, camera.scale);
        fill(pen, `${colour}40`);
        stroke(pen, colour, 1.5);
      });
    } else if (caster && target) {
      traceStreak(pen, camera, caster, target, age);
      stroke(pen, colour, 2);
    }
  }
  pen.globalAlpha = 1;
}
