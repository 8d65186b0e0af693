// What a skill would cover, while its key is held.
import { type Client, type Pose, type Shape, type Skill, touches } from "@fray/client";
import type { Pen } from "../../draw/pen";
import { schoolColour } from "../art/looks";
import type { Aim } from "../play/aim";
import type { Actor } from "./actors";
import { drawRing, drawShape } from "./shapes";

/** For a dash, whose length is in its clip. */
const DASH_HINT = 4;

function lane(length: number, width: number): Shape {
  return { kind: "rectangle", length, width, radius: 0, innerRadius: 0, angle: 0, height: 2 };
}

function outline(skill: Skill, aim: Aim, self: Actor): [Shape, Pose] | undefined {
  const fromSelf = { position: self.foot, yaw: aim.yaw };
  for (const { shape, projectile, movement, onSelf } of skill.steps) {
    if (shape) return [shape, skill.aim === "self" || onSelf ? fromSelf : { position: aim.point, yaw: aim.yaw }];
    if (projectile) return [lane(skill.range, Math.max(projectile.width, 0.6)), fromSelf];
    if (movement) return [lane(movement.kind === "blink" ? movement.metres : DASH_HINT, 0.6), fromSelf];
  }
  return undefined;
}

export function drawAim(pen: Pen, client: Client, skill: Skill, aim: Aim, self: Actor, others: Actor[]): void {
  const colour = client.readyAt(skill.key) > client.now ? "#9aa0ad" : schoolColour(skill.school);
  if (skill.aim !== "self") drawRing(pen, self.foot, skill.range, `${colour}70`, 0.06);

  const [shape, at] = outline(skill, aim, self) ?? [];
  if (!shape || !at) {
    drawRing(pen, aim.point, 0.6, colour, 0.1);
    return;
  }
  drawShape(pen, shape, at, colour);

  const affects = skill.steps.find((step) => step.shape ?? step.projectile)?.affects;
  for (const { entity, position, foot } of others) {
    const { radius, height } = entity.archetype;
    if (affects && client.affects(affects, entity) && touches(shape, at, { base: position, radius, height })) {
      drawRing(pen, foot, radius + 0.4, "#ffffff", 0.12, 0.55);
    }
  }
}
