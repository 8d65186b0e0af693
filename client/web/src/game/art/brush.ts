// The strokes of the game's art: flat colours inside a dark outline.
import { TURN } from "../../draw/geometry";
import { type Pen, penOf } from "../../draw/pen";

export const INK = "#1b1622";
export const STEEL = "#cfd8e3";
export const IRON = "#6d7688";
export const WOOD = "#8a5a34";
export const GOLD = "#f2c14e";
export const BONE = "#f4ecd8";

const OUTLINE = 1.3;
const paths = new Map<string, Path2D>();
const glows = new Map<string, HTMLCanvasElement>();

/** `outline` is SVG path data, and a constant: each is kept for good. */
export function pathOf(outline: string): Path2D {
  const path = paths.get(outline) ?? new Path2D(outline);
  paths.set(outline, path);
  return path;
}

/** With no outline, for shading and details. */
export function patch(pen: Pen, outline: string, colour: string): void {
  pen.fillStyle = colour;
  pen.fill(pathOf(outline));
}

export function thread(pen: Pen, outline: string, colour: string, width: number): void {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke(pathOf(outline));
}

export function piece(pen: Pen, outline: string, colour: string): void {
  thread(pen, outline, INK, 2 * OUTLINE);
  patch(pen, outline, colour);
}

export function rod(pen: Pen, outline: string, colour: string, width: number): void {
  thread(pen, outline, INK, width + 2 * OUTLINE);
  thread(pen, outline, colour, width);
}

export function spot(pen: Pen, x: number, y: number, radius: number, colour: string, squash = 1): void {
  pen.beginPath();
  pen.ellipse(x, y, radius, radius * squash, 0, 0, TURN);
  pen.fillStyle = colour;
  pen.fill();
}

export function ball(pen: Pen, x: number, y: number, radius: number, colour: string): void {
  spot(pen, x, y, radius + OUTLINE, INK);
  spot(pen, x, y, radius, colour);
}

/** Runs `draw` about a joint. */
export function hinged(pen: Pen, x: number, y: number, angle: number, draw: () => void): void {
  pen.save();
  pen.translate(x, y);
  pen.rotate(angle);
  draw();
  pen.restore();
}

export function blankCanvas(width: number, height: number): Pen {
  const canvas = document.createElement("canvas");
  canvas.width = Math.ceil(width);
  canvas.height = Math.ceil(height);

  const pen = penOf(canvas);
  pen.lineJoin = pen.lineCap = "round";
  return pen;
}

function paintGlow(colour: string): HTMLCanvasElement {
  const pen = blankCanvas(64, 64);
  const light = pen.createRadialGradient(32, 32, 0, 32, 32, 32);
  light.addColorStop(0, `${colour}e0`);
  light.addColorStop(0.35, `${colour}60`);
  light.addColorStop(1, `${colour}00`);
  pen.fillStyle = light;
  pen.fillRect(0, 0, 64, 64);
  return pen.canvas;
}

export function glow(pen: Pen, x: number, y: number, radius: number, colour: string): void {
  const image = glows.get(colour) ?? paintGlow(colour);
  glows.set(colour, image);

  pen.globalCompositeOperation = "lighter";
  pen.drawImage(image, x - radius, y - radius, 2 * radius, 2 * radius);
  pen.globalCompositeOperation = "source-over";
}

export type Rgb = [red: number, green: number, blue: number];

export function rgb(hex: string): Rgb {
  const value = parseInt(hex.slice(1, 7), 16);
  return [value >> 16, (value >> 8) & 255, value & 255];
}

/** Toward white for an `amount` up to 1, and toward black for one down to -1. */
export function shade(hex: string, amount: number): string {
  const channels = rgb(hex).map((value) => Math.round(value + (amount > 0 ? 255 - value : value) * amount));
  return `#${channels.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}
