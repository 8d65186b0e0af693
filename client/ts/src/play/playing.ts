// Which frame of which action to show of an entity.
import { type ActionEntry, directionOf } from "../rules/animations.js";
import { type Clip, frameAt } from "../rules/clip.js";
import { cueAt, type States } from "../world/cues.js";
import { type Entity, isCasting, NO_ACTION } from "../world/entity.js";
import type { View } from "./view.js";

export interface PlayingOptions {
  /** None for now. At another time, the entity is taken to be in its present states. */
  readonly time?: number;
  /** The animation id of one of its parts; none for its archetype's first. */
  readonly part?: string;
  /** Leaves out casts, for a model whose legs play a clip of their own. */
  readonly legs?: boolean;
  /** Added to the entity's yaw to choose a direction, as for a camera that has turned. */
  readonly turn?: number;
}

export interface Playing {
  readonly action: string;
  readonly direction: number;
  readonly frame: number;
  /** The time in that direction's clip. */
  readonly at: number;
  /** A stop frame, a hit-stop or death keeps it from moving on. */
  readonly held: boolean;
  /** False while that direction or part is being fetched. `frame` and `at` are then those of the catalog's clip. */
  readonly exact: boolean;
}

type Fetch = (entry: ActionEntry) => readonly Clip[] | undefined;

export function playing(view: View, entity: Entity, options: PlayingOptions, fetch: Fetch): Playing | undefined {
  const { time = view.clock.now, part, legs = false, turn = 0 } = options;
  const cue = cueAt(view.actor(entity, time), statesOf(view, entity, time, legs), time);
  if (!cue) return undefined;

  const { descriptors, actions } = view.scene.animations;
  const rawId = part === undefined ? cue.clip.rawId : descriptors.get(part)?.rawId;
  const entry = rawId === undefined ? undefined : actions.get(rawId)?.get(cue.clip.name);
  if (!entry) return undefined;

  const direction = directionOf(entry.directions, view.pose(entity).yaw + turn);
  const exact = rawId === cue.clip.rawId && direction === 0 ? cue.clip : fetch(entry)?.[direction];
  const clip = exact ?? cue.clip;
  const at = cue.clip.duration > 0 ? Math.floor((cue.at * clip.duration) / cue.clip.duration) : 0;
  return { action: cue.clip.name, direction, frame: frameAt(clip, at), at, held: cue.held, exact: exact !== undefined };
}

function statesOf(view: View, entity: Entity, time: number, legs: boolean): States {
  let { gesture } = entity.acting;
  if (entity === view.self) {
    // The shard's copy of what the client has begun itself comes late, so its own stands in for it.
    const own = view.book.gesture;
    if (!gesture || gesture.led || (own && gesture.start < own.start)) gesture = own;
  }

  const action = view.action(entity, time);
  return {
    id: entity.id,
    motion: view.motion(entity, time),
    action: legs && isCasting(action) ? NO_ACTION : action,
    acting: { ...entity.acting, gesture: legs ? undefined : gesture },
  };
}
