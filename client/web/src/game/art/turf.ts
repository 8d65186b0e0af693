// The colours of open ground: grass, with bare earth where it is worn.
import { clamp, mix, type Point } from "../../draw/geometry";
import type { Pen } from "../../draw/pen";
import { blankCanvas, patch, type Rgb, rgb, shade, spot, thread } from "./brush";
import { chance, noise } from "./chance";
import type { Track } from "./scenery";

const SAMPLES_A_METRE = 9;
const DEEP = rgb("#2f5f3f");
const LUSH = rgb("#5b8a45");
const EARTH = rgb("#8d7550");
const DUST = rgb("#a48b60");

function gapTo([fromX, fromZ, toX, toZ, radius]: Track, x: number, z: number): number {
  const [wayX, wayZ] = [toX - fromX, toZ - fromZ];
  const part = clamp(((x - fromX) * wayX + (z - fromZ) * wayZ) / (wayX * wayX + wayZ * wayZ || 1), 0, 1);
  return Math.sqrt((x - fromX - wayX * part) ** 2 + (z - fromZ - wayZ * part) ** 2) - radius;
}

/** Above 0 on bare earth. It counts roughly in metres from the edge. */
function wear(tracks: Track[], x: number, z: number): number {
  let worn = (noise(x / 13, z / 13, 1) - 0.9) * 22;
  for (const track of tracks) worn = Math.max(worn, -gapTo(track, x, z));
  return worn + (noise(x / 1.7, z / 1.7, 2) - 0.5) * 1.3 + (noise(x * 2.2, z * 2.2, 3) - 0.5) * 0.45;
}

function colourAt(tracks: Track[], x: number, z: number): Rgb {
  const worn = wear(tracks, x, z);
  const light = noise(x / 7, z / 7, 4) * 0.7 + noise(x / 1.6, z / 1.2, 5) * 0.3;
  const bare = clamp(worn * 14 + 0.5, 0, 1);
  const rim = 1 - 0.16 * clamp(1 - Math.abs(worn - 0.1) * 4, 0, 1);
  const channel = (index: 0 | 1 | 2): number =>
    mix(mix(DEEP[index], LUSH[index], light), mix(EARTH[index], DUST[index], light), bare) * rim;
  return [channel(0), channel(1), channel(2)];
}

/** A fill for a square of the map, for a pen that works in metres. */
export function turfFill(tracks: Track[], corner: Point, side: number): CanvasPattern | string {
  const step = Math.max(1 / SAMPLES_A_METRE, side / 160);
  const count = Math.ceil(side / step) + 2;
  const near = tracks.filter((track) => gapTo(track, corner.x + side / 2, corner.z + side / 2) < side);
  const image = new ImageData(count, count);
  image.data.fill(255);
  for (let row = 0; row < count; ++row) {
    for (let column = 0; column < count; ++column) {
      const colour = colourAt(near, corner.x + (column - 0.5) * step, corner.z + (row - 0.5) * step);
      image.data.set(colour, (row * count + column) * 4);
    }
  }

  const pen = blankCanvas(count, count);
  pen.putImageData(image, 0, 0);
  const pattern = pen.createPattern(pen.canvas, "repeat");
  pattern?.setTransform(new DOMMatrix([step, 0, 0, step, corner.x - step, corner.z - step]));
  return pattern ?? "#457542";
}

/** Perhaps a tuft, a flower or a pebble, within a third of a metre of the point. */
export function paintGrowth(pen: Pen, tracks: Track[], { x, z }: Point): void {
  const luck = chance(Math.floor(x * 8), Math.floor(z * 8), 6);
  const worn = wear(tracks, x, z);

  pen.save();
  pen.translate(x, z);
  pen.scale(0.04, 0.04);
  if (worn > 0.3 ? luck < 0.13 : luck < 0.012) {
    spot(pen, 1, 1.5, 4, "#00000030", 0.6);
    patch(pen, luck < 0.04 ? "M-5 2L-3 -3L2 -4L5 0L3 2Z" : "M-2 1L-1 -2L2 -1L3 1Z", "#b9b2a0");
  } else if (worn < -0.2 && luck < 0.42) {
    thread(pen, "M-3 3L-5 -2M0 3V-5M3 3L5 -3", luck < 0.2 ? "#82b25c90" : "#1f473390", 1.4);
  } else if (worn < -0.5 && luck < 0.75 && noise(x / 4, z / 4, 7) > 0.74) {
    const petals = noise(x / 11, z / 11, 8) > 0.5 ? "#f6f0dc" : "#f3cd5c";
    for (const [across, down] of [
      [-4, 1],
      [3, -3],
      [2, 4],
    ] as const)
      spot(pen, across, down, 1.6, petals);
  }
  pen.restore();
}

/** Treetops without end, for what lies beyond the map. `density` is in pixels a metre. */
export function forestFill(density: number): CanvasPattern | string {
  const trees = 6;
  const side = Math.round(trees * 2.2 * density);
  const pen = blankCanvas(side, side);
  pen.scale(side / trees, side / trees);
  patch(pen, "M0 0H6V6H0Z", "#0f1f1c");

  for (let row = -1; row <= trees; ++row) {
    for (let column = -1; column <= trees; ++column) {
      const luck = (salt: number): number => chance((column + trees) % trees, (row + trees) % trees, salt);
      const [x, y] = [column + luck(0) * 0.7, row + luck(1) * 0.7];
      const leaves = luck(2) < 0.5 ? "#1d4030" : "#24492f";
      for (const [lift, reach, tone] of [
        [-0.06, 0.42, -0.5],
        [0, 0.38, 0],
        [0.12, 0.2, 0.05],
      ] as const) {
        for (let bough = 0; bough < 6; ++bough) {
          const angle = bough + luck(3) * 6;
          spot(
            pen,
            x + Math.cos(angle) * reach - lift,
            y + Math.sin(angle) * reach - lift,
            reach * 0.8,
            shade(leaves, tone),
          );
        }
        spot(pen, x - lift, y - lift, reach, shade(leaves, tone));
      }
    }
  }

  const pattern = pen.createPattern(pen.canvas, "repeat");
  pattern?.setTransform(new DOMMatrix().scale(1 / density));
  return pattern ?? "#0f1f1c";
}
