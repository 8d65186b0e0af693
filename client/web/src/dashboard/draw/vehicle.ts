// A vehicle: a wheeled hull around its seats. Its riders are fighters, drawn over it where the shard says they are.
import type { Entity } from "../shard/messages";
import type { Figure } from "./figure";
import { COLOUR, factionColour, tierColour } from "../../draw/palette";
import { circle, fill, inOwnAxes, type Pen, polygon, stroke } from "../../draw/pen";

const SEAT_RADIUS = 0.4;
const SEAT_ROOM = 0.7;

interface Hull {
  /** How far it reaches to each side of the middle, and to each end. */
  side: number;
  end: number;
}

export function hullOf({ seats, radius }: Entity, scale: number): Hull {
  return {
    side: Math.max(radius * 0.65, ...seats.map(([x]) => Math.abs(x) + SEAT_ROOM)) * scale,
    end: Math.max(radius, ...seats.map(([, z]) => Math.abs(z) + SEAT_ROOM)) * scale,
  };
}

function drawWheels(pen: Pen, { side, end }: Hull): void {
  pen.beginPath();
  for (const axle of [-0.8, 0.25]) pen.rect(-side * 1.22, axle * end, side * 2.44, end * 0.5);
  fill(pen, COLOUR.ink);
  stroke(pen, COLOUR.wallEdge, 1);
}

function traceHull(pen: Pen, { side, end }: Hull): void {
  polygon(pen, [[-side, -end], [side, -end], [side, end], [0, end + side * 0.6], [-side, end]]);
}

export function drawVehicle(pen: Pen, { body, at, tier }: Figure, scale: number): void {
  const hull = hullOf(body, scale);
  const wrecked = body.motion === "dead";

  inOwnAxes(pen, at, body.yaw, () => {
    if (tier !== undefined) {
      traceHull(pen, { side: hull.side + 4, end: hull.end + 3.5 });
      stroke(pen, tierColour(tier), 1.5);
    }

    if (body.hidden) pen.setLineDash([3, 2]);
    drawWheels(pen, hull);
    traceHull(pen, hull);
    fill(pen, wrecked || body.hidden ? COLOUR.floor : COLOUR.wood);
    stroke(pen, wrecked ? COLOUR.dead : factionColour(body.faction), 2);

    for (const [x, z] of body.seats) {
      circle(pen, { x: x * scale, y: z * scale }, SEAT_RADIUS * scale);
      fill(pen, `${COLOUR.ink}90`);
      stroke(pen, `${COLOUR.text}60`, 1);
    }
  });
}
