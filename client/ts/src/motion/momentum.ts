// What a driver's reports so far allow of its next, as the shard works it out.
import {
  add, ahead, atHeight, clamp, flatLength, ORIGIN, type Pose, subtract, type Vec3, wrapped, yawToward,
} from "../geometry.js";
import { floatGap } from "../map/grid.js";
import type { Handling } from "../rules/catalog.js";

/** All that a report can ever be off the lawful pose, in metres and radians. */
const PLACE_ERROR = 0.01;
const YAW_ERROR = 0.01;

/** It follows a vehicle that obeys its limits exactly, and keeps as near to the reports as those allow. */
export interface Momentum {
  /** The fastest that it can be going. */
  readonly speed: number;
  /** The last pose reported, less the lawful one. */
  readonly error: Pose;
}

export interface Report {
  readonly from: Pose;
  readonly to: Pose;
  readonly seconds: number;
  readonly topSpeed: number;
}

export const AT_REST: Momentum = { speed: 0, error: { position: ORIGIN, yaw: 0 } };

export function momentumAfter({ speed, error }: Momentum, handling: Handling, report: Report): Momentum {
  const { from, to, seconds, topSpeed } = report;
  const { turnRate, acceleration: gain = 1 } = handling;
  const way = atHeight(add(subtract(to.position, from.position), error.position), 0);
  const yaw = from.yaw - error.yaw;
  const heading = yawToward(ORIGIN, way);
  const course = turnRate === undefined ? { heading, turn: 0, lost: 0 } : lawfulCourse(yaw, heading, turnRate, report);

  // It gathers speed as fast as it can.
  const first = handling.acceleration === undefined ? topSpeed : Math.min(speed, topSpeed);
  const speedAfter = (time: number): number => Math.min(topSpeed, first + gain * time);
  const metresIn = (time: number): number => {
    const gaining = Math.min(time, (topSpeed - first) / gain);
    return ((first + speedAfter(gaining)) / 2) * gaining + topSpeed * (time - gaining);
  };
  const progress = Math.max(0, flatLength(way) * Math.cos(heading - course.heading));
  const metres = Math.min(progress, metresIn(seconds) - metresIn(course.lost));

  // A report is the chord of the bend that was driven.
  const halfTurn = Math.abs(course.turn) / 2;
  const driven = halfTurn > 0 ? (metres * halfTurn) / Math.sin(halfTurn) : metres;
  return {
    speed: Math.min(speedAfter(seconds), seconds > 0 ? speedShown(driven, seconds, gain) : speed),
    error: {
      position: subtract(way, ahead(metres, course.heading)),
      yaw: turnRate === undefined ? 0 : wrapped(to.yaw - yaw - course.turn),
    },
  };
}

/** The error at `place`, as a part of what is allowed. Above 1, the shard refuses the report. */
export function strain({ error }: Momentum, place: Vec3): number {
  const allowed = Math.max(PLACE_ERROR, 4 * floatGap(place));
  return Math.max(flatLength(error.position) / allowed, Math.abs(error.yaw) / YAW_ERROR);
}

/** The fastest that one can be going after covering only `metres`: it braked at once, and has gained ever since. */
function speedShown(metres: number, seconds: number, gain: number): number {
  const fromRest = Math.sqrt(2 * gain * metres);
  return fromRest <= gain * seconds ? fromRest : metres / seconds + (gain * seconds) / 2;
}

/** How a step turns from its first yaw to the way that it goes, and on to its last, and the seconds that this loses. */
function lawfulCourse(yaw: number, wanted: number, rate: number, { to, seconds }: Report) {
  const most = rate * seconds;
  const turn = clamp(wrapped(to.yaw - yaw), -most, most);
  const onto = (way: number): number => Math.abs(wrapped(way - yaw));
  const off = (way: number): number => Math.abs(wrapped(yaw + turn - way));

  const middle = yaw + turn / 2;
  const lawful = onto(wanted) + off(wanted) <= most;
  const heading = lawful ? wanted : middle + clamp(wrapped(wanted - middle), -most / 2, most / 2);

  const lostIn = (angle: number): number => angle - Math.sin(Math.min(angle, Math.PI / 2));
  return { heading, turn, lost: Math.min(seconds, (lostIn(onto(heading)) + lostIn(off(heading))) / rate) };
}
