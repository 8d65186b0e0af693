// The colours that the canvas and the side panel share.

export const COLOUR = {
  void: "#090d12",
  floor: "#1c2a33",
  wall: "#46566a",
  wallEdge: "#788ca3",
  deck: "#86a892",
  gate: "#c98f4a",
  ink: "#070a0e",
  text: "#e3ebf3",
  quiet: "#92a3b6",
  grid: "#a9d8ee",
  wood: "#6b5138",
  dead: "#8592a1",
  gold: "#ffd45e",
  health: "#6fdc8c",
  danger: "#ff6b6b",
  cast: "#ffd45e",
  channel: "#8fd8ff",
} as const;

const HOSTILE = "#c58bff";
const FACTIONS = ["#4da6ff", "#ff7557", "#a3d65c", "#ff8fc7", "#e8c39a", "#8f9bff"];
const TIERS = ["#5eead4", "#e9e47c", "#b4bfd0", "#c39a7b", "#7c8aa0"];

export function factionColour(faction: number): string {
  return FACTIONS[(faction - 1) % FACTIONS.length] ?? HOSTILE;
}

export function tierColour(tier: number): string {
  return TIERS[Math.min(tier, TIERS.length - 1)] ?? COLOUR.quiet;
}

export function healthColour(share: number): string {
  return share < 0.3 ? COLOUR.danger : COLOUR.health;
}

const effectHues = new Map<string, number>();

/** Games name their own effects. Each new one turns the hue by the golden angle, since hashed keys can look alike. */
export function effectColour(key: string): string {
  const hue = effectHues.get(key) ?? (25 + effectHues.size * 137.5) % 360;
  effectHues.set(key, hue);
  return `hsl(${hue} 90% 68%)`;
}
