// What has failed in a scene's Lua.
import type { Scripts } from "../shard/reports";
import { get } from "../shard/requests";
import type { Visit } from "../shard/visit";
import type { Place } from "../ui/address";
import { create, fill } from "../ui/dom";
import { ago, place, whole } from "../ui/format";
import { table } from "../ui/parts";

function showErrors({ time, errors }: Scripts): void {
  const list = table(errors, "No script has failed in this scene.", [
    { title: "where", cell: (error) => [create("code", place(error)), create("small", error.cause)] },
    { title: "message", cell: ({ message }) => create("span.bad", message) },
    { title: "times", classes: "number", cell: ({ count }) => whole(count) },
    { title: "last", classes: "number.spare", cell: (error) => ago(error.time, time) },
  ]);
  fill("script-errors", list);
}

export function visitScripts(visit: Visit, { scene }: Place): void {
  visit.poll(1000, async () => {
    showErrors(await get("scripts", { scene }, visit.signal));
  });
}
