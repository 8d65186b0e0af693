// Things that are built: vehicles and gates. The pen works in metres.
import type { Archetype, Vec3 } from "@fray/client";
import { type Pen, polygon, stroke } from "../../draw/pen";
import { GOLD, hinged, INK, IRON, patch, shade, spot, STEEL, thread, WOOD } from "./brush";
import { RISE } from "./land";

const HULL = "M-13 -21H13V13L7 23H-7L-13 13Z";
const DECK_HEIGHT = 1.3;

export interface Wagon {
  archetype: Archetype;
  yaw: number;
  colour: string;
  /** In metres, which turns its wheels. */
  travelled: number;
  /** Each fitted part, with the scene's yaw that it points along. */
  guns: { seat: Vec3; yaw: number; part: string }[];
}

/** Paints a level slice at a height, in the vehicle's own axes and in 18ths of its radius. */
function slice(pen: Pen, { archetype, yaw }: Wagon, height: number, paint: () => void): void {
  hinged(pen, 0, -height * RISE, -yaw, () => {
    pen.scale(archetype.radius / 18, archetype.radius / 18);
    paint();
  });
}

function paintWheels(pen: Pen, travelled: number): void {
  for (const x of [-16.5, 13]) {
    for (const y of [-18, 2]) {
      pen.fillStyle = INK;
      pen.fillRect(x - 0.5, y, 4.5, 12);
      pen.fillStyle = "#a97b4c";
      pen.fillRect(x + 0.3, y + 0.8, 2.9, 10.4);
      pen.fillStyle = IRON;
      for (let stud = 0; stud < 3; ++stud) pen.fillRect(x + 0.3, y + ((travelled * 6 + stud * 3.6) % 10.8), 2.9, 1.2);
    }
  }
}

function paintDeck(pen: Pen, { archetype, colour }: Wagon): void {
  patch(pen, HULL, shade(WOOD, 0.15));
  thread(pen, "M-8 -21V20M-3 -21V23M3 -21V23M8 -21V20", shade(WOOD, -0.2), 0.5);
  thread(pen, HULL, INK, 3.6);
  thread(pen, HULL, colour, 2.2);
  for (const x of [-13, 13]) for (const y of [-21, -4, 13]) spot(pen, x, y, 1.1, GOLD);

  const unit = 18 / archetype.radius;
  for (const { offset } of archetype.seats) {
    spot(pen, offset.x * unit, offset.z * unit, 4.2, shade(WOOD, -0.5));
    spot(pen, offset.x * unit, offset.z * unit, 3.2, shade(WOOD, -0.2));
  }
}

function paintGun(pen: Pen, part: string): void {
  const [outline, width] =
    part === "ballista" ? ["M0 2V14M-7 7Q0 14 7 7", 1.6] : ["M0 3V12", part === "mortar" ? 6 : 3.4];
  thread(pen, outline, INK, width + 1.5);
  thread(pen, outline, part === "flamer" ? "#c9793a" : STEEL, width);
}

export function paintWagon(pen: Pen, wagon: Wagon): void {
  for (const height of [0, 0.3, 0.6]) {
    slice(pen, wagon, height, () => {
      paintWheels(pen, wagon.travelled);
    });
  }
  slice(pen, wagon, 0.5, () => {
    thread(pen, "M-7 22L0 31L7 22Z", INK, 1.5);
    patch(pen, "M-7 22L0 31L7 22Z", STEEL);
  });
  for (const height of [0.4, 0.7, 1]) {
    slice(pen, wagon, height, () => {
      thread(pen, HULL, height < 0.5 ? INK : shade(WOOD, height - 1.2), 3.4);
    });
  }
  slice(pen, wagon, DECK_HEIGHT, () => {
    paintDeck(pen, wagon);
    const unit = 18 / wagon.archetype.radius;
    for (const { seat, yaw, part } of wagon.guns) {
      hinged(pen, seat.x * unit, seat.z * unit, wagon.yaw - yaw, () => {
        paintGun(pen, part);
      });
    }
  });
}

/** About the middle of its underside. An open gate leaves its sill. */
export function paintGate(pen: Pen, size: Vec3, yaw: number, closed: boolean): void {
  const [x, z] = [size.x / 2, size.z / 2];
  const layers = closed ? Math.ceil((size.y * RISE) / 0.12) : 0;

  for (let layer = 0; layer <= layers; ++layer) {
    hinged(pen, 0, -layer * 0.12, -yaw, () => {
      polygon(pen, [
        [-x, -z],
        [x, -z],
        [x, z],
        [-x, z],
      ]);
      pen.fillStyle = !closed ? "#2b1c1260" : layer % 6 === 3 ? IRON : shade(WOOD, layer === layers ? -0.3 : -0.5);
      pen.fill();
      if (closed && layer === layers) stroke(pen, IRON, 0.3);
      pen.fillStyle = closed ? "#1b162280" : "#1b162230";
      for (let across = -x; across <= x; across += 0.6) pen.fillRect(across - 0.03, -z, 0.06, size.z);
    });
  }
}
