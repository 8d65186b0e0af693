// The scene's portals, each with the name of where it leads.
import { type Portal, rotate } from "@fray/client";
import { label, type Pen } from "../../draw/pen";
import { glow, hinged, shade } from "../art/brush";
import { paintMotes, paintPool, paintStandingStone, type Pool } from "../art/portal";
import { titled } from "../words";
import { type Camera, onPlane } from "./camera";

const CORNERS = [
  [-1, -1],
  [1, -1],
  [-1, 1],
  [1, 1],
] as const;

export function portalColour({ instanced }: Portal): string {
  return instanced ? "#b678ff" : "#4fe0d2";
}

function poolOf({ radius, width, depth }: Portal): Pool {
  if (radius > 0) return { across: radius, along: radius, corner: radius };
  return { across: width / 2, along: depth / 2, corner: Math.min(width, depth) / 4 };
}

/** The pen works in metres. */
export function drawPortal(pen: Pen, portal: Portal, time: number): void {
  const { x, y } = onPlane(portal.at);
  const pool = poolOf(portal);
  const colour = portalColour(portal);
  const radius = Math.min(pool.across, pool.along);

  pen.globalAlpha = 0.45;
  glow(pen, x, y, Math.max(pool.across, pool.along) + 2.5, colour);
  pen.globalAlpha = 1;
  hinged(pen, x, y, -portal.yaw, () => paintPool(pen, pool, colour, time));

  const beyond = 0.45 - pool.corner * (1 - Math.SQRT1_2);
  CORNERS.forEach(([across, along], index) => {
    const foot = rotate({ x: across * (pool.across + beyond), y: 0, z: along * (pool.along + beyond) }, portal.yaw);
    hinged(pen, x + foot.x, y + foot.z, 0, () => paintStandingStone(pen, index, colour, time));
  });
  hinged(pen, x, y, 0, () => paintMotes(pen, radius, colour, time));
}

/** The pen works in pixels. */
export function drawPortalName(pen: Pen, camera: Camera, portal: Portal): void {
  const { across, along } = poolOf(portal);
  const north = portal.radius || Math.abs(along * Math.cos(portal.yaw)) + Math.abs(across * Math.sin(portal.yaw));
  const { x, y } = camera.toScreen({ ...portal.at, z: portal.at.z - north - (portal.instanced ? 2.4 : 2) });
  const colour = shade(portalColour(portal), 0.6);

  label(pen, titled(portal.scene), { x, y }, colour, 16);
  if (portal.instanced) label(pen, "dungeon", { x, y: y + 13 }, colour, 10);
}
