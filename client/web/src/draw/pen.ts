// The canvas strokes that every layer uses.
import { type Pixel, TURN } from "./geometry";
import { COLOUR } from "./palette";

export type Pen = CanvasRenderingContext2D;

export function penOf(canvas: HTMLCanvasElement): Pen {
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("This browser cannot draw on a canvas.");
  return pen;
}

/** Matches a canvas to its place on the page and to the screen's density, so that it is drawn in CSS pixels. */
export function fitToPage(pen: Pen): void {
  const { canvas } = pen;
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width) canvas.width = width;
  if (canvas.height !== height) canvas.height = height;

  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.lineJoin = "round";
  pen.textAlign = "center";
}

/** Runs `draw` in a body's own axes, in pixels: +y is ahead of it and +x to its left. */
export function inOwnAxes(pen: Pen, at: Pixel, yaw: number, draw: () => void): void {
  pen.save();
  pen.translate(at.x, at.y);
  pen.rotate(-yaw);
  draw();
  pen.restore();
}

export function circle(pen: Pen, { x, y }: Pixel, radius: number): void {
  pen.beginPath();
  pen.arc(x, y, Math.max(radius, 0), 0, TURN);
}

export function polygon(pen: Pen, corners: [x: number, y: number][]): void {
  pen.beginPath();
  for (const [x, y] of corners) pen.lineTo(x, y);
  pen.closePath();
}

export function line(pen: Pen, from: Pixel, to: Pixel): void {
  pen.moveTo(from.x, from.y);
  pen.lineTo(to.x, to.y);
}

export function fill(pen: Pen, colour: string): void {
  pen.fillStyle = colour;
  pen.fill();
}

export function stroke(pen: Pen, colour: string, width: number): void {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke();
}

/** Outlined, so that it reads on any ground. */
export function label(pen: Pen, text: string, { x, y }: Pixel, colour: string, size = 11): void {
  pen.font = `600 ${size}px system-ui, sans-serif`;
  pen.strokeStyle = COLOUR.ink;
  pen.lineWidth = 3;
  pen.strokeText(text, x, y);
  pen.fillStyle = colour;
  pen.fillText(text, x, y);
}
