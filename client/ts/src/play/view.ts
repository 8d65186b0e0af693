// The world as the player sees it: the shard's, with the client's own walking and casting laid over it.
import type { Journal } from "../events.js";
import { add, clamp, type Pose, rotate, TURN, wrapped } from "../geometry.js";
import { curvePose } from "../motion/curve.js";
import { Actor } from "../rules/actor.js";
import type { Affects, Catalog, Seat } from "../rules/catalog.js";
import type { Clock } from "../session/clock.js";
import type { Scene } from "../session/handshake.js";
import type { Outbox } from "../session/outbox.js";
import type { wire } from "../wire/messages.js";
import { UpdateReader } from "../wire/update_reader.js";
import {
  type Action, awakeEffects, type Entity, IDLE, isCurve, type Motion, onFoot, restrained, type Stance,
} from "../world/entity.js";
import type { Glide } from "../world/glide.js";
import { Mirror } from "../world/mirror.js";
import { Surroundings } from "../world/surroundings.js";
import { CastBook } from "./cast_book.js";
import { Walker } from "./walker.js";

/** What lasts for as long as a client does. */
export interface Services {
  readonly clock: Clock;
  readonly outbox: Outbox;
  readonly journal: Journal;
  /** They outlast the view, so that one which has left can still be drawn. */
  readonly glides: WeakMap<Entity, Glide>;
}

export interface Ride {
  readonly vehicle: Entity;
  readonly seat: Seat;
  /** Which way the rider faces, from the way that its vehicle does. */
  readonly aim: number;
}

export class View {
  readonly self: Entity;
  readonly clock: Clock;
  readonly reader: UpdateReader;
  readonly mirror: Mirror;
  readonly surroundings: Surroundings;
  readonly walker: Walker;
  readonly book: CastBook;

  /** How it has aimed from its seat, until the shard shows the same. */
  private aimed: Ride | undefined;

  constructor(readonly scene: Scene, catalog: Catalog, self: wire.Enter, services: Services) {
    const { clock, outbox, journal, glides } = services;
    this.clock = clock;
    this.reader = new UpdateReader(scene, catalog);
    this.mirror = new Mirror(this.reader, journal, glides, self);
    this.self = this.mirror.self;
    this.surroundings = new Surroundings(scene, journal);
    this.book = new CastBook(catalog);

    const footing = { terrain: scene.terrain, self: this.self, gravity: () => this.catalog.gravity };
    this.walker = new Walker(footing, outbox, this.reader.pose(self.pose));
  }

  get catalog(): Catalog {
    return this.reader.catalog;
  }

  reload(catalog: Catalog): void {
    const before = this.catalog;
    this.reader.catalog = catalog;
    this.mirror.reload(before);
    this.book.reload(catalog);
  }

  rideOf({ motion }: Entity): Ride | undefined {
    if (motion.state !== "ride") return undefined;

    const vehicle = this.mirror.find(motion.vehicle);
    const seat = vehicle?.archetype.seats[motion.seat];
    return seat && vehicle.motion.state !== "ride" ? { vehicle, seat, aim: motion.aim } : undefined;
  }

  /** Unless it is `smooth`, walkers are where they were last reported. */
  pose(entity: Entity, smooth = true): Pose {
    const ride = this.rideOf(entity);
    if (ride) {
      const { position, yaw } = this.pose(ride.vehicle, smooth);
      const aim = (entity === this.self ? this.aimed?.aim : undefined) ?? ride.aim;
      return { position: add(position, rotate(ride.seat.offset, yaw)), yaw: wrapped(yaw + aim) };
    }

    const { now, local } = this.clock;
    const { body, track } = this.walker;
    const motion = this.motion(entity);
    if (isCurve(motion) && (entity === this.self || entity !== body)) return curvePose(motion, now, this.scene.terrain);

    // With nothing to walk, the walker holds the client's own place as the shard last set it.
    if (entity === (body ?? this.self)) return smooth ? track.pose : track.reported;

    const glide = this.mirror.glideOf(entity);
    return smooth ? glide.at(local) : glide.to;
  }

  /** At a time from now on. */
  motion(entity: Entity, time = this.clock.now): Motion {
    const { walker } = this;
    const led = entity === this.self ? walker.curve(time) : undefined;
    if (led || entity !== walker.body) return led ?? entity.motion;

    // While the client keeps its body, whatever the shard shows of it is a late copy.
    if (!onFoot(entity.motion) && !isCurve(entity.motion)) return entity.motion;
    return walker.walking ? { state: "move", speed: walker.track.control.speed } : IDLE;
  }

  action(entity: Entity, time = this.clock.now): Action {
    return entity === this.self && !restrained(entity) ? this.book.action(entity.action, time) : entity.action;
  }

  actor(entity: Entity, time = this.clock.now): Actor {
    return new Actor(entity.archetype, awakeEffects(entity, time));
  }

  stance(entity: Entity): Stance {
    return this.mirror.diplomacy.stance(this.self, entity);
  }

  affects(kind: Affects, entity: Entity): boolean {
    if (entity.archetype.area || entity.health > 0 === (kind === "corpses")) return false;

    const stance = this.stance(entity);
    if (stance !== "friendly" && this.rideOf(entity)?.seat.exposed === false) return false;
    if (kind === "all") return entity !== this.self;
    if (kind !== "party") return stance === (kind === "enemies" ? "hostile" : "friendly");

    const { master, party } = this.self.side;
    return stance === "friendly" && (master === entity.side.master || (party !== 0 && party === entity.side.party));
  }

  /** The client's own entity turns, as the shard will turn it. */
  turn(yaw: number): void {
    const { walker, self } = this;
    if (walker.body === self && !walker.curve(this.clock.now)) walker.face(yaw);

    const ride = this.rideOf(self);
    if (!ride) return;

    const { yaw: middle, arc = TURN } = ride.seat;
    const off = wrapped(yaw - this.pose(ride.vehicle).yaw - middle);
    this.aimed = { ...ride, aim: middle + clamp(off, -arc / 2, arc / 2) };
  }

  /** Forgets its own aim once the shard shows it, or never will. */
  settleAim(resumed: boolean): void {
    const { aimed, self } = this;
    const ride = this.rideOf(self);
    const sameSeat = aimed && ride?.vehicle === aimed.vehicle && ride.seat === aimed.seat;
    const pending = sameSeat && Math.abs(wrapped(aimed.aim - ride.aim)) >= 0.001;
    if (!pending || resumed || restrained(self)) this.aimed = undefined;
  }
}
