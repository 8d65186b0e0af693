// What the dashboard shows is kept in the address, so that it outlives a refresh and can be passed to a colleague.

/** A running scene, as the admin routes name it. */
export interface Where {
  /** Empty for the game's default. */
  scene: string;
  /** Empty unless the scene is instanced. */
  instance: string;
}

export interface Place extends Where {
  part: string;
  /** For the map to begin with; 0 for its first player. */
  entity: number;
}

export function here(): Place {
  const [part = "", query] = location.hash.slice(1).split("?");
  const fields = new URLSearchParams(query);
  const entity = Number(fields.get("entity"));
  return {
    part,
    scene: fields.get("scene") ?? "",
    instance: fields.get("instance") ?? "",
    entity: Number.isSafeInteger(entity) && entity > 0 ? entity : 0,
  };
}

/** Without whatever else it has, as a request's fields. */
export function whereOf({ scene, instance }: Where): Record<keyof Where, string> {
  return { scene, instance };
}

export function nameOf({ scene, instance }: Where): string {
  return instance ? `${scene} · ${instance}` : scene;
}

export function linkTo({ part, scene, instance, entity }: Place): string {
  const fields = new URLSearchParams();
  if (scene) fields.set("scene", scene);
  if (instance) fields.set("instance", instance);
  if (entity) fields.set("entity", String(entity));
  return `#${[part, fields.toString()].filter(Boolean).join("?")}`;
}

export function go(place: Place): void {
  location.hash = linkTo(place);
}
