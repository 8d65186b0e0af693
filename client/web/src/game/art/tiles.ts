// A square of the map as one picture, seen from above and a little from the south.
import { clamp, type Point } from "../../draw/geometry";
import { blankCanvas, INK, shade, spot, thread } from "./brush";
import { chance, noise } from "./chance";
import { type Land, RISE, type Surface } from "./land";
import type { Track } from "./scenery";
import { paintGrowth, turfFill } from "./turf";
import { paintTorch } from "./vault";

const STONE = "#8b8f9c";
const FACE = "#565a6e";
const PAVING = "#857558";
const PLANK = "#97693f";
const COURSE = 0.4;
const SHADE = "#0d1a2650";
/** In pixels. A taller tile is cut off, since browsers limit the size of a canvas. */
const TALLEST = 4096;

export interface Tile {
  picture: HTMLCanvasElement;
  /** Of its corner, in metres on the screen's plane. */
  x: number;
  y: number;
}

interface Cell extends Point {
  column: number;
  row: number;
}

export class TilePainter {
  private readonly side: number;
  private pen = blankCanvas(1, 1);

  /** `density` is in pixels a metre, and gives a cell a whole number of them so that no seam shows. */
  constructor(
    private readonly land: Land,
    private readonly tracks: Track[],
    private readonly density: number,
  ) {
    this.side = land.cell;
  }

  paint(firstColumn: number, firstRow: number, count: number): Tile {
    const { origin } = this.land;
    const cells = Array.from({ length: count * count }, (_, index): Cell => {
      const [column, row] = [firstColumn + (index % count), firstRow + Math.floor(index / count)];
      return { column, row, x: origin.x + column * this.side, z: origin.z + row * this.side };
    });
    const corner = { x: origin.x + firstColumn * this.side, z: origin.z + firstRow * this.side };
    const highest = this.lift(Math.max(...cells.map(({ column, row }) => this.land.top(column, row))));
    const floors = cells.flatMap(({ column, row }) => [row, row + 1].map((at) => this.land.surface(column, at).height));
    const depth = count * this.side + highest - this.lift(Math.min(...floors));

    this.pen = blankCanvas(Math.round(count * this.side * this.density), Math.min(depth * this.density, TALLEST));
    this.pen.scale(this.density, this.density);
    this.pen.translate(-corner.x, highest - corner.z);
    const turf = turfFill(this.tracks, corner, count * this.side);
    for (const cell of cells) this.paintCell(cell, turf);
    for (const cell of cells) this.hangTorch(cell, firstColumn, count);
    return { picture: this.pen.canvas, x: corner.x, y: corner.z - highest };
  }

  private lift(height: number): number {
    return Math.round(height * RISE * this.density) / this.density;
  }

  private box(colour: string | CanvasPattern, x: number, y: number, width: number, height: number): void {
    this.pen.fillStyle = colour;
    this.pen.fillRect(x, y, width, height);
  }

  private paintCell(cell: Cell, turf: CanvasPattern | string): void {
    const surface = this.land.surface(cell.column, cell.row);
    if (surface.material !== "void") {
      const south = this.land.surface(cell.column, cell.row + 1);
      this.pen.save();
      this.pen.translate(0, -this.lift(surface.height));
      if (surface.material === "grass") this.paintGrass(cell, surface, south, turf);
      else this.paintMasonry(cell, surface, south);
      this.paintShadows(cell, surface);
      this.pen.restore();
    }
    for (const slab of this.land.slabs(cell.column, cell.row)) this.paintDeck(cell, slab);
  }

  private paintGrass(cell: Cell, own: Surface, south: Surface, turf: CanvasPattern | string): void {
    const { x, z, column, row } = cell;
    const { side } = this;
    const drop = Math.max(this.lift(own.height) - this.lift(south.height), 0);
    this.box(turf, x, z, side, side + drop);
    this.box(drop > 0.3 ? "#4d3d2c" : "#16281c30", x, z + side, side, drop);

    // Higher ground catches more light.
    const above = own.height - this.land.origin.y;
    if (above > 0) this.box(`rgb(255 244 190 / ${Math.min(above * 0.05, 0.16)})`, x, z, side, side + drop);

    for (let plant = 0; side >= 0.7 && plant < Math.min(side * side, 16); ++plant) {
      const place = (axis: number): number => 0.25 + chance(column, row, 10 + 2 * plant + axis) * (side - 0.5);
      paintGrowth(this.pen, this.tracks, { x: x + place(0), z: z + place(1) });
    }
  }

