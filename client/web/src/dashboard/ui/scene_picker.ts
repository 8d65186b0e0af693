// The list of scenes.
import type { Status } from "../shard/reports";
import { go, here } from "./address";
import { element } from "./dom";
import { counted } from "./format";

const picker = element("scene", HTMLSelectElement);

picker.addEventListener("change", () => {
  go({ part: here().part, scene: picker.value, entity: 0 });
});

export function showScenes({ scenes }: Status, shown: string): void {
  // Options are changed in place, so that an open list stays open.
  picker.length = scenes.length;
  scenes.forEach(({ key, players }, index) => {
    const option = picker.item(index);
    const text = `${key} (${counted(players, "player")})`;
    if (option && option.textContent !== text) Object.assign(option, { value: key, text });
  });
  if (picker.value !== shown) picker.value = shown;
}
