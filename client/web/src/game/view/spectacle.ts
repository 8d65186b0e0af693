// Turns what happens in the scene into something to see.
import {
  type Client,
  flatDistance,
  type Hit,
  type Pose,
  type Shape,
  type Skill,
  type Strike,
  type Vec3,
} from "@fray/client";
import { GOLD } from "../art/brush";
import { HEALING, schoolColour } from "../art/looks";
import type { Actor, Actors } from "./actors";
import type { Camera } from "./camera";
import { blast, Flashes, floating, lightning, missile, sparks } from "./flashes";

/** A blow from further off than this is drawn as a bolt. */
const ARMS_LENGTH = 7;
const AMOUNT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });

function textOf({ immune, missed, heal, amount, absorbed, crit }: Hit): string {
  if (missed) return immune ? "immune" : "miss";
  if (amount === 0 && absorbed > 0) return "absorbed";
  return `${heal ? "+" : ""}${AMOUNT.format(amount)}${crit ? "!" : ""}`;
}

/** The shape that a skill lays round its caster the moment that it is cast. */
function instantShape(skill: Skill | undefined): Shape | undefined {
  const step = skill?.aim === "self" && skill.castTime + skill.channelTime === 0 ? skill.steps[0] : undefined;
  return step?.at === 0 && step.event === "" && !step.projectile ? step.shape : undefined;
}

export class Spectacle {
  flashes = new Flashes();
  private shown: { at: Vec3; until: number }[] = [];

  constructor(
    private readonly client: Client,
    private readonly actors: Actors,
    private readonly camera: Camera,
  ) {
    client.on("arrive", () => {
      this.flashes = new Flashes();
      this.shown = [];
    });
    client.on("strike", (strike) => {
      this.showStrike(strike);
    });
    client.on("hit", (hit) => {
      this.showHit(hit);
    });
    client.on("interruption", ({ caster, source }) => {
      const actor = actors.find(caster);
      if (actor && source !== 0 && source !== caster) {
        this.flashes.add(floating("interrupted", actor.position, actor.height, GOLD, 12));
      }
    });
  }

  /** The player's own cast shows at once. The shard's word of it, a round trip later, is not shown again. */
  showOwnCast(skill: Skill, at: Pose): void {
    const self = this.actors.find(this.client.self.id);
    const shape = instantShape(skill);
    if (self && skill.castTime === 0) self.struckAt = performance.now();
    if (shape) this.flashes.add(...blast(shape, at, schoolColour(skill.school)));
  }

  private showStrike(strike: Strike): void {
    const { skill, shape, at, from } = strike;
    if (!skill) return;

    const colour = schoolColour(skill.school);
    const [caster, target] = [this.actors.find(strike.caster), this.actors.find(strike.target)];
    const step = skill.steps[strike.step];
    const foreseen = caster?.self === true && strike.step === 0 && skill.castTime + skill.channelTime === 0;
    const arrival = strike.kind === "land" && (step?.projectile ?? step?.area) !== undefined;
    if (caster && !foreseen && !arrival) caster.struckAt = performance.now();

    if (strike.kind === "launch" && from && at) {
      const homed = step?.projectile?.homing ? strike.target : 0;
      const to = (): Vec3 => (this.actors.find(homed) ?? at).position;
      this.flashes.add(missile(from, to, strike.flight, colour, step?.shape ? 3 : 0));
    } else if (strike.kind === "chain" && from && target) {
      this.flashes.add(lightning(from, target.position, colour));
    } else if (shape && at) {
      if (!(foreseen && instantShape(skill))) this.flashes.add(...blast(shape, at, colour));
    } else if (caster && target && !arrival && flatDistance(caster.position, target.position) > ARMS_LENGTH) {
      if (!step?.movement) this.flashes.add(lightning(caster.position, target.position, colour));
    }
  }

  /** In a crowd, blows between others are thinned out, so that the player's own can be read. */
  private hasRoomFor({ position }: Actor): boolean {
    const time = performance.now();
    this.shown = this.shown.filter((shown) => time < shown.until);
    if (this.shown.some(({ at }) => flatDistance(at, position) < 2)) return false;

    this.shown.push({ at: position, until: time + 350 });
    return true;
  }

  private showHit(hit: Hit): void {
    const target = this.actors.find(hit.target);
    if (!target || (hit.heal && hit.amount === 0)) return;

    const mine = hit.source === this.client.self.id;
    const hurt = !hit.heal && !hit.missed;
    if (hurt && hit.skill) target.hurtAt = performance.now();
    if (hurt && target.self) this.camera.shake(Math.min((90 * hit.amount) / target.entity.maxHealth, 16));
    if (mine && hit.killed) this.camera.shake(10);

    if (!mine && !target.self && !hit.killed && !this.hasRoomFor(target)) return;
    if (!hit.missed && hit.skill) {
      const colour = hit.heal ? HEALING : schoolColour(hit.school);
      this.flashes.add(sparks(target.position, colour, hit.killed ? 2 : hit.crit ? 1.4 : 0.9));
    }

    const size = (mine || target.self ? 19 : 12) * (hit.crit ? 1.35 : 1);
    const colour = hit.heal ? HEALING : target.self ? "#ff6b6b" : mine ? GOLD : "#e6e2d8";
    this.flashes.add(floating(textOf(hit), target.position, target.height * 0.8, colour, size));
  }
}
