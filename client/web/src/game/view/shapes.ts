// Skills' shapes, lying on the ground.
import type { Pose, Shape, Vec3 } from "@fray/client";
import { TURN } from "../../draw/geometry";
import { fill, type Pen, stroke } from "../../draw/pen";
import { hinged } from "../art/brush";
import { onPlane } from "./camera";

/** `grown` is the part of its reach that is traced. */
export function traceShape(pen: Pen, shape: Shape, at: Pose, grown = 1): void {
  const { x, y } = onPlane(at.position);
  const inner = shape.kind === "ring" ? shape.innerRadius : 0;
  const radius = inner + (shape.radius - inner) * grown;

  pen.beginPath();
  hinged(pen, x, y, TURN / 4 - at.yaw, () => {
    if (shape.kind === "rectangle") {
      pen.rect(0, -shape.width / 2, shape.length * grown, shape.width);
    } else if (shape.kind === "sector") {
      pen.moveTo(0, 0);
      pen.arc(0, 0, radius, -shape.angle / 2, shape.angle / 2);
      pen.closePath();
    } else {
      pen.arc(0, 0, radius, 0, TURN);
      pen.moveTo(inner, 0);
      pen.arc(0, 0, inner, TURN, 0, true);
    }
  });
}

export function drawShape(pen: Pen, shape: Shape, at: Pose, colour: string): void {
  traceShape(pen, shape, at);
  fill(pen, `${colour}30`);
  stroke(pen, `${colour}d0`, 0.08);
}

/** `squash` below 1 lays it under a figure's feet. */
export function drawRing(pen: Pen, at: Vec3, radius: number, colour: string, width: number, squash = 1): void {
  const { x, y } = onPlane(at);
  pen.beginPath();
  pen.ellipse(x, y, Math.max(radius, 0), Math.max(radius, 0) * squash, 0, 0, TURN);
  stroke(pen, colour, width);
}

/** A point of the shape, for two numbers from 0 to 1. */
export function pointIn(shape: Shape, { position, yaw }: Pose, along: number, across: number): Vec3 {
  const inner = shape.kind === "ring" ? shape.innerRadius : 0;
  const ahead = shape.kind === "rectangle" ? shape.length * along : inner + (shape.radius - inner) * Math.sqrt(along);
  const opening = shape.kind === "rectangle" ? 0 : shape.kind === "sector" ? shape.angle : TURN;
  const angle = yaw + (across - 0.5) * opening;
  const aside = shape.kind === "rectangle" ? (across - 0.5) * shape.width : 0;
  return {
    x: position.x + Math.sin(angle) * ahead + Math.cos(angle) * aside,
    y: position.y,
    z: position.z + Math.cos(angle) * ahead - Math.sin(angle) * aside,
  };
}
