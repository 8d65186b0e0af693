// The list of scenes, in which instances come and go.
import type { RunningScene } from "../shard/reports";
import { go, here, nameOf, type Where } from "./address";
import { element } from "./dom";
import { counted } from "./format";

const picker = element("scene", HTMLSelectElement);
let listed: RunningScene[] = [];

picker.addEventListener("change", () => {
  const chosen = listed[picker.selectedIndex];
  if (chosen) go({ part: here().part, ...whereIs(chosen), entity: 0 });
});

export function whereIs({ key, instance }: RunningScene): Where {
  return { scene: key, instance };
}

export function showScenes(scenes: RunningScene[], shown: RunningScene | undefined): void {
  // Options are changed in place, so that an open list stays open.
  listed = scenes;
  picker.length = scenes.length;
  scenes.forEach((scene, index) => {
    const option = picker.item(index);
    const value = nameOf(whereIs(scene));
    const text = `${value} (${counted(scene.players, "player")}${scene.shedding > 0 ? ", shedding" : ""})`;
    if (option && option.textContent !== text) Object.assign(option, { value, text });
  });

  const index = shown ? scenes.indexOf(shown) : -1;
  if (picker.selectedIndex !== index) picker.selectedIndex = index;
}
