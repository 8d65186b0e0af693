// The server's work, drawn over the game: the nine cells, tiers and the player's ghost. The pen works in pixels.
import { tierColour } from "../../draw/palette";
import { circle, fill, label, type Pen, stroke } from "../../draw/pen";
import type { Inspection } from "../play/inspector";
import type { Actor, Actors } from "./actors";
import type { Camera } from "./camera";

export const GHOST = "#7fe9ff";

export function drawNineGrid(pen: Pen, camera: Camera, { corner, cell, y: level, unseen }: Inspection): void {
  const { x, y } = camera.toScreen({ x: corner[0] - cell, y: level, z: corner[1] - cell });
  const side = cell * camera.scale;

  pen.beginPath();
  pen.rect(0, 0, camera.width, camera.height);
  pen.rect(x, y, 3 * side, 3 * side);
  pen.fillStyle = "#0a0d18a0";
  pen.fill("evenodd");

  pen.beginPath();
  pen.rect(x + side, y, side, 3 * side);
  pen.rect(x, y + side, 3 * side, side);
  stroke(pen, "#d8f3ff80", 1.5);
  pen.beginPath();
  pen.rect(x, y, 3 * side, 3 * side);
  stroke(pen, "#d8f3ff", 2);

  for (const [across, down] of unseen) {
    circle(pen, camera.toScreen({ x: across, y: level, z: down }), 4);
    fill(pen, "#0a0d1890");
    stroke(pen, "#ffffffb0", 1.5);
  }
}

export function drawTiers(pen: Pen, camera: Camera, inspection: Inspection, self: Actor, actors: Actors): void {
  const middle = camera.toScreen(self.foot);
  pen.setLineDash([6, 7]);
  inspection.tier_edges.forEach((edge, tier) => {
    circle(pen, middle, edge * camera.scale);
    stroke(pen, tierColour(tier), 1.5);
  });
  pen.setLineDash([]);
  inspection.tier_edges.forEach((edge, tier) => {
    label(pen, `tier ${tier} · ${edge} m`, { x: middle.x, y: middle.y - edge * camera.scale - 5 }, tierColour(tier));
  });

  for (const [id, tier] of inspection.view) {
    const actor = actors.find(id);
    if (!actor || actor.motion.state === "ride") continue;

    const { x, y } = camera.toScreen(actor.foot);
    const radius = (actor.entity.archetype.radius + 0.5) * camera.scale;
    pen.beginPath();
    pen.ellipse(x, y, radius, radius * 0.55, 0, 0, 2 * Math.PI);
    stroke(pen, tierColour(tier), 2);
  }
}
