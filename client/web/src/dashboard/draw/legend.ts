// The legend's samples, drawn by the code that draws the scene so that the two cannot disagree.
import type { Pixel } from "../model/camera";
import { type Body, isVehicle } from "../model/moment";
import { drawBadges } from "./badges";
import { drawFighter } from "./fighter";
import type { Figure } from "./figure";
import { COLOUR } from "../../draw/palette";
import { fitToPage, label, type Pen } from "../../draw/pen";
import { drawVehicle } from "./vehicle";

const SCALE = 11;
const COLUMNS = 4;
const ROW_HEIGHT = 56;

const PLAYER: Body = {
  id: 0,
  name: "",
  archetype: "",
  faction: 1,
  player: true,
  boss: false,
  radius: 0.6,
  seats: [],
  x: 0,
  y: 0,
  z: 0,
  vx: 0,
  vz: 0,
  yaw: Math.PI / 2,
  health: 10,
  max_health: 10,
  motion: "idle",
  vehicle: 0,
  action: "none",
  skill: "",
  progress: 0,
  effects: [],
  hidden: false,
};

const SAMPLES: Record<string, Partial<Body>> = {
  player: {},
  NPC: { player: false, faction: 0 },
  boss: { boss: true, faction: 0, radius: 0.9 },
  vehicle: { seats: [[0, 0.6], [0, -0.6]] },
  hurt: { health: 6 },
  casting: { action: "cast", progress: 0.6 },
  effects: { effects: ["burn", "haste"] },
  stunned: { action: "stun" },
  dashing: { motion: "dash", vx: 12 },
  "in the air": { motion: "knock_up", y: 1.2 },
  hidden: { hidden: true },
  dead: { motion: "dead" },
};

function sampleFigure(body: Body, { x, y }: Pixel): Figure {
  const half = (body.y * SCALE) / 2;
  return {
    body,
    at: { x, y: y - half },
    foot: { x, y: y + half },
    radius: body.radius * SCALE,
    watched: false,
    tier: undefined,
    dimmed: false,
  };
}

export function drawLegend(pen: Pen): void {
  const { clientWidth, clientHeight } = pen.canvas;
  fitToPage(pen);
  pen.clearRect(0, 0, clientWidth, clientHeight);

  Object.entries(SAMPLES).forEach(([name, differences], index) => {
    const x = (((index % COLUMNS) + 0.5) * clientWidth) / COLUMNS;
    const y = Math.floor(index / COLUMNS) * ROW_HEIGHT + 21;
    const figure = sampleFigure({ ...PLAYER, ...differences }, { x, y });

    if (isVehicle(figure.body)) drawVehicle(pen, figure, SCALE);
    else drawFighter(pen, figure, SCALE);
    drawBadges(pen, figure, SCALE, 0);
    label(pen, name, { x, y: y + 29 }, COLOUR.quiet);
  });
}
