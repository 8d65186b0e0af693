// The mouse and fingers on the scene. A finger that drags is a stick, wherever it came down.
import type { Pixel } from "../../draw/geometry";
import { element } from "../hud/dom";
import type { Controls } from "./controls";

/** A finger that stays within this many pixels taps. */
export const TAP_SLACK = 14;
const FINGER_WIDTH = 22;
const STICK_REACH = 44;

export function pixelOf({ clientX, clientY }: MouseEvent): Pixel {
  return { x: clientX, y: clientY };
}

export function listenToMouse(canvas: HTMLCanvasElement, controls: Controls, signal: AbortSignal): void {
  const track = (event: PointerEvent): void => {
    if (event.pointerType === "touch") return;
    controls.mouse = event.type === "pointerleave" ? undefined : pixelOf(event);
    if (event.type === "pointerdown") controls.leading = controls.click(pixelOf(event), 6);
    else if (event.buttons === 0 || !controls.mouse) controls.leading = false;
  };
  for (const type of ["pointerdown", "pointermove", "pointerup", "pointerleave"] as const) {
    canvas.addEventListener(type, track, { signal });
  }
  canvas.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
}

export function listenToTouch(canvas: HTMLCanvasElement, controls: Controls, signal: AbortSignal): void {
  const stick = element("stick");
  let finger: { id: number; from: Pixel; dragged: boolean } | undefined;

  const touch = (event: PointerEvent): void => {
    if (event.pointerType !== "touch") return;
    if (finger) controls.click(pixelOf(event), FINGER_WIDTH);
    else finger = { id: event.pointerId, from: pixelOf(event), dragged: false };
  };
  const slide = (event: PointerEvent): void => {
    if (event.pointerId !== finger?.id) return;
    const [x, y] = [event.clientX - finger.from.x, event.clientY - finger.from.y];
    const length = Math.hypot(x, y);
    finger.dragged ||= length > TAP_SLACK;
    if (!finger.dragged) return;

    const part = Math.min(STICK_REACH / length, 1);
    stick.hidden = false;
    stick.style.translate = `${finger.from.x}px ${finger.from.y}px`;
    stick.style.setProperty("--push", `${x * part}px ${y * part}px`);
    if (length > TAP_SLACK) controls.steer(x, y);
    else controls.steer(0, 0);
  };
  const lift = (event: PointerEvent): void => {
    if (event.pointerId !== finger?.id) return;
    if (finger.dragged) controls.steer(0, 0);
    else if (event.type === "pointerup") controls.click(finger.from, FINGER_WIDTH);
    finger = undefined;
    stick.hidden = true;
  };

  stick.hidden = true;
  canvas.addEventListener("pointerdown", touch, { signal });
  canvas.addEventListener("pointermove", slide, { signal });
  canvas.addEventListener("pointerup", lift, { signal });
  canvas.addEventListener("pointercancel", lift, { signal });
}
