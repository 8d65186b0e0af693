// The dashboard's frame: it asks for the token, and shows the part and the scene that the address names.
import type { Status } from "./shard/reports";
import { get, Locked } from "./shard/requests";
import { currentToken, keepToken, takeTokenFromAddress } from "./shard/token";
import { Visit } from "./shard/visit";
import { here, linkTo, nameOf, type Place } from "./ui/address";
import { element, fill, onClick, setShown } from "./ui/dom";
import { showScenes, whereIs } from "./ui/scene_picker";
import { say } from "./ui/toast";
import { visitContent } from "./views/content";
import { visitMap } from "./views/map";
import { showStatus, visitOverview } from "./views/overview";
import { visitPlayers } from "./views/players";
import { visitScripts } from "./views/scripts";

const PARTS = new Map<string, (visit: Visit, place: Place) => void>([
  ["overview", visitOverview],
  ["map", visitMap],
  ["players", visitPlayers],
  ["scripts", visitScripts],
  ["content", visitContent],
]);

const tokenField = element("token", HTMLInputElement);
let visit: Visit | undefined;

/** With no place, it is the form for the token. */
function showOnly(place?: Place): void {
  const links = element("tabs", HTMLElement).querySelectorAll("a");
  [...PARTS.keys()].forEach((part, index) => {
    setShown(part, part === place?.part);
    links[index]?.setAttribute("href", linkTo({ scene: "", instance: "", ...place, part, entity: 0 }));
    links[index]?.setAttribute("aria-current", part === place?.part ? "page" : "false");
  });
  for (const id of ["tabs", "controls"]) setShown(id, place !== undefined);
  setShown("sign-in", place === undefined);
  setShown("notice", false);
}

function lock(why: string): void {
  visit?.end();
  keepToken("");
  showOnly();
  fill("refusal", why);
  tokenField.focus();
}

function report(trouble: Error | undefined): void {
  if (trouble instanceof Locked) {
    lock(trouble.message);
  } else {
    fill("notice", trouble ? `${trouble.message}\nTrying again…` : "");
    setShown("notice", trouble !== undefined);
  }
}

function showFrame(status: Status, place: Place): void {
  const { scenes } = status;
  const named = scenes.find(({ key, instance }) => key === place.scene && instance === place.instance);
  const shown = place.scene ? named : scenes[0];
  if (!shown && place.scene) {
    say(`${nameOf(place)} is not running.`, "bad");
    location.replace(linkTo({ part: place.part, scene: "", instance: "", entity: 0 }));
    return;
  }

  document.title = `${status.game}: ${shown ? nameOf(whereIs(shown)) : "no scene"} · fray`;
  fill("game", status.game);
  showScenes(scenes, shown);
  if (place.part === "overview") showStatus(status);
}

function open(): void {
  takeTokenFromAddress();
  if (currentToken() === "") {
    lock("");
    return;
  }

  const place = { ...here(), part: PARTS.has(here().part) ? here().part : "overview" };
  const own = new Visit(report);
  visit?.end();
  visit = own;

  showOnly(place);
  own.poll(1000, async () => {
    showFrame(await get("status", {}, own.signal), place);
  });
  PARTS.get(place.part)?.(own, place);
}

element("sign-in", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  keepToken(tokenField.value);
  tokenField.value = "";
  open();
});
onClick("sign-out", () => {
  lock("");
});
addEventListener("hashchange", open);
open();
