// Finding and filling the page's elements. Whatever goes in goes in as text.

export type Child = Node | string;

export function element<T extends HTMLElement>(id: string, kind: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`dashboard.html has no ${kind.name} #${id}`);
  return found;
}

export function setShown(id: string, shown: boolean): void {
  element(id, HTMLElement).hidden = !shown;
}

export function onClick(id: string, act: () => void): void {
  element(id, HTMLButtonElement).addEventListener("click", act);
}

/** `name` is a tag, and any classes after dots. */
export function create(name: string, ...children: Child[]): HTMLElement {
  const [tag = "", ...classes] = name.split(".");
  const made = document.createElement(tag);
  made.className = classes.join(" ");
  made.append(...children);
  return made;
}

export function button(classes: string, text: string, act: () => void): HTMLElement {
  const made = create(`button.${classes}`, text);
  made.onclick = act;
  return made;
}

function update(old: ChildNode, fresh: Node): void {
  if (old.nodeName !== fresh.nodeName) {
    old.replaceWith(fresh);
  } else if (old instanceof HTMLElement && fresh instanceof HTMLElement) {
    if (old.className !== fresh.className) old.className = fresh.className;
    if (old.title !== fresh.title) old.title = fresh.title;
    if (old.style.cssText !== fresh.style.cssText) old.style.cssText = fresh.style.cssText;
    old.onclick = fresh.onclick;
    updateChildren(old, [...fresh.childNodes]);
  } else if (old.nodeValue !== fresh.nodeValue) {
    old.nodeValue = fresh.nodeValue;
  }
}

function updateChildren(parent: HTMLElement, children: Node[]): void {
  const old = [...parent.childNodes];
  children.forEach((fresh, index) => {
    const kept = old[index];
    if (kept) update(kept, fresh);
    else parent.append(fresh);
  });
  for (const spare of old.slice(children.length)) spare.remove();
}

/** Changes only what differs, so that focus, a selection, a press and an open part all outlast new figures. */
export function fill(id: string, ...children: Child[]): void {
  const nodes = children.map((child) => (typeof child === "string" ? new Text(child) : child));
  updateChildren(element(id, HTMLElement), nodes);
}
