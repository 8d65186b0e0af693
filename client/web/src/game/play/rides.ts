// Which vehicle the player could ride, and who sits where.
import type { Client, Entity } from "@fray/client";
import { titled } from "../words";
import { gapTo, nearestFirst } from "./aim";

/** From its edge. The player walks the rest. */
const OFFERED_WITHIN = 6;

export function riddenVehicle(client: Client): Entity | undefined {
  const { motion } = client.self;
  return motion.state === "ride" ? client.find(motion.vehicle) : undefined;
}

/** An empty vehicle of no faction. The rules make it everyone's enemy, but anyone may board it. */
export function unclaimed({ archetype, side }: Entity): boolean {
  return archetype.seats.length > 0 && side.faction === 0 && !side.crewed;
}

/** The one that the player is on, or else the nearest that is no enemy's. */
export function vehicleAtHand(client: Client): Entity | undefined {
  if (client.self.health === 0) return undefined;

  const open = (entity: Entity): boolean =>
    entity.archetype.seats.length > 0 &&
    entity.health > 0 &&
    (client.stance(entity) !== "hostile" || unclaimed(entity)) &&
    gapTo(client, entity) < entity.archetype.radius + OFFERED_WITHIN;
  return riddenVehicle(client) ?? nearestFirst(client, open)[0];
}

export function riderOf(client: Client, vehicle: Entity, seat: number): Entity | undefined {
  const sits = ({ motion }: Entity): boolean =>
    motion.state === "ride" && motion.vehicle === vehicle.id && motion.seat === seat;
  return [client.self, ...client.visible].find(sits);
}

export function seatName({ archetype }: Entity, seat: number): string {
  if (archetype.seats[seat]?.driver) return "Driver";
  const armed = (archetype.seats[seat]?.skills.length ?? 0) > 0;
  return titled(archetype.slots.find((slot) => slot.seat === seat)?.key ?? (armed ? "gunner" : "passenger"));
}

/** A game may mark riders, such as its bots, who get down when they are sent `ask_for_seat`. */
export function givesWay(rider: Entity | undefined): boolean {
  return rider?.properties.get("gives_way") === true;
}

/** The first that is free, or else the first that would be given up. */
export function bestSeat(client: Client, vehicle: Entity): number {
  const riders = vehicle.archetype.seats.map((_, seat) => riderOf(client, vehicle, seat));
  const free = riders.indexOf(undefined);
  return free >= 0 ? free : Math.max(riders.findIndex(givesWay), 0);
}
