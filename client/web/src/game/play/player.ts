// What the player has asked for, carried out as soon as the rules allow: it walks into range, and waits its turn.
import type { Client, Entity, EntityId, KnownSkill, Refusal, Skill, Vec3 } from "@fray/client";
import type { Point } from "../../draw/geometry";
import { type Aim, aimOf, castOf, gapTo, isFoe, nearestFirst, placeOf, type Pointing } from "./aim";
import { Legs } from "./legs";
import { bestSeat, givesWay, riderOf } from "./rides";

/** A cast that is this near to being ready is waited for. */
const PATIENCE_MS = 1600;
const ERRAND_MS = 8000;
/** From a vehicle's edge; the rules allow 3 m. */
const BOARDING_GAP = 2.2;
const EARLY = new Set<Refusal>(["cooldown", "global_cooldown", "busy"]);

export interface Listener {
  cast(skill: Skill, aim: Aim): void;
  refused(refusal: Refusal): void;
}

/** The quickest first, so that key 1 is the plain attack. A seat's come before the rider's own. */
export function barOf(client: Client): Skill[] {
  const order = ({ skill, mounted }: KnownSkill): number => {
    if (mounted) return -1;
    return skill.toggle === undefined ? skill.cooldown + (skill.combo ? 1 : 0) : Number.MAX_SAFE_INTEGER;
  };
  return [...client.skills].sort((a, b) => order(a) - order(b)).map(({ skill }) => skill);
}

export class Player {
  private legs: Legs;
  private targetId: EntityId = 0;
  /** It keeps up its plain attack on its target. */
  private engaged = false;
  /** `step` runs each frame until it returns true. */
  private errand: { step: () => boolean; until: number } | undefined;

  constructor(
    private readonly client: Client,
    private readonly listener: Listener,
  ) {
    this.legs = new Legs(client);
    // A reload may take away the skill that is waited for.
    client.on("catalog", () => this.giveUp());
    // A key that is still held would walk the player back into the portal.
    client.on("arrive", () => {
      this.giveUp();
      this.legs = new Legs(client);
      this.targetId = 0;
    });
  }

  get target(): Entity | undefined {
    return this.client.find(this.targetId);
  }

  get idle(): boolean {
    return !this.errand;
  }

  select(entity: Entity | undefined): void {
    if (entity === this.target) return;
    this.engaged = false;
    this.targetId = entity?.id ?? 0;
    this.client.setTarget(this.targetId);
  }

  selectNext(): void {
    const foes = nearestFirst(this.client, (entity) => isFoe(this.client, entity));
    this.select(foes[foes.findIndex(({ id }) => id === this.targetId) + 1] ?? foes[0]);
  }

  steer(heading: Point | undefined): void {
    if (this.legs.steer(heading) && heading) this.engaged = false;
  }

  goTo(goal: Vec3): void {
    this.giveUp();
    this.legs.goTo(goal);
  }

  /** What a click on somebody means: a fight, a ride, or only a look. Returns whether the player sets off. */
  approach(entity: Entity): boolean {
    this.giveUp();
    this.select(entity);
    if (isFoe(this.client, entity)) this.engaged = true;
    else if (entity.archetype.seats.length > 0) this.board(entity);
    else return false;
    return true;
  }

  aim(skill: Skill, pointing: Pointing): Aim {
    return aimOf(this.client, skill, pointing, this.target);
  }

  /** A `repeated` cast, as from a key that is held, fails without a word. */
  cast(skill: Skill, pointing: Pointing, repeated = false): void {
    const { target } = this.aim(skill, pointing);
    if (target && skill.aim === "enemy") this.select(target);
    this.begin(() => this.tryCast(skill, { ...pointing, over: target }, repeated));
  }

  /** A rider gets down first. With no `seat` it takes the best. */
  board(vehicle: Entity, seat?: number): void {
    const { client } = this;
    this.giveUp();
    if (client.self.motion.state === "ride") client.alight();

    this.begin(() => {
      if (!client.find(vehicle.id)) return true;
      if (client.self.motion.state === "ride") return false;
      if (gapTo(client, vehicle) > vehicle.archetype.radius + BOARDING_GAP) return this.closeIn(vehicle, true);

      const chosen = seat ?? bestSeat(client, vehicle);
      const rider = riderOf(client, vehicle, chosen);
      if (rider && givesWay(rider)) client.send("ask_for_seat", { name: rider.properties.get("name") ?? "" });
      client.board(vehicle.id, chosen);
      return true;
    });
  }

  update(): void {
    const { client, target } = this;
    if (client.self.health === 0 || client.now > (this.errand?.until ?? Infinity)) this.giveUp();
    if (this.errand?.step()) this.errand = undefined;

    this.engaged &&= target !== undefined && isFoe(client, target);
    const plain = this.engaged && this.idle ? barOf(client).find(({ aim }) => aim === "enemy") : undefined;
    if (plain) this.cast(plain, { over: target }, true);
    this.legs.update();
  }

  private giveUp(): void {
    this.errand = undefined;
    this.engaged = false;
  }

  private begin(step: () => boolean): void {
    this.errand = step() ? undefined : { step, until: this.client.now + ERRAND_MS };
  }

  /** Returns true if it gives up, as it does while the player steers for itself. */
  private closeIn(entity: Entity, complain: boolean): boolean {
    const free = !this.legs.steered && this.client.self.motion.state !== "ride";
    if (free) this.legs.goTo(placeOf(this.client, entity));
    else if (complain) this.listener.refused("out_of_range");
    return !free;
  }

  private tryCast(skill: Skill, pointing: Pointing, quiet: boolean): boolean {
    const { client } = this;
    const aim = this.aim(skill, pointing);
    const cast = castOf(skill, aim);
    const fault = client.check(cast);
    if (fault && EARLY.has(fault) && client.readyAt(skill.key) - client.now < PATIENCE_MS) return false;
    if ((fault === "out_of_range" || fault === "out_of_sight") && aim.target && cast.target) {
      return this.closeIn(aim.target, !quiet);
    }

    if (!fault && skill.aim === "enemy" && aim.target && !this.legs.steered) this.faceTarget(aim);
    const refusal = fault ?? client.cast(cast).refusal;
    if (!refusal) this.listener.cast(skill, aim);
    else if (!quiet) this.listener.refused(refusal);
    return true;
  }

  private faceTarget({ yaw }: Aim): void {
    if (this.client.body === this.client.self.id) this.client.face(yaw);
  }
}
