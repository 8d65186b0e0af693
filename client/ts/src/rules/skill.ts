// What follows from a skill's row.
import { clamp } from "../geometry.js";
import type { Skill, Step } from "./catalog.js";

export function targeted(skill: Skill): boolean {
  return skill.aim !== "self" && skill.aim !== "point";
}

export function timedByEvents(skill: Skill): boolean {
  return skill.steps.some((step) => step.event !== "");
}

/** Whether it is over as soon as it begins, whoever casts it. */
export function instant(skill: Skill): boolean {
  return skill.castTime + skill.channelTime === 0 && !timedByEvents(skill);
}

export function needsStillness(skill: Skill): boolean {
  return skill.movingEnds && !instant(skill);
}

export function movesCaster(skill: Skill): boolean {
  return skill.steps.some((step) => step.movement);
}

/** The step that takes the client's hit list. It is the first, and lands as the cast arrives. */
export function listedStep(skill: Skill): Step | undefined {
  const [first] = skill.steps;
  if (!first?.shape || !first.clientSelects || skill.castTime > 0) return undefined;
  return first.at === 0 && first.event === "" && !first.projectile && !first.area ? first : undefined;
}

/** How many times as fast the skill runs, for a caster with that much haste. */
export function paceOf(skill: Skill, haste: number): number {
  return skill.hasted ? 1 + clamp(haste, -0.9, 9) : 1;
}

export function paced(time: number, pace: number): number {
  return time <= 0 ? time : Math.max(1, Math.round(time / pace));
}
