// The animation archive's index, actions and clips.
import type { ActionEntry, Animations } from "../rules/animations.js";
import type { Clip } from "../rules/clip.js";
import { animation } from "./messages.js";
import { BadFrame, measureOf, parse, pointOf } from "./reading.js";

export function decodeIndex(bytes: Uint8Array): Animations {
  const index = parse(animation.IndexSchema, bytes);
  checkVersion(index.version);

  const actions = new Map<string, Map<string, ActionEntry>>();
  for (const { rawId, name, duration, directions, hash, size } of index.actions) {
    const entry = { rawId, name, duration: Number(duration), directions, hash, size: Number(size) };
    actions.set(rawId, (actions.get(rawId) ?? new Map<string, ActionEntry>()).set(name, entry));
  }
  const descriptors = index.descriptors.map(({ id, rawId, scale, kind, stand, shadow }) => {
    return [id, { id, rawId, scale, kind, stand: pointOf(stand), shadow }] as const;
  });
  return { descriptors: new Map(descriptors), actions };
}

export function decodeAction(bytes: Uint8Array): Clip[] {
  const action = parse(animation.ActionSchema, bytes);
  checkVersion(action.version);
  return action.directions.map(readClip);
}

export function readClip(clip: animation.Clip | undefined): Clip {
  return {
    duration: Number(clip?.duration ?? 0),
    root: clip?.root.map((key) => ({ at: Number(key.at), offset: pointOf(key.offset), yaw: measureOf(key.yaw) })) ?? [],
    events: clip?.events.map(({ name, at }) => ({ name, at: Number(at) })) ?? [],
    delays: clip?.delays.map(Number) ?? [],
  };
}

function checkVersion(version: number): void {
  if (version > 1) throw new BadFrame(`the animations are of version ${version}, and this client reads 1`);
}
