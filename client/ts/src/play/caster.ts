// Judges, holds and sends casts.
import type { Refusal } from "../events.js";
import { asFloats, flatDistance, type Pose, wrapped, yawToward } from "../geometry.js";
import { layOwnMove } from "../motion/own_moves.js";
import type { Skill } from "../rules/catalog.js";
import { firstBeat, type Schedule, scheduleOf } from "../rules/schedule.js";
import { instant, listedStep, movesCaster, needsStillness, paced, paceOf, targeted } from "../rules/skill.js";
import { awakeEffects, type Curve, endOf, isCurve, type Motion, onFoot, restrained } from "../world/entity.js";
import { type Cast, checkAim, hitList, placement } from "./aiming.js";
import type { KnownSkill } from "./cast_book.js";
import type { Services, View } from "./view.js";
import { curveEnd } from "./walker.js";

/** What came of asking for a cast. `request` names it in its verdict. One that is `held` is sent when it is ready. */
export type Attempt =
  | { readonly refusal: Refusal; readonly request?: undefined; readonly held?: undefined }
  | { readonly refusal: undefined; readonly request: number; readonly held: boolean };

export class Caster {
  /** The input queue. */
  private held: { cast: Cast; request: number } | undefined;

  constructor(
    private readonly view: View,
    private readonly services: Services,
  ) {}

  check(cast: Cast, time: number): Refusal | undefined {
    const { book, walker, self } = this.view;
    const known = book.find(cast.skill);
    if (!known) return "unknown_skill";

    const { skill } = known;
    const { x = 0, y = 0, z = 0 } = cast.point ?? {};
    if (!Number.isFinite(x + y + z + (cast.yaw ?? 0))) return "bad_value";

    const refusal = book.checkTiming(skill, time) ?? this.checkState(known, time);
    if (refusal) return refusal;
    if (movesCaster(skill) && walker.planned) return "busy";
    if (!book.toggled(skill, self) && !book.affords(skill, time)) return "cost";
    return checkAim(this.view, cast, skill);
  }

  cast(cast: Cast): Attempt {
    const wait = this.queueWait(cast);
    const refusal = this.check(cast, this.view.clock.now + wait);
    if (refusal) return { refusal };

    this.dropHeld("interrupted");
    const request = ++this.services.outbox.request;
    if (wait > 0) this.held = { cast: { ...cast }, request };
    else this.send(cast, request);
    return { refusal: undefined, request, held: wait > 0 };
  }

  /** Sends the held cast if it is ready, or gives it up if it no longer will be soon. */
  releaseHeld(): void {
    const { held } = this;
    if (!held || this.queueWait(held.cast) > 0) return;

    const refusal = this.check(held.cast, this.view.clock.now);
    if (refusal) return this.dropHeld(refusal);

    this.held = undefined;
    this.send(held.cast, held.request);
  }

  dropHeld(refusal: Refusal): void {
    if (this.held) this.services.journal.add("verdict", { request: this.held.request, refusal, unsent: true });
    this.held = undefined;
  }

  /** A walk has begun, which ends a cast that needs stillness, whether it is running or held. */
  noteWalking(): void {
    const { book, clock } = this.view;
    book.noteWalking(clock.now);

    const known = this.held && book.find(this.held.cast.skill);
    if (known && needsStillness(known.skill)) this.dropHeld("interrupted");
  }

  /** How long the input queue would hold the cast. 0 if it is ready, or too far from it. */
  private queueWait(cast: Cast): number {
    const { book, walker, clock, catalog } = this.view;
    const skill = book.find(cast.skill)?.skill;
    if (!skill) return 0;

    const curve = walker.curve(clock.now);
    const lands = curve && (heldBack(curve, skill) || movesCaster(skill) || needsStillness(skill)) ? endOf(curve) : 0;
    const wait = Math.max(book.earliest(skill), lands) - clock.now;
    return wait > 0 && wait <= catalog.inputQueue ? wait : 0;
  }

