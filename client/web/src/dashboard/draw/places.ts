// A scene's named places: regions as dotted outlines, and blockers solid while closed, with their keepers' health.
import type { Camera } from "../model/camera";
import { healthShare, type Moment } from "../model/moment";
import type { Blocker, Box, Region } from "../shard/messages";
import { drawBar } from "./badges";
import { DETAIL_FROM } from "./figure";
import { COLOUR, healthColour } from "../../draw/palette";
import { circle, fill, inOwnAxes, label, type Pen, stroke } from "../../draw/pen";

function traceBox(pen: Pen, camera: Camera, box: Box): void {
  const width = box.width * camera.scale;
  const depth = box.depth * camera.scale;

  pen.beginPath();
  inOwnAxes(pen, camera.toScreen(box), box.yaw, () => {
    pen.rect(-width / 2, -depth / 2, width, depth);
  });
}

export function drawRegions(pen: Pen, camera: Camera, regions: Region[]): void {
  for (const region of regions) {
    const at = camera.toScreen(region);
    if (region.radius === null) traceBox(pen, camera, region);
    else circle(pen, at, region.radius * camera.scale);

    pen.setLineDash([2, 4]);
    stroke(pen, COLOUR.quiet, 1);
    pen.setLineDash([]);

    const edge = (region.radius ?? region.depth / 2) * camera.scale;
    if (camera.scale >= DETAIL_FROM) label(pen, region.key, { x: at.x, y: at.y + edge - 6 }, COLOUR.quiet, 10);
  }
}

function drawBlocker(pen: Pen, camera: Camera, moment: Moment, blocker: Blocker): void {
  traceBox(pen, camera, blocker);
  if (blocker.closed) fill(pen, COLOUR.gate);
  pen.setLineDash(blocker.closed ? [] : [3, 3]);
  stroke(pen, blocker.closed ? COLOUR.ink : COLOUR.gate, 1.5);
  pen.setLineDash([]);
  if (camera.scale < DETAIL_FROM) return;

  const { x, y } = camera.toScreen(blocker);
  const top = y - (Math.min(blocker.width, blocker.depth) / 2) * camera.scale - 7;
  const keeper = moment.bodies.get(blocker.keeper);
  const health = keeper ? healthShare(keeper) : 1;
  if (keeper && health > 0) drawBar(pen, { x, y: top }, 40, health, healthColour(health));

  const open = health > 0 ? "open" : "broken";
  label(pen, blocker.closed ? blocker.key : `${blocker.key} (${open})`, { x, y: top - 4 }, COLOUR.gate);
}

export function drawBlockers(pen: Pen, camera: Camera, moment: Moment): void {
  for (const blocker of moment.blockers) drawBlocker(pen, camera, moment, blocker);
}
