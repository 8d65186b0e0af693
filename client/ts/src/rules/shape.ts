// Whether a skill's shape touches a body.
import { clamp, flatDistance, type Pose, rotate, subtract, type Vec3 } from "../geometry.js";

/** A rectangle runs `length` ahead of its place, and a sector opens by `angle` in all. */
export interface Shape {
  readonly kind: "sphere" | "rectangle" | "sector" | "ring";
  readonly radius: number;
  readonly innerRadius: number;
  readonly angle: number;
  readonly length: number;
  readonly width: number;
  /** How far above and below its place all but a sphere reach. */
  readonly height: number;
}

export interface Cylinder {
  readonly base: Vec3;
  readonly radius: number;
  readonly height: number;
}

export function touches(shape: Shape, at: Pose, target: Cylinder): boolean {
  const distance = flatDistance(at.position, target.base);
  const flatGap = Math.max(distance - target.radius, 0);
  const rise = target.base.y - at.position.y;
  const heightGap = Math.max(rise, -rise - target.height, 0);
  if (shape.kind === "sphere") return noFurther(flatGap, heightGap, shape.radius);
  if (heightGap > shape.height) return false;

  // Every shape is the same to left and right.
  const { x, z: ahead } = rotate(subtract(target.base, at.position), -at.yaw);
  const aside = Math.abs(x);
  switch (shape.kind) {
    case "rectangle":
      return noFurther(ahead - clamp(ahead, 0, shape.length), Math.max(aside - shape.width / 2, 0), target.radius);
    case "sector":
      return flatGap <= shape.radius && touchesOpening(shape, ahead, aside, target.radius);
    case "ring":
      return flatGap <= shape.radius && distance + target.radius >= shape.innerRadius;
  }
}

function touchesOpening(sector: Shape, ahead: number, aside: number, radius: number): boolean {
  const half = sector.angle / 2;
  if (Math.atan2(aside, ahead) <= half) return true;

  // From outside the opening, the sector's nearest point lies on its edge.
  const cos = Math.cos(half);
  const sin = Math.sin(half);
  const along = clamp(ahead * cos + aside * sin, 0, sector.radius);
  return noFurther(ahead - along * cos, aside - along * sin, radius);
}

function noFurther(a: number, b: number, distance: number): boolean {
  return a * a + b * b <= distance * distance;
}
