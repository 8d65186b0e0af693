// The scene's players, and the shard's suspects.
import { healthColour } from "../../draw/palette";
import type { Players, Suspect, Suspects } from "../shard/reports";
import { get } from "../shard/requests";
import type { Visit } from "../shard/visit";
import { go, nameOf, type Place, type Where, whereOf } from "../ui/address";
import { button, type Child, create, element, fill } from "../ui/dom";
import { ago, short, whole } from "../ui/format";
import { kickButton } from "../ui/kick";
import { bar, table } from "../ui/parts";

const find = element("find", HTMLInputElement);

function onTheMap(character: string, where: Where, entity: number): Child {
  if (entity === 0) return character;
  return button("link", character, () => {
    go({ part: "map", ...whereOf(where), entity });
  });
}

function score(value: number): HTMLElement {
  return create(value >= 1 ? "span.bad" : value > 0 ? "span.warn" : "span.quiet", short(value));
}

function showPlayers({ found, players }: Players, where: Where): void {
  fill("found", found > players.length ? `the first ${players.length} of ${whole(found)}` : whole(found));

  const health = (share: number): HTMLElement => bar({ colour: healthColour(share), share });
  const list = table(players, find.value ? "No player here has such a name." : "Nobody is playing in this scene.", [
    { title: "character", cell: ({ character, id }) => onTheMap(character, where, id) },
    { title: "archetype", cell: ({ archetype }) => archetype },
    { title: "level", classes: "number.spare", cell: ({ level }) => whole(level) },
    { title: "health", cell: (player) => health(player.health / player.max_health) },
    { title: "suspicion", classes: "number.spare", cell: ({ suspicion }) => score(suspicion) },
    { title: "", classes: "number", cell: ({ character }) => kickButton(character) },
  ]);
  fill("player-list", list);
}

function showSuspects({ time, suspects }: Suspects): void {
  const who = (suspect: Suspect): Child[] => [
    onTheMap(suspect.character, suspect, suspect.id),
    create("small", `${nameOf(suspect)}, ${ago(suspect.time, time)}`),
  ];
  const why = ({ reasons }: Suspect): Child[] =>
    reasons.map(({ reason, meaning, count }) => create("p", `${reason} ×${whole(count)}`, create("small", meaning)));

  const list = table(suspects, "No client has sent what an honest one would not.", [
    { title: "character", cell: who },
    { title: "reasons", cell: why },
    { title: "score", classes: "number", cell: (suspect) => score(suspect.score) },
    { title: "", classes: "number", cell: ({ character, id }) => (id ? kickButton(character) : "left") },
  ]);
  fill("suspects", list);
}

export function visitPlayers(visit: Visit, place: Place): void {
  visit.poll(500, async () => {
    showPlayers(await get("players", { ...whereOf(place), find: find.value }, visit.signal), place);
  });
  visit.poll(1000, async () => {
    showSuspects(await get("suspects", {}, visit.signal));
  });
}
