// A map as one small picture: higher ground is lighter, slopes are lit from the top left, and walls stand out.
import { clamp, mix } from "../../draw/geometry";
import type { Terrain } from "../model/terrain";
import { COLOUR } from "../../draw/palette";
import { penOf } from "../../draw/pen";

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
const HIGH = rgb("#5a7d68");
const WALL = rgb(COLOUR.wall);
const DECK = rgb(COLOUR.deck);

/** Undefined leaves a cell clear. */
type Colours = (column: number, row: number) => Rgb | undefined;

function groundColours(terrain: Terrain): Colours {
  const { heights } = terrain;
  const { cell } = terrain.map;
  if (heights.length === 0) return () => LOW;

  const lowest = heights.reduce((a, b) => Math.min(a, b));
  const range = Math.max(heights.reduce((a, b) => Math.max(a, b)) - lowest, LEAST_RANGE);

  return (column, row) => {
    const own = terrain.height(column, row);
    const beside = (step: number): number =>
      terrain.blocked(column + step, row + step) ? own : terrain.height(column + step, row + step);
    const light = 1 + clamp(((beside(1) - beside(-1)) / (2 * cell)) * 0.5, -0.3, 0.3);
    const channel = (index: 0 | 1 | 2): number => mix(LOW[index], HIGH[index], (own - lowest) / range) * light;
    return [channel(0), channel(1), channel(2)];
  };
}

function paint({ map: { width, height } }: Terrain, colours: Colours): HTMLCanvasElement {
  const image = new ImageData(Math.min(width, LONGEST_SIDE), Math.min(height, LONGEST_SIDE));

  for (let y = 0; y < image.height; ++y) {
    const row = Math.floor((y * height) / image.height);
    for (let x = 0; x < image.width; ++x) {
      const colour = colours(Math.floor((x * width) / image.width), row);
      if (!colour) continue;

      const start = (y * image.width + x) * 4;
      image.data[start] = colour[0];
      image.data[start + 1] = colour[1];
      image.data[start + 2] = colour[2];
      image.data[start + 3] = 255;
    }
  }

  const canvas = document.createElement("canvas");
  canvas.width = image.width;
  canvas.height = image.height;
  penOf(canvas).putImageData(image, 0, 0);
  return canvas;
}

export function paintRelief(terrain: Terrain): HTMLCanvasElement {
  const ground = groundColours(terrain);
  return paint(terrain, (column, row) => (terrain.blocked(column, row) ? WALL : ground(column, row)));
}

/** The bridges and roofs alone, if there are any. */
export function paintDecks(terrain: Terrain): HTMLCanvasElement | undefined {
  if (terrain.map.slabs.length === 0) return undefined;
  return paint(terrain, (column, row) => (terrain.deck(column, row) === undefined ? undefined : DECK));
}
