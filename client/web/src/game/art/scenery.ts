// Decoration that a map does not hold, and that stops nobody. Only the example game has any.
import { type Point, TURN } from "../../draw/geometry";
import { factionColour } from "../../draw/palette";
import { circle, type Pen, stroke } from "../../draw/pen";
import { hinged, patch } from "./brush";

/** A strip of bare earth between two points. */
export type Track = readonly [fromX: number, fromZ: number, toX: number, toZ: number, radius: number];

/** A star in a ring, painted on the floor. */
export interface Emblem extends Point {
  radius: number;
  colour: string;
}

export interface Scenery {
  tracks: Track[];
  emblems: Emblem[];
  /** It is paved and dim, and has rock around it. */
  underground?: true;
}

/** From the west camp to the hill and the bridge. The east is its mirror image. */
const WEST: Track[] = [
  [14, 48, 17, 48, 7],
  [20, 48, 33, 48, 2.2],
  [33, 48, 41, 40.5, 1.6],
  [33, 48, 41, 55.5, 1.6],
  [41, 40.5, 60, 46, 1.5],
  [41, 55.5, 51, 67, 1.3],
];

const ARENA: Scenery = {
  tracks: [
    ...WEST,
    ...WEST.map(([fromX, fromZ, toX, toZ, radius]): Track => [128 - fromX, fromZ, 128 - toX, toZ, radius]),
    [14, 44, 11, 33, 1.6],
    [11, 33, 5, 31, 2],
    [14, 52, 10, 63, 1.1],
    [10, 63, 4, 65, 1.1],
    [64, 14, 64, 42, 1.2],
    [64, 54, 64, 86, 2.2],
    [58, 86, 70, 86, 4],
  ],
  emblems: [
    { x: 64, z: 48, radius: 5, colour: "#6e2c22" },
    { x: 15, z: 48, radius: 4, colour: factionColour(1) },
    { x: 113, z: 48, radius: 4, colour: factionColour(2) },
  ],
};

const MEADOW: Scenery = {
  tracks: [
    [6, 24, 14, 24, 2.6],
    [14, 24, 30, 21, 1.4],
    [30, 21, 46, 25, 1],
    [14, 24, 18, 32, 1.8],
  ],
  emblems: [],
};

const CRYPT: Scenery = { tracks: [], emblems: [{ x: 32, z: 12, radius: 6, colour: "#3d1f6e" }], underground: true };

const SCENES = new Map([
  ["arena", ARENA],
  ["meadow", MEADOW],
  ["crypt", CRYPT],
]);

export function sceneryOf(game: string, scene: string): Scenery {
  return (game === "Arena" ? SCENES.get(scene) : undefined) ?? { tracks: [], emblems: [] };
}

/** About the origin, in metres. */
export function paintEmblem(pen: Pen, { radius, colour }: Emblem): void {
  pen.scale(radius / 20, radius / 20);
  for (const [ring, width] of [
    [19, 1.4],
    [16.5, 0.4],
  ] as const) {
    circle(pen, { x: 0, y: 0 }, ring);
    stroke(pen, `${colour}70`, width);
  }
  for (let ray = 0; ray < 8; ++ray) {
    hinged(pen, 0, 0, (ray * TURN) / 8, () => {
      patch(pen, ray % 2 === 0 ? "M0 -3L2.4 -6L0 -15L-2.4 -6Z" : "M0 -5L1.4 -7L0 -11.5L-1.4 -7Z", `${colour}70`);
    });
  }
}
