// The rules, from their asset. Positions become keys, and 64-bit times become numbers.
import { clamp } from "../geometry.js";
import type { Archetype, Catalog, Effect, Movement, NamedClip, Seat, Skill, Step } from "../rules/catalog.js";
import type { Shape } from "../rules/shape.js";
import { readClip } from "./decode_animations.js";
import { animation, assets } from "./messages.js";
import { measureOf, optionalMeasureOf, optionalRowOf, parse, pointOf, rowOf } from "./reading.js";

// By their numbers on the wire.
const AIMS = ["self", "enemy", "ally", "point", "corpse"] as const;
const AFFECTS = ["enemies", "allies", "party", "all", "corpses"] as const;
const SHAPES = ["sphere", "rectangle", "sector", "ring"] as const;

/** The tables that a row may name. */
type Keys = Pick<Catalog, "tags" | "resources" | "schools" | "gear"> &
  Record<"skills" | "effects", readonly { readonly key: string }[]>;

/** Reads a catalog's asset, as for choosing an archetype before logging in. Throws if the bytes are not one. */
export function decodeCatalog(bytes: Uint8Array): Catalog {
  const catalog = parse(assets.CatalogSchema, bytes);
  const repertoire = parse(animation.RepertoireSchema, catalog.repertoire);
  const clips = repertoire.clips.map(({ rawId, name, clip }) => ({ rawId, name, ...readClip(clip) }));
  const keys = { ...catalog, schools: catalog.schools.map((school) => school.key) };

  return {
    game: catalog.game,
    attributes: catalog.attributes,
    resources: catalog.resources,
    tags: catalog.tags,
    factions: catalog.factions,
    schools: keys.schools,
    gear: catalog.gear,
    properties: catalog.properties,
    effects: catalog.effects.map((effect) => readEffect(effect, keys)),
    skills: catalog.skills.map((skill) => readSkill(skill, keys)),
    archetypes: catalog.archetypes.map((archetype, position) => ({
      ...readArchetype(archetype, keys, clips),
      area: position === catalog.area,
      animations: repertoire.archetypes[position]?.ids ?? [],
    })),
    clips,
    partKinds: repertoire.kinds.map(({ key, decorative }) => ({ key, decorative })),
    haste: optionalRowOf(catalog.attributes, catalog.haste),
    inputQueue: Number(catalog.inputQueue),
    friendlyFire: catalog.friendlyFire,
    gravity: measureOf(catalog.gravity),
  };
}

export function readShape({ kind, radius, innerRadius, angle, length, width, height }: assets.Shape): Shape {
  return { kind: rowOf(SHAPES, kind), radius, innerRadius, angle, length, width, height };
}

export function readSkill(skill: assets.Skill, keys: Keys): Skill {
  const { group, combo } = skill;
  return {
    key: skill.key,
    tags: new Set(skill.tags.map((tag) => rowOf(keys.tags, tag))),
    school: optionalRowOf(keys.schools, skill.school),

    cooldown: Number(skill.cooldown),
    charges: Math.max(1, skill.charges),
    group: group && { tag: rowOf(keys.tags, group.tag), cooldown: Number(group.cooldown) },
    globalCooldown: Number(skill.globalCooldown),
    castTime: Number(skill.castTime),
    channelTime: Number(skill.channelTime),
    hasted: skill.hasted,
    combo: combo && { after: skillKeys(combo.after, keys), from: Number(combo.from), until: Number(combo.until) },
    costs: skill.costs.map(({ resource, amount }) => ({ resource: rowOf(keys.resources, resource), amount })),

    movingEnds: skill.movingEnds,
    interruptible: skill.interruptible,
    spell: skill.spell,
    unstoppable: skill.unstoppable,

    aim: rowOf(AIMS, skill.aim),
    minRange: skill.minRange,
    range: skill.range,
    arc: skill.arc,
    needsSight: skill.needsSight,

    steps: skill.steps.map(readStep),
    toggle: optionalRowOf(keys.effects, skill.toggle)?.key,
    windUp: skill.windUp,
    loop: skill.loop,
    end: skill.end,
    higherRanks: skill.higherRanks.map((rank) => readSkill(rank, keys)),
  };
}

