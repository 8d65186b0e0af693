// Tick time by phase: a stacked column for each second, the latest on the right.
import { COLOUR } from "../../draw/palette";
import { fitToPage, type Pen } from "../../draw/pen";
import type { Second } from "../shard/reports";
import { short, sum } from "../ui/format";
import { seriesColour } from "./series";

const LEFT = 36;
const TOP = 8;
const BOTTOM = 20;
const RULES = 4;
const RULE_COLOUR = "#243242";

/** The least of 1, 2, 5, 10 and so on that is as great. */
function roundUp(value: number): number {
  const decade = 10 ** Math.floor(Math.log10(value));
  return decade * ([1, 2, 5].find((step) => step * decade >= value) ?? 10);
}

function drawAxes(pen: Pen, width: number, height: number, most: number, seconds: number): void {
  pen.font = "11px system-ui, sans-serif";
  pen.textBaseline = "middle";
  pen.textAlign = "right";
  for (let rule = 0; rule <= RULES; ++rule) {
    const y = Math.round(TOP + height * (1 - rule / RULES));
    pen.fillStyle = RULE_COLOUR;
    pen.fillRect(LEFT, y, width, 1);
    pen.fillStyle = COLOUR.quiet;
    pen.fillText(short((most * rule) / RULES), LEFT - 6, y);
  }

  pen.fillText("now", LEFT + width, TOP + height + 13);
  pen.textAlign = "left";
  pen.fillText(`${seconds} s ago`, LEFT, TOP + height + 13);
}

export function drawTickChart(pen: Pen, history: Second[]): void {
  const { clientWidth, clientHeight } = pen.canvas;
  const width = clientWidth - LEFT;
  const height = clientHeight - TOP - BOTTOM;
  fitToPage(pen);
  pen.clearRect(0, 0, clientWidth, clientHeight);

  // A young shard's columns, and a phone's, are fewer and wider.
  const columns = Math.min(width < 480 ? 60 : 120, Math.max(Math.ceil(history.length / 30), 1) * 30);
  const latest = history.at(-1)?.time ?? 0;
  const shown = history.filter(({ time }) => latest - time < columns * 1000);
  const most = RULES * roundUp(Math.max(0.01, ...shown.map(({ mean_ms }) => sum(Object.values(mean_ms)))) / RULES);
  drawAxes(pen, width, height, most, columns);

  const pitch = width / columns;
  for (const { time, mean_ms } of shown) {
    const x = LEFT + width - ((latest - time) / 1000 + 1) * pitch;
    let y = TOP + height;
    Object.values(mean_ms).forEach((milliseconds, phase) => {
      const tall = (milliseconds / most) * height;
      y -= tall;
      pen.fillStyle = seriesColour(phase);
      pen.fillRect(x + pitch * 0.1, y, pitch * 0.8, tall);
    });
  }
}
