// A cast's timeline and gesture, from its skill and its caster's clips.
import type { Composite, Gesture } from "../world/entity.js";
import type { Actor } from "./actor.js";
import type { NamedClip, Skill, Step } from "./catalog.js";
import { paced, timedByEvents } from "./skill.js";

/** Its times are without haste. */
export interface Schedule extends Composite {
  /** At least the skill's own. */
  readonly channelTime: number;
}

/** One of a composite's clips, which is played `rounds` times from `start`. */
interface Piece {
  readonly clip: NamedClip;
  readonly start: number;
  readonly rounds: number;
  /** The composite's milliseconds for each of the clip's. */
  readonly stretch: number;
}

/** A clip may be a single pose, which takes no time. */
function lengthOf(clip: NamedClip | undefined): number {
  return clip ? Math.max(1, clip.duration) : 0;
}

/**
 * The loop fills what the others leave, a whole number of times, stretched to fit. If not even half a loop is left, the
 * others are stretched or squeezed alike instead.
 */
function piecesOf({ windUp, loop, end, length }: Composite): Piece[] {
  const ends = lengthOf(windUp) + lengthOf(end);
  const rounds = loop ? Math.max(ends > 0 ? 0 : 1, Math.round((length - ends) / lengthOf(loop))) : 0;
  const round = rounds > 0 ? (length - ends) / rounds : 0;
  const stretch = rounds > 0 ? 1 : length / ends;
  const start = lengthOf(windUp) * stretch;

  const pieces: Piece[] = [];
  if (windUp) pieces.push({ clip: windUp, start: 0, rounds: 1, stretch });
  if (loop && rounds > 0) pieces.push({ clip: loop, start, rounds, stretch: round / lengthOf(loop) });
  if (end) pieces.push({ clip: end, start: start + round * rounds, rounds: 1, stretch });
  return pieces;
}

/** The clip that holds a moment of a composite, and the time in that clip. */
export function momentOf(composite: Composite, time: number): { clip: NamedClip; at: number } | undefined {
  const piece = piecesOf(composite).filter(({ start }) => start <= time).at(-1);
  if (!piece) return undefined;

  const round = lengthOf(piece.clip) * piece.stretch;
  const done = Math.min(Math.floor((time - piece.start) / round), piece.rounds - 1);
  return { clip: piece.clip, at: (time - (piece.start + done * round)) / piece.stretch };
}

export function scheduleOf(skill: Skill, actor: Actor): Schedule {
  const [windUp, loop, end] = [skill.windUp, skill.loop, skill.end].map((action) => actor.clip(action));
  const bare = { windUp, loop, end, length: 0, channelTime: skill.channelTime };
  if (!windUp && !loop && !end) return bare;

  const natural = lengthOf(windUp) + lengthOf(loop) + lengthOf(end);
  if (!timedByEvents(skill)) return { ...bare, length: skill.castTime + skill.channelTime || natural };

  if (skill.loop !== "" || skill.end !== "") {
    const length = skill.channelTime || natural;
    return { ...bare, length, channelTime: length };
  }

  // What is left of a single clip after its last step is a follow-through, which holds its caster to nothing.
  const events = windUp?.events.filter(({ name }) => skill.steps.some((step) => step.event === name)) ?? [];
  return { ...bare, length: natural, channelTime: Math.max(skill.channelTime, ...events.map(({ at }) => at)) };
}

/** When a step first runs, from the end of the cast time. One whose event its caster lacks runs at 0. */
export function firstBeat(step: Step, schedule: Schedule): number {
  if (step.event === "") return step.at;

  for (const { clip, start, stretch } of piecesOf(schedule)) {
    const event = clip.events.find(({ name }) => name === step.event);
    if (event) return Math.min(schedule.length, Math.round(start + event.at * stretch));
  }
  return 0;
}

/** None if the cast has nothing to play. */
export function gestureOf(skill: Skill, schedule: Schedule, stamp: number, pace: number): Gesture | undefined {
  const { windUp, loop, end, length } = schedule;
  if (length === 0) return undefined;

  const start = stamp + (timedByEvents(skill) ? paced(skill.castTime, pace) : 0);
  return { windUp, loop, end, length, start, duration: paced(length, pace), led: true };
}
