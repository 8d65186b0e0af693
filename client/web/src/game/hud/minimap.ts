// The whole map in a corner, with its portals and everyone in view.
import type { Portal, Vec3 } from "@fray/client";
import { fitToPage, penOf } from "../../draw/pen";
import { blankCanvas, INK, rgb, spot } from "../art/brush";
import type { Land } from "../art/land";
import { unclaimed } from "../play/rides";
import type { Actor } from "../view/actors";
import { STANCE_COLOURS } from "../view/plates";
import { portalColour } from "../view/portals";
import { element, setText } from "./dom";

const LONGEST_SIDE = 192;
const COLOURS = { grass: rgb("#35563c"), paving: rgb("#7d7866"), wall: rgb("#aab0bf"), void: rgb("#10151d") };

function paintMap(land: Land): HTMLCanvasElement {
  const { width, height } = land;
  const step = Math.max(width / LONGEST_SIDE, height / LONGEST_SIDE, 1);
  const image = new ImageData(Math.ceil(width / step), Math.ceil(height / step));
  for (let y = 0; y < image.height; ++y) {
    for (let x = 0; x < image.width; ++x) {
      const [column, row] = [Math.floor(x * step), Math.floor(y * step)];
      const material = land.slabs(column, row).length > 0 ? "paving" : land.surface(column, row).material;
      image.data.set([...COLOURS[material], 255], (y * image.width + x) * 4);
    }
  }

  const pen = blankCanvas(image.width, image.height);
  pen.putImageData(image, 0, 0);
  return pen.canvas;
}

export class Minimap {
  private readonly pen = penOf(element("minimap", HTMLCanvasElement));
  private readonly place = element("place");
  private readonly picture: HTMLCanvasElement;

  constructor(
    private readonly land: Land,
    private readonly portals: readonly Portal[],
  ) {
    this.picture = paintMap(land);
  }

  show(actors: Actor[], self: Actor): void {
    const { pen } = this;
    const { origin, cell, width, height } = this.land;
    const { clientWidth, clientHeight } = pen.canvas;
    const scale = Math.min(clientWidth / width, clientHeight / height);
    const [left, top] = [(clientWidth - width * scale) / 2, (clientHeight - height * scale) / 2];
    const mark = ({ x, z }: Vec3, radius: number, colour: string): void => {
      spot(pen, left + ((x - origin.x) / cell) * scale, top + ((z - origin.z) / cell) * scale, radius, colour);
    };

    fitToPage(pen);
    pen.clearRect(0, 0, clientWidth, clientHeight);
    pen.drawImage(this.picture, left, top, width * scale, height * scale);
    for (const portal of this.portals) {
      mark(portal.at, 4.2, portalColour(portal));
      mark(portal.at, 2.2, INK);
    }
    for (const { entity, position, stance, vehicle } of actors) {
      const colour = STANCE_COLOURS[unclaimed(entity) ? "neutral" : stance];
      if (entity.health > 0) mark(position, entity.archetype.boss || vehicle ? 3.2 : 2.1, colour);
    }
    mark(self.position, 4, INK);
    mark(self.position, 2.8, "#ffffff");
    setText(this.place, `${self.position.x.toFixed(1)}, ${self.position.z.toFixed(1)}`);
  }
}
