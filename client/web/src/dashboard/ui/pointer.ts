// The mouse or a finger on the canvas: a drag pans, the wheel zooms, and a press that stays put is a click.
import type { Camera, Pixel } from "../model/camera";

const DRAG_FROM = 5;
const PIXELS_A_LINE = 30;
const ZOOM_A_PIXEL = 0.002;

function pixelOf(event: MouseEvent): Pixel {
  return { x: event.offsetX, y: event.offsetY };
}

export class Pointer {
  /** Null while it is off the canvas. */
  at: Pixel | null = null;
  private press: { at: Pixel; dragged: boolean } | null = null;

  constructor(
    canvas: HTMLCanvasElement,
    private readonly camera: Camera,
    click: (at: Pixel) => void,
  ) {
    canvas.addEventListener("pointerdown", (event) => {
      if (!event.isPrimary || event.button !== 0) return;
      canvas.setPointerCapture(event.pointerId);
      this.press = { at: pixelOf(event), dragged: false };
    });
    canvas.addEventListener("pointermove", (event) => {
      if (event.isPrimary) this.move(pixelOf(event));
    });
    canvas.addEventListener("pointerup", (event) => {
      if (!event.isPrimary) return;
      if (this.press?.dragged === false) click(this.press.at);
      this.press = null;
    });
    canvas.addEventListener("pointerleave", (event) => {
      if (!event.isPrimary) return;
      this.at = null;
      this.press = null;
    });
    canvas.addEventListener("wheel", this.scroll.bind(this), { passive: false });
  }

  private move(to: Pixel): void {
    this.at = to;
    if (!this.press) return;

    const right = to.x - this.press.at.x;
    const down = to.y - this.press.at.y;
    if (!this.press.dragged && Math.hypot(right, down) < DRAG_FROM) return;

    this.camera.pan(right, down);
    this.press = { at: to, dragged: true };
  }

  private scroll(event: WheelEvent): void {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_A_LINE);
    this.camera.zoom(Math.exp(-pixels * ZOOM_A_PIXEL), pixelOf(event));
  }
}
