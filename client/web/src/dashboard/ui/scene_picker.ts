// The list of scenes. The choice is kept in the address, so that it outlives a reload and can be shared.
import type { SceneList } from "../shard/messages";
import { element, setText } from "./dom";

const picker = element("scene", HTMLSelectElement);

export function sceneInAddress(): string {
  return new URLSearchParams(location.search).get("scene") ?? "";
}

export function onScenePicked(open: (scene: string) => void): void {
  picker.addEventListener("change", () => {
    history.replaceState(null, "", `?scene=${encodeURIComponent(picker.value)}`);
    open(picker.value);
  });
}

export function showScenes({ game, scenes }: SceneList, shown: string): void {
  setText("game", game);
  document.title = `${game}: ${shown} · fray`;

  // Options are changed in place, so that an open list stays open.
  picker.length = scenes.length;
  scenes.forEach(({ key, players }, index) => {
    const option = picker.item(index);
    const text = `${key} (${players} ${players === 1 ? "player" : "players"})`;
    if (option && option.textContent !== text) Object.assign(option, { value: key, text });
  });
  if (picker.value !== shown) picker.value = shown;
}
