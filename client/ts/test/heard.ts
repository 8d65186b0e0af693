// Keeps all that a client tells its game.
import type { Client, Events } from "../src/index.js";

export type Heard = { [Type in keyof Events]: Events[Type][] };

export function heardFrom(client: Client): Heard {
  const heard: Heard = {
    status: [], enter: [], leave: [], strike: [], hit: [], interruption: [], verdict: [], correction: [], property: [],
    message: [], blocker: [], crossing: [], catalog: [], depart: [], arrive: [], stay: [],
  };
  const keep = <Type extends keyof Events>(type: Type, events: Heard[Type]): void => {
    client.on(type, (event) => events.push(event));
  };
  for (const type of Object.keys(heard) as (keyof Events)[]) keep(type, heard[type]);
  return heard;
}
