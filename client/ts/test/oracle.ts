// Answers the questions of the vector files with the SDK's code. docs/test-vectors.md gives their format.
import assert from "node:assert/strict";

import type { Pose, Vec3 } from "../src/geometry.js";
import { Footprint } from "../src/map/footprint.js";
import { slide } from "../src/map/sweep.js";
import { Terrain } from "../src/map/terrain.js";
import { curvePose } from "../src/motion/curve.js";
import { layJump } from "../src/motion/flight.js";
import { momentumAfter, strain } from "../src/motion/momentum.js";
import { layOwnMove } from "../src/motion/own_moves.js";
import { Actor } from "../src/rules/actor.js";
import type { Archetype, Movement, NamedClip, Skill, Step } from "../src/rules/catalog.js";
import { firstBeat, gestureOf, scheduleOf } from "../src/rules/schedule.js";
import { type Shape, touches } from "../src/rules/shape.js";
import { paceOf } from "../src/rules/skill.js";
import { decodeBlockers, decodeGrid } from "../src/wire/decode_map.js";
import { type PackedPose, readMoves, readPose, unpackYaw } from "../src/wire/packing.js";
import { BadFrame, hashOf } from "../src/wire/reading.js";
import { cueAt } from "../src/world/cues.js";
import { type Action, type Curve, type Gesture, type Motion, NO_ACTION } from "../src/world/entity.js";

type Word = string | number | boolean | undefined;

/** Reads the words of a question in order. */
function reader(words: string[]) {
  const word = (): string => words.shift() ?? assert.fail("the line has too few words");
  const number = (): number => Number(word());
  const name = (): string => word().replace(/^none$/, "");
  const point = (): Vec3 => ({ x: number(), y: number(), z: number() });
  return {
    word, number, name, point,
    done: (): boolean => words.length === 0,
    flag: (): boolean => word() === "1",
    optional: (): number | undefined => [name()].filter(Boolean).map(Number)[0],
    pose: (): Pose => ({ position: point(), yaw: number() }),
    bytes: (): Uint8Array => Buffer.from(word().slice(2), "hex"),
  };
}

type Question = (words: ReturnType<typeof reader>) => Word[];

const ofPoint = ({ x, y, z }: Vec3): Word[] => [x, y, z];
const ofPose = ({ position, yaw }: Pose): Word[] => [...ofPoint(position), yaw];
const ofPacked = ({ x, z, yaw, y }: PackedPose): Word[] => [x, z, yaw, y];

// What earlier lines have set.
let terrain: Terrain;
let body = { height: 0, jumpHeight: 0, rootScale: 1 };
let gesture: Gesture | undefined;
const clips = new Map<string, NamedClip>();
let events: NamedClip["events"][number][] = [];

const actor = (): Actor => new Actor({ ...body, clips } as unknown as Archetype);

function trace(curve: Curve | undefined): Word[] {
  if (!curve) return [undefined];

  const poses = [1, 2].map((thirds) => curvePose(curve, Math.floor((curve.duration * thirds) / 3), terrain));
  return [curve.duration, ...[...poses, curve.to].flatMap(ofPose)];
}

function ownMove(movement: (words: ReturnType<typeof reader>) => Movement): Question {
  return (words) => {
    const setting = { start: 0, place: words.point(), aim: words.pose() };
    const move = movement(words);
    return trace(layOwnMove(terrain, actor(), move, { ...setting, pace: words.done() ? 1 : words.number() }));
  };
}

function knock(state: Curve["state"], field: "scale" | "height"): Question {
  return ({ number, pose, point }) => {
    const [duration, from] = [number(), pose()];
    return trace({ state, start: 0, duration, from, to: { position: point(), yaw: from.yaw }, [field]: number() });
  };
}

const SETTINGS: Record<string, ((words: ReturnType<typeof reader>) => void) | undefined> = {
  map: ({ bytes }) => (terrain = new Terrain(decodeGrid(bytes()), decodeBlockers(bytes()))),
  close: ({ number, flag }) => terrain.setClosed(number(), flag()),
  body: ({ number }) => (body = { height: number(), jumpHeight: number(), rootScale: number() }),
  event: ({ word, number }) => events.push({ name: word(), at: number() }),
  clip: ({ word, number, point, done }) => {
    const [name, duration] = [word(), number()];
    const root = [];
    while (!done()) root.push({ at: number(), offset: point(), yaw: number() });
    clips.set(name, { rawId: "", name, duration, root, events: (events = []), delays: [] });
  },
};

