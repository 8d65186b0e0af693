// Which clips an entity uses for its actions.
import type { Archetype, Effect, NamedClip } from "./catalog.js";

export class Actor {
  /** `effects` are those that are awake, oldest first. */
  constructor(
    readonly archetype: Archetype,
    private readonly effects: readonly Effect[] = [],
  ) {}

  /** Of the replacements that it has a clip for, the highest priority wins, and of equals the newest. */
  clip(action: string): NamedClip | undefined {
    const { clips } = this.archetype;
    let chosen = clips.get(action);
    let priority = 0;
    for (const { replace, replacePriority } of this.effects) {
      const clip = clips.get(replace.get(action) ?? "");
      if (clip && replacePriority >= priority) [chosen, priority] = [clip, replacePriority];
    }
    return chosen;
  }
}
