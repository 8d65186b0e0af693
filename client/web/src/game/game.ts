// One session of play, through however many scenes: the parts, and the order of a frame.
import type { Connection } from "@fray/client";
import { element } from "./hud/dom";
import { Hud } from "./hud/hud";
import { announce } from "./hud/news";
import { Switches } from "./hud/switches";
import { Controls } from "./input/controls";
import { listenToKeys } from "./input/keyboard";
import { listenToMouse, listenToTouch } from "./input/pointer";
import { placeOf } from "./play/aim";
import type { CheatClock } from "./play/cheat";
import { Player } from "./play/player";
import { Stage } from "./view/stage";
import { explain } from "./words";

/** Runs until `signal` aborts. */
export function play(connection: Connection, character: string, clock: CheatClock, signal: AbortSignal): void {
  const { client } = connection;
  const canvas = element("stage", HTMLCanvasElement);
  const stage = new Stage(canvas, client);
  const player = new Player(client, {
    cast: (skill, { yaw }) => stage.spectacle.showOwnCast(skill, { position: placeOf(client, client.self), yaw }),
    refused: (refusal) => announce(explain(refusal)),
  });
  const controls = new Controls(client, player, stage);
  const hud = new Hud(client, player, stage, controls);
  const switches = new Switches(client, connection, clock, character, signal);

  listenToKeys(controls, signal);
  listenToMouse(canvas, controls, signal);
  listenToTouch(canvas, controls, signal);

  let last = performance.now();
  const frame = (): void => {
    client.update();
    if (signal.aborted) return;
    requestAnimationFrame(frame);

    const time = performance.now();
    controls.update();
    player.update();
    stage.draw(time, time - last, { target: player.target?.id ?? 0, aiming: controls.aiming, ...switches.overlays });
    hud.show();
    switches.show();
    last = time;
  };
  requestAnimationFrame(frame);
}
