// What the dashboard shows is kept in the address, so that it outlives a refresh and can be passed to a colleague.

export interface Place {
  part: string;
  /** Empty for the game's default. */
  scene: string;
  /** For the map to begin with; 0 for its first player. */
  entity: number;
}

export function here(): Place {
  const [part = "", query] = location.hash.slice(1).split("?");
  const fields = new URLSearchParams(query);
  const entity = Number(fields.get("entity"));
  return { part, scene: fields.get("scene") ?? "", entity: Number.isSafeInteger(entity) && entity > 0 ? entity : 0 };
}

export function linkTo({ part, scene, entity }: Place): string {
  const fields = new URLSearchParams();
  if (scene) fields.set("scene", scene);
  if (entity) fields.set("entity", String(entity));
  return `#${[part, fields.toString()].filter(Boolean).join("?")}`;
}

export function go(place: Place): void {
  location.hash = linkTo(place);
}
