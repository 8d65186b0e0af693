// What a figure's painter is told. A figure is painted facing right, with its feet at the origin and y running down.
import type { Pen } from "../../draw/pen";

/** A person is about this many units tall. */
export const FIGURE_HEIGHT = 40;

export interface Posture {
  /** Its side's colour. */
  colour: string;
  /** It shows its back. */
  away: boolean;
  /** From -1 to 1 as it walks. */
  stride: number;
  /** From 1 as a blow begins, down to 0. */
  swing: number;
  /** How far its cast has come, from 0 to 1. */
  charge: number;
  dead: boolean;
  /** In milliseconds, for what flickers. */
  time: number;
}

export type Painter = (pen: Pen, posture: Posture) => void;

/** The angle of a weapon from upright: drawn back during a cast, and thrown forward by a blow. */
export function weaponAngle({ swing, charge, stride }: Posture): number {
  return 0.3 + stride * 0.12 - charge * 0.9 + Math.sin(swing ** 2 * Math.PI) * 1.7;
}
