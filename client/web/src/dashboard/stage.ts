// One scene on the canvas: plays its snapshots, and orders the layers of each frame.
import { drawBadges, drawName } from "./draw/badges";
import { drawDot, drawFighter } from "./draw/fighter";
import { DETAIL_FROM, type Figure, figureAt, layOut, opacity } from "./draw/figure";
import { drawDecks, drawGround } from "./draw/ground";
import { drawNineGrid } from "./draw/nine_grid";
import { drawNumbers } from "./draw/numbers";
import { fitToPage, type Pen } from "../draw/pen";
import { drawBlockers, drawRegions } from "./draw/places";
import { paintDecks, paintRelief } from "./draw/relief";
import { drawRuler } from "./draw/ruler";
import { drawAreas, drawStrikes } from "./draw/strikes";
import { drawVehicle } from "./draw/vehicle";
import type { Camera, Pixel } from "./model/camera";
import { isDimmed, isVehicle } from "./model/moment";
import { Playback } from "./model/playback";
import { Terrain } from "./model/terrain";
import type { Entity, SceneMap } from "./shard/messages";

/** With more figures than this on the screen, the dimmed ones are only dots and their strikes are left out. */
const CROWD = 250;

export class Stage {
  readonly playback = new Playback();
  private readonly terrain: Terrain;
  private readonly relief: HTMLCanvasElement;
  private readonly decks: HTMLCanvasElement | undefined;
  private figures: Figure[] = [];

  constructor(
    private readonly pen: Pen,
    private readonly camera: Camera,
    readonly map: SceneMap,
  ) {
    this.terrain = new Terrain(map);
    this.relief = paintRelief(this.terrain);
    this.decks = paintDecks(this.terrain);
    camera.setMap(this.terrain.area);
  }

  entityAt(pixel: Pixel): Entity | undefined {
    return figureAt(this.figures, pixel)?.body;
  }

  frame(elapsed: number, pointer: Pixel | null, picked: number): void {
    const { pen, camera, playback, terrain } = this;
    const moment = playback.advance(elapsed);
    camera.width = pen.canvas.clientWidth;
    camera.height = pen.canvas.clientHeight;
    if (!moment || camera.width === 0 || camera.height === 0) return;

    const watched = moment.bodies.get(moment.watch?.id ?? 0);
    camera.update(elapsed, watched, this.map.interest.cell);
    this.figures = layOut(moment, camera, terrain);

    fitToPage(pen);
    drawGround(pen, camera, terrain, this.relief);
    drawRegions(pen, camera, this.map.regions);
    if (moment.watch && watched) drawNineGrid(pen, camera, this.map.interest, moment.watch, watched);

    const crowded = this.figures.length > CROWD;
    const strikes = playback.strikes.filter(({ caster }) => !(crowded && isDimmed(moment, caster)));
    drawAreas(pen, camera, moment);
    drawStrikes(pen, camera, moment, strikes);
    this.drawFigures(this.figures.filter(({ body }) => terrain.covers(body)), moment.time, crowded);
    if (this.decks) drawDecks(pen, camera, terrain, this.decks);
    drawBlockers(pen, camera, moment);
    this.drawFigures(this.figures.filter(({ body }) => !terrain.covers(body)), moment.time, crowded);
    if (camera.scale >= DETAIL_FROM) drawNumbers(pen, this.figures, playback.hits, moment.time);
    this.drawNames(pointer, picked);
    drawRuler(pen, camera);
  }

  private drawFigures(figures: Figure[], time: number, crowded: boolean): void {
    const { pen } = this;
    const { scale } = this.camera;
    const detailed = ({ dimmed }: Figure): boolean => scale >= DETAIL_FROM && !(crowded && dimmed);

    for (const figure of figures) {
      pen.globalAlpha = opacity(figure, scale);
      if (!detailed(figure)) drawDot(pen, figure);
      else if (isVehicle(figure.body)) drawVehicle(pen, figure, scale);
      else drawFighter(pen, figure, scale);
    }

    for (const figure of figures.filter(detailed)) {
      pen.globalAlpha = opacity(figure, scale);
      drawBadges(pen, figure, scale, time);
    }
    pen.globalAlpha = 1;
  }

  private drawNames(pointer: Pixel | null, picked: number): void {
    const hovered = pointer && figureAt(this.figures, pointer);
    for (const figure of this.figures) {
      const named = figure.watched || figure.body.boss || figure.body.id === picked || figure === hovered;
      if (named) drawName(this.pen, figure, this.camera.scale);
    }
  }
}
