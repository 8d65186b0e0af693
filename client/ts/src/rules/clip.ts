// What the rules need of an animation: how long it is, where it carries the body, and when its events fall.
import { between, flatLength, ORIGIN, type Vec3 } from "../geometry.js";

export interface RootKey {
  readonly at: number;
  /** From where the clip starts, in the model's own axes. */
  readonly offset: Vec3;
  /** To the left, and not wrapped. */
  readonly yaw: number;
}

export interface Clip {
  readonly duration: number;
  /** In order of time; none for a clip that stays where it is. */
  readonly root: readonly RootKey[];
  readonly events: readonly { readonly name: string; readonly at: number }[];
  /** How long each frame is shown, if it is made of frames. */
  readonly delays: readonly number[];
}

/** The root moves and turns evenly from each key to the next, and rests outside them. */
export function rootAt(clip: Clip, at: number): RootKey {
  let last: RootKey | undefined;
  for (const next of clip.root) {
    if (next.at > at) {
      if (!last) return next;

      const part = (at - last.at) / (next.at - last.at);
      return { at, offset: between(last.offset, next.offset, part), yaw: last.yaw + (next.yaw - last.yaw) * part };
    }
    last = next;
  }
  return last ?? { at, offset: ORIGIN, yaw: 0 };
}

/** How far from its start the root ends, over the ground. */
export function strideOf(clip: Clip): number {
  return flatLength(rootAt(clip, clip.duration).offset);
}

/** From 0. The last one stays, and a clip that is not made of frames has only frame 0. */
export function frameAt(clip: Clip, at: number): number {
  let ends = 0;
  const frame = clip.delays.findIndex((delay) => at < (ends += delay));
  return frame >= 0 ? frame : Math.max(0, clip.delays.length - 1);
}
