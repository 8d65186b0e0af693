// Torches, and the walls around a scene that is underground. The pen works in metres.
import type { Pen } from "../../draw/pen";
import { glow, hinged, INK, patch, shade } from "./brush";
import { chance } from "./chance";

const STONE = "#77798c";
const THICKNESS = 1.2;
const FACE = 1.6;
const TORCH_EVERY = 5;

/** About the origin. */
export function paintTorch(pen: Pen): void {
  pen.scale(0.05, 0.05);
  glow(pen, 0, -3, 26, "#c8701e");
  patch(pen, "M-3 0H3L1 9H-1Z", INK);
  patch(pen, "M0 -11Q6 -3 3 0H-3Q-6 -3 0 -11Z", "#ff9a3c");
  patch(pen, "M0 -6Q3 -2 1.5 0H-1.5Q-3 -2 0 -6Z", "#fff1b8");
}

/** Around a floor whose north-west corner is the origin. Only the north wall shows its face. */
export function paintVault(pen: Pen, width: number, depth: number): void {
  const block = (x: number, y: number, across: number, down: number, tone: number): void => {
    pen.fillStyle = shade(STONE, tone - chance(Math.round(x * 5), Math.round(y * 5)) * 0.15);
    pen.fillRect(x + 0.03, y + 0.03, across - 0.06, down - 0.06);
  };

  for (let x = 0; x < width; x += 2) {
    block(x, -FACE - THICKNESS, 2, THICKNESS, 0);
    block(x, depth, 2, THICKNESS, 0);
    for (let course = 0; course < 2; ++course) block(x - course, (-FACE * (course + 1)) / 2, 2, FACE / 2, -0.35);
  }
  for (let y = -FACE - THICKNESS; y < depth; y += 2) {
    for (const x of [-THICKNESS, width]) block(x, y, THICKNESS, 2, 0);
  }
  for (let x = TORCH_EVERY / 2; x < width; x += TORCH_EVERY) hinged(pen, x, -FACE / 2, 0, () => paintTorch(pen));
}
