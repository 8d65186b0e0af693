// The client's own account of its skills, cooldowns and resources: the shard's, as last sent, and on top of that the
// casts that are still unanswered. A refused cast simply drops out, which gives back all that it took.
import type { Refusal } from "../events.js";
import { clamp } from "../geometry.js";
import { atRank, type Catalog, type Skill } from "../rules/catalog.js";
import { gestureOf, type Schedule } from "../rules/schedule.js";
import { instant, paced } from "../rules/skill.js";
import { readSkill } from "../wire/decode_catalog.js";
import type { wire } from "../wire/messages.js";
import { rowOf } from "../wire/reading.js";
import { type Action, type Entity, type EntityId, type Gesture, isCasting, NO_ACTION } from "../world/entity.js";
import { Cooldowns } from "./cooldowns.js";

export interface KnownSkill {
  /** At its rank, and with the tweaks of gear and talents. */
  readonly skill: Skill;
  readonly rank: number;
  /** It comes with the seat. */
  readonly mounted: boolean;
}

/** A cast that has been sent. */
export interface Started {
  readonly request: number;
  readonly skill: Skill;
  readonly target: EntityId;
  readonly stamp: number;
  readonly pace: number;
  readonly schedule: Schedule;
  /** It switches a toggle off, which costs nothing and takes no time. */
  readonly switchesOff: boolean;
  /** The local clock's reading. */
  readonly sentAt: number;
}

export class CastBook {
  skills: readonly KnownSkill[] = [];
  gear: ReadonlyMap<string, string> = new Map();
  cooldowns: Cooldowns;
  /** What the client's own casts have it play. It may outlast its cast. */
  gesture: (Gesture & { request: number }) | undefined;

  /** The shard's, which name rows by position and so outlast a reload. */
  private sent: { [Key in "build" | "cooldowns"]?: wire.Own[Key] } = {};
  private pools: readonly wire.Pool[] = [];
  private attributes: readonly number[] = [];

  private unanswered: Started[] = [];
  /** The latest cast, until it is refused, walked out of or ended by the shard. */
  private latest: Started | undefined;
  private lastSkill: string | undefined;

  constructor(private catalog: Catalog) {
    this.cooldowns = new Cooldowns(undefined, catalog);
  }

  read({ build, cooldowns, pools, attributes }: wire.Own): void {
    if (pools.length > 0) this.pools = pools;
    if (attributes.length > 0) this.attributes = attributes;
    if (build) this.readBuild((this.sent.build = build));
    if (cooldowns) {
      this.sent.cooldowns = cooldowns;
      this.predict();
    }
  }

  reload(catalog: Catalog): void {
    this.catalog = catalog;
    if (this.sent.build) this.readBuild(this.sent.build);
    this.predict();
  }

  find(key: string): KnownSkill | undefined {
    return this.skills.find(({ skill }) => skill.key === key);
  }

  attribute(key: string): number {
    return this.attributes[positionOf(this.catalog.attributes, key, "attribute")] ?? 0;
  }

  resource(key: string, time: number): { value: number; max: number } {
    const pool = this.pools[positionOf(this.catalog.resources, key, "resource")];
    if (!pool) return { value: 0, max: 0 };

    const held = clamp(pool.value + (pool.regen * (time - Number(pool.at))) / 1000, 0, pool.max);
    const costs = this.unanswered.flatMap(({ skill, switchesOff }) => (switchesOff ? [] : skill.costs));
    const left = costs.reduce((value, cost) => (cost.resource === key ? value - cost.amount : value), held);
    return { value: Math.max(0, left), max: pool.max };
  }

  affords(skill: Skill, time: number): boolean {
    return skill.costs.every(({ resource, amount }) => this.resource(resource, time).value >= amount);
  }

  casting(time: number): boolean {
    return this.latest !== undefined && time < endOf(this.latest);
  }

  /** Whether a toggle will be on once the unanswered casts are done. */
  toggled({ toggle }: Skill, self: Entity): boolean {
    if (toggle === undefined) return false;

    const last = this.unanswered.filter(({ skill }) => skill.toggle === toggle).at(-1);
    return last ? !last.switchesOff : self.effects.some(({ effect }) => effect.key === toggle);
  }

