// The pieces that every part of the dashboard is made of.
import { type Child, create } from "./dom";

export interface Key {
  colour: string;
  text: string;
  figure?: string;
}

export interface Column<Row> {
  title: string;
  cell(row: Row): Child | Child[];
  /** A `number` lies to the right, and a `spare` one is left out on a phone. */
  classes?: "number" | "spare" | "number.spare";
}

function swatch(colour: string): HTMLElement {
  const made = create("i");
  made.style.background = colour;
  return made;
}

/** The lines of a list of class `keys`. */
export function keyLines(keys: Key[]): HTMLElement[] {
  return keys.map(({ colour, text, figure }) =>
    create("li", swatch(colour), create("span", text), create("b", figure ?? "")),
  );
}

/** Filled from the left with parts, each a share of its length. */
export function bar(...parts: { colour: string; share: number }[]): HTMLElement {
  const pieces = parts.map(({ colour, share }) => {
    const piece = swatch(colour);
    piece.style.width = `${(Number.isFinite(share) ? Math.min(share, 1) : 0) * 100}%`;
    return piece;
  });
  return create("div.bar", ...pieces);
}

export function row(left: Child, right: Child): HTMLElement {
  return create("p.row", create("span", left), create("span.quiet", right));
}

/** For a `dl`. */
export function figure(title: string, value: string, tone: "" | "warn" | "bad" = ""): HTMLElement {
  return create("div", create("dt", title), create(`dd.${tone}`, value));
}

export function table<Row>(rows: Row[], ifEmpty: string, columns: Column<Row>[]): HTMLElement {
  if (rows.length === 0) return create("p.empty", ifEmpty);

  const head = create("tr", ...columns.map(({ title, classes }) => create(`th.${classes ?? ""}`, title)));
  const line = (each: Row): HTMLElement =>
    create("tr", ...columns.map((column) => create(`td.${column.classes ?? ""}`, ...[column.cell(each)].flat())));
  return create("table", create("thead", head), create("tbody", ...rows.map(line)));
}
