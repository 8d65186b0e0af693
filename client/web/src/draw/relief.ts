// A map as one small picture: higher ground is lighter, slopes are lit from the top left, and walls stand out.
import { clamp, mix } from "../model/geometry";
import type { Terrain } from "../model/terrain";
import { COLOUR } from "./palette";
import { penOf } from "./pen";

/** In pixels. A larger map is sampled, since browsers limit the size of a canvas. */
const LONGEST_SIDE = 2048;
/** A range of height below this, in metres, does not use the whole range of colour. */
const LEAST_RANGE = 3;

type Rgb = [number, number, number];

function rgb(hex: string): Rgb {
  const value = parseInt(hex.slice(1), 16);
  return [value >> 16, (value >> 8) & 255, value & 255];
}

const LOW = rgb(COLOUR.floor);
const HIGH = rgb("#3c5548");
const WALL = rgb(COLOUR.wall);

function groundColours(terrain: Terrain): (column: number, row: number) => Rgb {
  const { heights, cell } = terrain.map;
  if (heights.length === 0) return () => LOW;

  const lowest = heights.reduce((a, b) => Math.min(a, b));
  const range = Math.max(heights.reduce((a, b) => Math.max(a, b)) - lowest, LEAST_RANGE);

  return (column, row) => {
    const level = (terrain.height(column, row) - lowest) / range;
    const slope = (terrain.height(column + 1, row + 1) - terrain.height(column - 1, row - 1)) / (2 * cell);
    const light = 1 + clamp(slope * 0.5, -0.3, 0.3);
    const channel = (index: 0 | 1 | 2): number => mix(LOW[index], HIGH[index], level) * light;
    return [channel(0), channel(1), channel(2)];
  };
}

export function paintRelief(terrain: Terrain): HTMLCanvasElement {
  const { width, height } = terrain.map;
  const image = new ImageData(Math.min(width, LONGEST_SIDE), Math.min(height, LONGEST_SIDE));
  const ground = groundColours(terrain);

  image.data.fill(255);
  for (let y = 0; y < image.height; ++y) {
    const row = Math.floor((y * height) / image.height);
    for (let x = 0; x < image.width; ++x) {
      const column = Math.floor((x * width) / image.width);
      const colour = terrain.blocked(column, row) ? WALL : ground(column, row);
      const start = (y * image.width + x) * 4;
      image.data[start] = colour[0];
      image.data[start + 1] = colour[1];
      image.data[start + 2] = colour[2];
    }
  }

  const canvas = document.createElement("canvas");
  canvas.width = image.width;
  canvas.height = image.height;
  penOf(canvas).putImageData(image, 0, 0);
  return canvas;
}
