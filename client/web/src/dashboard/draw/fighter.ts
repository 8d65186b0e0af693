// A fighter's body: a disc for a player, a diamond for an NPC and a spiked disc for a boss, with a nose for facing.
import { TURN } from "../../draw/geometry";
import type { Figure } from "./figure";
import { COLOUR, factionColour, tierColour } from "../../draw/palette";
import { circle, fill, inOwnAxes, line, type Pen, polygon, stroke } from "../../draw/pen";

/** A trail covers this many seconds of travel. */
const TRAIL_S = 0.2;

function star(pen: Pen, corners: number, outer: number, inner: number): void {
  pen.beginPath();
  for (let corner = 0; corner < corners; ++corner) {
    const reach = corner % 2 === 0 ? outer : inner;
    pen.lineTo(reach * Math.sin((corner * TURN) / corners), reach * Math.cos((corner * TURN) / corners));
  }
  pen.closePath();
}

function drawCorpse(pen: Pen, { at: { x, y }, radius }: Figure): void {
  const arm = radius * 0.7;
  pen.beginPath();
  line(pen, { x: x - arm, y: y - arm }, { x: x + arm, y: y + arm });
  line(pen, { x: x - arm, y: y + arm }, { x: x + arm, y: y - arm });
  stroke(pen, COLOUR.dead, Math.max(radius * 0.35, 1.5));
}

function drawShadow(pen: Pen, { at, foot, radius }: Figure): void {
  pen.beginPath();
  pen.ellipse(foot.x, foot.y, radius * 0.9, radius * 0.5, 0, 0, TURN);
  fill(pen, `${COLOUR.ink}c0`);
  pen.beginPath();
  line(pen, foot, at);
  stroke(pen, `${COLOUR.text}70`, 1);
}

function drawTrail(pen: Pen, { body, at, radius }: Figure, scale: number): void {
  const length = Math.hypot(body.vx, body.vz) * TRAIL_S * scale;
  inOwnAxes(pen, at, Math.atan2(body.vx, body.vz), () => {
    polygon(pen, [[-radius, 0], [radius, 0], [0, -length]]);
    fill(pen, `${body.motion === "dash" ? factionColour(body.faction) : COLOUR.text}70`);
  });
}

function drawBody(pen: Pen, { body, at, radius }: Figure): void {
  const colour = factionColour(body.faction);

  inOwnAxes(pen, at, body.yaw, () => {
    if (body.boss) star(pen, 20, radius * 1.1, radius * 0.85);
    else if (body.player) circle(pen, { x: 0, y: 0 }, radius);
    else star(pen, 4, radius * 1.2, radius * 1.2);

    if (body.hidden) {
      pen.setLineDash([3, 2]);
      stroke(pen, colour, 1.5);
    } else {
      fill(pen, colour);
      stroke(pen, body.boss ? COLOUR.gold : COLOUR.ink, body.boss ? 2 : 1);
    }

    polygon(pen, [[-radius * 0.45, radius * 0.35], [radius * 0.45, radius * 0.35], [0, radius * 1.35]]);
    fill(pen, COLOUR.text);
  });
}

/** The ring that marks the watched player, or gives the tier of one that it sees. */
function drawRing(pen: Pen, { at, radius, watched, tier }: Figure): void {
  if (watched) {
    circle(pen, at, radius + 5);
    stroke(pen, `${COLOUR.text}40`, 7);
    stroke(pen, COLOUR.text, 2);
  } else if (tier !== undefined) {
    circle(pen, at, radius * 1.15 + 2.5);
    stroke(pen, tierColour(tier), 1.5);
  }
}

/** All that is drawn of a body from far away. */
export function drawDot(pen: Pen, figure: Figure): void {
  const { body, at, radius, watched } = figure;
  circle(pen, at, radius);
  fill(pen, body.motion === "dead" ? COLOUR.dead : factionColour(body.faction));
  if (watched) drawRing(pen, figure);
}

export function drawFighter(pen: Pen, figure: Figure, scale: number): void {
  const { motion } = figure.body;
  if (motion === "dash" || motion === "knockback") drawTrail(pen, figure, scale);
  if (figure.at.y < figure.foot.y) drawShadow(pen, figure);

  drawRing(pen, figure);
  if (motion === "dead") drawCorpse(pen, figure);
  else drawBody(pen, figure);
}
