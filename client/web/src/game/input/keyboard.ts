// Keys go by their place on the keyboard, so that WASD is the same four on every layout.
import type { Controls } from "./controls";

const DIRECTIONS: Record<string, [x: number, z: number] | undefined> = {
  KeyW: [0, -1],
  ArrowUp: [0, -1],
  KeyS: [0, 1],
  ArrowDown: [0, 1],
  KeyA: [-1, 0],
  ArrowLeft: [-1, 0],
  KeyD: [1, 0],
  ArrowRight: [1, 0],
};

/** The place on the skill bar that a key stands for. */
function slotOf(code: string): number | undefined {
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(code)?.[1];
  return digit === undefined ? undefined : (Number(digit) + 9) % 10;
}

/** A control that the keyboard has reached keeps the keys that work it. */
function isForControl({ target, code }: KeyboardEvent): boolean {
  const control = target instanceof HTMLInputElement || target instanceof HTMLButtonElement;
  return control && (code === "Space" || code.startsWith("Arrow"));
}

export function listenToKeys(controls: Controls, signal: AbortSignal): void {
  const held = new Set<string>();
  const steer = (): void => {
    const sum = (axis: 0 | 1): number => [...held].reduce((total, code) => total + (DIRECTIONS[code]?.[axis] ?? 0), 0);
    controls.steer(Math.sign(sum(0)), Math.sign(sum(1)));
  };
  const actions: Record<string, (() => void) | undefined> = {
    Space: () => controls.jump(),
    KeyE: () => controls.boardOrLeave(),
    KeyQ: () => controls.selectNext(),
    Escape: () => controls.cancel(),
  };

  const press = (event: KeyboardEvent): void => {
    if (event.ctrlKey || event.metaKey || event.altKey || isForControl(event)) return;
    const { code } = event;
    const slot = slotOf(code);
    if (slot === undefined && !DIRECTIONS[code] && !actions[code]) return;

    event.preventDefault();
    if (event.repeat) return;
    if (slot !== undefined) controls.press(slot);
    actions[code]?.();
    if (DIRECTIONS[code]) {
      held.add(code);
      steer();
    }
  };
  const release = ({ code }: KeyboardEvent): void => {
    const slot = slotOf(code);
    if (slot !== undefined) controls.release(slot);
    if (held.delete(code)) steer();
  };
  // A key that is let go in another window is never heard of.
  const forget = (): void => {
    held.clear();
    steer();
    controls.dropAim();
  };

  addEventListener("keydown", press, { signal });
  addEventListener("keyup", release, { signal });
  addEventListener("blur", forget, { signal });
}