const QUESTIONS: Record<string, Question | undefined> = {
  hash: ({ bytes }) => [`#${hashOf(bytes())}`],
  yaw: ({ number }) => [unpackYaw(number())],
  pose: ({ bytes }) => ofPacked(readPose(bytes())),
  moves: ({ bytes }) => {
    const known = readPose(bytes());
    return [...readMoves(bytes(), () => known)].flatMap(([alias, pose]) => [alias, ...ofPacked(pose)]);
  },

  ground: ({ point }) => [terrain.ground(point())],
  gap: ({ point }) => {
    const gap = terrain.gap(point());
    return gap ? [gap.floor, gap.ceiling, gap.standable] : [undefined];
  },
  sight: ({ point }) => [terrain.sight(point(), point())],
  clearance: ({ point, number }) => [terrain.clearance(point(), point(), number())],
  slide: ({ point }) => ofPoint(slide(terrain, point(), point())),
  sweep: ({ point, number }) => {
    const [from, to] = [point(), point()];
    const { end, stop } = new Footprint(terrain, number()).sweep(from, to);
    return [...ofPoint(end), stop];
  },

  jump: ({ pose, point, flag, number }) =>
    trace(layJump(terrain, body, { start: 0, from: pose(), velocity: point(), lift: flag(), gravity: number() })),
  dash: ownMove(({ word, optional }) => ({ kind: "dash", action: word(), distance: optional(), gap: optional() })),
  rush: ownMove(({ number }) => ({ kind: "rush", speed: number(), gap: number() })),
  blink: ownMove(({ number }) => ({ kind: "blink", metres: number() })),
  knockback: knock("knockback", "scale"),
  knock_up: knock("knock_up", "height"),
  drive: ({ optional, number, pose }) => {
    const handling = { footprint: 0, acceleration: optional(), turnRate: optional() };
    const before = { speed: number(), error: pose() };
    const report = { from: pose(), to: pose(), seconds: number(), topSpeed: number() };
    const after = momentumAfter(before, handling, report);
    return [after.speed, ...ofPose(after.error), strain(after, report.to.position)];
  },

  touches: ({ word, number, pose, point }) => {
    const round = { kind: word() as Shape["kind"], radius: number(), innerRadius: number(), angle: number() };
    const shape = { ...round, length: number(), width: number(), height: number() };
    return [touches(shape, pose(), { base: point(), radius: number(), height: number() })];
  },
  skill: ({ name, number }) => {
    const row = { windUp: name(), loop: name(), end: name(), castTime: number(), channelTime: number() };
    const step = { at: 0, event: name() } as Step;
    const skill = { ...row, hasted: true, steps: [step] } as unknown as Skill;
    const schedule = scheduleOf(skill, actor());
    gesture = gestureOf(skill, schedule, 0, paceOf(skill, number()));
    const played = gesture ? [gesture.start, gesture.duration] : [undefined];
    return [schedule.channelTime, firstBeat(step, schedule), ...played];
  },
  cue: ({ word, number }) => {
    const id = number();
    const motion = { state: word(), start: number(), speed: number(), duration: number() } as Motion;
    const action = { ...NO_ACTION, state: word(), start: number(), duration: number() } as Action;
    const acting = { gesture, hitStop: { start: number(), duration: number() } };
    const cue = cueAt(actor(), { id, motion, action, acting }, number());
    return cue ? [cue.clip.name, cue.at, cue.held] : [undefined];
  },
};

/** Empty for a line that only sets something. */
export function answer([name = "", ...words]: string[]): string[] {
  const setting = SETTINGS[name];
  setting?.(reader(words));
  if (setting) return [];

  try {
    const question = QUESTIONS[name] ?? assert.fail(`\`${name}\` is not known`);
    const plain = (word: Word): string => String(typeof word === "boolean" ? Number(word) : (word ?? "none"));
    return question(reader(words)).map((word) => plain(word).replace("Infinity", "inf"));
  } catch (error) {
    if (error instanceof BadFrame) return ["refused"];
    throw error;
  }
}

export function forget(): void {
  clips.clear();
  gesture = undefined;
}
