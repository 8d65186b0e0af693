// What passes in a moment: blasts, missiles, sparks and numbers. Each is a function of its own age, from 0 to 1.
import type { Pose, Shape, Vec3 } from "@fray/client";
import { mix, type Pixel, TURN } from "../../draw/geometry";
import { fill, label, type Pen, stroke } from "../../draw/pen";
import { glow, shade, spot } from "../art/brush";
import { chance } from "../art/chance";
import { type Camera, onPlane } from "./camera";
import { drawRing, pointIn, traceShape } from "./shapes";

/** A hidden tab draws nothing, so nothing would end. */
const MOST = 300;
/** Blows land about this far up a body, on the screen's plane. */
const CHEST = 1;

export interface Flash {
  /** Under the figures or over them, in metres; or over all, in pixels. */
  layer: "ground" | "air" | "text";
  life: number;
  draw(pen: Pen, age: number, camera: Camera): void;
}

export class Flashes {
  private live: { flash: Flash; born: number }[] = [];

  add(...flashes: Flash[]): void {
    for (const flash of flashes) this.live.push({ flash, born: performance.now() });
    this.live = this.live.slice(-MOST);
  }

  draw(pen: Pen, camera: Camera, layer: Flash["layer"], time: number): void {
    this.live = this.live.filter(({ flash, born }) => time < born + flash.life);
    for (const { flash, born } of this.live) {
      if (flash.layer !== layer) continue;
      flash.draw(pen, Math.max(time - born, 0) / flash.life, camera);
      pen.globalAlpha = 1;
    }
  }
}

function newSeed(): number {
  return Math.floor(Math.random() * 2 ** 30);
}

function chest(point: Vec3): Pixel {
  const { x, y } = onPlane(point);
  return { x, y: y - CHEST };
}

/** Motes that rise all over a shape. `age` may run on past 1, for an area that lasts. */
export function drawEmbers(pen: Pen, shape: Shape, at: Pose, colour: string, seed: number, age: number): void {
  for (let ember = 0; ember < 14; ++ember) {
    const life = (age + chance(seed, ember)) % 1;
    const { x, y } = onPlane(pointIn(shape, at, chance(seed, ember, 1), chance(seed, ember, 2)));
    glow(pen, x, y - life * 1.3, 0.7 * (1 - life), colour);
    spot(pen, x, y - life * 1.3, 0.11 * (1 - life), shade(colour, 0.6), 1.7);
  }
}

export function blast(shape: Shape, at: Pose, colour: string): Flash[] {
  const seed = newSeed();
  const wave = (pen: Pen, age: number): void => {
    pen.globalAlpha = 1 - age;
    traceShape(pen, shape, at, 1 - (1 - age) ** 6);
    fill(pen, `${colour}48`);
    stroke(pen, shade(colour, 0.4), 0.2 * (1 - age));
  };
  const embers = (pen: Pen, age: number): void => {
    pen.globalAlpha = 1 - age * age;
    drawEmbers(pen, shape, at, colour, seed, age * 0.6);
  };
  return [
    { layer: "ground", life: 450, draw: wave },
    { layer: "air", life: 450, draw: embers },
  ];
}

/** `to` is asked each frame, since a missile may home. `arc` is how high it is lobbed. */
export function missile(from: Vec3, to: () => Vec3, flight: number, colour: string, arc: number): Flash {
  return {
    layer: "air",
    life: Math.max(flight, 80),
    draw(pen, age) {
      const [start, end] = [chest(from), chest(to())];
      const gap = 0.28 / Math.max(Math.hypot(end.x - start.x, end.y - start.y), 1);
      for (let link = 7; link >= 0; --link) {
        const part = Math.max(age - link * gap, 0);
        const [x, y] = [mix(start.x, end.x, part), mix(start.y, end.y, part) - 4 * arc * part * (1 - part)];
        const size = (1 - link / 8) * (arc > 0 ? 1.6 : 1);
        if (link % 2 === 0) glow(pen, x, y, size * 1.1, colour);
        spot(pen, x, y, size * 0.24, link === 0 ? shade(colour, 0.8) : colour);
      }
    },
  };
}

export function lightning(from: Vec3, to: Vec3, colour: string): Flash {
  const [start, end, seed] = [chest(from), chest(to), newSeed()];
  return {
    layer: "air",
    life: 300,
    draw(pen, age) {
      pen.globalAlpha = 1 - age * age;
      pen.beginPath();
      for (let bend = 0; bend <= 8; ++bend) {
        const stray = (axis: number): number =>
          bend % 8 === 0 ? 0 : chance(seed + Math.floor(age * 4), bend, axis) - 0.5;
        pen.lineTo(mix(start.x, end.x, bend / 8) + stray(0), mix(start.y, end.y, bend / 8) + stray(1));
      }
      stroke(pen, `${colour}70`, 0.32);
      stroke(pen, shade(colour, 0.7), 0.08);
    },
  };
}

export function sparks(at: Vec3, colour: string, size: number): Flash {
  const [{ x, y }, seed] = [chest(at), newSeed()];
  return {
    layer: "air",
    life: 300,
    draw(pen, age) {
      glow(pen, x, y, size * (1 - age), shade(colour, -0.45));
      pen.beginPath();
      for (let spark = 0; spark < 7; ++spark) {
        const [angle, reach] = [chance(seed, spark) * TURN, size * (0.6 + chance(seed, spark, 1))];
        pen.moveTo(x + Math.cos(angle) * reach * age, y + Math.sin(angle) * reach * age);
        pen.lineTo(x + Math.cos(angle) * reach * Math.sqrt(age), y + Math.sin(angle) * reach * Math.sqrt(age));
      }
      stroke(pen, shade(colour, 0.5), 0.09);
    },
  };
}

export function ripple(at: Vec3, colour: string): Flash {
  return {
    layer: "ground",
    life: 450,
    draw(pen, age) {
      pen.globalAlpha = 1 - age;
      drawRing(pen, at, 0.9 * (1 - age) + 0.15, colour, 0.12, 0.6);
    },
  };
}

/** `above` is in metres on the plane, and `size` in pixels. */
export function floating(text: string, at: Vec3, above: number, colour: string, size: number): Flash {
  const drift = (Math.random() - 0.5) * 70;
  return {
    layer: "text",
    life: 950,
    draw(pen, age, camera) {
      const { x, y } = camera.toScreen(at);
      const place = { x: x + drift * Math.sqrt(age), y: y - above * camera.scale - 46 * Math.sqrt(age) };
      pen.globalAlpha = 1 - age ** 4;
      label(pen, text, place, colour, Math.round(size * (1 + Math.max(0.5 - age * 5, 0))));
    },
  };
}
