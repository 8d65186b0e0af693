// Everyone in view as one frame draws them, with what animation must remember between frames.
import type { Action, Client, Entity, EntityId, Motion, Pose, Stance, Vec3 } from "@fray/client";
import { flatDistance } from "@fray/client";
import { clamp, mix, type Pixel } from "../../draw/geometry";
import { factionColour } from "../../draw/palette";
import type { Camera } from "./camera";

const UNCLAIMED = "#b9ad98";

export interface Actor extends Pose {
  readonly entity: Entity;
  readonly self: boolean;
  readonly stance: Stance;
  readonly colour: string;
  /** The blocker that it stands in is drawn in its place. */
  readonly keeper: boolean;
  readonly vehicle: boolean;
  /** When it came into view, last struck and was last hurt, by the page's clock. */
  readonly seenAt: number;
  struckAt: number;
  hurtAt: number;
  readonly motion: Motion;
  readonly action: Action;
  /** The floor beneath it. */
  readonly foot: Vec3;
  /** As drawn, in metres. */
  readonly height: number;
  readonly travelled: number;
  /** From 0 at rest to 1 at a run. */
  readonly pace: number;
  /** The share of its health, trailing the real one. */
  readonly shownHealth: number;
}

export function healthShare({ health, maxHealth }: Entity): number {
  return clamp(health / Math.max(maxHealth, 1), 0, 1);
}

export function progressOf({ start, duration }: Action, now: number): number {
  return clamp((now - start) / Math.max(duration, 1), 0, 1);
}

export function colourOf(entity: Entity): string {
  return entity.side.faction === 0 && entity.archetype.seats.length > 0
    ? UNCLAIMED
    : factionColour(entity.side.faction);
}

export class Actors {
  /** Back to front, without ground areas. */
  all: Actor[] = [];
  private byId = new Map<EntityId, Actor>();

  constructor(private readonly client: Client) {}

  find(id: EntityId): Actor | undefined {
    return this.byId.get(id);
  }

  clear(): void {
    this.all = [];
    this.byId.clear();
  }

  update(time: number, elapsed: number): void {
    const { client } = this;
    const keepers = new Set(client.scene.terrain.blockers.map((_, blocker) => client.keeper(blocker)));
    const bodies = [client.self, ...client.visible].filter(({ zone }) => !zone);

    this.all = bodies.map((entity) => this.next(entity, keepers.has(entity.id), time, elapsed));
    this.byId = new Map(this.all.map((actor) => [actor.entity.id, actor]));
    this.all.sort((a, b) => this.depth(a) - this.depth(b));
  }

  /** The one that is drawn nearest to a pixel, if it is within `slack` pixels of it. */
  at(pixel: Pixel, camera: Camera, slack: number): Actor | undefined {
    const gap = ({ position, height, entity }: Actor): number => {
      const { x, y } = camera.toScreen(position);
      const rise = clamp(y - pixel.y, 0, height * camera.scale * 0.8);
      return Math.hypot(x - pixel.x, y - rise - pixel.y) - entity.archetype.radius * camera.scale;
    };
    const near = this.all.filter((actor) => !actor.self && actor.motion.state !== "ride" && gap(actor) < slack);
    return near.sort((a, b) => gap(a) - gap(b))[0];
  }

  private next(entity: Entity, keeper: boolean, time: number, elapsed: number): Actor {
    const { client } = this;
    const { position, yaw } = client.pose(entity);
    const motion = client.motion(entity);
    const vehicle = entity.archetype.seats.length > 0;
    const health = healthShare(entity);
    const last = this.find(entity.id);
    const step = last && motion.state !== "ride" ? flatDistance(last.position, position) : 0;
    const airborne = "duration" in motion ? client.scene.terrain.ground(position) : undefined;

    return {
      entity,
      position,
      yaw,
      motion,
      keeper,
      vehicle,
      self: entity === client.self,
      stance: client.stance(entity),
      colour: colourOf(entity),
      action: client.action(entity),
      foot: { ...position, y: Math.min(airborne ?? position.y, position.y) },
      height: vehicle || keeper ? 2 : Math.max(entity.archetype.height, 1.5) * (motion.state === "ride" ? 0.85 : 1),
      seenAt: last?.seenAt ?? time,
      struckAt: last?.struckAt ?? -Infinity,
      hurtAt: last?.hurtAt ?? -Infinity,
      travelled: (last?.travelled ?? 0) + step,
      pace: mix(last?.pace ?? 0, Math.min((step * 400) / Math.max(elapsed, 1), 1), 1 - Math.exp(-elapsed / 60)),
      shownHealth: Math.max(health, (last?.shownHealth ?? 0) - elapsed / 2500),
    };
  }

  /** The dead lie under the living, riders stand on their vehicle, and the player is never lost behind a crowd. */
  private depth({ motion, position, self }: Actor): number {
    if (self && motion.state !== "ride") return position.z + 4;
    if (motion.state === "dead") return position.z - 1e5;

    const vehicle = motion.state === "ride" ? this.find(motion.vehicle) : undefined;
    return vehicle ? vehicle.position.z + 0.01 + (position.z - vehicle.position.z) / 1e4 : position.z;
  }
}
