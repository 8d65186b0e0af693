// The curtain that falls between two scenes, and the word when the player has to stay.
import type { Client } from "@fray/client";
import { explainStay, titled } from "../words";
import { element, setText } from "./dom";
import { announce } from "./news";

export function showPassages(client: Client): void {
  const curtain = element("curtain");
  const lift = (): void => {
    setText(element("scene"), titled(client.scene.key));
    curtain.classList.remove("down");
  };

  client.on("depart", ({ scene }) => {
    setText(curtain, titled(scene) || "Travelling…");
    curtain.classList.add("down");
    // Within one shard the player may arrive before the next frame is drawn, and the fade must still be seen.
    curtain.getBoundingClientRect();
  });
  client.on("arrive", lift);
  client.on("stay", (stay) => announce(explainStay(stay)));
  lift();
}