  /** Its cast or channel as it has timed them itself, or else the shard's action unless that is a late copy. */
  action(shards: Action, time: number): Action {
    const { latest } = this;
    if (!latest || !this.casting(time)) {
      return isCasting(shards) && shards.skill?.key === this.lastSkill ? NO_ACTION : shards;
    }

    const { skill, stamp, target } = latest;
    const released = stamp + paced(skill.castTime, latest.pace);
    if (time < released) return { state: "cast", start: stamp, duration: released - stamp, skill, target };
    return { state: "channel", start: released, duration: endOf(latest) - released, skill, target };
  }

  /** The reason that the timers give against a cast at that time. */
  checkTiming(skill: Skill, time: number): Refusal | undefined {
    const { cooldowns } = this;
    if (time < cooldowns.own(skill)) return "cooldown";
    if (time < cooldowns.globalFor(skill)) return "global_cooldown";
    if (this.casting(time)) return "busy";
    if (time < cooldowns.lockedOutUntil(skill)) return "locked_out";
    return cooldowns.comboOpen(skill, time) ? undefined : "combo";
  }

  /** From when no more waiting would help. */
  earliest(skill: Skill): number {
    const { cooldowns, latest } = this;
    return Math.max(cooldowns.readyAt(skill), cooldowns.comboOpensAt(skill), latest ? endOf(latest) : 0);
  }

  start(cast: Started): void {
    const { skill, request } = cast;
    this.latest = cast;
    this.unanswered.push(cast);
    this.predict();
    if (cast.switchesOff) return;

    const gesture = gestureOf(skill, cast.schedule, cast.stamp, cast.pace);
    if (!instant(skill)) this.lastSkill = skill.key;
    if (gesture || !instant(skill)) this.gesture = gesture && { ...gesture, request };
  }

  /** Ends the cast in progress, if moving does. */
  noteWalking(now: number): void {
    if (this.latest?.skill.movingEnds) this.endLatest(now);
  }

  /** If the shard shows no cast in progress, one that it has accepted is over, however much of its time was left. */
  noteStates({ motion, action }: Entity, now: number): void {
    const waiting = this.unanswered.at(-1);
    if (isCasting(action) || (waiting && (!this.latest || waiting === this.latest))) return;

    this.endLatest(now);
    const began = this.gesture?.start ?? Infinity;
    const thrown = (motion.state === "knockback" || motion.state === "knock_up") && motion.start >= began;
    const struck = action.state !== "none" && action.start >= began;
    if (thrown || struck || motion.state === "dead") this.gesture = undefined;
  }

  /** Returns the cast, if the request was one. */
  settle(request: number, refused: boolean): Started | undefined {
    const cast = this.unanswered.find((started) => started.request === request);
    if (!cast) return undefined;

    this.unanswered = this.unanswered.filter((other) => other !== cast);
    this.predict();
    if (refused && this.gesture?.request === request) this.gesture = undefined;
    if (refused && this.latest === cast) this.latest = undefined;
    return cast;
  }

  private endLatest(now: number): void {
    if (this.casting(now)) this.gesture = undefined;
    this.latest = undefined;
  }

  private readBuild({ skills, gear }: wire.Build): void {
    const { catalog } = this;
    this.skills = skills.map(({ skill, rank, mounted, tweaked }) => {
      const row = rowOf(catalog.skills, skill);
      return { skill: { ...(tweaked ? readSkill(tweaked, catalog) : atRank(row, rank)), key: row.key }, rank, mounted };
    });
    this.gear = new Map(gear.map((worn) => [worn.slot, rowOf(catalog.gear, worn.gear)]));
  }

  private predict(): void {
    this.cooldowns = new Cooldowns(this.sent.cooldowns, this.catalog);
    for (const { skill, stamp, pace } of this.unanswered) this.cooldowns.start(skill, stamp, pace);
  }
}

export function positionOf(keys: readonly string[], key: string, kind: string): number {
  const position = keys.indexOf(key);
  if (position < 0) throw new RangeError(`the game has no ${kind} "${key}"`);
  return position;
}

function endOf({ skill, stamp, pace, schedule, switchesOff }: Started): number {
  return switchesOff ? stamp : stamp + paced(skill.castTime, pace) + paced(schedule.channelTime, pace);
}
