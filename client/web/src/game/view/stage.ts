// One frame of the scene, from the ground up.
import type { Client, EntityId, Skill, Vec3 } from "@fray/client";
import type { Pixel } from "../../draw/geometry";
import { fill, label, type Pen, penOf } from "../../draw/pen";
import { hinged } from "../art/brush";
import { Land } from "../art/land";
import { schoolColour } from "../art/looks";
import { sceneryOf } from "../art/scenery";
import { paintGate } from "../art/works";
import type { Aim } from "../play/aim";
import type { Inspection } from "../play/inspector";
import { type Actor, Actors, progressOf } from "./actors";
import { drawAim } from "./aiming";
import { Camera, onPlane } from "./camera";
import { drawFigure, drawFooting, type Moment } from "./figures";
import { drawEmbers } from "./flashes";
import { Ground } from "./ground";
import { drawNineGrid, drawTiers, GHOST } from "./machinery";
import { drawPlates } from "./plates";
import { drawPortal, drawPortalName } from "./portals";
import { drawRing, drawShape, traceShape } from "./shapes";
import { Spectacle } from "./spectacle";

/** What a frame shows beyond the scene itself. */
export interface Extras {
  target: EntityId;
  aiming: { skill: Skill; aim: Aim } | undefined;
  /** Each is there while its switch is on. */
  grid: Inspection | undefined;
  tiers: Inspection | undefined;
  ghost: Inspection | undefined;
}

function groundOf({ scene, catalog }: Client): Ground {
  const scenery = sceneryOf(catalog.game, scene.key);
  return new Ground(new Land(scene.terrain, scenery.underground ? "paving" : "grass"), scenery);
}

export class Stage {
  readonly camera = new Camera();
  readonly actors: Actors;
  readonly spectacle: Spectacle;
  ground: Ground;
  private readonly pen: Pen;

  constructor(
    canvas: HTMLCanvasElement,
    private readonly client: Client,
  ) {
    this.pen = penOf(canvas);
    this.actors = new Actors(client);
    this.spectacle = new Spectacle(client, this.actors, this.camera);
    this.ground = groundOf(client);
    client.on("arrive", () => {
      this.ground = groundOf(client);
      this.actors.clear();
      this.camera.cut();
    });
  }

  /** The floor that is drawn at a pixel. Where several are, the one nearest the player's own level. */
  floorAt(pixel: Pixel): Vec3 {
    const { terrain } = this.client.scene;
    const level = this.client.pose(this.client.self).position.y;
    for (let tried = 0; tried < 40; ++tried) {
      const point = this.camera.toScene(pixel, level + Math.ceil(tried / 2) * (tried % 2 === 0 ? 0.4 : -0.4));
      const y = terrain.ground(point);
      if (y !== undefined && Math.abs(y - point.y) < 0.3) return { ...point, y };
    }
    return this.camera.toScene(pixel, level);
  }

  draw(time: number, elapsed: number, extras: Extras): void {
    const { pen, camera, actors, client } = this;
    const moment = { time, now: client.now };
    actors.update(time, elapsed);
    const self = actors.find(client.self.id);
    if (!self) return;

    camera.fit(pen.canvas, this.ground.land.cell);
    camera.follow(self.foot, (extras.grid?.cell ?? 0) * 3.6, elapsed);
    pen.lineJoin = pen.lineCap = "round";
    pen.textAlign = "center";
    camera.inPixels(pen);
    pen.fillStyle = "#10151d";
    pen.fillRect(0, 0, camera.width, camera.height);

    camera.inMetres(pen);
    this.ground.draw(pen, camera, self.foot.y);
    this.drawGates();
    for (const portal of client.scene.portals) drawPortal(pen, portal, time);
    this.drawMarks(self, extras, moment);
    for (const actor of actors.all) if (!actor.keeper) this.drawActor(actor, moment);
    if (extras.ghost) this.drawGhost(self, extras.ghost, moment);
    this.spectacle.flashes.draw(pen, camera, "air", time);

    camera.inPixels(pen);
    this.ground.drawGloom(pen, camera);
    for (const portal of client.scene.portals) drawPortalName(pen, camera, portal);
    if (extras.grid) drawNineGrid(pen, camera, extras.grid);
    if (extras.tiers) drawTiers(pen, camera, extras.tiers, self, actors);
    drawPlates(pen, camera, actors.all, extras.target, moment.now);
    if (extras.ghost) label(pen, "server", camera.toScreen({ ...extras.ghost, z: extras.ghost.z + 1 }), GHOST);
    this.spectacle.flashes.draw(pen, camera, "text", time);
  }

  private drawGates(): void {
    const { terrain } = this.client.scene;
    terrain.blockers.forEach(({ at, size, yaw }, blocker) => {
      const { x, y } = onPlane(at);
      hinged(this.pen, x, y, 0, () => {
        paintGate(this.pen, size, yaw, terrain.closed(blocker));
      });
    });
  }

  /** All that lies on the ground: areas, warnings of casts to come, the player's aim, and shadows. */
  private drawMarks(self: Actor, { aiming, target }: Extras, { time, now }: Moment): void {
    const { pen, client } = this;
    for (const entity of client.visible) {
      if (!entity.zone) continue;
      const colour = schoolColour(entity.zone.skill?.school);
      drawShape(pen, entity.zone.shape, client.pose(entity), colour);
      drawEmbers(pen, entity.zone.shape, client.pose(entity), colour, entity.id, time / 800);
    }

    for (const actor of this.actors.all) {
      const { skill, state } = actor.action;
      const shape = state === "cast" && skill?.aim === "self" ? skill.steps[0]?.shape : undefined;
      if (!shape) continue;
      const colour = actor.stance === "friendly" ? schoolColour(skill?.school) : "#ff4d5e";
      drawShape(pen, shape, actor, colour);
      traceShape(pen, shape, actor, progressOf(actor.action, now));
      fill(pen, `${colour}40`);
    }

    this.spectacle.flashes.draw(pen, this.camera, "ground", time);
    if (aiming) drawAim(pen, client, aiming.skill, aiming.aim, self, this.actors.all);
    for (const actor of this.actors.all) drawFooting(pen, actor, actor.entity.id === target);
  }

  /** What a wall or a deck covers of a figure shows faintly through it. */
  private drawActor(actor: Actor, moment: Moment): void {
    const { pen, actors } = this;
    const open = this.ground.uncovered(actor.position, actor.entity.archetype.radius * 2 + 0.5);
    drawFigure(pen, actor, actors.all, moment, open ? 0.4 : 1);
    if (!open) return;

    pen.save();
    pen.clip(open);
    drawFigure(pen, actor, actors.all, moment);
    pen.restore();
  }

  private drawGhost(self: Actor, { x, y, z, yaw }: Inspection, moment: Moment): void {
    const position = { x, y, z };
    drawRing(this.pen, position, 0.8, GHOST, 0.08, 0.5);
    drawFigure(this.pen, { ...self, position, foot: position, yaw, colour: GHOST }, [], moment, 0.45);
  }
}
