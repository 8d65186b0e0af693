// Finding and filling the page's elements. Whatever goes in goes in as text.

export interface Key {
  colour: string;
  text: string;
  count?: number;
}

export function element<T extends HTMLElement>(id: string, kind: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`dashboard.html has no ${kind.name} #${id}`);
  return found;
}

/** Leaves unchanged text alone, so that it can be selected and is not read out again. */
export function setText(id: string, text: string): void {
  const target = element(id, HTMLElement);
  if (target.textContent !== text) target.textContent = text;
}

export function setShown(id: string, shown: boolean): void {
  element(id, HTMLElement).hidden = !shown;
}

function create(tag: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function swatch(colour: string): HTMLElement {
  const made = create("i");
  made.style.background = colour;
  return made;
}

/** Fills a list with lines of a coloured dot, a text and perhaps a count. */
export function setKeys(id: string, keys: Key[]): void {
  const lines = keys.map(({ colour, text, count }) =>
    create("li", swatch(colour), create("span", text), create("b", count?.toString() ?? "")),
  );
  element(id, HTMLElement).replaceChildren(...lines);
}

/** Fills a bar from the left with parts, each a share of its length. */
export function setBar(id: string, parts: { colour: string; share: number }[]): void {
  const pieces = parts.map(({ colour, share }) => {
    const piece = swatch(colour);
    piece.style.width = `${share * 100}%`;
    return piece;
  });
  element(id, HTMLElement).replaceChildren(...pieces);
}
