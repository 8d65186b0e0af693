// The small canvases in the page: portraits and skills' icons.
import type { Archetype, Skill } from "@fray/client";
import { blankCanvas, glow, shade, spot } from "../art/brush";
import { type Glyph, glyphOf, paintIcon } from "../art/icons";
import { HEALING, painterOf, schoolColour } from "../art/looks";
import { paintGate, paintWagon } from "../art/works";

function likelyGlyph({ aim, toggle, steps, range }: Skill): Glyph {
  if (toggle !== undefined) return "flag";
  if (aim === "corpse") return "ankh";
  if (aim === "ally") return "cross";

  for (const { movement, chain, projectile, area, shape } of steps) {
    if (movement) return movement.kind === "blink" ? "spark" : "rush";
    if (chain) return "bolt";
    if (projectile) return "comet";
    if (area) return "flame";
    if (shape) return shape.kind === "sector" ? "sweep" : shape.kind === "rectangle" ? "arrow" : "burst";
  }
  if (aim !== "enemy") return "spark";
  return range > 8 ? "bolt" : "blade";
}

/** Skills of no school differ by what they are for. */
function tileColour({ aim, school, steps, toggle }: Skill): string {
  if (aim === "ally") return HEALING;
  if (school !== undefined) return schoolColour(school);
  if (steps.some(({ movement }) => movement)) return "#5fd6c0";
  if (toggle !== undefined || steps.some(({ shape }) => shape)) return "#ffc94d";
  return aim === "self" ? "#9fb0e8" : "#ff7a6b";
}

export function iconOf(skill: Skill): HTMLCanvasElement {
  const pen = blankCanvas(112, 112);
  paintIcon(pen, glyphOf(skill.key, likelyGlyph(skill)), tileColour(skill));
  return pen.canvas;
}

/** The whole figure, 64 of its units square. A `keeper` is shown as a gate. */
export function portraitOf(archetype: Archetype, colour: string, keeper = false): HTMLCanvasElement {
  const pen = blankCanvas(320, 320);
  pen.scale(5, 5);
  glow(pen, 32, 34, 34, shade(colour, -0.45));
  pen.translate(31, keeper || archetype.seats.length === 0 ? 58 : 36);

  if (keeper) {
    pen.scale(12, 12);
    paintGate(pen, { x: 4, y: 9, z: 0.6 }, 0, true);
  } else if (archetype.seats.length > 0) {
    pen.scale(16 / archetype.radius, 16 / archetype.radius);
    paintWagon(pen, { archetype, colour, yaw: 1, travelled: 0, guns: [] });
  } else {
    spot(pen, 0, 0, 15, "#00000060", 0.25);
    painterOf(archetype)(pen, { colour, away: false, stride: 0, swing: 0, charge: 0, dead: false, time: 0 });
  }
  return pen.canvas;
}
