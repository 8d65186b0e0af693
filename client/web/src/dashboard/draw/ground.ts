// The map. Its cost follows the size of the screen, not of the map.
import type { Camera } from "../model/camera";
import type { Terrain } from "../model/terrain";
import { COLOUR } from "../../draw/palette";
import { line, type Pen, stroke } from "../../draw/pen";

/** Walls get an outline once a cell is this many pixels wide. */
const OUTLINE_FROM = 4;

function outlineWalls(pen: Pen, camera: Camera, terrain: Terrain): void {
  const { width, height, cell } = terrain.map;
  const side = cell * camera.scale;
  const corner = camera.toScreen(terrain.area);
  const firstColumn = Math.max(Math.floor(-corner.x / side), 0);
  const firstRow = Math.max(Math.floor(-corner.y / side), 0);
  const endColumn = Math.min((camera.width - corner.x) / side, width);
  const endRow = Math.min((camera.height - corner.y) / side, height);

  pen.beginPath();
  for (let row = firstRow; row < endRow; ++row) {
    for (let column = firstColumn; column < endColumn; ++column) {
      const blocked = terrain.blocked(column, row);
      const x = corner.x + column * side;
      const y = corner.y + row * side;
      if (blocked !== terrain.blocked(column - 1, row)) line(pen, { x, y }, { x, y: y + side });
      if (blocked !== terrain.blocked(column, row - 1)) line(pen, { x, y }, { x: x + side, y });
    }
  }
  stroke(pen, COLOUR.wallEdge, 1);
}

export function drawGround(pen: Pen, camera: Camera, terrain: Terrain, relief: HTMLCanvasElement): void {
  const corner = camera.toScreen(terrain.area);
  const width = terrain.area.width * camera.scale;
  const depth = terrain.area.depth * camera.scale;

  pen.fillStyle = COLOUR.void;
  pen.fillRect(0, 0, camera.width, camera.height);
  pen.imageSmoothingEnabled = width < relief.width;
  pen.drawImage(relief, corner.x, corner.y, width, depth);

  if (terrain.map.cell * camera.scale >= OUTLINE_FROM) outlineWalls(pen, camera, terrain);
}

/** Thin enough to show who is beneath. */
export function drawDecks(pen: Pen, camera: Camera, terrain: Terrain, decks: HTMLCanvasElement): void {
  const corner = camera.toScreen(terrain.area);

  pen.globalAlpha = 0.45;
  pen.drawImage(decks, corner.x, corner.y, terrain.area.width * camera.scale, terrain.area.depth * camera.scale);
  pen.globalAlpha = 1;
}