  private checkState({ skill, mounted }: KnownSkill, time: number): Refusal | undefined {
    const { view } = this;
    const { self } = view;
    const motion = view.motion(self, time);
    const mount = mounted ? view.rideOf(self)?.vehicle : undefined;
    const bound = restrained(self) || (mount !== undefined && restrained(mount));
    const bears = (tag: string): boolean => awakeEffects(self, time).some(({ tags }) => tags.has(tag));

    if (self.health <= 0 || heldBack(motion, skill) || (bound && !breaksFree(skill))) return "unable";
    if (movesCaster(skill) && (!onFoot(motion) || bears("root"))) return "unable";

    const flying = isCurve(motion) && motion.flight;
    if (flying && needsStillness(skill) && !view.book.toggled(skill, self)) return "interrupted";
    return skill.spell && bears("silence") ? "silenced" : undefined;
  }

  /** For a cast that has passed check(). */
  private send(cast: Cast, request: number): void {
    const { view } = this;
    const { book, walker, self, clock, catalog } = view;
    const skill = book.find(cast.skill)?.skill;
    if (!skill) throw new Error("a cast was not checked");

    const switchesOff = book.toggled(skill, self);
    if (!switchesOff && (needsStillness(skill) || movesCaster(skill))) walker.stop();
    walker.flush();

    const aim = placement(view, cast, skill);
    if (!aim) throw new Error("a cast was not checked");

    const yaw = wrapped(aim.yaw);
    if (!switchesOff && !restrained(self) && mayCast(view.motion(self))) view.turn(yaw);

    const pace = paceOf(skill, (catalog.haste !== undefined && book.attribute(catalog.haste)) || 0);
    const schedule = scheduleOf(skill, view.actor(self));
    const curve = switchesOff ? undefined : this.predict(skill, schedule, { ...aim, yaw }, pace);
    const target = aim.target?.id ?? 0;
    const value = {
      request,
      stamp: BigInt(clock.now),
      heard: BigInt(clock.heard),
      skill: catalog.skills.findIndex(({ key }) => key === skill.key),
      target: BigInt(target),
      hits: this.hitsToSend(cast, skill, aim),
      ...(skill.aim === "point" && aim.position),
      ...(skill.aim === "self" && { yaw }),
      ...(curve && { lead: this.leadOf(curve, aim.target && asFloats(aim.position)) }),
    };

    this.services.outbox.add({ case: "cast", value }, request);
    book.start({ request, skill, target, stamp: clock.now, pace, schedule, switchesOff, sentAt: clock.local });
    if (curve) walker.lead(curve, clock.now);
  }

  private leadOf(curve: Curve, seen: Pose["position"] | undefined) {
    const { epoch } = this.view.walker.track.control;
    return { epoch, start: BigInt(curve.start), end: curveEnd(curve), ...(seen && { seen }) };
  }

  /** Nothing that the shard would blame. */
  private hitsToSend(cast: Cast, skill: Skill, aim: Pose): bigint[] {
    const step = listedStep(skill);
    if (!step) return [];

    const hits = cast.hits?.filter((id) => Number.isSafeInteger(id) && id > 0) ?? hitList(this.view, step, aim);
    return [...new Set(hits)].slice(0, step.maxTargets).map(BigInt);
  }

  /** The cast's first dash, rush or blink, if the client can know it. */
  private predict(skill: Skill, schedule: Schedule, aim: Pose, pace: number): Curve | undefined {
    const { view } = this;
    const moves = skill.steps.flatMap((step) => {
      return step.movement ? { ...step.movement, at: firstBeat(step, schedule) } : [];
    });
    const [first] = moves.sort((a, b) => a.at - b.at);
    if (!first || !view.walker.legs) return undefined;

    // Nobody knows where a target will be by then.
    const wait = paced(skill.castTime, pace) + paced(first.at, pace);
    if (targeted(skill) && wait > 0) return undefined;

    // The shard lays it from the floats that it is sent.
    const place = view.pose(view.self).position;
    const position = asFloats(aim.position);
    const toward = { position, yaw: flatDistance(place, position) > 0 ? yawToward(place, position) : aim.yaw };
    const sent = skill.aim === "self" ? { position: place, yaw: Math.fround(aim.yaw) } : toward;
    const setting = { start: view.clock.now + wait, place, aim: sent, pace };
    return layOwnMove(view.scene.terrain, view.actor(view.self), first, setting);
  }
}

function mayCast({ state }: Motion): boolean {
  return state !== "dash" && state !== "knockback" && state !== "knock_up" && state !== "dead";
}

function breaksFree(skill: Skill): boolean {
  return skill.unstoppable && instant(skill);
}

function heldBack(motion: Motion, skill: Skill): boolean {
  return !mayCast(motion) && !breaksFree(skill);
}
