// The watched player's nine cells, lit against the rest, with the distances at which its view changes tier.
import type { Camera, Pixel } from "../model/camera";
import type { Interest, Point, Watch } from "../shard/messages";
import { COLOUR, tierColour } from "../../draw/palette";
import { circle, line, type Pen, stroke } from "../../draw/pen";

/** Cells narrower than this many pixels are not ruled outside the nine. */
const RULE_FROM = 24;

function shadeOutside(pen: Pen, camera: Camera, corner: Pixel, side: number): void {
  pen.beginPath();
  pen.rect(0, 0, camera.width, camera.height);
  pen.rect(corner.x, corner.y, 3 * side, 3 * side);
  pen.fillStyle = `${COLOUR.void}66`;
  pen.fill("evenodd");
}

function ruleScreen(pen: Pen, { width, height }: Camera, corner: Pixel, side: number): void {
  pen.beginPath();
  for (let x = corner.x % side; x < width; x += side) line(pen, { x, y: 0 }, { x, y: height });
  for (let y = corner.y % side; y < height; y += side) line(pen, { x: 0, y }, { x: width, y });
  stroke(pen, `${COLOUR.grid}14`, 1);
}

function ruleNine(pen: Pen, { x, y }: Pixel, side: number): void {
  pen.fillStyle = `${COLOUR.grid}0d`;
  pen.fillRect(x + side, y + side, side, side);

  pen.beginPath();
  pen.rect(x + side, y, side, 3 * side);
  pen.rect(x, y + side, 3 * side, side);
  stroke(pen, `${COLOUR.grid}40`, 1);

  pen.beginPath();
  pen.rect(x, y, 3 * side, 3 * side);
  stroke(pen, `${COLOUR.grid}b0`, 1.5);
}

function drawDistances(pen: Pen, at: Pixel, scale: number, { radius, tier_edges }: Interest): void {
  if (radius !== null) {
    circle(pen, at, radius * scale);
    stroke(pen, `${COLOUR.grid}b0`, 1.5);
  }

  pen.setLineDash([4, 6]);
  tier_edges.forEach((edge, tier) => {
    if (radius !== null && edge >= radius) return;
    circle(pen, at, edge * scale);
    stroke(pen, `${tierColour(tier)}80`, 1);
  });
}

export function drawNineGrid(pen: Pen, camera: Camera, interest: Interest, watch: Watch, player: Point): void {
  const corner = camera.toScreen({ x: watch.corner[0] - interest.cell, z: watch.corner[1] - interest.cell });
  const side = interest.cell * camera.scale;

  shadeOutside(pen, camera, corner, side);
  if (side >= RULE_FROM) ruleScreen(pen, camera, corner, side);
  ruleNine(pen, corner, side);

  pen.save();
  pen.beginPath();
  pen.rect(corner.x, corner.y, 3 * side, 3 * side);
  pen.clip();
  drawDistances(pen, camera.toScreen(player), camera.scale, interest);
  pen.restore();
}
