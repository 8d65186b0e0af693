// Skills' icons: a glyph of 32 units on a tile of the school's colour.
import type { Pen } from "../../draw/pen";
import { glow, INK, patch, shade, thread } from "./brush";

/** Each has a part that is filled and a part that is stroked. */
const GLYPHS = {
  blade: ["M26 6L25 11L14 21L11 18L21 7Z", "M9 17L15 23M12 20L7 25"],
  blades: ["", "M7 7L23 23M25 7L9 23M19 25L25 19M7 19L13 25"],
  claws: ["M14 5Q12 16 5 22Q7 12 14 5ZM21 6Q19 20 10 27Q13 14 21 6ZM27 11Q25 22 18 27Q20 17 27 11Z", ""],
  sweep: ["M4 17Q16 -2 28 17Q16 8 4 17Z", "M16 27V16M12.5 23H19.5"],
  shield: ["M8 8Q16 5 24 8V16Q23 23 16 27Q9 23 8 16Z", ""],
  rush: ["", "M7 8L15 16L7 24M17 8L25 16L17 24"],
  arrow: ["M27 5L24 16L16 8Z", "M20 12L6 26M6 19L9 16M13 26L16 23"],
  flag: ["M10 6H26L22 11.5L26 17H10Z", "M9 5V27"],
  hook: ["M5 19L7 11L12 17Z", "M21 9V19Q21 26 14 26Q8 26 8 18M18.5 7A2.5 2.5 0 1 1 18.5 7.1"],
  roll: ["M20 13L29 11L26 20Z", "M24 14A9 9 0 1 0 21 23"],
  eye: ["M12.5 16A3.5 3.5 0 1 1 12.5 16.1Z", "M4 16Q16 4 28 16Q16 28 4 16M8 26L24 6"],
  comet: ["M27 5L21 16L24 16L17 25A6.5 6.5 0 1 1 8 15L15 8L15 11Z", ""],
  flame: ["M16 4Q17 10 21 12L23 9Q29 24 16 25Q4 24 10 12L12 15Q12 8 16 4Z", "M7 28H25"],
  flake: ["", "M16 5V27M6.5 10.5L25.5 21.5M6.5 21.5L25.5 10.5M13 7L16 9.5L19 7M13 25L16 22.5L19 25"],
  spark: ["M16 3L19 13L29 16L19 19L16 29L13 19L3 16L13 13Z", ""],
  bolt: ["M19 3L7 18H14L12 29L25 13H17Z", ""],
  spout: ["M11 25Q14 17 12 12L6 12L16 3L26 12H20Q18 17 21 25Z", "M5 27Q8 23 11 27T16 27T21 27T27 27"],
  waves: ["M5 16A3 3 0 1 1 5 16.1Z", "M14 11Q17 16 14 21M19 8Q24 16 19 24M24 5Q31 16 24 27"],
  cross: ["M13 6H19V13H26V19H19V26H13V19H6V13H13Z", ""],
  ankh: ["", "M16 28V15M9 17H23M16 16Q7 5 16 4Q25 5 16 16"],
  horns: ["M6 4L12 11H20L26 4L25 17Q23 27 16 27Q9 27 7 17Z", ""],
  burst: ["M16 3L19 11L27 8L22 15L29 20L20 21L20 29L15 22L8 27L10 19L3 14L12 12Z", ""],
} as const;

export type Glyph = keyof typeof GLYPHS;

const BY_SKILL = new Map<string, Glyph>([
  ["shield_bash", "shield"],
  ["barrier", "shield"],
  ["gash", "claws"],
  ["flurry", "blades"],
  ["hook", "hook"],
  ["roll", "roll"],
  ["vanish", "eye"],
  ["frost_ring", "flake"],
  ["flame_jet", "flame"],
  ["geyser", "spout"],
  ["scream", "waves"],
  ["call_imp", "horns"],
  ["ram", "burst"],
  ["bolt", "arrow"],
  ["lunge", "arrow"],
]);

/** `likely` is for a skill that has no glyph of its own. */
export function glyphOf(skill: string, likely: Glyph): Glyph {
  return BY_SKILL.get(skill) ?? likely;
}

/** Fills the pen's canvas, which is square. */
export function paintIcon(pen: Pen, glyph: Glyph, colour: string): void {
  const [filled, stroked] = GLYPHS[glyph];
  pen.save();
  pen.scale(pen.canvas.width / 32, pen.canvas.width / 32);
  patch(pen, "M0 0H32V32H0Z", shade(colour, -0.76));
  glow(pen, 16, 18, 24, shade(colour, -0.35));

  pen.translate(3, 3);
  pen.scale(26 / 32, 26 / 32);
  thread(pen, filled, INK, 3);
  thread(pen, stroked, INK, 5.4);
  patch(pen, filled, shade(colour, 0.65));
  thread(pen, stroked, shade(colour, 0.65), 2.4);
  pen.restore();
}
