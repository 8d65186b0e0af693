// Kicking a player, after a look at the name.
import { post } from "../shard/requests";
import { button, element, fill, onClick } from "./dom";
import { announce } from "./toast";

const dialog = element("kick", HTMLDialogElement);
const reason = element("kick-reason", HTMLInputElement);
let accused = "";

dialog.addEventListener("submit", () => {
  announce(post("kick", { character: accused, reason: reason.value }), `Kicked ${accused}.`);
});
onClick("kick-cancel", () => {
  dialog.close();
});

export function kickButton(character: string): HTMLElement {
  return button("small", "Kick", () => {
    accused = character;
    reason.value = "";
    fill("kick-name", character);
    dialog.showModal();
  });
}
