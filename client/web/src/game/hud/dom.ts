// Finding and filling the page's elements. Whatever goes in goes in as text.

export function element(id: string): HTMLElement;
export function element<T extends HTMLElement>(id: string, kind: new () => T): T;
export function element(id: string, kind: new () => HTMLElement = HTMLElement): HTMLElement {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`index.html has no ${kind.name} #${id}`);
  return found;
}

export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** Leaves unchanged text alone, so that the page is not laid out again. */
export function setText(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

export function setShown(target: HTMLElement, shown: boolean): void {
  if (target.hidden === shown) target.hidden = !shown;
}

/** How full a bar or a dial is, from 0 to 1. */
export function setShare(target: HTMLElement, share: number): void {
  target.style.setProperty("--share", share.toFixed(3));
}

const shownStates = new WeakMap<HTMLElement, string>();

/** Makes an element's children anew whenever `state` differs from the last time. */
export function refill(target: HTMLElement, state: unknown, children: () => Node[]): void {
  const text = JSON.stringify(state);
  if (shownStates.get(target) === text) return;

  shownStates.set(target, text);
  target.replaceChildren(...children());
}
