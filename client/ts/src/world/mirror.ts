// The entities that the shard shows this client, as it last sent them.
import type { Journal } from "../events.js";
import { atRank, type Catalog } from "../rules/catalog.js";
import type { wire } from "../wire/messages.js";
import { type PackedPose, readMoves, readPose } from "../wire/packing.js";
import { BadFrame, rowOf } from "../wire/reading.js";
import type { UpdateReader } from "../wire/update_reader.js";
import { readValue } from "../wire/values.js";
import { Diplomacy } from "./diplomacy.js";
import { type Entity, type EntityId, IDLE, isCurve, type Motion, NO_ACTION, type Value } from "./entity.js";
import { Glide } from "./glide.js";

type State = { -readonly [Key in keyof Entity]: Entity[Key] } & { properties: Map<string, Value> };

interface Tracked {
  readonly entity: State;
  packed: PackedPose;
  /** The latest frame in which a curve or a seat had it. */
  carriedAt: number;
}

export class Mirror {
  readonly self: Entity;
  diplomacy = new Diplomacy();

  private byId = new Map<EntityId, Tracked>();
  private readonly byAlias = new Map<number, Tracked>();
  private others: readonly Entity[] | undefined;

  constructor(
    private readonly reader: UpdateReader,
    private readonly journal: Journal,
    private readonly glides: WeakMap<Entity, Glide>,
    self: wire.Enter,
  ) {
    this.self = this.enter(self, 0).entity;
  }

  get visible(): readonly Entity[] {
    return (this.others ??= [...this.byAlias.values()].map(({ entity }) => entity));
  }

  find(id: EntityId): Entity | undefined {
    return this.byId.get(id)?.entity;
  }

  glideOf(entity: Entity): Glide {
    const glide = this.glides.get(entity);
    if (!glide) throw new TypeError(`entity ${entity.id} did not come from this client`);
    return glide;
  }

  /** Returns how many movement records the frame has. */
  apply(frame: wire.ServerFrame, local: number): number {
    const time = Number(frame.time);
    if (frame.self) this.renew(frame.self, frame);
    else this.changeView(frame);

    let moves = 0;
    for (const [alias, packed] of readMoves(frame.moves, (alias) => this.aliased(alias).packed)) {
      const tracked = this.aliased(alias);
      const { entity } = tracked;
      tracked.packed = packed;
      this.glideOf(entity).follow(this.reader.unpack(packed), speedOf(entity.motion), time, local);
      if (carried(entity.motion) || tracked.carriedAt === time) this.glideOf(entity).finish();
      moves++;
    }

    for (const { entity, name, body } of frame.messages) {
      this.journal.add("message", { entity: Number(entity), name, body: readValue(body) });
    }
    for (const { scene, reason } of frame.stays) {
      this.journal.add("stay", { scene, reason: STAY_REASONS[reason - 1] ?? "unknown" });
    }
    if (frame.diplomacy) this.diplomacy = new Diplomacy(frame.diplomacy);
    return moves;
  }

  /** Everyone else leaves. */
  clear(): void {
    for (const alias of [...this.byAlias.keys()]) this.leave(alias);
  }

  /** Takes up the reader's new catalog, in which every row has the position that it had `before`. */
  reload(before: Catalog): void {
    const { archetypes, effects, properties } = this.reader.catalog;
    const effectKeys = before.effects.map(({ key }) => key);
    const renamed = (key: string): string => properties[before.properties.indexOf(key)] ?? key;

    for (const { entity } of this.byId.values()) {
      entity.archetype = rowOf(archetypes, before.archetypes.indexOf(entity.archetype));
      entity.properties = new Map([...entity.properties].map(([key, value]) => [renamed(key), value]));
      entity.effects = entity.effects.map((active) => {
        return { ...active, effect: atRank(rowOf(effects, effectKeys.indexOf(active.effect.key)), active.rank) };
      });
    }
  }

  private changeView(frame: wire.ServerFrame): void {
    for (const alias of frame.leaves) this.leave(alias);
    for (const enter of frame.enters) this.journal.add("enter", this.admit(enter, Number(frame.time)));
    for (const update of frame.updates) this.readEvents(update, this.update(update, frame), Number(frame.time), true);
  }

  private leave(alias: number): void {
    const { entity } = this.aliased(alias);
    this.byAlias.delete(alias);
    this.byId.delete(entity.id);
    this.others = undefined;
    this.journal.add("leave", entity);
  }

  /** The first frame of a connection gives the whole view. Only how it differs from the old one makes events. */
  private renew(self: wire.Enter, frame: wire.ServerFrame): void {
    const time = Number(frame.time);
    const known = this.byId;
    const held = new Map([...known].map(([id, { entity }]) => [id, entity.properties]));
    if (Number(self.state?.entity) !== this.self.id) throw new BadFrame("it resumes as another entity");

    this.byId = new Map();
    this.byAlias.clear();
    this.others = undefined;
    this.diplomacy = new Diplomacy();
    this.enter(self, time, known);
    const entered = frame.enters.map((enter) => this.admit(enter, time, known));

    for (const [id, { entity }] of known) if (!this.byId.has(id)) this.journal.add("leave", entity);
    for (const entity of entered) if (!known.has(entity.id)) this.journal.add("enter", entity);
    for (const update of frame.updates) {
      const entity = this.update(update, frame);
      this.readEvents(update, entity, time, !known.has(entity.id));
    }
    for (const [id, before] of held) this.compareProperties(this.find(id), before);
  }

