// The first screen: a name and a class.
import { type Archetype, type Catalog, decodeCatalog } from "@fray/client";
import { factionColour } from "../../draw/palette";
import { takeTicketFromAddress, type Ticket } from "../play/ticket";
import { describe, titled } from "../words";
import { create, element, setShown, setText } from "./dom";
import { iconOf, portraitOf } from "./pictures";

const NAMES = [
  "Alder",
  "Briar",
  "Corin",
  "Dara",
  "Ember",
  "Fenn",
  "Garnet",
  "Hale",
  "Isolde",
  "Juno",
  "Kestrel",
  "Lark",
];
const MOST_ICONS = 6;

export interface Choice {
  character: string;
  archetype: string;
  credential: string;
}

function card(catalog: Catalog, archetype: Archetype, index: number): HTMLElement {
  const colour = factionColour(archetype.faction);
  const radio = Object.assign(create("input", ""), { type: "radio", name: "class", value: archetype.key });
  radio.checked = index === 0;
  radio.ariaLabel = titled(archetype.key);

  const skills = catalog.skills.filter(({ key }) => archetype.skills.includes(key)).slice(0, MOST_ICONS);
  const icons = skills.map((skill) => Object.assign(iconOf(skill), { title: describe(skill) }));
  const faction = catalog.factions[archetype.faction] ?? "";
  const made = create(
    "label",
    "card",
    radio,
    portraitOf(archetype, colour),
    create("strong", "", titled(archetype.key)),
    create("small", "", faction === "" ? "on no side" : `${faction} side`),
    create("span", "icons", ...icons),
  );
  made.style.setProperty("--side", colour);
  return made;
}

async function fetchCatalog(): Promise<Catalog> {
  const response = await fetch("catalog");
  if (!response.ok) throw new Error(`it answered ${response.status}`);
  return decodeCatalog(new Uint8Array(await response.arrayBuffer()));
}

export class Title {
  private readonly form = element("title", HTMLFormElement);
  private readonly name = element("name", HTMLInputElement);
  private readonly play = element("play", HTMLButtonElement);
  private ticket: Ticket | undefined;

  constructor(chosen: (choice: Choice) => void) {
    const random = (below: number): number => Math.floor(Math.random() * below);
    this.name.placeholder = `${NAMES[random(NAMES.length)] ?? ""} ${10 + random(90)}`;

    this.hold(takeTicketFromAddress());
    addEventListener("hashchange", () => this.hold(takeTicketFromAddress() ?? this.ticket));

    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.play.disabled = true;
      setText(element("trouble"), "");
      const { ticket } = this;
      chosen({
        character: ticket?.character ?? (this.name.value.trim() || this.name.placeholder),
        archetype: ticket?.archetype ?? this.form.querySelector<HTMLInputElement>(":checked")?.value ?? "",
        credential: ticket?.credential ?? "",
      });
    });
  }

  async load(): Promise<void> {
    try {
      const catalog = await fetchCatalog();
      const classes = catalog.archetypes.filter(({ player }) => player);
      document.title = `${catalog.game} · fray`;
      setText(element("game"), catalog.game);
      element("classes").replaceChildren(...classes.map((archetype, index) => card(catalog, archetype, index)));
      this.show("");
    } catch (error) {
      const reason = error instanceof Error ? error.message : String(error);
      setText(element("trouble"), `The game could not be read from the shard: ${reason}. Reload to try again.`);
    }
  }

  show(trouble: string): void {
    setShown(this.form, true);
    setText(element("trouble"), trouble);
    this.play.disabled = false;
  }

  hide(): void {
    setShown(this.form, false);
    // It was good for one login.
    this.hold(undefined);
  }

  /** What a ticket settles is not the player's to choose. */
  private hold(ticket: Ticket | undefined): void {
    this.ticket = ticket;
    this.name.value = ticket?.character ?? this.name.value;
    this.name.readOnly = ticket?.character !== undefined;
    setShown(element("classes"), ticket?.archetype === undefined);
    setShown(element("hint"), ticket === undefined);
  }
}
