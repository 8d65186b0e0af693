// The JSON of the admin routes, but for the map's, which is in messages.ts. A time is in ms since the shard began.

export interface Second {
  time: number;
  ticks: number;
  longest_ms: number;
  /** By phase, in the order of a tick. */
  mean_ms: Record<string, number>;
}

/** Each second. */
export interface Traffic {
  sent_frames: number;
  /** By kind. */
  sent_bytes: Record<string, number>;
  received_frames: number;
  received_bytes: number;
}

export interface RunningScene {
  key: string;
  /** Empty unless the scene is instanced. */
  instance: string;
  players: number;
  tick: number;
  step_ms: number;
  /** For how many of the furthest tiers it is sending less, to keep up. */
  shedding: number;
}

export interface Status {
  game: string;
  time: number;
  scenes: RunningScene[];
  /** Null until it has been counted for a second. */
  traffic: Traffic | null;
  /** The last two minutes, oldest first. */
  seconds: Second[];
}

export interface Player {
  character: string;
  id: number;
  archetype: string;
  level: number;
  health: number;
  max_health: number;
  suspicion: number;
}

export interface Players {
  found: number;
  players: Player[];
}

export interface Layer {
  /** The greatest slow comes after every numbered layer. */
  layer: number | "slow";
  parts: { source: string; flat: number | null; percent: number | null }[];
  result: number | null;
}

/** A number that is not finite is null. */
export interface Attribute {
  key: string;
  base: number | null;
  layers: Layer[];
  value: number | null;
}

export interface Inspected {
  id: number;
  name: string;
  archetype: string;
  player: boolean;
  level: number;
  health: number;
  max_health: number;
  resources: { key: string; value: number | null; max: number | null }[];
  effects: { key: string; stacks: number; ends: number | null; harmful: boolean; dormant: boolean }[];
  attributes: Attribute[];
  cast_error: number;
  move_error: number;
  suspicion: number;
}

export interface Inspection {
  time: number;
  /** Null if it is not in the scene. */
  entity: Inspected | null;
  /** Oldest first. */
  log: string[];
}

export interface Suspect {
  character: string;
  scene: string;
  instance: string;
  /** 0 if that entity has left. */
  id: number;
  score: number;
  time: number;
  reasons: { reason: string; meaning: string; count: number }[];
}

export interface Suspects {
  time: number;
  suspects: Suspect[];
}

export interface Problem {
  file: string;
  /** 0 if it is on no one line. */
  line: number;
  message: string;
}

export interface ProfileRow {
  name: string;
  file: string;
  line: number;
  calls: number;
  /** In itself and the libraries, but not in the Lua functions that it calls. */
  total_ms: number;
}

export interface Scripts {
  time: number;
  errors: (Problem & { cause: string; count: number; time: number })[];
  profiled_since: number;
  /** The slowest first. */
  profile: ProfileRow[];
}

export interface HeapEvent {
  time: number;
  kind: "warning" | "trimmed" | "swap_started" | "swap_completed" | "swap_refused";
  text: string;
  held_before: number;
  held_after: number;
}

export interface Heap {
  time: number;
  held: number;
  in_use: number;
  free: number;
  largest_free: number;
  fragmentation: number;
  waste: number;
  marks: { min_free: number; warn_fragmentation: number; defragment_waste: number };
  cell_bytes: number;
  /** The percentage of each that is not free. */
  cells: number[];
  /** The latest first. */
  events: HeapEvent[];
}

export interface Animations {
  bytes: number;
  line: number;
  states: Record<string, number>;
  actions: { raw_id: string; name: string; state: string; failure?: string }[];
}

export interface Content {
  time: number;
  /** How many reloads there have been. */
  edition: number;
  watching: boolean;
  loading: boolean;
  last_reload: { time: number; load_ms: number; swap_ms: number; errors: Problem[] } | null;
  skills: { key: string; enabled: boolean }[];
}
