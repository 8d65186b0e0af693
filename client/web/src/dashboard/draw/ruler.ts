// A bar in the bottom left corner that gives the scale.
import type { Camera } from "../model/camera";
import { COLOUR } from "../../draw/palette";
import { label, type Pen, stroke } from "../../draw/pen";

const LONGEST = 140;
const MARGIN = 16;

export function drawRuler(pen: Pen, { scale, height }: Camera): void {
  const decade = 10 ** Math.floor(Math.log10(LONGEST / scale));
  const metres = decade * ([5, 2].find((step) => step * decade * scale <= LONGEST) ?? 1);
  const length = metres * scale;
  const y = height - MARGIN;

  pen.beginPath();
  pen.moveTo(MARGIN, y - 5);
  pen.lineTo(MARGIN, y);
  pen.lineTo(MARGIN + length, y);
  pen.lineTo(MARGIN + length, y - 5);
  stroke(pen, COLOUR.quiet, 1.5);
  label(pen, `${metres} m`, { x: MARGIN + length / 2, y: y - 6 }, COLOUR.quiet);
}