  private paintMasonry(cell: Cell, own: Surface, south: Surface): void {
    const { x, z, column, row } = cell;
    const { side } = this;
    const wall = own.material === "wall";
    // Each step up is a little lighter, so that steps read from above.
    const colour = wall ? STONE : shade(PAVING, clamp((own.height - this.land.origin.y) * 0.13, 0, 0.2));
    // Stones are two cells long, and each row is set off from the last.
    const stone = Math.floor((column + row) / 2);
    const joint = (column + row) % 2 === 0 ? 0.05 : 0;
    this.box(shade(colour, wall ? -0.25 : -0.16), x, z, side, side);
    this.box(shade(colour, chance(stone, row) * 0.12 - 0.06), x + joint, z + 0.05, side - joint, side - 0.05);
    this.box("#ffffff14", x + joint, z + 0.05, side - joint, 0.07);
    this.paintWeathering(cell);

    const below = (across: number, down: number): number => own.height - this.land.top(column + across, row + down);
    const edge = (across: number, down: number): string => (below(across, down) > 0.6 ? INK : "#2a241c60");
    const drop = Math.max(this.lift(own.height) - this.lift(south.height), 0);
    if (drop > 0.3) this.paintFace(cell, drop);
    else if (drop > 0) this.box(shade(colour, -0.42), x, z + side, side, drop);
    if (below(0, -1) > 0.1) this.box(edge(0, -1), x, z, side, 0.07);
    if (below(-1, 0) > 0.1) this.box(edge(-1, 0), x, z, 0.07, side + drop);
    if (below(1, 0) > 0.1) this.box(edge(1, 0), x + side - 0.07, z, 0.07, side + drop);
  }

  private paintWeathering({ x, z, column, row }: Cell): void {
    const { pen, side } = this;
    const luck = chance(column, row, 1);
    pen.save();
    pen.translate(x, z);
    pen.scale(side / 20, side / 20);
    if (luck < 0.07) thread(pen, luck < 0.03 ? "M6 2L9 7L7 11L11 15" : "M2 12L8 10L11 13L17 9", "#00000030", 0.8);
    for (let tuft = 0; tuft < (noise(x / 5, z / 5, 9) - 0.62) * 16 * luck; ++tuft) {
      const place = (axis: number): number => 4 + chance(column, row, 20 + 2 * tuft + axis) * 12;
      spot(pen, place(0), place(1), 1.5 + (tuft % 3), "#4f7d3c60", 0.7);
    }
    pen.restore();
  }

  private paintFace({ x, z, column, row }: Cell, drop: number): void {
    const { side } = this;
    const top = z + side;
    this.box(shade(FACE, -0.35), x, top, side, drop);
    for (let course = 0; course * COURSE < drop - 0.05; ++course) {
      const tone = chance(column, row, course) * 0.14 - (0.25 * course * COURSE) / drop;
      const y = top + course * COURSE;
      this.box(shade(FACE, tone), x, y, side, Math.min(COURSE, drop - course * COURSE) - 0.05);
      this.box(
        shade(FACE, -0.35),
        x + side * (course % 2 === 0 ? 0.2 : 0.7),
        y,
        0.05,
        Math.min(COURSE, top + drop - y),
      );
    }
    this.box("#ffffff40", x, top - 0.06, side, 0.06);
  }

  /** The sun is in the north-west. */
  private paintShadows({ x, z, column, row }: Cell, own: Surface): void {
    const { side, pen } = this;
    const over = (across: number, down: number): boolean => this.land.top(column + across, row + down) > own.height + 1;
    const [west, north, between] = [over(-1, 0), over(0, -1), over(-1, -1)];
    const reach = Math.min(side, 0.9);

    pen.beginPath();
    if (over(0, 0)) pen.rect(x, z, side, side);
    if (west) pen.rect(x, z, reach, side);
    if (north) pen.rect(x, z, side, reach * 0.6);
    if (between) pen.rect(x, z, reach, reach * 0.6);
    pen.fillStyle = SHADE;
    pen.fill();
  }

  private paintDeck({ x, z, column, row }: Cell, slab: { bottom: number; top: number }): void {
    const { side } = this;
    const y = z - this.lift(slab.top);
    const thickness = Math.max(this.lift(slab.top) - this.lift(slab.bottom), 0.25);
    this.box(shade(PLANK, -0.55), x, y, side, side + thickness);
    for (const board of [0, 1]) {
      this.box(shade(PLANK, chance(column, board) * 0.2 - 0.1), x + (board * side) / 2, y, side / 2 - 0.04, side);
    }
    for (const down of [-1, 1]) {
      const open = this.land.top(column, row + down) < slab.top - 0.6;
      if (open) this.box(shade(PLANK, -0.35), x, y + (down < 0 ? 0 : side - 0.2), side, 0.2);
    }
  }

  /** Its light must not reach the tile's edge, where it would be cut off. */
  private hangTorch({ x, z, column, row }: Cell, firstColumn: number, count: number): void {
    const own = this.land.surface(column, row);
    const inside = Math.min(column - firstColumn, firstColumn + count - 1 - column) * this.side >= 1;
    const bare = [-1, 0, 1].every((across) => this.land.top(column + across, row + 1) < own.height - 3);
    if (own.material !== "wall" || column % 6 !== 1 || !inside || !bare) return;

    const { pen } = this;
    pen.save();
    pen.translate(x + this.side / 2, z + this.side - this.lift(own.height) + 0.8);
    paintTorch(pen);
    pen.restore();
  }
}
