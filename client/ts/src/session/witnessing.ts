// Keeps the shard told of whether the game has a witness, and puts the shard's questions to it.
import type { Vec3 } from "../geometry.js";
import type { wire } from "../wire/messages.js";
import { pointOf } from "../wire/reading.js";
import type { Outbox } from "./outbox.js";

/**
 * Whether the level's fixed walls bar a body from walking straight between two places on the ground; none if the game
 * cannot tell, as where the level is not loaded.
 */
export type Witness = (from: Vec3, to: Vec3) => boolean | undefined;

export class Witnessing {
  witness: Witness | undefined;

  private offered = false;
  private questions: { question: number; from: Vec3; to: Vec3 }[] = [];

  /** A shard asks nothing on a new connection until it is told to. */
  begin(): void {
    this.offered = false;
    this.questions = [];
  }

  read({ number, from, to }: wire.Question): void {
    this.questions.push({ question: number, from: pointOf(from), to: pointOf(to) });
  }

  speak(outbox: Outbox): void {
    const willing = this.witness !== undefined;
    if (willing !== this.offered) outbox.add({ case: "volunteer", value: willing });
    this.offered = willing;

    for (const { question, from, to } of this.questions.splice(0)) {
      const blocked = this.witness?.(from, to);
      if (blocked !== undefined) outbox.add({ case: "testimony", value: { question, blocked } });
    }
  }
}
