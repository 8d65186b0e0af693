// Reads the parts of an entity's update.
import type { Hit, Strike } from "../events.js";
import { clamp, type Pose } from "../geometry.js";
import { type Archetype, atRank, type Catalog } from "../rules/catalog.js";
import type { Scene } from "../session/handshake.js";
import {
  type Acting, type Action, type ActiveEffect, type Cause, type Curve, type EntityId, type Gesture, IDLE, type Motion,
  NO_ACTION, type Side, type Zone,
} from "../world/entity.js";
import { readShape } from "./decode_catalog.js";
import type { wire } from "./messages.js";
import { type PackedPose, readPose, unpackYaw } from "./packing.js";
import { BadFrame, measureOf, optionalMeasureOf, optionalRowOf, rowOf } from "./reading.js";

// By their numbers on the wire.
const MOTIONS = ["idle", "move", "jump", "fall", "dash", "knockback", "knock_up", "ride", "dead"] as const;
const ACTIONS = ["none", "cast", "channel", "stun", "fear"] as const;
const STRIKES = ["land", "launch", "chain"] as const;

export class UpdateReader {
  constructor(
    readonly scene: Scene,
    public catalog: Catalog,
  ) {}

  unpack(packed: PackedPose): Pose {
    const { origin, step, terrain } = this.scene;
    const x = origin.x + step * packed.x;
    const z = origin.z + step * packed.z;
    const y = packed.y === undefined ? terrain.ground({ x, y: origin.y, z }) : origin.y + step * packed.y;
    return { position: { x, y: y ?? origin.y, z }, yaw: unpackYaw(packed.yaw) };
  }

  pose(bytes: Uint8Array): Pose {
    return this.unpack(readPose(bytes));
  }

  motion(motion: wire.Motion | undefined): Motion {
    const state = motion && MOTIONS[motion.state as number];
    if (!state || state === "idle") return IDLE;
    if (state === "move") return { state, speed: measureOf(motion.speed) };
    if (state === "dead") return { state, start: Number(motion.start) };
    if (state !== "ride") return this.curve(state, motion);
    return { state, vehicle: Number(motion.vehicle), seat: motion.seat, aim: unpackYaw(motion.aim) };
  }

  action(action: wire.Action | undefined): Action {
    const state = action && ACTIONS[action.state as number];
    if (!state) return NO_ACTION;

    const skill = state === "cast" || state === "channel" ? rowOf(this.catalog.skills, action.skill) : undefined;
    const { start, duration, target } = action;
    return { state, skill, start: Number(start), duration: Number(duration), target: Number(target) };
  }

  acting({ gesture, stopFrame, hitStop }: wire.Acting): Acting {
    return {
      gesture: gesture && this.gesture(gesture),
      stopFrame: stopFrame && { clip: rowOf(this.catalog.clips, stopFrame.clip), at: stopFrame.at },
      hitStop: hitStop && { start: Number(hitStop.start), duration: hitStop.duration },
    };
  }

  side(side: wire.Side | undefined, id: EntityId, archetype: Archetype): Side {
    return {
      faction: side?.faction ?? archetype.faction,
      party: side?.party ?? archetype.party,
      guild: side?.guild ?? 0,
      duel: side?.duel ?? 0,
      master: Number(side?.master ?? id),
      crewed: side?.crewed ?? false,
    };
  }

  parts(parts: wire.Parts | undefined, { slots }: Archetype): (string | undefined)[] {
    const gearIn = (slot: number): number | undefined => parts?.fitted.find((fitted) => fitted.slot === slot)?.gear;
    return slots.map((_, slot) => optionalRowOf(this.catalog.gear, gearIn(slot)));
  }

  effect({ effect, rank = 1, stacks = 1, ends, source, dormant }: wire.Effects_Active, bearer: EntityId): ActiveEffect {
    const row = atRank(rowOf(this.catalog.effects, effect), rank);
    return { effect: row, rank, stacks, ends: Number(ends ?? Infinity), source: Number(source ?? bearer), dormant };
  }

  zone({ cause, step, shape, ends }: wire.Zone): Zone {
    if (!shape) throw new BadFrame("a ground area has no shape");
    return { ...this.cause(cause), step, shape: readShape(shape), ends: Number(ends) };
  }

  hit(hit: wire.Hit, target: EntityId, time: number): Hit {
    const { heal, missed, immune, crit, killed } = hit;
    return {
      ...this.cause(hit.cause),
      time, target, heal, missed, immune, crit, killed,
      source: Number(hit.source ?? target),
      amount: Number(hit.amount),
      absorbed: Number(hit.absorbed),
      school: optionalRowOf(this.catalog.schools, hit.school),
    };
  }

  /** None for a kind that this version lacks. `bearer` is the entity of its update. */
  strike(strike: wire.Strike, bearer: EntityId, time: number): Strike | undefined {
    const { step, flight, outline } = strike;
    const kind = STRIKES[strike.kind as number];
    if (!kind) return undefined;

    const effect = optionalRowOf(this.catalog.effects, strike.effect);
    const skill = effect ? undefined : rowOf(this.catalog.skills, strike.skill);
    const usual = outline.case === "shapeless" ? undefined : skill?.steps[step]?.shape;
    return {
      time, kind, skill, effect, step, flight,
      caster: Number(strike.caster ?? bearer),
      target: Number(strike.target),
      shape: outline.case === "shape" ? readShape(outline.value) : usual,
      at: strike.at.length > 0 ? this.pose(strike.at) : undefined,
      from: strike.from.length > 0 ? this.pose(strike.from).position : undefined,
    };
  }

  private cause(cause: wire.Hit["cause"]): Cause {
    return {
      skill: cause.case === "skill" ? rowOf(this.catalog.skills, cause.value) : undefined,
      effect: cause.case === "effect" ? rowOf(this.catalog.effects, cause.value) : undefined,
    };
  }

  private curve(state: Curve["state"], motion: wire.Motion): Curve {
    const { flight, span } = motion;
    const scale = measureOf(motion.scale ?? 1);
    return {
      state,
      start: Number(motion.start),
      duration: motion.duration,
      from: this.pose(motion.from),
      to: this.pose(motion.to),
      height: measureOf(motion.height),
      clip: state === "dash" ? optionalRowOf(this.catalog.clips, motion.clip) : undefined,
      scale: state === "knockback" ? clamp(scale, 0, 1) : scale,
      heightScale: optionalMeasureOf(motion.heightScale),
      span: span === undefined ? undefined : Math.max(1, span),
      flight: flight && {
        lift: measureOf(flight.lift),
        gravity: measureOf(flight.gravity),
        topAt: flight.topAt,
        drift: flight.drift,
        heldAt: flight.heldAt,
        heldFor: flight.heldFor,
      },
    };
  }

  private gesture(gesture: wire.Acting_Gesture): Gesture {
    const clips = [gesture.windUp, gesture.loop, gesture.end];
    const [windUp, loop, end] = clips.map((clip) => optionalRowOf(this.catalog.clips, clip));
    const length = Number(gesture.length);
    const duration = Number(gesture.duration ?? length);
    if (Math.min(length, duration) <= 0) throw new BadFrame("a gesture takes no time");
    return { windUp, loop, end, length, start: Number(gesture.start), duration, led: gesture.led };
  }
}
