// The page at `/`: from the title screen into the scene, and back when the session ends.
import { Client, Connection } from "@fray/client";
import { play } from "./game";
import { element, setShown } from "./hud/dom";
import { type Choice, Title } from "./hud/title";
import { CheatClock } from "./play/cheat";

const playing = element("playing");
const title = new Title(join);

function join(choice: Choice): void {
  const scene = new URLSearchParams(location.search).get("scene") ?? "";
  const clock = new CheatClock();
  const client = new Client({ ...choice, scene }, { clock: clock.read });
  const connection = new Connection(client, new URL("ws", location.href).href.replace(/^http/, "ws"));
  const session = new AbortController();
  const { signal } = session;

  let left = false;
  const leave = (): void => {
    left = true;
    connection.close();
  };
  addEventListener("pagehide", leave, { signal });
  element("leave").addEventListener("click", leave, { signal });

  client.on("status", (status) => {
    if (status === "closed") {
      session.abort();
      setShown(playing, false);
      title.show(left ? "" : `The session ended: ${client.closeReason ?? "no reason was given"}`);
    } else if (status === "playing" && playing.hidden) {
      title.hide();
      setShown(playing, true);
      play(connection, choice.character, clock, signal);
    }
  });
}

// A control that is clicked gives the keys back to the game.
playing.addEventListener("pointerup", () => {
  setTimeout(() => element("stage").focus());
});
void title.load();
