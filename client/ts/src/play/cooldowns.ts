// When skills are ready. Times are stamps: a cooldown runs from when its caster says that it cast.
import type { Catalog, Skill } from "../rules/catalog.js";
import { paced } from "../rules/skill.js";
import type { wire } from "../wire/messages.js";
import { rowOf } from "../wire/reading.js";

export class Cooldowns {
  private global: number;
  /** By skill: when it has every charge again. */
  private readonly recharged: Map<string, number>;
  /** Both by tag. */
  private readonly groups: Map<string, number>;
  private readonly lockouts: Map<string, number>;
  /** What a combo follows. */
  private latest: { skill: string; stamp: number } | undefined;

  constructor(sent: wire.Cooldowns | undefined, { skills, tags }: Catalog) {
    const locks = (list: wire.Cooldowns_Lock[] = []) => new Map(list.map((l) => [rowOf(tags, l.tag), Number(l.until)]));
    this.global = Number(sent?.global ?? 0);
    this.recharged = new Map(sent?.skills.map(({ skill, ready }) => [rowOf(skills, skill).key, Number(ready)]));
    this.groups = locks(sent?.groups);
    this.lockouts = locks(sent?.lockouts);
    this.latest = sent?.latest && { skill: rowOf(skills, sent.latest.skill).key, stamp: Number(sent.latest.stamp) };
  }

  /** By the skill's own charges and its group alone. */
  own({ key, cooldown, charges, group }: Skill): number {
    const charged = (this.recharged.get(key) ?? 0) - cooldown * (charges - 1);
    return Math.max(charged, (group && this.groups.get(group.tag)) ?? 0);
  }

  globalFor(skill: Skill): number {
    return skill.globalCooldown > 0 ? this.global : 0;
  }

  lockedOutUntil(skill: Skill): number {
    return Math.max(0, ...[...skill.tags].map((tag) => this.lockouts.get(tag) ?? 0));
  }

  readyAt(skill: Skill): number {
    return Math.max(this.own(skill), this.globalFor(skill), this.lockedOutUntil(skill));
  }

  charges(skill: Skill, time: number): number {
    const left = (this.recharged.get(skill.key) ?? 0) - time;
    return left > 0 ? Math.max(0, skill.charges - Math.ceil(left / skill.cooldown)) : skill.charges;
  }

  comboOpensAt({ combo }: Skill): number {
    return combo && this.latest ? this.latest.stamp + combo.from : 0;
  }

  /** True for a skill that is in no combo. */
  comboOpen({ combo }: Skill, time: number): boolean {
    if (!combo) return true;
    if (!this.latest || !combo.after.includes(this.latest.skill)) return false;
    return time >= this.latest.stamp + combo.from && time <= this.latest.stamp + combo.until;
  }

  start({ key, cooldown, globalCooldown, group }: Skill, stamp: number, pace: number): void {
    this.latest = { skill: key, stamp };
    if (globalCooldown > 0) this.global = stamp + paced(globalCooldown, pace);
    if (cooldown > 0) this.recharged.set(key, Math.max(this.recharged.get(key) ?? 0, stamp) + cooldown);
    if (group) this.groups.set(group.tag, Math.max(this.groups.get(group.tag) ?? 0, stamp + group.cooldown));
  }
}
