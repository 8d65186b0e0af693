// The seats of the vehicle at hand, and the parts that the player's own seat can fit.
import type { Client, Entity } from "@fray/client";
import type { Player } from "../play/player";
import { givesWay, riddenVehicle, riderOf, seatName, vehicleAtHand } from "../play/rides";
import { nameOf, titled } from "../words";
import { create, element, refill, setShown } from "./dom";

interface Choice {
  text: string;
  note: string;
  state: "free" | "own" | "taken";
  take: () => void;
}

function button({ text, note, state, take }: Choice): HTMLElement {
  const made = create("button", state, text, create("small", "", create("bdi", "", note)));
  made.disabled = state !== "free";
  made.addEventListener("click", take);
  return made;
}

function seatChoices(client: Client, player: Player, vehicle: Entity): Choice[] {
  return vehicle.archetype.seats.map((_, seat) => {
    const rider = riderOf(client, vehicle, seat);
    const offered = rider !== client.self && givesWay(rider);
    return {
      text: seatName(vehicle, seat),
      note: rider ? `${offered ? "from " : ""}${nameOf(rider)}` : "free",
      state: !rider || offered ? "free" : rider === client.self ? "own" : "taken",
      take: () => player.board(vehicle, seat),
    };
  });
}

function riderChoices(client: Client, vehicle: Entity): Choice[] {
  const parts = vehicle.archetype.slots.flatMap((slot, index) => {
    if (riderOf(client, vehicle, slot.seat) !== client.self) return [];
    return slot.parts.map((part): Choice => {
      const fitted = vehicle.parts[index] === part;
      const take = (): void => void client.fit(index, part);
      return { text: titled(part), note: fitted ? "fitted" : "fit", state: fitted ? "own" : "free", take };
    });
  });
  return [...parts, { text: "Get down", note: "E", state: "free", take: () => void client.alight() }];
}

function hintKeys(client: Client): void {
  const { motion } = client.self;
  const seat = motion.state === "ride" ? riddenVehicle(client)?.archetype.seats[motion.seat] : undefined;
  setShown(element("move-keys"), seat?.driver ?? true);
  setShown(element("foot-keys"), seat === undefined);
}

export function showSeats(client: Client, player: Player): void {
  hintKeys(client);

  const root = element("seats");
  const vehicle = vehicleAtHand(client);
  setShown(root, vehicle !== undefined);

  const rows = vehicle ? [seatChoices(client, player, vehicle)] : [];
  if (vehicle && riddenVehicle(client)) rows.push(riderChoices(client, vehicle));
  refill(root, [vehicle?.id, rows], () => rows.map((row) => create("div", "", ...row.map(button))));
}
