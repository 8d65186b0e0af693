// What an entity is seen to play: a pure function of the states that every observer is sent.
import { clamp } from "../geometry.js";
import { clipTime } from "../motion/curve.js";
import type { Actor } from "../rules/actor.js";
import type { NamedClip } from "../rules/catalog.js";
import { strideOf } from "../rules/clip.js";
import { momentOf } from "../rules/schedule.js";
import type { Action, Entity, Gesture, Motion } from "./entity.js";

/** Each entity's idle and run are this much further on than the last one's, so that a crowd is not in step. */
const STAGGER = 137;
/** An id modulo this is a small number that no other entity has at the same time. */
const INDEXES = 2 ** 21;
/** A run that covers less than this is one on the spot. */
const SHORTEST_STRIDE = 0.01;

export interface Cue {
  readonly clip: NamedClip;
  readonly at: number;
  /** A stop frame, a hit-stop or death keeps it from moving on. */
  readonly held: boolean;
}

export type States = Pick<Entity, "id" | "motion" | "action" | "acting">;

/** None if its animation has no action for what it is doing, and no `idle`. */
export function cueAt(actor: Actor, { id, motion, action, acting }: States, time: number): Cue | undefined {
  if (acting.stopFrame) return { ...acting.stopFrame, held: true };

  // In a hit-stop the picture stands still, and then runs at double speed for as long, to catch up with the rules.
  const { start, duration } = acting.hitStop ?? { start: 0, duration: 0 };
  const stopped = time >= start && time < start + 2 * duration;
  const shown = stopped ? start + 2 * Math.max(0, time - start - duration) : time;

  const { gesture } = acting;
  const gesturing = gesture && time >= gesture.start && shown < gesture.start + gesture.duration;
  const player = new Player(actor, id, shown);
  const cue =
    player.carried(motion) ??
    player.busy(action, gesturing ? gesture : undefined) ??
    player.moving(motion) ??
    player.ambient("idle");
  return cue && stopped && time < start + duration ? { ...cue, held: true } : cue;
}

function cueOf(clip: NamedClip, at: number): Cue {
  return { clip, at: Math.round(clamp(at, 0, clip.duration)), held: false };
}

function wrappedCue(clip: NamedClip, at: number): Cue {
  return cueOf(clip, Math.floor(at) % Math.max(1, clip.duration));
}

/** The ways to play an action. Each gives none if the actor lacks it. */
class Player {
  constructor(
    private readonly actor: Actor,
    private readonly id: number,
    private readonly time: number,
  ) {}

  /** What takes the whole body. */
  carried(motion: Motion): Cue | undefined {
    if (motion.state === "dead") return this.dying(motion.start);
    if (motion.state === "knockback" || motion.state === "knock_up") return this.fitted(motion);
    if (motion.state !== "dash" || !motion.clip) return undefined;
    return cueOf(motion.clip, clipTime(motion.clip, motion.span, this.since(motion.start)));
  }

  busy(action: Action, gesture: Gesture | undefined): Cue | undefined {
    if (action.state === "stun" || action.state === "fear") return this.looped(action.state, action.start);
    if (gesture) {
      const moment = momentOf(gesture, (this.since(gesture.start) * gesture.length) / gesture.duration);
      return moment && cueOf(moment.clip, moment.at);
    }
    if (action.state === "cast") return this.fitted(action);
    return action.state === "channel" ? this.looped("channel", action.start) : undefined;
  }

  moving(motion: Motion): Cue | undefined {
    if (motion.state === "jump") return this.fitted(motion) ?? this.looped("fall", motion.start);
    if (motion.state === "fall") return this.looped("fall", motion.start);
    if (motion.state === "dash") return this.fitted(motion) ?? this.ambient("run");
    if (motion.state === "move") return this.ambient("run", Math.fround(motion.speed));
    return motion.state === "ride" ? this.ambient("ride") : undefined;
  }

  /** Observers are not told when these states began, so they go by the scene's clock. */
  ambient(action: string, speed = 0): Cue | undefined {
    const clip = this.actor.clip(action);
    if (!clip) return undefined;

    const stride = strideOf(clip) * this.actor.archetype.rootScale;
    const rate = speed > 0 && stride >= SHORTEST_STRIDE ? (speed * clip.duration) / (1000 * stride) : 1;
    return wrappedCue(clip, this.since(0) * rate + STAGGER * (this.id % INDEXES));
  }

  private since(start: number): number {
    return Math.max(0, this.time - start);
  }

  /** The action that has the state's name, stretched over the state. */
  private fitted({ state, start, duration }: { state: string; start: number; duration: number }): Cue | undefined {
    const clip = this.actor.clip(state);
    return clip && cueOf(clip, (this.since(start) * clip.duration) / Math.max(1, duration));
  }

  private looped(action: string, start: number): Cue | undefined {
    const clip = this.actor.clip(action);
    return clip && wrappedCue(clip, this.since(start));
  }

  private dying(start: number): Cue | undefined {
    const clip = this.actor.clip("death");
    if (!clip) {
      const idle = this.actor.clip("idle");
      return idle && { clip: idle, at: 0, held: true };
    }

    const last = clip.events.find(({ name }) => name === "stop")?.at ?? clip.duration;
    return { clip, at: clamp(this.time - start, 0, last), held: this.time - start >= last };
  }
}
