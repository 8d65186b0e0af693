// One entity in full: what it is doing, its attributes by layer, and its explained combat log.
import { COLOUR, effectColour, healthColour } from "../../draw/palette";
import type { Entity } from "../shard/messages";
import type { Attribute, Inspected, Inspection, Layer } from "../shard/reports";
import { create, element, fill, onClick, setShown } from "./dom";
import { exact, short, span, whole } from "./format";
import { kickButton } from "./kick";
import { bar, keyLines, row } from "./parts";

const MOTIONS: Record<Entity["motion"], string> = {
  idle: "standing",
  move: "moving",
  jump: "jumping",
  fall: "falling",
  dash: "dashing",
  knockback: "knocked back",
  knock_up: "knocked up",
  ride: "in a seat",
  dead: "dead",
};

function describe({ motion, action, skill, hidden }: Entity): string {
  const actions = {
    none: "",
    cast: `casting ${skill}`,
    channel: `channelling ${skill}`,
    stun: "stunned",
    fear: "afraid",
  };
  return [MOTIONS[motion], actions[action], hidden ? "hidden" : ""].filter(Boolean).join(", ");
}

function gauge(name: string, value: number, max: number, colour: string): HTMLElement {
  return create("div", row(name, `${whole(value)} / ${whole(max)}`), bar({ colour, share: value / max }));
}

function summary(entity: Inspected, seen: Entity | undefined, now: number): HTMLElement[] {
  const { name, player, health, max_health } = entity;
  const effects = entity.effects.map(({ key, stacks, ends, dormant }) => ({
    colour: effectColour(key),
    text: stacks > 1 ? `${key} ×${stacks}` : key,
    figure: dormant ? "outdone" : ends === null ? "" : span(ends - now),
  }));
  const conduct = [
    row("time error of casts, moves", `${entity.cast_error} ms, ${entity.move_error} ms`),
    row("suspicion", short(entity.suspicion)),
  ];

  return [
    create("div.row", create("strong", name), player ? kickButton(name) : ""),
    row(seen ? describe(seen) : "", `${entity.archetype} #${entity.id}, level ${entity.level}`),
    gauge("health", health, max_health, healthColour(health / max_health)),
    ...entity.resources.flatMap(({ key, value, max }) => (max ? [gauge(key, value ?? 0, max, COLOUR.channel)] : [])),
    create("ul.keys.inline", ...keyLines(effects)),
    create("div", ...(player ? conduct : [])),
  ];
}

function line(classes: string, left: string, right: string): HTMLElement {
  return create(`li.row.${classes}`, create("span", left), create("span", right));
}

function layerLines({ layer, parts, result }: Layer): HTMLElement[] {
  const signed = (value: number | null): string => (value !== null && value >= 0 ? "+" : "") + exact(value);
  const partLines = parts.map(({ source, flat, percent }) => {
    const terms = [flat !== 0 || !percent ? signed(flat) : "", percent ? `${signed(percent * 100)}%` : ""];
    return line("part", source, terms.join(" ").trim());
  });
  return [line("", layer === "slow" ? "the greatest slow" : `layer ${layer}`, `= ${exact(result)}`), ...partLines];
}

function account({ key, base, layers, value }: Attribute): HTMLElement {
  const lines = [line("", "base", exact(base)), ...layers.flatMap(layerLines)];
  if (exact(layers.at(-1)?.result ?? base) !== exact(value)) lines.push(line("", "its limit", `= ${exact(value)}`));

  const total = create(layers.length > 0 ? "span.good" : "span", exact(value));
  return create("details", create("summary.row", create("span", key), total), create("ol", ...lines));
}

/** A line is a time, what happened, and after a colon why. */
function logLine(text: string): HTMLElement {
  const [, time = "", what = text, why = ""] = /^\s*([\d.]+) {2}(.*?)(: .*)?$/su.exec(text) ?? [];
  return create("li", create("time", time), create("span", what, create("span.quiet", why)));
}

const pause = element("pause", HTMLButtonElement);
const paused = (): boolean => pause.getAttribute("aria-pressed") === "true";

onClick("pause", () => {
  pause.setAttribute("aria-pressed", String(!paused()));
});

export function showNobody(why: string): void {
  fill("entity", create("p.quiet", why));
  setShown("attributes-part", false);
}

/** `seen` is the same entity on the map, if it is there. */
export function showInspection({ time, entity, log }: Inspection, seen: Entity | undefined): void {
  if (entity) {
    fill("entity", ...summary(entity, seen, time));
    fill("attributes", ...entity.attributes.map(account));
    setShown("attributes-part", true);
  } else {
    showNobody("It has left the scene. Click anyone else on the map.");
  }
  if (paused()) return;

  if (entity) fill("log-of", `of ${entity.name}, latest first`);
  fill("log", ...(log.length > 0 ? log.map(logLine).reverse() : [create("li.quiet", "Nothing since it was picked.")]));
}
