// The game's keys and the shard's refusals, in words for a player.
import type { Entity, Refusal, Skill, Stay } from "@fray/client";

const LONGEST_NAME = 24;
const letters = new Intl.Segmenter();

export function titled(key: string): string {
  return key.replaceAll("_", " ").replace(/^./u, (first) => first.toUpperCase());
}

/** Its `name` property, if the game gives it one. */
export function nameOf({ properties, archetype }: Entity): string {
  const name = properties.get("name");
  if (typeof name !== "string" || name === "") return titled(archetype.key);
  if (name.length <= LONGEST_NAME) return name;

  const all = Array.from(letters.segment(name), ({ segment }) => segment);
  return all.length > LONGEST_NAME ? `${all.slice(0, LONGEST_NAME).join("")}…` : name;
}

const REFUSALS: Partial<Record<Refusal, string>> = {
  cooldown: "Not ready yet",
  global_cooldown: "Not ready yet",
  unable: "You cannot do that now",
  declined: "You cannot do that now",
  cost: "You cannot pay for that yet",
  no_target: "No target",
  out_of_sight: "Something is in the way",
  no_seat: "That seat is taken",
  combo: "That must follow another skill",
  not_facing: "You must face it",
  stale: "That reached the server too late",
  bad_stamp: "Refused: your clock is ahead of the server's",
  time_error: "Refused: you have gained too much time",
};

export function explain(refusal: Refusal): string {
  return REFUSALS[refusal] ?? titled(refusal);
}

export function explainStay({ scene, reason }: Stay): string {
  const place = titled(scene);
  if (reason === "full") return `${place} is full`;
  if (reason === "unfit") return `Your vehicle cannot go to ${place}`;
  return `${place} cannot be reached just now`;
}

export function describe(skill: Skill): string {
  const facts = [
    skill.aim !== "self" && `${skill.range} m, at ${skill.aim === "point" ? "the ground" : `one ${skill.aim}`}`,
    skill.castTime > 0 && `${skill.castTime / 1000} s to cast`,
    skill.channelTime > 0 && `${skill.channelTime / 1000} s channel`,
    skill.cooldown > 0 && `${skill.cooldown / 1000} s cooldown`,
    ...skill.costs.map(({ amount, resource }) => `${amount} ${resource}`),
    skill.combo && `follows ${skill.combo.after.map(titled).join(" or ")}`,
    skill.toggle !== undefined && "stays on",
  ];
  return [titled(skill.key), ...facts.filter((fact) => typeof fact === "string")].join(" · ");
}
