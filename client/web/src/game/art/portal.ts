// A portal: a whirlpool of light in a kerb of stone, with standing stones around it. The pen works in metres.
import { TURN } from "../../draw/geometry";
import { fill, type Pen, stroke } from "../../draw/pen";
import { glow, hinged, INK, patch, piece, shade, spot, thread } from "./brush";
import { chance } from "./chance";

/** Half of its extent along each of its own axes, and how round its corners are. */
export interface Pool {
  across: number;
  along: number;
  corner: number;
}

const ARMS = 5;
const STONE = "#8d93a5";
const RUNES = ["M0 -21V-8M0 -21L3 -17L0 -14", "M-2 -21L2 -15L-2 -9", "M0 -21V-8M-3 -18L3 -12"] as const;

function tracePool(pen: Pen, { across, along, corner }: Pool, margin = 0): void {
  pen.beginPath();
  pen.roundRect(-across - margin, -along - margin, 2 * (across + margin), 2 * (along + margin), corner + margin);
}

/** In a circle of radius 1. */
function paintWhirl(pen: Pen, colour: string, turn: number): void {
  const depth = pen.createRadialGradient(0, 0, 0, 0, 0, 1);
  depth.addColorStop(0, "#ffffff");
  depth.addColorStop(0.16, shade(colour, 0.4));
  depth.addColorStop(0.5, shade(colour, -0.45));
  depth.addColorStop(1, shade(colour, -0.82));
  pen.fillStyle = depth;
  pen.fillRect(-1, -1, 2, 2);

  for (let arm = 0; arm < ARMS; ++arm) {
    const angle = (arm * TURN) / ARMS;
    hinged(pen, 0, 0, angle + turn, () => patch(pen, "M0 0C.3 -.3 .9 -.1 .8 .9C.7 .1 .3 -.15 0 0Z", `${colour}70`));
    hinged(pen, 0, 0, angle + turn * 1.7, () => patch(pen, "M0 0C.2 -.2 .6 -.1 .55 .5C.5 0 .2 -.14 0 0Z", "#ffffff50"));
  }
}

export function paintPool(pen: Pen, pool: Pool, colour: string, time: number): void {
  tracePool(pen, pool, 0.3);
  fill(pen, shade(STONE, -0.25));
  stroke(pen, INK, 0.1);
  tracePool(pen, pool, 0.15);
  pen.setLineDash([0.3, 0.25, 0.02, 0.25]);
  pen.lineDashOffset = -time / 2500;
  stroke(pen, shade(colour, 0.5), 0.08);
  pen.setLineDash([]);

  pen.save();
  tracePool(pen, pool);
  stroke(pen, INK, 0.1);
  pen.clip();
  pen.scale(pool.across * 1.2, pool.along * 1.2);
  paintWhirl(pen, colour, time / 1400);
  pen.restore();
}

/** With its foot at the origin. */
export function paintStandingStone(pen: Pen, index: number, colour: string, time: number): void {
  pen.scale(0.055, 0.055);
  spot(pen, 1, 0, 9, "#00000050", 0.45);
  piece(pen, "M-6 0L-5 -22L-1 -29L5 -24L6 0Q0 3 -6 0Z", STONE);
  patch(pen, "M-1 -29L5 -24L6 0L3 1L2 -22Z", shade(STONE, -0.3));
  glow(pen, 0, -15, 11 + 3 * Math.sin(time / 500 + index), colour);
  thread(pen, RUNES[index % RUNES.length] ?? "", shade(colour, 0.75), 1.2);
}

/** Sparks that rise from a pool of that radius about the origin. */
export function paintMotes(pen: Pen, radius: number, colour: string, time: number): void {
  for (let mote = 0; mote < 14; ++mote) {
    const age = time / 2200 + chance(mote, 0, 1);
    const [life, part] = [Math.floor(age), age % 1];
    const [x, y] = [chance(mote, life, 2) * 2 - 1, chance(mote, life, 3) * 2 - 1];
    glow(pen, x * radius * 0.8, y * radius * 0.8 - part * 2.2, 0.32 * Math.sin(part * Math.PI), colour);
  }
}
