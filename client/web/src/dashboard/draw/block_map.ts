// A Lua heap from end to end, in rows of squares. Each is filled from below as far as it is used.
import { fitToPage, type Pen } from "../../draw/pen";

export const USED = "#5eead4";
export const FREE = "#2f4055";

const LARGEST_SQUARE = 44;
const TALLEST = 200;

export function drawBlockMap(pen: Pen, cells: number[]): void {
  const { clientWidth, clientHeight } = pen.canvas;
  let columns = Math.max(Math.ceil(clientWidth / LARGEST_SQUARE), 1);
  while (Math.ceil(cells.length / columns) * (clientWidth / columns) > TALLEST) ++columns;

  const pitch = clientWidth / columns;
  const side = pitch - (pitch > 12 ? 3 : 1);
  const height = Math.ceil(Math.ceil(cells.length / columns) * pitch);
  if (height !== clientHeight) pen.canvas.style.height = `${height}px`;
  fitToPage(pen);
  pen.clearRect(0, 0, clientWidth, height);

  cells.forEach((used, index) => {
    const x = (index % columns) * pitch;
    const y = Math.floor(index / columns) * pitch;
    pen.fillStyle = FREE;
    pen.fillRect(x, y, side, side);
    pen.fillStyle = USED;
    pen.fillRect(x, y + side * (1 - used / 100), side, (side * used) / 100);
  });
}
