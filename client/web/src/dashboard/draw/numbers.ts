// Damage and healing, floating up from those whom the watched player sees.
import { EVENT_MS } from "../model/playback";
import type { Hit } from "../shard/messages";
import type { Figure } from "./figure";
import { COLOUR } from "../../draw/palette";
import { circle, label, type Pen, stroke } from "../../draw/pen";

/** More than this cannot be read, so only hits by or on the watched player are then shown. */
const MOST_NUMBERS = 40;
const RISE = 34;
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export function formatAmount(amount: number): string {
  return amount < 10_000 ? String(amount) : COMPACT.format(amount);
}

function textOf(hit: Hit): string {
  if (hit.missed) return "miss";
  return `${hit.heal ? "+" : ""}${formatAmount(hit.amount)}${hit.crit ? "!" : ""}`;
}

function colourOf(hit: Hit, target: Figure): string {
  if (hit.missed) return COLOUR.quiet;
  if (hit.heal) return COLOUR.health;
  if (hit.crit) return COLOUR.gold;
  return target.watched ? COLOUR.danger : COLOUR.text;
}

function drawHit(pen: Pen, hit: Hit, target: Figure, age: number): void {
  const { at, radius } = target;
  pen.globalAlpha = 1 - age ** 3;

  if (hit.killed) {
    circle(pen, at, radius + 26 * Math.sqrt(age));
    stroke(pen, COLOUR.danger, 3 * (1 - age));
  }

  // Each hit drifts its own way, so that several on one target do not cover each other.
  const drift = Math.sin(hit.time * 0.047 + hit.source + hit.amount) * 26;
  const place = { x: at.x + drift * Math.sqrt(age), y: at.y - radius - 10 - RISE * age };
  label(pen, textOf(hit), place, colourOf(hit, target), hit.crit ? 16 : 12);
}

export function drawNumbers(pen: Pen, figures: Figure[], hits: Hit[], time: number): void {
  const seen = new Map(figures.filter(({ dimmed }) => !dimmed).map((figure) => [figure.body.id, figure]));
  const afloat = hits.filter((hit) => hit.time <= time && time < hit.time + EVENT_MS && seen.has(hit.target));
  const own = (hit: Hit): boolean => [hit.source, hit.target].some((id) => seen.get(id)?.watched);
  const shown = afloat.length > MOST_NUMBERS ? afloat.filter(own) : afloat;

  for (const hit of shown.slice(-MOST_NUMBERS)) {
    const target = seen.get(hit.target);
    if (target) drawHit(pen, hit, target, (time - hit.time) / EVENT_MS);
  }
  pen.globalAlpha = 1;
}
