// The camera's buttons and keys.
import type { Camera } from "../model/camera";
import { element, onClick } from "./dom";

const ZOOM_STEP = 1.4;
const PAN_STEP = 60;
const ARROWS: Record<string, [right: number, down: number]> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

function steer(camera: Camera, event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey) return;

  const arrow = ARROWS[event.key];
  if (arrow) camera.pan(arrow[0] * PAN_STEP, arrow[1] * PAN_STEP);
  else if (event.key === "+" || event.key === "=") camera.zoom(ZOOM_STEP);
  else if (event.key === "-") camera.zoom(1 / ZOOM_STEP);
  else return;
  event.preventDefault();
}

export function connectToolbar(camera: Camera): void {
  onClick("follow", () => {
    camera.follow();
  });
  onClick("fit", () => {
    camera.mode = "fit";
  });
  onClick("zoom-in", () => {
    camera.zoom(ZOOM_STEP);
  });
  onClick("zoom-out", () => {
    camera.zoom(1 / ZOOM_STEP);
  });
  element("ground", HTMLElement).addEventListener("keydown", (event) => {
    steer(camera, event);
  });
}

export function showMode({ mode }: Camera): void {
  for (const id of ["follow", "fit"]) {
    const button = element(id, HTMLButtonElement);
    const pressed = String(id === mode);
    if (button.getAttribute("aria-pressed") !== pressed) button.setAttribute("aria-pressed", pressed);
  }
}
