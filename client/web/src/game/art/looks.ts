// Which figure stands for an archetype. Any game gets one; keys that are listed here get their own.
import { imp, ogre, wolf } from "./beasts";
import { choose } from "./chance";
import { knight, mage, raider, soldier, wight, witch } from "./people";
import type { Painter } from "./posture";

const BY_KEY = new Map(Object.entries({ knight, mage, raider, witch, wight, wolf, imp, ogre }));

interface Kind {
  key: string;
  player: boolean;
  boss: boolean;
  height: number;
}

export function painterOf({ key, player, boss, height }: Kind): Painter {
  const own = BY_KEY.get(key);
  if (own) return own;
  if (boss) return ogre;
  if (player) return choose(key, [knight, mage, raider, witch]);
  return height < 1.3 ? wolf : soldier;
}

const SCHOOLS = new Map(Object.entries({ fire: "#ff8a33", frost: "#7fd8ff", shadow: "#b877ff" }));
export const PHYSICAL = "#ffe9b8";
export const HEALING = "#7dff9e";

export function schoolColour(school: string | undefined): string {
  if (school === undefined) return PHYSICAL;
  return SCHOOLS.get(school) ?? choose(school, ["#ffd84d", "#6ff0c8", "#ff7ab8", "#8fa2ff"]);
}

const EFFECTS = new Map(
  Object.entries({
    burn: "#ff8a33",
    chill: "#7fd8ff",
    ward: "#b5ecff",
    bleed: "#ff4d5e",
    enraged: "#ff4d5e",
    terror: "#b877ff",
    banner: "#ffd84d",
    valour: "#ffd84d",
  }),
);

export function effectColour(key: string): string {
  return EFFECTS.get(key) ?? choose(key, ["#ffd84d", "#6ff0c8", "#ff7ab8", "#8fa2ff", "#c4e36b"]);
}