  private compareProperties(entity: Entity | undefined, before: Entity["properties"]): void {
    if (!entity) return;

    for (const key of new Set([...before.keys(), ...entity.properties.keys()])) {
      const value = entity.properties.get(key) ?? null;
      const same = JSON.stringify(value) === JSON.stringify(before.get(key) ?? null);
      if (!same) this.journal.add("property", { entity, key, value });
    }
  }

  private aliased(alias: number): Tracked {
    const tracked = this.byAlias.get(alias);
    if (!tracked) throw new BadFrame("it uses an alias that is free");
    return tracked;
  }

  private admit(enter: wire.Enter, time: number, known?: Map<EntityId, Tracked>): Entity {
    if (enter.alias >= this.reader.scene.cap || this.byAlias.has(enter.alias)) throw new BadFrame("an alias is in use");

    const tracked = this.enter(enter, time, known);
    this.byAlias.set(enter.alias, tracked);
    this.others = undefined;
    return tracked.entity;
  }

  /** One that is `known` keeps its object. */
  private enter({ state, pose, ...enter }: wire.Enter, time: number, known?: Map<EntityId, Tracked>): Tracked {
    const id = Number(state?.entity);
    if (!state?.entity || this.byId.has(id)) throw new BadFrame("an entity has no id, or enters twice");

    const { reader } = this;
    const archetype = rowOf(reader.catalog.archetypes, enter.archetype);
    const fresh: State = {
      id, archetype, health: 0, maxHealth: 0, motion: IDLE, action: NO_ACTION, acting: {}, owner: 0,
      phase: 1, level: 1, properties: new Map(), effects: [], zone: undefined,
      side: reader.side(undefined, id, archetype),
      parts: reader.parts(undefined, archetype),
    };
    this.readState(state, fresh);

    const entity = Object.assign(known?.get(id)?.entity ?? {}, fresh);
    const tracked = { entity, packed: readPose(pose), carriedAt: -1 };
    this.byId.set(id, tracked);
    this.glides.set(entity, new Glide(reader.unpack(tracked.packed), time, speedOf(entity.motion)));
    return tracked;
  }

  private update(update: wire.Update, frame: wire.ServerFrame): Entity {
    const tracked = this.byId.get(Number(update.entity));
    if (!tracked) throw new BadFrame("it updates an entity that is not in view");

    if (carried(tracked.entity.motion)) tracked.carriedAt = Number(frame.time);
    this.readState(update, tracked.entity);
    return tracked.entity;
  }

  private readState(update: wire.Update, entity: State): void {
    const { reader } = this;
    if (update.motion) entity.motion = reader.motion(update.motion);
    if (update.action) entity.action = reader.action(update.action);
    if (update.acting) entity.acting = reader.acting(update.acting);
    if (update.parts) entity.parts = reader.parts(update.parts, entity.archetype);
    if (update.zone) entity.zone = reader.zone(update.zone);
    if (update.effects) entity.effects = update.effects.active.map((active) => reader.effect(active, entity.id));
    if (update.side) {
      entity.side = reader.side(update.side, entity.id, entity.archetype);
      entity.owner = Number(update.side.owner);
    }
    entity.health = Number(update.health ?? entity.health);
    entity.maxHealth = Number(update.maxHealth ?? entity.maxHealth);
    entity.phase = update.phase ?? entity.phase;
    entity.level = update.level ?? entity.level;

    for (const { key, value } of this.propertiesOf(update)) {
      if (value === null) entity.properties.delete(key);
      else entity.properties.set(key, value);
    }
  }

  private propertiesOf(update: wire.Update): { key: string; value: Value }[] {
    const keys = this.reader.catalog.properties;
    return update.properties.map(({ property, value }) => ({ key: rowOf(keys, property), value: readValue(value) }));
  }

  private readEvents(update: wire.Update, entity: Entity, time: number, withProperties: boolean): void {
    const { reader, journal } = this;
    const changes = withProperties ? this.propertiesOf(update) : [];
    for (const change of changes) journal.add("property", { entity, ...change });

    for (const sent of update.strikes) {
      const strike = reader.strike(sent, entity.id, time);
      if (strike) journal.add("strike", strike);
    }
    for (const sent of update.hits) {
      const hit = reader.hit(sent, entity.id, time);
      const { source: caster, target, skill, effect } = hit;
      if (sent.strike) journal.add("strike", { ...PLAIN_STRIKE, time, caster, target, skill, effect });
      journal.add("hit", hit);
    }
    for (const cut of update.interruptions) {
      const skill = rowOf(reader.catalog.skills, cut.skill);
      journal.add("interruption", { time, source: Number(cut.source), caster: entity.id, skill });
    }
  }
}

/** In the order of their numbers on the wire, from 1. */
const STAY_REASONS = ["full", "down", "unfit"] as const;

const PLAIN_STRIKE = { kind: "land", step: 0, shape: undefined, at: undefined, from: undefined, flight: 0 } as const;

function speedOf(motion: Motion): number {
  return motion.state === "move" ? motion.speed : 0;
}

function carried(motion: Motion): boolean {
  return motion.state === "ride" || isCurve(motion);
}