function skillKeys(positions: readonly number[], keys: Keys): string[] {
  return positions.map((position) => rowOf(keys.skills, position).key);
}

function readEffect(effect: assets.Effect, keys: Keys): Effect {
  return {
    key: effect.key,
    duration: Number(effect.duration ?? Infinity),
    maxStacks: effect.maxStacks,
    tags: new Set(effect.tags.map((tag) => rowOf(keys.tags, tag))),
    hidden: effect.hidden,
    replace: new Map(effect.replace.map(({ action, by }) => [action, by])),
    replacePriority: effect.replacePriority,
    higherRanks: effect.higherRanks.map((rank) => readEffect(rank, keys)),
  };
}

function readStep(step: assets.Step): Step {
  const { projectile: shot, area, shape, chain } = step;
  return {
    at: Number(step.at),
    every: Number(step.every),
    event: step.event,
    onSelf: step.onSelf,
    projectile: shot && {
      speed: shot.speed,
      homing: shot.homing,
      range: shot.range,
      width: shot.width,
      pierce: shot.pierce,
    },
    area: area && { duration: Number(area.duration), period: Number(area.period) },
    shape: shape && readShape(shape),
    chain: chain && { jumps: chain.jumps, range: chain.range },
    affects: rowOf(AFFECTS, step.affects),
    clientSelects: step.clientSelects,
    maxTargets: step.maxTargets,
    movement: readMovement(step),
  };
}

function readMovement({ movement, ...step }: assets.Step): Movement | undefined {
  const gap = optionalMeasureOf(step.gap);
  switch (movement.case) {
    case "dash":
      return { kind: "dash", action: movement.value, distance: optionalMeasureOf(step.distance), gap };
    case "rush":
      return { kind: "rush", speed: Math.max(0.001, measureOf(movement.value)), gap: gap ?? 0 };
    case "blink":
      return { kind: "blink", metres: measureOf(movement.value) };
    case undefined:
      return undefined;
  }
}

function readSeat(seat: assets.Archetype_Seat, keys: Keys): Seat {
  return {
    offset: pointOf(seat.offset),
    driver: seat.driver,
    exposed: seat.exposed,
    yaw: measureOf(seat.yaw),
    arc: optionalMeasureOf(seat.arc),
    skills: skillKeys(seat.skills, keys),
    ownSkills: seat.ownSkills,
  };
}

function readArchetype(
  archetype: assets.Archetype,
  keys: Keys,
  clips: readonly NamedClip[],
): Omit<Archetype, "area" | "animations"> {
  const { handling } = archetype;
  return {
    key: archetype.key,
    player: archetype.player,
    boss: archetype.boss,
    faction: archetype.faction,
    party: archetype.party,
    radius: archetype.radius,
    height: archetype.height,
    skills: skillKeys(archetype.skills, keys),
    seats: archetype.seats.map((seat) => readSeat(seat, keys)),
    slots: archetype.slots.map(({ key, seat, parts }) => ({ key, seat, parts: parts.map((p) => rowOf(keys.gear, p)) })),
    handling: {
      footprint: measureOf(handling?.footprint ?? 0),
      acceleration: optionalMeasureOf(handling?.acceleration),
      turnRate: optionalMeasureOf(handling?.turnRate),
    },
    needsDriver: archetype.needsDriver,
    jumpHeight: clamp(measureOf(archetype.jumpHeight), 0, 1000),
    clips: new Map(archetype.actions.map(({ name, clip }) => [name, rowOf(clips, clip)])),
    rootScale: measureOf(archetype.rootScale),
  };
}
