// The JSON of the routes map and live. Units are metres, milliseconds and radians; y is up, and yaw is 0 along +z
// and grows toward +x. An id of 0 means nobody.

export interface Interest {
  cell: number;
  cap: number;
  radius: number | null;
  tier_edges: number[];
}

export interface SceneMap {
  /** In cells. */
  width: number;
  height: number;
  cell: number;
  origin: [x: number, y: number, z: number];
  /** Run lengths over the cells, row by row: free, blocked, free and so on. */
  runs: number[];
  /** One a cell, counted from the origin's y; empty for a level map. */
  heights: number[];
  /** Bridges and roofs, by cell and then upward. A top counts from the origin's y. */
  slabs: [cell: number, top: number][];
  regions: Region[];
  interest: Interest;
}

export interface Point {
  x: number;
  z: number;
}

/** From above, around its middle. */
export interface Box extends Point {
  key: string;
  yaw: number;
  width: number;
  depth: number;
}

export interface Region extends Box {
  /** With one it is a disc. */
  radius: number | null;
}

export interface Blocker extends Box {
  closed: boolean;
  /** The entity that stands in it. */
  keeper: number;
}

export interface Entity extends Point {
  id: number;
  name: string;
  archetype: string;
  /** 0 is everyone's enemy. */
  faction: number;
  player: boolean;
  boss: boolean;
  radius: number;
  /** In the vehicle's own axes: +z ahead, +x to its left. Empty unless it is a vehicle. */
  seats: [x: number, z: number][];
  y: number;
  yaw: number;
  health: number;
  max_health: number;
  motion: "idle" | "move" | "jump" | "fall" | "dash" | "knockback" | "knock_up" | "ride" | "dead";
  vehicle: number;
  action: "none" | "cast" | "channel" | "stun" | "fear";
  skill: string;
  /** Of the action, from 0 to 1. */
  progress: number;
  effects: string[];
  hidden: boolean;
}

export interface Watch {
  id: number;
  /** Toward -x and -z, of the middle cell of the nine. */
  corner: [x: number, z: number];
  view: [id: number, tier: number][];
}

export interface Hit {
  time: number;
  source: number;
  target: number;
  amount: number;
  heal: boolean;
  crit: boolean;
  missed: boolean;
  killed: boolean;
}

export interface Shape {
  kind: "sphere" | "rectangle" | "sector" | "ring";
  radius: number;
  inner_radius: number;
  /** A sector's whole opening. */
  angle: number;
  /** A rectangle runs `length` ahead, and half of `width` to each side. */
  length: number;
  width: number;
}

export interface Strike extends Point {
  time: number;
  /** A projectile's launch and a chain's jump go from `from` to this place; a launch takes `flight`. */
  kind: "land" | "launch" | "chain";
  caster: number;
  target: number;
  yaw: number;
  shape: Shape | null;
  from: Point;
  flight: number;
}

/** A shape that lies on the ground for a time. */
export interface Area extends Point {
  id: number;
  faction: number;
  yaw: number;
  shape: Shape;
}

export interface Snapshot {
  time: number;
  /** With any that were left out. */
  population: number;
  entities: Entity[];
  areas: Area[];
  blockers: Blocker[];
  /** The names, by number. */
  factions: string[];
  watch: Watch | null;
  hits: Hit[];
  strikes: Strike[];
}
