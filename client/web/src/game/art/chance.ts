// Numbers that look random but depend only on their arguments, so that every player sees the same art.
import { mix } from "../../draw/geometry";

/** From 0 up to 1, for whole numbers. */
export function chance(a: number, b = 0, c = 0): number {
  let bits = Math.imul(a, 0x27d4eb2d) ^ Math.imul(b, 0x165667b1) ^ Math.imul(c + 1, 0x9e3779b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/** From 0 to 1, changing smoothly over about one unit. */
export function noise(x: number, z: number, layer: number): number {
  const column = Math.floor(x);
  const row = Math.floor(z);
  const ease = (part: number): number => part * part * (3 - 2 * part);
  const along = (at: number): number => mix(chance(column, at, layer), chance(column + 1, at, layer), ease(x - column));
  return mix(along(row), along(row + 1), ease(z - row));
}

/** The same choice for the same key. */
export function choose<T>(key: string, choices: readonly [T, ...T[]]): T {
  const seed = Array.from(key).reduce((sum, letter) => Math.imul(sum, 31) + (letter.codePointAt(0) ?? 0), 0);
  return choices[Math.floor(chance(seed) * choices.length)] ?? choices[0];
}
